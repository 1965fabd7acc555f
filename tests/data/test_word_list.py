import pytest

from keras_gec import InputError
from keras_gec.data.word_list import read_word_list

WORDS = ["Keras", "New York", "word"]


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "words.txt").write_bytes(text.encode())
        return read_word_list(tmp_path / "words.txt")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "Keras\nNew York\nword",
        "\ufeff Keras \r\n\r\nNew York\r\nword\r\n\r\n",
        "# Our terms, by date\nKeras\n#\nNew York\nword",
        "- Keras # a library\n2. “New York”\n\u200fword",
        "WORD\nKeras\nNew York\nword",
        '"Terms"\n"Keras"\n"New York"\n"word"',
        "Keras;;\n;;\nNew York;;\nword;;",
        '\nnote,Word\n"a, b",Keras\n,"New York"\nno entry\nc,word',
        "sep=;\nterm;added\nKeras;2024\nNew York;2025\nword;",
        "id\tword\n1\tKeras\n2\tNew York\n3\tword",
    ],
)
def test_a_list_as_people_save_it_gives_its_entries(read, text):
    assert read(text) == WORDS


def test_a_title_is_as_harmless_as_any_phrase_and_hides_no_header(read):
    assert read("Our terms\n\nWord\nKeras") == ["Our terms", "Keras"]
    assert read("smal,\nterm,note\nKeras,ours") == ["smal", "Keras"]


def test_marks_inside_an_entry_stay(read):
    assert read('"Smith, J."\n1,000\n#tag\nC#') == ["Smith, J.", "1,000", "#tag", "C#"]


@pytest.mark.parametrize(("mark", "name"), [(",", "comma"), ("; ", "semicolon"), ("\t", "tab")])
def test_columns_without_a_header_are_explained(read, mark, name):
    with pytest.raises(InputError, match=f"words.txt:2: a {name} divides the line"):
        read(f"Keras\nfoo{mark}bar")
