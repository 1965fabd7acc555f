"""From pairs of texts to batches for Keras."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import tensorflow as tf

from keras_gec.inference.segments import Segments, cut
from keras_gec.inference.view import View
from keras_gec.inference.vocabulary import EDGE, PADDING, UNKNOWN, Vocabulary
from keras_gec.text.characters import Alignment, flatten
from keras_gec.training.pairs import Pairs
from keras_gec.training.targets import UNSCORED, Examples, Targets, rows
from keras_gec.training.variation import Variation

Batch: TypeAlias = tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]

# Segments are sorted by length within pools of this many batches: little padding, yet new
# company in each epoch.
_POOL = 32
# A corpus is prepared in parts of this size, each while the one before it is being learned.
_CHARACTERS_IN_A_PART = 250_000
_MATRIX = tf.TensorSpec((None, None), tf.int32)
INPUTS = {
    "characters": _MATRIX,
    "words": _MATRIX,
    "span": tf.TensorSpec((None, 2), tf.int32),
    "seeds": tf.TensorSpec((None,), tf.int32),
    "targets": _MATRIX,
}


@dataclass(frozen=True)
class Recipe:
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


@dataclass(frozen=True)
class _Part:
    features: dict[str, np.ndarray]
    segments: Segments
    targets: Targets


class Batches:
    """An endless stream of batches, each a function of the seed and its step alone.

    That makes a run repeatable, lets it resume at any step, and gives every worker the same
    stream. The rows of a batch are the same for any number of replicas, but for filler.
    """

    def __init__(
        self,
        pairs: Pairs,
        recipe: Recipe,
        batch_size: int,
        replicas: int = 1,
        seed: int = 0,
        shuffle: bool = True,
        variation: Variation | None = None,
    ) -> None:
        self._recipe, self._batch_size, self._replicas = recipe, batch_size, replicas
        self._seed, self._shuffle, self._variation = seed, shuffle, variation

        @tf.function(input_signature=[tf.TensorSpec([None], tf.int32)] * 2, autograph=False)
        def read(source: tf.Tensor, target: tf.Tensor) -> tuple[dict, Segments, tf.Tensor]:
            view = View.of(source)
            segments = cut(view, recipe.segment_length, recipe.context)
            return (
                recipe.vocabulary.look_up(view),
                segments,
                recipe.vocabulary.character_ids(target),
            )

        self._read = read
        self._parts = pairs.parts(_CHARACTERS_IN_A_PART, seed) if shuffle else [pairs]
        self._sizes = [len(read(flatten(part.sources), [])[1].start) for part in self._parts]
        self._steps = [-(-size // batch_size) for size in self._sizes]
        self.steps_per_epoch = sum(self._steps)

    def dataset(self, first_step: int = 0) -> tf.data.Dataset:
        """The stream from `first_step` on."""
        signature = INPUTS, _MATRIX, tf.TensorSpec((None, None), tf.float32)
        dataset = tf.data.Dataset.from_generator(
            lambda: self.stream(first_step), output_signature=signature
        )
        options = tf.data.Options()
        # The generator runs a graph of its own, so it must not wait in the threads that run it.
        options.threading.private_threadpool_size = 1
        options.experimental_distribute.auto_shard_policy = (
            tf.data.experimental.AutoShardPolicy.DATA
        )
        return dataset.prefetch(16).with_options(options)

    def stream(self, first_step: int = 0) -> Iterator[Batch]:
        first_epoch, skipped = divmod(first_step, self.steps_per_epoch)
        for epoch in itertools.count(first_epoch):
            for number, steps in enumerate(self._steps):
                if skipped < steps:
                    yield from self._part(epoch, number, skipped)
                skipped = max(skipped - steps, 0)

    def _part(self, epoch: int, number: int, skipped: int) -> Iterator[Batch]:
        rng = np.random.default_rng([self._seed, epoch, number])
        pairs = self._parts[number]
        part = self._prepare(self._variation.draw(pairs, rng) if self._variation else pairs)
        buckets = self._bucket(part.segments, self._sizes[number], rng)
        for step in range(skipped, len(buckets)):
            rng = np.random.default_rng([self._seed, epoch, number, step + 1])
            yield self._batch(part, buckets[step], rng)

    def _prepare(self, pairs: Pairs) -> _Part:
        alignment = Alignment.of(pairs.sources, pairs.references)
        tensors = self._read(alignment.source, alignment.target)
        features, segments, target_ids = tf.nest.map_structure(np.asarray, tensors)
        return _Part(features, segments, self._recipe.targets(Examples(alignment, target_ids)))

    def _bucket(self, segments: Segments, size: int, rng: np.random.Generator) -> list[np.ndarray]:
        order = rng.permutation(len(segments.start)) if self._shuffle else segments.start.argsort()
        # Varied texts are cut into a few more or fewer segments, but epochs keep one length.
        order = np.resize(order, size)
        pools = np.arange(len(order)) // (_POOL * self._batch_size)
        order = order[np.lexsort(((segments.first - segments.last)[order], pools))]
        batches = np.split(order, range(self._batch_size, len(order), self._batch_size))
        return [batches[i] for i in rng.permutation(len(batches))] if self._shuffle else batches

    def _batch(self, part: _Part, chosen: np.ndarray, rng: np.random.Generator) -> Batch:
        # Replicas need equal shares, so repeats of the first row, which weigh nothing, fill up.
        filled = np.pad(np.arange(len(chosen)), (0, -len(chosen) % self._replicas))
        segments = Segments(*(field[chosen[filled]] for field in part.segments))
        inputs = {
            name: rows(ids, segments.first, segments.last, PADDING)
            for name, ids in part.features.items()
        }
        dropped = rng.random(self._recipe.vocabulary.word_count) < self._recipe.word_dropout
        inputs["words"][dropped[inputs["words"]] & (inputs["words"] > EDGE)] = UNKNOWN
        inputs["span"] = np.stack([segments.start, segments.end], 1) - segments.first[:, None]
        inputs["seeds"] = rng.integers(2**31, size=len(chosen))[filled]
        targets = part.targets(segments)
        scored = targets != UNSCORED
        scored[len(chosen) :] = False
        inputs["targets"] = np.where(targets == UNSCORED, PADDING, targets)
        # Keras divides the loss by the size of the whole batch. These weights make that a
        # division by what is scored in it, however it is shared among replicas.
        count = len(chosen) if self._recipe.sum_over_text else scored.sum()
        weights = (scored * (scored.size / count)).astype(np.float32)
        inputs = {name: values.astype(np.int32) for name, values in inputs.items()}
        return inputs, inputs["targets"], weights
