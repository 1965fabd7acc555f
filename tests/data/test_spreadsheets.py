"""Tables from spreadsheets and data frames."""

from pathlib import Path

import pytest

from keras_gec import InputError
from keras_gec.cli.main import main
from keras_gec.data import read_corpus
from keras_gec.data.parallel import read_hypotheses

ROWS = 'She go.,She goes.\n"Well, i has.","Well, I have."\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.mark.parametrize(
    "header",
    ["النص,التصحيح", "الجملة الأصلية,الجملة المصححة", "Original (learner),Corrected (teacher)"],
)
def test_a_header_in_other_words_is_understood(header):
    assert read_corpus(saved("a.csv", f"{header}\n{ROWS}")).sources == ("She go.", "Well, i has.")


@pytest.mark.parametrize("header", ["Learner,Tutor", "0,1"])
def test_an_unknown_header_is_no_pair(header):
    with pytest.raises(InputError, match=r"a.csv:1: .* look like a header"):
        read_corpus(saved("a.csv", f"{header}\n{ROWS}"))


def test_a_list_in_a_cell_is_several_references():
    text = "sentence,corrections\nShe go.,\"['She goes.', 'She went.']\"\n"
    assert read_corpus(saved("a.csv", text)).references == (("She goes.", "She went."),)


def test_hypotheses_lose_a_spreadsheets_quotes_and_have_one_column():
    gold = read_corpus(saved("a.csv", ROWS))
    assert read_hypotheses(saved("h.csv", 'Go.\n"Well, so."'), gold) == ["Go.", "Well, so."]
    with pytest.raises(InputError, match=r"a\.csv:1: has several columns"):
        read_hypotheses("a.csv", gold)


def test_a_report_never_replaces_the_gold():
    inputs = ["--gold", saved("a.csv", ROWS), "--hypothesis", saved("h.txt", "a\nb")]
    assert main(["evaluate", *inputs, "--report", "a.csv"]) == 2
    assert Path("a.csv").read_text() == ROWS
