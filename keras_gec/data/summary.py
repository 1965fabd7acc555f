"""What a corpus holds: its sizes, its error rate and its edits."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from rapidfuzz.distance import Levenshtein

from keras_gec.data.corpus import TrainingPairs
from keras_gec.text.alignment import edits_between


@dataclass
class Summary:
    """Counts over a corpus's training pairs. Words are whitespace-separated, in the sources."""

    unchanged: int = 0
    words: int = 0
    word_errors: int = 0
    characters: int = 0
    character_errors: int = 0
    kinds: Counter[str] = field(default_factory=Counter)
    edits: Counter[tuple[str, str]] = field(default_factory=Counter)


def summarize(training: TrainingPairs, update: Callable[[int], None]) -> Summary:
    """Aligns every pair, and calls `update` with the number done so far."""
    summary = Summary()
    for done, (source, reference) in enumerate(training.pairs, 1):
        words = source.split()
        summary.unchanged += source == reference
        summary.words += len(words)
        summary.word_errors += Levenshtein.distance(words, reference.split(), score_hint=32)
        summary.characters += len(source)
        summary.character_errors += Levenshtein.distance(source, reference, score_hint=32)
        for edit in edits_between(source, reference):
            summary.kinds[edit.kind] += 1
            summary.edits[edit.original, edit.replacement] += 1
        update(done)
    return summary
