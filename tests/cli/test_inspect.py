from keras_gec.cli.main import main


def test_inspect_counts_pairs_errors_and_edits(tmp_path, capsys):
    source, reference = tmp_path / "src", tmp_path / "ref"
    source.write_text("teh cat\ni saw teh dog\nall good\nleft uncorrected\n")
    reference.write_text("the cat\nI saw the dog\nall good\n\n")
    assert main(["inspect", "--source", str(source), "--reference", str(reference)]) == 0
    assert {" ".join(line.split()) for line in capsys.readouterr().out.splitlines()} >= {
        "sources 4",
        "annotators 1",
        "skipped pairs 1 blank or too unlike",
        "unchanged pairs 1 33.3%",
        "word errors 3 37.5%",
        "spelling 2 66.7%",
        "2 'teh' -> 'the'",
    }


def test_inspect_needs_a_corpus_or_parallel_files(capsys):
    assert main(["inspect", "--source", "src"]) == 2
    assert "--reference" in capsys.readouterr().err
