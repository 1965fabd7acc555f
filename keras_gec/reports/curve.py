"""Where the points, labels and ticks of precision against recall go in a picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from keras_gec.metrics.counts import CountsResult

WIDTH, HEIGHT = 500, 300
_BETWEEN_LABELS = 36


@dataclass(frozen=True)
class Axis:
    """Round `ticks` around some percentages, over `length` pixels."""

    ticks: range
    length: int

    @classmethod
    def around(cls, values: Sequence[float], length: int) -> Self:
        step = next(step for step in (1, 2, 5, 10, 20) if max(values) - min(values) <= 5 * step)
        low = min(math.floor(min(values) / step) * step, 100 - step)
        high = max(math.ceil(max(values) / step) * step, low + step)
        return cls(range(low, high + 1, step), length)

    def at(self, value: float) -> float:
        return round(self.length * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 1)


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    threshold: float
    result: CountsResult
    labelled: bool


@dataclass(frozen=True)
class Curve:
    recall: Axis
    precision: Axis
    points: list[Point]

    @classmethod
    def of(cls, results: Sequence[tuple[float, CountsResult]]) -> Self:
        """From thresholds with their results. Labels that would collide are left out."""
        recall = Axis.around([own.recall for _, own in results], WIDTH)
        precision = Axis.around([own.precision for _, own in results], HEIGHT)
        points: list[Point] = []
        for threshold, own in results:
            x, y = recall.at(own.recall), HEIGHT - precision.at(own.precision)
            labels = [(point.x, point.y) for point in points if point.labelled]
            free = all(math.dist((x, y), label) >= _BETWEEN_LABELS for label in labels)
            points.append(Point(x, y, threshold, own, free))
        return cls(recall, precision, points)
