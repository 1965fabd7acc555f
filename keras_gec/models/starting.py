"""The model that the `train` command starts from, given its options."""

import os
from typing import Any

import keras

from keras_gec.errors import InputError
from keras_gec.models.attention import AttentionCorrector
from keras_gec.models.birnn import BiRNNCorrector
from keras_gec.models.encoder_decoder import EncoderDecoderCorrector
from keras_gec.models.loading import load
from keras_gec.models.neural import SETTINGS, NeuralCorrector
from keras_gec.models.rnn import RNNCorrector

ARCHITECTURES: dict[str, type[NeuralCorrector]] = {
    "rnn": RNNCorrector,
    "birnn": BiRNNCorrector,
    "encoder-decoder": EncoderDecoderCorrector,
    "attention": AttentionCorrector,
}
_OPTIONS = [*SETTINGS, "min_confidence", "passes", "protected_patterns", "seed"]
_SHAPES = ("units", "num_layers", "embedding_dim", "cell")


def new_model(architecture: str, paper: bool, options: dict[str, Any]) -> NeuralCorrector:
    """An untrained model."""
    model_class = ARCHITECTURES[architecture]
    return _construct(model_class.from_paper if paper else model_class, options)


def fine_tuning(path: str | os.PathLike[str], options: dict[str, Any]) -> NeuralCorrector:
    """A saved model's vocabulary and weights, with `options` and no optimizer."""
    trained = load(path)
    config = trained.get_config()
    for name in _SHAPES:
        if options.get(name, config[name]) != config[name]:
            raise InputError(f"{name} cannot change in fine-tuning; {path} has {config[name]}")
    del config["seed"]
    model = _construct(lambda **given: type(trained).from_config(config | given), options)
    model.set_weights(trained.get_weights())
    return model


def _construct(constructor: Any, options: dict[str, Any]) -> NeuralCorrector:
    for name in options:
        if name not in _OPTIONS:
            raise InputError(f"--set: there is no {name!r}; choose from {', '.join(_OPTIONS)}")
    try:
        model = constructor(**options)
    except TypeError as error:
        raise InputError(f"--set: {error}") from None
    keras.utils.set_random_seed(model.seed)
    return model
