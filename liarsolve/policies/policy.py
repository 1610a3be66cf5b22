"""`Policy`: the one way to be a player.

A policy gives the probabilities of many hands at once, after a history of the ladder's action
numbers. `evaluation.as_policy` makes one of whatever a user passes.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from liarsolve.arrays import Array, Bool, Float64
from liarsolve.game import Rules
from liarsolve.game.bids import Action, Bid, following
from liarsolve.game.hands import Hand, all_hands
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import HandLike, HistoryLike, read_hand, read_history
from liarsolve.game.sameness import same_round
from liarsolve.lazy import lazy
from liarsolve.policies.cup_odds import OPENING
from liarsolve.policies.drawing import DrawTable, pick

History: TypeAlias = tuple[int, ...]
Mix: TypeAlias = Mapping[int, Array]
"""Each action's probability by hand. Actions that no hand takes may be left out."""

_OFTEN = 8  # a history that so many rounds come to at once will come again


class Policy(ABC):
    """A way to play any seat of one round. A subclass need only give `mix`.

    Its state is all that it remembers of the bids before the last. Searches visit histories that
    leave it in the same state only once, which is what makes simple policies quick to measure.
    """

    start: Hashable = ()
    """Its state before any bid, or None if it remembers nothing."""

    def __init__(self, ladder: Ladder) -> None:
        self.ladder = ladder

    @property
    def rules(self) -> Rules:
        return self.ladder.rules

    @property
    def dice(self) -> tuple[int, ...]:
        return self.ladder.dice

    @property
    def last_bid_only(self) -> bool:
        """Whether only the seat, the hand and the last bid matter to it."""
        return self.start is None

    def plays(self, ladder: Ladder) -> bool:
        """Whether this is the same game as the round that it was made for."""
        return self.dice == ladder.dice and same_round(self.rules, ladder.rules, ladder.dice)

    def after(self, state: Any, bid: int) -> Hashable:
        """The state once anyone has made this bid."""
        return None if state is None else (*state, bid)

    @abstractmethod
    def mix(self, state: Any, history: History, needed: Bool) -> Mix:
        """How the seat in turn plays, at least with the hands that are `needed`."""

    def mix_once(self, state: Any, history: History, needed: Bool) -> Mix:
        """The same, at a history too rare for the answer to be worth keeping."""
        return self.mix(state, history, needed)

    def mix_at(self, history: History, needed: Bool | None = None) -> Mix:
        """The same from the history alone, and by default for every hand."""
        if needed is None:
            needed = np.ones(len(self._hands(len(history))), bool)
        return self.mix(reduce(self.after, history, self.start), history, needed)

    def matrix(self, history: History) -> Float64:
        """Every probability at the history, by [action, hand]."""
        chances = np.zeros((len(self.ladder.actions), len(self._hands(len(history)))))
        for action, row in self.mix_at(history).items():
            chances[action] = row
        return chances

    def draw(self, hands: Array, histories: Array, luck: Float64) -> Array:
        """An action for each of many rounds at one turn, picked by a luck from 0 to 1.

        `hands` are numbers by [round], and `histories` by [round, turn].
        """
        alike = defaultdict(list)
        for number, history in enumerate(map(tuple, histories.tolist())):
            alike[history].append(number)
        actions = np.empty(len(hands), np.int16)
        for history, numbers in alike.items():
            rounds, needed = np.array(numbers), np.zeros(len(self._hands(len(history))), bool)
            needed[hands[rounds]] = True
            ask = self.mix if len(rounds) >= _OFTEN else self.mix_once
            mix = ask(reduce(self.after, history, self.start), history, needed)
            chances = np.array(list(mix.values()))[:, hands[rounds]]
            actions[rounds] = np.array(list(mix))[pick(chances.T, luck[rounds])]
        return actions

    def __call__(self, hand: HandLike, history: HistoryLike = ()) -> dict[Action, float]:
        """One hand's probabilities, in the notation that a user's own function has."""
        bids = read_history(self.rules, self.dice, history)
        hands = self._hands(len(bids))
        index = hands.index(read_hand(self.rules, hand, len(hands[0])))
        numbers = tuple(self.ladder.index[bid] for bid in bids)
        mix = self.mix_at(numbers, np.arange(len(hands)) == index)
        return spoken(self.ladder, mix, index, bids[-1] if bids else None)

    def _hands(self, turn: int) -> tuple[Hand, ...]:
        return all_hands(self.rules.sides, self.dice[turn % len(self.dice)])


class LastBidPolicy(Policy):
    """A policy that sees only its seat, its hand and the last bid. It need only give `chances`."""

    start = None

    @abstractmethod
    def chances(self, seat: int, last: int) -> Float64:
        """By [action, hand]: how the seat answers the bid numbered `last`, or OPENING."""

    def mix(self, state: None, history: History, needed: Bool) -> Mix:
        key = len(history) % len(self.dice), last_bid(history)
        if key not in self._mixes:
            self._mixes[key] = as_mix(self.chances(*key))
        return self._mixes[key]

    def draw(self, hands: Array, histories: Array, luck: Float64) -> Array:
        seat = histories.shape[1] % len(self.dice)
        lasts = last_bids(histories)
        table: DrawTable = self._tables[seat]
        for last in table.missing(lasts):
            table.add(last, self.chances(seat, last))
        return table.draw(lasts, hands, luck)

    @lazy
    def _mixes(self) -> dict[tuple[int, int], Mix]:
        return {}

    @lazy
    def _tables(self) -> list[DrawTable]:
        lasts = len(self.ladder.bids) + 1
        return [DrawTable(lasts, len(self._hands(seat))) for seat in range(len(self.dice))]


class PurePolicy(LastBidPolicy):
    """One that never mixes. `moves` are action numbers by [seat][last bid or OPENING, hand]."""

    def __init__(self, ladder: Ladder, moves: Sequence[Array]) -> None:
        super().__init__(ladder)
        self.moves = moves

    def chances(self, seat: int, last: int) -> Float64:
        return surely(self.ladder, self.moves[seat][last])

    def draw(self, hands: Array, histories: Array, luck: Float64) -> Array:
        moves = self.moves[histories.shape[1] % len(self.dice)]
        actions: Array = moves[last_bids(histories), hands]
        return actions


def as_mix(chances: Array) -> dict[int, Array]:
    """The rows of an [action, hand] matrix that some hand takes."""
    taken = np.flatnonzero(chances.any(axis=1))
    return dict(zip(taken.tolist(), chances[taken], strict=True))


def surely(ladder: Ladder, actions: Array) -> Float64:
    """By [action, hand]: the chances with which each hand takes its one action."""
    chances = np.zeros((len(ladder.actions), len(actions)))
    chances[actions, np.arange(len(actions))] = 1
    return chances


def spoken(ladder: Ladder, mix: Mix, hand: int, last: Bid | None) -> dict[Action, float]:
    """One hand's part of a mix, with each action as it is said after `last`."""
    chances: dict[Action, float] = {}
    for number in sorted(mix):
        if chance := float(mix[number][hand]):
            action = ladder.actions[number]
            chances[following(action, last) if isinstance(action, Bid) else action] = chance
    return chances


def last_bid(history: History) -> int:
    """The bid to answer, or OPENING."""
    return history[-1] if history else OPENING


def last_bids(histories: Array) -> Array:
    """By round: the bid to answer, or OPENING."""
    return histories[:, -1] if histories.shape[1] else np.full(len(histories), OPENING)
