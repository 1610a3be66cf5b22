"""Training one of two seats, the hero, against an exploiter that may bid anything.

The game starts *open*: the exploiter's bids join the tree a round late, which keeps the hero
hopeful and gets a rough strategy soonest. When the error stalls, the floor is lowered. With no
floor left the game is *closed*, so that the exploiter has every bid at once.
"""

import bisect
import math
from dataclasses import replace

import numpy as np

from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.snapshot import Snapshot
from liarsolve.solver.train.floors import SETTLE_ROUNDS
from liarsolve.solver.train.learner import Learner, Terms
from liarsolve.solver.train.schedule import Role, Schedule
from liarsolve.solver.train.trainer import Keep

# Each of a hero's bids opens a whole game to its exploiter, who should find new leaks quickly.
HERO = Role(
    alpha=1.6,
    negative_discount=0.95,
    fee=0.25,
    threshold=9e-4,
    room_penalty=1.1,
    response_weight=0.02,
    used=3e-3,
    averaged_every=2,
)
EXPLOITER = Role(alpha=0.85, negative_discount=0.6, threshold=2.6e-5, used=2.5e-4, averaged_every=8)
OPEN = Schedule((HERO, EXPLOITER), gamma=15.0, wake=4, every=8, stretch=0.013, rate=0.5, drop=0.08)
# In a closed game the exploiter does not wait for a round's end, so rounds can be longer.
CLOSED = replace(
    OPEN,
    roles=(
        replace(HERO, alpha=2.0, negative_discount=0.98, fee=0.15, used=5e-3),
        replace(EXPLOITER, alpha=0.9, negative_discount=0.3),
    ),
    wake=8,
    stretch=0.04,
    drop=0.25,
)
RESTS_FROM = 9  # the round from which the hero's best response is run only every other time

# Lowering the floor. Too soon grows a tree that was not needed; too late polishes the wrong one.
SPENT_GAP = 3  # a hero has little left to gain above its floor within this many errors ...
GROWN_GAP = 0.04  # ... and within this
STRIDE = 0.1  # or else its bound should fall by this share of the error ...
STRIDE_WORK = 2.5  # ... before its work has grown by this factor
YOUNG_ROUNDS = 80  # in which a bound may pause for longer

OPEN_ROUNDS = 40  # the game stays open this long, and then for as long as ...
OPEN_PROGRESS = 0.6  # ... twice the work brings the error down to this share


def responding(hero: int, rounds: int) -> list[int]:
    """The seats whose best responses are run in this round."""
    return [1 - hero] if rounds >= RESTS_FROM and rounds % 2 else [hero, 1 - hero]


class DuelTrainer:
    def __init__(self, terms: Terms, hero: int, start: Snapshot) -> None:
        self.learner, self.exploiters = Learner(terms, OPEN, hero, start), [1 - hero]
        self._terms, self._hero, self._evaluator = terms, hero, Evaluator(terms.game)
        self._menus = terms.floors.menus(self.learner.floor, hero)
        self._responses, self._error = np.zeros(2), 1.0
        self._gap = 1.0  # the latest strategy's exploitability within the floor
        self._tested = True  # whether the hero's bids have been: its exploiter now gains little
        self._settled = SETTLE_ROUNDS
        self._stride = math.inf, 0  # the bound and the work when the bound last fell far
        self._errors: list[tuple[int, float]] = []  # by round, each after the work so far

    def measure(self, keep: Keep) -> None:
        learner, seats = self.learner, responding(self._hero, self.learner.rounds)
        self._errors.append((learner.work, self._error))
        if not learner.closed and self._should_close():
            learner.close(CLOSED)
        self._responses[seats] = learner.respond(seats, self._menus, self._scale)
        self._gap = float(self._responses.mean())
        keep(self._responses.copy())
        self._tested = learner.closed or self._exploiter_gains_little()

    def grow(self) -> None:
        self.learner.grow(self._scale, barred=None if self._tested else self._hero)

    def review(self, error: float, bound: float) -> None:
        learner, floors, self._error = self.learner, self._terms.floors, error
        if bound < self._stride[0] - STRIDE * error:
            self._stride = bound, learner.work
        if learner.rounds >= self._settled and learner.floor < floors.lowest and self._stalls():
            learner.floor += 1
            self._menus = floors.menus(learner.floor, self._hero)
            self._settled = learner.rounds + SETTLE_ROUNDS
            self._stride = self._stride[0], learner.work

    @property
    def _scale(self) -> float:
        """The error that fees and thresholds are relative to."""
        return max(min(self._gap, self._error), 1e-8)

    def _exploiter_gains_little(self) -> bool:
        training = self.learner.training
        plan = Plan(training.tree, training.notes.weights, training.notes.answers)
        gain = (self._responses - self._evaluator.values([plan, plan]))[1 - self._hero]
        # Near the target, mending the leaks of the bids that it has is the quicker way there.
        near = self._error < 1.35 * self._terms.target
        return bool(gain <= self._error * (0.18 if near else 0.45))

    def _should_close(self) -> bool:
        """Not above a floor: the low bids that a hero needs there pay only after some hope."""
        learner = self.learner
        if learner.floor < self._terms.floors.lowest or learner.rounds < OPEN_ROUNDS:
            return False
        _, halfway = self._errors[bisect.bisect_left(self._errors, (learner.work // 2,))]
        return self._error > OPEN_PROGRESS * halfway

    def _stalls(self) -> bool:
        """A hero's gains below the floor tell nothing, as its exploiter is not trained there."""
        spent = self._gap < min(SPENT_GAP * self._error, GROWN_GAP)
        grown = self.learner.work > STRIDE_WORK * self._stride[1]
        return self._tested and (spent or (grown and self.learner.rounds > YOUNG_ROUNDS))
