"""The thesis's fourth model."""

from typing import Any

import keras
from keras import ops

from keras_gec.inference.proposals import Inputs
from keras_gec.inference.search import Decoder
from keras_gec.inference.vocabulary import PADDING, Vocabulary
from keras_gec.layers import (
    AttentionDecoder,
    BidirectionalStack,
    CopyGate,
    SequenceDropout,
    StackedLSTM,
)
from keras_gec.layers.sequences import Tensor, take_steps
from keras_gec.models.features import CharacterFeatures
from keras_gec.models.generating import GeneratingCorrector, GeneratingNetwork, previous_outputs
from keras_gec.models.settings import Settings, thesis_settings

_WINDOW = 2


class GlobalAttentionNetwork(GeneratingNetwork):
    """The thesis's: each step attends to the whole text."""

    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        super().__init__()
        sizes = settings.units, settings.num_layers, settings.cell
        self.features = CharacterFeatures(vocabulary, settings, plain=True)
        self.encoder = StackedLSTM(*sizes, dropout=settings.dropout)
        self.embedding = keras.layers.Embedding(vocabulary.character_count, settings.embedding_dim)
        self.attender = AttentionDecoder(*sizes)
        self.choice = keras.layers.Dense(vocabulary.character_count, "softmax", dtype="float32")

    def call(self, inputs: Inputs, training: bool = False) -> Tensor:
        memory, mask = _encode(self, inputs, training)
        outputs, _ = self.attender(
            self.embedding(previous_outputs(inputs)), memory, memory_mask=mask
        )
        return self.choice(outputs)

    def decoder(self, inputs: Inputs) -> Decoder:
        memory, mask = _encode(self, inputs, training=False)
        keys = self.attender.keys(memory)

        def step(previous: Tensor, state: Any) -> Any:
            outputs, _, state = self.attender.step(
                self.embedding(previous), state, memory, keys, mask
            )
            return self.choice(outputs), state

        return Decoder(self.attender.zero_state(ops.shape(memory)[0]), step)


class PointerNetwork(GeneratingNetwork):
    """Attends around a pointer into the source, and writes or copies a character.

    With each character it also decides whether the pointer advances.
    """

    has_pointer = True

    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        super().__init__()
        self.symbols = vocabulary.character_count
        units, cell = settings.units, settings.cell
        self.features = CharacterFeatures(vocabulary, settings, plain=False)
        self.encoder = BidirectionalStack(units, settings.num_layers, cell, True, settings.dropout)
        self.embedding = keras.layers.Embedding(
            2 * self.symbols, settings.embedding_dim, keras.initializers.RandomNormal(stddev=0.5)
        )
        self.attender = AttentionDecoder(units, cell=cell, window=_WINDOW)
        self.dropout = SequenceDropout(settings.dropout, salt=100)
        self.choice = keras.layers.Dense(self.symbols, "softmax", dtype="float32")
        self.copy_gate = CopyGate(dtype="float32")
        self.advance = keras.layers.Dense(
            self.symbols,
            "sigmoid",
            bias_initializer=keras.initializers.Constant(3.0),
            dtype="float32",
        )

    def call(self, inputs: Inputs, training: bool = False) -> Tensor:
        memory, mask = _encode(self, inputs, training)
        previous = previous_outputs(inputs)
        pointer = inputs["span"][:, :1] + ops.cumsum(previous % 2, 1)
        outputs, weights = self.attender(
            self.embedding(previous), memory, pointer, memory_mask=mask
        )
        outputs = self.dropout(outputs, seeds=inputs["seeds"], training=training)
        return self._actions(outputs, weights, pointer, inputs["characters"])

    def decoder(self, inputs: Inputs) -> Decoder:
        memory, mask = _encode(self, inputs, training=False)
        keys = self.attender.keys(memory)
        start, end = inputs["span"][:, 0], inputs["span"][:, 1]

        def step(previous: Tensor, state: Any) -> Any:
            pointer = state[0] + previous % 2
            outputs, weights, hidden = self.attender.step(
                self.embedding(previous), state[1], memory, keys, mask, pointer
            )
            return self._actions(outputs, weights, pointer, inputs["characters"]), (pointer, hidden)

        return Decoder(
            (start, self.attender.zero_state(ops.shape(memory)[0])),
            step,
            is_last=lambda action, state: state[0] + action % 2 > end,
        )

    def _actions(self, outputs: Tensor, weights: Tensor, pointer: Tensor, source: Tensor) -> Tensor:
        nearby = take_steps(source[:, :, None], self.attender.window_positions(pointer))[..., 0]
        mass = ops.expand_dims(ops.cast(weights, "float32"), -1)
        copied = ops.sum(mass * ops.one_hot(nearby, self.symbols, dtype="float32"), -2)
        symbol = self.copy_gate(outputs, self.choice(outputs), copied)
        advancing = symbol * self.advance(outputs)
        actions = ops.stack([symbol - advancing, advancing], -1)
        return ops.reshape(actions, (*ops.shape(symbol)[:-1], 2 * self.symbols))


def _encode(network: GeneratingNetwork, inputs: Inputs, training: bool) -> tuple[Tensor, Tensor]:
    characters, seeds = inputs["characters"], inputs.get("seeds")
    mask = ops.not_equal(characters, PADDING)
    features = network.features(characters, inputs["words"], seeds, training=training)
    return network.encoder(features, mask=mask, seeds=seeds, training=training), mask


@keras.saving.register_keras_serializable(package="keras_gec")
class AttentionCorrector(GeneratingCorrector):
    """Rewrites text with attention around a pointer, and a gate that copies what is right.

    `num_layers` is the depth of its encoder. `from_paper()` is four layers of 100 on each side,
    with attention over the whole text.
    """

    default_settings = Settings(epochs=30)
    # On a small corpus it grows surer than the taggers, of its mistakes too.
    default_confidence = 0.85
    paper_settings = thesis_settings(units=100, num_layers=4, epochs=7)

    def _make_network(self) -> keras.Model:
        network = GlobalAttentionNetwork if self.paper else PointerNetwork
        return network(self.vocabulary, self.settings).built_now()
