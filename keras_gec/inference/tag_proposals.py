"""The proposals that a word tagger's tags make."""

import numpy as np
import tensorflow as tf

from keras_gec.inference import arrays
from keras_gec.inference.characters import Kind
from keras_gec.inference.edit_labels import KEEP, RESERVED_LABELS
from keras_gec.inference.proposals import Proposals
from keras_gec.inference.table import Table, stored
from keras_gec.inference.word_tags import (
    DELETE,
    ENDING,
    FORM,
    REPLACE,
    SAME_CASE,
    SWAP,
    Tagset,
    WordTag,
)
from keras_gec.inference.words import Case, Words, recased

# Several tags may spell the same word, so the likeliest few are added up.
_COMPARED = 4


class TagReader:
    """Turns the probabilities of each word's tags into proposals.

    Args:
        tagset: The tags.
        keep_bias: By how much a change must be likelier than keeping.

    Attributes:
        ids: The rank of each known word, or -1.
    """

    def __init__(self, tagset: Tagset, keep_bias: float) -> None:
        self._tagset, self._keep_bias = tagset, keep_bias
        self.ids = Table.of_indices(tagset.known.words)
        forms = {
            f"{name} {word}": form
            for name, table in tagset.forms.items()
            for word, form in table.items()
        }
        self._form_ids = Table.of_indices(list(forms), default=len(forms))
        self._forms = stored(tf.constant([*forms.values(), ""]))

    def proposals(self, words: Words, at: tf.Tensor, probabilities: tf.Tensor) -> Proposals:
        """For the words `at`, from a row of all heads' probabilities for each. They may overlap."""
        heads = self._tagset.heads
        keeps = tf.gather(probabilities, np.cumsum([KEEP, *heads[:2]]), axis=1)
        doubted = arrays.where(2 * tf.reduce_min(keeps, 1) < 1 - self._keep_bias)
        at = tf.gather(at, doubted)
        of_word, of_gap, of_case, _ = tf.split(tf.gather(probabilities, doubted), heads, 1)
        before, word, after = (
            words.take(tf.minimum(at + offset, tf.size(words.start) - 1)) for offset in (-1, 0, 1)
        )
        return Proposals.joined(
            self._gaps(before, word, of_gap), self._words(before, word, after, of_word, of_case)
        )

    def _beats_keeping(self, probability: tf.Tensor, choices: tf.Tensor) -> tf.Tensor:
        return probability > tf.maximum(choices[:, KEEP] + self._keep_bias, 0.0)

    def _gaps(self, before: Words, word: Words, choices: tf.Tensor) -> Proposals:
        changes = _without_reserved(choices)
        probability = tf.reduce_max(changes, 1)
        new = tf.gather([""] * RESERVED_LABELS + list(self._tagset.gaps), tf.argmax(changes, 1))
        opens, closes = (tf.strings.regex_full_match(new, edge) for edge in (" .*", ".* "))
        # The space that is there may be the writer's line break, so it stays where it can.
        after_it, before_it = word.spaced & opens, word.spaced & closes & ~opens
        text = tf.where(after_it, tf.strings.regex_replace(new, "^ ", ""), new)
        text = tf.where(before_it, tf.strings.regex_replace(new, " $", ""), text)
        start, end = (
            tf.where(after_it, word.start, before.end),
            tf.where(before_it, before.end, word.start),
        )
        made = self._beats_keeping(probability, choices) & ((start < end) | (text != ""))
        made &= ~(before.is_edge & opens) & ~(word.is_edge & closes)
        return Proposals(start, end, text, probability).take(arrays.where(made))

    def _words(
        self, before: Words, word: Words, after: Words, choices: tf.Tensor, cases: tf.Tensor
    ) -> Proposals:
        kind, text, probability = self._likeliest(word, after, choices)
        changed = self._beats_keeping(probability, choices)
        deleted, swapped = changed & (kind == DELETE), changed & (kind == SWAP)
        # Each half of a doubled word may look like the one too many.
        twin = arrays.following(deleted) & (arrays.following(word.start) == after.start)
        changed &= ~(deleted & twin & (word.lower == after.lower))
        deleted &= changed

        case = tf.argmax(cases[:, SAME_CASE + 1 :], 1, output_type=tf.int32)
        case_probability = tf.reduce_max(cases[:, SAME_CASE + 1 :], 1)
        # An unknown word that opens a sentence in lower case may be a name that is styled so.
        opens = before.is_edge | (before.kind == Kind.SENTENCE_END)
        styled = opens & ~changed & (self.ids(word.lower) < 0)
        new_case = self._beats_keeping(case_probability, cases) & ~styled
        text = recased(tf.where(changed, text, word.lower), tf.where(new_case, case, word.case))
        text = word.as_written(text)
        text = tf.where(
            swapped, after.as_written(after.text) + " " + word.as_written(word.text), text
        )

        # A deleted word takes a space with it, and a mark that parted two words leaves one.
        takes_next = deleted & after.spaced & (word.is_word | word.spaced)
        takes_last = deleted & ~after.spaced & word.is_word & word.spaced
        parts = before.is_word & after.is_word & ~word.spaced & ~after.spaced & ~word.is_word
        text = tf.where(deleted, tf.where(parts, " ", ""), text)
        start = tf.where(takes_last, before.end, word.start)
        end = tf.where(swapped, after.end, tf.where(takes_next, after.start, word.end))
        made = (changed | new_case) & (text != word.as_written(word.text)) & ~word.is_edge
        made &= word.case != Case.MIXED
        probability = tf.where(changed, probability, case_probability)
        return Proposals(start, end, text, probability).take(arrays.where(made))

    def _likeliest(
        self, word: Words, after: Words, choices: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """The kind, lower-case text and probability of each word's likeliest possible change."""
        tags = [WordTag("")] * RESERVED_LABELS + list(self._tagset.words)
        probability, ids = tf.math.top_k(_without_reserved(choices), min(_COMPARED, len(tags)))
        kind, old, new = (tf.gather(list(part), ids) for part in zip(*tags, strict=True))
        lower = tf.broadcast_to(word.lower[:, None], tf.shape(ids))
        size = tf.strings.length(lower)
        cut = tf.maximum(size - tf.strings.length(old), 0)
        ended = tf.strings.substr(lower, tf.zeros_like(cut), cut) + new
        form = tf.gather(self._forms, self._form_ids(new + " " + lower))
        text = tf.where(kind == ENDING, ended, tf.where(kind == FORM, form, new))
        possible = (
            (kind == DELETE)
            | ((kind == REPLACE) & (text != lower))
            | ((kind == FORM) & (form != ""))
            | ((kind == SWAP) & (word.is_word & after.is_word & after.spaced)[:, None])
            | (
                (kind == ENDING)
                & (tf.strings.substr(lower, cut, size) == old)
                & (self.ids(ended) >= 0)
            )
        )
        probability = tf.where(possible, probability, 0.0)
        result = tf.where((kind == DELETE) | (kind == SWAP), " " + kind, text)
        alike = result[:, :, None] == result[:, None, :]
        summed = tf.reduce_sum(tf.where(alike, probability[:, None, :], 0.0), 2)
        summed = tf.where(possible, summed, 0.0)
        best = tf.argmax(summed, 1, output_type=tf.int32)
        kind, text, summed = (tf.gather(one, best, batch_dims=1) for one in (kind, text, summed))
        return kind, tf.where(summed > 0, text, ""), summed


def _without_reserved(choices: tf.Tensor) -> tf.Tensor:
    return tf.pad(choices[:, RESERVED_LABELS:], [[0, 0], [RESERVED_LABELS, 0]])
