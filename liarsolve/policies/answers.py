"""Reading what someone else's policy answers. Nothing it says is trusted."""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import compress, islice
from typing import Any, Literal, TypeAlias

import numpy as np

from liarsolve.arrays import Array
from liarsolve.errors import InputError, quote
from liarsolve.game.bids import Action, Bid, following
from liarsolve.game.hands import Hand, all_hands
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import check_bid, read_action, show_hand, show_history

PolicyFunction: TypeAlias = Callable[[Any, tuple[Bid, ...]], Any]
"""From a hand and the bids so far to {action or its text: probability}, or to one action."""
Batched: TypeAlias = bool | Literal["array"]
"""Whether a policy takes all hands at once: as a tuple, or as an array of [hand, die]."""

SLACK = 1e-5  # a float32 softmax sums to 1 no better than this


class Turn:
    """One seat's decision after a history of action numbers."""

    def __init__(self, ladder: Ladder, history: tuple[int, ...]) -> None:
        self.ladder, self.history, self.seat = ladder, history, len(history) % len(ladder.dice)
        self.hands = all_hands(ladder.rules.sides, ladder.dice[self.seat])
        bids = [ladder.bids[number] for number in history]
        self.bids = tuple(map(following, bids, [None, *bids]))
        self.last = self.bids[-1] if history else None
        self.legal = ladder.legal(self.seat, self.last)
        self._numbers: dict[object, int] = {}

    def where(self, hand: Hand | None = None) -> str:
        """The decision in words: "hand 3 5 after 1x6, 2x3"."""
        when = f"after {show_history(self.bids)}" if self.bids else "at the opening"
        return when if hand is None else f"hand {show_hand(self.ladder.rules, hand)} {when}"

    def number(self, given: Any) -> int:
        """The number of an action, which must be legal here."""
        if given not in self._numbers:
            rules, dice = self.ladder.rules, self.ladder.dice
            action = read_action(rules, given, self.last)
            if isinstance(action, Bid):
                check_bid(rules, dice, self.seat, self.last, action)
            elif self.last is None:
                raise InputError("There is no bid to call. The opener must bid.")
            self._numbers[given] = self.ladder.index[action]
        return self._numbers[given]

    def read(self, hand: Hand, answer: object, slack: float = SLACK) -> dict[int, float]:
        """A hand's probabilities by action number: all above 0, and summing to 1."""
        try:
            return self._read(answer, slack)
        except InputError as error:
            raise type(error)(f"The play of {self.where(hand)} is wrong. {error}") from None

    def enter(self, mix: dict[int, Array], index: int, answer: object) -> None:
        """Put one hand's answer into the rows of {action number: probability by hand}."""
        for action, chance in self.read(self.hands[index], answer).items():
            if action not in mix:
                mix[action] = np.zeros(len(self.hands))
            mix[action][index] = chance

    def read_batch(self, batch: Any) -> dict[int, Array]:
        """Check sound arrays all at once. Anything else goes hand by hand, to name any fault."""
        if getattr(batch, "ndim", None) == 2:
            batch = self._by_action(np.asarray(batch))
        with suppress(ValueError, TypeError, AttributeError):
            rows = np.array(list(batch.values()))
            if rows.dtype.kind in "fiub" and rows.shape[1:] == (len(self.hands),):
                totals, taken = rows.sum(axis=0, dtype=float), np.asarray(rows.any(axis=1))
                if rows.min() >= 0 and (abs(totals - 1) <= SLACK).all():
                    numbers = [self.number(action) for action in compress(batch, taken)]
                    if len(set(numbers)) == len(numbers):
                        return dict(zip(numbers, rows[taken] / totals, strict=True))
        mix: dict[int, Array] = {}
        for index, answer in enumerate(self._by_hand(batch)):
            self.enter(mix, index, answer)
        return mix

    def _by_action(self, matrix: Array) -> dict[Action, Array]:
        actions = self.ladder.actions
        if matrix.shape != (shape := (len(self.hands), len(actions))):
            raise InputError(
                f"The policy returned a matrix of shape {matrix.shape} {self.where()}. Give "
                f"{shape}: a row for each hand, and a column for each action from {actions[0]} "
                f"to {actions[-1]}, legal or not."
            )
        return dict(zip(actions, matrix.T, strict=True))

    def _by_hand(self, batch: Any) -> list[object]:
        """A batch, whether it came as an answer for each hand or as {action: chance by hand}."""
        hands = len(self.hands)
        if isinstance(batch, Mapping):
            rows = [np.asarray(row, object) for row in batch.values()]
            if rows and all(row.shape == (hands,) for row in rows):
                return [dict(zip(batch, column, strict=True)) for column in zip(*rows, strict=True)]
        elif isinstance(batch, Iterable) and not isinstance(batch, str):
            answers = list(islice(batch, hands + 1))
            if len(answers) == hands:
                return answers
        raise InputError(
            f"The policy returned {quote(batch)} {self.where()}. A batched one must return an "
            f"answer for each of the {hands} hands, a matrix of hands by actions, or "
            f"{{action: probabilities of all {hands}}}."
        )

    def _read(self, answer: object, slack: float) -> dict[int, float]:
        if isinstance(answer, str | Action):
            answer = {answer: 1}
        if not isinstance(answer, Mapping):
            raise InputError(f"Give {{action: probability}} or one action, not {quote(answer)}.")
        mix: dict[int, float] = {}
        for action, given in answer.items():
            if chance := _probability(action, given):  # a masked action may be illegal
                number = self.number(action)
                if number in mix:
                    raise InputError(f"It names {self.ladder.actions[number]} twice.")
                mix[number] = chance
        total = sum(mix.values())
        if abs(total - 1) > slack:
            raise InputError(f"Its probabilities sum to {total:.6g}. They must sum to 1.")
        return {number: chance / total for number, chance in mix.items()}


def _probability(action: object, given: Any) -> float:
    try:
        chance = math.nan if isinstance(given, str | bytes) else float(given)
    except (TypeError, ValueError, OverflowError):
        chance = math.nan
    if not 0 <= chance <= 1 + SLACK:
        raise InputError(
            f"The probability of {quote(str(action))} is {quote(given)}. Give a number from 0 to 1."
        )
    return chance
