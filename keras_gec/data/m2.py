"""Reading M2, the format of the CoNLL and BEA shared tasks."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike

from keras_gec.data.corpus import Annotation, Corpus, GoldEdit
from keras_gec.data.lines import read_lines
from keras_gec.errors import InputError

EDIT_START = re.compile(r"A -?\d+ -?\d+\|\|\|")
_EDIT_LINE = "A start end|||type|||correction|||REQUIRED|||-NONE-|||annotator"


@dataclass
class _Block:
    tokens: list[str]
    edits: dict[int, list[GoldEdit]] = field(default_factory=dict)


def read_m2(path: str | PathLike[str], *, strict: bool = True) -> Corpus:
    """Reads an M2 file.

    Args:
        path: The file, compressed or not.
        strict: Whether an edit outside its sentence is an error. If not, it is ignored, as the
            official scorer does, with one warning for the file.
    """
    return parse_m2(read_lines(path), str(path), strict=strict)


def parse_m2(lines: Iterable[str], name: str, *, strict: bool = True) -> Corpus:
    """Like `read_m2`, for the lines of a file that messages call `name`."""
    blocks: list[_Block] = []
    ignored, backwards = [], []
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    for index, (number, line) in enumerate(filled):
        where, words = f"{name}:{number}", line.split()
        if words[0] == "S":
            blocks.append(_Block(words[1:]))
            continue
        if words[0] != "A":
            raise InputError(f"{where}: a line of M2 starts with 'S ' or 'A ', not {line[:20]!r}")
        if not blocks:
            raise InputError(f"{where}: an edit comes before any sentence; an 'S' line is missing")
        # A blank line after edits ends a block, unless blank lines part the edits above it too.
        above = [at for at, _ in filled[max(index - 2, 0) : index]]
        if blocks[-1].edits and above[0] + 1 == above[1] < number - 1:
            raise InputError(
                f"{where}: an edit follows a blank line; delete that, or add the missing 'S' line"
            )
        annotator, edit = _parse_edit(line, where)
        edits = blocks[-1].edits.setdefault(annotator, [])
        if edit.type == "noop":
            continue
        the_edit, length = f"{where}: the edit {edit.start} {edit.end}", len(blocks[-1].tokens)
        if min(edit.start, edit.end) < 0:
            ignored.append(f"{the_edit} has a negative offset, which only a noop may have")
        elif max(edit.start, edit.end) > length:
            ignored.append(f"{the_edit} ends past its sentence of {length} tokens")
        else:
            if edit.end < edit.start:
                backwards.append(f"{the_edit} ends before it starts")
            edits.append(edit)
        if strict and (faults := ignored + backwards):
            raise InputError(faults[0])
    if not blocks:
        raise InputError(f"{name}: the corpus is empty")
    for faults, fate in (ignored, "ignored"), (backwards, "kept"):
        if faults:
            more = f" (and {len(faults) - 1} more)" if faults[1:] else ""
            warnings.warn(f"{faults[0]}{more}; {fate}, as the official scorer does", stacklevel=3)
    return _corpus(blocks, name)


def _parse_edit(line: str, where: str) -> tuple[int, GoldEdit]:
    fields = line.strip()[1:].split("|||")
    if len(fields) < 6:
        raise InputError(f"{where}: the edit has {len(fields)} of the 6 fields in {_EDIT_LINE}")
    try:
        start, end = map(int, fields[0].split())
        annotator = int(fields[5])
    except ValueError:
        raise InputError(
            f"{where}: start, end and annotator must be whole numbers in {_EDIT_LINE}"
        ) from None
    corrections = tuple("" if text == "-NONE-" else text.strip() for text in fields[2].split("||"))
    return annotator, GoldEdit(start, end, corrections, fields[1])


def _corpus(blocks: list[_Block], name: str) -> Corpus:
    annotations = tuple(
        tuple(Annotation(who, tuple(edits)) for who, edits in (block.edits or {0: []}).items())
        for block in blocks
    )
    references = tuple(
        tuple(_reference(block.tokens, annotation.edits) for annotation in entry)
        for block, entry in zip(blocks, annotations, strict=True)
    )
    sources = tuple(" ".join(block.tokens) for block in blocks)
    return Corpus(sources, references, tokenized=True, annotations=annotations, name=name)


def _reference(tokens: list[str], edits: Iterable[GoldEdit]) -> str:
    """Applies each edit's first correction once. Of two edits that overlap, the earlier wins."""
    # `UNK` in BEA and `Um` in CoNLL mark an error without correcting it.
    changes = dict.fromkeys(
        (edit.start, edit.end, edit.corrections[0])
        for edit in edits
        if edit.type != "UNK" and (edit.type != "Um" or edit.corrections[0])
    )
    corrected: list[str] = []
    position = 0
    for start, end, correction in sorted(changes, key=lambda change: change[:2]):
        if position <= start <= end:
            corrected += tokens[position:start] + correction.split()
            position = end
    return " ".join(corrected + tokens[position:])
