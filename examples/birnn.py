"""Trains the bidirectional tagger, saves it, and lists the edits of the loaded model.

python examples/birnn.py [CORPUS]
"""

import sys
from pathlib import Path

from keras_gec import BiRNNCorrector, data, load

corpus = data.read_corpus(*sys.argv[1:] or [Path(__file__).with_name("sample.tsv")])

model = BiRNNCorrector()
model.fit(corpus, epochs=60, verbose=2)
model.save("birnn.keras")

for edit in load("birnn.keras").edits("My freind will definately call tommorow."):
    print(f"{edit.original} -> {edit.replacement} ({edit.kind}, {edit.confidence:.0%})")
