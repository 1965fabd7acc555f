"""Precision, recall and F-beta, from counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, Self

import numpy as np

from keras_gec.errors import InputError
from keras_gec.metrics.metric import Result


@dataclass(frozen=True)
class Counts:
    correct: int = 0
    proposed: int = 0
    gold: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.proposed + other.proposed, self.gold + other.gold
        )

    @property
    def precision(self) -> float:
        return 100 * self.correct / self.proposed if self.proposed else 100.0

    @property
    def recall(self) -> float:
        return 100 * self.correct / self.gold if self.gold else 100.0

    def f(self, beta: float) -> float:
        denominator = beta * beta * self.precision + self.recall
        return (
            (1 + beta * beta) * self.precision * self.recall / denominator if denominator else 0.0
        )


def check_beta(beta: float) -> float:
    if not isinstance(beta, int | float) or not 0 < beta < inf:
        raise InputError(f"beta must be a number above 0, not {beta!r}")
    return float(beta)


@dataclass(frozen=True, kw_only=True)
class CountsResult(Result):
    """`score` is F-beta, of `correct` among what was `proposed` and among the `gold`."""

    precision: float
    recall: float
    correct: int
    proposed: int
    gold: int

    @classmethod
    def of(cls, sentences: Sequence[Counts], beta: float, /, **others: Any) -> Self:
        total = sum(sentences, Counts())
        return cls(
            score=total.f(beta),
            precision=total.precision,
            recall=total.recall,
            correct=total.correct,
            proposed=total.proposed,
            gold=total.gold,
            sentence_scores=tuple(own.f(beta) for own in sentences),
            statistics=np.array([(own.correct, own.proposed, own.gold) for own in sentences]),
            **others,
        )
