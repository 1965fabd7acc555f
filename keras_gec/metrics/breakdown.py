"""Where a score comes from: by kind and type of edit, and by length of sentence."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from keras_gec.data.corpus import Corpus
from keras_gec.metrics.costs import shared_prefix
from keras_gec.metrics.counts import Counts
from keras_gec.metrics.m2 import M2Result
from keras_gec.metrics.metric import Metric, Result
from keras_gec.text.edit import Edit

_LENGTHS = (0, 10, 20, 40, 80)


@dataclass(frozen=True)
class LengthBand:
    """The number of sources of some lengths, and their score."""

    sentences: int
    score: float


def by_kind(result: M2Result) -> dict[str, Counts]:
    """Splits the counts by `Edit.kind`, which wrong edits have too."""
    edits = []
    for sentence in result.sentences:
        for number, edit in enumerate(sentence.proposed):
            found = sum(number == proposed for proposed, _ in sentence.matches)
            edits.append((_kind(edit.original, edit.correction), Counts(found, 1, found)))
        for gold in sentence.missed:
            original = " ".join(sentence.source[gold.start : gold.end])
            edits.append((_kind(original, gold.corrections[0]), Counts(gold=1)))
    return _tally(edits)


def by_type(result: M2Result) -> dict[str, Counts]:
    """Splits the gold edits by the annotators' types. Wrong edits have none, and are left out."""
    edits = []
    for sentence in result.sentences:
        found = {position for _, position in sentence.matches}
        for position, gold in enumerate(sentence.gold):
            edits.append((gold.type, Counts(1, 1, 1) if position in found else Counts(gold=1)))
    return _tally(edits)


def by_length(metric: Metric, result: Result, gold: Corpus) -> dict[str, LengthBand]:
    """Scores the sources of 0-9, 10-19, 20-39, 40-79 and 80 or more tokens."""
    bands = np.digitize([len(source.split()) for source in gold.sources], _LENGTHS[1:])
    names = [f"{low}-{high - 1}" for low, high in pairwise(_LENGTHS)]
    return {
        name: LengthBand(len(rows), metric.from_totals(rows.sum(axis=0).tolist()))
        for band, name in enumerate([*names, f"{_LENGTHS[-1]}+"])
        if len(rows := result.statistics[bands == band])
    }


def _kind(original: str, correction: str) -> str:
    # MaxMatch may pad an edit with unchanged tokens, which would make every edit a `word`.
    old, new = original.split(), correction.split()
    for _ in "front", "back":
        shared = shared_prefix(old, new)
        old, new = old[shared:][::-1], new[shared:][::-1]
    return Edit(0, 0, " ".join(old), " ".join(new)).kind if old or new else "word"


def _tally(edits: Iterable[tuple[str, Counts]]) -> dict[str, Counts]:
    totals: dict[str, Counts] = defaultdict(Counts)
    for name, counts in edits:
        totals[name] += counts
    return dict(sorted(totals.items(), key=lambda item: (-item[1].gold, item[0])))
