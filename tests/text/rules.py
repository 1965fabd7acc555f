"""A corrector that follows a few rules, for testing what surrounds a model."""

import re

from keras_gec.text.edit import Edit
from keras_gec.text.interface import Correcting, Decoding

RULES = [
    (r"\bteh\b", "the", 0.9),
    (r"\bi\b", "I", 0.6),
    (r"\balot\b", "a lot", 0.9),
    (r"\bdont\b", "don't", 0.9),
    (r"(?<=[Ss]he )don't", "doesn't", 0.9),
    (r"(?<=\w)(?= but\b)", ",", 0.7),
    (r" um\b", "", 0.9),
]


class Rules(Correcting):
    """Applies `RULES`, and keeps the texts of each call in `calls`."""

    def __init__(self) -> None:
        self.calls: list[list[str]] = []

    def _find_edits(self, texts: list[str], decoding: Decoding) -> list[list[Edit]]:
        self.calls.append(texts)
        return [self._edits(text, decoding) for text in texts]

    def _edits(self, text: str, decoding: Decoding) -> list[Edit]:
        edits = [
            Edit(*match.span(), match[0], replacement, confidence)
            for pattern, replacement, confidence in RULES
            for match in re.finditer(pattern, text)
            if confidence >= (decoding.min_confidence or 0) and match[0] not in decoding.protect
        ]
        return sorted(edits, key=lambda edit: (edit.start, edit.end))
