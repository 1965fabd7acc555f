"""Choosing a preset for each paragraph."""

import logging
import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cache

from keras_gec.text.edit import Edit
from keras_gec.text.interface import Correcting, Decoding

_PRESETS = {"LATIN": "en", "ARABIC": "ar"}
_BREAK = re.compile(r"\n[^\S\n]*\n\s*")


class ByScript(Correcting):
    """Gives each paragraph to the preset for most of its letters, loaded when first needed."""

    def __init__(self, load: Callable[[str], Correcting]) -> None:
        self._load = cache(load)
        self._warned = False

    def _find_edits(self, texts: list[str], decoding: Decoding) -> list[list[Edit]]:
        from keras_gec.data.scripts import main_scripts

        starts = [[0, *(found.end() for found in _BREAK.finditer(text))] for text in texts]
        paragraphs = [
            text[start:end]
            for text, own in zip(texts, starts, strict=True)
            for start, end in zip(own, [*own[1:], None], strict=True)
        ]
        every = main_scripts(paragraphs)
        self._warn_of(set(every) - {"", *_PRESETS})
        remaining = iter(every)
        scripts = [[next(remaining) for _ in own] for own in starts]
        found: list[list[Edit]] = [[] for _ in texts]
        for script, preset in _PRESETS.items():
            # A preset sees whole texts, since a fenced block may span paragraphs.
            if rows := [row for row, own in enumerate(scripts) if script in own]:
                answers = self._load(preset)._find_edits([texts[row] for row in rows], decoding)
                for row, edits in zip(rows, answers, strict=True):
                    found[row] += [
                        edit
                        for edit in edits
                        if scripts[row][bisect_right(starts[row], edit.start) - 1] == script
                    ]
        return [sorted(edits, key=lambda edit: edit.start) for edits in found]

    def _warn_of(self, scripts: set[str]) -> None:
        if scripts and not self._warned:
            self._warned = True
            logging.getLogger("keras_gec").warning(
                f"no preset reads {min(scripts).capitalize()} script, so that text stays as it is; "
                "give -m with a model of your own"
            )
