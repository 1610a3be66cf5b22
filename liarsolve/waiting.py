"""Progress for a job that cannot tell how far it is, but only how long it may take."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from liarsolve.progress_bar import progress_bar

_PATIENCE = 1.0  # seconds before there is a bar
_FIRST_LINE = 4.0  # and before a line, where there is no terminal
_TICK = 0.2


@contextmanager
def waiting(title: str, seconds: float | None = None, *, show: bool = True) -> Iterator[None]:
    """Show on standard error that the block is still running, and how much of its time is gone."""
    if not show:
        yield
        return
    done = threading.Event()
    ticker = threading.Thread(target=_tick, args=(title, seconds or math.inf, done), daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()


def _tick(title: str, limit: float, done: threading.Event) -> None:
    began = time.monotonic()
    if done.wait(_PATIENCE):
        return
    with progress_bar(title, first_line=_FIRST_LINE) as bar:
        line = f"at most {limit:.0f} s"
        if limit == math.inf:
            line, bar.display.tasks[0].total = "no time limit", None  # which makes the bar pulse
        while not done.wait(_TICK):
            spent = time.monotonic() - began
            bar.show(min(spent / limit, 1), line, spent)
