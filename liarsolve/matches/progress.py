"""Showing a running match on standard error."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias

from liarsolve.progress_bar import progress_bar

FORECAST_SECONDS = 10.0  # of work, before the time left is guessed


@dataclass(frozen=True)
class MatchProgress:
    """Where a running match stands."""

    done: int
    positions: int
    jobs: int
    """Those finished. A position that can repeat takes one in each sweep."""
    solving: tuple[str, ...]
    seconds_left: float | None = None
    """A rough guess, once there has been enough work to go by."""

    def __str__(self) -> str:
        line = f"{self.done} of {self.positions} positions"
        line += f", {self.jobs} passes" if self.jobs > self.done + 1 else ""
        line += "" if self.seconds_left is None else f", about {_span(self.seconds_left)} left"
        more = f" and {len(self.solving) - 2} more" if len(self.solving) > 2 else ""
        return line + (f", solving {', '.join(self.solving[:2])}{more}" if self.solving else "")


class Forecast:
    """The time that a match still needs, at the pace of the positions that this run has solved."""

    def __init__(self, positions: Iterable[Sequence[int]], now: float) -> None:
        self._began = self._latest = now
        self._left, self._solved = _effort(positions), 0

    def finish(self, positions: Iterable[Sequence[int]], now: float, *, solved: bool) -> None:
        """Positions that were only read from an earlier run say nothing of the pace."""
        effort = _effort(positions)
        self._left -= effort
        if solved:
            self._solved, self._latest = self._solved + effort, now

    def seconds_left(self, now: float) -> float | None:
        if not (self._solved and self._left) or now - self._began < FORECAST_SECONDS:
            return None
        needed = (self._latest - self._began) * self._left / self._solved
        # Count down between positions, but promise little of one that is overdue.
        return max(needed - (now - self._latest), needed / 2)


def _effort(positions: Iterable[Sequence[int]]) -> int:
    """A round's time grows roughly as the cube of its dice, and the largest rounds come last."""
    return sum(sum(cups) ** 3 for cups in positions)


def _span(seconds: float) -> str:
    if seconds < 55:
        return f"{max(round(seconds, -1), 10):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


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
