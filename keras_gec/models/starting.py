"""The model that the `train` command starts from, given its options."""

import os
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import keras

from keras_gec.errors import InputError
from keras_gec.models.attention import AttentionCorrector
from keras_gec.models.birnn import BiRNNCorrector
from keras_gec.models.character import CharacterCorrector
from keras_gec.models.encoder_decoder import EncoderDecoderCorrector
from keras_gec.models.loading import load
from keras_gec.models.neural import NeuralCorrector
from keras_gec.models.pipeline import Pipeline
from keras_gec.models.rnn import RNNCorrector
from keras_gec.models.spelling import SpellingCorrector
from keras_gec.models.word_tag import WordTagCorrector

ARCHITECTURES: dict[str, Any] = {
    "rnn": RNNCorrector,
    "birnn": BiRNNCorrector,
    "encoder-decoder": EncoderDecoderCorrector,
    "attention": AttentionCorrector,
    "word-tag": WordTagCorrector,
    "spelling": SpellingCorrector,
}
_FIXED = ("units", "num_layers", "embedding_dim", "cell", "encoder")


def new_model(architecture: str, paper: bool, options: dict[str, Any]) -> Any:
    """An untrained model."""
    model_class = ARCHITECTURES[architecture]
    if paper and not issubclass(model_class, CharacterCorrector):
        raise InputError(f"--paper is for the thesis's four networks, not {architecture}")
    return _construct(model_class, model_class.from_paper if paper else model_class, options)


def fine_tuning(path: str | os.PathLike[str], options: dict[str, Any]) -> Any:
    """A saved model's vocabulary and weights, with `options` and no optimizer."""
    trained = load(path)
    if isinstance(trained, Pipeline):
        raise InputError(
            f"{path}: is a pipeline, whose stages are trained one by one; in Python, fit any of "
            "load(...).stages, and save the pipeline"
        )
    config = trained.get_config()
    for name in set(_FIXED) & set(config):
        if options.get(name, config[name]) != config[name]:
            has = "" if name == "encoder" else f"; {path} has {config[name]}"
            raise InputError(f"{name} cannot change in fine-tuning{has}")
    config.pop("seed", None)
    model_class = type(trained)
    if isinstance(trained, NeuralCorrector) and not trained.paper:
        # At the full rate a small corpus makes a model forget what it knew.
        gentle = trained.default_settings.learning_rate / 4
        config["learning_rate"] = min(config["learning_rate"], gentle)
    model = _construct(model_class, lambda **own: model_class.from_config(config | own), options)
    if isinstance(trained, SpellingCorrector):
        model._adopt(trained.lexicon)
    model.set_weights(trained.get_weights())
    return model


def _construct(model_class: Any, constructor: Callable[..., Any], options: dict[str, Any]) -> Any:
    names = ["min_confidence", "passes", "protected_patterns"]
    if issubclass(model_class, NeuralCorrector):
        names += ["seed", *asdict(model_class.default_settings)]
    names += {WordTagCorrector: ["encoder"], SpellingCorrector: ["error_rate"]}.get(model_class, [])
    if model_class is SpellingCorrector:  # It draws nothing, and counts in one pass.
        options = {name: value for name, value in options.items() if name not in ("seed", "epochs")}
    for name in options:
        if name not in names:
            raise InputError(f"--set: there is no {name!r}; choose from {', '.join(sorted(names))}")
    try:
        model = constructor(**options)
    except TypeError as error:
        raise InputError(f"--set: {error}") from None
    if isinstance(model, NeuralCorrector):
        keras.utils.set_random_seed(model.seed)
    return model
