"""The policies that a user writes: a function, or a table."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from liarsolve.arrays import Array, Float64
from liarsolve.budget import Budget
from liarsolve.errors import InputError
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import Ladder
from liarsolve.policies.answers import SLACK, Batched, PolicyFunction, Turn
from liarsolve.policies.cup_odds import OPENING
from liarsolve.policies.policy import History, LastBidPolicy, Mix, Policy, surely
from liarsolve.policies.table_file import Table


@dataclass
class _Answers:
    history: History
    known: Array
    mix: dict[int, Array] = field(default_factory=dict)
    confirmed: bool = False


class FunctionPolicy(Policy):
    """Asks a function about each decision once, and only about hands that can be there."""

    def __init__(
        self,
        ladder: Ladder,
        function: PolicyFunction,
        budget: Budget,
        *,
        batched: Batched,
        last_bid_only: bool,
    ) -> None:
        super().__init__(ladder)
        self._function, self._budget, self._batched = function, budget, batched
        self.start = None if last_bid_only else ()
        self._answers: dict[Hashable, _Answers] = {}

    def mix(self, state: History | None, history: History, needed: Array) -> Mix:
        key = self._key(state, history)
        if key not in self._answers:
            self._answers[key] = _Answers(history, np.zeros(len(needed), bool))
        answers = self._answers[key]
        if (unknown := needed > answers.known).any():
            self._ask(answers, history, unknown)
        elif history != answers.history and not answers.confirmed:
            self._confirm(answers, history, needed)
        return answers.mix

    def mix_once(self, state: History | None, history: History, needed: Array) -> Mix:
        if state is None or self._key(state, history) in self._answers:
            return self.mix(state, history, needed)
        answers, used = _Answers(history, np.zeros(len(needed), bool)), self._budget.used
        self._ask(answers, history, needed)
        self._budget.used = used
        return answers.mix

    def _key(self, state: History | None, history: History) -> Hashable:
        return len(history) % len(self.ladder.dice), history[-1:], state

    def _ask(self, answers: _Answers, history: History, wanted: Array) -> None:
        turn, before = Turn(self.ladder, history), len(answers.mix)
        try:
            if self._batched:
                self._budget.check()
                hands = np.array(turn.hands) if self._batched == "array" else turn.hands
                answers.mix = turn.read_batch(self._function(hands, turn.bids))
                answers.known[:] = True
            for index in np.flatnonzero(wanted > answers.known).tolist():
                self._budget.check()
                turn.enter(answers.mix, index, self._function(turn.hands[index], turn.bids))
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
                turn, first = Turn(self.ladder, history), Turn(self.ladder, answers.history)
                raise InputError(
                    f"The policy plays {turn.where(turn.hands[differs.argmax()])} otherwise than "
                    f"{first.where()}, so more than the last bid matters. Drop last_bid_only."
                )
        answers.confirmed = True


class AlwaysCall(LastBidPolicy):
    """Calls every bid, and opens with the lowest."""

    def chances(self, seat: int, last: int) -> Float64:
        ladder = self.ladder
        action = ladder.index[ladder.openings[0]] if last == OPENING else len(ladder.bids)
        return surely(ladder, np.full(len(self._hands(seat)), action))


class TablePolicy(Policy):
    """Follows a table, and the `default` wherever the table is silent."""

    def __init__(self, table: Table, default: Policy) -> None:
        super().__init__(default.ladder)
        self.table, self._default = table, default
        self._lines = {history[:n] for history in table for n in range(len(history) + 1)}
        self.start = (), default.start

    def after(self, state: tuple[History | None, Hashable], bid: int) -> Hashable:
        line = None if state[0] is None else (*state[0], bid)
        return line if line in self._lines else None, self._default.after(state[1], bid)

    def mix(self, state: tuple[History | None, Hashable], history: History, needed: Array) -> Mix:
        if state[0] not in self.table:
            return self._default.mix(state[1], history, needed)
        rows: dict[Hand, dict[int, float]] = self.table[history]
        mix: dict[int, Array] = defaultdict(lambda: np.zeros(len(needed)))
        silent = needed.copy()
        for index, hand in enumerate(Turn(self.ladder, history).hands):
            for action, chance in rows.get(hand, {}).items():
                mix[action][index], silent[index] = chance, False
        if silent.any():
            for action, row in self._default.mix(state[1], history, silent).items():
                mix[action] += row * silent
        return dict(mix)
