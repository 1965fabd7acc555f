"""Draws where a generator looks as it writes. It needs the extra `plot`.

python examples/draw_attention.py [MODEL [TEXT]]
"""

import sys

from matplotlib.figure import Figure

from keras_gec import load

name = sys.argv[1] if sys.argv[1:] else "attention_en"
text = sys.argv[2] if sys.argv[2:] else "i recieved teh leter."
source, answer, weights = load(name).attention(text)

figure = Figure(figsize=(1 + len(source) / 4, 1 + len(answer) / 4), layout="constrained")
axes = figure.subplots()
axes.imshow(weights, cmap="Blues", vmin=0, vmax=1)
axes.set_xticks(range(len(source)), source, parse_math=False)
axes.set_yticks(range(len(answer)), answer, parse_math=False)
axes.set(xlabel="source", ylabel="answer")
figure.savefig("attention.png")
print("wrote attention.png")
