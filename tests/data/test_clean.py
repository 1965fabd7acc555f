import gzip

import pytest

from keras_gec import InputError, data

TEXTS = [f"زرت Paris في اليوم {day}، ثم رجعت إلى البيت." for day in range(10)]
BODY = "\n".join(TEXTS) + "\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "clean.txt").write_bytes(content.encode())
        return data.read_clean(tmp_path / "clean.txt")

    return read


def test_clean_files_are_read_in_order_and_in_silence(tmp_path, caplog):
    (tmp_path / "a.txt").write_text("One text.\n")
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress(BODY.encode()))
    assert data.read_clean(tmp_path / "a.txt", tmp_path / "b.txt.gz") == ["One text.", *TEXTS]
    assert not caplog.records


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + BODY.replace("\n", " \r\n\r\n"),
        "# عنوان\n" + BODY + "## فصل\n",
        "عنوان\n=====\n" + BODY + "---\n",
        "=== عنوان ===\n" + BODY,
        "\nعنوان الكتاب\nاسم الكاتب\n\n" + BODY,
        BODY + "An English line.\nДлинная строка, في النص.\n42\n",
    ],
)
def test_titles_blank_lines_and_other_scripts_change_nothing(read, content):
    assert read(content) == TEXTS


def test_what_was_dropped_is_said(read, caplog):
    read("# عنوان\n\n\n" + BODY + "An English line.\n")
    assert "dropped 4 of 14 lines: 2 blank, 1 of titles, 1 in Latin script" in caplog.text


def test_text_that_only_looks_unusual_is_kept(read):
    texts = ["#tag is no heading", "A tab\tinside.", "Yes, yes.", "Один.", "Два."]
    assert read("\n".join(texts)) == texts
    japanese = ["これはペンです。"] * 9 + ["東京都庁。", "コンピューター。"]
    assert read("\n".join(japanese)) == japanese


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        ("# Title\n123\n", "only titles and lines without letters"),
        ("teh cat\tthe cat\n", "columns, separated by tabs"),
        ('"Yes, teh cat","Yes, the cat"\n', "two columns, separated by ','"),
        ("source;reference\nu;you\n", "two columns, separated by ';'"),
        ("S teh\nA 0 1|||R|||the|||REQUIRED|||-NONE-|||0\n", "M2"),
        ('{"source": "teh", "reference": "the"}\n', "JSON"),
    ],
)
def test_a_file_that_is_not_clean_text_gets_its_cause(read, content, cause):
    with pytest.raises(InputError, match=rf"clean\.txt: .*{cause}"):
        read(content)
