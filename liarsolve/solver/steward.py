"""When to lower the floors: once they, and not convergence, keep the target out of reach.

The toll is the part of the exploitability that the floors cause. With two trees it is half the
difference between their values. With one, it is what the best responses gain below the floor.
"""

import math
from collections.abc import Sequence

import numpy as np

from liarsolve.solver.floors import Floors
from liarsolve.solver.trainer import Trainer

SETTLE = 8  # rounds for a tree to take in a new floor
GROWN = 0.04  # with a wider gap, two trees differ mainly in what they have yet to grow
NOISE = 0.25  # a toll below this share of the gap may be chance
AFFORDABLE = 0.75  # the share of the target that a toll may take


class Steward:
    def __init__(self, floors: Floors, trainers: Sequence[Trainer], target: float) -> None:
        self._floors, self._trainers, self._target = floors, trainers, target
        self._settled, self._toll_before = SETTLE, math.inf

    def steer(self, error: float) -> bool:
        """Tell the trainers the exploitability so far. Returns whether a floor was lowered."""
        for trainer in self._trainers:
            trainer.error = error
        rounds = min(trainer.rounds for trainer in self._trainers)
        if rounds < self._settled or min(t.floor for t in self._trainers) >= self._floors.lowest:
            return False
        lowered = self._steer_two() if len(self._trainers) == 2 else self._steer_one()
        if lowered:
            self._settled = rounds + SETTLE
        return lowered

    def _steer_one(self) -> bool:
        (trainer,) = self._trainers
        toll = min(trainer.readings[-2:])
        if toll < max(2 * NOISE * trainer.gap, AFFORDABLE / 2 * self._target):
            return False
        trainer.lower_floor(trainer.floor + 1)
        return True

    def _steer_two(self) -> bool:
        opener, replier = self._trainers
        toll = float(np.median(replier.readings[-7:]) - np.median(opener.readings[-7:])) / 2
        gap = (opener.gap + replier.gap) / 2
        if toll < max((NOISE if gap < GROWN else 1.5) * gap, AFFORDABLE * self._target):
            return False
        # The replier is usually the one who needs room. The opener gains from a safer opening
        # than it had, and otherwise gets its turn when the replier's did little.
        in_vain = toll > 0.7 * self._toll_before and opener.floor < replier.floor
        if in_vain or replier.floor >= self._floors.lowest:
            opener.lower_floor(opener.floor + 1)
            self._toll_before = math.inf
        else:
            replier.lower_floor(replier.floor + 1)
            self._toll_before = toll
            if self._floors.safest(replier.floor) > self._floors.safest(opener.floor) + 0.01:
                opener.lower_floor(replier.floor)
        return True
