"""Corpora: texts with their corrections, and the files that hold them."""

from keras_gec.data.corpus import Corpus
from keras_gec.data.reading import read_corpus

__all__ = ["Corpus", "read_corpus"]
