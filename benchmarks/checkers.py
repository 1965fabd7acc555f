"""Times an English model beside Harper and SymSpell, on the same sentences in one run.

    npm install harper.js && pip install symspellpy
    python benchmarks/checkers.py DATA [MODEL]

DATA has the dev sets in `jfleg` and `cweb`. Start-up is not timed. The three run in turns, and the
medians of three rounds are compared.
"""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from statistics import median

from symspellpy import SymSpell, Verbosity

from keras_gec import load
from keras_gec.data.lines import read_lines
from keras_gec.data.m2 import read_m2
from keras_gec.text.tokenized import detokenize

folder, model = Path(sys.argv[1]), load(*sys.argv[2:] or ["en"])
model.correct("Thsi warms it up.")
speller = SymSpell()
speller.load_dictionary(str(files("symspellpy") / "frequency_dictionary_en_82_765.txt"), 0, 1)


def nearest(word: re.Match[str]) -> str:
    return speller.lookup(word[0], Verbosity.TOP, include_unknown=True)[0].term


def timed(correct: Callable[[list[str]], list[str]], texts: list[str]) -> dict:
    start = time.perf_counter()
    return {"answers": correct(texts), "seconds": time.perf_counter() - start}


def harper(texts: list[str]) -> dict:
    print(json.dumps(texts), file=node.stdin, flush=True)
    return json.loads(node.stdout.readline())


def symspell(texts: list[str]) -> list[str]:
    return [re.sub(r"(?<![\w'])[a-z]+(?![\w'])", nearest, text) for text in texts]


command = ["node", Path(__file__).with_name("harper.mjs")]
with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:
    for name, lines in {
        "JFLEG dev": read_lines(folder / "jfleg/dev.src"),
        "CWEB-S dev": read_m2(folder / "cweb/CWEB-S.dev.m2", strict=False).sources[:1000],
    }.items():
        texts = list(map(detokenize, lines))
        rounds = [
            (harper(texts), timed(symspell, texts), timed(model.correct, texts)) for _ in range(3)
        ]
        speeds = [
            len(texts) / median(run["seconds"] for run in own) for own in zip(*rounds, strict=True)
        ]
        for tool, speed, run in zip(("Harper", "SymSpell", "ours"), speeds, rounds[0], strict=True):
            changed = sum(map(str.__ne__, texts, run["answers"])) / len(texts)
            print(
                f"{name}: {tool:8} {speed:7,.0f} sentences/s, {speed / speeds[0]:5.2f} of Harper's,"
                f" {changed:.0%} changed"
            )
