"""Correcting a stream of pieces, many to a call."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from keras_gec.documents.markdown import Prose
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
        views = [
            Prose(piece.text, piece.line == 1) if piece.is_markdown and piece.is_prose else None
            for piece in batch
        ]
        pairs = list(zip(batch, views, strict=True))
        found = iter(find_edits([(view or piece).text for piece, view in pairs if piece.is_prose]))
        for piece, view in pairs:
            edits = next(found) if piece.is_prose else []
            yield Correction(piece, view.in_file(edits) if view else edits)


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
