"""The rules of a cheat sheet, as a person follows them with one spare die.

The sheet forgets all bids but the last, and all of a hand but two counts. Each of its cells is a
strip of six moves, and the spare die picks one.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from liarsolve.game import Rules
from liarsolve.game.bids import CALL, ENS, SUM, Action, Bid
from liarsolve.game.hands import Hand, best_face, share, true_count
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.game.notation import HandLike, HistoryLike, read_hand, read_history

SLOTS = 6  # the sides of the spare die
COLUMNS = 6  # the last one stands for that many matching dice or more


@dataclass(frozen=True)
class Switch:
    """Raise on your best other face if you hold `needs` of it or more, and otherwise call."""

    needs: int
    up: bool = False
    """Whether to choose only among the raises that keep the count."""
    stays: bool = False
    """Whether a hand that falls short says one more of the same face, in place of a call."""

    @property
    def always_raises(self) -> bool:
        return self.stays or not self.needs

    def __str__(self) -> str:
        condition = f" with {self.needs}" * bool(self.needs)
        return f"switch{' up' * self.up}{condition}{', else one more' * self.stays}"


Move: TypeAlias = Action | Switch
Strips: TypeAlias = Mapping[int, tuple[Move, ...]]
"""A row of the sheet: for each column, the move for each roll of the spare die."""


@dataclass(frozen=True)
class CheatSheet:
    """A sheet for each size of cup at the table. The opener's also has the openings."""

    rules: Rules
    dice: tuple[int, ...]
    openings: Mapping[int, Strips]
    """By the hand's best face."""
    replies: Mapping[int, Mapping[Bid, Strips]]
    """By the size of the cup and the bid faced.

    A face's first row also answers its lower counts. Any other bid that has no row is called.
    """

    def policy(self, hand: HandLike, history: HistoryLike = ()) -> dict[Action, float]:
        """What following the sheet to the letter does, after any legal history."""
        rules, bids = self.rules, read_history(self.rules, self.dice, history)
        seat = len(bids) % len(self.dice)
        cup = read_hand(rules, hand, self.dice[seat])
        steps = ladder(rules, self.dice)
        if not bids:
            face = opening_row(steps, cup)
            row, strip = None, self.openings[face][column_of(rules, cup, Bid(1, face))]
        elif row := row_for(self.replies[len(cup)], bids[-1]):
            strip = self.replies[len(cup)][row][column_of(rules, cup, row)]
        else:
            return {CALL: 1.0}
        said = Counter(carry_out(steps, seat, row, cup, move) for move in strip)
        return {
            action: said[action] / SLOTS for action in sorted(said, key=steps.index.__getitem__)
        }


def row_for(rows: Iterable[Bid], bid: Bid) -> Bid | None:
    """The row that answers a bid: the first on its face that is no lower."""
    return next((row for row in rows if claim(row) == claim(bid) and row.count >= bid.count), None)


def claim(bid: Bid) -> tuple[bool, int]:
    return bid.zhai, bid.face


def column_of(rules: Rules, hand: Hand, bid: Bid) -> int:
    held = true_count(rules, [hand], bid)
    return held if bid.face == SUM else min(held, COLUMNS - 1)


def opening_row(steps: Ladder, hand: Hand) -> int:
    return SUM if steps.sum_round else best_face(steps.rules, hand)


def carry_out(steps: Ladder, seat: int, last: Bid | None, hand: Hand, move: Move) -> Action:
    if not isinstance(move, Switch):
        return move
    assert last is not None
    best, held = _best_switch(steps, seat, last, hand, move.up)
    if held >= move.needs:
        return best
    return _lowest_raises(steps, seat, last)[last.face] if move.stays else CALL


def switch_moves(steps: Ladder, seat: int, last: Bid) -> list[Switch]:
    """The switches that can answer a bid, plainest first."""
    can_stay = last.face in _lowest_raises(steps, seat, last)
    return [
        Switch(needs, up, stays)
        for stays in (False, True)[: 1 + can_stay]
        for up in (False, True)
        for needs in range(stays, steps.dice[seat] + 1)
        if _switches(steps, seat, last, up)
    ]


@lru_cache(maxsize=1024)
def _best_switch(steps: Ladder, seat: int, last: Bid, hand: Hand, up: bool) -> tuple[Bid, int]:
    held = {b: share(steps.rules, hand, b.face, b.zhai) for b in _switches(steps, seat, last, up)}
    return max(held.items(), key=lambda pair: pair[1])


def _switches(steps: Ladder, seat: int, last: Bid, up: bool) -> list[Bid]:
    """In the order that settles ties: from the lowest bid, or with `up` from the highest."""
    if up:
        raises = (bid for bid in reversed(steps.legal(seat, last)) if isinstance(bid, Bid))
        bids = [bid for bid in raises if (bid.count, bid.zhai) == (last.count, last.zhai)]
    else:
        bids = [*_lowest_raises(steps, seat, last).values()]
    return [bid for bid in bids if bid.face not in (ENS, last.face)]


@lru_cache(maxsize=1024)
def _lowest_raises(steps: Ladder, seat: int, last: Bid) -> dict[int, Bid]:
    """By face, without entering or leaving zhai."""
    lowest: dict[int, Bid] = {}
    for bid in steps.legal(seat, last):
        if isinstance(bid, Bid) and bid.zhai == last.zhai:
            lowest.setdefault(bid.face, bid)
    return lowest
