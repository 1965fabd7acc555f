"""Metrics that equal their official scorers. TensorFlow is never imported."""

from collections.abc import Mapping

from keras_gec.metrics.bleu import BLEU
from keras_gec.metrics.detection import Detection
from keras_gec.metrics.errant import ERRANT
from keras_gec.metrics.gleu import GLEU
from keras_gec.metrics.imeasure import IMeasure
from keras_gec.metrics.m2 import M2
from keras_gec.metrics.metric import Metric, Result
from keras_gec.metrics.resampling import bootstrap

METRICS: Mapping[str, type[Metric]] = {"m2": M2, "imeasure": IMeasure, "bleu": BLEU, "gleu": GLEU}

__all__ = [
    "BLEU",
    "ERRANT",
    "GLEU",
    "M2",
    "METRICS",
    "Detection",
    "IMeasure",
    "Metric",
    "Result",
    "bootstrap",
]
