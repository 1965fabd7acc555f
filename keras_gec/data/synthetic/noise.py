"""Noise that knows no language, for pre-training by denoising (Zhao et al., 2019)."""

import numpy as np

from keras_gec.data.synthetic.source import Errors

_RATE = 0.1
_SHUFFLE = 0.5


class Noise(Errors):
    """Deletes, inserts and replaces a tenth of the words each, and swaps a few neighbours.

    New words are drawn from the texts themselves.
    """

    def _corrupt(self, texts: list[str], rng: np.random.Generator) -> list[str]:
        stock = [word for text in texts for word in text.split()]

        def noisy(line: str) -> str:
            words = []
            for word in line.split():
                fate, insertion, *others = rng.random(4)
                new, added = (stock[int(draw * len(stock))] for draw in others)
                words += [added] * int(insertion < _RATE)
                words += [] if fate < _RATE else [new if fate < 2 * _RATE else word]
            order = np.argsort(np.arange(len(words)) + rng.normal(0, _SHUFFLE, len(words)))
            body = " ".join(words[index] for index in order)
            return line.replace(line.strip(), body, 1) if body else line

        return ["".join(map(noisy, text.splitlines(keepends=True))) for text in texts]
