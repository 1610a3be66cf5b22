"""When to lower a trainer's floor: once that, and not convergence, holds its error up."""

import math

from liarsolve.solver.train import tuning
from liarsolve.solver.train.trainer import Report


class FloorPolicy:
    """Follows one trainer's reports. `shared` says that its floor binds every seat."""

    def __init__(self, lowest: int, target: float, *, shared: bool) -> None:
        self._lowest, self._target, self._shared = lowest, target, shared
        self._settled = tuning.SETTLE_ROUNDS
        self._bound, self._work = math.inf, 0  # at the last stride

    def floor(self, report: Report, error: float) -> int:
        """The floor to train on with, given the error of the whole solve."""
        if report.bound < self._bound - tuning.STRIDE * error:
            self._bound, self._work = report.bound, report.work
        if report.rounds < self._settled or report.floor >= self._lowest:
            return report.floor
        if not (self._costs_too_much(report) if self._shared else self._stalls(report, error)):
            return report.floor
        self._settled, self._work = report.rounds + tuning.SETTLE_ROUNDS, report.work
        return report.floor + 1

    def _costs_too_much(self, report: Report) -> bool:
        """In a shared tree, the best responses tell what they gain below the floor."""
        bearable = max(tuning.NOISE_BELOW * report.gap, tuning.AFFORDABLE_BELOW * self._target)
        return report.gain_below >= bearable

    def _stalls(self, report: Report, error: float) -> bool:
        """A hero's gains below the floor tell nothing, as its exploiter is not trained there."""
        spent = report.gap < min(tuning.SPENT_GAP * error, tuning.GROWN_GAP)
        grown = report.work > tuning.STRIDE_WORK * self._work
        return report.tested and (spent or (grown and report.rounds > tuning.YOUNG_ROUNDS))
