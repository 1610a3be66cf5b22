"""Noticing when Numba compiles: to tell the user, and to keep it out of a solve's time."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any

from numba.core import event


class _Watch(event.Listener):
    """Numba compiles under one lock, so the events nest and never overlap."""

    def __init__(self) -> None:
        self.announcers: list[Callable[[], None]] = []
        self.lost = 0.0
        self.stopped_at: list[float] = []  # by the clock, once for each compilation under way

    def on_start(self, _: object) -> None:
        self.stopped_at.append(clock())
        for announce in tuple(self.announcers):
            announce()

    def on_end(self, _: object) -> None:
        self.lost = time.monotonic() - self.stopped_at[-1]
        self.stopped_at.pop()


_WATCH = _Watch()
_register: Any = event.register
_register("numba:compile", _WATCH)


def clock() -> float:
    """Seconds, on a clock that stands still while any thread compiles."""
    stopped = _WATCH.stopped_at[:1]  # a copy, since another thread may finish meanwhile
    return stopped[0] if stopped else time.monotonic() - _WATCH.lost


@contextlib.contextmanager
def on_compiling(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` whenever a kernel is compiled rather than read from the cache."""
    _WATCH.announcers.append(announce)
    try:
        yield
    finally:
        _WATCH.announcers.remove(announce)
