"""The time and memory that a search may spend."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Exhausted(Exception):
    """The budget, or the current share of it, is spent."""


class Budget:
    now = staticmethod(time.monotonic)

    def __init__(self, seconds: float = math.inf, memory: float = math.inf) -> None:
        self.restart(seconds, memory)

    def restart(self, seconds: float, memory: float) -> None:
        """Allow this much from now on."""
        self._deadline, self._ceiling, self.used = self.now() + seconds, memory, 0
        self._memory = memory
        self.lacked_memory = False
        """Whether `check` has raised for want of memory, since this was last cleared."""

    @property
    def seconds_left(self) -> float:
        return max(self._deadline - self.now(), 0)

    @property
    def spent(self) -> bool:
        return self.now() >= self._deadline or self.used >= self._ceiling

    def check(self, room: float = 0) -> None:
        """Raise if the budget is spent, or the whole of it lacks `room` for a passing need."""
        if self.used >= self._ceiling or self.used + room > self._memory:
            self.lacked_memory = True
            raise Exhausted
        if self.now() >= self._deadline:
            raise Exhausted

    @contextmanager
    def share(self, part: float) -> Iterator[None]:
        """Run a block on this part of what is left, and leave it quietly when that is spent."""
        whole, now = (self._deadline, self._ceiling), self.now()
        self._deadline = now + part * (self._deadline - now)
        self._ceiling = self.used + part * (self._ceiling - self.used)
        try:
            with suppress(Exhausted):
                yield
        finally:
            self._deadline, self._ceiling = whole
