"""Correctors that propose edits, which the gate then makes or drops."""

from collections.abc import Callable, Sequence
from typing import Any

import tensorflow as tf

from keras_gec.errors import InputError
from keras_gec.inference import arrays
from keras_gec.inference.draft import Draft
from keras_gec.inference.gate import gate
from keras_gec.inference.options import Options
from keras_gec.inference.proposals import Proposals
from keras_gec.inference.protection import DEFAULT_PATTERNS, WordLists, check_patterns, protected
from keras_gec.inference.search import Search
from keras_gec.inference.view import View
from keras_gec.models.corrector import Corrector
from keras_gec.text.characters import SEPARATOR


class ProposingCorrector(Corrector):
    """A subclass reads a view, and says what it would change, what it doubts and cannot read.

    Args:
        protected_patterns: Regular expressions, in RE2 syntax, whose matches never change. By
            default they match code, URLs, addresses, paths, numbers, @names, #tags and
            {placeholders}. It is also an attribute that can be set, and is saved with the model.
        **kwargs: The arguments of `Corrector`.
    """

    def __init__(
        self, *, protected_patterns: Sequence[str] = DEFAULT_PATTERNS, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.protected_patterns = protected_patterns

    @property
    def protected_patterns(self) -> Sequence[str]:
        return tuple(self._patterns)

    @protected_patterns.setter
    def protected_patterns(self, patterns: Sequence[str]) -> None:
        patterns = (patterns,) if isinstance(patterns, str) else tuple(patterns)
        check_patterns(patterns)
        self._patterns = patterns
        self._forget_graph()

    @property
    def _trained(self) -> bool:
        raise NotImplementedError

    def _proposals(self, view: View, wanted: tf.Tensor, search: Search) -> Proposals:
        """Sorted proposals, at least for the text around each true position of `wanted`.

        `search` has a size for each position.
        """
        raise NotImplementedError

    def _doubts(self, view: View) -> Proposals:
        """See `Proposals.doubts`."""
        raise NotImplementedError

    def _unknown(self, view: View) -> tf.Tensor:
        """The positions that the model cannot judge, whose words are protected."""
        raise NotImplementedError

    def _revise(self, draft: Draft, options: Options) -> Draft:
        return self._revise_by(self._proposals, draft, options)

    def _revise_by(
        self,
        propose: Callable[[View, tf.Tensor, Search], Proposals],
        draft: Draft,
        options: Options,
    ) -> Draft:
        view, barred = self._read(draft.codes, options.words)
        unsettled = arrays.any_between(draft.unsettled, view.offsets[:-1], view.offsets[1:])
        free = ~tf.gather(barred, view.offsets[:-1])
        # A paragraph of code, or in another language, costs the network nothing.
        paragraphs = arrays.run_ids(view.codes == SEPARATOR)
        readable = arrays.any_in_run(free & view.tokens.in_word, paragraphs)
        proposals = propose(view, unsettled & readable, options.search.at(view.texts(draft.codes)))
        return gate(draft, view.placed(proposals, draft.codes), barred, options.thresholds)

    def _doubt(self, codes: tf.Tensor) -> tf.Tensor:
        texts = tf.reduce_sum(tf.cast(codes == SEPARATOR, tf.int32))
        view, barred = self._read(codes, WordLists(tf.constant([""]), tf.zeros(texts, tf.int32)))
        doubts = self._doubts(view)
        doubt = tf.math.unsorted_segment_max(
            doubts.probability, tf.gather(view.offsets, doubts.start), tf.size(codes)
        )
        return tf.where(barred, -1.0, tf.maximum(doubt, 0.0))

    def _read(self, codes: tf.Tensor, words: WordLists) -> tuple[View, tf.Tensor]:
        """The view, and whether each position of `codes` is protected."""
        self._check_trained()
        view = View.of(codes)
        return view, protected(codes, view, self._unknown(view), self.protected_patterns, words)

    def _check_trained(self) -> None:
        if not self._trained:
            raise InputError("the model is not trained; call fit, or load a trained one")

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "protected_patterns": list(self.protected_patterns)}
