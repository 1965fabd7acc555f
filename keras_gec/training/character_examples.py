"""Examples for a network that reads characters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import tensorflow as tf

from keras_gec.inference.segments import Segments, cut
from keras_gec.inference.view import View
from keras_gec.inference.vocabulary import EDGE, PADDING, UNKNOWN, Vocabulary
from keras_gec.text.characters import Alignment, flatten
from keras_gec.training.batches import Batch
from keras_gec.training.pairs import Pairs
from keras_gec.training.targets import UNSCORED, Examples, Targets, rows

_MATRIX = tf.TensorSpec((None, None), tf.int32)
INPUTS = {
    "characters": _MATRIX,
    "words": _MATRIX,
    "span": tf.TensorSpec((None, 2), tf.int32),
    "seeds": tf.TensorSpec((None,), tf.int32),
    "targets": _MATRIX,
}


@dataclass(frozen=True)
class CharacterRecipe:
    """How a model wants its examples.

    Attributes:
        vocabulary: Its ids.
        segment_length: The most characters to correct in one example.
        context: The most characters to read on each side of those.
        targets: Makes the outputs that it should learn.
        word_dropout: The share of words that read as unknown.
        sum_over_text: Whether the loss is a mean over segments, rather than over positions.
    """

    vocabulary: Vocabulary
    segment_length: int
    context: int
    targets: Callable[[Examples], Targets]
    word_dropout: float = 0.0
    sum_over_text: bool = False

    signature = INPUTS, _MATRIX, tf.TensorSpec((None, None), tf.float32)

    def count(self, sources: list[str]) -> int:
        return len(self._read(flatten(sources), [])[1].start)

    def prepare(self, pairs: Pairs) -> "_Part":
        alignment = Alignment.of(pairs.sources, pairs.references)
        tensors = self._read(alignment.source, alignment.target)
        features, segments, target_ids = tf.nest.map_structure(np.asarray, tensors)
        return _Part(self, features, segments, self.targets(Examples(alignment, target_ids)))

    def without_dropout(self) -> Self:
        return replace(self, word_dropout=0.0)

    @cached_property
    def _read(self) -> Any:
        @tf.function(input_signature=[tf.TensorSpec([None], tf.int32)] * 2, autograph=False)
        def read(source: tf.Tensor, target: tf.Tensor) -> tuple[dict, Segments, tf.Tensor]:
            view = View.of(source)
            segments = cut(view, self.segment_length, self.context)
            return self.vocabulary.look_up(view), segments, self.vocabulary.character_ids(target)

        return read


@dataclass(frozen=True)
class _Part:
    recipe: CharacterRecipe
    features: dict[str, np.ndarray]
    segments: Segments
    targets: Targets

    def batch(self, chosen: np.ndarray, filled: np.ndarray, rng: np.random.Generator) -> Batch:
        segments = Segments(*(field[chosen[filled]] for field in self.segments))
        inputs = {
            name: rows(ids, segments.first, segments.last, PADDING)
            for name, ids in self.features.items()
        }
        dropped = rng.random(self.recipe.vocabulary.word_count) < self.recipe.word_dropout
        inputs["words"][dropped[inputs["words"]] & (inputs["words"] > EDGE)] = UNKNOWN
        inputs["span"] = np.stack([segments.start, segments.end], 1) - segments.first[:, None]
        inputs["seeds"] = rng.integers(2**31, size=len(chosen))[filled]
        targets = self.targets(segments)
        scored = targets != UNSCORED
        scored[len(chosen) :] = False
        inputs["targets"] = np.where(targets == UNSCORED, PADDING, targets)
        # Keras divides the loss by the size of the whole batch. These weights make that a
        # division by what is scored in it, however it is shared among replicas.
        count = len(chosen) if self.recipe.sum_over_text else scored.sum()
        weights = (scored * (scored.size / count)).astype(np.float32)
        inputs = {name: values.astype(np.int32) for name, values in inputs.items()}
        return inputs, inputs["targets"], weights
