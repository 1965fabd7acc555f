"""`keras-gec inspect`."""

from pathlib import Path
from typing import Annotated

import typer

from keras_gec.cli.progress import progress
from keras_gec.data import read_corpus
from keras_gec.data.summary import summarize
from keras_gec.errors import InputError
from keras_gec.reports.corpus import describe


def inspect(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="CORPUS", help="An M2, TSV, CSV, JSON lines or QALB .sent file."),
    ] = None,
    source: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Texts as written, one a line.")
    ] = None,
    reference: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Their corrections. Repeat it for each annotator."),
    ] = None,
) -> None:
    """Show a corpus's sizes, error rate and kinds of edit."""
    if path and not source and not reference:
        corpus = read_corpus(path)
    elif source and reference and not path:
        corpus = read_corpus(source, *reference)
    else:
        raise InputError("give either a CORPUS, or both --source and --reference")
    training = corpus.training_pairs()
    with progress("aligning", len(training.pairs)) as update:
        summary = summarize(training, update)
    print(describe(corpus, training, summary))
