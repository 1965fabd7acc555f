"""A score at each `min_confidence`."""

from collections.abc import Sequence
from typing import Any

from keras_gec.data.corpus import Corpus
from keras_gec.metrics.metric import Metric, ResultT
from keras_gec.text.edit import Edit, apply_edits

_THRESHOLDS = (0.0, 0.3, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.99)


def by_threshold(
    texts: Sequence[str],
    found: Sequence[Sequence[Edit]],
    gold: Corpus,
    metric: Metric[Any, ResultT],
) -> dict[float, ResultT]:
    """The result of making only the surer of the edits that were `found` in `texts`."""
    return {
        threshold: metric.score(
            [
                apply_edits(source, (edit for edit in edits if edit.confidence >= threshold))
                for source, edits in zip(texts, found, strict=True)
            ],
            gold,
        )
        for threshold in _THRESHOLDS
    }
