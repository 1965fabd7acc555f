"""The prose of Markdown, and the way back from edits of that prose to edits of the file."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace

from keras_gec.documents.blocks import blocks_of
from keras_gec.text.edit import Edit

_QUOTED = r""""[^"]{0,999}+"|'[^']{0,999}+'"""
_TARGET = rf"\((?:\s(?:{_QUOTED})|[^()\\]|\\.|\((?:[^()\\]|\\.){{0,200}}\)){{0,2000}}+\)"
_LABEL = r"(?:[^\[\]\\]|\\.){0,999}+"
_INLINE = re.compile(
    # What a model reads, as it would a name, and cannot change. A bare label is a link's target.
    rf"(?P<fixed>(?<!`)(?P<ticks>`++).{{0,2000}}?(?<!`)(?P=ticks)(?!`)|\\\(.{{0,200}}?\\\)|\\."
    rf"|&#?\w++;|\$\$.{{0,2000}}?\$\$|\$[^\s$][^$\n]{{0,200}}(?<!\s)\$(?!\d)|\{{[{{%][^{{}}]{{0,999}}+\}}\}}?"
    rf"|\[{_LABEL}\](?:\[\]|(?![(\[]))|<(?:\w++:|[^\s<>@]{{1,64}}@)[^\s<>]*+>|\b\w++://[^\s<>]*"
    # What it does not see: tags, images' marks, targets and emphasis.
    rf")|<(?P<tag>code|kbd|samp|tt|var)\b.{{0,2000}}?</(?P=tag)>|<!--.{{0,2000}}?-->"
    rf"|</?[A-Za-z](?:=\s?(?:{_QUOTED})|[^<>]){{0,2000}}+>"
    rf"|\](?:{_TARGET}|\[{_LABEL}\])|!?\[|\*+|~~|(?<![^\W_])_+|_++(?![^\W_])",
    re.DOTALL,
)
_LINE_BREAK = re.compile(r"(?i)<br\b")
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
        for block in blocks_of(markdown, opens_file):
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
                shift, new = run.source - run.start, edit.replacement
                opens = edit.start == run.start and (run.opens_fragment or run.in_title)
                if opens and edit.original[:1].islower():
                    new = new[:1].lower() + new[1:]
                placed.append(
                    Edit(edit.start + shift, edit.end + shift, edit.original, new, edit.confidence)
                )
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
            elif mark and _LINE_BREAK.match(mark[0]):
                self._add("\n")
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
