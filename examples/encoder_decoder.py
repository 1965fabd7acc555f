"""Trains the encoder-decoder with GRU cells. It must learn to copy, so it learns slowest.

python examples/encoder_decoder.py [CORPUS]
"""

import sys
from pathlib import Path

from keras_gec import EncoderDecoderCorrector, data

corpus = data.read_corpus(*sys.argv[1:] or [Path(__file__).with_name("sample.tsv")])

model = EncoderDecoderCorrector(cell="gru")
model.fit(corpus, epochs=200, verbose=2)

print(model.correct("My freind will definately call tommorow."))
