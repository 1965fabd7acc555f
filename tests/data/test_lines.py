import gzip

import pytest

from keras_gec import InputError
from keras_gec.data import lines


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "a.tsv").open("wb") as file:
        file.truncate(lines.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match=r"a\.tsv: is over the limit of 1 GiB"):
        lines.read_lines(tmp_path / "a.tsv")


def test_the_limit_counts_what_a_file_unpacks_to(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_FILE_BYTES", 1000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"line\n" * 300))
    with pytest.raises(InputError, match="over the limit"):
        lines.read_lines(tmp_path / "a.gz")


def test_a_spreadsheet_is_named_as_one(tmp_path):
    (tmp_path / "a.XLSX").write_bytes(b"PK\3\4\0")
    with pytest.raises(InputError, match="is a spreadsheet; save it as CSV"):
        lines.read_lines(tmp_path / "a.XLSX")
