"""The I-measure's alignment of source, hypothesis and reference into columns."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from keras_gec.metrics.costs import TooLarge, differences, least_costs, shared_prefix

Column = tuple[str | None, str | None, str | None]
"""A token, or `None` for a gap, from each of source, hypothesis and reference."""

MAX_WORK = 20_000_000
_ROW_WORK = 2_000  # A row's overhead takes as long as this many of its cells.
_SUBSTITUTION, _GAP = 3, 2
_LONE = 2 * _GAP  # What the gaps cost in any column that has one or two.
_UNREACHED = 1 << 29
# Which of the three give a token, in the order that settles ties.
_MOVES = (1, 1, 1), (1, 1, 0), (1, 0, 1), (0, 1, 1), (1, 0, 0), (0, 1, 0), (0, 0, 1)
_Rows = dict[tuple[int, int], np.ndarray]


def align(
    source: Sequence[str], hypothesis: Sequence[str], reference: Sequence[str]
) -> tuple[list[Column], bool]:
    """Returns the cheapest columns, last first, and whether they surely are the official ones."""
    if source == hypothesis == reference:
        return _kept(source), True
    texts = source, hypothesis, reference
    back = shared_prefix(*(text[::-1] for text in texts))
    s, h, r = (text[: len(text) - back] for text in texts)
    # One shared token stays in front. If it gets a column to itself, so would those before it.
    front = max(shared_prefix(s, h, r) - 1, 0)
    columns, exact = _align(s[front:], h[front:], r[front:])
    if front and exact and None in columns[-1]:
        front, (columns, exact) = 0, _align(s, h, r)
    return _kept(source[len(s) :]) + columns + _kept(s[:front]), exact


def _kept(tokens: Sequence[str]) -> list[Column]:
    return [(token, token, token) for token in reversed(tokens)]


def _align(s: Sequence[str], h: Sequence[str], r: Sequence[str]) -> tuple[list[Column], bool]:
    try:
        if s == h:
            return [(a, a, c) for a, c in _align_two(s, r)], True
        if s == r:
            return [(a, b, a) for a, b in _align_two(s, h)], True
        return _align_three(s, h, r)
    except TooLarge:
        i, j, k = _middle(s, h, r)
        return align(s[i:], h[j:], r[k:])[0] + align(s[:i], h[:j], r[:k])[0], False


def _middle(*texts: Sequence[str]) -> list[int]:
    """Returns the middle of the longest text, and the place that faces it in each other."""
    longest = max(texts, key=len)
    middle = len(longest) // 2
    return [
        next(
            min(block.dest_start + middle - block.src_start, block.dest_end)
            for block in Levenshtein.opcodes(longest, text)
            if block.src_end > middle
        )
        for text in texts
    ]


def _price(a: str | None, b: str | None) -> int:
    return 0 if a == b else _GAP if a is None or b is None else _SUBSTITUTION


def _align_two(x: Sequence[str], y: Sequence[str]) -> list[tuple[str | None, str | None]]:
    cost = least_costs(differences(x, y), _SUBSTITUTION, _GAP).item
    pairs: list[tuple[str | None, str | None]] = []
    i, j = len(x), len(y)
    while i or j:
        if i and j and cost(i, j) == cost(i - 1, j - 1) + _price(x[i - 1], y[j - 1]):
            i, j = i - 1, j - 1
            pairs.append((x[i], y[j]))
        elif i and cost(i, j) == cost(i - 1, j) + _GAP:
            i -= 1
            pairs.append((x[i], None))
        else:
            j -= 1
            pairs.append((None, y[j]))
    return pairs


def _align_three(s: Sequence[str], h: Sequence[str], r: Sequence[str]) -> tuple[list[Column], bool]:
    """Fills only the part of the cube of costs that a cheapest alignment can cross.

    An alignment of three costs at least the sum of the best costs of its pairs. If one exceeds
    that sum by `slack`, no cheapest one aligns source and reference worse than their best by more
    (Carrillo and Lipman's bound). Those two are alike whatever the hypothesis, so this leaves a
    narrow band of their positions, each with a row over the hypothesis.
    """
    sr, sh, rh = differences(s, r), differences(s, h), differences(r, h)
    detours = least_costs(sr, _SUBSTITUTION, _GAP)
    bound = best = detours.item(-1, -1)
    detours += least_costs(sr[::-1, ::-1], _SUBSTITUTION, _GAP)[::-1, ::-1] - best
    for text in s, r:
        bound += Levenshtein.distance(text, h, weights=(_GAP, _GAP, _SUBSTITUTION))

    max_rows = MAX_WORK // (_ROW_WORK + len(h))
    affordable = _UNREACHED
    if detours.size > max_rows:
        affordable = int(np.partition(detours, max_rows, axis=None)[max_rows]) - 1
        if affordable < 0:
            raise TooLarge
    width = 0  # The narrowest band gives an alignment, whose slack says how wide to search.
    while True:
        rows = _fill(np.argwhere(detours <= width).tolist(), sr, sh, rh)
        slack = rows[len(s), len(r)].item(-1) + _LONE * len(h) - bound
        if slack <= width or width == affordable:
            return _trace(rows, s, h, r), slack <= width
        width = min(slack, affordable)


def _fill(band: list[list[int]], sr: np.ndarray, sh: np.ndarray, rh: np.ndarray) -> _Rows:
    """Returns the least costs over the hypothesis, for each source and reference position.

    Entry `j` of a row is less by the cost of `j` lone hypothesis tokens, which makes that move a
    running minimum.
    """
    sh, rh = sh * np.int8(_SUBSTITUTION), rh * np.int8(_SUBSTITUTION)
    rows: _Rows = {(0, 0): np.zeros(sh.shape[1] + 1, np.int32)}
    for i, k in band[1:]:
        row = np.full(sh.shape[1] + 1, _UNREACHED, np.int32)
        after = row[1:]
        if (before := rows.get((i - 1, k - 1))) is not None:
            price = _SUBSTITUTION * sr.item(i - 1, k - 1)
            np.add(before, price + _LONE, out=row)
            np.minimum(after, before[:-1] + (sh[i - 1] + rh[k - 1] + (price - _LONE)), out=after)
        for key, prices, token in ((i - 1, k), sh, i - 1), ((i, k - 1), rh, k - 1):
            if (before := rows.get(key)) is not None:
                np.minimum(row, before + _LONE, out=row)
                np.minimum(after, before[:-1] + prices[token], out=after)
        rows[i, k] = np.minimum.accumulate(row, out=row)
    return rows


def _trace(rows: _Rows, s: Sequence[str], h: Sequence[str], r: Sequence[str]) -> list[Column]:
    columns: list[Column] = []
    i, j, k = len(s), len(h), len(r)
    while i or j or k:
        for di, dj, dk in _MOVES:
            before = rows.get((i - di, k - dk))
            if before is None or j < dj:
                continue
            a, b, c = s[i - 1] if di else None, h[j - 1] if dj else None, r[k - 1] if dk else None
            price = _price(a, b) + _price(a, c) + _price(b, c) - _LONE * dj
            if before.item(j - dj) + price == rows[i, k].item(j):
                columns.append((a, b, c))
                i, j, k = i - di, j - dj, k - dk
                break
    return columns
