"""The values in `golden/` come from the official scorers. See its README."""

import json
from dataclasses import astuple, dataclass
from pathlib import Path

import pytest

from keras_gec.data.corpus import Corpus
from keras_gec.data.lines import read_lines
from keras_gec.data.m2 import parse_m2
from keras_gec.metrics import BLEU, GLEU, M2, IMeasure

GOLDEN = Path(__file__).parent / "golden"
pytestmark = pytest.mark.filterwarnings("ignore:.*(look untokenized|official scorer does)")


@dataclass
class Suite:
    sources: list[str]
    hypotheses: list[str]
    references: list[list[str]]
    m2_lines: list[str]
    expected: dict

    @classmethod
    def read(cls, folder, hypothesis="hypothesis.txt"):
        expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
        return cls(
            list(read_lines(folder / "source.txt")),
            list(read_lines(folder / hypothesis)),
            [list(read_lines(folder / name)) for name in expected["references"]],
            list(read_lines(folder / "gold.m2")) if (folder / "gold.m2").exists() else [],
            expected["results"][hypothesis],
        )

    def annotated(self, lines=None):
        gold = parse_m2(self.m2_lines, "gold.m2", strict=False)
        return Corpus(gold.sources[:lines], gold.references[:lines], True, gold.annotations[:lines])

    def parallel(self):
        return Corpus.from_texts(self.sources, zip(*self.references, strict=True))


def close(expected, scale=100):
    """Equal to 1e-9 once times 100, as our scores are."""
    scaled = [scale * x for x in expected] if isinstance(expected, list) else scale * expected
    return pytest.approx(scaled, abs=1e-9, rel=0)


def check_m2(suite):
    gold = suite.annotated()
    for expected in suite.expected["m2"]:
        result = M2(**expected["options"]).score(suite.hypotheses, gold)
        found = [[own.annotator, *astuple(own.counts)] for own in result.sentences]
        assert found == expected["sentences"]
        if "edits" in expected:
            edits = [[list(astuple(edit)) for edit in own.proposed] for own in result.sentences]
            assert edits == expected["edits"]
        for count in "correct", "proposed", "gold":
            assert getattr(result, count) == expected[count]
        parts = [result.precision, result.recall, result.score]
        assert parts == close([expected["precision"], expected["recall"], expected["f"]])
        assert result.inexact == 0


def check_imeasure(suite):
    expected = suite.expected["imeasure"]
    lines = expected["lines"]
    result = IMeasure().score(suite.hypotheses[:lines], suite.annotated(lines))
    found = [[[*own.detection], [*own.correction], [*own.baseline]] for own in result.sentences]
    assert found == expected["sentences"]
    names = {"f": "f1", "acc": "accuracy", "wacc": "weighted_accuracy", "i": "improvement"}
    for aspect in "detection", "correction", "baseline":
        for name, value in expected[aspect].items():
            ours = result.to_dict()[aspect][names.get(name, name)]
            assert ours == (value if name in ("tp", "tn", "fp", "fn", "fpn") else close(value))
    assert result.score == close(expected["correction"]["i"])
    assert result.inexact == 0


def check_gleu(suite):
    expected = suite.expected["gleu"]
    result = GLEU().score(suite.hypotheses, suite.parallel())
    assert [result.score, result.std] == close([expected["mean"], expected["std"]])
    assert result.interval == (expected["ci95"] and close(expected["ci95"]))
    assert result.sentence_scores == close(expected["sentences"])
    for references, sums in zip(suite.references, expected["stats_by_ref"], strict=True):
        gold = Corpus.from_texts(suite.sources, references)
        assert GLEU().score(suite.hypotheses, gold).statistics.sum(axis=0).tolist() == sums


def check_bleu(suite):
    for tokenizer, expected in suite.expected["bleu"].items():
        result = BLEU(tokenizer).score(suite.hypotheses, suite.parallel())
        assert result.score == close(expected["score"], scale=1)
        assert result.hypothesis_length == expected["hyp_len"]
        assert result.reference_length == expected["ref_len"]
        assert [[*result.counts], [*result.totals]] == [expected["counts"], expected["totals"]]
        if "sentences" in expected:
            assert result.sentence_scores == close(expected["sentences"], scale=1)


CHECKS = {"m2": check_m2, "imeasure": check_imeasure, "gleu": check_gleu, "bleu": check_bleu}
SUITES = {
    folder.name: Suite.read(folder)
    for folder in [GOLDEN / "synthetic", *sorted((GOLDEN / "stress").iterdir())]
} | {
    case["name"]: Suite(
        case["source"],
        case["hypothesis"],
        case["references"],
        case["gold_m2"].split("\n"),
        case["expected"],
    )
    for case in map(json.loads, read_lines(GOLDEN / "edge" / "cases.jsonl"))
}


@pytest.mark.parametrize(
    ("name", "metric"), [(name, metric) for name in SUITES for metric in SUITES[name].expected]
)
def test_scores_equal_the_official_ones(name, metric):
    CHECKS[metric](SUITES[name])


@pytest.mark.parametrize(
    ("name", "hypothesis"),
    [
        ("cweb-s-dev", "hypothesis.txt"),
        ("zaebuc-ar-dev", "hypothesis.txt"),
        ("jfleg-dev", "hypothesis-source.txt"),
        ("jfleg-dev", "hypothesis-spellchecked.txt"),
        ("jfleg-dev", "hypothesis-ref0.txt"),
    ],
)
def test_scores_on_real_corpora_equal_the_official_ones(data_dir, name, hypothesis):
    folder = data_dir.parent / "scoring" / "golden" / "real" / name
    if not folder.is_dir():
        pytest.skip(f"{folder} is missing; its licence keeps it out of the repository")
    suite = Suite.read(folder, hypothesis)
    for metric in suite.expected:
        CHECKS[metric](suite)
