"""Finding the edits that turn a text into its correction."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Prefix

from keras_gec.text.edit import Edit
from keras_gec.text.words import letters, word_spans

# Pairing by spelling is quadratic, so a stretch with more pairs than this is paired in order.
_MOST_PAIRS = 900
_COMPARED_CHARACTERS = 64
_SHAPES = ((1, 1), (2, 1), (1, 2), (3, 1), (1, 3))


class Link(NamedTuple):
    """The source's tokens `[start, end)` correspond to the target's `[first, last)`."""

    start: int
    end: int
    first: int
    last: int


def edits_between(source: str, reference: str) -> list[Edit]:
    """Returns the edits, of whole words, marks or spaces, that turn `source` into `reference`."""
    if source == reference:
        return []
    old, new = word_spans(source), word_spans(reference)
    edits = []
    position = target = 0
    for link in align([source[a:b] for a, b in old], [reference[a:b] for a, b in new]):
        start, end = old[link.start][0], old[link.end - 1][1]
        first, last = new[link.first][0], new[link.last - 1][1]
        edits += _gap_edit(position, source[position:start], reference[target:first])
        if source[start:end] != reference[first:last]:
            edits.append(Edit(start, end, source[start:end], reference[first:last]))
        position, target = end, last
    return edits + _gap_edit(position, source[position:], reference[target:])


def token_edits(source_tokens: Sequence[str], target_tokens: Sequence[str]) -> list[Edit]:
    """Returns the edits between two lists of tokens, with offsets that count tokens, as in M2.

    Words that pair up get an edit each. A merge, a split, or a run of inserted or deleted tokens is
    one edit. An edit's two texts are its tokens joined by spaces.
    """
    edits = []

    def add(start: int, end: int, first: int, last: int) -> None:
        old, new = " ".join(source_tokens[start:end]), " ".join(target_tokens[first:last])
        if old != new:
            edits.append(Edit(start, end, old, new))

    position = target = 0
    for link in align(source_tokens, target_tokens):
        add(position, link.start, target, link.first)
        add(*link)
        position, target = link.end, link.last
    add(position, len(source_tokens), target, len(target_tokens))
    return edits


def align(source: Sequence[str], target: Sequence[str]) -> Iterator[Link]:
    """Links the tokens that correspond, in order. Inserted and deleted tokens have no link."""
    ids: dict[str, int] = {}
    old, new = ([ids.setdefault(token, len(ids)) for token in side] for side in (source, target))
    position = first = 0
    # The hint makes the search banded: its cost follows the number of differences.
    for block in Levenshtein.editops(old, new, score_hint=32).as_matching_blocks():
        if position < block.a and first < block.b:
            for a, b, c, d in _pair_up(source[position : block.a], target[first : block.b]):
                yield Link(position + a, position + b, first + c, first + d)
        for k in range(block.size):
            yield Link(block.a + k, block.a + k + 1, block.b + k, block.b + k + 1)
        position, first = block.a + block.size, block.b + block.size


def _pair_up(source: Sequence[str], target: Sequence[str]) -> list[Link]:
    """Aligns a stretch of changed tokens by their spelling."""
    if len(source) * len(target) == 1 or len(source) * len(target) > _MOST_PAIRS:
        return [Link(k, k + 1, k, k + 1) for k in range(min(len(source), len(target)))]
    old, new = ([t[:_COMPARED_CHARACTERS].lower() for t in side] for side in (source, target))
    best = {(0, 0): (0.0, 0, 0)}  # The least cost of two prefixes, and the last step's shape.
    for i in range(len(old) + 1):
        for j in range(i == 0, len(new) + 1):
            best[i, j] = min(
                (best[i - m, j - n][0] + _cost(old[i - m : i], new[j - n : j]), m, n)
                for m, n in ((1, 0), (0, 1), *_SHAPES)
                if m <= i and n <= j
            )
    links = []
    i, j = len(old), len(new)
    while i or j:
        _, m, n = best[i, j]
        if m and n:
            links.append(Link(i - m, i, j - n, j))
        i, j = i - m, j - n
    return links[::-1]


def _cost(old: list[str], new: list[str]) -> float:
    """The cost of linking some tokens. Inserting or deleting a token costs 1."""
    if not old or not new:
        return 1.0
    (whole,), parts = sorted((old, new), key=len)
    if len(parts) > 1:  # `e - mail` is `email`, and `e mail` is `e-mail`.
        whole, parts = whole.replace("-", ""), [part.replace("-", "") for part in parts]
    joined = "".join(parts)
    distance = Levenshtein.distance(whole, joined)
    unlikeness = distance / max(len(whole), len(joined), 1)
    if len(parts) == 1:
        word_for_mark = bool(letters(whole)) != bool(letters(joined))
        return float("inf") if word_for_mark else (distance > 0) / 2 + unlikeness
    # A merge or a split must explain the word better than it does without its first or last part.
    if unlikeness <= 1 / 3 and all(
        distance < Levenshtein.distance(whole, "".join(fewer)) for fewer in (parts[1:], parts[:-1])
    ):
        return 0.5 + unlikeness
    return float("inf")


def _gap_edit(start: int, old: str, new: str) -> list[Edit]:
    """The edit, if any, to what lies between two linked tokens, less the spaces that stay."""
    if old == new:
        return []
    tail = _shared_spaces(old[::-1], new[::-1])
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    head = _shared_spaces(old, new)
    return [Edit(start + head, start + len(old), old[head:], new[head:])]


def _shared_spaces(one: str, other: str) -> int:
    shared = one[: Prefix.similarity(one, other)]
    return len(shared) - len(shared.lstrip())
