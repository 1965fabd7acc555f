"""The network of a word tagger, and its loss."""

import math
from collections.abc import Sequence

import keras
from keras import ops

from keras_gec.inference import transformer
from keras_gec.inference.edit_labels import KEEP
from keras_gec.inference.proposals import Inputs
from keras_gec.inference.sentences import SHAPES, TRAITS
from keras_gec.layers.sequences import Tensor

# The heads start from nothing, and this lets them learn faster than the encoder's rate allows.
_GAIN = 4.0
_PLAIN = ("BertBackbone", "DistilBertBackbone")


class WordTagNetwork(keras.Model):
    """From `Sentences.inputs` to each head's probabilities, `(batch, words, sum(heads))`."""

    def __init__(self, encoder: keras.Model, heads: Sequence[int]) -> None:
        super().__init__()
        self.encoder = encoder
        # Updating the embeddings would cost more than the rest of a step on a CPU, and would
        # part the words that training sees from those that it does not.
        encoder.token_embedding.trainable = False
        if hasattr(encoder, "pooled_dense"):
            encoder.pooled_dense.trainable = False
        self.shapes = keras.layers.Embedding(SHAPES, encoder.hidden_dim, "random_normal")
        self.traits = keras.layers.Dense(
            encoder.hidden_dim, use_bias=False, kernel_initializer="random_normal"
        )
        self.hidden = keras.layers.Dense(encoder.hidden_dim, activation="gelu")
        self.heads = [keras.layers.Dense(choices, kernel_initializer="zeros") for choices in heads]
        # Running the encoder to learn these shapes would add a second to every load.
        self.shapes.build()
        self.traits.build((None, TRAITS))
        self.hidden.build((None, 4 * encoder.hidden_dim))
        self.built = True
        for head in self.heads:
            head.build((None, encoder.hidden_dim))
            # Nearly every word is kept, and the first steps need not be spent on learning that.
            head.bias.assign(ops.one_hot(KEEP, head.units) * (3 + math.log(head.units)))

    def call(self, inputs: Inputs, training: bool = False) -> Tensor:
        encoded = self.encoder(self._encoder_inputs(inputs), training=training)
        return self._tags(
            inputs, encoded["sequence_output"] if isinstance(encoded, dict) else encoded
        )

    def infer(self, inputs: Inputs) -> Tensor:
        """As `call`, and quicker with the encoders that `inference.transformer` knows."""
        if type(self.encoder).__name__ not in _PLAIN or self.compute_dtype != "float32":
            return self(inputs)
        layers, given = self.encoder.transformer_layers, self._encoder_inputs(inputs)
        del given["padding_mask"]
        embedding = keras.Function(
            {key: self.encoder.input[key] for key in given},
            self.encoder.embeddings_layer_norm.output,
        )
        return self._tags(inputs, transformer.encoded(layers, embedding(given), inputs["mask"]))

    def _encoder_inputs(self, inputs: Inputs) -> Inputs:
        given = {
            "token_ids": inputs["pieces"],
            "padding_mask": inputs["mask"],
            "segment_ids": ops.zeros_like(inputs["pieces"]),
        }
        return {key: given[key] for key in self.encoder.input}

    def _tags(self, inputs: Inputs, encoded: Tensor) -> Tensor:
        batch, pieces, _ = ops.shape(encoded)
        flat, rows = (
            ops.reshape(encoded, (-1, self.encoder.hidden_dim)),
            ops.arange(batch)[:, None] * pieces,
        )
        first, last = inputs["first_piece"], inputs["last_piece"]
        places = (ops.reshape(rows + at, (-1,)) for at in (first - 1, first, last))
        features = [ops.take(flat, at, axis=0) for at in places]
        # An uncased encoder sees neither case nor spaces, which the shape brings in.
        shapes = ops.reshape(inputs["shapes"], (-1,))
        bits = shapes[:, None] // [SHAPES * 2**bit for bit in range(TRAITS)] % 2
        looks = self.shapes(shapes % SHAPES) + self.traits(ops.cast(bits, flat.dtype))
        hidden = _GAIN * self.hidden(ops.concatenate([*features, _GAIN * _GAIN * looks], -1))
        outputs = [ops.softmax(ops.cast(head(hidden), "float32")) for head in self.heads]
        joined = ops.concatenate(outputs, -1)
        return ops.reshape(joined, (batch, -1, joined.shape[-1]))


@keras.saving.register_keras_serializable(package="keras_gec")
class TagLoss(keras.losses.Loss):
    """The negative log-likelihood of each head's target, `(batch, words, heads)`."""

    def call(self, targets: Tensor, probabilities: Tensor) -> Tensor:
        chosen = ops.take_along_axis(probabilities, ops.cast(targets, "int32"), axis=-1)
        return -ops.log(chosen + 1e-12)
