"""The rules of a cheat sheet, as a person follows them with one spare die.

The sheet forgets all bids but the last, and all of a hand but two counts. Each of its cells is a
strip of six entries, and the spare die picks one.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from liarsolve.arrays import Array, Float64
from liarsolve.cards.terms import Terms, terms
from liarsolve.game.bids import CALL, Action, Bid
from liarsolve.game.ladder import Ladder
from liarsolve.policies.cup_odds import OPENING
from liarsolve.policies.policy import LastBidPolicy

SLOTS = 6  # the sides of the spare die
COLUMNS = 6  # the last one stands for that many matching dice or more


@dataclass(frozen=True)
class Switch:
    """Switch if you hold `held` or more of the new face, and otherwise call."""

    held: int
    up: bool = False
    """Whether to choose only among the raises that keep the count."""
    stays: bool = False
    """Whether a hand that falls short says one more of the same face, in place of a call."""

    @property
    def always_raises(self) -> bool:
        return self.stays or not self.held

    def __str__(self) -> str:
        text = "switch up" if self.up else "switch"
        if self.held:
            text += f" with {self.held}"
        return f"{text}, else one more" if self.stays else text


Entry: TypeAlias = Action | Switch
Strips: TypeAlias = Mapping[int, tuple[Entry, ...]]
"""A row of the sheet: for each column, the entry for each roll of the spare die."""


class CheatSheet(LastBidPolicy):
    """A sheet for each size of cup at the table, followed to the letter."""

    def __init__(
        self,
        ladder: Ladder,
        openings: Mapping[int, Strips],
        replies: Mapping[int, Mapping[Bid, Strips]],
    ) -> None:
        super().__init__(ladder)
        self.openings = openings
        """By the hand's best face."""
        self.replies = replies
        """By the size of the cup and the bid faced.

        A face's first row also answers its lower counts. Any other bid that has no row is called.
        """

    def chances(self, seat: int, last: int) -> Float64:
        ladder, own = self.ladder, terms(self.ladder, seat)
        replies = self.replies[self.dice[seat]]
        rolls = np.zeros((len(ladder.actions), len(own.hands)))

        def follow(row: int, strips: Strips, hands: Array) -> None:
            for column, strip in strips.items():
                members = np.flatnonzero(hands & (columns_of(own, row) == column))
                for entry in strip:
                    rolls[carry_out(own, row, entry)[members], members] += 1

        if last == OPENING:
            for face, strips in self.openings.items():
                follow(OPENING, strips, own.best(OPENING)[0] == face)
        elif row := row_for(replies, ladder.bids[last]):
            follow(ladder.index[row], replies[row], np.ones(len(own.hands), bool))
        else:
            rolls[ladder.index[CALL]] = SLOTS
        return rolls / SLOTS


def row_for(rows: Iterable[Bid], bid: Bid) -> Bid | None:
    """The row that answers a bid: the first on its face that is no lower."""
    return next((row for row in rows if claim(row) == claim(bid) and row.count >= bid.count), None)


def claim(bid: Bid) -> tuple[bool, int]:
    return bid.zhai, bid.face


def columns_of(own: Terms, row: int) -> Array:
    """By hand: what it holds of the row's bid or, for OPENING, of its best face."""
    held = own.best(OPENING)[1] if row == OPENING else own.held[row]
    return held if own.ladder.sum_round else np.minimum(held, COLUMNS - 1)


def carry_out(own: Terms, row: int, entry: Entry) -> Array:
    """By hand: the number of the action that an entry comes to."""
    ladder = own.ladder
    if not isinstance(entry, Switch):
        return np.full(len(own.hands), ladder.index[entry])
    switch = own.switch(row, up=entry.up)
    otherwise = own.raises(row)[ladder.bids[row].face][0] if entry.stays else ladder.index[CALL]
    return np.where(own.held[switch, np.arange(len(switch))] >= entry.held, switch, otherwise)


def switches(own: Terms, row: int) -> list[Switch]:
    """Those that can answer a bid, plainest first."""
    can_stay = own.ladder.bids[row].face in own.raises(row)
    return [
        Switch(held, up, stays)
        for stays in ((False, True) if can_stay else (False,))
        for up in (False, True)
        if own.switch(row, up=up).min() >= 0
        for held in range(int(stays), len(own.hands[0]) + 1)
    ]
