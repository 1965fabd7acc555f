"""Words as single characters, so that a regular expression can match a run of words."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby

import regex  # type: ignore[import-untyped]

from keras_gec.data.inflections import Paradigm, paradigms

# Marks stand for themselves, and the codes of words lie above them.
_FIRST_CODE = 0x10000
_LAST_CODE = 0x10FFFF
WORD = r"[\p{Ll}\p{Lo}]+(?:['-][\p{Ll}\p{Lo}]+)*"
_PIECE = regex.compile(rf"\\.|(\p{{Lu}}+)|({WORD})|\s+")
_USUAL = {"NOUN", "VERB", "ADJECTIVE"}


class WordClasses:
    """Gives each word that a pattern names a code of its own, and the rest one for their classes.

    Words of the same classes have neighbouring codes, so a class is a few ranges of characters.
    Every pattern must be translated before any text is encoded.
    """

    def __init__(self) -> None:
        self._named: dict[str, int] = {}
        self._taken: dict[range, int] = {}

    def code(self, token: str, opens: bool) -> int:
        """Returns the code of a word or mark. `opens` says that it starts a sentence."""
        ranges, codes = _layout()
        word = plain(token)
        if not token[0].isalnum():
            return ord(word) if ord(word) < _FIRST_CODE else ranges["UNKNOWN",].start
        if token[0].isdigit():
            return ranges["NUMBER",].start
        known = self._named.get(word) or (word in codes and codes[word].start)
        if token == token.lower() or is_first_person(token):
            return known or ranges["UNKNOWN",].start
        return (opens and token[1:] == token[1:].lower() and known) or name_code()

    def translate(self, pattern: str) -> str:
        """Turns the words and `CLASSES` of a pattern into codes, and drops its spaces.

        Raises:
            KeyError: A class is unknown.
        """

        def translated(piece: regex.Match) -> str:
            if piece[1]:
                return _classes()[piece[1]]
            return self._name(piece[2]) if piece[2] else piece[0].strip()

        return _PIECE.sub(translated, pattern)

    def _name(self, word: str) -> str:
        if word not in self._named:
            ranges, codes = _layout()
            free = codes.get(word, ranges["UNKNOWN",])
            self._taken[free] = self._taken.get(free, 0) + 1
            self._named[word] = free[self._taken[free]]
        return chr(self._named[word])


def plain(word: str) -> str:
    """Returns a word as patterns and tables write it."""
    return word.lower().replace("’", "'")


def is_first_person(word: str) -> bool:
    """Whether a word is English's `I`, whose capital marks neither a name nor a sentence."""
    return word[:2] in ("I", "I'", "I’")


def name_code() -> int:
    """Returns the code of every name."""
    return _layout()[0]["NAME",].start


def class_names() -> list[str]:
    """Returns the classes that a pattern may name."""
    return sorted(_classes())


def _classes_of(paradigm: Paradigm) -> Iterator[tuple[str, str]]:
    for form, spellings in paradigm.forms.items():
        if form not in ("noun", "overregular", "other"):
            names = ["POSITIVE" if form == "adjective" else form]
            if form != "adverb":
                names += [paradigm.kind if each == "usual" else each for each in paradigm.traits]
            yield from ((word, name.upper()) for word in spellings for name in names)


@cache
def _layout() -> tuple[dict[tuple[str, ...], range], dict[str, range]]:
    """Returns the codes set aside for each combination of classes, and for each word's."""
    found: dict[str, set[str]] = {}
    for paradigm in paradigms():
        for word, name in _classes_of(paradigm):
            found.setdefault(word, set()).add(name)
    classes = {
        word: tuple(sorted(names - _USUAL if len(names & _USUAL) > 1 else names))
        for word, names in found.items()
    }
    sizes = {names: len(list(words)) for names, words in groupby(sorted(classes.values()))}
    ranges, start = {}, _FIRST_CODE
    for names, size in (sizes | {("NAME",): 0, ("NUMBER",): 0}).items():
        ranges[names] = range(start, start + size + 1)
        start += size + 1
    ranges["UNKNOWN",] = range(start, _LAST_CODE + 1)
    return ranges, {word: ranges[names] for word, names in classes.items()}


@cache
def _classes() -> dict[str, str]:
    """Returns the set of characters that each class is."""
    spans: dict[str, list[range]] = {"WORD": [range(_FIRST_CODE, _LAST_CODE + 1)]}
    for names, codes in _layout()[0].items():
        for name in names:
            own = spans.setdefault(name, [])
            start = own.pop().start if own and own[-1].stop == codes.start else codes.start
            own.append(range(start, codes.stop))
    return {
        name: "[" + "".join(f"{chr(span[0])}-{chr(span[-1])}" for span in own) + "]"
        for name, own in spans.items()
    }
