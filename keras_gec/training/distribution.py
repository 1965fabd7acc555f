"""Training on several devices."""

from typing import Any

import tensorflow as tf


def choose_strategy() -> tf.distribute.Strategy:
    """`MirroredStrategy` if there are several GPUs."""
    if len(tf.config.list_logical_devices("GPU")) > 1:
        return tf.distribute.MirroredStrategy()
    return tf.distribute.get_strategy()


def gathered_on_first(gradients: list[Any]) -> list[Any]:
    """Gives the first replica the sum of all replicas' gradients, and the others zeros.

    Keras clips each replica's gradients before it sums them. This way it clips the sum, as it
    does on one device.
    """
    replica = tf.distribute.get_replica_context()
    if replica.num_replicas_in_sync == 1:
        return gradients
    sums = iter(replica.all_reduce("SUM", [g for g in gradients if g is not None]))
    is_first = tf.cast(replica.replica_id_in_sync_group == 0, tf.float32)
    return [None if gradient is None else next(sums) * is_first for gradient in gradients]
