"""Reading a corpus from files whose lines correspond, QALB's `.sent` and `.cor` among them."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from keras_gec.data.cells import split_rows
from keras_gec.data.clean import corpus_form
from keras_gec.data.corpus import Corpus
from keras_gec.data.lines import read_lines, suffix_of, uncompressed
from keras_gec.errors import InputError

# QALB starts a line with its document's name or, in `.cor` files, with `S`.
_IDENTIFIER = re.compile(r"(S|(?=\S*[\d_.]\w|\S*\d)[!-~]+)(?:\s+|$)")
_CORPORA = (".m2", ".tsv", ".csv", ".jsonl")


def read_parallel(source: str | PathLike[str], references: Sequence[str | PathLike[str]]) -> Corpus:
    """Reads a file of sources and, for each annotator, a file of references."""
    lines = read_lines(source)
    names = _identifiers(lines) if suffix_of(source) == ".sent" else []
    sources = _without_identifiers(lines, names)
    annotators = []
    for path in references:
        corrections = read_lines(path)
        if (
            suffix_of(path) in _CORPORA
            and suffix_of(source) in _CORPORA
            and corpus_form(lines or [""])
        ):
            raise InputError(
                f"{source} and {path} are each a corpus, not sources and their references; "
                "read them one at a time"
            )
        own = _identifiers(corrections) if suffix_of(source) == ".sent" else []
        for number, (name, other) in enumerate(zip(names, own, strict=False), 1):
            if other not in (name, "S", "") and other in names:
                raise InputError(f"{path}:{number}: corrects {other}, but {source} has {name} here")
        corrections = _without_identifiers(corrections, own)
        if _differ_by_blanks(corrections, sources):
            del corrections[len(sources) :], sources[len(corrections) :]
        if len(corrections) != len(sources):
            raise InputError(
                f"{path} has {len(corrections)} lines but {source} has {len(sources)}; "
                "a reference needs one line per source line"
            )
        annotators.append(corrections)
    return Corpus.from_texts(sources, zip(*annotators, strict=False), name=str(source))


def corrections_beside(path: str | PathLike[str]) -> Path:
    """Returns the `.cor` file that goes with a `.sent` file."""
    wanted = uncompressed(path).with_suffix(".cor")
    for sibling in sorted(wanted.parent.iterdir()):
        plain = uncompressed(sibling)
        if plain.stem == wanted.stem and plain.suffix.lower() == ".cor":
            return sibling
    raise InputError(f"{path}: its corrections are missing; expected them in {wanted}")


def read_hypotheses(path: str | PathLike[str], gold: Corpus) -> list[str]:
    """Returns a line for each source, without the identifiers that those of QALB start with."""
    lines = read_lines(path)
    if suffix_of(path) in (".sent", ".cor"):
        lines = _without_identifiers(lines, _identifiers(lines))
    if separator := {".csv": ",", ".tsv": "\t"}.get(suffix_of(path)):
        for row in split_rows(lines, separator, str(path)):
            if "".join(row.cells[1:]).strip():
                raise InputError(
                    f"{path}:{row.line}: has several columns; save the answers alone, one a line"
                )
            lines[row.line - 1] = row.cells[0]
    if _differ_by_blanks(lines, gold.sources):
        return (lines + [""] * len(gold))[: len(gold)]
    unit = "sentence" if gold.annotations else "source line"
    raise InputError(
        f"{path} has {len(lines)} lines but {gold.name} has {len(gold)}; "
        f"a hypothesis needs one line per {unit}"
    )


def _differ_by_blanks(one: Sequence[str], other: Sequence[str]) -> bool:
    """Blank lines at the end of only one file do not disturb the lines above them."""
    return not "".join([*one[len(other) :], *other[len(one) :]]).strip()


def _identifiers(lines: list[str]) -> list[str]:
    """Returns each line's identifier or `""`, if all lines have one or most start with `S`."""
    names = [match[1] if (match := _IDENTIFIER.match(line)) else "" for line in lines]
    filled = [name for name, line in zip(names, lines, strict=True) if line.strip()]
    if all(filled):
        return names
    return [name * (name == "S") for name in names] if 2 * filled.count("S") >= len(filled) else []


def _without_identifiers(lines: list[str], names: list[str]) -> list[str]:
    if not names:
        return lines
    return [line.removeprefix(name).lstrip() for line, name in zip(lines, names, strict=True)]
