"""The arcs of a wide lattice, whose list would have millions of entries."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import accumulate

import numpy as np

from keras_gec.metrics.costs import TooLarge
from keras_gec.metrics.maxmatch.arcs import PENALTY, Arc, Arcs, Ends, Entry, make_arc
from keras_gec.metrics.maxmatch.lattice import DELETE, DIAGONAL, INSERT, MAX_VERTICES, Lattice, Step

MAX_TIED_ARCS = 100_000
_UNITS = round(1 / PENALTY)
_ENTRIES = 3
_VIA = (4, 8, 16)
_Key = tuple[int, int, int]
"""An entry's via (-1 for a step), tail and head, by which the list is sorted."""


class DenseArcs(Arcs):
    """Holds the arcs in matrices and counts the list without building it.

    A level is the vertices with the same number of tokens before them. No step joins two of them,
    so a level's arcs are found at once. It has two matrices, `(heads, earlier vertices)`:

    - codes, whose bits are, from the top: no arc, length, keeps, and `inserts_first`;
    - marks: by which last moves the arc was listed, and in the two lowest bits how often.
    """

    def __init__(self, lattice: Lattice, max_keeps: int) -> None:
        # Many levels need wider codes and more steps, so they count against the limit too.
        if len(lattice.points) + sum(lattice.points[-1]) > MAX_VERTICES:
            raise TooLarge
        self.lattice = lattice
        self._levels: list[list[int]] = [[] for _ in range(sum(lattice.points[-1]) + 1)]
        self._place = []
        for vertex, (i, j) in enumerate(lattice.points):
            self._place.append((i + j, len(self._levels[i + j])))
            self._levels[i + j].append(vertex)
        self._starts = [0, *accumulate(map(len, self._levels))]
        self._column = [self._starts[level] + row for level, row in self._place]
        self._vertex = np.argsort(self._column)
        self._into: list[dict[int, Step]] = [{} for _ in lattice.points]
        for steps in lattice.steps:
            for step in steps:
                self._into[step.head][step.move] = step

        max_keeps = min(max_keeps, *lattice.points[-1])
        # A step may keep a token whatever the limit, and an offer has one keep more than its arc.
        self._shift = (max(max_keeps, 1) + 1).bit_length() + 1
        self._absent = 1 << (self._shift + len(self._levels).bit_length())
        self._codes: list[np.ndarray] = []
        self._marks: list[np.ndarray] = []
        self.size = sum(self._add_level(level, max_keeps) for level in range(len(self._levels)))
        self._idle, self._struck = self._strike(max_keeps)
        self.size -= len(self._struck)

    def get(self, tail: int, head: int) -> Arc | None:
        (level, row), column = self._place[head], self._column[tail]
        if column >= self._starts[level] or (tail, head) in self._struck:
            return None
        code, marks = self._codes[level].item(row, column), self._marks[level].item(row, column)
        if code == self._absent:
            return None
        length, rest = divmod(code, 1 << self._shift)
        return make_arc(length, rest >> 1, bool(rest & 1), marks & _ENTRIES)

    def entries(self, weights: Mapping[Ends, float]) -> list[Entry]:
        # Distances in whole penalties are exact, so they tell which arcs tie for the shortest
        # path. Only those can affect what the official floating-point sweeps find.
        special: dict[int, dict[int, int]] = defaultdict(dict)
        for into in self._into:
            if (step := into.get(DIAGONAL)) and step.keeps:
                special[step.head][self._column[step.tail]] = _UNITS
        for (tail, head), weight in weights.items():
            special[head][self._column[tail]] = round(weight * _UNITS)
        distances = np.zeros(len(self._place), np.int64)
        lengths = (np.arange(self._absent + 1, dtype=np.int64) >> self._shift) * _UNITS
        lengths[self._absent] = 1 << 62

        def arrivals(head: int) -> np.ndarray:
            """The head's distance by way of each tail. A whole level would not fit the cache."""
            level, row = self._place[head]
            totals = lengths.take(self._codes[level][row])
            totals += self._marks[level][row] & _ENTRIES
            for column, weight in special[head].items():
                totals[column] = weight
            totals += distances[: len(totals)]
            return totals

        for column, head in enumerate(self._vertex[1:].tolist(), 1):
            distances[column] = arrivals(head).min()

        tied = set(self._idle)  # These weigh the same as their steps.
        seen, stack = {0}, [len(self._place) - 1]
        while stack:
            head = stack.pop()
            best = np.flatnonzero(arrivals(head) == distances[self._column[head]])
            tails = self._vertex[best].tolist()
            tied.update((tail, head) for tail in tails)
            stack += set(tails) - seen
            seen.update(tails)
            if len(tied) > MAX_TIED_ARCS:
                raise TooLarge
        listed = sorted(
            (via, *ends, weights.get(ends, arc.weight))
            for ends in tied
            if (arc := self.get(*ends))
            for via in self._vias(*ends) or [-1]
        )
        return [entry[1:] for entry in listed]

    def _add_level(self, level: int, max_keeps: int) -> int:
        """Finds the arcs into a level, and returns their number of entries."""
        heads = self._levels[level]
        dtype = np.min_scalar_type(self._absent)
        # The extra last row has no arcs, and stands in for a step that is not in the lattice.
        codes = np.full((len(heads) + 1, self._starts[level]), self._absent, dtype)
        marks = np.zeros(codes.shape, np.uint8)
        self._codes.append(codes)
        self._marks.append(marks)
        one, size = 1 << self._shift, 0
        vias = np.full((3, len(heads)), -1)
        increments = np.full((3, len(heads), 1), one, dtype)
        for row, head in enumerate(heads):
            for tail, _, move, keeps, copies in self._into[head].values():
                codes[row, self._column[tail]] = one + 2 * keeps + (move == INSERT)
                marks[row, self._column[tail]] = copies
                vias[move, row] = self._place[tail][1]
                if keeps:
                    increments[move, row] += 2
                size += copies
        for move in DIAGONAL, DELETE, INSERT:
            earlier = level - (2 if move == DIAGONAL else 1)
            if earlier < 1 or not heads:
                continue
            offers = self._codes[earlier][vias[move]]
            offers += increments[move]
            part = np.s_[:-1, : offers.shape[1]]
            accepted = (offers | (one - 1)) < codes[part]
            accepted &= (offers & (one - 2)) <= 2 * max_keeps
            codes[part] -= (codes[part] - offers) * accepted  # Faster than a masked copy.
            marks[part] += accepted.view(np.uint8) * np.uint8(_VIA[move] + 1)
            size += int(np.count_nonzero(accepted))
        return size

    def _vias(self, tail: int, head: int) -> list[int]:
        level, row = self._place[head]
        marks = self._marks[level].item(row, self._column[tail])
        return [step.tail for move, step in self._into[head].items() if marks & _VIA[move]]

    def _strike(self, max_keeps: int) -> tuple[set[Ends], set[Ends]]:
        """Returns the idle arcs that stay in the list, and those that are struck out."""
        staying: set[Ends] = set()
        struck: set[Ends] = set()
        previous = None
        for key in sorted(self._idle_entries(max_keeps)):
            skipped = previous and previous[1:] in struck and self._adjacent(previous, key)
            (staying if skipped else struck).add(key[1:])
            previous = key
        return staying, struck

    def _idle_entries(self, max_keeps: int) -> Iterator[_Key]:
        before = {
            step.head: step.tail for steps in self.lattice.steps for step in steps if step.keeps
        }
        for head, via in before.items():
            tail = via
            for _ in range(max_keeps - 1):
                if tail not in before:
                    break
                tail = before[tail]
                yield via, tail, head

    def _adjacent(self, first: _Key, second: _Key) -> bool:
        """Whether the list has no entry between these two."""
        base = len(self._place)
        low, high = ((via * base + tail) * base + head for via, tail, head in (first, second))
        for via in range(first[0], second[0] + 1):
            for step in self.lattice.steps[via]:
                level, row = self._place[step.head]
                tails = self._vertex[np.flatnonzero(self._marks[level][row] & _VIA[step.move])]
                keys = (via * base + tails) * base + step.head
                if ((low < keys) & (keys < high)).any():
                    return False
        return True
