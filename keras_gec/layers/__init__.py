"""Keras layers that the correctors are made of, for use in any model."""

from keras_gec.layers.attention_decoder import AttentionDecoder
from keras_gec.layers.bahdanau_attention import BahdanauAttention
from keras_gec.layers.bidirectional_stack import BidirectionalStack
from keras_gec.layers.cached_decoder import CachedDecoder
from keras_gec.layers.copy_gate import CopyGate
from keras_gec.layers.gated_convolution import GatedConvolution
from keras_gec.layers.pointer_attention import PointerAttention
from keras_gec.layers.sequence_dropout import SequenceDropout
from keras_gec.layers.stacked_lstm import StackedLSTM

__all__ = [
    "AttentionDecoder",
    "BahdanauAttention",
    "BidirectionalStack",
    "CachedDecoder",
    "CopyGate",
    "GatedConvolution",
    "PointerAttention",
    "SequenceDropout",
    "StackedLSTM",
]
