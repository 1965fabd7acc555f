"""Choosing `min_confidence` on a dev set."""

import logging
from typing import Any

from keras_gec.data import Corpus
from keras_gec.metrics import Metric
from keras_gec.text.edit import apply_edits
from keras_gec.text.interface import Correcting

_THRESHOLDS = (0.0, 0.3, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.99)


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
    scores = {}
    for threshold in _THRESHOLDS:
        answers = [
            apply_edits(source, (edit for edit in edits if edit.confidence >= threshold))
            for source, edits in zip(gold.sources, found, strict=True)
        ]
        scores[threshold] = metric.score(answers, gold).score
    best = max(scores.values())
    tied = [threshold for threshold, score in scores.items() if score == best]
    return tied[len(tied) // 2]
