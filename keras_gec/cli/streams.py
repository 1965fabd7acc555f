"""Where a command reads and writes: a file, or the standard streams."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from keras_gec.files import open_input, replacing

STANDARD = Path("-")
Output = Annotated[
    Path,
    typer.Option(
        "--output", "-o", metavar="OUT", show_default=False, help="Write here, whole or not at all."
    ),
]


@contextmanager
def reading(file: Path) -> Iterator[tuple[BinaryIO, str]]:
    """Yields the stream, and what messages call it."""
    if file == STANDARD:
        yield sys.stdin.buffer, "<stdin>"
    else:
        with open_input(file) as stream:
            yield stream, str(file)


@contextmanager
def writing(file: Path) -> Iterator[BinaryIO]:
    """Yields a stream. A file is written whole or not at all."""
    if file == STANDARD:
        yield sys.stdout.buffer
    else:
        with replacing(file) as temporary, temporary.open("wb") as stream:
            yield stream
