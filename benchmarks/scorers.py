"""Measures the scorers in CPU time, and how close their bounded methods come to the exact ones.

    python benchmarks/scorers.py [REAL]

REAL is the folder of golden suites made from public corpora, whose licences keep them out of the
repository. It defaults to `$KERAS_GEC_DATA/../scoring/golden/real`.
"""

import json
import os
import random
import resource
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from keras_gec.data.corpus import Corpus
from keras_gec.data.lines import read_lines
from keras_gec.data.m2 import read_m2
from keras_gec.metrics import M2, METRICS, IMeasure

STRESS = Path(__file__).parents[1] / "tests" / "metrics" / "golden" / "stress"
RUNS = 5


def cpu_seconds(work: Callable[[], object], runs: int = RUNS) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return median(times)


def against_official(folder: Path, name: str, hypothesis: str = "hypothesis.txt") -> None:
    """Each run reads the files and makes a new metric, so nothing is remembered."""
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    official = expected["results"][hypothesis][name]
    official = official[0] if name == "m2" else official
    part = slice(official.get("lines"))

    def work() -> None:
        if name == "gleu":
            references = [read_lines(folder / file) for file in expected["references"]]
            gold = Corpus.from_texts(
                read_lines(folder / "source.txt"), zip(*references, strict=True)
            )
        else:
            gold = read_m2(folder / "gold.m2", strict=False)
            assert gold.annotations
            gold = Corpus(gold.sources[part], gold.references[part], True, gold.annotations[part])
        assert not METRICS[name]().score(list(read_lines(folder / hypothesis))[part], gold).inexact

    ours, theirs = cpu_seconds(work), official["cpu_seconds"]
    print(f"{name:9}{folder.name:19}{ours:7.3f} s  official {theirs:5.2f} s {theirs / ours:6.0f}x")


def repeated_phrase() -> None:
    gold = read_m2(STRESS / "loop-phrase" / "gold.m2")
    hypotheses = ["Yesterday my brother went " + "to the market and " * 60 + "."]
    seconds = cpu_seconds(lambda: M2().score(hypotheses, gold))
    inexact = M2().score(hypotheses, gold).inexact
    print(f"m2       a phrase 60 times  {seconds:7.3f} s  {inexact} inexact")


def half_trained(gold: Corpus) -> dict[str, list[str]]:
    """What a model early in its training makes of each essay."""
    generator = random.Random(0)
    essays = [source.split() for source in gold.sources]
    words = [word for essay in essays for word in essay]
    answers = {
        "30% noise": [
            [generator.choice(words) if generator.random() < 0.3 else word for word in essay]
            for essay in essays
        ],
        "garbage": [generator.choices(words, k=len(essay)) for essay in essays],
        "loop to 2x": [essay[:20] + essay[20:24] * (len(essay) // 2) for essay in essays],
        "loop to 2,000": [essay[:20] + essay[20:24] * 495 for essay in essays],
    }
    return {name: [" ".join(answer) for answer in texts] for name, texts in answers.items()}


def all_essays(folder: Path) -> None:
    """Scores the annotators' own corrections, which make every gold edit."""
    gold = read_m2(folder / "dev.m2", strict=False)
    hypotheses = read_lines(folder / "dev.sent.cor.pnx.tok")
    seconds = cpu_seconds(lambda: M2().score(hypotheses, gold))
    print(f"m2       {len(gold)} corrected essays{seconds:7.3f} s")


def bad_essays(gold: Corpus) -> None:
    for kind, hypotheses in half_trained(gold).items():
        print(f"{len(gold)} essays, {kind:14}", end="")
        for name, metric in METRICS.items():
            start = time.process_time()
            inexact = metric().score(hypotheses, gold).inexact
            print(f"  {name} {time.process_time() - start:5.2f} s ({inexact} inexact)", end="")
        print()


def bounded_against_exact(gold: Corpus, hypotheses: list[str]) -> None:
    """Lowers the limits until the bounded methods score what the exact ones also can."""
    m2_limit = patch("keras_gec.metrics.maxmatch.lattice.MAX_VERTICES", 0)
    imeasure_limit = patch("keras_gec.metrics.columns.MAX_WORK", 500_000)
    for kind, texts in {
        "a system": hypotheses,
        "30% noise": half_trained(gold)["30% noise"],
    }.items():
        for metric, limit in (M2, m2_limit), (IMeasure, imeasure_limit):
            exact = metric().score(texts, gold)
            with limit:
                bounded = metric().score(texts, gold)
            print(
                f"{metric.name:9}{kind:10} {exact.score:6.2f} with {exact.inexact} inexact, "
                f"{bounded.score:6.2f} with {bounded.inexact}"
            )


def start_up() -> None:
    """The first run compiles bytecode, as pip does when it installs, and is left out."""
    folder = STRESS / "loop-phrase"
    command = [Path(sys.executable).with_name("keras-gec"), "evaluate"]
    command += ["--gold", folder / "gold.m2", "--hypothesis", folder / "ref0.txt"]
    times = []
    with TemporaryDirectory() as cache:
        environment = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        for _ in range(1 + RUNS):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            subprocess.run(command, check=True, capture_output=True, env=environment)
            times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    print(f"keras-gec evaluate, one sentence, all four metrics: {median(times[1:]):.2f} s")


def main() -> None:
    warnings.simplefilter("ignore")
    for folder in sorted(STRESS.iterdir()):
        against_official(folder, "m2")
    repeated_phrase()
    data = Path(os.environ.get("KERAS_GEC_DATA", "data"))
    real = Path(sys.argv[1]) if sys.argv[1:] else data.parent / "scoring" / "golden" / "real"
    if (data / "zaebuc" / "ar").is_dir():
        all_essays(data / "zaebuc" / "ar")
    if real.is_dir():
        against_official(real / "cweb-s-dev", "m2")
        against_official(real / "zaebuc-ar-dev", "m2")
        against_official(real / "cweb-s-dev", "imeasure")
        against_official(real / "jfleg-dev", "gleu", "hypothesis-spellchecked.txt")
        essays = read_m2(real / "zaebuc-ar-dev" / "gold.m2", strict=False)
        bad_essays(essays)
        bounded_against_exact(essays, list(read_lines(real / "zaebuc-ar-dev" / "hypothesis.txt")))
    else:
        print(f"{real} is missing, so the real suites are left out")
    start_up()


if __name__ == "__main__":
    main()
