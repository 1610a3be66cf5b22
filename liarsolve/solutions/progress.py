"""Showing a running solve on standard error."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TypeAlias

from liarsolve.jit.compiling import on_compiling
from liarsolve.progress_bar import progress_bar
from liarsolve.solutions.wording import show_bounds, show_error
from liarsolve.solver.limits import PROGRESS, Progress

QUIET_SECONDS = 10.0  # a shorter pause is not worth a word

Watcher: TypeAlias = Callable[[Progress], None]


def is_step(trace: Sequence[Progress], now: Progress) -> bool:
    """Whether the error has fallen enough since the trace's last point to earn another."""
    return not trace or now.exploitability < PROGRESS * trace[-1].exploitability


def stall_in(trace: Sequence[Progress]) -> str:
    """Words for a stall that has lasted half of the time or more. Empty if there is none."""
    for point in trace:
        if PROGRESS * point.exploitability <= trace[-1].exploitability:
            idle = trace[-1].seconds - point.seconds
            if idle < max(point.seconds, QUIET_SECONDS):
                return ""
            return f"no gain of {1 - PROGRESS:.0%} in the last {idle:.0f} s"
    return ""


@contextmanager
def watching(progress: bool | Watcher, title: str, target: float) -> Iterator[Watcher]:
    """The function to tell of progress: the user's own, one that draws a bar, or a silent one."""
    if callable(progress) or not progress:
        yield progress if callable(progress) else lambda _: None
        return
    trace: list[Progress] = []
    with progress_bar(title) as bar:

        def show(now: Progress) -> None:
            if is_step(trace, now):
                trace.append(now)
            line = f"exploitability {show_error(now.exploitability)}"
            if stall := stall_in([*trace, now]):
                line += f", {stall}"
            elif now.bounds:
                line += f", value {show_bounds(now.bounds)}"
            bar.show(math.sqrt(target / max(now.exploitability, target)), line, now.seconds)

        with on_compiling(cache(lambda: bar.say("Compiling the solver. This happens once."))):
            yield show
