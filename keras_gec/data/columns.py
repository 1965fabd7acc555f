"""Which names, in a table's header or a JSON object, mean the source and which a reference."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from keras_gec.errors import InputError

_SOURCE = (
    "source|src|original|input|raw|before|noisy|incorrect|wrong|erroneous|ungrammatical"
    "|misspelling|misspelled|typo"
)
# These name the source only where nothing better does: beside `source`, `error` is its type.
_VAGUE_SOURCE = "text|sentence|error|mistake"
_REFERENCE = (
    "reference|ref|target|tgt|trg|output|cor|after|clean|correct|corrected|correction|right"
    "|grammatical|fixed|gold"
)


@dataclass(frozen=True)
class Columns:
    """The positions of the names that mean a source, and of those that mean a reference."""

    sources: tuple[int, ...]
    references: tuple[int, ...]

    @classmethod
    def named(cls, names: Sequence[str]) -> "Columns":
        """Reads names such as `Source`, `ref_2` and `Corrected text`, and ignores the others."""
        return cls(_find(_SOURCE, names) or _find(_VAGUE_SOURCE, names), _find(_REFERENCE, names))

    def check(self, names: Sequence[str], where: str) -> None:
        """Raises `InputError` unless there is one source and at least one reference."""
        if len(self.sources) > 1:
            rivals = " and ".join(repr(names[index]) for index in self.sources)
            raise InputError(f"{where}: {rivals} could each be the source; rename all but one")
        if not (self.sources and self.references):
            missing = "reference" if self.sources else "source"
            found = ", ".join(repr(name[:30]) for name in names[:8]) or "no names"
            raise InputError(f"{where}: found {found}; one must be named '{missing}'")


def _find(words: str, names: Sequence[str]) -> tuple[int, ...]:
    pattern = re.compile(rf"(?:{words})(?:[ _-]?(?:text|sentence))?s?[ _-]?\d*", re.IGNORECASE)
    return tuple(index for index, name in enumerate(names) if pattern.fullmatch(name.strip()))
