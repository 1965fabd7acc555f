"""Choosing `min_confidence` on a dev set."""

import logging
from typing import Any

from keras_gec.data import Corpus
from keras_gec.metrics import Metric
from keras_gec.metrics.thresholds import by_threshold
from keras_gec.text.interface import Correcting


def tune_threshold(model: Any, whole: Correcting, gold: Corpus, metric: Metric) -> None:
    """Gives `model` the threshold with which `whole`, itself or its pipeline, scores best."""
    # One pass, since what a later one proposes depends on the threshold of the first.
    passes, model.passes, model.min_confidence = model.passes, 1, 0.0
    model.min_confidence, model.passes = _best_threshold(whole, gold, metric), passes
    logging.getLogger("keras_gec").info(
        f"min_confidence {model.min_confidence} is best on dev: "
        f"{metric.label} {metric.score(whole, gold).score:.2f}"
    )


def _best_threshold(model: Correcting, gold: Corpus, metric: Metric) -> float:
    """Returns the threshold that scores best. Of several, the middle one."""
    found = model.edits(gold.sources, tokenized=gold.tokenized)
    scores = {at: result.score for at, result in by_threshold(found, gold, metric).items()}
    best = max(scores.values())
    tied = [threshold for threshold, score in scores.items() if score == best]
    return tied[len(tied) // 2]
