import bz2
import csv
import gzip
import io
import lzma
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keras_gec import InputError
from keras_gec.data import read_corpus
from keras_gec.data.lines import read_lines
from keras_gec.data.table import parse_table

PAIRS = [("teh cat", "the cat"), ("yes but", "yes, but")]
TSV = b"teh cat\tthe cat\nyes but\tyes, but\n"
M2 = (
    b"S teh cat\nA 0 1|||X|||the|||REQUIRED|||-NONE-|||0\n\n"
    b"S yes but\nA 1 1|||X|||,|||REQUIRED|||-NONE-|||0"
)
JSON_LINES = (
    b'{"id": 1, "Source": "teh cat", "target": "the cat"}\n\n'
    b'{"references": ["yes, but"], "text": "yes but"}'
)


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return save


def pairs(corpus):
    return [(s, *rs) for s, rs in zip(corpus.sources, corpus.references, strict=True)]


FILES = {
    "plain.tsv": TSV,
    "plain.txt": TSV,
    "windows.TSV": b"\xef\xbb\xbf" + TSV.replace(b"\n", b"\r\n"),
    "mac.tsv": TSV.replace(b"\n", b"\r"),
    "blank-rows.tsv": b"\n" + TSV.replace(b"\n", b"\n\t\n\n"),
    "trailing-tabs.tsv": TSV.replace(b"\n", b"\t\n"),
    "numbered.tsv": b"1\tteh cat\tthe cat\n2\tyes but\tyes, but\n",
    "joined.tsv": b"src\ttgt\nteh cat\tthe cat\nsrc\ttgt\nyes but\tyes, but\n",
    "excel.tsv": b'teh cat\tthe cat\nyes but\t"yes, but"\n',
    "plain.csv": b'teh cat,the cat\nyes but,"yes, but"\n',
    "spaced.csv": b'teh cat, the cat\nyes but, "yes, but"\n',
    "semicolons.csv": b"teh cat;the cat\nyes but;yes, but\n",
    "tabs.csv": TSV,
    "hint.csv": b"sep=;\nteh cat;the cat\nyes but;yes, but\n",
    "trailing-spaces.tsv": TSV.replace(b"\n", b" \n"),
    "header.csv": b'My "essays", 2024\n\nID;Corrected Text; ORIGINAL;note\n'
    b"a;the cat;teh cat;\nb;yes, but;yes but;hm\n",
    "a.tsv.gz": gzip.compress(TSV, mtime=0),
    "a.tsv.bz2": bz2.compress(TSV),
    "a.m2.XZ": lzma.compress(M2),
    "m2.txt": M2,
    "a.jsonl": JSON_LINES,
    "jsonl": JSON_LINES,
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_people_save_it_gives_the_clean_files_pairs(save, name):
    assert read_corpus(save(name, FILES[name])).training_pairs().pairs == PAIRS


@pytest.mark.parametrize(
    "rows",
    [
        [('"go he said', '"Go," he said'), ('a " b', 'a "b"')],
        [('"Go home"', '"Go home."'), ("teh", "the")],
        [("go on", '"Go on'), ("and stop", 'and stop"')],
        [('"Yes, go"', '"Yes, go."'), ("no but", "no, but")],
        [(" a  b ", "a\u2028b")],
        [("sorce", "source"), ("teh", "the")],
        [("z" * 200_000, "z" * 200_001)],
    ],
)
def test_a_pasted_tsv_is_read_exactly(save, rows):
    assert pairs(read_corpus(save("a.tsv", "".join(f"{s}\t{r}\n" for s, r in rows)))) == rows


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize(
    "cell", ['"go" he said', "two\nlines", "a\tb", "a, b; c", "z" * 200_000], ids=len
)
def test_a_spreadsheets_table_is_read_exactly(save, cell, separator, quoting):
    rows = [("teh", "the"), (cell, cell + "!"), ("i", "I")]
    table = io.StringIO()
    csv.writer(table, delimiter=separator, quoting=quoting).writerows(rows)
    assert pairs(read_corpus(save("a.csv", table.getvalue()))) == rows


def test_each_reference_column_is_an_annotator(save):
    corpus = read_corpus(save("a.csv", "source,ref1,ref2\na,b,c\nd,,e\n"))
    assert corpus.references == (("b", "c"), ("e",))


@pytest.mark.parametrize("between", [", ", " ", "\n "])
def test_each_item_of_a_list_or_an_array_is_an_annotator(save, between):
    content = f"""source,corrections\nits,"['Its.'{between}""It's.""]"\n"""
    assert read_corpus(save("a.csv", content)).references == (("Its.", "It's."),)


def test_parallel_files_keep_their_blank_lines(save):
    files = save("src", "a\n\nb\n"), save("ref0", "A\n\nB\n\n"), save("ref1", "c\n\nd")
    assert pairs(read_corpus(*files)) == [("a", "A", "c"), ("", "", ""), ("b", "B", "d")]


@pytest.mark.parametrize("start", ["S ", "doc_1.ar ", ""])
def test_qalbs_identifiers_are_not_text(save, start):
    sent = save("dev.sent", "doc_1.ar ذهبت الى\n")
    cor = save("dev.cor.gz", gzip.compress(f"{start}ذهبت إلى\n".encode()))
    assert pairs(read_corpus(sent)) == pairs(read_corpus(sent, cor)) == [("ذهبت الى", "ذهبت إلى")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "\n \n", "a.tsv: the corpus is empty"),
        ("a.csv", "source,target\n", "a.csv: the corpus is empty"),
        ("a.tsv", "a\tb\nc\nd\te\n", "a.tsv:2: expected 2 cells, found 1"),
        ("a.csv", "source,target\na,b\nc,d,e\n", "a.csv:3: expected 2 cells, found 3"),
        ("a.csv", "source,target,note\na,b,\nc,d,e,\n", "a.csv:3: expected 3 cells, found 4"),
        ("a.csv", 'source,target\na,b\n"c,d\ne,f\n', "a.csv:3: a cell starts with a quote"),
        ("a.tsv", "a\tb\tc\n", "a.tsv:1: expected 2 columns of text, found 3; add a header"),
        ("a.tsv", "answer\tsource\na\tb\n", "a.tsv:1: .*must be named 'reference'"),
        ("a.tsv", "source\tinput\ttarget\n", "a.tsv:1: 'source' and 'input' could each"),
        ("a.csv", "a,b;a,c\n", "a.csv: the separator may be a comma or a semicolon"),
        ("a.csv", "My essays,\na,b\n", "a.csv:1: has no correction; if it is a title"),
        ("a.csv", 'a,b\n"c,d\n', "a.csv:2: a cell starts with a quote"),
        ("a.txt", "Well, hello.\n", "a.txt:1: no tab"),
        ("a.tsv", b"a\tb\ncaf\xe9\tb\n", "a.tsv:2: byte 0xe9 is not UTF-8"),
        ("a.tsv", "a\tb".encode("utf-16-le"), "a.tsv:1: .*not UTF-8"),
        ("a.tsv.gz", gzip.compress(TSV, mtime=0)[:-9], "a.tsv.gz: damaged"),
        ("a.tsv.xz", TSV, "a.tsv.xz: damaged"),
        ("a.tsv.bz2", TSV, "a.tsv.bz2: damaged"),
        ("a.jsonl", '\n{"source": "a"', "a.jsonl:2: not JSON"),
        ("a.jsonl", '{"source": "a"}', "a.jsonl:1: .*must be named 'reference'"),
        ("a.jsonl", '{"source": 1, "ref": "a"}', "a.jsonl:1: 'source' must be text"),
        ("a.jsonl", r'{"source": "\ud800", "ref": "a"}', "a.jsonl:1: .*surrogate"),
        ("a.sent", "doc_1 a\n", "a.sent: .*expected them in a.cor"),
    ],
)
def test_a_bad_file_gets_one_line_with_its_place_and_cause(save, name, content, message):
    with pytest.raises(InputError, match=f"^{message}.*$"):
        read_corpus(save(name, content))


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match=r"none\.tsv: cannot be read"):
        read_corpus(tmp_path / "none.tsv")
    with pytest.raises(InputError, match="is a folder"):
        read_corpus(tmp_path)


