"""The prose of Markdown, and the way back from edits of that prose to edits of the file."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from keras_gec.text.edit import Edit

_FRONT_MATTER = re.compile(r"(?s)\A(---|\+\+\+)[ \t]*[\r\n].*?[\r\n](?:\1|\.\.\.)[ \t]*(?![^\r\n])")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")
_TARGET = r"\((?:[^()\\]|\\.|\((?:[^()\\]|\\.){0,200}\)){0,2000}+\)"
_LABEL = r"(?:[^\[\]\\]|\\.){0,999}+"
_INLINE = re.compile(
    # What a model reads, as it would a name, and cannot change. A bare label is a link's target.
    rf"(?P<fixed>(?<!`)(?P<ticks>`++).{{0,2000}}?(?<!`)(?P=ticks)(?!`)|\\.|&#?\w+;"
    rf"|\$\$.{{0,2000}}?\$\$|\$[^\s$][^$\n]{{0,200}}(?<!\s)\$"
    rf"|\[{_LABEL}\](?:\[\]|(?![(\[]))|<(?:\w+:|[^\s<>@]{{1,64}}@)[^\s<>]*>|\w+://[^\s<>]*"
    # What it does not see: tags, images' marks, targets and emphasis.
    rf")|<(?:code|kbd|samp|tt)\b.{{0,2000}}?</\w+>|<!--.{{0,2000}}?-->|</?[A-Za-z][^<>]{{0,2000}}>"
    rf"|\](?:{_TARGET}|\[{_LABEL}\])|!?\[|\*+|~~|(?<![^\W_])_+|_+(?![^\W_])",
    re.DOTALL,
)
_CODE, _LISTS = ("fence", "code_block"), ("bullet_list_open", "ordered_list_open")
_LINK_TEXT = re.compile(rf"\[{_LABEL}\][(\[]")
# Models learn from sentences, so they misjudge the grammar of a title unless they are this sure.
_SURE_IN_A_TITLE = 0.99
_MARKUP = re.compile(r"[*_\[\]<>`|#&~$\\!]")


@dataclass(frozen=True)
class _Run:
    """`length` characters at `start` of the prose that may change, and are at `source` in the file.

    A *fragment*, such as an item of a list, needs no capital and no full stop. A *title*, such as
    a heading, a cell or a link's text, need not be grammatical either.
    """

    start: int
    length: int
    source: int
    in_title: bool
    opens_fragment: bool = False
    closes_fragment: bool = False


@dataclass(frozen=True)
class _Block:
    """The spans of its lines, and whether a sentence need not start or end there."""

    lines: list[tuple[int, int]]
    is_title: bool
    open_start: bool
    open_end: bool


class Prose:
    """The paragraphs, headings, items and cells of some Markdown, each as a plain paragraph.

    Args:
        markdown: Whole blocks.
        opens_file: Whether they may start with front matter.

    Attributes:
        text: What a corrector reads.
    """

    def __init__(self, markdown: str, opens_file: bool = True) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._runs: list[_Run] = []
        self._fixed_edges: set[int] = set()
        for block in _blocks(markdown, opens_file):
            first = len(self._runs)
            self._read(markdown, block.lines, block.is_title)
            if self._runs[first:]:
                self._runs[first] = replace(self._runs[first], opens_fragment=block.open_start)
                self._runs[-1] = replace(self._runs[-1], closes_fragment=block.open_end)
            self._add("\n\n")
        self.text = "".join(self._parts)
        self._starts = [run.start for run in self._runs]

    def in_file(self, edits: Iterable[Edit]) -> list[Edit]:
        """Edits of `text` as edits of the Markdown, without those that could upset its markup."""
        placed = []
        for edit in edits:
            run = self._run_of(edit)
            if run and self._is_safe(edit, run):
                shift = run.source - run.start
                placed.append(replace(edit, start=edit.start + shift, end=edit.end + shift))
        return placed

    def _read(self, markdown: str, lines: list[tuple[int, int]], is_title: bool) -> None:
        content = "\n".join(markdown[start:end] for start, end in lines)
        sources = [at for start, end in lines for at in range(start, end + 1)]
        position = link_end = 0
        for mark in (*_INLINE.finditer(content), None):
            stop = mark.start() if mark else len(content)
            for part in re.compile(r"[^\n]+|\n").finditer(content, position, stop):
                if part[0] != "\n":
                    source, in_title = sources[part.start()], is_title or part.start() < link_end
                    self._runs.append(_Run(self._length, len(part[0]), source, in_title))
                self._add(part[0])
            if mark and mark["fixed"]:
                self._fixed_edges |= {self._length - 1, self._length + len(mark[0]) + 1}
                self._add(mark[0])
            elif mark and (link := _LINK_TEXT.match(content, mark.end() - 1)):
                link_end = link.end()
            position = mark.end() if mark else stop

    def _add(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)

    def _run_of(self, edit: Edit) -> _Run | None:
        last = bisect_right(self._starts, edit.start)
        # A word that is added between two runs goes before the markup, and a mark after it.
        runs = self._runs[max(last - 2, 0) : last][:: 1 if edit.replacement[-1:] == " " else -1]
        return next((run for run in runs if edit.end <= run.start + run.length), None)

    def _is_safe(self, edit: Edit, run: _Run) -> bool:
        old, new = edit.original, edit.replacement
        opens, closes = edit.start == run.start, edit.end == run.start + run.length
        # Whether a mark is markup depends on the spaces and letters beside it.
        if old and (
            (opens and _kind(old[0]) != _kind(new[:1]))
            or (closes and _kind(old[-1]) != _kind(new[-1:]))
        ):
            return False
        if (opens and run.opens_fragment and edit.kind != "spelling") or (
            closes and run.closes_fragment and edit.kind == "punctuation"
        ):
            return False
        styles = edit.kind == "case" or (not old and (opens or closes))
        unsure = edit.kind != "spelling" and edit.confidence < _SURE_IN_A_TITLE
        if run.in_title and (styles or unsure):
            return False
        # A model cannot tell what article or comma suits code.
        by_fixed = any(
            at + step in self._fixed_edges for at in (edit.start, edit.end) for step in (-1, 0, 1)
        )
        return not (_MARKUP.search(old + new) or (by_fixed and not (old.strip() and new.strip())))


def _kind(character: str) -> tuple[bool, bool, bool]:
    return bool(character), character.isspace(), character.isalpha()


def _blocks(markdown: str, opens_file: bool) -> Iterator[_Block]:
    front = _FRONT_MATTER.match(markdown) if opens_file else None
    position = front.end() if front else 0
    bounds = [line.span() for line in _LINE.finditer(markdown, position)]
    tokens = _parser().parse(markdown[position:])
    types = ["", *(token.type for token in tokens), ""]
    for index, token in enumerate(tokens):
        if token.type != "inline" or not token.content:
            continue
        lines = []
        for (start, end), line in zip(
            bounds[slice(*token.map)], token.content.split("\n"), strict=False
        ):
            found = markdown.find(line.strip(" \t"), max(start, position), end)
            if found < 0:  # The parser has taken an escape out of a table's cell.
                position = end
                break
            position = found + len(line.strip(" \t"))
            lines.append((found, position))
        else:
            is_title = types[index] != "paragraph_open"
            is_fragment = is_title or tokens[index - 1].hidden
            # A sentence may run into code or a list, and on after code.
            before, after = types[index - 1] in _CODE, types[index + 3] in (*_CODE, *_LISTS)
            yield _Block(lines, is_title, is_fragment or before, is_fragment or after)


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    # It knows where blocks are, but not where in them inline markup is.
    return MarkdownIt().enable("table").disable(["inline", "text_join"])
