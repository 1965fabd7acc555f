from dataclasses import astuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keras_gec.data.corpus import Corpus, GoldEdit
from keras_gec.metrics import BLEU, GLEU, M2, METRICS, IMeasure
from keras_gec.metrics.columns import align
from keras_gec.metrics.maxmatch import best_edits
from keras_gec.metrics.maxmatch.arcs import ListedArcs
from keras_gec.metrics.maxmatch.bounded import SingleAlignment
from keras_gec.metrics.maxmatch.dense import DenseArcs
from keras_gec.metrics.maxmatch.lattice import Lattice
from tests.metrics import definitions

seeded = settings(derandomize=True, deadline=None, database=None)


def words(least=0, most=6):
    # Few words make many ties, which is where scorers differ.
    return st.lists(st.sampled_from("abcd"), min_size=least, max_size=most)


@st.composite
def related_texts(draw, count):
    front, back = draw(words(most=3)), draw(words(most=3))
    return [front + draw(words(most=5)) + back for _ in range(count)]


@st.composite
def annotated_pairs(draw):
    source, hypothesis = draw(related_texts(2))
    gold = []
    for start in sorted(draw(st.lists(st.integers(0, len(source)), max_size=4))):
        end = min(start + draw(st.integers(0, 2)), len(source))
        corrections = draw(st.lists(words(most=2).map(" ".join), min_size=1, max_size=2))
        gold.append(GoldEdit(start, end, tuple(corrections), "X"))
    return source, hypothesis, gold


@st.composite
def corpora(draw):
    lines = draw(
        st.lists(st.lists(words(1).map(" ".join), min_size=3, max_size=4), min_size=1, max_size=4)
    )
    gold = Corpus.from_texts(
        [line[0] for line in lines], [line[2:] for line in lines], tokenized=True
    )
    return [line[1] for line in lines], gold


@settings(seeded, max_examples=250)
@given(annotated_pairs(), st.integers(0, 4))
def test_both_forms_of_the_arcs_give_the_edits_that_the_definition_gives(pair, max_keeps):
    source, hypothesis, gold = pair
    expected = definitions.m2_edits(source, hypothesis, gold, max_keeps)
    lattice = Lattice(source, hypothesis)
    for arcs in ListedArcs(lattice, max_keeps, 10**6), DenseArcs(lattice, max_keeps):
        (edits,) = best_edits(arcs, [gold])
        assert ([astuple(edit) for edit in edits], arcs.size) == expected


@settings(seeded, max_examples=200)
@given(annotated_pairs(), st.integers(0, 3))
def test_the_bounded_methods_edits_turn_the_source_into_the_hypothesis(pair, max_keeps):
    source, hypothesis, gold = pair
    tokens, position = [], 0
    for edit in SingleAlignment(source, hypothesis, max_keeps).edits(gold):
        assert position <= edit.start <= edit.end
        tokens += source[position : edit.start] + edit.correction.split()
        position = edit.end
    assert tokens + source[position:] == hypothesis


@settings(seeded, max_examples=120)
@given(related_texts(3))
def test_the_banded_alignment_is_the_one_that_the_whole_cube_gives(texts):
    assert align(*texts) == (definitions.columns(*texts), True)


@settings(seeded, max_examples=40)
@given(corpora())
def test_every_score_is_in_range_and_follows_from_its_statistics(case):
    hypotheses, gold = case
    for name, make in METRICS.items():
        metric = make()
        result = metric.score(hypotheses, gold)
        assert len(result.sentence_scores) == len(gold)
        assert (-100 if name == "imeasure" else 0) <= result.score <= 100 + 1e-9
        if name != "gleu" or all(len(own) == 1 for own in gold.references):
            assert metric.from_totals(result.statistics.sum(axis=0)) == pytest.approx(result.score)


@settings(seeded, max_examples=60)
@given(words(1, 8), st.lists(st.sampled_from("abcdefg"), min_size=4, unique=True))
def test_the_only_reference_gets_full_marks(source, reference):
    # MaxMatch may misplace an insertion next to a copy of itself, hence no repeated words.
    hypotheses = [" ".join(reference)]
    gold = Corpus.from_texts([" ".join(source)], hypotheses, tokenized=True)
    for metric in M2(), IMeasure(), BLEU(), GLEU():
        assert metric.score(hypotheses, gold).score == pytest.approx(100)


@settings(seeded, max_examples=40)
@given(corpora())
def test_doing_nothing_proposes_nothing_and_improves_nothing(case):
    _, gold = case
    assert M2().score(gold.sources, gold).proposed == 0
    result = IMeasure().score(gold.sources, gold)
    assert result.score == (0 if result.baseline.fn else 100)


@settings(seeded, max_examples=6)
@given(corpora(), corpora())
def test_a_score_does_not_depend_on_what_was_scored_before(first, second):
    for make in METRICS.values():
        metric = make()
        for hypotheses, gold in first, (first[1].sources, first[1]), second, first:
            assert metric.score(hypotheses, gold) == make().score(hypotheses, gold)
