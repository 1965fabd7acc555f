"""Correcting a stream of pieces, many to a call."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from keras_gec.documents.pieces import Piece
from keras_gec.text.edit import Edit, apply_edits

BATCH_CHARACTERS = 250_000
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
    for batch in _batches(pieces, batch_characters):
        found = iter(find_edits([piece.text for piece in batch if piece.is_prose]))
        for piece in batch:
            yield Correction(piece, next(found) if piece.is_prose else [])


def _batches(pieces: Iterable[Piece], characters: int) -> Iterator[list[Piece]]:
    batch, size = [], 0
    for piece in pieces:
        batch.append(piece)
        size += len(piece.text) + _OVERHEAD
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
