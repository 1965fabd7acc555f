import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keras_gec import Edit, InputError
from keras_gec.text.interface import MAX_TEXT_BYTES
from tests.text.rules import Rules


def test_a_string_gives_a_string_and_any_iterable_a_list():
    assert Rules().correct("teh cat") == "the cat"
    assert Rules().correct(text for text in ["teh", "", " "]) == ["the", "", " "]
    assert Rules().edits("teh") == [Edit(0, 3, "teh", "the", 0.9)]
    assert Rules().edits(("ok",)) == [[]]


def test_no_texts_never_reach_the_model():
    model = Rules()
    assert model.correct([]) == []
    assert model.correct("", tokenized=True) == ""
    assert model.calls == []


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_confidence": 0.8}, "i saw the cat"),
        ({"protect": "teh"}, "I saw teh cat"),
        ({"kinds": "case"}, "I saw teh cat"),
        ({"kinds": iter(["case", "spelling"])}, "I saw the cat"),
        ({"kinds": []}, "i saw teh cat"),
    ],
)
def test_options_choose_the_edits(options, expected):
    assert Rules().correct("i saw teh cat", **options) == expected


def test_the_model_sees_tokenized_text_as_people_write_it():
    model = Rules()
    answer = model.correct("She do n't ( um ) go .\r\nteh end but no", tokenized=True)
    assert answer == "She does n't ( um ) go .\r\nthe end , but no"
    assert model.calls == [["She don't (um) go.", "teh end but no"]]
    assert model.edits("so , i go", tokenized=True) == [Edit(5, 6, "i", "I", 0.6)]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"text": b"teh"}, TypeError, "not bytes"),
        ({"text": None}, TypeError, "not NoneType"),
        ({"text": ["a", 1]}, TypeError, r"text\[1\] must be a string"),
        ({"text": "a\ud800"}, InputError, "lone surrogate at offset 1"),
        ({"text": "é" * (MAX_TEXT_BYTES // 2 + 1)}, InputError, "4 MiB"),
        ({"protect": [None]}, TypeError, r"protect\[0\]"),
        ({"min_confidence": 1.5}, InputError, "from 0 to 1"),
        ({"min_confidence": float("nan")}, InputError, "from 0 to 1"),
        ({"min_confidence": "high"}, TypeError, "from 0 to 1"),
        ({"passes": 0}, InputError, "from 1 to 10"),
        ({"passes": 1.5}, TypeError, "whole number"),
        ({"kinds": ["grammar"]}, InputError, "choose from case"),
    ],
)
def test_a_bad_argument_is_refused_before_the_model_runs(arguments, error, message):
    model = Rules()
    with pytest.raises(error, match=message):
        model.correct(**{"text": "teh", **arguments})
    assert model.calls == []


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_tokenized_text_around_an_edit_keeps_its_bytes(text):
    text = text.replace("i", "")
    assert Rules().correct(f"teh x {text}", tokenized=True) == f"the x {text}"
