"""The Arabic presets, on texts that they were not trained on."""

import functools
import re
from pathlib import Path

import pytest

from keras_gec import InputError, data, load, metrics, presets

FOLDER = Path(presets.__file__).parent
preset = functools.cache(load)
pytestmark = pytest.mark.xdist_group("presets")


@pytest.fixture(params=["ar", "attention_ar"])
def name(request):
    return request.param


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("ذهبت الى Paris عام 2019.", "ذهبت إلى Paris عام 2019."),
        ("هذة الفكره جميله جدا.", "هذه الفكرة جميلة جدا."),
        ("اظن انه سيعود الي بيته.", "أظن أنه سيعود إلى بيته."),
        ("لقد ذهبو إلى السوق.", "لقد ذهبوا إلى السوق."),
        ("قرأت الكتاب و المجلة.", "قرأت الكتاب والمجلة."),
        ("أين تسكن الآن?", "أين تسكن الآن؟"),
    ],
)
def test_common_errors_are_mended(name, text, right):
    assert preset(name).correct(text) == right


def test_an_edit_after_diacritics_covers_exactly_its_word(name):
    text = "ذَهَبَ الوَلَدُ الى المدرسة."
    [edit] = preset(name).edits(text)
    assert (text[edit.start : edit.end], edit.replacement) == ("الى", "إلى")


@pytest.mark.parametrize(
    "text",
    [
        "ذَهَبَ الوَلَدُ إِلَى المَدْرَسَةِ.",
        "شكراً جزيلًا، وأهلاً وسهلاً.",
        "بِسْمِ ٱللَّهِ ٱلرَّحْمَـٰنِ ٱلرَّحِيمِ ۝ ٱلْحَمْدُ لِلَّهِ رَبِّ ٱلْعَـٰلَمِينَ",
        "قال تعالى: ﴿إِنَّ مَعَ الْعُسْرِ يُسْرًا﴾.",
        "دليل التثبيت",
        "She go to teh scool ,and then home",
        "Das Wetter ist heute sehr schön und warm.",
        "راجع https://example.org/الى أو `الى` في 2024-03-01.",
    ],
    ids=["vowels", "tanween", "quran", "quoted", "heading", "english", "german", "technical"],
)
def test_what_is_right_or_foreign_stays(name, text):
    assert preset(name).correct(text) == text


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("سألني شلونك ثم جلس.", "شلونك"),
        ("الجو حار بزاف في الصيف.", "بزاف"),
        ("قال إنه سيأتي دلوقتي إلى البيت.", "دلوقتي"),
        ("الطعام لذيذ برشا في هذا المطعم.", "برشا"),
    ],
)
def test_unknown_dialect_words_stay(name, text, word):
    assert word in preset(name).correct(text).split()


def test_the_scores_on_the_card_are_true(name, data_dir, tmp_path):
    text = (data_dir / "zaebuc/ar/dev.m2").read_text(encoding="utf-8")
    (tmp_path / "dev.m2").write_text(text.translate(str.maketrans(",?", "،؟")), encoding="utf-8")
    score = metrics.M2().score(preset(name), data.read_corpus(tmp_path / "dev.m2")).score
    card = (FOLDER / f"{name}.md").read_text(encoding="utf-8")
    stated = re.search(r"\| M2 F0\.5 \| ([\d.]+) \|", card)
    assert score == pytest.approx(float(stated[1]), abs=0.2)


def test_presets_fit_their_budget_and_have_cards():
    files = list(FOLDER.glob("*.keras"))
    assert sum(path.stat().st_size for path in files) < 60e6
    assert {path.stem for path in files} == {path.stem for path in FOLDER.glob("*.md")}


def test_an_unknown_name_lists_the_presets():
    with pytest.raises(InputError, match=r"arabic: .* \(ar, attention_ar\)"):
        load("arabic")
