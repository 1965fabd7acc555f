"""Corrections as a unified diff."""

import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path
from tempfile import SpooledTemporaryFile

from keras_gec.documents.correction import Correction
from keras_gec.files import real

_CONTEXT = 3
_HUNK_IN_MEMORY = 2**20

_LinePair = tuple[str, str]


def as_diff(corrections: Iterable[Correction]) -> Iterator[str]:
    """Yields a patch for `patch -p0`, in which each changed line is followed by its correction.

    `difflib` needs whole files in memory. Edits keep line breaks, so lines pair up as they come.
    """
    for file, group in groupby(corrections, key=lambda correction: correction.piece.file):
        hunks = _hunks(_line_pairs(group))
        if first := next(hunks, None):
            name = _name(file)
            yield f"--- {name}\n+++ {name}\n{first}"
            yield from hunks


def _name(file: str) -> str:
    """As `patch` wants it: neither an absolute path nor a link, in the file system's bytes."""
    path, here = real(file), Path.cwd()
    if path.is_relative_to(here):
        file = str(path.relative_to(here))
    else:
        logging.getLogger("keras_gec").warning(
            f"{file}: is outside the current folder, so patch will refuse it"
        )
    # The tab tells it where a name ends.
    return os.fsencode(file).decode("ascii", "surrogateescape") + "\t" * (" " in file)


def _line_pairs(corrections: Iterable[Correction]) -> Iterator[_LinePair]:
    """For `patch`, only LF ends a line, so one may go on in the next piece."""
    old_rest = new_rest = ""
    for correction in corrections:
        piece = correction.piece
        *old, old_rest = (old_rest + piece.around(piece.text)).split("\n")
        *new, new_rest = (new_rest + piece.around(correction.corrected)).split("\n")
        yield from ((a + "\n", b + "\n") for a, b in zip(old, new, strict=True))
    if old_rest or new_rest:
        yield old_rest, new_rest


def _hunks(pairs: Iterator[_LinePair]) -> Iterator[str]:
    context: deque[str] = deque(maxlen=_CONTEXT)
    lines_read = 0
    for old, new in pairs:
        if old == new:
            context.append(old)
            lines_read += 1
            continue
        start = lines_read - len(context) + 1
        head = [(line, line) for line in context] + [(old, new)]
        rest: list[str] = []
        old_count = new_count = 0
        # A hunk's size comes before its lines, and it is the whole file if every line changes.
        with SpooledTemporaryFile(_HUNK_IN_MEMORY, "w+", encoding="utf-8", newline="\n") as body:
            for before, after in chain(head, _rest_of_hunk(pairs, rest)):
                marked = [(" ", before)] if before == after else [("-", before), ("+", after)]
                body.write("".join(_marked(mark, line) for mark, line in marked if line))
                old_count += bool(before)
                new_count += bool(after)
            yield f"@@ -{start},{old_count} +{start - (not new_count)},{new_count} @@\n"
            body.seek(0)
            yield from body
        context = deque(rest, maxlen=_CONTEXT)
        lines_read = start - 1 + old_count + len(rest)


def _rest_of_hunk(pairs: Iterator[_LinePair], unchanged: list[str]) -> Iterator[_LinePair]:
    """Yields pairs up to the hunk's end, and leaves in `unchanged` the lines read beyond it."""
    for old, new in pairs:
        if old != new:
            yield from [*((line, line) for line in unchanged), (old, new)]
            unchanged.clear()
            continue
        unchanged.append(old)
        if len(unchanged) > 2 * _CONTEXT:
            break
    yield from ((line, line) for line in unchanged[:_CONTEXT])
    del unchanged[:_CONTEXT]


def _marked(mark: str, line: str) -> str:
    return mark + line + ("" if line.endswith("\n") else "\n\\ No newline at end of file\n")
