"""Measures the embedded server against the same model in process, and soaks it.

    python benchmarks/serving.py MODEL TEXTFILE

TEXTFILE has one sentence a line. Times are wall time, so the machine must be idle. The exit status
is 1 if the soak had a failure or a wrong answer. Memory is read from /proc, so this needs Linux.
"""

import argparse
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import keras_gec
from keras_gec.cli.quiet import import_tensorflow
from keras_gec.data.lines import read_lines
from keras_gec.text.interface import Correcting

EXPORT = "import sys, keras_gec; keras_gec.load(sys.argv[1]).export(sys.argv[2])"
SECONDS_TO_LOAD = 600


class Served:
    """A running `keras-gec serve`."""

    def __init__(self, process: subprocess.Popen[bytes], folder: Path, log: Path) -> None:
        self.folder, self._process, self._log = folder, process, log
        while not (listening := re.search(r"serving gec on (\S+)\n", log.read_text())):
            if process.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.1)
        self.address = listening[1]

    def connect(self) -> Any:
        """A client that does not hide a failure by trying again."""
        return keras_gec.serving.Client(self.address, retries=0)

    def version(self) -> int:
        return int(re.findall(r"loaded version (\d+)", self._log.read_text())[-1])

    def resident_mib(self) -> int:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) // 1024


@contextmanager
def serve(model: Any) -> Iterator[Served]:
    with TemporaryDirectory() as scratch:
        folder, log = model.export(Path(scratch, "gec")).parent, Path(scratch, "log")
        command = [sys.executable, "-m", "keras_gec", "serve", str(folder), "--port", "0"]
        with log.open("w") as stream, subprocess.Popen(command, stderr=stream) as process:
            try:
                yield Served(process, folder, log)
            finally:
                process.terminate()


def seconds(call: Callable[[Any], object], argument: object) -> float:
    start = time.perf_counter()
    call(argument)
    return time.perf_counter() - start


def interleaved(local: Correcting, served: Correcting, inputs: Sequence[Any]) -> np.ndarray:
    """The seconds that each side takes for each input, `(2, inputs)`. They take turns to lead."""
    sides = local, served
    times = np.zeros((2, len(inputs)))
    for side in sides:
        side.correct(inputs[0])
    for index, texts in enumerate(inputs):
        for which in (index % 2, 1 - index % 2):
            times[which, index] = seconds(sides[which].correct, texts)
    return times


def compare(model: Correcting, server: Served, texts: list[str], sizes: argparse.Namespace) -> None:
    stream = cycle(texts)
    batches = [list(islice(stream, sizes.batch_size)) for _ in range(sizes.batches)]
    with server.connect() as client:
        local, served = sizes.batch_size / interleaved(model, client, batches).mean(1)
        print(
            f"batch {sizes.batch_size}: {local:,.0f} sentences/s in process, {served:,.0f} over "
            f"gRPC; ratio {served / local:.2f} (target: at least 0.8)"
        )
        sentences = list(islice(stream, sizes.sentences))
        local, served = 1000 * np.median(interleaved(model, client, sentences), 1)
        print(
            f"one sentence, median: {local:.1f} ms in process, {served:.1f} over gRPC; "
            f"ratio {served / local:.2f} (target: at most 1.3)"
        )


def latency(server: Served, texts: list[str], clients: int) -> None:
    def ask(number: int) -> list[float]:
        with server.connect() as client:
            client.correct("")  # Opens the connection.
            return [seconds(client.correct, text) for text in texts[number::clients]]

    with ThreadPoolExecutor(clients) as pool:
        times = np.concatenate(list(pool.map(ask, range(clients))))
    p50, p99 = 1000 * np.percentile(times, [50, 99])
    print(f"clients {clients}: p50 {p50:.1f} ms, p99 {p99:.1f} ms, of {len(times):,} requests")


def soak(server: Served, answers: list[tuple[str, str]], sizes: argparse.Namespace) -> bool:
    """Sends at least `sizes.requests`, and a tenth of that or more after the change of version."""
    outcomes: list[str] = []
    numbers, stop = count(), threading.Event()
    tenth = max(sizes.requests // 10, 1)

    def ask() -> None:
        with server.connect() as client:
            while not stop.is_set():
                text, answer = answers[next(numbers) % len(answers)]
                try:
                    outcomes.append("right" if client.correct(text) == answer else "wrong")
                except ConnectionError as error:
                    print(error, file=sys.stderr)
                    outcomes.append("failed")

    def watch(done: Callable[[], bool]) -> None:
        nonlocal reported
        while not done():
            for client in clients:
                if client.done():
                    client.result()
            if len(outcomes) >= reported + tenth:
                reported = len(outcomes)
                report()
            time.sleep(0.05)

    def report() -> None:
        print(f"{len(outcomes):>8,} {server.version():>8} {server.resident_mib():>13,}", flush=True)

    reported = 0
    print("requests  version  resident MiB")
    report()
    with ThreadPoolExecutor(sizes.clients + 1) as pool:
        clients = [pool.submit(ask) for _ in range(sizes.clients)]
        try:
            watch(lambda: len(outcomes) >= tenth)
            command = [sys.executable, "-c", EXPORT, sizes.model, str(server.folder)]
            export = pool.submit(subprocess.run, command, capture_output=True, text=True)
            watch(export.done)
            if export.result().returncode:
                sys.exit(export.result().stderr)
            deadline = time.monotonic() + SECONDS_TO_LOAD
            watch(lambda: server.version() == 2 or time.monotonic() > deadline)
            enough = max(sizes.requests, len(outcomes) + tenth)
            watch(lambda: len(outcomes) >= enough)
        finally:
            stop.set()
    report()
    counts = Counter(outcomes)
    print(f"{len(outcomes):,} requests: {counts['failed']} failed, {counts['wrong']} wrong answers")
    return counts["right"] == len(outcomes) and server.version() == 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", metavar="MODEL", help="what keras_gec.load takes")
    parser.add_argument("file", metavar="TEXTFILE", type=Path)
    for option, default, meaning in [
        ("--batch-size", 64, "sentences in a batch"),
        ("--batches", 40, "batches for the throughput"),
        ("--sentences", 1000, "requests for each measure of latency"),
        ("--clients", 16, "clients at once"),
        ("--requests", 10_000, "the least requests in the soak; 0 for no soak"),
    ]:
        parser.add_argument(option, type=int, default=default, help=f"{meaning} ({default:,})")
    sizes = parser.parse_args()
    texts = [line for line in read_lines(sizes.file) if line.strip()]
    if not texts:
        parser.error(f"{sizes.file} has no sentences")

    import_tensorflow()
    model = keras_gec.load(sizes.model)
    with serve(model) as server:
        compare(model, server, texts, sizes)
        for clients in (1, sizes.clients):
            latency(server, list(islice(cycle(texts), sizes.sentences)), clients)
        if sizes.requests:
            texts = texts[: sizes.requests]
            answers = list(zip(texts, model.correct(texts), strict=True))
            sys.exit(0 if soak(server, answers, sizes) else 1)


if __name__ == "__main__":
    main()
