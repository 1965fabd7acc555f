"""The lattice of all cheapest alignments of a hypothesis to its source."""

from collections.abc import Sequence
from typing import NamedTuple

from keras_gec.metrics.costs import TooLarge, differences, least_costs

DIAGONAL, DELETE, INSERT = range(3)
MAX_VERTICES = 12_500


class Step(NamedTuple):
    """One token kept, replaced, deleted or inserted.

    `copies` is the number of cost settings under which the step is on a cheapest path.
    """

    tail: int
    head: int
    move: int
    keeps: bool
    copies: int


class Lattice:
    """Every step on a cheapest path, when a substitution costs 1 and when it costs 2.

    Attributes:
        points: For each vertex, the numbers of source and hypothesis tokens before it. Vertices
            are numbered in the order of their points.
        vertices: The vertex at each point.
        rows: For each source position, its vertices.
        steps: For each vertex, the steps that leave it, in the order of their heads.
    """

    def __init__(self, source: Sequence[str], hypothesis: Sequence[str]) -> None:
        self.source, self.hypothesis = source, hypothesis
        differs = differences(source, hypothesis)
        end = (len(source), len(hypothesis))
        copies: dict[tuple[int, int, int], int] = {}
        points = set()
        for substitution in (1, 2):
            cost = least_costs(differs, substitution, 1).item
            seen, stack = {end}, [end]
            while stack:
                i, j = stack.pop()
                here = cost(i, j)
                for move, a, b in (DIAGONAL, i - 1, j - 1), (DELETE, i - 1, j), (INSERT, i, j - 1):
                    if a < 0 or b < 0:
                        continue
                    price = 1 if move else substitution * (source[a] != hypothesis[b])
                    if cost(a, b) + price == here:
                        copies[a, b, move] = copies.get((a, b, move), 0) + 1
                        if (a, b) not in seen:
                            seen.add((a, b))
                            stack.append((a, b))
                if len(seen) > MAX_VERTICES:
                    raise TooLarge
            points |= seen
        if len(points) > MAX_VERTICES:
            raise TooLarge

        self.points = sorted(points)
        self.vertices = {point: vertex for vertex, point in enumerate(self.points)}
        self.rows: list[list[int]] = [[] for _ in range(len(source) + 1)]
        self.steps: list[list[Step]] = [[] for _ in self.points]
        for tail, (i, j) in enumerate(self.points):
            self.rows[i].append(tail)
            for move, a, b in (INSERT, i, j + 1), (DELETE, i + 1, j), (DIAGONAL, i + 1, j + 1):
                if count := copies.get((i, j, move)):
                    keeps = move == DIAGONAL and source[i] == hypothesis[j]
                    self.steps[tail].append(Step(tail, self.vertices[a, b], move, keeps, count))
