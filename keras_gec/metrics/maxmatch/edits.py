"""Edits that a hypothesis proposes, and how they are matched with an annotator's."""

from collections.abc import Sequence
from dataclasses import dataclass

from keras_gec.data.corpus import GoldEdit


@dataclass(frozen=True)
class ProposedEdit:
    """The hypothesis has `correction` for the source's tokens `[start, end)`."""

    start: int
    end: int
    original: str
    correction: str

    def fits(self, gold: GoldEdit, source: Sequence[str]) -> bool:
        return (
            (self.start, self.end) == (gold.start, gold.end)
            and self.correction in gold.corrections
            and self.original == " ".join(source[gold.start : gold.end])
        )

    @property
    def only_spacing_or_case(self) -> bool:
        return self.original.replace(" ", "").lower() == self.correction.replace(" ", "").lower()


def match(
    proposed: Sequence[ProposedEdit], gold: Sequence[GoldEdit], source: Sequence[str]
) -> tuple[tuple[int, int], ...]:
    """Returns the positions in `proposed` and `gold` of each correct edit.

    As in the official scorer, a duplicated gold edit counts twice, and one that is listed before
    an edit already matched is missed.
    """
    spans: dict[tuple[int, int], list[int]] = {}
    for position, gold_edit in enumerate(gold):
        spans.setdefault((gold_edit.start, gold_edit.end), []).append(position)
    matches: list[tuple[int, int]] = []
    for number, edit in enumerate(proposed):
        for position in spans.get((edit.start, edit.end), ()):
            if (not matches or position > matches[-1][1]) and edit.fits(gold[position], source):
                matches.append((number, position))
    return tuple(matches)
