"""The correctors, and the base classes for new ones."""

from keras_gec.models.attention import AttentionCorrector
from keras_gec.models.birnn import BiRNNCorrector
from keras_gec.models.encoder_decoder import EncoderDecoderCorrector
from keras_gec.models.loading import load
from keras_gec.models.rnn import RNNCorrector
from keras_gec.models.tagging import TaggingCorrector

__all__ = [
    "AttentionCorrector",
    "BiRNNCorrector",
    "EncoderDecoderCorrector",
    "RNNCorrector",
    "TaggingCorrector",
    "load",
]
