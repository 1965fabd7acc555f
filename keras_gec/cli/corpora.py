"""A corpus on the command line: one file, or parallel ones."""

from pathlib import Path

from keras_gec.data import Corpus, read_corpus
from keras_gec.errors import InputError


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
