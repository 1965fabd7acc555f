"""Correcting a stream of pieces, many to a call."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from keras_gec.documents.markdown import Prose
from keras_gec.documents.pieces import Piece
from keras_gec.text.edit import Edit, apply_edits

T = TypeVar("T")
BATCH_CHARACTERS = 100_000
# What a piece weighs besides its text, so that a batch of empty lines is bounded too.
_OVERHEAD = 16


@dataclass(frozen=True)
class Correction:
    """A piece, and the edits to its text."""

    piece: Piece
    edits: list[Edit]

    @property
    def corrected(self) -> str:
        return apply_edits(self.piece.text, self.edits)


def correct_pieces(
    pieces: Iterable[Piece],
    find_edits: Callable[[list[str]], list[list[Edit]]],
    batch_characters: int = BATCH_CHARACTERS,
) -> Iterator[Correction]:
    """Yields each piece's correction, reading no more than a batch ahead."""
    for batch in in_batches(pieces, lambda piece: len(piece.text) + _OVERHEAD, batch_characters):
        views = [
            Prose(piece.text, piece.line == 1) if piece.is_markdown and piece.is_prose else None
            for piece in batch
        ]
        pairs = list(zip(batch, views, strict=True))
        found = iter(find_edits([(view or piece).text for piece, view in pairs if piece.is_prose]))
        for piece, view in pairs:
            edits = next(found) if piece.is_prose else []
            yield Correction(piece, view.in_file(edits) if view else edits)


def in_batches(items: Iterable[T], weight: Callable[[T], int], enough: int) -> Iterator[list[T]]:
    """Yields lists that each end with the item that makes them weigh `enough`."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += weight(item)
        if size >= enough:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
