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

    def tokens(self, text: str) -> list[str]:
        """Splits a text as this gold is split."""
        return (text if self.corpus.tokenized else tokenize(text)).split()

    @cached_property
    def source(self) -> list[str]:
        return self.tokens(self.corpus.sources[self._index])

    @cached_property
    def reference_texts(self) -> Sequence[str]:
        if self.corpus.annotations is None:
            return self.corpus.references[self._index]
        return [_apply(self.source, annotation.edits) for annotation in self.annotations]

    @cached_property
    def references(self) -> list[list[str]]:
        return [self.tokens(text) for text in self.reference_texts]

    @cached_property
    def annotations(self) -> list[Annotation]:
        if self.corpus.annotations is not None:
            return sorted(self.corpus.annotations[self._index], key=attrgetter("annotator"))
        return [
            Annotation(number, _derive(self.source, reference))
            for number, reference in enumerate(self.references)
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
    """Returns edits that MaxMatch can find, so that the reference itself scores full marks."""
    edits = token_edits(source, reference)
    kept = len(source) - sum(edit.end - edit.start for edit in edits)
    if kept < LCSseq.similarity(source, reference):
        edits = list(_edits_keeping_most(source, reference))
    if source and edits and edits[0].end == 0:
        # MaxMatch misplaces what follows the first word inserted before a sentence.
        first, *rest = edits
        if rest and rest[0].start == 0:
            both = f"{first.replacement} {rest[0].replacement}".strip()
            edits = [replace(rest[0], replacement=both), *rest[1:]]
        elif " " in first.replacement:
            edits = [Edit(0, 1, source[0], f"{first.replacement} {source[0]}"), *rest]
    return tuple(GoldEdit(edit.start, edit.end, (edit.replacement,), edit.kind) for edit in edits)


def _edits_keeping_most(source: list[str], reference: list[str]) -> Iterator[Edit]:
    i = j = 0
    for block in LCSseq.editops(source, reference).as_matching_blocks():
        for edit in token_edits(source[i : block.a], reference[j : block.b]):
            yield replace(edit, start=i + edit.start, end=i + edit.end)
        i, j = block.a + block.size, block.b + block.size
