"""The lattice of all cheapest alignments of a hypothesis to its source."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from keras_gec.metrics.costs import TooLarge, differences, least_costs, shared_prefix

DIAGONAL, DELETE, INSERT = range(3)
MAX_VERTICES = 12_500
_LONGEST_SENTENCE = 60
_Steps = list[tuple[int, int, int]]
"""The two coordinates of each step's tail, and its move."""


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
        # An essay's limit is lower, so that a half-trained model's dev set is scored in seconds.
        essay_limit = min(3_000 + 4 * len(source), MAX_VERTICES)
        limit = MAX_VERTICES if len(source) <= _LONGEST_SENTENCE else essay_limit
        settings = _cheapest_steps(source, hypothesis, limit)
        copies = Counter(chain(*settings))
        self.points = [*sorted({(i, j) for i, j, _ in copies}), (len(source), len(hypothesis))]
        if len(self.points) > limit:
            raise TooLarge
        self.vertices = {point: vertex for vertex, point in enumerate(self.points)}
        self.rows: list[list[int]] = [[] for _ in range(len(source) + 1)]
        self.steps: list[list[Step]] = [[] for _ in self.points]
        for tail, (i, j) in enumerate(self.points):
            self.rows[i].append(tail)
            for move, a, b in (INSERT, i, j + 1), (DELETE, i + 1, j), (DIAGONAL, i + 1, j + 1):
                if count := copies.get((i, j, move)):
                    keeps = move == DIAGONAL and source[i] == hypothesis[j]
                    self.steps[tail].append(Step(tail, self.vertices[a, b], move, keeps, count))


def _cheapest_steps(source: Sequence[str], hypothesis: Sequence[str], limit: int) -> list[_Steps]:
    """Returns each setting's steps, searching only between the first and last change if it can."""
    n, m = len(source), len(hypothesis)
    front = shared_prefix(source, hypothesis)
    back = shared_prefix(source[front:][::-1], hypothesis[front:][::-1])
    # One shared token stays at each side. If every cheapest path keeps it, all keep those beyond.
    front, back = max(front - 1, 0), max(back - 1, 0)
    x, y = source[front : n - back], hypothesis[front : m - back]
    settings = _search(x, y, limit)
    for i, j, move in chain(*settings):
        strays_in_front = i == j == 0 and move != DIAGONAL
        strays_at_back = (i, j, move) in (
            (len(x) - 1, len(y), DELETE),
            (len(x), len(y) - 1, INSERT),
        )
        if (front and strays_in_front) or (back and strays_at_back):
            return _search(source, hypothesis, limit)
    kept = [(k, k, DIAGONAL) for k in range(front)]
    kept += [(n - k, m - k, DIAGONAL) for k in range(1, back + 1)]
    return [kept + [(front + i, front + j, move) for i, j, move in steps] for steps in settings]


def _search(x: Sequence[str], y: Sequence[str], limit: int) -> list[_Steps]:
    differs = differences(x, y)
    settings = []
    for substitution in (1, 2):
        costs = least_costs(differs, substitution, 1)
        if costs.size > limit:  # Counting the vertices is much quicker than visiting them.
            remaining = least_costs(differs[::-1, ::-1], substitution, 1)[::-1, ::-1]
            if (costs + remaining == costs[-1, -1]).sum() > limit:
                raise TooLarge
        cost = costs.item
        steps = []
        stack = [(len(x), len(y))]
        seen = set(stack)
        while stack:
            i, j = stack.pop()
            here = cost(i, j)
            for step in (i - 1, j - 1, DIAGONAL), (i - 1, j, DELETE), (i, j - 1, INSERT):
                a, b, move = step
                if a < 0 or b < 0:
                    continue
                if cost(a, b) + (1 if move else substitution * (x[a] != y[b])) == here:
                    steps.append(step)
                    if (a, b) not in seen:
                        seen.add((a, b))
                        stack.append((a, b))
        settings.append(steps)
    return settings
