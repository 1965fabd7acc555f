"""What half-trained models write must not hang a scorer. `benchmarks/scorers.py` has the times."""

import random

import pytest

from keras_gec.data.corpus import Annotation, Corpus, GoldEdit
from keras_gec.metrics import M2, IMeasure

pytestmark = pytest.mark.filterwarnings("error")


def essay(length):
    """A source with an error in every tenth word, and its correction."""
    reference = [f"w{k}" for k in random.Random(0).choices(range(length), k=length)]
    return [f"{word}x" if k % 10 == 5 else word for k, word in enumerate(reference)], reference


def gold_of(source, reference):
    return Corpus.from_texts([" ".join(source)], [" ".join(reference)], tokenized=True)


def test_a_phrase_repeated_60_times_is_scored_exactly():
    source, reference = essay(18)
    result = M2().score([" ".join(reference[:7] + list("abcd") * 60)], gold_of(source, reference))
    assert (result.correct, result.proposed, result.gold, result.inexact) == (1, 2, 2, 0)


def test_an_essay_answered_by_a_long_loop_is_counted_and_keeps_its_right_edits():
    source, reference = essay(400)
    hypotheses = [" ".join(reference[:100] + list("abcd") * 500)]
    with pytest.warns(UserWarning, match="m2: 1 of 1 sentences .* bounded"):
        result = M2().score(hypotheses, gold_of(source, reference))
    assert (result.correct, result.proposed, result.gold, result.inexact) == (10, 11, 40, 1)
    assert result.to_dict()["inexact"] == 1

    result = IMeasure().score(hypotheses, gold_of(source, reference))
    assert (result.correction.tp, result.inexact) == (10, 0)


def test_a_loop_at_a_gold_insertion_is_bounded():
    annotation = Annotation(0, (GoldEdit(1, 1, (",",), "M"),))
    gold = Corpus(("so yes",), (("so , yes",),), True, ((annotation,),))
    with pytest.warns(UserWarning, match="bounded"):
        assert M2().score(["so " + ", " * 1000 + "yes"], gold).correct == 1


@pytest.mark.parametrize("metric", [M2, IMeasure])
def test_a_document_too_long_for_any_table_is_scored_in_bounded_work(metric):
    source, reference = essay(5000)
    with pytest.warns(UserWarning, match="1 of 1 sentences"):
        result = metric().score([" ".join(reference)], gold_of(source, reference))
    assert (result.score, result.inexact) == (100, 1)


def test_three_unrelated_essays_are_aligned_with_every_token_counted():
    source, hypothesis, reference = (
        [f"{c}{k}" for k in range(n)] for c, n in (("s", 150), ("h", 600), ("r", 400))
    )
    with pytest.warns(UserWarning, match="imeasure: 1 of 1 sentences"):
        result = IMeasure().score([" ".join(hypothesis)], gold_of(source, reference))
    assert result.detection.tp + result.detection.fp == 600