def test_files_of_different_lengths_are_both_named(save):
    with pytest.raises(InputError, match="ref has 2 lines but src has 3"):
        read_corpus(save("src", "a\nb\nc\n"), save("ref", "a\nb\n"))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*'a1 ",;\t\n', "source", "target"]), max_size=14).map("".join))
def test_any_table_gives_a_corpus_or_our_own_error(text):
    if text.strip():
        with suppress(InputError):
            parse_table(text.split("\n"), "a.csv", is_table=True)


def test_real_essays_pasted_into_a_tsv_are_read_exactly(save, data_dir):
    sides = [read_lines(data_dir / f"zaebuc/ar/train.sent.{side}") for side in ("raw", "cor")]
    rows = list(zip(*sides, strict=True))
    assert pairs(read_corpus(save("a.tsv", "".join(f"{s}\t{r}\n" for s, r in rows)))) == rows


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Ref,source,reference,correct\n1,teh cat,the cat,FALSE"),
        ("a.csv", "source,text,corrected\nwiki,teh cat,the cat"),
        ("a.jsonl", '{"source": "wiki", "text": "teh cat", "ref": "the cat", "correct": false}'),
        ("a.tsv", "Correct spelling:\tIncorrect spelling:\nthe cat\tteh cat"),
        ("a.tsv", "\u200fصواب\tخطأ\nthe cat\tteh cat"),
        ("a.tsv", "\ufeffsource\treference\nteh cat\tthe cat\n\ufeffsource\treference"),
        ("a.csv", "correct_sent,incorrect_sent\nthe cat,teh cat"),
        ("a.csv", "sentenceEdited,Unedited essay text\nthe cat,teh cat"),
        ("a.csv", '"Essays","",""\n"","",""\n"id","source","ref"\n"1","teh cat","the cat"'),
        ("a.csv", "Essays, spring 2024\nsource,reference\nteh cat,the cat"),
    ],
)
def test_only_the_columns_of_the_pair_are_read(save, name, content):
    assert pairs(read_corpus(save(name, content))) == PAIRS[:1]


