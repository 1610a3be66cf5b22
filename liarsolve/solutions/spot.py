"""A point in a solved round, for all hands at once."""

import threading
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array, Bool, Int16
from liarsolve.game.bids import Action, Bid, following
from liarsolve.game.hands import Hand, all_hands
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import HistoryLike, read_history
from liarsolve.lazy import lazy
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.moves import kind_of
from liarsolve.solver.model.plan import Plan, next_node
from liarsolve.solver.model.tree import LOCKED, NONE, ROOT
from liarsolve.solver.model.workspace import PROBABILITY_ONE


class Fallback(NamedTuple):
    """What is played at free histories: those to which no lone deviator can bring a hand."""

    moves: Int16  # [seat, last bid, hand]: an action's number; the final row is the opening
    tree_first: bool = False  # whether the plan keeps the say wherever its tree has children


@dataclass(frozen=True)
class Profile:
    """The strategies of all seats, and the round that they are for."""

    ladder: Ladder
    game: Game
    plans: tuple[Plan, ...]
    fallback: Fallback | None = None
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
    """Where each seat's plan stands, or NONE outside its tree."""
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
    def falls_back(self) -> Bool:
        """By hand: whether it plays the fallback, as it or two other seats have left the plan."""
        fallback, tree = self.profile.fallback, self.profile.plans[self.seat].tree
        node, own = self.nodes[self.seat], self.reach[self.seat, : len(self.hands)]
        planned = node != NONE and tree.first[node] != NONE
        if not fallback or (planned and (fallback.tree_first or tree.lock[node] == LOCKED)):
            return np.zeros(len(own), bool)
        free: Bool = (own == 0) | ((~self.reach.any(axis=1)).sum() >= 2)
        return free

    @lazy
    def policy(self) -> dict[Action, Array]:
        """Each action's probability by hand, in rank order. Actions left out are never taken."""
        profile, node, hands = self.profile, self.nodes[self.seat], len(self.hands)
        plan, last = (
            profile.plans[self.seat],
            profile.ladder.index[self.last] if self.last else NONE,
        )
        rows = tree_policy(plan, node, hands)
        if profile.fallback and (free := self.falls_back).any():
            moves = np.where(free, profile.fallback.moves[self.seat, last, :hands], NONE)
            rows = {} if free.all() else {action: row * ~free for action, row in rows.items()}
            for action in set(moves[free].tolist()):
                rows[action] = rows.get(action, 0.0) + (moves == action)
        rows, actions = undominated(plan, node, self.seat, last, rows), profile.ladder.actions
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
        """What the action earns by hand if all play on by the plans. NaN off the others' path."""
        profile, ladder = self.profile, self.profile.ladder
        if isinstance(action, Bid):
            then = self.after(action)
            number = ladder.index[action]
            values = profile.evaluator.played(
                profile.plans, then.nodes, self.seat, then.seat, number, self.reach
            )
        else:
            assert self.last is not None
            number, call = ladder.index[self.last], ladder.calls.index(action)
            values = profile.evaluator.called(self.seat, self.seat, number, call, self.reach)
        return self._given_bids(values)

    def odds(self, bid: Bid) -> Array:
        """The chance by hand that a bid is true, given the others' bids. NaN as for `value`."""
        number = self.profile.ladder.index[bid]
        return self._given_bids(self.profile.evaluator.chance(self.seat, number, self.reach))

    def _given_bids(self, values: Array) -> Array:
        others = float(np.delete(self.reach.sum(axis=1), self.seat).prod())
        return values[: len(self.hands)] / (others or np.nan)

    def _spoken(self, action: Action) -> Action:
        return following(action, self.last) if isinstance(action, Bid) else action


def tree_policy(plan: Plan, node: int, hands: int) -> dict[int, Array]:
    """By action number, then by hand: what the tree says at a node, or outside it at NONE."""
    child = NONE if node == NONE else plan.tree.first[node]
    rows = {plan.answers.shape[1]: np.ones(hands)} if child == NONE else {}
    while child != NONE:
        rows[int(plan.tree.action[child])] = plan.weights[child, :hands] / PROBABILITY_ONE
        child = plan.tree.sibling[child]
    return rows


def undominated(
    plan: Plan, node: int, seat: int, last: int, rows: dict[int, Array]
) -> dict[int, Array]:
    """The rows by action number, with each dominated move's chance given to another."""
    locked = node != NONE and plan.tree.lock[node] == LOCKED
    if last == NONE or locked or not len(plan.dominated.barred):
        return rows
    bids, hands = plan.answers.shape[1], len(next(iter(rows.values())))
    barred = plan.dominated.barred[seat, last, :, :hands]
    instead = plan.dominated.instead[seat, last, :hands]
    lost = {a: row * barred[kind_of(a, bids)] for a, row in rows.items()}
    freed = np.sum(list(lost.values()), axis=0)
    kept = {action: row - lost[action] for action, row in rows.items()}
    for action in set(instead[freed > 0].tolist()):
        kept[action] = kept.get(action, 0.0) + freed * (instead == action)
    return kept
