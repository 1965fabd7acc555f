"""The `Edit`, which every part of the library speaks."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Edit:
    """Replaces `original`, which is `text[start:end]`, with `replacement`."""

    start: int
    end: int
    original: str
    replacement: str
    confidence: float = 1.0


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Returns `text` with `edits`, which are sorted and do not overlap, applied."""
    pieces = []
    position = 0
    for edit in edits:
        pieces += [text[position : edit.start], edit.replacement]
        position = edit.end
    return "".join([*pieces, text[position:]])
