"""The forms in which `fit` takes its data."""

from typing import Any

import numpy as np
import tensorflow as tf

from keras_gec.data import Corpus
from keras_gec.errors import InputError
from keras_gec.training.alignment import as_viewed


def as_corpus(x: Any, y: Any = None) -> Corpus:
    """Takes a corpus, a dataset of pairs of strings, or sources and their references."""
    if y is not None:
        return Corpus.from_texts(_texts(x), _texts(y))
    if isinstance(x, Corpus):
        return x
    if isinstance(x, tf.data.Dataset):
        return _read_dataset(x)
    raise InputError(
        "the data must be a Corpus, a tf.data.Dataset of (source, reference) strings, "
        "or two lists of strings: sources and references"
    )


def usable_pairs(corpus: Corpus) -> tuple[list[str], list[str]]:
    """The sources and references to learn from, as a network views them."""
    viewed = (tuple(map(as_viewed, pair)) for pair in corpus.pairs_to_learn())
    pairs = [pair for pair in viewed if all(pair)]
    return [source for source, _ in pairs], [reference for _, reference in pairs]


def _texts(values: Any) -> Any:
    if tf.is_tensor(values) and values.dtype == tf.string:
        return [text.decode() for text in np.ravel(values.numpy())]
    return values


def _read_dataset(dataset: tf.data.Dataset) -> Corpus:
    spec = dataset.element_spec
    if (
        not isinstance(spec, tuple)
        or [getattr(part, "dtype", None) for part in spec] != [tf.string] * 2
    ):
        raise InputError(f"the dataset must yield (source, reference) strings, not {spec}")
    if dataset.cardinality() == tf.data.INFINITE_CARDINALITY:
        raise InputError("the dataset is endless; remove its repeat(), since fit repeats it")
    pairs = [
        pair
        for source, reference in dataset
        for pair in zip(_texts(source), _texts(reference), strict=True)
    ]
    return Corpus.from_texts([source for source, _ in pairs], [reference for _, reference in pairs])
