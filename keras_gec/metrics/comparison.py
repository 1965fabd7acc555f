"""Several systems scored by several metrics, beside doing nothing."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from keras_gec.data.corpus import Corpus, is_correction
from keras_gec.metrics.detection import Detection
from keras_gec.metrics.metric import Metric, Result
from keras_gec.metrics.resampling import Estimate, bootstrap

_FEWEST_TO_RESAMPLE = 20


@dataclass(frozen=True)
class System:
    name: str
    hypotheses: Sequence[str]
    model: Any = None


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
    for doubt in _doubts(gold, samples):
        warnings.warn(f"{gold.name}: {doubt}", stacklevel=2)
    warned = set()
    for metric in metrics:
        results = []
        for system in systems:
            detects = system.model is not None and isinstance(metric, Detection)
            with warnings.catch_warnings(record=True, action="always") as caught:
                results.append(metric.score(system.model if detects else system.hypotheses, gold))
            for message in (f"{system.name}: {warning.message}" for warning in caught):
                if message not in warned:
                    warned.add(message)
                    warnings.warn(message, stacklevel=2)
        with warnings.catch_warnings(action="ignore"):  # The user did not write these hypotheses.
            unchanged = metric.score(gold.sources, gold)
        estimates = bootstrap(metric, results, samples=samples) if samples else []
        yield Comparison(metric, unchanged, results, estimates)


def _doubts(gold: Corpus, samples: int) -> Iterator[str]:
    """Yields each reason why scores on this gold may not mean what they seem to."""
    if samples and len(gold) < _FEWEST_TO_RESAMPLE:
        yield f"intervals and p-values from under {_FEWEST_TO_RESAMPLE} texts cannot be trusted"
    if gold.annotations is not None:
        return
    texts = enumerate(zip(gold.sources, gold.references, strict=True), 1)
    pairs = [(n, source, one) for n, (source, all_) in texts for one in all_ if source.strip()]
    if blank := [n for n, _, reference in pairs if not reference.strip()]:
        yield (
            f"a blank reference means that the text should be deleted; there are {len(blank)}, "
            f"the first for text {blank[0]}"
        )
    elif 2 * sum(not is_correction(*pair) for _, *pair in pairs) > len(pairs):
        yield "most references are unlike their sources; check that the sides line up"
