"""What each action earns one hand against modelled opponents, with best play after it.

All deals go through the rest of the round together. Likely lines are followed one by one. The rest
are pooled by their last bid and whose turn it is, which keeps the work polynomial: every seat plays
a pool as it would the likeliest line in it. Each pass deals more and pools less.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from liarsolve.advice.opponents import Opponent
from liarsolve.arrays import Float64, Int64
from liarsolve.budget import Budget, Exhausted
from liarsolve.game.hands import Hand
from liarsolve.policies.cup_odds import CupOdds
from liarsolve.policies.policy import History, last_bid
from liarsolve.policies.simulator import true_counts

FIRST_DEALS = 256
MOST_CELLS = 2 * 10**7  # deals times nodes, which bounds the memory
SPREAD = 0.15  # an own bid that seems this much worse than the best gets 1/e of its attention
LEAST_ATTENTION = 0.05  # for one that may be made now: a hopeless bluff may never be called


class Deals:
    """Up to `most` deals around one's own hand, from each other seat's chances by [kind, hand]."""

    def __init__(self, view: CupOdds, hand: Hand, others: Mapping[int, Float64], most: int) -> None:
        chances = [by_kind.ravel() for by_kind in others.values()]
        self.whole = math.prod(int(np.count_nonzero(row)) for row in chances) <= most
        secrets, self.weights = _all(chances) if self.whole else _sample(chances, most)
        self.secrets = dict(zip(others, secrets, strict=True))
        """By seat, then by deal: its kind and hand, as one number."""

        hands = {seat: self.secrets[seat] % by_kind.shape[1] for seat, by_kind in others.items()}
        own = np.array([view.hands.index(hand)])
        by_seat = [hands.get(seat, own) for seat in range(len(view.ladder.dice))]
        self._view, self._counts = view, true_counts(view.ladder, by_seat)

    def margins(self, bids: int | Int64) -> Int64:
        """By deal, for a bid or each of several: the true count less the bid's."""
        margins: Int64 = self._counts[self._view.claim_of[bids]] - self._view.counts[bids, None]
        return margins


def _all(chances: list[Float64]) -> tuple[list[Int64], Float64]:
    secrets = [grid.ravel() for grid in np.meshgrid(*map(np.flatnonzero, chances))]
    return secrets, np.prod([row[at] for row, at in zip(chances, secrets, strict=True)], axis=0)


def _sample(chances: list[Float64], count: int) -> tuple[list[Int64], Float64]:
    """Each seat's secrets come as often as they should, so only their pairing is left to luck."""
    rng, marks = np.random.default_rng(count), (np.arange(count) + 0.5) / count
    secrets = [rng.permutation(row.cumsum().searchsorted(marks)) for row in chances]
    return secrets, np.full(count, 1 / count)


@dataclass(frozen=True)
class InfoSet:
    """An information set: one hand's turn, and whom it faces."""

    view: CupOdds
    hand: Hand
    history: History
    payoffs: Float64  # this seat's, by [call, bidder, margin], with margin 0 in the middle
    opponents: Mapping[int, Opponent]
    chances: Mapping[int, Float64]  # by seat, then by [kind, hand]


@dataclass(frozen=True)
class Lookahead:
    actions: Int64  # the legal ones, in rank order
    outcomes: Float64  # by [action, deal]
    deals: Deals
    guesses: dict[History | int, Float64]  # the values at own later turns, to steer the next pass
    error: float = math.inf
    """How far the better actions' values may still be off. Infinite if nothing was searched."""

    @property
    def values(self) -> Float64:
        return self.outcomes @ self.deals.weights


