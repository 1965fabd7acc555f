"""Errors like those of a corpus."""

import re

import numpy as np

from keras_gec.data.corpus import Corpus
from keras_gec.data.synthetic.source import Errors
from keras_gec.text.characters import SEPARATOR, Alignment, as_viewed, flatten, to_text

# The share of texts that get no error, so that a model learns to leave good text alone.
_CLEAN = 0.2
_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


class Imitation(Errors):
    """Writes each character as one of the corpus's writers did between the same two neighbours.

    So the kinds and rates of error are the corpus's own, but they fall on other words.
    """

    def __init__(self, corpus: Corpus) -> None:
        pairs = corpus.pairs_to_learn()
        sources, references = (list(map(as_viewed, side)) for side in zip(*pairs, strict=True))
        self._writing = Alignment.of(references, sources)
        contexts = _contexts(self._writing.source)
        self._by_context = np.argsort(contexts, kind="stable")
        self._contexts, self._firsts, self._counts = np.unique(
            contexts[self._by_context], return_index=True, return_counts=True
        )

    def _corrupt(self, texts: list[str], rng: np.random.Generator) -> list[str]:
        chosen = np.flatnonzero(rng.random(len(texts)) >= _CLEAN).tolist()
        lines = [line for index in chosen for line in _LINE.findall(texts[index])]
        written = iter(self._imitate(lines, rng))
        texts = list(texts)
        for index in chosen:
            texts[index] = _LINE.sub(lambda line: next(written).strip() or line[0], texts[index])
        return texts

    def _imitate(self, lines: list[str], rng: np.random.Generator) -> list[str]:
        codes = flatten(lines)
        contexts = _contexts(codes)
        found = np.minimum(np.searchsorted(self._contexts, contexts), len(self._contexts) - 1)
        seen = self._contexts[found] == contexts
        models = self._by_context[self._firsts[found] + rng.integers(self._counts[found])]
        # A character in a new context is read from the lines, which follow the corpus's writing.
        offsets, own = self._writing.offsets, len(self._writing.target) + np.arange(len(codes))
        end = np.where(seen, offsets[models + 1], own + 1)
        sizes = end - np.where(seen, offsets[models], own)
        positions = np.repeat(end - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
        written = np.concatenate([self._writing.target, codes])[positions]
        return to_text(np.where(written == SEPARATOR, ord("\n"), written)).split("\n")[1:-1]


def _contexts(codes: np.ndarray) -> np.ndarray:
    """Each character with its two neighbours, as one number."""
    wide = codes.astype(np.int64) + 1
    return np.roll(wide, 1) << 42 | wide << 21 | np.roll(wide, -1)
