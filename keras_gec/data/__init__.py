"""Corpora: texts with their corrections, and the files that hold them."""

from keras_gec.data.corpus import Corpus

__all__ = ["Corpus"]
