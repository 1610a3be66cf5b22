"""Closing in on a value from both sides, for players that can only be asked what they do.

The search walks the public tree with all hands at once. What it has not seen yet counts as lost in
`low` and as won in `high`, so both are true bounds at every moment, and they meet only when nothing
that matters is left. Passes of growing effort go first where most is at stake.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array
from liarsolve.budget import Budget
from liarsolve.evaluation.ceilings import Ceilings, ceilings_apply, find_ceilings
from liarsolve.policies.policy import History, Mix, Policy, last_bid
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.game import Game

EXACT = 1e-12  # bounds this close differ only by rounding
FULL_EFFORT = 1e16  # one that leaves no such gap
_TIE = 1e-14
_GROWTH = 6
_PATIENCE = 10  # a slow policy gets a first bound before ceilings ask it about everything
_UNADVISED = 0.03  # of its usual effort, for a bid that the guide would not make
_LOSS = -1.0


@dataclass(eq=False, slots=True)
class _Beliefs:
    """What the bids have told about each cup, by [seat, hand]."""

    likelihood: Array  # each seat's largest is 1, which makes equal beliefs look equal
    chances: Array


@dataclass(eq=False, slots=True)
class Node:
    """A turn, shared by all histories that lead to the same play and beliefs."""

    history: History  # the first of them
    states: tuple[Hashable, ...]
    beliefs: _Beliefs
    low: Array
    high: Array  # the same array once nothing is left to search
    effort: Array | float = 0.0  # what it has been searched with
    choice: Array | None = None  # at the free seat's turn: the action that earns each hand `low`
    untried: "dict[int, Node | None] | None" = None  # and the bids that may yet do better
    branches: "_Branches | None" = None  # at another's


class _Branches(NamedTuple):
    mix: Mix
    calls: Array  # their values times their chances
    bids: list[tuple[float, Node]]  # with their chances, likeliest first


class TreeSearch:
    """Bounds on the `free` seat's best response, by hand; with none, on each seat's value."""

    def __init__(
        self, game: Game, players: Sequence[Policy], free: int | None, budget: Budget
    ) -> None:
        self.game, self.policies, self.free, self._budget = game, players, free, budget
        self.seats, self.bids = len(players), len(game.counts)
        self.hands = np.count_nonzero(game.priors, axis=1).tolist()
        self._evaluator = Evaluator(game)
        self._beliefs: dict[bytes, _Beliefs] = {}
        self._nodes: dict[Hashable, Node] = {}
        self._weights = np.ones(self.seats) if free is None else self.prior(free)
        self._lost = np.full(len(self._weights), _LOSS)
        self._won = self._lost / (1 - self.seats)
        self._effort = 4.0
        self._ceilings: Ceilings | None = None
        self.guide: Policy | None = None
        """The free seat tries first what this would play, which raises `low` sooner."""
        states = tuple(None if seat == free else p.start for seat, p in enumerate(players))
        self.root = self._node((), states, self._believe(np.sign(game.priors)))

    @property
    def exact(self) -> bool:
        return bool(self._weights @ (self.root.high - self.root.low) <= EXACT)

    def prior(self, seat: int) -> Array:
        return self.game.priors[seat, : self.hands[seat]]

    def bounds(self, seat: int) -> tuple[float, float]:
        """Around the seat's value for the whole round."""
        weights = np.eye(self.seats)[seat] if self.free is None else self._weights
        return float(weights @ self.root.low), float(weights @ self.root.high)

    def close(self) -> None:
        """Search until the bounds meet. If the budget raises first, a later call goes on."""
        while not self.exact:
            self._budget.check()
            if self._effort > _PATIENCE and self._ceilings is None and self.free is not None:
                opponent = self.policies[self.free - 1]
                if ceilings_apply(self.game, opponent):
                    self._ceilings = find_ceilings(self.game, opponent, self.free, self._budget)
            if self._effort > _PATIENCE**3 and self._ceilings and self._ceilings.pure:
                # Its beliefs are few, and passes would only go over them again and again.
                self._effort = max(self._effort, FULL_EFFORT)
            self.refine(self.root, self._effort * self._weights)
            self._effort *= _GROWTH

    def refine(self, node: Node, effort: Array) -> None:
        """Search below the node, unless its gap weighs less than 1 at this effort."""
        gap = node.high - node.low
        if effort @ gap <= 1:
            return
        effort = effort * (gap > 0)
        if (effort <= node.effort).all():
            return
        self._budget.check()
        if self.turn(node) == self.free:
            self._choose(node, effort)
        else:
            self._follow(node, effort)
        node.effort = np.maximum(node.effort, 2 * effort) if node.high is not node.low else 0.0

    def turn(self, node: Node) -> int:
        return len(node.history) % self.seats

    def mix(self, node: Node) -> Mix:
        """How the seat in turn plays, if it is not the free one."""
        seat = self.turn(node)
        needed = node.beliefs.likelihood[seat, : self.hands[seat]] > 0
        return self.policies[seat].mix(node.states[seat], node.history, needed)

    def chance(self, node: Node, row: Array) -> float:
        """How often the seat in turn takes an action, given its probability by hand."""
        return float(node.beliefs.chances[self.turn(node), : len(row)] @ row)

    def after(self, node: Node, bid: int, row: Array | None = None) -> Node:
        """The node after a bid: the free seat's, or another's with this probability by hand."""
        pairs = zip(self.policies, node.states, strict=True)
        states = tuple(
            None if seat == self.free else player.after(state, bid)
            for seat, (player, state) in enumerate(pairs)
        )
        beliefs = node.beliefs
        if row is not None:
            likelihood = beliefs.likelihood.copy()
            own = likelihood[self.turn(node), : len(row)]
            own *= row
            own /= own.max()
            beliefs = self._believe(likelihood)
        return self._node((*node.history, bid), states, beliefs)

    def called(self, node: Node, call: int, row: Array | None = None) -> Array:
        """The value of a call at the node, times its chance if `row` gives that by hand."""
        reach, caller = node.beliefs.chances, self.turn(node)
        if row is not None:
            reach = reach.copy()
            reach[caller, : len(row)] *= row
        ending = caller, node.history[-1], call - self.bids, reach
        if self.free is not None:
            return self._evaluator.called(self.free, *ending)[: len(self._weights)]
        values = [
            reach[seat] @ self._evaluator.called(seat, *ending) for seat in range(1, self.seats)
        ]
        return np.array([-sum(values), *values])

    def _follow(self, node: Node, effort: Array) -> None:
        _, calls, bids = node.branches = node.branches or self._branch(node)
        try:
            for chance, child in bids:
                if child.high is not child.low:
                    self.refine(child, chance * effort)
        finally:
            node.low = node.high = sum((chance * child.low for chance, child in bids), calls)
            if any(child.high is not child.low for _, child in bids):
                node.high = sum((chance * child.high for chance, child in bids), calls)

    def _branch(self, node: Node) -> _Branches:
        mix, calls, bids = self.mix(node), np.zeros(len(self._weights)), []
        for action, row in mix.items():
            if (chance := self.chance(node, row)) == 0:
                continue
            if action < self.bids:
                bids.append((chance, self.after(node, action, row)))
            else:
                calls += self.called(node, action, row)
        return _Branches(mix, calls, sorted(bids, key=lambda branch: -branch[0]))

    def _choose(self, node: Node, effort: Array) -> None:
        if node.untried is None:
            node.untried = dict.fromkeys(self._raises(node))
        untried = node.untried
        advice = self.guide.mix_at(node.history) if self.guide else None
        try:
            for rank, (bid, child) in enumerate(list(untried.items())):
                child = untried[bid] = child or self.after(node, bid)
                # The best line so far gets the most effort, and then the lowest raises.
                share = np.where(node.choice == bid, 1, 2 / (4 + rank))
                if advice:
                    share = np.maximum(share * _UNADVISED, advice.get(bid, 0))
                # Only the part of its gap that stands above the best so far matters.
                hope = np.maximum(child.high - node.low - _TIE, 0)
                share *= hope / np.maximum(hope, child.high - child.low + _TIE)
                try:
                    self.refine(child, effort * share)
                finally:
                    self._offer(node, bid, child.low)
        finally:
            high = node.low
            for bid, child in list(untried.items()):
                hope = child.high if child else self._won
                if (better := hope > node.low + _TIE).any():
                    high = np.where(better, np.maximum(high, hope), high)
                else:
                    del untried[bid]
            node.high = np.minimum(node.high, high) if untried else node.low

    def _raises(self, node: Node) -> Iterator[int]:
        """The free seat's bids, but for those that are called as surely as a lower count is."""
        game, called = self.game, set()
        legal = game.legal[self.free, last_bid(node.history), : self.bids]
        for bid in np.flatnonzero(legal).tolist():
            if self._ceilings and game.monotone and self._ceilings.called[bid]:
                if game.claims[bid] in called:
                    continue
                called.add(game.claims[bid])
            yield bid

    def _offer(self, node: Node, action: int, value: Array) -> None:
        if (better := value > node.low + _TIE).any():
            assert node.choice is not None
            node.low, node.choice[better] = np.where(better, value, node.low), action

    def _node(self, history: History, states: tuple[Hashable, ...], beliefs: _Beliefs) -> Node:
        key = len(history) % self.seats, history[-1:], states, beliefs
        if key not in self._nodes:
            node = self._nodes[key] = Node(history, states, beliefs, self._lost, self._won)
            self._budget.used += 2 * self._lost.nbytes + 1500
            if self._ceilings and self.free is not None:
                values = self._ceilings.values[self.turn(node), history[-1]]
                node.high = beliefs.chances[1 - self.free, : len(values)] @ values
            if self.turn(node) == self.free:
                legal = self.game.legal[self.free, last_bid(history)]
                first = self.bids if history else legal.argmax()
                node.choice = np.full(len(self._weights), first, np.int16)
                for call in range(self.bids, len(legal)) if history else ():
                    self._offer(node, call, self.called(node, call))
        return self._nodes[key]

    def _believe(self, likelihood: Array) -> _Beliefs:
        key = likelihood.tobytes()
        if key not in self._beliefs:
            reach = likelihood * self.game.priors
            likelihood = np.frombuffer(key).reshape(reach.shape)
            self._beliefs[key] = _Beliefs(likelihood, reach / reach.sum(axis=1, keepdims=True))
            self._budget.used += 2 * len(key) + 500
        return self._beliefs[key]
