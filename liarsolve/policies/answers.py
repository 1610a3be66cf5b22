"""Reading what someone else's policy answers. Nothing it says is trusted."""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from liarsolve.errors import InputError, quote
from liarsolve.game.bids import Action, Bid, following
from liarsolve.game.hands import Hand, all_hands
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import check_bid, read_action, show_hand, show_history

Policy: TypeAlias = Callable[[Any, tuple[Bid, ...]], Any]
"""From a hand and the bids so far to {action or its text: probability}, or to one action."""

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
