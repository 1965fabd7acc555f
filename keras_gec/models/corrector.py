"""What every corrector does: correct text, and save and export itself."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import keras
import tensorflow as tf

from keras_gec.errors import InputError
from keras_gec.files import check_model_path, replacing
from keras_gec.inference.draft import Draft, Edits
from keras_gec.inference.export import write_version
from keras_gec.inference.protection import DEFAULT_PATTERNS, WordLists, check_patterns
from keras_gec.inference.signatures import signatures
from keras_gec.text.edit import Edit
from keras_gec.text.interface import Correcting, Decoding

FORMAT_VERSION = 1
# Texts go to the graph in groups of about this size, which bounds its memory.
_CHARACTERS_IN_A_CALL = 2**20


class Corrector(Correcting, keras.Model):
    """A Keras model that maps text to text. A subclass implements `_revise`.

    Args:
        min_confidence: The least probability of an edit that is made. Each class has a default.
        passes: The most times that a paragraph is corrected. One that a pass leaves alone is done.
        protected_patterns: Regular expressions, in RE2 syntax, whose matches never change. By
            default they match code, URLs, addresses, paths, numbers, @names, #tags and
            {placeholders}.

    All three are also attributes that can be set, and are saved with the model.
    """

    default_confidence: ClassVar[float] = 0.5

    def __init__(
        self,
        *,
        min_confidence: float | None = None,
        passes: int = 3,
        protected_patterns: Sequence[str] = DEFAULT_PATTERNS,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        Decoding(min_confidence, passes=passes)  # checks their ranges
        self.min_confidence = self.default_confidence if min_confidence is None else min_confidence
        self.passes = passes
        self.protected_patterns = protected_patterns

    @property
    def protected_patterns(self) -> Sequence[str]:
        return tuple(self._patterns)

    @protected_patterns.setter
    def protected_patterns(self, patterns: Sequence[str]) -> None:
        self._patterns = (patterns,) if isinstance(patterns, str) else tuple(patterns)
        check_patterns(self._patterns)
        self._forget_graph()

    def _revise(self, draft: Draft, thresholds: tf.Tensor, words: WordLists) -> Draft:
        """Makes one pass over the paragraphs of `draft` that are not settled."""
        raise NotImplementedError

    def _text_to_edits(
        self, texts: tf.Tensor, thresholds: tf.Tensor, words: WordLists, passes: tf.Tensor
    ) -> Edits:
        """The whole way from texts to edits. Each text has its threshold and number of passes."""

        def revise(done: tf.Tensor, draft: Draft) -> tuple[tf.Tensor, Draft]:
            # No probability reaches infinity, so a text that has had its passes stays as it is.
            limits = tf.where(done < passes, thresholds, float("inf"))
            return done + 1, self._revise(draft, limits, words)

        draft = Draft.of(texts)
        _, draft = tf.while_loop(
            lambda done, draft: tf.reduce_any(done < passes) & tf.reduce_any(draft.unsettled),
            revise,
            (0, draft),
            shape_invariants=(
                tf.TensorShape([]),
                tf.nest.map_structure(lambda _: tf.TensorShape([None]), draft),
            ),
        )
        return draft.edits()

    def _forget_graph(self) -> None:
        """Has the path traced anew, after a change to what it holds as constants."""
        self._graph = tf.function(
            self._text_to_edits,
            input_signature=[
                tf.TensorSpec([None], tf.string),
                tf.TensorSpec([None], tf.float32),
                WordLists(tf.TensorSpec([None], tf.string), tf.TensorSpec([None], tf.int32)),
                tf.TensorSpec([None], tf.int32),
            ],
            autograph=False,
        )

    def _find_edits(self, texts: list[str], decoding: Decoding) -> list[list[Edit]]:
        threshold = (
            self.min_confidence if decoding.min_confidence is None else decoding.min_confidence
        )
        found: list[list[Edit]] = [[] for _ in texts]
        for first, group in _groups(texts):
            words = WordLists(
                tf.constant(["\n".join(decoding.protect)]), tf.zeros(len(group), tf.int32)
            )
            edits = self._graph(
                tf.constant(group),
                tf.constant(float(threshold), shape=[len(group)]),
                words,
                tf.constant(int(decoding.passes or self.passes), shape=[len(group)]),
            )
            for index, start, end, replacement, confidence in zip(
                *(field.numpy().tolist() for field in edits), strict=True
            ):
                original = group[index][start:end]
                edit = Edit(start, end, original, replacement.decode(), round(confidence, 4))
                found[first + index].append(edit)
        return found

    def save(self, filepath: str | os.PathLike[str], overwrite: bool = True, **kwargs: Any) -> None:
        """Writes one `.keras` file, whole or not at all."""
        check_model_path(filepath)
        if not overwrite and Path(filepath).exists():
            raise InputError(f"{filepath}: exists already; pass overwrite=True to replace it")
        with replacing(filepath) as temporary:
            super().save(temporary, **kwargs)

    def export(self, folder: str | os.PathLike[str]) -> Path:
        """Writes the next numbered version in `folder` for TF Serving, and returns its path.

        The version appears whole or not at all, so `folder` may be one that is being served.
        """
        model = self._portable_copy()
        served = signatures(model._graph, self.min_confidence, self.passes)
        return write_version(Path(folder), served, self._sample_text())

    def _portable_copy(self) -> Self:
        """A copy for any server: in float32, on one device, without an optimizer or cuDNN."""
        policy = keras.config.dtype_policy()
        keras.config.set_dtype_policy("float32")
        try:
            model = self.from_config(self.get_config())
        finally:
            keras.config.set_dtype_policy(policy)
        model.set_weights(self.get_weights())
        for layer in model._flatten_layers():
            if isinstance(layer, keras.layers.LSTM | keras.layers.GRU):
                layer.use_cudnn = False
        return model

    def _sample_text(self) -> str:
        """A short text that runs every part of the model."""
        raise NotImplementedError

    def get_config(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "name": self.name,
            "min_confidence": float(self.min_confidence),
            "passes": self.passes,
            "protected_patterns": list(self.protected_patterns),
        }

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Self:
        config = dict(config)
        if config.pop("format_version") > FORMAT_VERSION:
            raise InputError("the model is from a newer keras-gec; upgrade to load it")
        return cls(**config)


def _groups(texts: list[str]) -> Iterator[tuple[int, list[str]]]:
    first = size = 0
    for index, text in enumerate(texts, 1):
        size += len(text) + 1
        if size >= _CHARACTERS_IN_A_CALL or index == len(texts):
            yield first, texts[first:index]
            first, size = index, 0
