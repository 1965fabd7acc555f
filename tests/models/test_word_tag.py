import numpy as np
import pytest
import tensorflow as tf

from keras_gec import InputError, WordTagCorrector, load
from keras_gec.inference.draft import Draft
from keras_gec.inference.gate import gate
from keras_gec.inference.tag_proposals import TagReader
from keras_gec.inference.view import View
from keras_gec.inference.word_tags import Tagset
from keras_gec.text.edit import Edit, apply_edits
from keras_gec.training import word_labels
from keras_gec.training.pairs import Pairs
from keras_gec.training.word_examples import WordRecipe
from tests import toy

pytestmark = pytest.mark.xdist_group("pipeline")
PAIRS = [
    ("She go to school.", "She goes to school."),
    ("Two child has went.", "Two children have gone."),
    ("i saw cat", "I saw a cat."),
    ("Cat sat", "The cat sat"),
    ("The people like music and and art.", "People like music and art."),
    ("However we left, early.", "However, we left early."),
    ("We know what is it.", "We know what it is."),
    ("We know not it’s here.", "We know it’s not here."),
    ("It is some thing, alot .", "It is something, a lot."),
    ("Their late,they didnt call", "They're late, they didn't call"),
    ("It is well-known for.", "It is well known."),
    ("It rained, we left.", "It rained. We left."),
    ("Він бачив книга.", "Він бачив книгу."),
]


def test_the_tags_that_are_learned_for_a_pair_make_its_reference():
    sources, references = map(list, zip(*PAIRS, strict=True))
    tagset = word_labels.grown(Tagset(), sources * 3, references * 3, 1000, 100)
    recipe = WordRecipe(tagset, toy.new("word-tag")._encoder, 400, 1.0)
    targets = recipe.prepare(Pairs(sources, references)).targets
    sure = tf.concat([tf.one_hot(targets[:, i], n) for i, n in enumerate(tagset.heads)], 1)

    draft = Draft.of(tf.constant(sources))
    words = View.of(draft.codes).words
    proposals = TagReader(tagset, 0.1).proposals(words, tf.range(1, len(targets)), sure[1:])
    free = tf.zeros_like(draft.codes, tf.bool)
    found = gate(draft, proposals.apart(), free, tf.zeros(len(sources))).edits()
    edits = [[] for _ in sources]
    for text, start, end, new, _ in zip(*(field.numpy() for field in found), strict=True):
        edits[text].append(Edit(start, end, "", new.decode()))
    assert list(map(apply_edits, sources, edits)) == references


def test_another_encoder_learns_in_stages_and_is_saved_whole(tmp_path):
    folder = toy.encoder.__wrapped__("DistilBert")
    model = WordTagCorrector(folder.name, learning_rate=0.003, edit_weight=2.0, seed=1)
    folder.cleanup()
    model.fit(*toy.pairs(2000), epochs=2, verbose=0)
    model.save(tmp_path / "model.keras")
    model = load(tmp_path / "model.keras")
    sources, references = toy.pairs(1000, seed=1)
    hesitant = [text.replace("and", "and um") for text in sources]
    model.fit(hesitant, references, epochs=0)
    assert model.correct("teh dog and um a cat") == "the dog and um a cat"
    model.fit(hesitant, references, epochs=3, verbose=0)
    assert model.correct("teh dog and um a cat") == "the dog and a cat"
    assert model.correct("teh dog and um\na cat") == "the dog and\na cat"


@pytest.mark.parametrize("family", ["Bert", "DistilBert"])
def test_inference_gives_the_probabilities_of_training(family):
    model = toy.new("word-tag", encoder=toy.encoder(family).name)
    pairs = Pairs(*toy.pairs(5))
    model._learn_vocabulary(pairs.sources, pairs.references)
    rng, rows = np.random.default_rng(0), np.arange(5)
    model.set_weights([one + rng.normal(0, 0.1, one.shape) for one in model.get_weights()])
    inputs = tf.nest.map_structure(
        tf.constant, model._recipe().prepare(pairs).batch(rows, rows, rng)[0]
    )
    assert not np.all(inputs["mask"])
    np.testing.assert_allclose(model.network.infer(inputs), model.network(inputs), atol=1e-4)


def test_an_unknown_encoder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"the encoder \S*nowhere cannot be loaded"):
        WordTagCorrector(tmp_path / "nowhere")
