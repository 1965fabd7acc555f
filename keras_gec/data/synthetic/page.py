"""Many texts as one string, indexed so that a rule visits only the places where it may apply."""

import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
import regex  # type: ignore[import-untyped]

from keras_gec.data.synthetic.language import Rule

# Where it starts and ends in the page, and what is written there instead.
Slip = tuple[int, int, str]


class CharacterIndex:
    """Where each character of a text stands.

    Attributes:
        alphabet: The text's distinct characters.
        ids: For each character of the text, its index in `alphabet`.
    """

    def __init__(self, codes: np.ndarray) -> None:
        counts = np.bincount(codes)
        present = np.flatnonzero(counts)
        self.alphabet = [chr(code) for code in present.tolist()]
        # NumPy sorts narrow integers in linear time.
        numbering = np.zeros(len(counts), np.min_scalar_type(len(present)))
        numbering[present] = np.arange(len(present))
        self.ids = numbering[codes]
        self._places = np.split(np.argsort(self.ids, kind="stable"), np.cumsum(counts[present]))

    def places(self, rule: Rule) -> np.ndarray:
        """Returns the offsets of the characters with which a match of `rule` may begin."""
        found = [self._places[index] for index in rule.first_characters(self.alphabet)]
        return np.concatenate(found) if found else np.zeros(0, np.intp)


class Page:
    """Texts joined by line breaks.

    Attributes:
        text: The joined texts.
        owners: For each character, the index of its text.
    """

    def __init__(self, texts: Sequence[str], protect: Iterable[regex.Pattern]) -> None:
        self.text = "\n".join(texts) + "\n"
        self._lengths = np.array([len(text) + 1 for text in texts])
        self.owners = np.repeat(np.arange(len(texts)), self._lengths)
        codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), "<u4")
        self._index = CharacterIndex(codes)
        self._marks = self._of_category("M")
        self._protected = self._of_category("Cc", "Zl", "Zp") | self._touched(protect)

    def places(self, rule: Rule) -> np.ndarray:
        """Returns the offsets of the characters with which a match of `rule` may begin."""
        return self._index.places(rule)

    def slip(self, rule: Rule, match: regex.Match, throw: float) -> Slip | None:
        """Returns the error that `throw`, from 0 to 1, picks for a match."""
        spellings = rule.spellings(match)
        return match.start(), match.end(), spellings[int(throw * len(spellings))]

    def rewritten(self, slips: Sequence[Slip]) -> list[str]:
        """Returns the texts with the slips made. Of two that overlap, the first to start is.

        A slip is left out if it covers anything protected, or parts a mark from its letter.
        """
        starts, ends = (np.array([slip[side] for slip in slips], np.intp) for side in (0, 1))
        protected = np.concatenate([[0], np.cumsum(self._protected)])
        allowed = (ends > starts) & (protected[starts] == protected[ends])
        allowed &= ~self._marks.take(ends, mode="clip")
        order = np.argsort(starts, kind="stable")
        text, done = self.text, 0
        pieces: list[str] = []
        lengths, order = self._lengths.tolist(), order[allowed[order]]
        for index, owner in zip(order.tolist(), self.owners[starts[order]].tolist(), strict=True):
            start, end, written = slips[index]
            if start >= done:
                pieces += (text[done:start], written)
                lengths[owner] += len(written) - (end - start)
                done = end
        text = "".join(pieces) + text[done:]
        bounds = np.cumsum(lengths).tolist()
        return [text[end - length : end - 1] for end, length in zip(bounds, lengths, strict=True)]

    def _of_category(self, *categories: str) -> np.ndarray:
        alphabet = self._index.alphabet
        chosen = [unicodedata.category(each).startswith(categories) for each in alphabet]
        return np.array(chosen)[self._index.ids]

    def _touched(self, patterns: Iterable[regex.Pattern]) -> np.ndarray:
        """Marks what the patterns match, and the rest of each word that a match reaches into."""
        matched = np.zeros(len(self.text), bool)
        for pattern in patterns:
            for match in pattern.finditer(self.text, concurrent=False):
                matched[match.start() : match.end()] = True
        in_word = self._of_category("L", "M", "N")
        words = np.cumsum(~in_word)
        touched = np.zeros(words[-1] + 1, bool)
        touched[words[matched & in_word]] = True
        return matched | (touched[words] & in_word)
