"""Keras's recurrent layers at inference, where an LSTM can be one operation instead of a loop."""

import keras
import tensorflow as tf

from keras_gec.layers import BidirectionalStack
from keras_gec.layers.sequences import zero_padding


def unrolled(rnn: keras.layers.RNN, inputs: tf.Tensor, state: list[tf.Tensor]) -> list[tf.Tensor]:
    """Each part of the state after every step, `(batch, steps, units)`. The first is the output."""
    if not isinstance(rnn, keras.layers.LSTM):
        return [rnn(inputs, initial_state=state)[0]]
    cell = rnn.cell
    weights = [cell.kernel, cell.recurrent_kernel, cell.bias]
    steps, hidden, memory, kernel, recurrent, bias = (
        tf.cast(tf.convert_to_tensor(one), tf.float32) for one in (inputs, *state, *weights)
    )
    no_peephole = tf.zeros([rnn.units])
    # Its gates are in Keras's order.
    result = tf.raw_ops.BlockLSTMV2(
        seq_len_max=tf.shape(steps, tf.int64)[1],
        x=tf.transpose(steps, [1, 0, 2]),
        cs_prev=memory,
        h_prev=hidden,
        w=tf.concat([kernel, recurrent], 0),
        wci=no_peephole,
        wcf=no_peephole,
        wco=no_peephole,
        b=bias,
    )
    return [tf.cast(tf.transpose(one, [1, 0, 2]), state[0].dtype) for one in (result.h, result.cs)]


def both_ways(stack: BidirectionalStack, inputs: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    """What `stack`, which sums its directions, gives for rows that are padded on the right."""
    lengths = tf.reduce_sum(tf.cast(mask, tf.int32), 1)

    def read(rnn: keras.layers.RNN, steps: tf.Tensor) -> tf.Tensor:
        return unrolled(rnn, steps, rnn.get_initial_state(tf.shape(steps)[0]))[0]

    if stack.cell != "lstm":
        return stack(inputs, mask=mask)
    for level in stack.levels:
        backward = read(level.backward_layer, tf.reverse_sequence(inputs, lengths, 1))
        outputs = read(level.forward_layer, inputs) + tf.reverse_sequence(backward, lengths, 1)
        inputs = stack._connect(inputs, outputs)
    return zero_padding(inputs, mask)
