"""Examples for a network that tags words."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import tensorflow as tf

from keras_gec.inference.edit_labels import KEEP, OTHER, RESERVED_LABELS
from keras_gec.inference.encoder import Encoder
from keras_gec.inference.segments import Segments
from keras_gec.inference.sentences import Sentences
from keras_gec.inference.view import View
from keras_gec.inference.word_tags import Tagset
from keras_gec.inference.words import Words
from keras_gec.text.characters import flatten
from keras_gec.training.batches import Batch
from keras_gec.training.pairs import Pairs
from keras_gec.training.word_labels import labels_of

INPUTS = dict.fromkeys(
    ("pieces", "mask", "first_piece", "last_piece", "shapes"), tf.TensorSpec((None, None), tf.int32)
)
_HEADS = (None, None, 4)


@dataclass(frozen=True)
class WordRecipe:
    """Targets are `(batch, words, heads)`: indices among the choices of all heads."""

    tagset: Tagset
    encoder: Encoder
    segment_length: int
    edit_weight: float

    signature = INPUTS, tf.TensorSpec(_HEADS, tf.int32), tf.TensorSpec(_HEADS, tf.float32)

    def count(self, sources: list[str]) -> int:
        return len(self._read(flatten(sources))[1].segments.start)

    def prepare(self, pairs: Pairs) -> "_Part":
        words, sentences = self._read(flatten(pairs.sources))
        tags, gaps = (
            {tag: index for index, tag in enumerate(known, RESERVED_LABELS)}
            for known in (self.tagset.words, self.tagset.gaps)
        )
        targets = np.zeros((len(words.start), 4), np.int32)
        for index, label in labels_of(words, pairs.references, self.tagset.forms).items():
            tag = next((tags[tag] for tag in label.tags or () if tag in tags), OTHER)
            gap = KEEP if label.gap is None else gaps.get(label.gap, OTHER)
            targets[index] = KEEP if label.tags is None else tag, gap, label.case, 1
        return _Part(self, sentences, targets)

    def without_dropout(self) -> Self:
        return self

    @cached_property
    def _read(self) -> Any:
        @tf.function(input_signature=[tf.TensorSpec([None], tf.int32)], autograph=False)
        def read(codes: tf.Tensor) -> tuple[Words, Sentences]:
            view = View.of(codes)
            words = view.words
            return words, Sentences.of(view, words, self.encoder, self.segment_length, None)

        return read

    @cached_property
    def inputs(self) -> Any:
        vector = tf.TensorSpec([None], tf.int32)
        return tf.function(
            lambda sentences, rows: sentences.inputs(rows, self.encoder),
            input_signature=[Sentences(Segments(*[vector] * 4), *[vector] * 3), vector],
            autograph=False,
        )


@dataclass(frozen=True)
class _Part:
    recipe: WordRecipe
    sentences: Sentences
    targets: np.ndarray

    @cached_property
    def segments(self) -> Segments:
        """What a segment reads is counted in pieces, by which batches are bucketed."""
        first, start, end, last = map(np.asarray, self.sentences.segments)
        splits = np.asarray(self.sentences.splits)
        return Segments(splits[first], start, end, splits[last])

    def batch(self, chosen: np.ndarray, filled: np.ndarray, rng: np.random.Generator) -> Batch:
        rows = chosen[filled].astype(np.int32)
        inputs = {k: v.numpy() for k, v in self.recipe.inputs(self.sentences, rows).items()}
        scored = inputs["shapes"] > 0
        at = self.segments.start[rows, None] + np.arange(scored.shape[1])
        targets = self.targets[at * scored]
        scored[len(chosen) :] = False
        # Keras divides the loss by the size of the whole batch. Every word weighs the same in
        # a run, whether its batch has long sentences or short ones.
        weights = np.where(targets == KEEP, 1.0, self.recipe.edit_weight) * scored[..., None]
        weights *= weights.size / (len(chosen) * np.mean(self.segments.end - self.segments.start))
        offsets = np.cumsum([0, *self.recipe.tagset.heads[:-1]])
        return inputs, (targets + offsets).astype(np.int32), weights.astype(np.float32)
