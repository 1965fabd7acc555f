"""Which script each line is mostly written in."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

_LINES_AT_A_TIME = 2_000
# Japanese mixes three scripts in one line.
_SAME = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "KATAKANA-HIRAGANA": "CJK", "IDEOGRAPHIC": "CJK"}


def main_scripts(lines: Sequence[str]) -> list[str]:
    """Returns for each line the script of most of its letters, such as `ARABIC`, or `""`."""
    return [
        script
        for start in range(0, len(lines), _LINES_AT_A_TIME)
        for script in _main_scripts(lines[start : start + _LINES_AT_A_TIME])
    ]


def _main_scripts(lines: Sequence[str]) -> list[str]:
    codes = np.frombuffer("".join(lines).encode("utf-32-le"), "<u4").astype(np.intp)
    seen = np.bincount(codes)
    present = np.flatnonzero(seen).tolist()
    scripts = sorted({"", *map(_script, present)})
    seen[present] = [scripts.index(_script(code)) for code in present]
    rows = np.repeat(np.arange(len(lines)) * len(scripts), [len(line) for line in lines])
    counts = np.bincount(rows + seen[codes], minlength=len(lines) * len(scripts))
    counts = counts.reshape(len(lines), len(scripts))
    counts[:, 0] = 0  # What is not a letter wins only where there is none.
    return [scripts[index] for index in counts.argmax(axis=1).tolist()]


@cache
def _script(code: int) -> str:
    if not chr(code).isalpha():
        return ""
    plain = unicodedata.normalize("NFKC", chr(code))[0]
    name = unicodedata.name(plain, "UNNAMED").split()[0]
    return _SAME.get(name, name)
