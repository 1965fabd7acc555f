"""Arcs: chains of lattice steps, each of which is a candidate edit.

The official scorer keeps its arcs in a list whose order, repetitions and length all affect the
score, because they settle ties. That list holds first the steps, once for each copy. Then, for
each vertex `via`, each arc into it and each step out of it, it holds the longer arc if that has
few enough kept tokens and is shorter than any found before between the same ends.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from keras_gec.metrics.costs import TooLarge
from keras_gec.metrics.maxmatch.edits import ProposedEdit
from keras_gec.metrics.maxmatch.lattice import INSERT, Lattice

PENALTY = 0.001
Ends = tuple[int, int]
Entry = tuple[int, int, float]
"""An arc's tail, head and weight."""


@dataclass(frozen=True, slots=True)
class Arc:
    """A chain of steps. `weight` is what it costs when it fits no gold edit."""

    length: int
    keeps: int
    inserts_first: bool
    entries: int
    weight: float

    @property
    def idle(self) -> bool:
        return self.keeps == self.length


@cache  # There are few different arcs, and finding one is quicker than making it.
def make_arc(length: int, keeps: int, inserts_first: bool, entries: int) -> Arc:
    weight = penalised(length, 0 if keeps == length else entries)
    return Arc(length, keeps, inserts_first, entries, weight)


def penalised(weight: float, times: int) -> float:
    for _ in range(times):
        weight += PENALTY  # One at a time, since the rounding settles ties.
    return float(weight)


class Arcs(ABC):
    """The arcs of a lattice. `size` is the length of the official scorer's list."""

    lattice: Lattice
    size: int

    @abstractmethod
    def get(self, tail: int, head: int) -> Arc | None:
        """Returns the listed arc between two vertices, if there is one."""

    @abstractmethod
    def entries(self, weights: Mapping[Ends, float]) -> list[Entry]:
        """Returns the list, or a part of it with all shortest paths, with these special weights."""

    def edit(self, tail: int, head: int) -> ProposedEdit | None:
        """Returns the edit that the arc makes, if there is such an arc."""
        arc = self.get(tail, head)
        if arc is None:
            return None
        (i, j), (next_i, next_j) = self.lattice.points[tail], self.lattice.points[head]
        return ProposedEdit(
            # Before the first token, the official scorer takes offsets from the hypothesis.
            start=j if i == 0 and arc.inserts_first else i,
            end=next_i or next_j - 1,
            original=" ".join(self.lattice.source[i:next_i]),
            correction=" ".join(self.lattice.hypothesis[j:next_j]),
        )


class ListedArcs(Arcs):
    """Builds the list itself, which is quickest when the hypothesis is close to its source."""

    def __init__(self, lattice: Lattice, max_keeps: int, max_size: int) -> None:
        self.lattice = lattice
        into: list[dict[int, Arc]] = [{} for _ in lattice.points]
        listed: list[Ends] = []
        for steps in lattice.steps:
            for tail, head, move, keeps, copies in steps:
                into[head][tail] = make_arc(1, keeps, move == INSERT, copies)
                listed += [(tail, head)] * copies
        struck: list[Ends] = []
        just_struck = False
        for via, steps in enumerate(lattice.steps):
            for tail, arc in sorted(into[via].items()):
                length = arc.length + 1
                for _, head, _, keeps, _ in steps:
                    kept = arc.keeps + keeps
                    if kept > max_keeps or ((old := into[head].get(tail)) and old.length <= length):
                        continue
                    entries = old.entries + 1 if old else 1
                    into[head][tail] = make_arc(length, kept, arc.inserts_first, entries)
                    # The official scorer removes idle arcs from the list while it iterates over
                    # it, and so skips the entry after each.
                    just_struck = kept == length and not just_struck
                    (struck if just_struck else listed).append((tail, head))
            if len(listed) > max_size:
                raise TooLarge
        for tail, head in struck:
            del into[head][tail]
        self._into = into
        self._listed = [(tail, head, into[head][tail].weight) for tail, head in listed]
        self.size = len(listed)

    def get(self, tail: int, head: int) -> Arc | None:
        return self._into[head].get(tail)

    def entries(self, weights: Mapping[Ends, float]) -> list[Entry]:
        return [(u, v, weights.get((u, v), weight)) for u, v, weight in self._listed]
