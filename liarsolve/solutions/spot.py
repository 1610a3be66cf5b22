"""A point in a solved round, for all hands at once."""

import threading
from dataclasses import dataclass, field

import numpy as np

from liarsolve.arrays import Array
from liarsolve.game.bids import CALL, Action, Bid, following
from liarsolve.game.hands import Hand, all_hands
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import HistoryLike, read_history
from liarsolve.lazy import lazy
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.plan import Plan, next_node
from liarsolve.solver.model.tree import NONE, ROOT
from liarsolve.solver.model.workspace import PROBABILITY_ONE


@dataclass(frozen=True)
class Profile:
    """The strategies of all seats, and the round that they are for."""

    ladder: Ladder
    game: Game
    plans: tuple[Plan, ...]
    _own: threading.local = field(default_factory=threading.local, init=False, compare=False)

    @property
    def evaluator(self) -> Evaluator:
        """This thread's. Sharing one would take a lock, which a fork could inherit held."""
        if not hasattr(self._own, "evaluator"):
            self._own.evaluator = Evaluator(self.game)
        evaluator: Evaluator = self._own.evaluator
        return evaluator

    def spot(self, history: HistoryLike = ()) -> "Spot":
        """The spot after these bids, which are checked."""
        spot = Spot(self, (), (ROOT,) * len(self.plans), self.game.priors)
        for bid in read_history(self.ladder.rules, self.ladder.dice, history):
            spot = spot.after(bid)
        return spot


@dataclass(frozen=True, eq=False)
class Spot:
    """Rows run over `hands`, those of the seat to act. Nothing checks that actions are legal."""

    profile: Profile
    history: tuple[Bid, ...]
    nodes: tuple[int, ...]
    """Where each seat's plan stands, or NONE once it only calls."""
    reach: Array
    """By [seat, hand], padded: the chance that the seat holds the hand and bids as it did."""

    @property
    def seat(self) -> int:
        return len(self.history) % len(self.nodes)

    @property
    def hands(self) -> tuple[Hand, ...]:
        ladder = self.profile.ladder
        return all_hands(ladder.rules.sides, ladder.dice[self.seat])

    @property
    def last(self) -> Bid | None:
        """The bid that the seat faces."""
        if self.history:
            return self.history[-1]
        standing = self.profile.game.standing
        return None if standing == NONE else self.profile.ladder.bids[standing]

    @lazy
    def legal(self) -> tuple[Action, ...]:
        return self.profile.ladder.legal(self.seat, self.last)

    @property
    def chance(self) -> float:
        """How often the strategies come here."""
        return float(self.reach.sum(axis=1).prod())

    @lazy
    def policy(self) -> dict[Action, Array]:
        """Each action's probability by hand, in rank order. Actions left out are never taken."""
        plan, node, actions = (
            self.profile.plans[self.seat],
            self.nodes[self.seat],
            self.profile.ladder.actions,
        )
        child = NONE if node == NONE else plan.tree.first[node]
        rows = {}
        while child != NONE:
            rows[plan.tree.action[child]] = plan.weights[child, : len(self.hands)] / PROBABILITY_ONE
            child = plan.tree.sibling[child]
        if not rows:
            return {CALL: np.ones(len(self.hands))}
        return {self._spoken(actions[action]): rows[action] for action in sorted(rows)}

    def after(self, bid: Bid) -> "Spot":
        """The next spot, whether or not the strategy ever makes this bid."""
        reach, number = self.reach.copy(), self.profile.ladder.index[bid]
        reach[self.seat, : len(self.hands)] *= self.policy.get(bid, 0)
        pairs = zip(self.profile.plans, self.nodes, strict=True)
        nodes = tuple(next_node(plan, node, number) for plan, node in pairs)
        return Spot(self.profile, (*self.history, following(bid, self.last)), nodes, reach)

    def answered_as(self, bid: Bid) -> Bid | None:
        """The bid as which the next seat answers this one; None if it is simply called."""
        seat = (self.seat + 1) % len(self.nodes)
        plan, ladder = self.profile.plans[seat], self.profile.ladder
        node = next_node(plan, self.nodes[seat], ladder.index[bid])
        if node == NONE or plan.tree.first[node] == NONE:
            return None
        return ladder.bids[int(plan.tree.action[node])]

    def value(self, action: Action) -> Array:
        """What the action earns by hand if all play on. NaN if the others never come here."""
        profile, ladder = self.profile, self.profile.ladder
        if isinstance(action, Bid):
            then = self.after(action)
            number = ladder.index[action]
            worth = profile.evaluator.played(
                profile.plans, then.nodes, self.seat, then.seat, number, self.reach
            )
        else:
            assert self.last is not None
            number, call = ladder.index[self.last], ladder.calls.index(action)
            worth = profile.evaluator.called(self.seat, self.seat, number, call, self.reach)
        return self._given_bids(worth)

    def odds(self, bid: Bid) -> Array:
        """The chance by hand that a bid is true, given the others' bids. NaN as for `value`."""
        number = self.profile.ladder.index[bid]
        return self._given_bids(self.profile.evaluator.chance(self.seat, number, self.reach))

    def _given_bids(self, worth: Array) -> Array:
        others = float(np.delete(self.reach.sum(axis=1), self.seat).prod())
        return worth[: len(self.hands)] / (others or np.nan)

    def _spoken(self, action: Action) -> Action:
        return following(action, self.last) if isinstance(action, Bid) else action
