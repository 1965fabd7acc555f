"""Builds a new corrector from the layers: a BiGRU whose outputs attend to each other.

python examples/new_model.py [CORPUS]
"""

import sys
from pathlib import Path

import keras

from keras_gec import data, layers, load
from keras_gec.models import TaggingCorrector


@keras.saving.register_keras_serializable(package="examples")
class SelfAttendingCorrector(TaggingCorrector):
    """Training, correcting, saving and export all come from the base class."""

    def encode(self, features, mask, seeds):
        stack = layers.BidirectionalStack(self.settings.units, cell="gru", residual=True)
        states = stack(features, mask=mask)
        context, _ = layers.BahdanauAttention(16)(states, states, memory_mask=mask)
        return keras.ops.concatenate([states, context], axis=-1)


corpus = data.read_corpus(*sys.argv[1:] or [Path(__file__).with_name("sample.tsv")])

model = SelfAttendingCorrector(units=64)
model.fit(corpus, epochs=80, verbose=2)
model.save("new.keras")

print(load("new.keras").correct("My freind will definately call tommorow."))
