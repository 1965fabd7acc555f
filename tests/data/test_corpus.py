import pytest

from keras_gec import InputError
from keras_gec.data import Corpus


def test_each_annotator_gives_a_training_pair():
    corpus = Corpus.from_texts(["teh cat", "i go"], ["the cat", ["I go", "I went"]])
    assert len(corpus) == 2
    assert corpus.training_pairs().pairs == [
        ("teh cat", "the cat"),
        ("i go", "I go"),
        ("i go", "I went"),
    ]


def test_a_tokenized_corpus_trains_as_people_write():
    corpus = Corpus.from_texts(["She do n't go , no ."], ["She does n't go , no ."])
    assert corpus.tokenized
    assert corpus.training_pairs().pairs == [("She don't go, no.", "She doesn't go, no.")]


def test_spaces_before_marks_in_the_sources_alone_are_errors_to_learn():
    corpus = Corpus.from_texts(["Yes , go ."], ["Yes, go."])
    assert corpus.training_pairs().pairs == [("Yes , go .", "Yes, go.")]


@pytest.mark.parametrize(
    ("source", "reference", "skipped"),
    [
        ("teh", "the", 0),
        ("i", "I", 0),
        ("u", "you", 0),
        ("WHY ARE YOU SHOUTING AT ME", "Why are you shouting at me?", 0),
        ("The weather is lovely in spring.", "Please send me your invoice by Friday.", 1),
        ("Not corrected yet.", "", 1),
        ("", "ok", 1),
    ],
)
def test_only_pairs_that_are_no_corrections_are_skipped(source, reference, skipped):
    training = Corpus.from_texts([source], [reference]).training_pairs()
    assert (len(training.pairs), training.skipped) == (1 - skipped, skipped)


@pytest.mark.parametrize(
    ("sources", "references", "message"),
    [
        (["a"] * 100, [["a"] * 100] * 3, "100 sources but 3 lists of 100.*one entry for each"),
        (["a", "b"], ["a"], "2 sources but 1 entries"),
        (["a", "b"], "ab", "not a bare string.*one entry for each"),
        ("ab", ["a", "b"], "sources must be a list"),
        (["a"], [[]], r"references\[0\] is empty"),
        (["a"], [[["a"]]], r"references\[0\]\[0\] must be a string"),
        ([None], ["a"], r"sources\[0\] must be a string"),
    ],
)
def test_a_wrong_shape_is_explained(sources, references, message):
    with pytest.raises(InputError, match=message):
        Corpus.from_texts(sources, references)
