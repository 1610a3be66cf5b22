"""A solution as a `Policy`."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from liarsolve.arrays import Array, Bool, Float64
from liarsolve.lazy import lazy
from liarsolve.policies.drawing import DrawTable, grown, pick
from liarsolve.policies.policy import History, Mix, Policy, last_bid
from liarsolve.solutions.batch import Batcher
from liarsolve.solutions.spot import Profile, Spot, tree_policy, undominated
from liarsolve.solver.model.plan import Plan, next_node
from liarsolve.solver.model.tree import NONE, ROOT, outline

_COMMON = 64  # so many rounds at one history are drawn faster from a table than by the kernel
_RARE, _OPENING = 0, 1  # the numbers of all histories that are not common, and of the empty one


class SolutionPolicy(Policy):
    """Plays a solution as its `strategy` does."""

    def __init__(self, profile: Profile) -> None:
        super().__init__(profile.ladder)
        self.profile = profile
        self._spot = lru_cache(maxsize=1024)(self._find_spot)
        self._common: list[History] = [(), ()]
        self._next = np.zeros((2, len(self.ladder.bids)), np.int64)  # by [history's number, bid]
        self._table = DrawTable(2, profile.game.priors.shape[1])
        self._table.add(_RARE, np.ones((1, profile.game.priors.shape[1])))  # drawn again

    def mix(self, state: Any, history: History, needed: Bool) -> Mix:
        policy = self._spot(history).policy
        return {self.ladder.index[action]: row for action, row in policy.items()}

    def draw(self, hands: Array, histories: Array, luck: Float64) -> Array:
        numbers = self._number(histories)
        for number in self._table.missing(numbers):
            self._table.add(number, self.matrix(self._common[number]))
        actions = self._table.draw(numbers, hands, luck)
        if len(rare := np.flatnonzero(numbers == _RARE)):
            faces = np.array(self._hands(histories.shape[1]))[hands[rare]]
            actions[rare] = pick(self._batcher(faces, histories[rare]), luck[rare])
        return actions

    def _number(self, histories: Array) -> Array:
        """Each history's number, once those that are common here have been given one."""
        numbers, bids = np.full(len(histories), _OPENING), len(self.ladder.bids)
        for said in histories.T:
            links = numbers * bids + said
            numbers = self._next.take(links)
            new, times = np.unique(links[numbers == _RARE], return_counts=True)
            common = new[(times >= _COMMON) & (new // bids != _RARE)]
            if len(common):
                self._next = grown(self._next, len(self._common) + len(common))
                self._next.put(common, len(self._common) + np.arange(len(common)))
                for before, bid in (divmod(link, bids) for link in common.tolist()):
                    self._common.append((*self._common[before], bid))
                numbers = self._next.take(links)
        self._table.make_room(len(self._common))
        return numbers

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
        self._plan, self._seat = profile.plans[seat], seat
        self._child = cache(self._find_child)

    def after(self, state: int, bid: int) -> int:
        return self._child(state, bid)

    def mix(self, state: int, history: History, needed: Bool) -> Mix:
        last = last_bid(history)
        return plan_policy(self._plan, state, self._seat, last, len(needed))

    def _find_child(self, node: int, bid: int) -> int:
        """A node with no children plays as the outside of the tree does, so it is that."""
        child = next_node(self._plan, node, bid)
        return NONE if child == NONE or self._plan.tree.first[child] == NONE else child


def plan_policy(plan: Plan, node: int, seat: int, last: int, hands: int) -> dict[int, Array]:
    """By action number, then by hand: what a plan plays at a node, facing the bid `last`."""
    return undominated(plan, node, seat, last, tree_policy(plan, node, hands))


def unlocked(plan: Plan, seat: int, seats: int) -> Plan:
    """The plan with no lock on this seat's turns, counted from its root.

    The others keep theirs, since a lock may prescribe a move that a plan would otherwise not make.
    """
    lock = plan.tree.lock.copy()
    lock[outline(plan.tree).depth % seats == seat] = 0
    return plan._replace(tree=plan.tree._replace(lock=lock))
