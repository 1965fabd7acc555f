"""Reading a file in pieces that are small enough to correct, and that add up to its bytes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from keras_gec.errors import InputError
from keras_gec.files import decode
from keras_gec.text.interface import MAX_TEXT_BYTES

PIECE_CHARACTERS = 32_000
_BOM = "\ufeff"
_FENCE = re.compile(r"[\s>]*+(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}+(?!.*`)|~{3,})")


@dataclass(frozen=True)
class Piece:
    """Whole lines of a file.

    Attributes:
        file: What messages call the file.
        line: The number of the first line, from 1.
        text: What a corrector sees.
        before: The byte-order mark, if the piece starts with one.
        after: The line end, where it is not part of `text`.
        is_prose: False for the rest of a fenced block that began in an earlier piece.
    """

    file: str
    line: int
    text: str
    before: str = ""
    after: str = ""
    is_prose: bool = True

    def around(self, text: str) -> str:
        """Returns the piece as the file has it, with `text` in place of its own."""
        return self.before + text + self.after


def each_line(stream: BinaryIO, file: str) -> Iterator[Piece]:
    """Yields a piece for each line of a UTF-8 stream, as soon as the line is there."""
    for number, raw in enumerate(iter(lambda: stream.readline(MAX_TEXT_BYTES + 1), b""), 1):
        if len(raw) > MAX_TEXT_BYTES:
            raise InputError(
                f"{file}:{number}: the line is over the limit of {MAX_TEXT_BYTES >> 20} MiB; "
                "break it into paragraphs"
            )
        line = decode(raw, file, number)
        before = _BOM if number == 1 and line.startswith(_BOM) else ""
        text = line.rstrip("\r\n")
        yield Piece(file, number, text[len(before) :], before, line[len(text) :])


def paragraphs(stream: BinaryIO, file: str, size: int = PIECE_CHARACTERS) -> Iterator[Piece]:
    """Yields pieces that end at the first paragraph break after `size` characters.

    Where there is none within four times that, a piece ends at a line's end.
    """
    held: list[Piece] = []
    length, is_prose = 0, True
    fence = ""  # The marks that opened the fenced block that we are in.
    for line in each_line(stream, file):
        at_break = length >= size and not held[-1].text.strip()
        can_end = not fence and (at_break or not is_prose)
        if held and (can_end or length + len(line.text) > 4 * size):
            yield _joined(held, is_prose)
            held, length, is_prose = [], 0, not fence
        held.append(line)
        length += len(line.text) + len(line.after)
        if not fence:
            fence = opening[1] if (opening := _FENCE.match(line.text)) else ""
        elif (marks := line.text.strip(" \t>")).startswith(fence) and not marks.strip(fence):
            fence = ""
    if held:
        yield _joined(held, is_prose)


def _joined(lines: list[Piece], is_prose: bool) -> Piece:
    text = "".join(line.text + line.after for line in lines)
    return Piece(lines[0].file, lines[0].line, text, lines[0].before, is_prose=is_prose)
