"""Scores English models on JFLEG and ZAEBUC, and counts the clean web sentences they leave alone.

    python benchmarks/english.py DATA MODEL... [--min-confidence P]...

DATA has the dev sets in `jfleg`, `cweb` and `zaebuc/en`.
"""

import argparse
from pathlib import Path

from keras_gec import data, load, metrics
from keras_gec.data.m2 import read_m2

parser = argparse.ArgumentParser()
parser.add_argument("data", type=Path)
parser.add_argument("models", nargs="+")
parser.add_argument("--min-confidence", type=float, action="append")
arguments = parser.parse_args()

folder = arguments.data
jfleg = data.read_corpus(folder / "jfleg/dev.src", *sorted(folder.glob("jfleg/dev.ref*")))
essays = data.read_corpus(folder / "zaebuc/en/dev.sent.raw", folder / "zaebuc/en/dev.sent.cor")
web = read_m2(folder / "cweb/CWEB-S.dev.m2", strict=False)
clean = [
    source
    for source, annotations in zip(web.sources, web.annotations, strict=True)
    if not any(annotation.edits for annotation in annotations)
]

for name in arguments.models:
    model = load(name)
    for threshold in arguments.min_confidence or [model.min_confidence]:
        answers = model.correct(jfleg.sources, tokenized=True, min_confidence=threshold)
        gleu = metrics.GLEU().score(answers, jfleg).score
        alone = model.edits(clean, tokenized=True, min_confidence=threshold).count([])
        answers = model.correct(essays.sources, min_confidence=threshold)
        m2, i = (metric().score(answers, essays) for metric in (metrics.M2, metrics.IMeasure))
        print(
            f"{name} at {threshold}: JFLEG GLEU {gleu:.1f}  {alone / len(clean):.1%} of "
            f"{len(clean):,} clean sentences left alone  ZAEBUC P {m2.precision:.1f}  "
            f"R {m2.recall:.1f}  F0.5 {m2.score:.1f}  I {i.score:.1f}"
        )
    print(f"{name}: ZAEBUC detection F0.5 {metrics.Detection().score(model, essays).score:.1f}")
