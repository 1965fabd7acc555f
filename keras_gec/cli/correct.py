"""`keras-gec correct`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from keras_gec.cli import decoding
from keras_gec.cli.progress import progress
from keras_gec.cli.quiet import import_tensorflow
from keras_gec.documents.correction import BATCH_CHARACTERS, Correction, correct_pieces
from keras_gec.documents.pieces import Piece, each_line, paragraphs
from keras_gec.errors import InputError
from keras_gec.files import check_writable, open_input, replacing
from keras_gec.presets.by_script import ByScript
from keras_gec.reports.diff import as_diff
from keras_gec.reports.formats import as_json, as_m2, as_text
from keras_gec.text.interface import Correcting

_STDIN = Path("-")


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    DIFF = "diff"
    M2 = "m2"


def correct(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="UTF-8 text. By default, standard input."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="A preset or a .keras file. By default, en or ar, by each paragraph's script.",
        ),
    ] = None,
    server: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Ask this gRPC server instead.")
    ] = None,
    name: Annotated[str, typer.Option(metavar="N", help="The model's name on the server.")] = "gec",
    tls: Annotated[bool, typer.Option("--tls", help="Reach the server over TLS.")] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT", help="Write here, whole or not at all."),
    ] = None,
    form: Annotated[
        Format, typer.Option("--format", help="What to write. m2 implies --lines.")
    ] = Format.TEXT,
    lines: Annotated[bool, typer.Option("--lines", help="Each line is a text of its own.")] = False,
    tokenized: Annotated[
        bool,
        typer.Option("--tokenized", help="Spaces separate all tokens (word ,). Implies --lines."),
    ] = False,
    min_confidence: decoding.MinConfidence = None,
    protect: decoding.Protect = None,
    kinds: decoding.Kinds = None,
    passes: decoding.Passes = None,
    beam_size: decoding.BeamSize = 1,
) -> None:
    """Correct text files, or standard input."""
    if model is not None and server is not None:
        raise InputError("give either -m with a model, or --server with HOST:PORT")
    files = list(dict.fromkeys(files or [_STDIN]))
    options = decoding.decoding_options(min_confidence, protect, kinds, passes, beam_size)
    total = _check_inputs(files)
    if output:
        check_writable(output)
        if len(files) > 1 and output.resolve() in (file.resolve() for file in files):
            raise InputError(f"{output}: is one of several inputs, whose results would replace it")
    corrector: Correcting = ByScript(decoding.load_model)
    if model is not None:
        corrector = decoding.load_model(model)
    elif server is not None:
        corrector = _connect(server, name, tls)

    typed = _STDIN in files and sys.stdin.isatty()
    corrections = correct_pieces(
        _pieces(files, by_line=lines or tokenized or typed or form is Format.M2),
        lambda texts: corrector.edits(texts, tokenized=tokenized, **options),
        batch_characters=0 if typed else BATCH_CHARACTERS,
    )
    reports: dict[Format, Callable[[Iterable[Correction]], Iterator[str]]] = {
        Format.TEXT: as_text,
        Format.JSON: partial(as_json, name_files=len(files) > 1),
        Format.DIFF: as_diff,
        Format.M2: partial(as_m2, tokenized=tokenized),
    }
    # On a terminal, results show the progress themselves, and a bar would draw over them.
    on_terminal = typed or (output is None and sys.stdout.isatty())
    with (
        _destination(output) as destination,
        nullcontext(corrections) if on_terminal else _tracked(corrections, total) as tracked,
    ):
        for text in reports[form](tracked):
            # A file's name, unlike its text, need not be UTF-8.
            destination.write(text.encode(errors="surrogateescape"))
            if on_terminal:
                destination.flush()


def _connect(address: str, name: str, tls: bool) -> Correcting:
    import_tensorflow()  # tensorflow-serving-api's messages are made of TensorFlow's.
    from keras_gec.serving import Client

    return Client(address, name, tls=tls)


def _check_inputs(files: list[Path]) -> int | None:
    """Finds bad input before the model loads. Returns the number of characters, if it is known."""
    streams = [f for f in files if f == _STDIN or f.is_fifo() or f.is_char_device()]
    pieces = _pieces([file for file in files if file not in streams], by_line=True)
    total = sum(len(piece.text) + len(piece.after) for piece in pieces)
    return None if streams else total


def _pieces(files: list[Path], *, by_line: bool) -> Iterator[Piece]:
    read = each_line if by_line else paragraphs
    for file in files:
        if file == _STDIN:
            yield from read(sys.stdin.buffer, "<stdin>")
        else:
            with open_input(file) as stream:
                yield from read(stream, str(file))


@contextmanager
def _destination(output: Path | None) -> Iterator[BinaryIO]:
    if output is None:
        yield sys.stdout.buffer
    else:
        with replacing(output) as temporary, temporary.open("wb") as stream:
            yield stream


@contextmanager
def _tracked(
    corrections: Iterable[Correction], total: int | None
) -> Iterator[Iterator[Correction]]:
    def counting() -> Iterator[Correction]:
        characters = edits = 0
        for correction in corrections:
            characters += len(correction.piece.text) + len(correction.piece.after)
            edits += len(correction.edits)
            update(characters, f"{edits:,} edits")
            yield correction

    with progress("correcting", total) as update:
        yield counting()
