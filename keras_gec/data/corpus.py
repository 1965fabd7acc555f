"""Texts with their corrections."""

from dataclasses import dataclass


@dataclass(frozen=True)
class GoldEdit:
    """An M2 edit: the source's tokens `[start, end)` become any one of `corrections`."""

    start: int
    end: int
    corrections: tuple[str, ...]
    type: str


@dataclass(frozen=True)
class Annotation:
    """One annotator's edits to one sentence, in file order."""

    annotator: int
    edits: tuple[GoldEdit, ...]


@dataclass(frozen=True)
class Corpus:
    """Sources, each with one or more references.

    Attributes:
        sources: The texts as written.
        references: For each source, each annotator's correction.
        tokenized: Whether tokens are separated by spaces, as in `do n't` and `word ,`.
        annotations: For each source, each annotator's edits, if the corpus came from an M2 file.
        name: What messages call the corpus.
    """

    sources: tuple[str, ...]
    references: tuple[tuple[str, ...], ...]
    tokenized: bool = False
    annotations: tuple[tuple[Annotation, ...], ...] | None = None
    name: str = "the corpus"
