"""The thesis's experiment: four models in two configurations, each trained for the same time.

    python examples/thesis.py MINUTES (QALB_FOLDER | TRAIN_CORPUS TEST_CORPUS)

Prints four scores for each, and plots BLEU and GLEU on texts cut short in thesis/lengths.png.
"""

import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
from rapidfuzz.distance import Levenshtein

from keras_gec import data, load, metrics

minutes, *paths = sys.argv[1:]
if len(paths) == 1:  # The first year's training and test sets, by QALB's file names.
    files = sorted(Path(paths[0]).rglob("*.m2"))
    paths = [next(f for f in files if part in f.name.lower()) for part in ("train", "test")]
test, lengths = data.read_corpus(paths[1]), (30, 50, 70, 100)


def cut(length):
    """Each source's whole words within `length`, and the part of its reference for them."""
    pairs = []
    for source, (reference, *_) in zip(test.sources, test.references, strict=True):
        words, right = source.split(), reference.split()
        count = max(f"{source} "[: length + 1].count(" "), 1)
        tags = [edit.tag for edit in Levenshtein.editops(words, right) if edit.src_pos < count]
        end = count + tags.count("insert") - tags.count("delete")
        pairs.append((" ".join(words[:count]), " ".join(right[:end])))
    return data.Corpus.from_texts(*zip(*pairs, strict=True), tokenized=test.tokenized)


def report(name, style, answer):
    answers = answer(test.sources)
    print(f"{name:24}", *(f"{s.label} {s.score(answers, test).score:6.2f}" for s in scorers))
    short = [(answer(corpus.sources), corpus) for corpus in map(cut, lengths)]
    for plot, scorer in zip(plots, scorers[2:], strict=True):
        plot.plot(lengths, [scorer.score(*both).score for both in short], style, label=name)
        plot.set(title=scorer.label, xlabel="characters", xticks=lengths)


scorers = [metrics.M2(), metrics.IMeasure(), metrics.BLEU(), metrics.GLEU()]
figure, plots = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
report("doing nothing", "k:", list)
Path("thesis").mkdir(exist_ok=True)
for colour, name in enumerate(["rnn", "birnn", "encoder-decoder", "attention"]):
    for flags, style in ([name], f"C{colour}o-"), ([name, "--paper"], f"C{colour}o--"):
        path = Path("thesis", "".join(flags) + ".keras")
        train = [sys.executable, "-m", "keras_gec", "train", paths[0], "-o", path, "--seed", "1"]
        if not path.exists() or path.with_suffix(".resume.keras").exists():
            subprocess.run([*train, "--minutes", minutes, "--arch", *flags], check=True)
        model = load(path)
        report(" ".join(flags), style, lambda t, m=model: m.correct(t, tokenized=test.tokenized))
figure.legend(*plots[0].get_legend_handles_labels(), loc="outside right center")
figure.savefig("thesis/lengths.png")
