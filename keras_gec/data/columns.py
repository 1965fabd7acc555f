"""Which names, in a table's header or a JSON object, mean the source and which a reference."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from keras_gec.errors import InputError

_SOURCE = (
    "source|src|original|input|raw|before|noisy|incorrect|wrong|erroneous|ungrammatical"
    "|uncorrected|unedited|misspelling|misspelled|typo|bad|خطأ|الخطأ|الأصل|الأصلي|الأصلية"
)
# These name the source only where nothing better does: beside `source`, `error` is its type.
_VAGUE_SOURCE = "text|sentence|error|mistake|النص|الجملة"
_REFERENCE = (
    "reference|ref|target|tgt|trg|output|cor|after|clean|correct|corrected|correction|right"
    "|edited|grammatical|fixed|gold|good|صواب|الصواب|تصحيح|التصحيح|المصحح|المصححة"
)
_NOUN = "text|sentence|sent|essay|word|spelling|form|version"
_NO_TEXT = re.compile(r"[\d\W]*|true|false|none|yes|no|y|n", re.IGNORECASE)
_NUMBERING = re.compile(r"\([^()]*\)|[\W\d_]")
_SAMPLE = 200


@dataclass(frozen=True)
class Columns:
    """The positions of the names that mean a source, and of those that mean a reference."""

    sources: tuple[int, ...]
    references: tuple[int, ...]

    @classmethod
    def named(cls, names: Sequence[str]) -> "Columns":
        """Reads names such as `Source`, `ref_2` and `Corrected text`, and ignores the others."""
        names = tuple(names)
        return cls(_find(_SOURCE, names) or _find(_VAGUE_SOURCE, names), _find(_REFERENCE, names))

    @classmethod
    def of(cls, names: Sequence[str], rows: Sequence[Sequence[str]]) -> "Columns":
        """Like `named`, but the values settle which of several names is meant.

        A `ref` of numbers or a `correct` of flags is no reference beside a real one, and a
        `source` such as `wiki` gives way to a `text` that is more like the reference.
        """
        named, rows = cls.named(names), rows[:: len(rows) // _SAMPLE | 1]
        if len(names) == 2:
            return named
        references = tuple(
            index
            for index in named.references
            if not all(_NO_TEXT.fullmatch("".join(row[index : index + 1]).strip()) for row in rows)
        )
        references, vague = references or named.references, _find(_VAGUE_SOURCE, tuple(names))

        def likeness(sources: tuple[int, ...]) -> float:
            pairs = ((row[sources[0]], row[references[0]]) for row in rows)
            return sum(Levenshtein.normalized_similarity(a[:200], b[:200]) for a, b in pairs)

        if references and vague and likeness(vague) > 2 * likeness(named.sources):
            return cls(vague, references)
        return cls(named.sources, references)

    def check(self, names: Sequence[str], where: str) -> None:
        """Raises `InputError` unless there is one source, and references of one name."""
        if len(self.sources) > 1:
            rivals = " and ".join(repr(names[index]) for index in self.sources)
            raise InputError(f"{where}: {rivals} could each be the source; rename all but one")
        # Beside `reference`, an `output` or a `target` is seldom a second annotator.
        stems = {_NUMBERING.sub("", names[i]).lower(): names[i] for i in self.references}
        if len(stems) > 1:
            raise InputError(
                f"{where}: {' and '.join(map(repr, stems.values()))} could each be the reference; "
                "rename all but one, or number the annotators as in 'ref1' and 'ref2'"
            )
        if not (self.sources and self.references):
            missing = "reference" if self.sources else "source"
            found = ", ".join(repr(name[:30]) for name in names[:8]) or "no names"
            raise InputError(f"{where}: found {found}; one must be named '{missing}'")


def is_header(cells: Sequence[str]) -> bool:
    """Whether they name both a source and a reference."""
    columns = Columns.named(cells)
    return bool(columns.sources and columns.references)


def names_a_text(name: str) -> bool:
    """Whether it could head a column of text without saying which, as `sentence1` does."""
    return bool(
        re.fullmatch(rf"(?i)\s*(?:\w+[ _-])?(?:{_NOUN})s?(?:[ _-]?(?:\d+|[a-z]))?\s*", name)
    )


@lru_cache
def _find(words: str, names: tuple[str, ...]) -> tuple[int, ...]:
    edge, before = r"[\s:#\u200e\u200f]*", rf"(?:(?:النص|الجملة|{_NOUN})[ _-]?)?"
    name = rf"{before}(?:{words})(?:[ _-]?(?:{_NOUN})){{0,2}}s?[ _-]?\d*(?: ?\([^()]*\))?"
    pattern = re.compile(edge + name + edge, re.I)
    return tuple(index for index, name in enumerate(names) if pattern.fullmatch(name))
