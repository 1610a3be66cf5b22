"""What a seat can work out from its cup alone, for many hands at once.

Everything is counted in Python integers and divided last, so it is the same on every processor.
"""

from functools import lru_cache
from itertools import accumulate
from typing import TypeAlias

import numpy as np

from liarsolve.arrays import Array, Float64, Int64
from liarsolve.game.bids import ENS, Bid
from liarsolve.game.hands import Hand, all_hands, can_be_staircase, ens_faces, share, true_count
from liarsolve.game.ladder import Ladder
from liarsolve.lazy import lazy
from liarsolve.probability.ens import rolls_within
from liarsolve.probability.rolls import rolls_by_count

OPENING = -1
"""In place of the last bid's number, before anyone has bid."""

Claim: TypeAlias = tuple[int, bool]
"""A bid without its count: the face, and whether it is zhai."""


class CupOdds:
    """The plain odds of a ladder's bids, for some hands of one seat. Get all with `cup_odds`."""

    def __init__(self, ladder: Ladder, seat: int, hands: tuple[Hand, ...]) -> None:
        self.ladder, self.seat, self.hands = ladder, seat, hands
        self.others = ladder.dice[:seat] + ladder.dice[seat + 1 :]
        self.all_rolls: int = ladder.rules.sides ** sum(self.others)
        self.claims = list(dict.fromkeys((bid.face, bid.zhai) for bid in ladder.bids))
        self.claim_of = np.array([self.claims.index((bid.face, bid.zhai)) for bid in ladder.bids])
        self.counts = np.array([bid.count for bid in ladder.bids])
        self._raises: dict[int, Int64] = {}

    def raises(self, last: int) -> Int64:
        """The numbers of the bids that may follow `last`, or OPENING, in rank order."""
        if last not in self._raises:
            ladder = self.ladder
            legal = ladder.legal(self.seat, None if last == OPENING else ladder.bids[last])
            numbers = [ladder.index[bid] for bid in legal if isinstance(bid, Bid)]
            self._raises[last] = np.array(numbers, np.int64)
        return self._raises[last]

    @lazy
    def held(self) -> Int64:
        """By [claim, hand]: what the hand alone counts."""
        rules, claims = self.ladder.rules, [Bid(0, *claim) for claim in self.claims]
        return np.array([[true_count(rules, [h], claim) for h in self.hands] for claim in claims])

    @lazy
    def true_rolls(self) -> Array:
        """By [bid, hand]: in how many of the others' rolls the bid is true, as Python integers."""
        rolls: Array = self._reaching[self.claim_of, self.counts]
        return rolls

    @lazy
    def odds(self) -> Float64:
        """By [bid, hand]: the chance that the bid is true. Read-only, since it is shared."""
        odds: Float64 = (self.true_rolls / self.all_rolls).astype(np.float64)
        odds.flags.writeable = False
        return odds

    @lazy
    def expected_rolls(self) -> Array:
        """By [claim, hand]: the mean count times `all_rolls`, as Python integers."""
        rolls: Array = self._reaching[:, 1:].sum(axis=1)
        return rolls

    def reaching(self, claim: Claim) -> Array:
        """By [count, hand]: in how many of the others' rolls the claim reaches that count."""
        if claim[0] == ENS:
            return self._ens_reaching
        by_count = rolls_by_count(self.ladder.rules, self.others, *claim)
        tails = np.array([*accumulate(reversed(by_count), initial=0)][::-1], object)
        needed = np.arange(self.ladder.top + 1)[:, None] - self.held[self.claims.index(claim)]
        rolls: Array = tails[np.clip(needed, 0, len(by_count))]
        return rolls

    @lazy
    def _reaching(self) -> Array:
        return np.stack([self.reaching(claim) for claim in self.claims])

    @lazy
    def _ens_reaching(self) -> Array:
        """Hands share their work if they differ only in wilds, or by faces that rolls mix alike."""
        rules, top = self.ladder.rules, self.ladder.top
        stairs = {cup for cup in self.others if can_be_staircase(rules, cup)}
        kinds = {face: sum(face <= cup for cup in stairs) for face in ens_faces(rules)}
        by_shape: dict[object, list[int]] = {}
        columns = []
        for hand in self.hands:
            held = {face: share(rules, hand, face) for face in kinds}
            least = min(held.values())
            shape = tuple(sorted((kinds[face], count - least) for face, count in held.items()))
            if shape not in by_shape:
                known = {tuple(true_count(rules, [hand], Bid(0, face)) for face in kinds): 1}
                short = rolls_within(rules, known, self.others, range(least, least + top))
                by_shape[shape] = [self.all_rolls - rolls for rolls in short]
            columns.append(([self.all_rolls] * (least + 1) + by_shape[shape])[: top + 1])
        return np.array(columns, object).T


def cup_odds(ladder: Ladder, seat: int) -> CupOdds:
    """The odds of all the seat's hands, in the order of `all_hands`."""
    return _cup_odds(ladder, ladder.dice.index(ladder.dice[seat]))  # equal cups see the same


@lru_cache(maxsize=64)
def _cup_odds(ladder: Ladder, seat: int) -> CupOdds:
    return CupOdds(ladder, seat, all_hands(ladder.rules.sides, ladder.dice[seat]))


@lru_cache(maxsize=64)
def hand_odds(ladder: Ladder, seat: int, hand: Hand) -> CupOdds:
    """The odds of one hand alone, which are far less work where there is ens."""
    view = CupOdds(ladder, seat, (hand,))
    view._raises = cup_odds(ladder, seat)._raises  # they do not depend on the hand
    return view


def plain_odds(ladder: Ladder, seat: int) -> Float64:
    """By [bid, hand]: the chance that the bid is true, with nothing read into anyone's bids."""
    return cup_odds(ladder, seat).odds
