"""A tiny language with a few misspellings, and models that have learned it."""

import random
from functools import cache

import pytest

CLASSES = {
    "rnn": "RNNCorrector",
    "birnn": "BiRNNCorrector",
    "encoder-decoder": "EncoderDecoderCorrector",
    "attention": "AttentionCorrector",
}
DEFAULTS = list(CLASSES)
CONFIGURATIONS = DEFAULTS + [f"{name}-paper" for name in CLASSES]

WORDS = ["the", "small", "receive", "a", "dog", "cat", "we", "it", "and", "saw"]
MISSPELLINGS = {"the": "teh", "small": "smal", "receive": "recieve"}
# What the thesis's configurations learn: they cannot yet copy a long text.
WRONG, RIGHT = ["teh dog", "a smal", "recieve it"], ["the dog", "a small", "receive it"]


def each(names):
    """Parameters that keep each model's tests on the worker that has trained it."""
    return [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in names]


def pairs(count, seed=0, longest=7, marks=True):
    """Sources and references."""
    generator = random.Random(seed)
    sources, references = [], []
    for _ in range(count):
        source, reference = [], []
        for word in generator.choices(WORDS, k=generator.randint(1, longest)):
            form = generator.choice(["{}"] * 8 + ["{},", "{}.", "({})"]) if marks else "{}"
            written = MISSPELLINGS.get(word, word) if generator.random() < 0.5 else word
            source.append(form.format(written))
            reference.append(form.format(word))
        sources.append(" ".join(source))
        references.append(" ".join(reference))
    return sources, references


def new(name, **options):
    """A small untrained model. `name` is one of `CONFIGURATIONS`."""
    import keras

    import keras_gec

    keras.utils.set_random_seed(1)
    model_class = getattr(keras_gec, CLASSES[name.removesuffix("-paper")])
    make = model_class.from_paper if name.endswith("-paper") else model_class
    units = 64 if name.startswith("encoder-decoder") else 32
    sizes = {"units": units, "num_layers": 1, "embedding_dim": 16, "batch_size": 32}
    return make(**sizes | {"learning_rate": 0.01} | options)


@cache
def trained(name):
    """A model that corrects the toy language. Tests share it, so none may change it."""
    import keras

    model = new(name)
    if name.endswith("-paper"):
        model.compile(keras.optimizers.Adam(0.01, global_clipnorm=1.0))
        model.fit(*pairs(3200, longest=2, marks=False), epochs=8, verbose=0)
    else:
        model.fit(*pairs(3200), epochs=10 if name == "encoder-decoder" else 3, verbose=0)
    return model
