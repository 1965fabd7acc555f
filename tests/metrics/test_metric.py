import json
import subprocess
import sys

import pytest

from keras_gec import InputError
from keras_gec.data import Corpus
from keras_gec.data.m2 import parse_m2
from keras_gec.metrics import BLEU, GLEU, M2, METRICS, bootstrap
from keras_gec.metrics.breakdown import by_kind, by_length, by_type
from keras_gec.metrics.counts import Counts
from tests.text.rules import Rules

pytestmark = pytest.mark.filterwarnings("error")
every_metric = pytest.mark.parametrize("metric", METRICS.values())

ANNOTATED = parse_m2(
    [
        "S He go to teh shop every day .",
        "A 1 2|||VERB|||goes|||REQUIRED|||-NONE-|||0",
        "A 3 4|||SPELL|||the|||REQUIRED|||-NONE-|||0",
    ],
    "dev.m2",
)


@every_metric
def test_edits_and_parallel_text_serve_alike_and_the_signature_says_which_was_derived(metric):
    hypotheses = ["He go to the shop every day ."]
    annotated = metric().score(hypotheses, ANNOTATED)
    parallel = metric().score(
        hypotheses, sources=ANNOTATED.sources, references=ANNOTATED.references
    )
    assert 0 < annotated.score == parallel.score < 100
    assert ("edits:derived" in parallel.signature) == (metric is M2)
    assert ("refs:derived" in annotated.signature) == (metric is not M2)
    assert json.loads(json.dumps(annotated.to_dict()))["score"] == annotated.score


def test_edits_derived_from_untokenized_gold_treat_punctuation_as_tokens():
    gold = Corpus.from_texts(["Well i saw teh."], ["Well, I saw the!"])
    result = M2().score(["Well, i saw the."], gold)
    assert (result.correct, result.proposed, result.gold) == (2, 2, 4)
    assert "tok:words" in result.signature
    assert "tok:13a" in BLEU().score(gold.sources, gold).signature


@every_metric
def test_untokenized_output_against_tokenized_gold_gets_a_score_and_a_warning(metric):
    with pytest.warns(UserWarning, match=r"untokenized: most end like 'word\.' where dev\.m2"):
        assert metric().score(["He goes to the shop every day."], ANNOTATED).score < 100


def test_a_model_corrects_tokenized_gold_in_its_tokenized_mode():
    gold = Corpus.from_texts(["We dont know but wait ."], ["We do n't know , but wait ."])
    assert M2().score(Rules(), gold).score == 100


@pytest.mark.parametrize(
    ("hypotheses", "arguments", "message"),
    [
        ("a b", {"gold": ANNOTATED}, "one string for each source.*not a bare string"),
        ([["a", "b"]], {"gold": ANNOTATED}, r"hypotheses\[0\] is a list"),
        (["a", "b"], {"gold": ANNOTATED}, "2 hypotheses but dev.m2 has 1 sources"),
        (["a"] * 5, {"sources": ["a"] * 5, "references": [["a"] * 5] * 3}, "3 lists of 5"),
        (["a"], {"sources": ["a"], "references": "a"}, r"bare string.*\[\["),
        (["a"], {"gold": ["a"]}, r"sources=\.\.\., references="),
        ([], {"sources": [], "references": []}, "no sentences"),
    ],
)
def test_input_of_the_wrong_shape_is_an_error_that_shows_the_right_one(
    hypotheses, arguments, message
):
    with pytest.raises(InputError, match=message):
        GLEU().score(hypotheses, **arguments)


@pytest.mark.parametrize(
    "make", [lambda: M2(beta=0), lambda: M2(max_unchanged_words=-1), lambda: BLEU("spm")]
)
def test_a_bad_setting_is_an_error(make):
    with pytest.raises(InputError):
        make()


def test_breakdowns_add_up_to_the_whole():
    metric = M2()
    result = metric.score(["He go to the shop every Day ."], ANNOTATED)
    assert by_kind(result) == {"spelling": Counts(1, 1, 2), "case": Counts(0, 1, 0)}
    assert by_type(result) == {"SPELL": Counts(1, 1, 1), "VERB": Counts(0, 0, 1)}
    (band,) = by_length(metric, result, ANNOTATED).values()
    assert (band.sentences, band.score) == (1, result.score)


@every_metric
def test_the_bootstrap_tells_a_real_gain_from_chance(metric):
    wrong, right = "I saw teh dog in the park .", "I saw the dog in the park ."
    gold = Corpus.from_texts([wrong] * 60, [right] * 60)
    half = [right] * 30 + [wrong] * 30
    systems = [half, half, [wrong] * 29 + [right] * 31, [right] * 55 + [wrong] * 5]
    results = [metric().score(system, gold) for system in systems]
    estimates = first, same, alike, better = bootstrap(metric(), results, samples=200)
    assert (first.p_value, same.p_value) == (None, 1)
    assert better.p_value < 0.01 and alike.p_value > 0.5
    for result, estimate in zip(results, estimates, strict=True):
        assert estimate.interval[0] < result.score < estimate.interval[1]
    assert estimates == bootstrap(metric(), results, samples=200)


def test_the_bootstrap_refuses_results_of_different_settings():
    results = [M2(beta).score(ANNOTATED.sources, ANNOTATED) for beta in (0.5, 1)]
    with pytest.raises(InputError, match="one metric on the same gold"):
        bootstrap(M2(), results)


def test_scoring_imports_no_tensorflow_and_only_bleu_imports_sacrebleu():
    script = """
import sys
from keras_gec.metrics import METRICS
for name in "m2", "imeasure", "gleu", "bleu":
    METRICS[name]().score(["a"], sources=["b"], references=["a"])
    assert ("sacrebleu" in sys.modules) == (name == "bleu")
assert not {"tensorflow", "keras"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
