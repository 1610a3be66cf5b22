"""A solution as a `Policy`."""

from collections import defaultdict
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from liarsolve.arrays import Array, Bool, Float64
from liarsolve.lazy import lazy
from liarsolve.policies.policy import History, Mix, Policy, pick
from liarsolve.solutions.batch import Batcher
from liarsolve.solutions.spot import Profile, Spot
from liarsolve.solver.model.tree import NONE, ROOT
from liarsolve.solver.model.workspace import PROBABILITY_ONE


class SolutionPolicy(Policy):
    """Plays a solution as its `strategy` does."""

    def __init__(self, profile: Profile) -> None:
        super().__init__(profile.ladder)
        self.profile = profile
        self._spot = lru_cache(maxsize=1024)(self._find_spot)

    def mix(self, state: Any, history: History, needed: Bool) -> Mix:
        policy = self._spot(history).policy
        return {self.ladder.index[action]: row for action, row in policy.items()}

    def draw(self, hands: Array, histories: Array, luck: Float64) -> Array:
        faces = np.array(self._hands(histories.shape[1]))
        return pick(self._batcher(faces[hands], histories), luck)

    @lazy
    def _batcher(self) -> Batcher:
        return Batcher(self.profile)

    def _find_spot(self, history: History) -> Spot:
        if not history:
            return self.profile.spot()
        return self._spot(history[:-1]).after(self.ladder.bids[history[-1]])


class PlanPolicy(SolutionPolicy):
    """One seat of a solution, while no two others leave the plan. Its state is a node of that."""

    start = ROOT

    def __init__(self, profile: Profile, seat: int) -> None:
        super().__init__(profile)
        self.plan = plan = profile.plans[seat]
        self._call = plan.answers.shape[1]
        self._children: dict[int, dict[int, int]] = defaultdict(dict)
        links = zip(plan.tree.parent.tolist(), plan.tree.action.tolist(), strict=True)
        for node, (parent, action) in islice(enumerate(links), 1, None):
            self._children[parent][action] = node

    def after(self, state: int, bid: int) -> int:
        if state == NONE:
            return NONE
        children = self._children[state]
        node = children.get(bid) or children.get(self.plan.answers[state, bid])
        return node if node in self._children else NONE

    def mix(self, state: int, history: History, needed: Bool) -> Mix:
        if state == NONE:
            return {self._call: np.ones(len(needed))}
        weights = self.plan.weights[:, : len(needed)]
        return {
            action: weights[node] / PROBABILITY_ONE
            for action, node in self._children[state].items()
        }
