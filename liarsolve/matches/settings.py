"""How the rounds of a match are solved, and where they are kept."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from liarsolve.solutions.defaults import DEFAULT_TARGET

if TYPE_CHECKING:
    from liarsolve.solver.limits import Limits


@dataclass(frozen=True)
class Settings:
    """The limits are each round's."""

    target: float = DEFAULT_TARGET
    seconds: float | None = None
    memory: int | str | None = None
    threads: int | None = None
    directory: Path | None = None
    cache: bool = False

    def limits(self, threads: int | None = None, rounds: int = 1) -> "Limits":
        """What each of so many `rounds` at once may spend on this machine."""
        from liarsolve.solutions.limits import read_limits

        threads = threads or self.threads
        return read_limits(self.target, self.seconds, None, self.memory, threads, rounds)

    def checked(self) -> "Settings":
        """The same in plain numbers, if the solver accepts them."""
        limits = self.limits()
        return Settings(
            limits.target,
            limits.seconds if math.isfinite(limits.seconds) else None,
            self.memory and int(limits.memory),
            self.threads and limits.threads,
            self.directory,
            self.cache,
        )
