import warnings
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keras_gec import InputError, metrics
from keras_gec.data.corpus import Annotation, GoldEdit
from keras_gec.data.m2 import parse_m2, read_m2


def edit(span, correction, annotator=0, type="X"):
    return f"A {span}|||{type}|||{correction}|||REQUIRED|||-NONE-|||{annotator}"


def test_annotations_keep_the_files_order_and_duplicates():
    lines = ["S a b c", edit("2 3", "x || y", 1), edit("0 1", "-NONE-"), *[edit("0 0", "z", 1)] * 2]
    corpus = parse_m2([*lines, "", "S d"], "dev.m2")
    insertion = GoldEdit(0, 0, ("z",), "X")
    assert corpus.annotations == (
        (
            Annotation(1, (GoldEdit(2, 3, ("x", "y"), "X"), insertion, insertion)),
            Annotation(0, (GoldEdit(0, 1, ("",), "X"),)),
        ),
        (Annotation(0, ()),),
    )
    assert corpus.references == (("z a b x", "b c"), ("d",))


def test_noop_and_unk_teach_no_change():
    lines = ["S a b", edit("-1 -1", "-NONE-", 0, "noop"), edit("0 1", "", 1, "UNK")]
    corpus = parse_m2(lines, "dev.m2")
    assert corpus.references == (("a b", "a b"),)
    assert [len(annotation.edits) for annotation in corpus.annotations[0]] == [0, 1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (edit("1 3", "x"), "the edit 1 3 ends past its sentence of 2 tokens"),
        (edit("-1 0", "x"), "negative offset"),
        (edit("2 1", "x"), "ends before it starts"),
        (edit("0 one", "x"), "whole numbers"),
        (edit("0 1", "x", "me"), "whole numbers"),
        ("A 0 1|||X|||x", "3 of the 6 fields"),
        ("a b", "starts with 'S ' or 'A '"),
    ],
)
def test_a_malformed_line_is_named(line, message):
    with pytest.raises(InputError, match=f"^dev.m2:2: .*{message}"):
        parse_m2(["S a b", line], "dev.m2")


def test_for_scoring_an_edit_out_of_range_only_declares_its_annotator(tmp_path):
    path = tmp_path / "dev.m2"
    path.write_text("\n".join(["S a b", edit("1 3", "x", 4), edit("5 6", "x", 4)]))
    with pytest.warns(UserWarning, match=r"dev.m2:2: .*and 1 more") as caught:
        corpus = read_m2(path, strict=False)
    assert len(caught) == 1
    assert corpus.annotations == ((Annotation(4, ()),),)


def test_edits_whose_sentence_is_lost_do_not_join_the_one_before():
    lines = ["S a b", edit("0 1", "x"), edit("1 2", "y")]
    with pytest.raises(InputError, match=r"dev.m2:5: .* missing 'S' line"):
        parse_m2([*lines, "", edit("0 0", "z")], "dev.m2")
    spaced = [part for line in lines for part in (line, "")]
    assert parse_m2(spaced, "dev.m2") == parse_m2(lines, "dev.m2")


spans = st.tuples(st.integers(-1, 4), st.integers(-1, 4)).map("{0[0]} {0[1]}".format)
lines = st.just("S a b c") | st.builds(edit, spans, st.text("x |", max_size=4)) | st.text("SA 1|")


@settings(derandomize=True, deadline=None)
@given(st.lists(lines, max_size=5), st.booleans())
def test_any_lines_give_a_corpus_or_our_own_error(lines, strict):
    with suppress(InputError), warnings.catch_warnings(action="ignore"):
        parse_m2(["S a b", *lines], "dev.m2", strict=strict).training_pairs()


VALID = "\n".join(["S a b c", edit("0 1", "x || y"), edit("-1 -1", "", 1, "noop"), "", "S d"])
damage = st.tuples(
    st.integers(0, len(VALID)),
    st.integers(0, 9),
    st.binary(max_size=3) | st.sampled_from(["\n", "|||", "9" * 5000, "²", "\x85"]).map(str.encode),
)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(damage, max_size=4), st.booleans())
def test_a_damaged_file_gives_a_corpus_that_scores_or_our_own_error(tmp_path_factory, cuts, strict):
    content, path = VALID.encode(), tmp_path_factory.getbasetemp() / "damaged.m2"
    for start, length, new in cuts:
        content = content[:start] + new + content[start + length :]
    path.write_bytes(content)
    with suppress(InputError), warnings.catch_warnings(action="ignore"):
        corpus = read_m2(path, strict=strict)
        assert 0 <= metrics.M2().score(corpus.sources, corpus).score <= 100
