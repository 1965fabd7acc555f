"""MaxMatch around a single alignment, for a hypothesis whose lattice is too large."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from keras_gec.data.corpus import GoldEdit
from keras_gec.metrics.maxmatch.edits import ProposedEdit

_Point = tuple[int, int]


@dataclass(frozen=True)
class _Chain:
    """Gold edits that the hypothesis makes one after another, by the ends of the last."""

    start: _Point
    end: _Point
    before: "_Chain | None"


class SingleAlignment:
    """Fixes the tokens that one Levenshtein alignment keeps, and leaves the rest free.

    Like the exact method it finds as many gold edits as it can, and then covers the remaining
    changes with as few edits as `max_keeps` allows.
    """

    def __init__(self, source: Sequence[str], hypothesis: Sequence[str], max_keeps: int) -> None:
        self._source, self._hypothesis, self._max_keeps = source, hypothesis, max_keeps
        self._keeps = [
            (block.a + offset, block.b + offset)
            for block in Levenshtein.editops(source, hypothesis).as_matching_blocks()
            for offset in range(block.size)
        ]
        self._end = (len(source), len(hypothesis))
        # With a letter for each token, `str.find` searches a long loop quickly.
        self._letters = {token: chr(k) for k, token in enumerate(dict.fromkeys(hypothesis), 1)}
        self._spelled = "".join(map(self._letters.__getitem__, hypothesis))

    def edits(self, gold: Sequence[GoldEdit]) -> list[ProposedEdit]:
        # `chains[k]` is the chain of k edits that ends earliest.
        chains = [_Chain((0, 0), (0, 0), None)]
        for edit in sorted(gold, key=lambda edit: (edit.start, edit.end)):
            for length in reversed(range(len(chains))):
                if longer := self._extend(chains[length], edit):
                    if length + 1 == len(chains):
                        chains.append(longer)
                    elif longer.end[::-1] < chains[length + 1].end[::-1]:
                        chains[length + 1] = longer
                    break
                if chains[length].end <= (edit.start, self._columns(edit.start).start):
                    break  # A shorter chain would leave no more room.
        spans: list[tuple[_Point, _Point]] = []
        chain: _Chain | None = chains[-1]
        following = self._end
        while chain:
            spans += [*reversed(self._cover(chain.end, following)), (chain.start, chain.end)]
            following, chain = chain.start, chain.before
        return [
            ProposedEdit(i, a, " ".join(self._source[i:a]), " ".join(self._hypothesis[j:b]))
            for (i, j), (a, b) in reversed(spans)
            if self._source[i:a] != self._hypothesis[j:b]
        ]

    def _keeps_before(self, row: int) -> int:
        return bisect_left(self._keeps, (row, 0))

    def _columns(self, row: int) -> range:
        """The hypothesis positions that may face this source position."""
        count = self._keeps_before(row)
        first = self._keeps[count - 1][1] + 1 if count else 0
        return range(first, (self._keeps[count] if count < len(self._keeps) else self._end)[1] + 1)

    def _extend(self, chain: _Chain, gold: GoldEdit) -> _Chain | None:
        keeps = self._keeps_before(gold.end) - self._keeps_before(gold.start)
        if gold.start < chain.end[0] or gold.start > gold.end or keeps > self._max_keeps:
            return None
        starts, ends = self._columns(gold.start), self._columns(gold.end)
        found = []
        for correction in gold.corrections:
            spelled = "".join(self._letters.get(token, "\0") for token in correction.split())
            size = len(spelled)
            first = max(chain.end[1], starts.start, ends.start - size)
            j = self._spelled.find(spelled, first, min(starts[-1] + size, ends[-1]))
            if j >= 0:
                found.append(_Chain((gold.start, j), (gold.end, j + size), chain))
        return min(found, key=lambda longer: longer.end, default=None)

    def _cover(self, start: _Point, end: _Point) -> list[tuple[_Point, _Point]]:
        """Returns the fewest spans that hold all changes between two points."""
        keeps = self._keeps[self._keeps_before(start[0]) : self._keeps_before(end[0])]
        spans: list[tuple[_Point, _Point]] = []
        opened = 0
        bounds = [(start[0] - 1, start[1] - 1), *keeps, end]
        for count, ((i, j), stop) in enumerate(pairwise(bounds)):
            if (i + 1, j + 1) == stop:
                continue
            if spans and count - opened <= self._max_keeps:
                spans[-1] = (spans[-1][0], stop)
            else:
                spans.append(((i + 1, j + 1), stop))
                opened = count
        return spans
