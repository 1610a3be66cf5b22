"""When to give up on an error that has stopped falling."""

import math

from liarsolve.solver.train import tuning


class Patience:
    """Each step forward buys more work. A lower floor buys some too, but not without end."""

    def __init__(self) -> None:
        self._record = self._since_floor = math.inf  # the error at the last step
        self._work = self._most_work = self._rounds = 0  # how far it may go

    def note(self, error: float, work: int, rounds: int) -> None:
        allowed = tuning.STALL_GROWTH * work + tuning.STALL_WORK
        if error < tuning.PROGRESS * self._record:
            self._record, self._most_work = error, tuning.STALL_RENEWAL * allowed
            self.renew()
        if error < tuning.PROGRESS * self._since_floor and work <= self._most_work:
            self._since_floor, self._work = error, min(allowed, self._most_work)
            self._rounds = rounds + tuning.STALL_ROUNDS

    def renew(self) -> None:
        """Count afresh from the next error, as when a floor is lowered."""
        self._since_floor = math.inf

    def is_spent(self, work: int, rounds: int) -> bool:
        return work > self._work and rounds > self._rounds
