"""Any corpus as the gold of any metric: references from edits, and edits from references."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from operator import attrgetter

from rapidfuzz.distance import LCSseq

from keras_gec.data.corpus import Annotation, Corpus, GoldEdit
from keras_gec.text.alignment import token_edits
from keras_gec.text.edit import Edit
from keras_gec.text.tokenized import tokenize


class GoldSentence:
    """One source of a corpus with its corrections, in whichever form a metric asks for."""

    def __init__(self, corpus: Corpus, index: int) -> None:
        self.corpus, self._index = corpus, index

    @property
    def source_text(self) -> str:
        return self.corpus.sources[self._index]

    @property
    def annotations_as_given(self) -> Sequence[Annotation]:
        """Those of an M2 file, in its order."""
        return self.corpus.annotations[self._index] if self.corpus.annotations else ()

    @cached_property
    def source(self) -> list[str]:
        return self.source_text.split()

    @cached_property
    def reference_texts(self) -> Sequence[str]:
        if self.corpus.annotations is None:
            return self.corpus.references[self._index]
        return [_apply(self.source, annotation.edits) for annotation in self.annotations]

    @cached_property
    def references(self) -> list[list[str]]:
        return [text.split() for text in self.reference_texts]

    def edit_tokens(self, text: str) -> list[str]:
        """Splits a text into the tokens that `annotations` count.

        In untokenized gold a mark is a token too, or a right edit would be marked wrong for a
        comma missed beside it.
        """
        as_given = self.corpus.tokenized or self.corpus.annotations is not None
        return (text if as_given else tokenize(text)).split()

    @cached_property
    def edit_source(self) -> list[str]:
        return self.edit_tokens(self.source_text)

    @cached_property
    def annotations(self) -> list[Annotation]:
        if self.corpus.annotations is not None:
            return sorted(self.annotations_as_given, key=attrgetter("annotator"))
        return [
            Annotation(number, _derive(self.edit_source, self.edit_tokens(reference)))
            for number, reference in enumerate(self.reference_texts)
        ]


def _apply(source: list[str], edits: Sequence[GoldEdit]) -> str:
    """Makes a reference as the I-measure's converter does, which `Corpus.references` does not."""
    spans: dict[tuple[int, int], list[str]] = {}
    for edit in edits:
        spans.setdefault((edit.start, edit.end), []).extend(edit.corrections[0].split())
    tokens = source
    for (start, end), correction in sorted(spans.items(), reverse=True):
        tokens = tokens[:start] + correction + tokens[end:] or tokens
    return " ".join(tokens)


def _derive(source: list[str], reference: list[str]) -> tuple[GoldEdit, ...]:
    """Returns edits that MaxMatch can find, so that the reference itself scores well."""
    edits = token_edits(source, reference)
    kept = len(source) - sum(edit.end - edit.start for edit in edits)
    if kept < LCSseq.similarity(source, reference):
        edits = list(_edits_keeping_most(source, reference))
    return tuple(
        GoldEdit(edit.start, edit.end, (edit.replacement,), edit.kind)
        for edit in _without_opening_insertions(source, edits)
    )


def _without_opening_insertions(source: list[str], edits: list[Edit]) -> list[Edit]:
    """Joins to a neighbour each insertion before the first unchanged token.

    The official scorer misplaces those, except for a single word inserted there.
    """
    opening: list[Edit] = []
    for edit in edits:
        if edit.start != (opening[-1].end if opening else 0):
            break
        opening.append(edit)
    joined = opening[:1]
    for edit in opening[1:]:
        last = joined[-1]
        if last.original and edit.original:
            joined.append(edit)
        else:
            replacement = f"{last.replacement} {edit.replacement}".strip()
            joined[-1] = Edit(last.start, edit.end, last.original + edit.original, replacement)
    if source and joined and not joined[0].original and " " in joined[0].replacement:
        joined = [Edit(0, 1, source[0], f"{joined[0].replacement} {source[0]}")]
    return joined + edits[len(opening) :]


def _edits_keeping_most(source: list[str], reference: list[str]) -> Iterator[Edit]:
    i = j = 0
    for block in LCSseq.editops(source, reference).as_matching_blocks():
        for edit in token_edits(source[i : block.a], reference[j : block.b]):
            yield replace(edit, start=i + edit.start, end=i + edit.end)
        i, j = block.a + block.size, block.b + block.size
