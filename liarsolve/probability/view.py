"""A table as one player sees it, and the exact chances that follow."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate
from numbers import Integral
from typing import TypeAlias

from liarsolve.errors import InputError, quote
from liarsolve.game.bids import ENS, SUM, Bid
from liarsolve.game.hands import Hand, share, top_share, true_count
from liarsolve.game.notation import DiceLike, check_dice, read_dice
from liarsolve.game.rules import Rules
from liarsolve.probability.ens import rolls_within
from liarsolve.probability.rolls import rolls_by_count

OthersLike: TypeAlias = int | DiceLike


def read_others(
    rules: Rules, others: OthersLike, own_dice: int, *, on_sum: bool
) -> tuple[int, ...]:
    """The unseen cups. A total stands as one cup, unless its split could change the answer."""
    is_total = isinstance(others, Integral)
    if isinstance(others, Integral) and int(others) < 0:
        raise InputError(f"The unseen dice must be 0 or more, not {quote(others)}.")
    listed = read_dice([others] if is_total else others, empty=True, players=0)  # type: ignore[arg-type, list-item]
    cups = tuple(cup for cup in listed if cup)
    total = sum(cups)
    check_dice(total + own_dice)
    if total + own_dice == 0:
        raise InputError("There are no dice on the table. List the other cups, as in [5, 5].")
    splits = (rules.trappe and total > 1) or (rules.special_cups and total >= rules.start_dice)
    if is_total and splits and not on_sum:
        rule = "trappe" if rules.trappe else "special cups"
        raise InputError(
            f"With {rule}, the odds depend on how the {total} unseen dice are split. "
            "List each cup: others=[4, 4], or --others 4,4."
        )
    return cups


class View:
    """A hand, which is empty for a spectator, and the unseen cups. It keeps what it works out."""

    def __init__(self, rules: Rules, hand: Hand, cups: tuple[int, ...]) -> None:
        self.rules, self.hand, self.cups = rules, hand, cups
        self._rolls = rules.sides ** sum(cups)
        self._tails: dict[tuple[int, int, bool], Fraction] = {}

    def chance(self, bid: Bid, exactly: bool = False) -> Fraction:
        """The chance that the count is at least the bid's, or exactly it."""
        key = bid.count, bid.face, bid.zhai
        if key not in self._tails or exactly:
            self.work_out(range(bid.count, bid.count + 1 + exactly), bid.face, bid.zhai)
        if exactly:
            return self._tails[key] - self._tails[bid.count + 1, bid.face, bid.zhai]
        return self._tails[key]

    def top(self, face: int) -> int:
        """A count that the table cannot pass."""
        if face == SUM:
            return sum(self.hand) + self.rules.sides * sum(self.cups)
        return self._own(face) + sum(top_share(self.rules, cup) for cup in self.cups)

    def work_out(self, counts: Iterable[int], face: int, zhai: bool = False) -> None:
        """Find the chance of reaching each count. Many at once cost little more than one."""
        missing = [count for count in counts if (count, face, zhai) not in self._tails]
        if not missing:
            return
        own, top = self._own(face, zhai), self.top(face)
        rolls = {count: 0 if count > top else self._rolls for count in missing}
        if unsure := [count for count in missing if own < count <= top]:
            rolls.update(zip(unsure, self._rolls_reaching(unsure, face, zhai), strict=True))
        for count in missing:
            self._tails[count, face, zhai] = Fraction(rolls[count], self._rolls)

    def _own(self, face: int, zhai: bool = False) -> int:
        return true_count(self.rules, [self.hand], Bid(0, face, zhai))

    def _rolls_reaching(self, counts: list[int], face: int, zhai: bool) -> list[int]:
        if face == ENS:
            short = rolls_within(self.rules, self.hand, self.cups, [n - 1 for n in counts])
            return [self._rolls - rolls for rolls in short]
        own = share(self.rules, self.hand, face, zhai)
        below = [0, *accumulate(rolls_by_count(self.rules, self.cups, face, zhai))]
        return [self._rolls - below[min(count - own, len(below) - 1)] for count in counts]
