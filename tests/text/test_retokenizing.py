from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keras_gec.text.alignment import edits_between
from keras_gec.text.edit import apply_edits
from keras_gec.text.retokenizing import TokenizedLine


def carried_back(line, corrected):
    tokenized = TokenizedLine(line)
    return tokenized.carry_back(edits_between(tokenized.text, corrected))


@pytest.mark.parametrize(
    ("line", "corrected", "expected"),
    [
        ("She do n't go .", "She doesn't go.", "She does n't go ."),
        ("I dont  go\t. ", "I don't go.", "I do n't  go\t. "),
        ("yes but no", "Yes, but no.", "Yes , but no ."),
        ("um , so go", "So go", "So go"),
        ("go , , now .", "go now", "go now"),
        ("some times .", "sometimes.", "sometimes ."),
        ("a quick - paced game", "a quick-paced game", "a quick - paced game"),
        ("`` teh '' -LRB- i -RRB-", '"the" (I)', "`` the '' -LRB- I -RRB-"),
        ("`` go on", '"go on"', "`` go on ''"),
        ("in teh. U.S. and/or", "in the. U.S. and/or", "in the. U.S. and/or"),
        ("ذهبت الى هناك ،", "ذهبت إلى هناك.", "ذهبت إلى هناك ."),
    ],
)
def test_the_answer_is_tokenized_like_the_line(line, corrected, expected):
    assert apply_edits(line, carried_back(line, corrected)) == expected


lines = st.lists(st.sampled_from(["a", "do", "n't", ",", '"', "(", "b.c", "-"]), max_size=7)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(lines.filter(bool).map(" ".join), st.text("ado ,\"'(.", max_size=15))
def test_any_edits_carry_back_to_the_same_characters_with_single_spaces(line, corrected):
    edits = carried_back(line, corrected)
    answer = apply_edits(line, edits)
    assert answer.replace(" ", "") == corrected.replace(" ", "")
    assert answer == " ".join(answer.split())
    assert all(line[edit.start : edit.end] == edit.original for edit in edits)
    assert all(one.end <= other.start for one, other in pairwise(edits))
