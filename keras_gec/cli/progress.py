"""Showing the progress of long work on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Protocol

from keras_gec.cli.messages import say

_SECONDS_BEFORE_BAR = 2.0
_SECONDS_BETWEEN_LINES = 30.0


class Update(Protocol):
    def __call__(self, completed: float, note: str = "") -> None: ...


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Update]:
    """Yields `update(completed, note="")`, to call as the work advances towards `total`.

    A terminal gets a bar, and a log gets a line now and then. Short work shows nothing: the clock
    starts at the first update, after any loading.
    """
    with (_bar if sys.stderr.isatty() else _lines)(description, total) as update:
        yield update


@contextmanager
def _lines(description: str, total: float | None) -> Iterator[Update]:
    last: float | None = None

    def update(completed: float, note: str = "") -> None:
        nonlocal last
        last = monotonic() if last is None else last
        if monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = monotonic()
            share = f"{min(completed / total, 1):.0%}" if total else ""
            say(f"{description}: {' '.join(filter(None, [share, note])) or f'{completed:,.0f}'}")

    yield update


@contextmanager
def _bar(description: str, total: float | None) -> Iterator[Update]:
    from rich import progress as rich
    from rich.console import Console

    bar = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeRemainingColumn(),
        rich.TextColumn("{task.fields[note]}", markup=False),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=2,
        # Results that go to a file or a pipe must not be drawn above the bar instead.
        redirect_stdout=sys.stdout.isatty(),
    )
    task = bar.add_task(description, total=total, note="")
    start: float | None = None

    def update(completed: float, note: str = "") -> None:
        nonlocal start
        start = monotonic() if start is None else start
        bar.update(task, completed=completed, note=note)
        if not bar.live.is_started and monotonic() - start >= _SECONDS_BEFORE_BAR:
            bar.start()

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()
