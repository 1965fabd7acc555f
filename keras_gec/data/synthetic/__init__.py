"""Synthetic errors, which turn clean text into pairs to learn from."""

from keras_gec.data.synthetic.back_translation import BackTranslation
from keras_gec.data.synthetic.reading import read_errors
from keras_gec.data.synthetic.source import Errors

__all__ = ["BackTranslation", "Errors", "read_errors"]
