"""New sources for a corpus's references, so that each epoch shows the network something new."""

from collections.abc import Sequence

import numpy as np

from keras_gec.inference.characters import SEPARATOR
from keras_gec.training.alignment import Alignment, as_viewed, to_text

# Among varied pairs, the share whose source is the reference itself.
_CLEAN = 0.2
# Among those, the share cut to a few words, so that a heading needs no full stop.
_FRAGMENT = 0.2
_FRAGMENT_WORDS = 5


class Variation:
    """Writes references as the corpus's writers might have.

    Each character is written as some writer wrote it between the same two neighbours. So the
    kinds and rates of error are the corpus's own, but they fall on other words.
    """

    def __init__(self, sources: Sequence[str], references: Sequence[str]) -> None:
        self._sources, self._references = sources, references
        self._writing = Alignment.of(references, sources)
        codes = self._writing.source.astype(np.int64) + 1
        contexts = np.roll(codes, 1) << 42 | codes << 21 | np.roll(codes, -1)
        _, self._context, self._counts = np.unique(
            contexts, return_inverse=True, return_counts=True
        )
        self._by_context = np.argsort(self._context, kind="stable")
        self._firsts = np.cumsum(self._counts) - self._counts

    def draw(self, share: float, rng: np.random.Generator) -> tuple[list[str], list[str]]:
        """Returns sources and references, with `share` of the pairs varied."""
        sources, references = list(self._sources), list(self._references)
        imitations = self._imitate(rng)
        for index in np.flatnonzero(rng.random(len(sources)) < share):
            chance = rng.random()
            if chance < _CLEAN * _FRAGMENT:
                words = references[index].split(" ")[: rng.integers(_FRAGMENT_WORDS) + 1]
                references[index] = " ".join(words)
            imitation = as_viewed(imitations[index]) if chance >= _CLEAN else ""
            sources[index] = imitation or references[index]
        return sources, references

    def _imitate(self, rng: np.random.Generator) -> list[str]:
        choices = rng.integers(self._counts[self._context])
        models = self._by_context[self._firsts[self._context] + choices]
        start, end = self._writing.offsets[models], self._writing.offsets[models + 1]
        sizes = end - start
        positions = np.repeat(end - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
        codes = self._writing.target[positions]
        return to_text(np.where(codes == SEPARATOR, ord("\n"), codes)).split("\n")[1:-1]
