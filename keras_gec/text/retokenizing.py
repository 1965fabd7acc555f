"""Carrying edits from detokenized text back to the tokenized line that it came from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from keras_gec.text.alignment import token_edits
from keras_gec.text.edit import Edit, apply_edits
from keras_gec.text.tokenized import lay_out
from keras_gec.text.words import is_word, token_spans

_NEW = -1


class TokenizedLine:
    """A tokenized line, and in `text` the same line as people write it."""

    def __init__(self, line: str) -> None:
        self._line = line
        self._tokens = line.split()
        self.text, self._spans = lay_out(self._tokens)

    def carry_back(self, edits: Sequence[Edit]) -> list[Edit]:
        """Turns edits of `text` into edits of whole tokens of the line.

        Other tokens keep their bytes. A change to the spaces around a mark cannot show in
        tokenized text, and is dropped.
        """
        if not self._tokens or not edits:
            return []
        changes = []
        for first, last, group in self._groups(edits):
            confidence = min(edit.confidence for edit in group)
            changes += [
                replace(edit, start=first + edit.start, end=first + edit.end, confidence=confidence)
                for edit in token_edits(self._tokens[first:last], self._edited(first, last, group))
            ]
        return list(self._in_characters(changes))

    def _groups(self, edits: Sequence[Edit]) -> list[tuple[int, int, list[Edit]]]:
        """Gathers the edits that touch the same tokens, with the range of those tokens."""
        groups: list[tuple[int, int, list[Edit]]] = []
        for edit in edits:
            first = bisect_left(self._spans, edit.start, key=lambda span: span[1])
            last = bisect_right(self._spans, edit.end, key=lambda span: span[0])
            group: list[Edit] = []
            if groups and first < groups[-1][1]:
                first, _, group = groups.pop()
            group.append(edit)
            groups.append((first, last, group))
        return groups

    def _edited(self, first: int, last: int, edits: list[Edit]) -> list[str]:
        """Returns what the tokens `[first, last)` become."""
        offset, limit = self._spans[first][0], self._spans[last - 1][1]
        edits = [replace(edit, start=edit.start - offset, end=edit.end - offset) for edit in edits]
        text = apply_edits(self.text[offset:limit], edits)
        owners = [_NEW] * (limit - offset)  # For each character, the token that it came from.
        for index, (start, end) in enumerate(self._spans[first:last], first):
            owners[start - offset : end - offset] = [index] * (end - start)
        for edit in reversed(edits):
            # A word that is only a part of its token, as in `etc.`, stays a part of it.
            owner = owners[edit.start] if is_word(edit.original) else _NEW
            whole = owner == _NEW or len(self._tokens[owner]) <= edit.end - edit.start
            inside = not whole and owners[edit.end - 1] == owner and is_word(edit.replacement)
            owners[edit.start : edit.end] = [owner if inside else _NEW] * len(edit.replacement)

        starts = {start for start, _ in token_spans(text)}
        treebank = "``" in self._line or "''" in self._line
        pieces = []
        for i, (character, owner) in enumerate(zip(text, owners, strict=True)):
            previous = owners[i - 1] if i else _NEW
            if _NEW in (owner, previous):
                cut = i in starts
            else:  # Between characters that were there before, the line's own cuts hold.
                cut = owner != previous and (i in starts or not is_word(text[i - 1 : i + 1]))
            if owner != _NEW and self._spans[owner][1] - self._spans[owner][0] == 1:
                character = self._tokens[owner]  # `-LRB-` again, where the text has `(`.
            elif owner == _NEW and character == '"' and treebank:
                character = "''" if text[i - 1 : i].strip() else "``"
            pieces.append(" " * cut + character)
        return "".join(pieces).split()

    def _in_characters(self, changes: list[Edit]) -> Iterator[Edit]:
        """Turns offsets in tokens into offsets in the line, keeping one space between tokens."""
        spans = [match.span() for match in re.finditer(r"\S+", self._line)]
        starts = [start for start, _ in spans] + [spans[-1][1]]
        front = 0  # The tokens before this one are all deleted, so it has no space before it.
        for change in changes:
            i, j, new = change.start, change.end, change.replacement
            if i < j and new:
                start, end = starts[i], spans[j - 1][1]
            elif i == front:
                start, end = starts[i], starts[j]
                new += " " if new and j < len(spans) else ""
            else:
                start, end = spans[i - 1][1], spans[j - 1][1]
                new = new and f" {new}"
            front = j if i == front and not new else -1
            yield Edit(start, end, self._line[start:end], new, change.confidence)
