"""The tags that turn a source's words into its reference's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np
from rapidfuzz.distance import Prefix

from keras_gec.data.inflections import inflections
from keras_gec.inference.characters import Kind
from keras_gec.inference.view import read_words
from keras_gec.inference.word_tags import (
    DELETE,
    ENDING,
    FORM,
    REPLACE,
    SAME_CASE,
    SWAP,
    Tagset,
    WordTag,
)
from keras_gec.inference.words import CURLY, Case, Words
from keras_gec.text.alignment import Link, align
from keras_gec.text.characters import flatten

_SHORTEST_STEM, _LONGEST_ENDING = 3, 4
_LONGEST_GAP = 24
# A tag that fewer words need is not learned.
_FEWEST_USES = 3
# Forms that are alike in most words are one tag, so a network need not know a word's class.
_ALIKE = {"-s": ("plural", "third"), "stem": ("base", "singular")}

TagT = TypeVar("TagT")


class Token(NamedTuple):
    text: str
    case: int
    spaced: bool
    is_word: bool


@dataclass
class Label:
    """What a word needs.

    Attributes:
        tags: Those that would mend it, the most general first; `None` if it stays.
        gap: What the gap before it becomes; `None` if it stays.
        case: The case that it gets.
    """

    tags: list[WordTag] | None = None
    gap: str | None = None
    case: int = SAME_CASE


def labels_of(
    sources: Words, references: Sequence[str], forms: dict[str, dict[str, str]]
) -> dict[int, Label]:
    """The labels of the words of `sources` that need any, by their index."""
    labels: dict[int, Label] = {}
    first = 1
    for source, reference in zip(
        _texts(sources), _texts(read_words(flatten(references))), strict=True
    ):
        if source != reference:
            own = _label(source, reference, forms)
            labels |= {first + index: label for index, label in own.items() if label != Label()}
        first += len(source)
    return labels


def grown(
    tagset: Tagset, sources: Sequence[str], references: Sequence[str], words: int, tags: int
) -> Tagset:
    """The tagset with the texts' characters and words, and the tags that they most need."""
    plain = str.maketrans(CURLY)
    correct = [text.translate(plain) for text in references]
    known = tagset.known.grown([], correct, words)
    known = replace(known, characters=known.grown(sources, correct, 0).characters)
    forms = _forms(set(known.words)) | tagset.forms
    labels = labels_of(read_words(flatten(sources)), references, forms).values()
    wanted = [label.tags for label in labels if label.tags]
    possible = Counter(tag for options in wanted for tag in options)
    # Each word votes for the tag of most use that mends it, or for a form if it has one.
    votes = Counter(
        options[0] if options[0].kind == FORM else max(options, key=possible.__getitem__)
        for options in wanted
        if not any(tag in tagset.words for tag in options[:1])
    )
    gaps = Counter(
        label.gap for label in labels if label.gap is not None and len(label.gap) <= _LONGEST_GAP
    )
    word_tags = _extended(tagset.words, votes, tags)
    used = {tag.new: forms[tag.new] for tag in word_tags if tag.kind == FORM}
    return Tagset(known, word_tags, _extended(tagset.gaps, gaps, tags), used)


def _extended(old: tuple[TagT, ...], counts: Counter[TagT], most: int) -> tuple[TagT, ...]:
    new = (tag for tag, uses in counts.most_common(most) if uses >= _FEWEST_USES)
    return tuple(dict.fromkeys([*old, *new]))


def _forms(known: set[str]) -> dict[str, dict[str, str]]:
    tables = {
        name: {word: form for word, form in table.items() if word != form and form in known}
        for name, table in inflections().items()
    }
    return {name: tables[other] | tables[one] for name, (one, other) in _ALIKE.items()} | tables


def _texts(words: Words) -> Iterator[list[Token]]:
    """Each text's words, and then the edge that ends it."""
    texts = [text.decode() for text in words.text.numpy()]
    fields = (np.asarray(field).tolist() for field in (words.case, words.spaced, words.is_word))
    tokens = list(map(Token, texts, *fields))
    edges = np.flatnonzero(np.asarray(words.kind) == Kind.PARAGRAPH_BREAK).tolist()
    return (tokens[start + 1 : end + 1] for start, end in pairwise(edges))


def _label(
    source: list[Token], target: list[Token], forms: dict[str, dict[str, str]]
) -> dict[int, Label]:
    labels: dict[int, Label] = {}
    old, new = ([token.text.lower() for token in side[:-1]] for side in (source, target))
    old_pairs, new_pairs = set(pairwise(old)), set(pairwise(new))
    swapped: set[int] = set()
    for i, pair in enumerate(list(pairwise(old))):
        turned = pair[::-1] in new_pairs and pair[::-1] not in old_pairs and pair not in new_pairs
        if turned and source[i].is_word and source[i + 1].is_word and i not in swapped:
            old[i : i + 2] = pair[::-1]
            labels[i] = Label([WordTag(SWAP)])
            swapped |= {i, i + 1}

    position = first = 0
    for link in [*align(old, new), Link(len(old), len(old) + 1, len(new), len(new) + 1)]:
        gap = _written(target[first : link.first]) + " " * target[link.first].spaced
        for i in range(position, link.start):
            labels[i] = Label([WordTag(DELETE)])
        if position == link.start:
            if gap != " " * source[position].spaced:
                labels.setdefault(position, Label()).gap = gap
        elif gap.strip():
            at = position if source[position].is_word else link.start
            labels.setdefault(at, Label()).gap = gap
        if link.start not in swapped:
            label = labels.setdefault(link.start, Label())
            written, meant = source[link.start : link.end], target[link.first : link.last]
            if len(written) == 1:
                _label_word(label, written[0], meant, forms)
            elif "".join(old[link.start : link.end]) == new[link.first]:
                labels |= {i: Label(gap="") for i in range(link.start + 1, link.end)}
            else:
                label.tags = []
        position, first = link.end, link.last
    return labels


def _label_word(
    label: Label, written: Token, meant: list[Token], forms: dict[str, dict[str, str]]
) -> None:
    if meant[0].case not in (written.case, Case.MIXED):
        label.case = 1 + meant[0].case
    old, new = written.text.lower(), _written(meant).lstrip(" ").lower()
    if old == new:
        return
    label.tags = [WordTag(FORM, "", name) for name, table in forms.items() if table.get(old) == new]
    label.tags.append(WordTag(REPLACE, "", new))
    stem = Prefix.similarity(old, new)
    if stem >= _SHORTEST_STEM and max(len(old), len(new)) - stem <= _LONGEST_ENDING:
        label.tags.append(WordTag(ENDING, old[stem:], new[stem:]))


def _written(tokens: list[Token]) -> str:
    return "".join(" " * token.spaced + token.text for token in tokens)
