"""The files that `correct` reads, and writing them back."""

import codecs
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from tempfile import SpooledTemporaryFile

from keras_gec.cli.streams import STANDARD, reading, writing
from keras_gec.documents.correction import Correction
from keras_gec.documents.folders import MARKDOWN
from keras_gec.documents.pieces import Piece, each_line, paragraphs
from keras_gec.errors import InputError
from keras_gec.files import check_writable, is_stream
from keras_gec.text.decoding import decoded_lines

_IN_MEMORY = 2**20


@dataclass(frozen=True)
class Documents:
    """Files, and how to read them.

    Attributes:
        files: Each of them once.
        encoding: That of them all.
        by_line: Whether each line is a plain text of its own.
        markdown: Whether all are Markdown, whatever their names.
    """

    files: list[Path]
    encoding: str
    by_line: bool
    markdown: bool

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except LookupError:
            raise InputError(
                f"--encoding: {self.encoding!r} is unknown; try utf-8, cp1252, cp1256 or utf-16"
            ) from None

    def pieces(self) -> Iterator[Piece]:
        for file in self.files:
            with reading(file) as (stream, name):
                if self.by_line:
                    yield from each_line(stream, name, self.encoding)
                else:
                    markdown = self.markdown or file.suffix.lower() in MARKDOWN
                    yield from paragraphs(stream, name, encoding=self.encoding, markdown=markdown)

    def measure(self) -> int | None:
        """Finds bad input before a model loads. Returns the count of characters, if known."""
        stored = [file for file in self.files if file != STANDARD and not is_stream(file)]
        if not codecs.lookup(self.encoding).name.startswith("utf"):
            # Any bytes are text in a code page, so a model would edit the wrong letters.
            for file in filter(_is_utf8, stored):
                raise InputError(f"{file}: is UTF-8, not {self.encoding}; correct it on its own")
        pieces = replace(self, files=stored, by_line=True).pieces()
        total = sum(len(piece.text) + len(piece.after) for piece in pieces)
        return total if stored == self.files else None

    def writable(self, corrections: Iterable[Correction]) -> Iterator[Correction]:
        """Without the edits that the encoding has no bytes for."""
        for correction in corrections:
            edits = [
                edit
                for edit in correction.edits
                if edit.replacement.encode(self.encoding, "replace").decode(self.encoding)
                == edit.replacement
            ]
            yield replace(correction, edits=edits)

    def stamps(self) -> dict[str, int]:
        """When each file was last changed. Raises `InputError` unless all can be replaced."""
        for file in self.files:
            if file == STANDARD or is_stream(file):
                raise InputError("--in-place needs files or folders, not a stream")
            check_writable(file)
        return {str(file): file.stat().st_mtime_ns for file in self.files}

    def rewrite(self, corrections: Iterable[Correction], stamps: dict[str, int]) -> int:
        """Replaces each file that has an edit, whole or not at all. Returns how many."""
        changed = 0
        for file, own in groupby(corrections, lambda correction: correction.piece.file):
            encoder, edited = codecs.getincrementalencoder(self.encoding)(), False
            with SpooledTemporaryFile(_IN_MEMORY) as held:
                for correction in own:
                    held.write(encoder.encode(correction.piece.around(correction.corrected)))
                    edited |= bool(correction.edits)
                if not edited:
                    continue
                if Path(file).stat().st_mtime_ns != stamps[file]:
                    raise InputError(f"{file}: changed while it was being corrected; run again")
                held.seek(0)
                with writing(Path(file)) as stream:
                    shutil.copyfileobj(held, stream)
            changed += 1
        return changed


def _is_utf8(file: Path) -> bool:
    """Whether it is, and has more than ASCII."""
    with reading(file) as (stream, name), suppress(InputError):
        return sum(not line.isascii() for line in decoded_lines(stream, name)) > 0
    return False
