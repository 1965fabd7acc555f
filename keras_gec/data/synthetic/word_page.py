"""A page read word by word, for the rules that match whole words."""

import re

import numpy as np
import regex  # type: ignore[import-untyped]

from keras_gec.data.synthetic.language import Rule
from keras_gec.data.synthetic.page import CharacterIndex, Page, Slip
from keras_gec.data.synthetic.word_classes import WordClasses, is_first_person, name_code

_TOKEN = re.compile(r"([^\W_]+(?:['’-][^\W_]+)*|[^ ])")
_OPENERS = [ord(mark) for mark in '\n.?!"“']


class WordPage:
    """The words and marks of a page, each as one character: its code in `WordClasses`.

    Attributes:
        text: The codes.
        owners: For each code, the index of its text.
    """

    def __init__(self, page: Page, word_classes: WordClasses) -> None:
        self._written = page.text
        pieces = _TOKEN.split(page.text)
        bounds = np.cumsum(np.fromiter(map(len, pieces), np.intp, len(pieces)))
        self._starts, self._ends = bounds[:-1:2].tolist(), bounds[1::2].tolist()
        self.owners = page.owners[bounds[:-1:2]]
        tokens = pieces[1::2]
        inside = {token: word_classes.code(token, opens=False) for token in set(tokens)}
        codes = np.fromiter(map(inside.__getitem__, tokens), "<u4", len(tokens))
        # The page ends with a line break, which the roll brings before its first word.
        self._opens = np.isin(np.roll(codes, 1), _OPENERS)
        for index in np.flatnonzero(self._opens).tolist():
            codes[index] = word_classes.code(tokens[index], opens=True)
        self._tokens, self._name = tokens, chr(name_code())
        self.text = codes.tobytes().decode("utf-32-le", "surrogatepass")
        self._index = CharacterIndex(codes)

    def places(self, rule: Rule) -> np.ndarray:
        """Returns the indices of the words with which a match of `rule` may begin."""
        return self._index.places(rule)

    def slip(self, rule: Rule, match: regex.Match, throw: float) -> Slip | None:
        """Returns the error that `throw` picks for a match, with its capital and its spaces."""
        first, last = match.start(), match.end() - 1
        if last < first:
            return None
        start, end, text = self._starts[first], self._ends[last], self._written
        capital = bool(self._opens[first]) and text[start].isupper()
        spellings = rule.spellings([self._words(*span) for span in match.regs])
        if not spellings:
            return None
        written = spellings[int(throw * len(spellings))]
        if "’" in text[start:end]:
            written = written.replace("'", "’")
        if not written and text[end] == " " and text[start - 1] in ' \n"“(':
            # The next word takes over the capital.
            end += 1 + (capital and text[end + 1].islower())
            written = text[end - 1].strip()
        elif (not written or written[0] in ",.;:") and text[start - 1] == " ":
            start -= 1
        return start, end, written[:1].upper() + written[1:] if capital else written

    def _words(self, first: int, stop: int) -> str:
        """Returns a run of words, without the capital that starts a sentence."""
        if stop <= first:
            return ""
        words = self._written[self._starts[first] : self._ends[stop - 1]]
        named = self.text[first] == self._name or is_first_person(self._tokens[first])
        if self._opens[first] and not named:
            return words[0].lower() + words[1:]
        return words
