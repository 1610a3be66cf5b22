"""Whatever is measured, seen in one way: a function, a table or a solution.

A player's state is all that it remembers of the bids before the last. Histories that leave every
player in the same state are searched only once, which is what makes simple policies quick.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache, reduce
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from liarsolve.arrays import Array
from liarsolve.budget import Budget
from liarsolve.errors import InputError
from liarsolve.game.hands import Hand, all_hands
from liarsolve.game.ladder import Ladder
from liarsolve.policies.answers import SLACK, Batched, Policy, Turn
from liarsolve.policies.table_file import Table
from liarsolve.solutions.spot import Profile, Spot
from liarsolve.solver.model.snapshot import History
from liarsolve.solver.model.tree import NONE, ROOT
from liarsolve.solver.model.workspace import PROBABILITY_ONE

Mix: TypeAlias = Mapping[int, Array]
"""Each action's probability by hand. Actions that no hand takes may be left out."""


class Player(ABC):
    """A way to play any seat of one round. Histories and actions are the ladder's numbers."""

    ladder: Ladder
    start: Hashable = ()

    @property
    def last_bid_only(self) -> bool:
        """Whether only the seat, the hand and the last bid matter to it."""
        return self.start is None

    def after(self, state: Any, bid: int) -> Hashable:
        """The state once anyone has made this bid."""
        return None if state is None else (*state, bid)

    @abstractmethod
    def mix(self, state: Any, history: History, needed: Array) -> Mix:
        """How it plays, at least for the hands that are `needed`."""

    def glance(self, state: Any, history: History, needed: Array) -> Mix:
        """The same, at a history too rare to be worth remembering."""
        return self.mix(state, history, needed)

    def whole_mix(self, history: History) -> Mix:
        """How the seat in turn plays every hand."""
        steps = self.ladder
        hands = len(all_hands(steps.rules.sides, steps.dice[len(history) % len(steps.dice)]))
        return self.mix(reduce(self.after, history, self.start), history, np.ones(hands, bool))

    def chances(self, history: History) -> Array:
        """The same by [action, hand]."""
        mix = self.whole_mix(history)
        rows = np.array(list(mix.values()))
        chances = np.zeros((len(self.ladder.actions), rows.shape[1]))
        chances[list(mix)] = rows
        return chances


def as_mix(chances: Array) -> dict[int, Array]:
    """The rows of an [action, hand] matrix that some hand takes."""
    taken = np.flatnonzero(chances.any(axis=1))
    return dict(zip(taken.tolist(), chances[taken], strict=True))


class BaselinePlayer(Player):
    """A player of our own, which answers for all hands at once and needs no checking."""

    start = None

    def __init__(self, ladder: Ladder, chances: Callable[[int, int], Array]) -> None:
        self.ladder, self._mix = ladder, cache(lambda seat, last: as_mix(chances(seat, last)))

    def mix(self, state: None, history: History, needed: Array) -> Mix:
        return self._mix(len(history) % len(self.ladder.dice), history[-1] if history else NONE)


@dataclass
class _Answers:
    history: History
    known: Array
    mix: dict[int, Array] = field(default_factory=dict)
    confirmed: bool = False


class FunctionPlayer(Player):
    """Asks a policy about each decision once, and only about hands that can be there."""

    def __init__(
        self,
        ladder: Ladder,
        policy: Policy,
        budget: Budget,
        *,
        batched: Batched,
        last_bid_only: bool,
    ) -> None:
        self.ladder, self._policy, self._budget, self._batched = ladder, policy, budget, batched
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

    def glance(self, state: History | None, history: History, needed: Array) -> Mix:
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
                answers.mix = turn.read_batch(self._policy(hands, turn.bids))
                answers.known[:] = True
            for index in np.flatnonzero(wanted > answers.known).tolist():
                self._budget.check()
                turn.enter(answers.mix, index, self._policy(turn.hands[index], turn.bids))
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


class SolutionPlayer(Player):
    """Plays a solution as its `strategy` does."""

    def __init__(self, profile: Profile) -> None:
        self.ladder, self.profile = profile.ladder, profile
        self._spot = lru_cache(maxsize=1024)(self._find_spot)

    def mix(self, state: Any, history: History, needed: Array) -> Mix:
        policy = self._spot(history).policy
        return {self.ladder.index[action]: row for action, row in policy.items()}

    def _find_spot(self, history: History) -> Spot:
        if not history:
            return self.profile.spot()
        return self._spot(history[:-1]).after(self.ladder.bids[history[-1]])


class PlanPlayer(SolutionPlayer):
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

    def mix(self, state: int, history: History, needed: Array) -> Mix:
        if state == NONE:
            return {self._call: np.ones(len(needed))}
        weights = self.plan.weights[:, : len(needed)]
        return {
            action: weights[node] / PROBABILITY_ONE
            for action, node in self._children[state].items()
        }


class TablePlayer(Player):
    """Follows a table, and another player wherever the table is silent."""

    def __init__(self, ladder: Ladder, table: Table, default: Player) -> None:
        self.ladder, self._table, self._default = ladder, table, default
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
        for index, hand in enumerate(Turn(self.ladder, history).hands):
            for action, chance in rows.get(hand, {}).items():
                mix[action][index], silent[index] = chance, False
        if silent.any():
            for action, row in self._default.mix(state[1], history, silent).items():
                mix[action] += row * silent
        return dict(mix)
