"""What every layer does, in a model of anyone's."""

import keras
import numpy as np
import pytest

from keras_gec import layers

STEPS, WIDTH = 6, 5


def alone(layer, sequence):
    return layer(sequence)


def attending(layer, sequence):
    return layer(sequence, sequence)[0]


def pointing(layer, sequence):
    pointer = keras.ops.cumsum(keras.ops.ones_like(sequence[:, :, 0], "int32"), 1) - 1
    return layer(sequence, sequence, pointer)[0]


def reading(layer, sequence):
    return layer(sequence, sequence)


def mixing(layer, sequence):
    return layer(sequence, sequence, -sequence)


CASES = {
    "lstm": (lambda: layers.StackedLSTM(4, 2), alone, 4),
    "gru": (lambda: layers.StackedLSTM(WIDTH, 2, "gru", residual=True, dropout=0.5), alone, WIDTH),
    "both ways": (lambda: layers.BidirectionalStack(4, 2, residual=True), alone, 4),
    "concatenated": (lambda: layers.BidirectionalStack(4, 2, "gru", merge_mode="concat"), alone, 8),
    "attention": (lambda: layers.BahdanauAttention(3), attending, WIDTH),
    "decoder": (lambda: layers.AttentionDecoder(4, 2), attending, 4),
    "local decoder": (lambda: layers.AttentionDecoder(4, cell="gru", window=1), pointing, 4),
    "pointer attention": (lambda: layers.PointerAttention(2), pointing, WIDTH),
    "cached decoder": (lambda: layers.CachedDecoder(1), reading, WIDTH),
    "convolution": (lambda: layers.GatedConvolution(3), alone, WIDTH),
    "causal convolution": (lambda: layers.GatedConvolution(4, causal=True), alone, WIDTH),
    "copy gate": (layers.CopyGate, mixing, WIDTH),
    "dropout": (lambda: layers.SequenceDropout(0.5, salt=3), alone, WIDTH),
}
IDS = np.array([[3, 1, 4, 1, 5, 2], [2, 6, 5, 0, 0, 0]])


@pytest.fixture(params=CASES)
def case(request):
    return CASES[request.param]


def model_around(layer, apply):
    """Masks come from the embedding, and random weights let any leak of padding show."""
    ids = keras.Input((None,), dtype="int32")
    model = keras.Model(ids, apply(layer, keras.layers.Embedding(7, WIDTH, mask_zero=True)(ids)))
    rng = np.random.default_rng(0)
    model.set_weights([rng.normal(size=weight.shape) for weight in model.weights])
    return model


def test_every_exported_layer_has_a_case():
    assert {type(make()).__name__ for make, *_ in CASES.values()} == set(layers.__all__)


def test_shapes_are_as_declared_and_padding_changes_nothing(case):
    make, apply, width = case
    model = model_around(make(), apply)
    outputs = model(IDS).numpy()
    assert model.output_shape == (None, None, width)
    assert outputs.shape == (2, STEPS, width)
    np.testing.assert_allclose(outputs[1:, :3], model(IDS[1:, :3]), atol=1e-5)


def test_the_mask_reaches_the_next_layer(case):
    make, apply, _ = case
    model = model_around(make(), lambda *both: keras.layers.GlobalAveragePooling1D()(apply(*both)))
    np.testing.assert_allclose(model(IDS)[1:], model(IDS[1:, :3]), atol=1e-5)


def test_config_and_weights_survive_saving(case, tmp_path):
    make, apply, _ = case
    layer = make()
    assert type(layer).from_config(layer.get_config()).get_config() == layer.get_config()
    model = model_around(layer, apply)
    model.save(tmp_path / "model.keras")
    np.testing.assert_array_equal(
        keras.saving.load_model(tmp_path / "model.keras")(IDS), model(IDS)
    )


def test_a_layer_computes_in_the_type_that_it_is_given(case):
    make, apply, _ = case
    layer = make()
    layer = type(layer).from_config(layer.get_config() | {"dtype": "mixed_bfloat16"})
    assert apply(layer, keras.ops.ones((2, STEPS, WIDTH))).dtype == "bfloat16"


def test_an_unknown_cell_is_named():
    with pytest.raises(ValueError, match="'lstm' or 'gru', not 'rnn'"):
        layers.StackedLSTM(4, cell="rnn")


def test_dropout_follows_each_sequence_to_any_batch():
    layer, ones = layers.SequenceDropout(0.25), np.ones((2, 200, 16), "float32")
    both = layer(ones, seeds=np.array([7, 123_456]), training=True).numpy()
    second = layer(ones[:1, :50], seeds=np.array([123_456]), training=True)
    np.testing.assert_array_equal(both[1:, :50], second)
    assert (both[1] == 0).mean() == pytest.approx(0.25, abs=0.03)
    assert both[1].mean() == pytest.approx(1, abs=0.05)
