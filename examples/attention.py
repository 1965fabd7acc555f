"""Trains the attention model on all GPUs, or the CPU, and scores it as it learns.

python examples/attention.py [CORPUS]
"""

import sys
from pathlib import Path

import tensorflow as tf

from keras_gec import AttentionCorrector, callbacks, data

corpus = data.read_corpus(*sys.argv[1:] or [Path(__file__).with_name("sample.tsv")])

train = corpus.sources[:-10], corpus.references[:-10]
dev = corpus.sources[-10:], corpus.references[-10:]

with tf.distribute.MirroredStrategy().scope():
    model = AttentionCorrector()
model.fit(*train, validation_data=dev, epochs=80, callbacks=[callbacks.M2(dev)], verbose=2)

print(model.correct("My freind will definately call tommorow."))
