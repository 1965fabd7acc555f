"""Reading a list of words and phrases, as typed or as a spreadsheet saves it."""

import csv
import re
from os import PathLike

from keras_gec.data.cells import SEPARATORS, split_rows
from keras_gec.data.lines import read_lines
from keras_gec.errors import InputError

_HEADER = re.compile(r"(?i)\s*(protected[ _-])?(word|term|phrase|الكلمة|كلمة)s?\s*")
_LINES_TO_HEADER = 20


def read_word_list(path: str | PathLike[str]) -> list[str]:
    """Reads one entry a line, or the column `word` or `term` of a table.

    A line that starts with `#` and a space is a comment.
    """
    name = str(path)
    lines = [
        "" if re.match(r"#+(\s|$)|sep=.$", line) else line.rstrip() for line in read_lines(path)
    ]
    filled = [index for index, line in enumerate(lines) if line]
    for index in filled[:_LINES_TO_HEADER]:
        for separator in SEPARATORS:
            cells = next(csv.reader([lines[index][:10_000]], delimiter=separator))
            named = [at for at, cell in enumerate(cells) if _HEADER.fullmatch(cell)]
            if len(named) == 1 and sum(map(bool, cells)) > 1:
                rows = split_rows([""] * (index + 1) + lines[index + 1 :], separator, name)
                return _filled(["".join(row.cells[named[0] :][:1]) for row in rows])
    entries = _filled([_entry(lines[index], f"{name}:{index + 1}") for index in filled])
    # Only titles stand above a header. They may be phrases of the list, so they stay in it.
    top = next((at for at, entry in enumerate(entries) if " " not in entry), 0)
    return [entry for at, entry in enumerate(entries) if at != top or not _HEADER.fullmatch(entry)]


def _entry(line: str, where: str) -> str:
    entry = line.strip("".join(SEPARATORS) + " ")
    if quoted := re.fullmatch(r'"((?:[^"]|"")*+)"', entry):
        return quoted[1].replace('""', '"')
    if mark := re.search(r"[\t;|]|(?<!\d),|,(?!\d{3}\b)", entry):
        raise InputError(
            f"{where}: a {SEPARATORS[mark[0]]} divides the line; write one word a line, put a "
            "phrase in quotes, or add a header that names the column 'word'"
        )
    return entry


def _filled(entries: list[str]) -> list[str]:
    return [entry.strip() for entry in entries if entry.strip()]
