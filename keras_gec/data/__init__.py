"""Corpora: texts with their corrections, the files that hold them, and synthetic errors."""

from keras_gec.data.clean import read_clean
from keras_gec.data.corpus import Corpus
from keras_gec.data.reading import read_corpus
from keras_gec.data.synthetic import BackTranslation, Errors, read_errors

__all__ = ["BackTranslation", "Corpus", "Errors", "read_clean", "read_corpus", "read_errors"]
