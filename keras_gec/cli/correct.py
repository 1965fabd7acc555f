"""`keras-gec correct`."""

import codecs
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from enum import StrEnum
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from keras_gec.cli import decoding
from keras_gec.cli.by_script import ByScript
from keras_gec.cli.documents import Documents
from keras_gec.cli.messages import say
from keras_gec.cli.progress import progress
from keras_gec.cli.quiet import import_tensorflow
from keras_gec.cli.streams import STANDARD, Output, writing
from keras_gec.documents.correction import BATCH_CHARACTERS, Correction, correct_pieces, in_batches
from keras_gec.documents.folders import files_in
from keras_gec.errors import InputError
from keras_gec.files import check_writable
from keras_gec.reports.diff import as_diff
from keras_gec.reports.findings import as_coloured, as_findings
from keras_gec.reports.formats import as_json, as_m2, as_text
from keras_gec.reports.pages import as_html
from keras_gec.text.interface import Correcting

# Below so many characters, optimising the graph takes longer than it saves.
_BRIEF = 40_000


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    DIFF = "diff"
    M2 = "m2"
    HTML = "html"


def correct(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE", help="Text, Markdown, or a folder of them. By default, stdin."
        ),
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
    output: Output = STANDARD,
    in_place: Annotated[
        bool, typer.Option("--in-place", help="Replace each file, whole or not at all.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="List the edits by line and column; exit with 1 if any.")
    ] = False,
    form: Annotated[
        Format, typer.Option("--format", help="What to write. m2 implies --lines.")
    ] = Format.TEXT,
    lines: Annotated[bool, typer.Option("--lines", help="Each line is a text of its own.")] = False,
    tokenized: Annotated[
        bool,
        typer.Option("--tokenized", help="Spaces separate all tokens (word ,). Implies --lines."),
    ] = False,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Read Markdown, whatever the file's name.")
    ] = False,
    encoding: Annotated[str, typer.Option(metavar="NAME", help="The files' encoding.")] = "utf-8",
    min_confidence: decoding.MinConfidence = None,
    protect: decoding.Protect = None,
    kinds: decoding.Kinds = None,
    passes: decoding.Passes = None,
    beam_size: decoding.BeamSize = 1,
) -> None:
    """Correct files, folders, or standard input."""
    if model is not None and server is not None:
        raise InputError("give either -m with a model, or --server with HOST:PORT")
    if (output != STANDARD) + in_place + check > 1:
        raise InputError("give only one of -o, --in-place and --check")
    if (in_place or check) and form is not Format.TEXT:
        raise InputError(f"--format {form} does not go with --in-place or --check")
    files = files_in(files or [STANDARD])
    typed = STANDARD in files and sys.stdin.isatty() and not markdown
    by_line = lines or tokenized or typed or form is Format.M2
    if markdown and by_line:
        raise InputError("--markdown reads whole blocks, so not with --lines, --tokenized or m2")
    documents = Documents(files, encoding, by_line, markdown)
    to_terminal = output == STANDARD and sys.stdout.isatty()
    if form is Format.DIFF and not to_terminal and "@@".encode(encoding) != b"@@":
        raise InputError(f"patch cannot read {encoding}; use --in-place or --check")
    options = decoding.decoding_options(min_confidence, protect, kinds, passes, beam_size)
    total = documents.measure()
    stamps = documents.stamps() if in_place else {}
    if output != STANDARD:
        may_replace_input = len(files) == 1 and form is Format.TEXT
        check_writable(output, [protect] if may_replace_input else [protect, *files])
    pieces = documents.pieces()
    first = [] if typed else next(in_batches(pieces, lambda one: len(one.text) + 1, _BRIEF), [])
    load = partial(decoding.load_model, brief=sum(len(one.text) + 1 for one in first) < _BRIEF)
    corrector: Correcting = ByScript(load)
    if model is not None:
        corrector = load(model)
    elif server is not None:
        corrector = _connect(server, name, tls)

    corrections = correct_pieces(
        chain(first, pieces),
        lambda texts: corrector.edits(texts, tokenized=tokenized, **options),
        batch_characters=0 if typed else BATCH_CHARACTERS,
    )
    if in_place:
        with _tracked(documents.writable(corrections), total) as tracked:
            say(f"corrected {documents.rewrite(tracked, stamps):,} of {len(files):,} files")
        return
    reports: dict[Format, Callable[[Iterable[Correction]], Iterator[str]]] = {
        Format.TEXT: as_findings if check else as_text,
        Format.JSON: partial(as_json, name_files=len(files) > 1),
        Format.DIFF: as_coloured if to_terminal and not os.environ.get("NO_COLOR") else as_diff,
        Format.M2: partial(as_m2, tokenized=tokenized),
        Format.HTML: as_html,
    }
    # What takes a file's place, or patches it, has its encoding.
    if form in (Format.TEXT, Format.DIFF) and not (check or to_terminal):
        corrections = documents.writable(corrections)
    else:
        encoding = "utf-8"
    # On a terminal, results show the progress themselves, and a bar would draw over them.
    live, found = typed or to_terminal, False
    with (
        suppress(BrokenPipeError) if check else nullcontext(),
        writing(output) as destination,
        nullcontext(corrections) if live else _tracked(corrections, total) as tracked,
    ):
        # A file's name, unlike its text, need not be valid in the encoding.
        for part in codecs.iterencode(reports[form](tracked), encoding, "surrogateescape"):
            found = True
            destination.write(part)
            if live:
                destination.flush()
    if check and found:
        raise typer.Exit(1)


def _connect(address: str, name: str, tls: bool) -> Correcting:
    import_tensorflow()  # tensorflow-serving-api's messages are made of TensorFlow's.
    from keras_gec.serving import Client

    return Client(address, name, tls=tls)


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