def look_ahead(infoset: InfoSet, target: float, budget: Budget) -> Lookahead:
    """Refine the values until they hold still within `target`, or the budget is spent."""
    ahead = _Pass(infoset, FIRST_DEALS, math.inf, math.inf, Budget(math.inf, math.inf)).run()
    pools, calm = len(infoset.view.ladder.dice) * len(infoset.view.counts), 0
    with suppress(Exhausted):
        for level in count():
            deals = min(FIRST_DEALS * 3**level, MOST_CELLS // (2 * pools))
            search = _Pass(infoset, deals, 0.1 / 4**level, 1e-3 / 8**level, budget)
            ahead = search.run(ahead)
            calm = calm + 1 if ahead.error <= target else 0
            if search.exact or calm == 2 or level == 12:
                break
    return ahead


@dataclass(eq=False)
class _Node:
    history: History
    weights: Float64  # by deal: how much it matters here
    lead: float | None = None  # in a pool, the weight of the line that stands for it
    apart: dict[int, "_Node"] = field(default_factory=dict)  # the bids that are not pooled
    values: Float64 | None = None  # by deal

    @property
    def key(self) -> History | int:
        return self.history if self.lead is None else self.history[-1]


class _Pass:
    """Lines that weigh `alone` or more are followed apart, and pools below `least` are cut off."""

    def __init__(
        self, infoset: InfoSet, deals: int, alone: float, least: float, budget: Budget
    ) -> None:
        self._infoset, self._alone, self._least, self._budget = infoset, alone, least, budget
        self._view = view = infoset.view
        self._seats, self._bids = len(view.ladder.dice), len(view.counts)
        self._me = len(infoset.history) % self._seats
        self._deals = Deals(view, infoset.hand, infoset.chances, deals)
        self._pools: list[dict[int, _Node]] = [{} for _ in range(self._bids)]  # by bid, then seat
        self._nodes: list[_Node] = []  # each before all that it leads to
        self._guesses: dict[History | int, Float64] = {}
        self.exact = self._deals.whole

    def run(self, earlier: Lookahead | None = None) -> Lookahead:
        root = _Node(self._infoset.history, self._deals.weights)
        actions, _ = self._options(root)
        if earlier:
            self._guesses = earlier.guesses
            attention = np.maximum(
                np.exp((earlier.values - earlier.values.max()) / SPREAD), LEAST_ATTENTION
            )
            for bid, weight in zip(actions.tolist(), attention, strict=True):
                if bid < self._bids:
                    root.apart[bid] = _Node((*root.history, bid), weight * root.weights)
        for node in self._in_order(root):
            self._spread(node)
        for node in reversed(self._nodes):
            self._gather(node)
        outcomes = self._outcomes(root, actions)
        error = self._error(outcomes, earlier) if earlier else math.inf
        return Lookahead(actions, outcomes, self._deals, self._guesses, error)

    def _in_order(self, root: _Node) -> Iterator[_Node]:
        waiting = list(root.apart.values())
        while waiting:
            yield (node := waiting.pop())
            waiting += node.apart.values()
        for pools in self._pools:
            yield from (node for node in pools.values() if node.weights.sum() >= self._least)

    def _spread(self, node: _Node) -> None:
        """Hand the node's weight on to the bids that follow it."""
        self._budget.check()
        if len(self._nodes) * len(node.weights) > MOST_CELLS:
            raise Exhausted
        self._nodes.append(node)
        actions, chances = self._options(node)
        if chances is None:  # attention goes to what did well last time, or would if called
            guess = self._guesses.get(node.key, self._guesses.get(node.history[-1]))
            if guess is None:
                guess = self._outcomes(node, actions) @ node.weights / node.weights.sum()
            attention = np.exp((guess - guess.max()) / SPREAD)[:, None]
            chances = attention / attention.sum() ** (0.5 if node.lead is None else 1)
        flows = chances * node.weights
        seat, masses = (len(node.history) + 1) % self._seats, flows.sum(axis=1)
        for row, (bid, mass) in enumerate(zip(actions.tolist(), masses.tolist(), strict=True)):
            if bid >= self._bids or mass < self._least / 10:
                self.exact &= bid >= self._bids or not mass
                continue
            if node.lead is None and mass >= self._alone:
                node.apart[bid] = _Node((*node.history, bid), flows[row].copy())
                continue
            self.exact = False
            if (pool := self._pools[bid].get(seat)) is None:
                self._pools[bid][seat] = _Node((*node.history, bid), flows[row].copy(), mass)
                continue
            pool.weights += flows[row]
            if mass > (pool.lead or 0):
                pool.history, pool.lead = (*node.history, bid), mass

    def _gather(self, node: _Node) -> None:
        self._budget.check()
        actions, chances = self._options(node)
        outcomes = self._outcomes(node, actions)
        if chances is None:
            values = self._guesses[node.key] = outcomes @ node.weights / node.weights.sum()
            node.values = outcomes[values.argmax()].copy()
        else:
            node.values = (chances * outcomes).sum(axis=0)
        node.apart.clear()

    def _options(self, node: _Node) -> tuple[Int64, Float64 | None]:
        """The actions to weigh and, unless the choice is ours, their chances by [action, deal]."""
        seat, last = len(node.history) % self._seats, last_bid(node.history)
        if seat == self._me:
            calls = np.arange(self._bids, len(self._view.ladder.actions) if node.history else 0)
            return np.append(self._view.raises(last), calls), None
        other, secrets = self._infoset.opponents[seat], self._deals.secrets[seat]
        needed = np.zeros(self._infoset.chances[seat].size, bool)
        needed[secrets[node.weights > 0]] = True
        actions, chances = other.mix(node.history, needed)
        return actions, chances.take(secrets, axis=1)

    def _outcomes(self, node: _Node, actions: Int64) -> Float64:
        """By [action, deal]: what follows each action, as far as that is known."""
        seat, bids = len(node.history) % self._seats, actions[actions < self._bids]
        outcomes, unknown = np.empty((len(actions), len(node.weights))), []
        for row, bid in enumerate(bids.tolist()):
            then = node.apart.get(bid) or self._pools[bid].get((seat + 1) % self._seats)
            if then is None or then.values is None:
                unknown.append(row)
            else:
                outcomes[row] = then.values
        if unknown:  # a bid that is not followed up counts as called, but never as a gift to us
            most = 0 if seat == self._me and self._least < math.inf else 1
            outcomes[unknown] = np.minimum(self._showdown(0, seat, bids[unknown]), most)
        for row in range(len(bids), len(actions)):
            outcomes[row] = self._showdown(actions[row] - self._bids, seat - 1, node.history[-1])
        return outcomes

    def _showdown(self, call: int, bidder: int, bids: int | Int64) -> Float64:
        pay = self._infoset.payoffs[call, bidder]
        paid: Float64 = pay.take(self._deals.margins(bids) + len(pay) // 2, mode="clip")
        return paid

    def _error(self, outcomes: Float64, earlier: Lookahead) -> float:
        """The standard error of the best value, or the last change among the best, if larger."""
        values = outcomes @ self._deals.weights
        better = np.maximum(values - values.max(), earlier.values - earlier.values.max()) > -SPREAD
        change = 0 if self.exact else np.abs(values - earlier.values)[better].max()
        best = outcomes[values.argmax()]
        luck = 0 if self._deals.whole else best.std() / math.sqrt(len(best))
        return float(max(change, luck))
