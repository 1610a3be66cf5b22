"""The exact chances of every bid, for one hand against the unseen cups."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, combinations_with_replacement
from math import comb

from liarsolve.errors import InputError, LimitError
from liarsolve.game.bids import ENS, SUM, Bid
from liarsolve.game.hands import Hand, ens_faces, share, top_share, true_count, ways
from liarsolve.game.limits import MAX_ASSUMED_HANDS
from liarsolve.game.rules import Rules
from liarsolve.lazy import lazy
from liarsolve.probability import ens
from liarsolve.probability.rolls import convolve, rolls_by_count


class HandOdds:
    """A hand, which is empty for a spectator, and the unseen cups. It keeps what it works out."""

    def __init__(self, rules: Rules, hand: Hand, cups: tuple[int, ...]) -> None:
        self.rules, self.hand, self.cups = rules, hand, cups
        self._rolls: int = rules.sides ** sum(cups)
        self._tails: dict[tuple[int, int, bool], Fraction] = {}
        self._means: dict[tuple[int, bool], Fraction] = {}

    def chance(self, bid: Bid, exactly: bool = False) -> Fraction:
        """The chance that the count is at least the bid's, or exactly it."""
        key = bid.count, bid.face, bid.zhai
        if key not in self._tails or exactly:
            self.work_out(range(bid.count, bid.count + 1 + exactly), bid.face, bid.zhai)
        if exactly:
            return self._tails[key] - self._tails[bid.count + 1, bid.face, bid.zhai]
        return self._tails[key]

    def distribution(self, face: int, zhai: bool = False) -> dict[int, Fraction]:
        """The chance of each count that a face can have."""
        counts = self._every_count(face, zhai)
        chances = {count: self.chance(Bid(count, face, zhai), exactly=True) for count in counts}
        return {count: chance for count, chance in chances.items() if chance}

    def expected(self, face: int, zhai: bool = False) -> Fraction:
        """The mean count of a face, which is the sum of the chances of reaching 1, 2, 3, ..."""
        if (face, zhai) not in self._means:
            tails = (self._tails[count, face, zhai] for count in self._every_count(face, zhai)[1:])
            rolls = sum(tail.numerator * (self._rolls // tail.denominator) for tail in tails)
            self._means[face, zhai] = Fraction(rolls, self._rolls)
        return self._means[face, zhai]

    def some_face(self, count: int) -> Fraction:
        """The chance that one or more of the faces that ens compares has exactly this count."""
        if count > self._top(ENS):
            return Fraction()
        cases, cups = self._ens_cases()
        return Fraction(ens.rolls_with_count(self.rules, cases, cups, count), self._rolls)

    def work_out(self, counts: Iterable[int], face: int, zhai: bool = False) -> None:
        """Find the chance of reaching each count. Many at once cost little more than one."""
        missing = [count for count in counts if (count, face, zhai) not in self._tails]
        if not missing:
            return
        own, top = self._own(face, zhai), self._top(face)
        rolls = {count: 0 if count > top else self._rolls for count in missing}
        if unsure := [count for count in missing if own < count <= top]:
            rolls.update(zip(unsure, self._rolls_reaching(unsure, face, zhai), strict=True))
        for count in missing:
            self._tails[count, face, zhai] = Fraction(rolls[count], self._rolls)

    def _every_count(self, face: int, zhai: bool) -> range:
        top = self._top(face)
        self.work_out(range(top + 2), face, zhai)
        return range(top + 1)

    def _top(self, face: int) -> int:
        """A count that the table cannot pass."""
        if face == SUM:
            return sum(self.hand) + self.rules.sides * sum(self.cups)
        return self._own(face) + sum(top_share(self.rules, cup) for cup in self.cups)

    def _own(self, face: int, zhai: bool = False) -> int:
        return true_count(self.rules, [self.hand], Bid(0, face, zhai))

    def _rolls_reaching(self, counts: list[int], face: int, zhai: bool) -> list[int]:
        if face == ENS:
            short = ens.rolls_within(self.rules, *self._ens_cases(), [n - 1 for n in counts])
            return [self._rolls - rolls for rolls in short]
        own = share(self.rules, self.hand, face, zhai)
        below = [0, *accumulate(self._rolls_by_count(face, zhai))]
        return [self._rolls - below[min(count - own, len(below) - 1)] for count in counts]

    def _rolls_by_count(self, face: int, zhai: bool) -> Sequence[int]:
        return rolls_by_count(self.rules, self.cups, face, zhai)

    def _ens_cases(self) -> tuple[ens.Cases, tuple[int, ...]]:
        """What is known of each face's count, and the cups that are still to be rolled."""
        return {self._ens_counts([self.hand]): 1}, self.cups

    def _ens_counts(self, hands: list[Hand]) -> ens.Fixed:
        return tuple(true_count(self.rules, hands, Bid(0, face)) for face in ens_faces(self.rules))


class AssumingOdds(HandOdds):
    """The odds over just the rolls in which the last cup alone makes the bid `held` true."""

    def __init__(self, rules: Rules, hand: Hand, cups: tuple[int, ...], held: Bid) -> None:
        super().__init__(rules, hand, cups)
        self.held = held
        self._rolls = rules.sides ** sum(cups[:-1]) * sum(self._last_cup(held.face, held.zhai))
        if not self._rolls:
            raise InputError(
                f"The bidder's cup of {cups[-1]}, the last one listed, cannot add {held.count} "
                "to the count. Assume less."
            )

    def _rolls_by_count(self, face: int, zhai: bool) -> Sequence[int]:
        rest = rolls_by_count(self.rules, self.cups[:-1], face, zhai)
        return convolve(rest, self._last_cup(face, zhai))

    def _ens_cases(self) -> tuple[ens.Cases, tuple[int, ...]]:
        cases: Counter[ens.Fixed] = Counter()
        for hand, rolls in self._hands.items():
            cases[self._ens_counts([self.hand, hand])] += rolls
        return cases, self.cups[:-1]

    def _last_cup(self, face: int, zhai: bool) -> list[int]:
        """The number of its rolls that add 0, 1, 2, ... to a face."""
        if face != ENS and (face, zhai) == (self.held.face, self.held.zhai):
            every = rolls_by_count(self.rules, self.cups[-1:], face, zhai)
            return [rolls if added >= self.held.count else 0 for added, rolls in enumerate(every)]
        by_share: Counter[int] = Counter()
        for hand, rolls in self._hands.items():
            by_share[true_count(self.rules, [hand], Bid(0, face, zhai))] += rolls
        return [by_share[added] for added in range(max(by_share, default=0) + 1)]

    @lazy
    def _hands(self) -> dict[Hand, int]:
        """The hands that the last cup may hold, and the rolls that give each."""
        rules, dice, held = self.rules, self.cups[-1], self.held
        if comb(dice + rules.sides - 1, dice) > MAX_ASSUMED_HANDS:
            raise LimitError(
                f"The bidder's cup of {dice} has over {MAX_ASSUMED_HANDS:,} hands to go through. "
                "With assume, ask about one bid on a named face."
            )
        hands = combinations_with_replacement(range(1, rules.sides + 1), dice)
        return {hand: ways(hand) for hand in hands if true_count(rules, [hand], held) >= held.count}


shared_odds = lru_cache(maxsize=1024)(HandOdds)
