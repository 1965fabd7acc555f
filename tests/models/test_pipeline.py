import pytest

from keras_gec import InputError, Pipeline, SpellingCorrector

pytestmark = pytest.mark.xdist_group("spelling")


def knowing(wrong, right):
    model = SpellingCorrector(protected_patterns=())
    model.fit([f"a {wrong}"] * 50, [f"a {right}"] * 50)
    return model


def test_a_stage_reads_the_last_ones_answer_and_keeps_its_own_settings():
    first, second = knowing("colorr", "color"), knowing("color", "colour")
    pipeline = Pipeline([first, Pipeline([second])])
    [edit] = pipeline.edits("🎈 a colorr")
    assert (edit.start, edit.end, edit.replacement) == (4, 10, "colour")
    second.protected_patterns = ["col"]
    assert pipeline.correct("a colorr") == "a color"


@pytest.mark.parametrize(("stages", "message"), [([], "one or more"), (["ar"], "not str")])
def test_stages_are_correctors(stages, message):
    with pytest.raises(InputError, match=message):
        Pipeline(stages)
