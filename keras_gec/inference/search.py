"""Drawing an answer from a decoder."""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from keras_gec.inference.vocabulary import EDGE, PADDING


class Decoder(NamedTuple):
    """A generator, set up for one batch, as a search drives it.

    Attributes:
        state: Its state before the first step: tensors with one row for each segment.
        step: Takes the previous outputs, `(batch,)`, and the state. Returns the probabilities
            of the next outputs, `(batch, choices)`, and the next state.
        is_last: Takes the outputs chosen and that next state. Says which answers they end.
    """

    state: Any
    step: Callable[[tf.Tensor, Any], tuple[tf.Tensor, Any]]
    is_last: Callable[[tf.Tensor, Any], tf.Tensor] = lambda outputs, state: outputs == EDGE


class Answers(NamedTuple):
    """Outputs and their probabilities, `(batch, steps)`, padded with `PADDING` and 1."""

    outputs: tf.Tensor
    probability: tf.Tensor


def greedy(decoder: Decoder, limits: tf.Tensor) -> Answers:
    """Takes the likeliest output at each step, up to each row's limit.

    An answer that reaches its limit without ending has probability 0 throughout.
    """

    def advance(
        time: tf.Tensor, previous: tf.Tensor, state: Any, ended: tf.Tensor, found: Any
    ) -> Any:
        probabilities, state = decoder.step(previous, state)
        live = ~ended & (time < limits)
        outputs = tf.where(live, tf.argmax(probabilities, -1, output_type=tf.int32), PADDING)
        probability = tf.where(live, tf.reduce_max(probabilities, -1), 1.0)
        found = found[0].write(time, outputs), found[1].write(time, probability)
        return time + 1, outputs, state, ended | (live & decoder.is_last(outputs, state)), found

    found = tuple(
        tf.TensorArray(dtype, size=0, dynamic_size=True, element_shape=[None])
        for dtype in (tf.int32, tf.float32)
    )
    *_, ended, found = tf.while_loop(
        lambda time, previous, state, ended, found: tf.reduce_any(~ended & (time < limits)),
        advance,
        (0, tf.zeros_like(limits), decoder.state, tf.zeros_like(limits, tf.bool), found),
    )
    outputs, probability = (tf.transpose(array.stack()) for array in found)
    return Answers(outputs, tf.where(ended[:, None], probability, 0.0))
