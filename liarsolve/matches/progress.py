"""Showing a running match on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias

from liarsolve.progress_bar import progress_bar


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
    began = time.monotonic()
    with progress_bar(title, first_line=2) as bar:
        yield lambda now: bar.show(now.done / now.positions, str(now), time.monotonic() - began)
