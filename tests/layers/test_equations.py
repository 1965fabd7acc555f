"""The layers against the thesis's equations, worked in NumPy."""

import numpy as np
import pytest

from keras_gec import layers

rng = np.random.default_rng(0)
INPUTS = rng.normal(size=(1, 3, 4)).astype("float32")
MEMORY = rng.normal(size=(1, 5, 6)).astype("float32")


def randomised(layer, *arguments):
    layer(*arguments)
    layer.set_weights([rng.normal(size=weight.shape) for weight in layer.weights])
    return layer


def sigmoid(values):
    return 1 / (1 + np.exp(-values))


def attend(attention, state, memory):
    (w,), (u, bias), (v,) = (
        part.get_weights()
        for part in (attention.query_projection, attention.key_projection, attention.score)
    )
    energies = np.array([np.tanh(state @ w + h @ u + bias) @ v[:, 0] for h in memory])
    alpha = np.exp(energies) / np.exp(energies).sum()
    return alpha @ memory, alpha


def test_attention_is_bahdanaus():
    attention = randomised(layers.BahdanauAttention(7), INPUTS, MEMORY)
    context, weights = attention(INPUTS, MEMORY)
    for step, state in enumerate(INPUTS[0]):
        expected, alpha = attend(attention, state, MEMORY[0])
        np.testing.assert_allclose(weights[0, step], alpha, atol=1e-5)
        np.testing.assert_allclose(context[0, step], expected, atol=1e-5)


def test_the_decoders_previous_state_attends_and_the_context_joins_its_input():
    decoder = randomised(layers.AttentionDecoder(2), INPUTS, MEMORY)
    outputs, _ = decoder(INPUTS, MEMORY)
    kernel, recurrent, bias = decoder.stack.get_weights()
    state = cell = np.zeros(2)
    for step, previous in enumerate(INPUTS[0]):
        context, _ = attend(decoder.attention, state, MEMORY[0])
        both = np.concatenate([previous, context])
        entry, forget, candidate, output = np.split(both @ kernel + state @ recurrent + bias, 4)
        cell = sigmoid(forget) * cell + sigmoid(entry) * np.tanh(candidate)
        state = sigmoid(output) * np.tanh(cell)
        np.testing.assert_allclose(outputs[0, step], state, atol=1e-5)


@pytest.mark.parametrize("cell", ["lstm", "gru"])
def test_local_steps_equal_the_whole_sequence_at_once(cell):
    pointer = np.array([[0, 2, 4]], "int32")
    decoder = randomised(layers.AttentionDecoder(3, 2, cell, window=1), INPUTS, MEMORY, pointer)
    outputs, weights = decoder(INPUTS, MEMORY, pointer)
    state, keys = decoder.zero_state(1), decoder.keys(MEMORY)
    for step in range(3):
        output, _, state = decoder.step(
            INPUTS[:, step], state, MEMORY, keys, None, pointer[:, step]
        )
        np.testing.assert_allclose(output, outputs[:, step], atol=1e-5)
    assert weights[0, 0, 0] == weights[0, 2, 2] == 0  # outside the memory


def test_the_copy_gate_starts_out_copying():
    mixed = layers.CopyGate()(np.zeros((1, 1, 4)), np.array([[[1.0, 0]]]), np.array([[[0, 1.0]]]))
    np.testing.assert_allclose(mixed[0, 0], [1 - sigmoid(2), sigmoid(2)], atol=1e-6)
