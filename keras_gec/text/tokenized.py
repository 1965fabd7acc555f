"""Tokenized text, as benchmarks write it: `I do n't know , " she said .`"""

import re
from collections.abc import Iterable, Sequence
from enum import Flag

from keras_gec.text.alignment import align
from keras_gec.text.words import CLITIC, Span, token_spans

# How the Penn Treebank spells quotes and brackets.
_TREEBANK = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")"}
_TREEBANK |= {"-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_OPENING = {*"([{«„‘¿¡", "``", "-LRB-", "-LSB-", "-LCB-"}
_CLOSING = re.compile(r"[.,;:!?…%)\]}»”،؛؟٪।]+|''|-R[RSC]B-")
# These open or close, according to the tokens around them.
_TWO_WAY = {*"\"'“’"}
_QUOTES = {*_TWO_WAY, *"«»„”‘", "``", "''"}
_UKRAINIAN_APOSTROPHE = re.compile(r"[бпвмфрзд] ['’] [яюєї]", re.IGNORECASE)
# The mark comes first so that the search can skip to it.
_STOP = re.compile(r"[.,،](?!\S)(?:(?<=\S( ).)|(?<=\w.))")


class _Joins(Flag):
    """The sides on which a token is written without a space."""

    NONE = 0
    LEFT = 1
    RIGHT = 2
    BOTH = 3


def tokenize(text: str) -> str:
    """Returns `text` with one space between tokens."""
    return " ".join(text[start:end] for start, end in token_spans(text))


def detokenize(line: str) -> str:
    """Returns a tokenized line as people write it."""
    return lay_out(line.split())[0]


def lay_out(tokens: Sequence[str]) -> tuple[str, list[Span]]:
    """Returns the tokens as people write them, and where each one is in that text."""
    return _write(tokens, _joins(tokens))


def detokenize_pair(source: str, reference: str) -> tuple[str, str]:
    """Detokenizes a line and its correction so that both space their quotes alike.

    On its own, a source that lacks one quote would have all its later quotes face the wrong way.
    """
    old, new = source.split(), reference.split()
    old_joins, new_joins = _joins(old), _joins(new)
    if _TWO_WAY.intersection(old + new):
        for link in align(old, new):
            i, j = link.start, link.first
            if old[i] in _TWO_WAY and new[j] in _QUOTES:
                old_joins[i] = new_joins[j]
            elif new[j] in _TWO_WAY and old[i] in _QUOTES:
                new_joins[j] = old_joins[i]
    return _write(old, old_joins)[0], _write(new, new_joins)[0]


def looks_tokenized(lines: Iterable[str]) -> bool:
    """Whether nearly all full stops and commas have a space before them."""
    spaces = [space for line in lines for space in _STOP.findall(line)]
    return spaces.count(" ") > 0.8 * len(spaces)


def _write(tokens: Sequence[str], joins: Sequence[_Joins]) -> tuple[str, list[Span]]:
    pieces, spans = [], []
    end, previous = 0, _Joins.RIGHT
    for token, sides in zip(tokens, joins, strict=True):
        space = "" if _Joins.RIGHT in previous or _Joins.LEFT in sides else " "
        written = _TREEBANK.get(token, token)
        pieces.append(space + written)
        end += len(pieces[-1])
        spans.append((end - len(written), end))
        previous = sides
    return "".join(pieces), spans


def _joins(tokens: Sequence[str]) -> list[_Joins]:
    joins = []
    last = {token: i for i, token in enumerate(tokens)}
    awaited: set[str] = set()  # The quotes that would close an open quotation.
    padded = ["", *tokens, ""]
    for i, (before, token, after) in enumerate(zip(padded, tokens, padded[2:], strict=False)):
        if token in _OPENING or (token in "$£€" and after[:1].isdigit()):
            sides = _Joins.RIGHT
            awaited.add({"„": "“", "‘": "’"}.get(token, ""))
        elif _CLOSING.fullmatch(token) or CLITIC.fullmatch(token):
            sides = _Joins.LEFT
        elif token == "/" or (token in ("'", "’") and _splits_a_word(before, after)):
            sides = _Joins.BOTH
        elif token not in _TWO_WAY:
            sides = _Joins.NONE
        elif _closes(before, token, after, is_open=token in awaited, is_last=last[token] == i):
            sides = _Joins.LEFT
            awaited.discard(token)
        else:
            sides = _Joins.RIGHT
            if token != "“":
                awaited.add(token)
        joins.append(sides)
    return joins


def _splits_a_word(before: str, after: str) -> bool:
    """Whether an apostrophe between these tokens belongs inside a word: `don ' t`, `м ' яч`."""
    english = after.lower() in ("s", "t", "re", "ve", "ll", "d", "m") and before[-1:].isalpha()
    return english or _UKRAINIAN_APOSTROPHE.match(f"{before[-1:]} ' {after}") is not None


def _closes(before: str, quote: str, after: str, *, is_open: bool, is_last: bool) -> bool:
    if not before or before in _OPENING:
        return False
    if is_open or quote == "’" or after in ("", ".", ",", "،", ")"):
        return True
    # With no partner, it ends a quotation from an earlier line or marks a plural's possessive.
    ends_speech = before in ",.!?" and after[0].islower()
    return is_last and quote != "“" and (ends_speech or (quote == "'" and before.endswith("s")))
