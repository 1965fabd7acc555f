import os
import subprocess
import sys
from functools import cache

import pytest

from keras_gec import data
from keras_gec.text.alignment import edits_between

PARAGRAPH = (
    "Last year my brother moved to a small town in the north, where he works as a teacher. "
    "However, many of his students are not interested in science, and they have never seen a "
    "laboratory. He thinks that the government should give schools more money for equipment."
)


@cache
def english():
    return data.read_errors("en")


def spellings(text, writers=1_000):
    return english().corrupt([text] * writers)


@pytest.mark.parametrize(
    ("clean", "written"),
    [
        ("We saw a bird.", "We saw bird."),
        ("The door is red.", "Door is red."),
        ("We saw an owl.", "We saw a owl."),
        ("We talk about music.", "We talk about the music."),
        ("It depends on you.", "It depends of you."),
        ("Listen to me.", "Listen me."),
        ("We discuss the plan.", "We discuss about the plan."),
        ("We sold three cars.", "We sold three car."),
        ("We need information.", "We need informations."),
        ("It opens late.", "It open late."),
        ("They were late.", "They was late."),
        ("We can swim.", "We can swims."),
        ("We have eaten.", "We have ate."),
        ("We are waiting.", "We waiting."),
        ("We bought it.", "We buyed it."),
        ("We came yesterday.", "We come yesterday."),
        ("We walk slowly.", "We walk slow."),
        ("Their dog barks.", "There dog barks."),
        ("It should have worked.", "It should of worked."),
        ("We hurt ourselves.", "We hurt ourself."),
        ("It’s late.", "Its late."),
        ("However, we won.", "However we won."),
        ("We won the game. They lost.", "We won the game, they lost."),
        ("We know that it works.", "We know, that it works."),
        ("So I left.", "So i left."),
        ("Go to bed.", "Go to to bed."),
        ("It is big enough.", "It is enough big."),
        ("Thanks a lot.", "Thanks alot."),
        ("Tomorrow is fine.", "Tommorow is fine."),
        ("a difference", "a differance"),
    ],
)
def test_each_kind_of_error_occurs(clean, written):
    assert written in spellings(clean)


@pytest.mark.parametrize(
    ("clean", "equally_good"),
    [
        ("We fed the cats.", "We fed the cat."),
        ("We fed the cats.", "We fed cats."),
        ("They walked home.", "They walk home."),
        ("We have a few friends.", "We have few friends."),
        ("We have gotten old.", "We have got old."),
        ("Tea, milk, and bread", "Tea, milk and bread"),
        ("Getting started", "Getting started."),
    ],
)
def test_equally_good_english_is_not_taken_for_an_error(clean, equally_good):
    assert equally_good not in spellings(clean)


def test_british_and_american_spellings_are_never_swapped():
    british = {"colour", "centre", "travelled", "realise", "licence", "grey", "judgement"}
    american = {"color", "center", "traveled", "realize", "license", "gray", "judgment"}
    for own, other in ((british, american), (american, british)):
        assert not other & set(" ".join(spellings(" ".join(sorted(own)), 5_000)).split())


@pytest.mark.parametrize("kept", ["Nakamura", "Bills", "3,500.25", "`git push the tags`"])
def test_names_numbers_and_code_keep_their_spelling(kept):
    assert all(kept.lower() in text.lower() for text in spellings(f"We wrote about {kept} there."))


def test_a_fifth_of_writers_are_flawless_and_most_words_stay_right():
    written = spellings(PARAGRAPH, 500)
    edits = sum(len(edits_between(text, PARAGRAPH)) for text in written)
    assert 75 < written.count(PARAGRAPH) < 140
    assert 6 < 500 * len(PARAGRAPH.split()) / edits < 11


def test_a_seed_gives_the_same_errors_in_any_process():
    code = (
        f"from keras_gec import data; print(data.read_errors('en').corrupt([{PARAGRAPH!r}] * 50))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.strip() == str(spellings(PARAGRAPH, 50))
