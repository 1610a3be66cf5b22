"""Showing a running solve on standard error."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeAlias

from liarsolve.jit.compiling import on_compiling
from liarsolve.progress_bar import progress_bar
from liarsolve.solutions.wording import show_bounds, show_error
from liarsolve.solver.train.search import Progress

Watcher: TypeAlias = Callable[[Progress], None]


@contextmanager
def watching(progress: bool | Watcher, title: str, target: float) -> Iterator[Watcher]:
    """The function to tell of progress: the user's own, one that draws a bar, or a silent one."""
    if callable(progress) or not progress:
        yield progress if callable(progress) else lambda _: None
        return
    with progress_bar(title) as bar:

        def show(now: Progress) -> None:
            line = f"exploitability {show_error(now.exploitability)}"
            line += f", value {show_bounds(now.bounds)}" if now.bounds else ""
            bar.show(math.sqrt(target / max(now.exploitability, target)), line, now.seconds)

        with on_compiling(cache(lambda: bar.say("Compiling the solver. This happens once."))):
            yield show
