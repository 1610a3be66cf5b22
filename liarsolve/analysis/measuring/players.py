"""Whatever is measured, seen in one way: a function, a table or a solution.

A player's state is all that it remembers of the bids before the last. Histories that leave every
player in the same state are searched only once, which is what makes simple policies quick.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Protocol, TypeAlias

import numpy as np

from liarsolve.analysis.budget import Budget
from liarsolve.arrays import Array
from liarsolve.errors import InputError, quote
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import Ladder
from liarsolve.policies.answers import SLACK, Policy, Turn
from liarsolve.policies.table_file import Table
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.snapshot import History
from liarsolve.solver.model.tree import NONE, ROOT
from liarsolve.solver.model.workspace import PROBABILITY_ONE

Mix: TypeAlias = Mapping[int, Array]
"""Each action's probability by hand. Actions that no hand takes may be left out."""


class Player(Protocol):
    @property
    def start(self) -> Hashable: ...

    def after(self, state: Any, bid: int) -> Hashable:
        """The state once anyone has made this bid."""

    def mix(self, state: Any, history: History, needed: Array) -> Mix:
        """How it plays, at least for the hands that are `needed`."""


@dataclass
class _Answers:
    history: History
    known: Array
    mix: dict[int, Array] = field(default_factory=dict)
    confirmed: bool = False


class FunctionPlayer:
    """Asks a policy about each decision once, and only about hands that can be there."""

    def __init__(
        self, ladder: Ladder, policy: Policy, budget: Budget, *, batched: bool, last_bid_only: bool
    ) -> None:
        self._ladder, self._policy, self._budget, self._batched = ladder, policy, budget, batched
        self.start = None if last_bid_only else ()
        self._answers: dict[Hashable, _Answers] = {}

    def after(self, state: History | None, bid: int) -> History | None:
        return None if state is None else (*state, bid)

    def mix(self, state: History | None, history: History, needed: Array) -> Mix:
        key = (len(history) % len(self._ladder.dice), history[-1:], state)
        if key not in self._answers:
            self._answers[key] = _Answers(history, np.zeros(len(needed), bool))
        answers = self._answers[key]
        if (unknown := needed > answers.known).any():
            self._ask(answers, history, unknown)
        elif history != answers.history and not answers.confirmed:
            self._confirm(answers, history, needed)
        return answers.mix

    def _ask(self, answers: _Answers, history: History, wanted: Array) -> None:
        turn, before = Turn(self._ladder, history), len(answers.mix)
        try:
            if self._batched:
                self._budget.check()
                answers.mix = _read_batch(turn, self._policy(turn.hands, turn.bids))
                answers.known[:] = True
            for index in np.flatnonzero(wanted > answers.known).tolist():
                self._budget.check()
                _enter(answers.mix, turn, index, self._policy(turn.hands[index], turn.bids))
                answers.known[index] = True
        finally:
            self._budget.used += (len(answers.mix) - before) * (8 * len(wanted) + 200)

    def _confirm(self, answers: _Answers, history: History, needed: Array) -> None:
        """Test the promise that only the last bid matters, on a second way of getting to it."""
        again = _Answers(history, np.zeros(len(needed), bool))
        self._ask(again, history, needed)
        for action in again.mix.keys() | answers.mix.keys():
            change = np.subtract(again.mix.get(action, 0), answers.mix.get(action, 0))
            if (differs := needed & (np.abs(change) > SLACK)).any():
                turn, first = Turn(self._ladder, history), Turn(self._ladder, answers.history)
                raise InputError(
                    f"The policy plays {turn.where(turn.hands[differs.argmax()])} otherwise than "
                    f"{first.where()}, so more than the last bid matters. Drop last_bid_only."
                )
        answers.confirmed = True


def _enter(mix: dict[int, Array], turn: Turn, index: int, answer: object) -> None:
    for action, chance in turn.read(turn.hands[index], answer).items():
        if action not in mix:
            mix[action] = np.zeros(len(turn.hands))
        mix[action][index] = chance


def _read_batch(turn: Turn, batch: Any) -> dict[int, Array]:
    """Check sound arrays all at once. Anything else goes hand by hand, which names any fault."""
    with suppress(ValueError, TypeError, AttributeError):
        rows = np.array(list(batch.values()))
        if rows.dtype.kind in "fiub" and rows.shape[1:] == (len(turn.hands),):
            totals = rows.sum(axis=0, dtype=float)
            if rows.min() >= 0 and (abs(totals - 1) <= SLACK).all():
                taken = [(a, row) for a, row in zip(batch, rows / totals, strict=True) if row.any()]
                if len(mix := {turn.number(action): row for action, row in taken}) == len(taken):
                    return mix
    mix = {}
    for index, answer in enumerate(_by_hand(turn, batch)):
        _enter(mix, turn, index, answer)
    return mix


def _by_hand(turn: Turn, batch: Any) -> list[object]:
    """A batch, whether it came as an answer for each hand or as {action: probability by hand}."""
    hands = len(turn.hands)
    if isinstance(batch, Mapping):
        rows = [np.asarray(row, object) for row in batch.values()]
        if rows and all(row.shape == (hands,) for row in rows):
            return [dict(zip(batch, column, strict=True)) for column in zip(*rows, strict=True)]
    elif isinstance(batch, Iterable) and not isinstance(batch, str):
        answers = list(islice(batch, hands + 1))
        if len(answers) == hands:
            return answers
    raise InputError(
        f"The policy returned {quote(batch)} {turn.where()}. A batched one must return an answer "
        f"for each of the {hands} hands, or {{action: probabilities of all {hands}}}."
    )


class PlanPlayer:
    """Follows one of a solution's plans. Its state is the node that it stands at."""

    start = ROOT

    def __init__(self, plan: Plan) -> None:
        self.plan, self._call = plan, plan.answers.shape[1]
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

    def mix(self, state: int, history: History, needed: Array) -> Mix:
        if state == NONE:
            return {self._call: np.ones(len(needed))}
        weights = self.plan.weights[:, : len(needed)]
        return {
            action: weights[node] / PROBABILITY_ONE
            for action, node in self._children[state].items()
        }


class TablePlayer:
    """Follows a table, and another player wherever the table is silent."""

    def __init__(self, ladder: Ladder, table: Table, default: Player) -> None:
        self._ladder, self._table, self._default = ladder, table, default
        self._lines = {history[:n] for history in table for n in range(len(history) + 1)}
        self.start = (), default.start

    def after(self, state: tuple[History | None, Hashable], bid: int) -> Hashable:
        line = None if state[0] is None else (*state[0], bid)
        return line if line in self._lines else None, self._default.after(state[1], bid)

    def mix(self, state: tuple[History | None, Hashable], history: History, needed: Array) -> Mix:
        if state[0] not in self._table:
            return self._default.mix(state[1], history, needed)
        rows: dict[Hand, dict[int, float]] = self._table[history]
        mix: dict[int, Array] = defaultdict(lambda: np.zeros(len(needed)))
        silent = needed.copy()
        for index, hand in enumerate(Turn(self._ladder, history).hands):
            for action, chance in rows.get(hand, {}).items():
                mix[action][index], silent[index] = chance, False
        if silent.any():
            for action, row in self._default.mix(state[1], history, silent).items():
                mix[action] += row * silent
        return dict(mix)
