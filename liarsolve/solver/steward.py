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
        self._settled = SETTLE
        self._before: dict[int, float] = {}  # by side: its worth when its floor was just lowered
        self._gained: dict[int, float] = {}  # by side: what its last step brought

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
        opener, replier = trainers = self._trainers
        # What each tree is worth to its hero. The true values would cancel.
        worth = [float(np.median(t.readings[-7:])) * (-1 if t.hero else 1) for t in trainers]
        toll, gap = -sum(worth) / 2, (opener.gap + replier.gap) / 2
        if toll < max((NOISE if gap < GROWN else 1.5) * gap, AFFORDABLE * self._target):
            return False
        self._gained |= {side: worth[side] - before for side, before in self._before.items()}

        # Lower the floor whose last step gained more. The replier's is usually the one that binds,
        # and a floor that keeps being passed over gets its turn in the end.
        promise = self._gained.get(0, 0.7 * toll), self._gained.get(1, math.inf)
        open_sides = [side for side in (1, 0) if trainers[side].floor < self._floors.lowest]
        side = max(open_sides, key=lambda side: promise[side])
        if 1 - side in self._gained:
            self._gained[1 - side] += 0.2 * toll
        floors = {side: trainers[side].floor + 1}
        if self._floors.safest(floors[side]) > self._floors.safest(opener.floor) + 0.01:
            floors[0] = floors[side]  # the opener always gains from a safer opening
        self._before = {side: worth[side] for side in floors}
        for side, floor in floors.items():
            trainers[side].lower_floor(floor)
        return True
