"""GLEU+ (Napoles et al., 2016): n-gram precision that penalises what should have changed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp, log

import numpy as np

from keras_gec.metrics.gold import GoldSentence
from keras_gec.metrics.metric import Metric, Result

_ORDERS = (1, 2, 3, 4)
_ITERATIONS = 500
_Z_95 = 1.959963984540054
_Gram = tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class GLEUResult(Result):
    """`score` is the mean over 500 draws of one reference for each sentence.

    `std` and the 95% `interval` describe those draws; there is no interval if all score alike.
    The lengths and, for orders 1 to 4, the n-grams' `counts` and `totals` are means over the
    references.
    """

    std: float
    interval: tuple[float, float] | None
    hypothesis_length: int
    reference_length: float
    counts: tuple[float, ...]
    totals: tuple[int, ...]


class GLEU(Metric[list[list[int]], GLEUResult]):
    """GLEU as JFLEG's scorer computes it under Python 2, with the same draws of references."""

    name = "gleu"
    label = "GLEU"

    def from_totals(self, totals: Sequence[float]) -> float:
        if not all(totals):
            return 0.0
        precision = sum(log(totals[n] / totals[n + 1]) for n in (2, 4, 6, 8)) / len(_ORDERS)
        return 100 * exp(min(0, 1 - totals[1] / totals[0]) + precision)

    def _sentence(self, hypothesis: str, gold: GoldSentence) -> list[list[int]]:
        """Returns, for each reference, the two lengths and then each order's count and total."""
        tokens = gold.tokens(hypothesis)
        rows = [[len(tokens), len(reference)] for reference in gold.references]
        for n in _ORDERS:
            total = max(0, len(tokens) + 1 - n)
            grams = set(_grams(tokens, n))
            repeats = {}
            if len(grams) < total:
                repeats = {g: count for g, count in Counter(_grams(tokens, n)).items() if count > 1}
            # Most n-grams occur once, so sets do the counting and repeats are added to it.
            copied = grams.intersection(_grams(gold.source, n))
            copied_again = _shared_again(repeats, gold.source, n)
            for row, reference in zip(rows, gold.references, strict=True):
                right = grams.intersection(_grams(reference, n))
                count = len(right) - len(copied - right)
                if repeats:
                    count += sum(_shared_again(repeats, reference, n).values())
                    count -= sum(more for gram, more in copied_again.items() if gram not in right)
                row += max(0, count), total
        return rows

    def _result(self, sentences: list[list[list[int]]], signature: str) -> GLEUResult:
        rows = np.array([row for sentence in sentences for row in sentence], np.float64)
        sizes = np.array([len(sentence) for sentence in sentences])
        firsts = sizes.cumsum() - sizes
        generator, ones = np.random.RandomState(), np.ones(len(sizes))
        scores = []
        for iteration in range(_ITERATIONS if sizes.max() > 1 else 1):
            # Seeded by a list, this is Python's generator; Python 2's `randint` scaled its floats.
            generator.seed([101 * iteration])
            drawn = firsts + (generator.random_sample(len(sizes)) * sizes).astype(np.intp)
            scores.append(self.from_totals((ones @ rows.take(drawn, axis=0)).tolist()))
        varies = len(set(scores)) > 1
        mean, std = (float(np.mean(scores)), float(np.std(scores))) if varies else (scores[0], 0.0)
        smoothed = [self.from_totals(row) for row in np.maximum(rows, 1).tolist()]
        statistics = np.add.reduceat(rows, firsts) / sizes[:, None]
        totals = statistics.sum(axis=0).tolist()
        return GLEUResult(
            score=mean,
            std=std,
            interval=(mean - _Z_95 * std, mean + _Z_95 * std) if varies else None,
            hypothesis_length=round(totals[0]),
            reference_length=totals[1],
            counts=tuple(totals[2::2]),
            totals=tuple(map(round, totals[3::2])),
            signature=signature,
            sentence_scores=tuple((np.add.reduceat(smoothed, firsts) / sizes).tolist()),
            statistics=statistics,
        )


def _grams(tokens: list[str], n: int) -> Iterator[_Gram]:
    return zip(*(tokens, tokens[1:], tokens[2:], tokens[3:])[:n], strict=False)


def _shared_again(repeats: dict[_Gram, int], tokens: list[str], n: int) -> dict[_Gram, int]:
    """Returns how often, after the first time, `tokens` shares each repeated n-gram."""
    if not repeats:
        return {}
    found = Counter(filter(repeats.__contains__, _grams(tokens, n)))
    return {gram: min(count, repeats[gram]) - 1 for gram, count in found.items()}
