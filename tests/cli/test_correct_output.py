"""What `correct` reads and writes, with rules in place of a trained model."""

import io
import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest

from keras_gec import Edit
from keras_gec.cli import decoding
from keras_gec.cli.main import main
from keras_gec.data import read_corpus
from tests.text.rules import Rules

WITH_RULES = """
import sys
from keras_gec.cli import decoding, main
from tests.text.rules import Rules
decoding.load_model = lambda path: Rules()
sys.exit(main.main(["correct", "-m", "rules", *sys.argv[1:]]))
"""


@pytest.fixture
def model(monkeypatch, tmp_path):
    model = Rules()
    monkeypatch.setattr(decoding, "load_model", lambda path: model)
    monkeypatch.chdir(tmp_path)
    return model


@pytest.fixture
def correct(model, monkeypatch, capsysbinary):
    def correct(*arguments, stdin="", status=0):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert main(["correct", "-m", "rules", *arguments]) == status
        out, err = capsysbinary.readouterr()
        assert err.count(b"\n") == bool(status)
        return (err if status else out).decode()

    return correct


def start(*arguments, **streams):
    command = [sys.executable, "-c", WITH_RULES, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes, **streams)


@pytest.mark.parametrize("options", [[], ["--lines"], ["--tokenized"]])
@pytest.mark.parametrize("text", ["\ufeffteh  🎈\r\n\r\n\tteh end ", "", " "])
def test_only_the_edits_change_a_files_bytes(correct, text, options):
    assert correct(*options, stdin=text) == text.replace("teh", "the")


def test_json_has_an_object_for_each_text(correct):
    output = correct("--format", "json", "--lines", stdin="ok\r\n🎈 teh\r\n")
    edit = {"start": 2, "end": 5, "original": "teh", "replacement": "the", "confidence": 0.9}
    assert [json.loads(line) for line in output.splitlines()] == [
        {"line": 1, "text": "ok", "corrected": "ok", "edits": []},
        {
            "line": 2,
            "text": "🎈 teh",
            "corrected": "🎈 the",
            "edits": [edit | {"kind": "spelling"}],
        },
    ]


def test_m2_reads_back_with_a_block_for_each_line(correct):
    correct("--format", "m2", "-o", "out.m2", stdin="i dont um go but stay.\n\nFine.\n")
    corpus = read_corpus("out.m2")
    assert corpus.sources == ("i dont um go but stay .", "", "Fine .")
    assert corpus.references == (("I do n't go , but stay .",), ("",), ("Fine .",))


def test_several_files_share_a_call_and_are_named_in_the_results(correct, model):
    Path("a").write_text("teh\n")
    Path("b").write_text("i\n")
    assert correct("a", "b") == "the\nI\n"
    assert model.calls == [["teh\n", "i\n"]]
    assert "+the\n--- b\n" in correct("a", "b", "--format", "diff")
    lines = correct("a", "b", "--format", "json").splitlines()
    assert [json.loads(line)["file"] for line in lines] == ["a", "b"]


def test_decoding_options_reach_the_model(correct):
    Path("words").write_bytes(b"\xef\xbb\xbfteh \r\n\r\n")
    assert correct("--protect", "words", stdin="i teh") == "I teh"
    assert correct("--min-confidence", "0.8", stdin="i teh") == "i the"
    assert correct("--kind", "case", "--kind", "spacing", stdin="i teh alot") == "I teh a lot"


def test_the_output_may_be_the_input(correct):
    Path("a").write_text("teh cat\n\n" * 5000)
    correct("a", "-o", "a")
    assert Path("a").read_text() == "the cat\n\n" * 5000


def test_a_late_failure_leaves_the_output_as_it_was(correct, model):
    Path("out").write_text("old")
    error = correct("-o", "out", stdin=(b"a" * 999 + b"\n") * 600 + b"\xff", status=2)
    assert "<stdin>:601: byte 0xff" in error
    assert model.calls
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "missing: cannot be read"),
        (["latin1"], "latin1:2: byte 0xe9"),
        (["-o", "no/out"], "no/out: cannot be written"),
        (["--protect", "missing"], "missing: cannot be read"),
        (["--kind", "grammar"], "not a kind of edit"),
        (["--min-confidence", "80"], "--min-confidence"),
        (["--format", "pdf"], "--format"),
    ],
)
def test_a_mistake_is_found_before_the_model_loads(correct, monkeypatch, arguments, message):
    Path("latin1").write_bytes(b"ok\ncaf\xe9")
    monkeypatch.setattr(decoding, "load_model", pytest.fail)
    assert message in correct(*arguments, status=2)


def test_a_typed_line_is_answered_at_once_and_ctrl_c_is_status_130():
    keyboard, terminal = pty.openpty()
    with start(stdin=terminal) as process:
        os.write(keyboard, b"teh cat\n")
        assert process.stdout.readline() == b"the cat\n"
        process.send_signal(2)
        assert (process.wait(), process.stderr.read()) == (130, b"")
    os.close(keyboard)
    os.close(terminal)


def test_a_closed_pipe_is_no_error(tmp_path):
    (tmp_path / "a").write_text("a line of text\n" * 20_000)
    with start(tmp_path / "a") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, b"")


def test_without_a_model_each_paragraph_goes_to_the_preset_of_its_script(
    monkeypatch, tmp_path, capsys
):
    class Naming(Rules):
        def __init__(self, name):
            self.name = name

        def _find_edits(self, texts, decoding):
            marks = ([found.start() for found in re.finditer("%", text)] for text in texts)
            return [[Edit(at, at + 1, "%", self.name) for at in own] for own in marks]

    monkeypatch.setattr(decoding, "load_model", Naming)
    text = "one {0} في\r\n \r\nذهبت {1} to\nالمدرسة\n\nслово %\n\n12 %\n\ntwo {0}"
    (tmp_path / "a.txt").write_bytes(text.format("%", "%").encode())
    assert main(["correct", str(tmp_path / "a.txt")]) == 0
    out, err = capsys.readouterr()
    assert out == text.format("en", "ar")
    assert "no preset reads Cyrillic" in err
