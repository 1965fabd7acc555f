import pytest

from keras_gec import Edit


@pytest.mark.parametrize(
    ("original", "replacement", "kind"),
    [
        ("i", "I", "case"),
        ("київ", "Київ", "case"),
        ("", ",", "punctuation"),
        (",", "،", "punctuation"),
        ("dont", "don't", "punctuation"),
        ("alot", "a lot", "spacing"),
        ("و الولد", "والولد", "spacing"),
        (" ", "", "spacing"),
        ("teh", "the", "spelling"),
        ("Recieve", "receive", "spelling"),
        ("الى", "إلى", "spelling"),
        ("ذَهَبَ", "ذَهَبُ", "spelling"),
        ("is", "are", "word"),
        ("", " the", "word"),
        ("he go", "he goes", "word"),
        pytest.param("z" * 10**6, "y" * 10**6, "word", id="huge"),
    ],
)
def test_an_edits_kind_follows_from_its_texts(original, replacement, kind):
    assert Edit(0, len(original), original, replacement).kind == kind
