from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keras_gec.text.alignment import edits_between, token_edits
from keras_gec.text.edit import apply_edits

texts = st.text("ab A,.'\n", max_size=25) | st.text(max_size=15)
tokens = st.lists(st.sampled_from(["a", "b", "ab", "A", "the", "teh", ",", "-"]), max_size=8)


@pytest.mark.parametrize(
    ("source", "reference", "expected"),
    [
        ("🎈🎈 I have a smal dog.", "🎈🎈 I have a small dog.", [(12, 16, "small")]),
        ("ذَهَبَ الى", "ذَهَبَ إلى", [(7, 10, "إلى")]),
        ("yes but", "yes, but", [(3, 3, ",")]),
        ("to shop", "to the shop", [(2, 2, " the")]),
        ("to the shop", "to shop", [(2, 6, "")]),
        ("word , and", "word, and", [(4, 5, "")]),
        ("i has alot", "I have a lot", [(0, 1, "I"), (2, 5, "have"), (6, 10, "a lot")]),
    ],
)
def test_edits_cover_whole_words_or_marks(source, reference, expected):
    assert [(e.start, e.end, e.replacement) for e in edits_between(source, reference)] == expected


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("he go scool", "he goes to school", [(1, 2, "goes"), (2, 2, "to"), (2, 3, "school")]),
        ("some times i go", "sometimes I go", [(0, 2, "sometimes"), (2, 3, "I")]),
        ("an e - mail", "an email", [(1, 4, "email")]),
        ("و الاثار هنا", "والآثار هنا", [(0, 2, "والآثار")]),
        ("I dont go", "I do n't go", [(1, 2, "do n't")]),
        ("to the recieve it", "to receive it", [(1, 2, ""), (2, 3, "receive")]),
        ("go shop", "go to the shop", [(1, 1, "to the")]),
        ("", "", []),
    ],
)
def test_token_edits_pair_words_and_keep_merges_whole(source, target, expected):
    edits = token_edits(source.split(), target.split())
    assert [(e.start, e.end, e.replacement) for e in edits] == expected


def test_a_long_text_gets_only_its_real_edits():
    source = "".join(f"Line {n} is {'teh' if n % 100 == 0 else 'the'} one. " for n in range(5000))
    edits = edits_between(source, source.replace("teh", "the"))
    assert [edit.original for edit in edits] == ["teh"] * 50


def test_long_unrelated_texts_align():
    source, reference = (" ".join(f"{stem}{n}" for n in range(3000)) for stem in "ab")
    assert apply_edits(source, edits_between(source, reference)) == reference


@settings(derandomize=True, deadline=None)
@given(texts, texts)
def test_applying_the_edits_gives_the_reference(source, reference):
    edits = edits_between(source, reference)
    assert apply_edits(source, edits) == reference
    assert all(source[e.start : e.end] == e.original != e.replacement for e in edits)
    assert all(one.end <= other.start for one, other in pairwise(edits))


@settings(derandomize=True, deadline=None)
@given(tokens, tokens)
def test_applying_token_edits_gives_the_target(source, target):
    result = list(source)
    for edit in reversed(token_edits(source, target)):
        result[edit.start : edit.end] = edit.replacement.split()
    assert result == target
