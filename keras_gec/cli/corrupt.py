"""`keras-gec corrupt`."""

import bz2
import gzip
import logging
import lzma
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from keras_gec.cli.decoding import load_errors
from keras_gec.cli.progress import progress
from keras_gec.data.clean import corpus_form
from keras_gec.data.lines import uncompressed
from keras_gec.documents.pieces import each_line
from keras_gec.errors import InputError
from keras_gec.files import check_writable, open_input, replacing

_log = logging.getLogger("keras_gec")
_STANDARD = Path("-")
_BATCH_CHARACTERS = 200_000
_ENOUGH_FOR_AN_ERROR = 50
_COMPRESSED: dict[str, Callable[..., Any]] = {
    ".gz": lambda stream, mode: gzip.GzipFile("", mode, fileobj=stream, mtime=0),
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


def corrupt(
    errors: Annotated[
        str,
        typer.Option(
            metavar="LANG",
            help="ar, en, generic, noise, a .toml file, a corpus to imitate, or a reversed model.",
        ),
    ],
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE", help="Correct text, one a line. By default, standard input."
        ),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="The same seed gives the same errors.")
    ] = 0,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT", help="Write here, whole or not at all."),
    ] = None,
) -> None:
    """Put errors into clean text, and write the pairs as TSV."""
    source = load_errors(errors)
    for file in files or []:
        if file != _STANDARD and not file.is_fifo():
            open_input(file).close()
    output = None if output == _STANDARD else output
    if output:
        _check_output(output, files or [])
    texts = (text for file in files or [_STANDARD] for text in _texts(file))
    with _destination(output) as destination, progress("corrupting", None) as update:
        done = 0
        for number, batch in enumerate(_batches(texts)):
            if not number and (cause := corpus_form(batch)):
                _log.warning(f"the input may be a corpus and not clean text: {cause}")
            written = source.corrupt(batch, seed + (number << 64))
            if not number and len(batch) >= _ENOUGH_FOR_AN_ERROR and written == batch:
                _log.warning(f"{errors} finds no place for an error; is it for this script?")
            # The header keeps a first text such as "source" from being taken for one.
            header = "" if number else "source\treference\n"
            destination.write((header + _rows(written, batch)).encode())
            update(done := done + len(batch))


def _check_output(output: Path, files: list[Path]) -> None:
    check_writable(output)
    if output.resolve() in map(Path.resolve, files):
        raise InputError(f"{output}: is also the input, which would be lost; name another file")
    if uncompressed(output).suffix.lower() in (".json", ".jsonl", ".ndjson", ".m2"):
        raise InputError(f"{output}: the pairs are written as TSV; end the name in .tsv")


def _texts(file: Path) -> Iterator[str]:
    """Yields the lines that are not blank."""
    name, suffix, found = "<stdin>" if file == _STANDARD else str(file), file.suffix.lower(), False
    with nullcontext(sys.stdin.buffer) if file == _STANDARD else open_input(file) as stream:
        try:
            plain = _COMPRESSED[suffix](stream, "rb") if suffix in _COMPRESSED else stream
            for line in each_line(plain, name):
                for text in filter(str.strip, line.text.split("\r")):
                    found = True
                    yield text
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"{name}: cannot be read: {error}") from None
    if not found:
        raise InputError(f"{name}: is empty; it needs one correct text a line")


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _rows(sources: list[str], texts: list[str]) -> str:
    pairs = zip(sources, texts, strict=True)
    return "".join(f"{_cell(written)}\t{_cell(clean)}\n" for written, clean in pairs)


def _cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if '"' in text or "\t" in text else text


@contextmanager
def _destination(output: Path | None) -> Iterator[BinaryIO]:
    if output is None:
        yield sys.stdout.buffer
        return
    with ExitStack() as stack:
        stream = stack.enter_context(stack.enter_context(replacing(output)).open("wb"))
        if compressing := _COMPRESSED.get(output.suffix.lower()):
            stream = stack.enter_context(compressing(stream, "wb"))
        yield stream
