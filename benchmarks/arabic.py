"""Scores Arabic models on ZAEBUC, and counts their edits to clean text.

    python benchmarks/arabic.py ZAEBUC.m2 CLEAN.txt MODEL... [--min-confidence P]...

ZAEBUC writes Arabic commas and question marks as Latin ones. They are turned back first.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from keras_gec import data, load, metrics

parser = argparse.ArgumentParser()
parser.add_argument("gold", type=Path)
parser.add_argument("clean", type=Path)
parser.add_argument("models", nargs="+")
parser.add_argument("--min-confidence", type=float, action="append")
arguments = parser.parse_args()

with TemporaryDirectory() as folder:
    text = arguments.gold.read_text(encoding="utf-8").translate(str.maketrans(",?", "،؟"))
    Path(folder, "gold.m2").write_text(text, encoding="utf-8")
    gold = data.read_corpus(Path(folder, "gold.m2"))
# As news comments are written: the essays have an error in every third word, and now no marks.
bare = data.Corpus.from_texts(
    [" ".join(word for word in text.split() if word not in ".،؛:؟!") for text in gold.sources],
    gold.references,
    tokenized=True,
)
clean = data.read_clean(arguments.clean)
words = len(" ".join(clean).split())

for name in arguments.models:
    model = load(name)
    for threshold in arguments.min_confidence or [model.min_confidence]:
        answers = model.correct(gold.sources, tokenized=True, min_confidence=threshold)
        m2, i = (metric().score(answers, gold) for metric in (metrics.M2, metrics.IMeasure))
        answers = model.correct(bare.sources, tokenized=True, min_confidence=threshold)
        unpunctuated = metrics.M2().score(answers, bare).score
        edits = sum(map(len, model.edits(clean, min_confidence=threshold)))
        print(
            f"{name} at {threshold}: P {m2.precision:.1f}  R {m2.recall:.1f}  F0.5 {m2.score:.1f}  "
            f"I {i.score:.1f}  F0.5 without marks {unpunctuated:.1f}  "
            f"{1000 * edits / words:.1f} edits per 1,000 clean words"
        )
