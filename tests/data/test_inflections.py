import pytest

from keras_gec.data.inflections import inflections, paradigms


@pytest.mark.parametrize(
    ("target", "word", "form"),
    [
        ("plural", "city", "cities"),
        ("plural", "child", "children"),
        ("plural", "childrens", "children"),
        ("singular", "knives", "knife"),
        ("singular", "informations", "information"),
        ("base", "stopped", "stop"),
        ("base", "are", "be"),
        ("third", "went", "goes"),
        ("third", "have", "has"),
        ("ing", "wrote", "writing"),
        ("ing", "prefers", "preferring"),
        ("past", "buyed", "bought"),
        ("past", "visit", "visited"),
        ("participle", "took", "taken"),
        ("adverb", "easy", "easily"),
        ("adjective", "gently", "gentle"),
        ("comparative", "big", "bigger"),
        ("superlative", "good", "best"),
        ("noun", "important", "importance"),
    ],
)
def test_any_form_of_a_word_gives_any_other(target, word, form):
    assert inflections()[target][word] == form


@pytest.mark.parametrize("word", ["traveled", "travelled", "learned", "learnt", "was", "were"])
def test_one_right_spelling_is_not_turned_into_another(word):
    assert inflections()["past"][word] == word


def test_a_word_has_only_the_forms_of_its_kind():
    assert not {"the", "his", "information", "beautiful"} & set(inflections()["plural"])
    assert not {"thing", "red", "table top", "news"} & set(inflections()["base"])


def test_every_form_is_one_lower_case_word():
    forms = [word for each in paradigms() for words in each.forms.values() for word in words]
    assert all(form.isalpha() and form.islower() for form in forms)
