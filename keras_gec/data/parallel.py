"""Reading a corpus from files whose lines correspond, QALB's `.sent` and `.cor` among them."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from keras_gec.data.corpus import Corpus
from keras_gec.data.lines import read_lines, uncompressed
from keras_gec.errors import InputError

# QALB starts a line with its document's name or, in `.cor` files, with `S`.
_IDENTIFIER = re.compile(r"(S|(?=\S*[\d_.]\w|\S*\d)[!-~]+)(?:\s+|$)")


def read_parallel(source: str | PathLike[str], references: Sequence[str | PathLike[str]]) -> Corpus:
    """Reads a file of sources and, for each annotator, a file of references."""
    lines = read_lines(source)
    sources = _without_identifiers(lines) if _is_sent(source) else lines
    has_identifiers = sources is not lines
    annotators = []
    for path in references:
        corrections = read_lines(path)
        # Blank lines at the end of only one file do not disturb the lines above them.
        if not "".join(corrections[len(sources) :] + sources[len(corrections) :]).strip():
            del corrections[len(sources) :], sources[len(corrections) :]
        if len(corrections) != len(sources):
            raise InputError(
                f"{path} has {len(corrections)} lines but {source} has {len(sources)}; "
                "a reference needs one line per source line"
            )
        annotators.append(_without_identifiers(corrections) if has_identifiers else corrections)
    return Corpus.from_texts(sources, zip(*annotators, strict=False), name=str(source))


def corrections_beside(path: str | PathLike[str]) -> Path:
    """Returns the `.cor` file that goes with a `.sent` file."""
    wanted = uncompressed(path).with_suffix(".cor")
    for sibling in sorted(wanted.parent.iterdir()):
        plain = uncompressed(sibling)
        if plain.stem == wanted.stem and plain.suffix.lower() == ".cor":
            return sibling
    raise InputError(f"{path}: its corrections are missing; expected them in {wanted}")


def _is_sent(path: str | PathLike[str]) -> bool:
    return uncompressed(path).suffix.lower() == ".sent"


def _without_identifiers(lines: list[str]) -> list[str]:
    """Returns the text after each line's identifier, or the same list if any line has none."""
    if all(_IDENTIFIER.match(line) for line in lines if line.strip()):
        return ["".join(line.split(maxsplit=1)[1:]) for line in lines]
    return lines
