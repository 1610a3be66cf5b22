"""When to lower a trainer's floor: once that, and not convergence, holds its error up."""

import math

from liarsolve.solver.train.floors import Floors
from liarsolve.solver.train.trainer import Trainer

SETTLE = 8  # rounds for a tree to take in a new floor

# For a hero
GROWN = 0.04  # with a wider gap, a tree has much to gain above its floor
SPENT = 3  # a gap below this many times the error leaves too little to gain there
STRIDE = 0.1  # or else its bound should fall by this share of the error ...
PATIENCE = 2.5  # ... before its work has grown by this factor
YOUNG = 80  # rounds, in which a bound may pause for longer

# For a shared tree
NOISE = 0.5  # gains below the floor may be chance while they are under this share of the gap
AFFORDABLE = 0.375  # the share of the target that they may take


class FloorPolicy:
    def __init__(self, floors: Floors, trainer: Trainer, target: float) -> None:
        self._floors, self._trainer, self._target = floors, trainer, target
        self._settled = SETTLE
        self._bound, self._work = math.inf, 0  # at the last stride

    def steer(self) -> bool:
        """Lower the floor if it is time. Returns whether it was."""
        trainer = self._trainer
        if trainer.bound < self._bound - STRIDE * trainer.error:
            self._bound, self._work = trainer.bound, trainer.work
        if trainer.rounds < self._settled or trainer.floor >= self._floors.lowest:
            return False
        if not (self._takes_a_toll() if trainer.hero is None else self._stalls()):
            return False
        trainer.lower_floor()
        self._settled, self._work = trainer.rounds + SETTLE, trainer.work
        return True

    def _takes_a_toll(self) -> bool:
        """In a shared tree, the best responses tell what they gain below the floor."""
        toll = min(self._trainer.tolls[-2:])
        return toll >= max(NOISE * self._trainer.gap, AFFORDABLE * self._target)

    def _stalls(self) -> bool:
        """A hero's gains below the floor tell nothing, as its exploiter is not trained there."""
        trainer = self._trainer
        spent = trainer.gap < min(SPENT * trainer.error, GROWN)
        paused = trainer.rounds > YOUNG and trainer.work > PATIENCE * self._work
        return trainer.sound and (spent or paused)
