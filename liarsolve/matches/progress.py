"""Showing a running match on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias

_LOG_SECONDS = 10  # between lines, where there is no terminal to redraw


@dataclass(frozen=True)
class MatchProgress:
    """Where a running match stands."""

    done: int
    positions: int
    jobs: int
    """Those finished. A position that can repeat takes one in each sweep."""
    solving: tuple[str, ...]

    def __str__(self) -> str:
        line = f"{self.done} of {self.positions} positions"
        line += f", {self.jobs} passes" if self.jobs > self.done + 1 else ""
        more = f" and {len(self.solving) - 2} more" if len(self.solving) > 2 else ""
        return line + (f", solving {', '.join(self.solving[:2])}{more}" if self.solving else "")


MatchWatcher: TypeAlias = Callable[[MatchProgress], None]


@contextmanager
def watching(progress: bool | MatchWatcher, title: str) -> Iterator[MatchWatcher]:
    """The function to tell of progress: the user's own, one that draws a bar, or a silent one."""
    if callable(progress) or not progress:
        yield progress if callable(progress) else lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console, due = Console(stderr=True, markup=False, highlight=False), time.monotonic() + 2
    quiet = not (console.is_terminal or console.is_jupyter)
    columns = BarColumn(16), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, disable=quiet) as bar:
        task = bar.add_task(title)

        def show(now: MatchProgress) -> None:
            nonlocal due
            bar.update(task, completed=now.done, total=now.positions, description=str(now))
            if quiet and time.monotonic() >= due:
                due = time.monotonic() + _LOG_SECONDS
                console.print(f"{title}: {now}", soft_wrap=True)

        yield show
