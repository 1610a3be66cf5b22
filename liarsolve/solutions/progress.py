"""Showing a running solve on standard error."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeAlias

from liarsolve.jit import on_compiling
from liarsolve.solutions.wording import show_bounds, show_error
from liarsolve.solver.search import Progress

Watcher: TypeAlias = Callable[[Progress], None]
_LOG_SECONDS = 10  # between lines, where there is no terminal to redraw


@contextmanager
def watching(progress: bool | Watcher, title: str, target: float) -> Iterator[Watcher]:
    """The function to tell of progress: the user's own, one that draws a bar, or a silent one."""
    if callable(progress) or not progress:
        yield progress if callable(progress) else lambda _: None
        return
    from rich import progress as rich
    from rich.console import Console

    console = Console(stderr=True, markup=False, highlight=False)
    text = rich.TextColumn("{task.description}", markup=False)
    columns = rich.BarColumn(bar_width=16), rich.TimeElapsedColumn(), text
    live = console.is_terminal or console.is_jupyter
    bar = rich.Progress(*columns, console=console, transient=True, disable=not live)
    task, logged = bar.add_task(title, total=1), 0.0

    @cache
    def announce() -> None:
        console.print("Compiling the solver. This happens once.")

    def show(now: Progress) -> None:
        nonlocal logged
        line = f"exploitability {show_error(now.exploitability)}"
        line += f", value {show_bounds(now.bounds)}" if now.bounds else ""
        # The error falls roughly as one over the time.
        done = target / max(now.exploitability, target)
        bar.update(task, completed=math.sqrt(done), description=line)
        if not live and now.seconds >= logged + _LOG_SECONDS:
            logged = now.seconds
            console.print(f"{title}, {now.seconds:.0f} s: {line}", soft_wrap=True)

    with bar, on_compiling(announce):
        yield show
