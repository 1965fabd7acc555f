"""Several systems scored by several metrics, beside doing nothing."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from keras_gec.data.corpus import Corpus
from keras_gec.metrics.bootstrap import Estimate, bootstrap
from keras_gec.metrics.metric import Metric, Result


@dataclass(frozen=True)
class System:
    name: str
    hypotheses: Sequence[str]


@dataclass(frozen=True)
class Comparison:
    """One metric's view of the systems. `estimates` is empty without resampling."""

    metric: Metric
    unchanged: Result
    results: Sequence[Result]
    estimates: Sequence[Estimate]


def compare(
    metrics: Iterable[Metric], systems: Sequence[System], gold: Corpus, samples: int
) -> Iterator[Comparison]:
    """Yields each metric's view. A warning names its system, and is given once."""
    warned = set()
    for metric in metrics:
        results = []
        for system in systems:
            with warnings.catch_warnings(record=True, action="always") as caught:
                results.append(metric.score(system.hypotheses, gold))
            for message in (f"{system.name}: {warning.message}" for warning in caught):
                if message not in warned:
                    warned.add(message)
                    warnings.warn(message, stacklevel=2)
        with warnings.catch_warnings(action="ignore"):  # The user did not write these hypotheses.
            unchanged = metric.score(gold.sources, gold)
        estimates = bootstrap(metric, results, samples=samples) if samples else []
        yield Comparison(metric, unchanged, results, estimates)
