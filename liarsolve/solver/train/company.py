"""Training three or more seats against each other, in one tree and above one floor."""

import numpy as np

from liarsolve.solver.model.snapshot import Snapshot
from liarsolve.solver.train.floors import SETTLE_ROUNDS
from liarsolve.solver.train.learner import WORK_SLICE, Learner, Terms
from liarsolve.solver.train.schedule import Role, Schedule
from liarsolve.solver.train.trainer import Keep

SEAT = Role(alpha=1.5, threshold=1.2e-3, response_weight=0.15, used=4e-3)
# With an optimism of 1, as in the papers, some tables circle round their equilibrium for ever.
COMPANY = Schedule((SEAT, SEAT), gamma=16.0, optimism=2.5, wake=7, rate=0.2)
MOST_OPTIMISM = 6.0  # it rises as the thresholds ease, since a stall is often such a circle

LOOK_BELOW = 3  # one round in this many also looks below the floor ...
NEAR_TARGET = 1.2  # ... and every round once the error is within this many times the target
NOISE_BELOW = 0.5  # gains below the floor may be chance while under this share of the gap
AFFORDABLE_BELOW = 0.375  # the share of the target that they may take

DEAR_NODE = 0.6 * WORK_SLICE  # a tree whose nodes each take more work than this ...
SETTLING, SETTLED_GROWTH = 1.6, 3  # ... grows, within that many targets, in one round of so many

# A bid pays a fee for its plain odds of being false, as if someone might call on a whim.
# A larger one loses less to people who call freely, and uses up more of the target. So it eases
# with the thresholds when the error stalls.
FALSE_BID_FEE = 1.0  # for each seat, in targets
FEE_TARGET = 0.005  # the largest target that counts


class CompanyTrainer:
    def __init__(self, terms: Terms, start: Snapshot) -> None:
        self.learner = Learner(terms, COMPANY, None, start)
        self.exploiters = list(range(len(terms.game.widths)))
        self._terms, self._menus = terms, terms.floors.menus(self.learner.floor, None)
        spans = np.ptp(terms.game.pay, axis=(0, 1, 3))
        # In a match a seat may have little at stake, and a full fee would be all that it plays for.
        self._stakes = (spans / max(spans.max(), 1e-9))[:, None, None]
        self._error = 1.0
        self._gap = 1.0  # the latest strategy's exploitability within the floor
        self._gains_below = [0.0]
        self._settled = SETTLE_ROUNDS

    def measure(self, keep: Keep) -> None:
        learner, terms, whole = self.learner, self._terms, None
        hidden = learner.floor < terms.floors.lowest  # some gains, by a floor that binds all seats
        if hidden and (self._gap < NEAR_TARGET * terms.target or learner.rounds % LOOK_BELOW == 0):
            keep(whole := learner.respond(self.exploiters, terms.game.legal, None))
        within = learner.respond(self.exploiters, self._menus, self._scale)
        self._gap = float(within.mean())
        if whole is not None:
            self._gains_below.append(float(whole.mean()) - self._gap)
        if not hidden:
            keep(within)

    def grow(self) -> None:
        if self._settles():
            return
        self.learner.grow(self._scale)
        training, easing = self.learner.training, self.learner.growth.easing
        fee = FALSE_BID_FEE * min(self._terms.target, FEE_TARGET) * len(self.exploiters) * easing
        bids = len(self._terms.game.counts)
        training.regrets.fees[:, :bids] += fee * self._stakes * self._terms.floors.falsity
        optimism = min(COMPANY.optimism / easing, MOST_OPTIMISM)
        training.regrets = training.regrets._replace(optimism=optimism)

    def review(self, error: float, bound: float) -> None:
        learner, floors, self._error = self.learner, self._terms.floors, error
        bearable = max(NOISE_BELOW * self._gap, AFFORDABLE_BELOW * self._terms.target)
        costly = min(self._gains_below[-2:]) >= bearable
        if costly and learner.rounds >= self._settled and learner.floor < floors.lowest:
            learner.floor += 1
            self._menus = floors.menus(learner.floor, None)
            self._settled = learner.rounds + SETTLE_ROUNDS

    @property
    def _scale(self) -> float:
        """The error that fees and thresholds are relative to."""
        return max(min(self._gap, self._error), 1e-8)

    def _settles(self) -> bool:
        """Whether to train a dear tree as it is: near the target, new bids set it back for long."""
        learner = self.learner
        dear = learner.pace > DEAR_NODE * len(learner.training.nodes)
        near = self._gap < SETTLING * self._terms.target
        return dear and near and (learner.rounds + 1) % SETTLED_GROWTH > 0
