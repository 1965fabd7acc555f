"""Measures whole commands: how soon they answer, and their peak memory.

    python benchmarks/commands.py start-up
    python benchmarks/commands.py memory MODEL CLEAN.txt
    python benchmarks/commands.py training ERRORS CLEAN.txt...

Clean text is repeated or cut to the sizes that are measured. Peak memory is Linux's.
"""

import itertools
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from keras_gec.data.lines import read_lines

COMMAND = [sys.executable, "-m", "keras_gec"]
MEGABYTE = 1_000_000


def run(*command: object, stdin: str = "") -> tuple[float, float]:
    """Its seconds, and its peak memory in MB."""
    start, pipes = time.perf_counter(), {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), **pipes) as process:
        process.stdin.write(stdin.encode())
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / MEGABYTE


def write(path: Path, texts: list[str], megabytes: int, separator: str) -> Path:
    with path.open("wb") as file:
        for text in itertools.cycle(texts):
            if file.tell() >= megabytes * MEGABYTE:
                return path
            file.write((text + separator).encode())
    raise ValueError("there is no text")


def start_up(folder: Path) -> None:
    works = {
        "importing TensorFlow": lambda: run(sys.executable, "-c", "import tensorflow"),
        "--help": lambda: run(*COMMAND, "--help"),
        "one English sentence": lambda: run(*COMMAND, "correct", stdin="She go to scool."),
        "one Arabic sentence": lambda: run(*COMMAND, "correct", stdin="ذهبت الى المدرسه."),
    }
    rounds = [[work()[0] for work in works.values()] for _ in range(5)]
    seconds = list(map(median, zip(*rounds, strict=True)))
    for name, own in zip(works, seconds, strict=True):
        print(f"{name:22}{own:6.2f} s{own / seconds[0]:6.2f}")


def memory(folder: Path, model: str, clean: str) -> None:
    texts = [text for text in read_lines(clean) if text]
    for name, size, separator in ("1 MB", 1, "\n\n"), ("10 MB", 10, "\n\n"), ("one line", 1, " "):
        file = write(folder / "text.txt", texts, size, separator)
        seconds, peak = run(*COMMAND, "correct", file, "-m", model)
        print(
            f"correct -m {model}, {name}: {peak:,.0f} MB at the peak, {seconds:.0f} s", flush=True
        )


def training(folder: Path, errors: str, *clean: str) -> None:
    texts = [text for path in clean for text in read_lines(path) if text]
    file, pairs = write(folder / "clean.txt", texts, 50, "\n"), folder / "pairs.tsv"
    run(*COMMAND, "corrupt", file, "--errors", errors, "-o", pairs)
    options = ["--arch", "birnn", "--minutes", 0.5, "-o", folder / "model.keras"]
    for name, data in ("clean text", [file, "--errors", errors]), ("pairs", [pairs]):
        seconds, peak = run(*COMMAND, "train", *data, *options)
        print(f"train on 50 MB, as {name}: {peak:,.0f} MB at the peak, {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        measure = {"start-up": start_up, "memory": memory, "training": training}[sys.argv[1]]
        measure(Path(temporary), *sys.argv[2:])
