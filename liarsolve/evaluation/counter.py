"""A strong counter to players whose tree is too large to search whole.

At any history it works out the others' ranges from a model of them, and takes the action that a
rollout favours. With two seats a tree search improves on that along the likeliest lines, where it
asks the opponent what they really do.
"""

import math
from dataclasses import dataclass

import numpy as np

from liarsolve.arrays import Array
from liarsolve.budget import Budget
from liarsolve.evaluation.opponent_model import OpponentModel
from liarsolve.evaluation.rollout import Rollout
from liarsolve.policies.policy import History, Mix, Policy, last_bid
from liarsolve.solver.model.tree import NONE

SURPRISE = 1e-4  # the chance that any hand is given of a bid that the model does not expect
CURIOSITY = 0.3  # the weight of the search's bonus for bids that it has seldom tried
MAX_DESCENTS = 10_000
_STALE = 5  # descents to a node, past which the search has all but stopped growing
_REMEMBERED = 1000  # beliefs


@dataclass(slots=True)
class _Node:
    actions: Array
    values: Array  # [action, hand]
    weights: Array  # [action]: at the counter's turn its visits, and at the other's its chance
    calls: Array | float = 0.0  # what the other's calls add


class CounterPolicy(Policy):
    """Plays the `free` seat, and never mixes. It does not change once its search is over."""

    def __init__(
        self, model: OpponentModel, free: int, hope: float, budget: Budget, rng: np.random.Generator
    ) -> None:
        super().__init__(model.ladder)
        self._game, self._model, self._free, self._budget = model.game, model, free, budget
        self._rollout, self._rng = Rollout(model, free, hope, budget, rng), rng
        self._choices: dict[History, Array] = {}
        self._known: dict[History, Array] = {}

    def mix(self, state: object, history: History, needed: Array) -> Mix:
        if history not in self._choices:
            self._choices[history] = self._values(history).argmax(axis=0).astype(np.int16)
        return self.mix_once(state, history, needed)

    def mix_once(self, state: object, history: History, needed: Array) -> Mix:
        if (choice := self._choices.get(history)) is None:
            self._budget.check()
            choice = np.full(len(needed), NONE)
            choice[needed] = self._values(history, needed).argmax(axis=0)
        return {action: choice == action for action in sorted(set(choice[needed].tolist()))}

    def search(self, budget: Budget) -> None:
        """With two seats: follow one dealt hand after another down the tree."""
        nodes: dict[History, _Node] = {}
        prior, used = self._game.priors[self._free], budget.used
        with budget.share(1):
            for done, hand in enumerate(self._rng.choice(len(prior), MAX_DESCENTS, p=prior)):
                if done > _STALE * (len(nodes) + 10):
                    break
                budget.check()
                self._descend(nodes, (), hand, budget)
        for history, node in nodes.items():
            if len(history) % 2 == self._free:
                self._choices[history] = node.actions[node.values.argmax(axis=0)]
        budget.used = used

    def _descend(
        self, nodes: dict[History, _Node], history: History, hand: int, budget: Budget
    ) -> Array:
        """Add a node below the history, and return its value by hand as it then stands."""
        own, known = len(history) % 2 == self._free, history in nodes
        if not known:
            nodes[history] = self._own_node(history) if own else self._their_node(history)
            budget.used += nodes[history].values.nbytes + 1000
        node = nodes[history]
        if own:
            bids = node.actions < len(self.ladder.bids)
            bonus = np.sqrt(math.log1p(node.weights.sum()) / (1 + node.weights))
            pick = (node.values[:, hand] + CURIOSITY * bonus * bids).argmax()
            node.weights[pick] += 1
            if bids[pick]:
                node.values[pick] = self._descend(
                    nodes, (*history, int(node.actions[pick])), hand, budget
                )
            return np.asarray(node.values.max(axis=0))
        if known and len(node.actions):
            totals = node.weights.cumsum()
            pick = totals.searchsorted(self._rng.random() * totals[-1])
            node.values[pick] = self._descend(
                nodes, (*history, int(node.actions[pick])), hand, budget
            )
        return np.asarray(node.calls + node.weights @ node.values)

    def _own_node(self, history: History) -> _Node:
        last = last_bid(history)
        actions = np.flatnonzero(self._game.legal[self._free, last]).astype(np.int16)
        return _Node(actions, self._values(history)[actions], np.zeros(len(actions)))

    def _their_node(self, history: History) -> _Node:
        self._model.ask(history)
        chances, bids = self._model.matrix(history), len(self.ladder.bids)
        beliefs, rollout = self._beliefs(history), self._rollout
        joint = chances[:bids] * beliefs[1 - self._free, : chances.shape[1]]
        weights = joint.sum(axis=1)
        actions = np.flatnonzero(weights > 1e-7)
        values = np.zeros((len(actions), np.count_nonzero(beliefs[self._free])), np.float32)
        for row, bid in zip(values, actions.tolist(), strict=True):
            row[:] = rollout.facing(bid, joint[bid] / weights[bid])
        node = _Node(actions, values, weights[actions])
        if history:
            calls = rollout.challenges.of(history[-1], beliefs, chances[bids:])
            node.calls = calls[: values.shape[1]]
        return node

    def _values(self, history: History, hands: Array | slice = slice(None)) -> Array:
        return self._rollout.values(last_bid(history), self._beliefs(history), hands)

    def _beliefs(self, history: History) -> Array:
        """By [seat, hand]: each other cup's chances, given its bids."""
        if not history:
            return self._game.priors
        if history not in self._known:
            before, seat = history[:-1], (len(history) - 1) % len(self.ladder.dice)
            beliefs = self._beliefs(before)
            row = None if seat == self._free else self._model.mix(None, before).get(history[-1])
            if row is not None:
                beliefs = beliefs.copy()
                beliefs[seat, : len(row)] *= row + SURPRISE
                beliefs[seat] /= beliefs[seat].sum()
            if len(self._known) > _REMEMBERED:
                self._known.clear()
            self._known[history] = beliefs
        return self._known[history]
