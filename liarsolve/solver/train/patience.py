"""When to give up on an error that has stopped falling."""

import math

from liarsolve.solver.limits import PROGRESS
from liarsolve.solver.train.learner import WORK_SLICE

# More patience rarely finds more, and wastes the user's time when it does not.
STALL_GROWTH = 3  # without a step, a solve stalls once its work has grown this many times ...
STALL_WORK = 300 * WORK_SLICE  # ... and by this much more ...
STALL_ROUNDS = 60  # ... over this many rounds
STALL_RENEWAL = 5  # lower floors may stretch that work this many times, and no further


class Patience:
    """Each step forward buys more work. A lower floor buys some too, but not without end."""

    def __init__(self) -> None:
        self._record = self._since_floor = math.inf  # the error at the last step
        self._work = self._most_work = self._rounds = 0  # how far it may go

    def note(self, error: float, work: int, rounds: int) -> None:
        allowed = STALL_GROWTH * work + STALL_WORK
        if error < PROGRESS * self._record:
            self._record, self._most_work = error, STALL_RENEWAL * allowed
            self.renew()
        if error < PROGRESS * self._since_floor and work <= self._most_work:
            self._since_floor, self._work = error, min(allowed, self._most_work)
            self._rounds = rounds + STALL_ROUNDS

    def renew(self) -> None:
        """Count afresh from the next error, as when a floor is lowered."""
        self._since_floor = math.inf

    def is_spent(self, work: int, rounds: int) -> bool:
        return work > self._work and rounds > self._rounds
