"""Trains on one device and on two logical ones, and prints how the results differ."""

import gc
import json
import sys

import numpy as np
import tensorflow as tf

from tests import toy

gc.disable()
tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
[cpu] = tf.config.list_physical_devices("CPU")
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
# Batches of 7, 7, 7 and 1: none splits evenly, and the last leaves a replica nothing.
pairs = toy.pairs(22, longest=2)
# Tracing is slow, so one model alone is also validated, and corrects.
dev = pairs if sys.argv[1] == "rnn-paper" else None
results = []
for strategy in tf.distribute.get_strategy(), tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"]):
    with strategy.scope():
        model = toy.new(sys.argv[1], units=8)
    model.fit(*pairs, epochs=0)
    start = model.get_weights()
    history = model.fit(*pairs, batch_size=7, epochs=2, validation_data=dev, verbose=0).history
    results.append((model.get_weights(), history))


def distance(first, second):
    return float(max(np.abs(a - b).max() for a, b in zip(first, second, strict=True)))


(one, one_history), (two, two_history) = results
report = {
    "replicas": model.distribute_strategy.num_replicas_in_sync,
    "moved": distance(start, two),
    "apart": distance(one, two),
    "losses": [[*h["loss"], *h.get("val_loss", [])] for h in (one_history, two_history)],
    "answer": dev and model.correct("a dog", min_confidence=1),
}
json.dump(report, sys.stdout)