def test_separators_are_taken_from_excels_hint_and_not_from_the_ends_of_rows(save):
    assert pairs(read_corpus(save("a.csv", "sep=;\nHi, a;Hi b"))) == [("Hi, a", "Hi b")]
    assert len(read_corpus(save("a.tsv", "teh\tthe\t\nadn\tand\t\nfo\tof"))) == 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "teh\tthe\nwrong\tright\nfo\tof", "a.tsv:2: looks like a header, but line 1"),
        ("a.tsv", "Teacher correction\tStudent\nthe\tteh", "a.tsv:1: .* must be named 'source'"),
        ("a.csv", "sentence1,sentence2\nteh cat,the cat", "a.csv:1: .* look like a header"),
        ("a.csv", "text_a,text_b\nteh cat,the cat", "a.csv:1: .* look like a header"),
        ("a.csv", "Errors, corrections\nsrc,ref\nteh,the", "a.csv:1: .* line 2 both look like"),
        ("a.csv", "source,reference,output\nteh,the,teh", "a.csv:1: 'reference' and 'output'"),
        ("a.csv", "Ref,Original,Corrected\nE-0,teh,the", "a.csv:1: 'Ref' and 'Corrected'"),
        ("a.jsonl", '{"src": "a", "ref": "b", "output": "c"}', "a.jsonl:1: 'ref' and 'output'"),
        ("a.tsv", "My essays\nteh\tthe\nfo\tof", "a.tsv:1: .* if it is a title"),
        ("a.json", '[\n{"source": "teh", "reference": "the"}\n]', "a.json:1: is a JSON array"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(save, name, content, message):
    with pytest.raises(InputError, match=message):
        read_corpus(save(name, content))


@pytest.mark.parametrize("sent", ["1.ar teh cat\n2.ar yes but", "teh cat\nyes but"])
@pytest.mark.parametrize("cor", ["S the cat\nS yes, but", "S the cat\nyes, but"])
def test_qalbs_marks_are_never_text(save, sent, cor):
    save("a.cor", cor)
    assert pairs(read_corpus(save("a.sent", sent))) == PAIRS


def test_files_that_do_not_correspond_are_refused(save):
    with pytest.raises(InputError, match=r"a\.cor:1: corrects 2\.ar, but a\.sent has 1\.ar"):
        read_corpus(save("a.sent", "1.ar a\n2.ar b"), save("a.cor", "2.ar b\n1.ar a"))
    with pytest.raises(InputError, match="are each a corpus"):
        read_corpus(save("a.m2", M2), save("b.m2", M2))
