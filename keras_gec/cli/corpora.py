"""A corpus on the command line: one file, or parallel ones."""

from pathlib import Path
from typing import Annotated

import typer

from keras_gec.data import Corpus, read_corpus
from keras_gec.errors import InputError

Source = Annotated[Path | None, typer.Option(metavar="FILE", help="Texts as written, one a line.")]
References = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Their corrections. Repeat it for each annotator."),
]


def read_either(
    path: Path | None,
    source: Path | None,
    references: list[Path] | None,
    name: str = "a CORPUS",
    prefix: str = "--",
) -> Corpus:
    """Reads the one form that was given. `name` and `prefix` say what the options are called."""
    if path and not source and not references:
        return read_corpus(path)
    if source and references and not path:
        return read_corpus(source, *references)
    raise InputError(f"give either {name}, or both {prefix}source and {prefix}reference")


def joined(corpora: list[Corpus]) -> Corpus:
    """One corpus of the pairs to learn from, since some parts may be tokenized and some not."""
    pairs = [pair for corpus in corpora for pair in corpus.pairs_to_learn()]
    return Corpus.from_texts(*zip(*pairs, strict=True), tokenized=False)
