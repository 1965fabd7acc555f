import pytest

from keras_gec.text.tokenized import detokenize, detokenize_pair, looks_tokenized, tokenize


@pytest.mark.parametrize(
    ("tokenized", "written"),
    [
        ("I do n't know , and ca n't say .", "I don't know, and can't say."),
        ("She does n’t know it ’s late …", "She doesn’t know it’s late…"),
        ("It is ( a ) John 's [ sic ] !", "It is (a) John's [sic]!"),
        ('He said , " go " and " stop " .', 'He said, "go" and "stop".'),
        ('It was serious , " she said .', 'It was serious," she said.'),
        ("The boys ' toys cost $ 3.50 , or 5 % .", "The boys' toys cost $3.50, or 5%."),
        ("Ask Mr. Lee , e.g. at a@b.org .", "Ask Mr. Lee, e.g. at a@b.org."),
        (
            "A well-known “ fact ” , see https://a.org/b .",
            "A well-known “fact”, see https://a.org/b.",
        ),
        ("ذَهَبَ الولد ، أليس كذلك ؟", "ذَهَبَ الولد، أليس كذلك؟"),
        ("Це « м'яч » , а не „ куля “ .", "Це «м'яч», а не „куля“."),
        ("", ""),
    ],
)
def test_tokenizing_and_detokenizing_undo_each_other(tokenized, written):
    assert detokenize(tokenized) == written
    assert tokenize(written) == tokenized


def test_other_tokenizers_conventions_are_understood():
    assert detokenize("`` Go '' -LRB- now -RRB-") == '"Go" (now)'
    assert detokenize("don ' t , м ' яч") == "don't, м'яч"


def test_a_missing_quote_does_not_turn_the_others_around():
    assert detokenize_pair('go " and " stop " now', '" go " and " stop " now') == (
        'go" and "stop" now',
        '"go" and "stop" now',
    )


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Yes , it is .", "No ."], True),
        (["نعم ، هو كذلك ."], True),
        (["Yes, it is.", "A slip , here."], False),
        (["Quoi ? Il dit : oui, bien."], False),
        (["teh"], False),
        ([], False),
    ],
)
def test_spaces_before_stops_show_that_lines_are_tokenized(lines, expected):
    assert looks_tokenized(lines) is expected
