"""The correctors, and the base classes for new ones."""

from keras_gec.models.attention import AttentionCorrector
from keras_gec.models.birnn import BiRNNCorrector
from keras_gec.models.encoder_decoder import EncoderDecoderCorrector
from keras_gec.models.loading import load
from keras_gec.models.pipeline import Pipeline
from keras_gec.models.rnn import RNNCorrector
from keras_gec.models.spelling import SpellingCorrector
from keras_gec.models.tagging import TaggingCorrector
from keras_gec.models.word_tag import WordTagCorrector

__all__ = [
    "AttentionCorrector",
    "BiRNNCorrector",
    "EncoderDecoderCorrector",
    "Pipeline",
    "RNNCorrector",
    "SpellingCorrector",
    "TaggingCorrector",
    "WordTagCorrector",
    "load",
]
