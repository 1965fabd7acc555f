"""Trains the left-to-right tagger, and corrects a line.

python examples/rnn.py [CORPUS]
"""

import sys
from pathlib import Path

from keras_gec import RNNCorrector, data

corpus = data.read_corpus(*sys.argv[1:] or [Path(__file__).with_name("sample.tsv")])

model = RNNCorrector()
model.fit(corpus, epochs=60, verbose=2)

print(model.correct("My freind will definately call tommorow."))
