"""Adds a saved model for each configuration that has none: `python -m tests.stored.write`.

The files stand for what users have stored, so none is ever written again.
"""

import json
from pathlib import Path

import numpy as np

from keras_gec import LanguageModelCorrector, Reranker
from tests import toy

FOLDER = Path(__file__).with_name("format-1")
TEXTS = [*toy.WRONG, "we saw `teh` cat"]
# These hold only the name of their language model, which is not fetched until they correct.
WITH_LANGUAGE_MODELS = {
    "language-model": lambda: LanguageModelCorrector(confusions=[["a", "the"]], margin=3),
    "reranker": lambda: Reranker(toy.trained("attention"), weight=2),
}


def described(model, corrects):
    """What must stay true of a model when it is loaded."""
    variables = [*model.weights, *(model.optimizer.variables if model.compiled else ())]
    return {
        "class": type(model).__name__,
        "settings": {k: v for k, v in model.get_config().items() if isinstance(v, int | float)},
        "magnitude": sum(float(np.abs(one.numpy()).sum(dtype=float)) for one in variables),
        "answers": model.correct(TEXTS) if corrects else None,
    }


if __name__ == "__main__":
    for name in [*toy.CONFIGURATIONS, *WITH_LANGUAGE_MODELS]:
        if not (FOLDER / f"{name}.keras").exists():
            corrects = name in toy.CONFIGURATIONS
            model = toy.trained(name) if corrects else WITH_LANGUAGE_MODELS[name]()
            model.save(FOLDER / f"{name}.keras")
            (FOLDER / f"{name}.json").write_text(json.dumps(described(model, corrects)) + "\n")
