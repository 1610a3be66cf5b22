"""The simulator: many rounds of one table, dealt and played at once."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array, Float64, Int64
from liarsolve.budget import Budget
from liarsolve.game.bids import ENS
from liarsolve.game.hands import all_hands, ens_faces, ways
from liarsolve.game.ladder import Ladder
from liarsolve.policies.cup_odds import cup_odds
from liarsolve.policies.policy import Policy, last_bids


class Endings(NamedTuple):
    """How each line ended, by its number."""

    calls: Array  # 0 for the call, and 1 for exact
    bidders: Array  # the seat whose bid was called
    margins: Array  # the true count less the bid's

    def losers(self, seats: int) -> Array:
        right = np.where(self.calls == 0, self.margins < 0, self.margins == 0)
        return np.where(right, self.bidders, (self.bidders + 1) % seats)

    def payoffs(self, table: Array) -> Array:
        """Each line's entry in a table by [call, bidder, margin], with margin 0 in the middle."""
        widest = table.shape[2] // 2
        found: Array = table[self.calls, self.bidders, self.margins.clip(-widest, widest) + widest]
        return found


class Rounds:
    """Dealt rounds that go through their turns in step. `play_rounds` shows how.

    Each deal starts as one line of play, and `fork` adds others. Arrays run over the lines that
    nobody has called yet.
    """

    def __init__(self, ladder: Ladder, rounds: int, rng: np.random.Generator) -> None:
        self.ladder, self._rng = ladder, rng
        self.dealt = deal(ladder, rounds, rng)
        self.lines = np.arange(rounds)
        """Each line's number, which it keeps."""
        self.deals = np.arange(rounds)
        """The deal that it plays: a column of `dealt`."""
        self.histories = np.empty((rounds, 0), np.int16)
        self._counts, self._begun = true_counts(ladder, list(self.dealt)), rounds
        self._ended: list[tuple[Array, Array, int, Array]] = []

    @property
    def going(self) -> bool:
        return len(self.lines) > 0

    @property
    def seat(self) -> int:
        """The one in turn."""
        return int(self.histories.shape[1] % len(self.ladder.dice))

    @property
    def hands(self) -> Array:
        """The numbers of that seat's hands."""
        hands: Array = self.dealt[self.seat].take(self.deals)
        return hands

    @property
    def lasts(self) -> Array:
        """The bids that it faces, or OPENING."""
        return last_bids(self.histories)

    def draw(self, policy: Policy) -> Array:
        """The actions that the policy takes."""
        return policy.draw(self.hands, self.histories, self._luck())

    def draw_among(self, policies: Sequence[Policy], seated: Array) -> Array:
        """The same where each deal has its own policy, numbered in `seated`."""
        hands, luck, seated = self.hands, self._luck(), seated.take(self.deals)
        actions = np.empty(len(hands), np.int16)
        for number, policy in enumerate(policies):
            own = np.flatnonzero(seated == number)
            actions[own] = policy.draw(hands[own], self.histories.take(own, axis=0), luck[own])
        return actions

    def fork(self, places: Array) -> None:
        """Add a copy of the lines at these places, to try other actions on the same dice and luck.

        The copies come last, and take the next line numbers.
        """
        self.lines = np.append(self.lines, np.arange(self._begun, self._begun + len(places)))
        self.deals = np.append(self.deals, self.deals.take(places))
        self.histories = np.vstack([self.histories, self.histories.take(places, axis=0)])
        self._begun += len(places)

    def say(self, actions: Array) -> None:
        """Take the turn. A call ends its line."""
        call, turn = len(self.ladder.bids), self.histories.shape[1]
        over, going = np.flatnonzero(actions >= call), np.flatnonzero(actions < call)
        if len(over):
            view, bids = cup_odds(self.ladder, 0), self.lasts[over].astype(np.int64)
            margins = self._counts[view.claim_of[bids], self.deals[over]] - view.counts[bids]
            bidder = (turn - 1) % len(self.ladder.dice)
            self._ended.append((self.lines[over], actions[over] - call, bidder, margins))
        histories = np.empty((len(going), turn + 1), np.int16)
        histories[:, :turn], histories[:, turn] = self.histories.take(going, axis=0), actions[going]
        self.lines, self.deals, self.histories = self.lines[going], self.deals[going], histories

    def endings(self) -> Endings:
        """Once no line is going."""
        calls, bidders, margins = np.empty((3, self._begun), np.int16)
        for lines, call, bidder, margin in self._ended:
            calls[lines], bidders[lines], margins[lines] = call, bidder, margin
        return Endings(calls, bidders, margins)

    def _luck(self) -> Float64:
        by_deal: Float64 = self._rng.random(size=len(self.dealt[0]))
        return by_deal.take(self.deals)


def play_rounds(
    policies: Sequence[Policy], rounds: int, rng: np.random.Generator, budget: Budget | None = None
) -> Array:
    """The seat that loses each round, with a policy for each seat."""
    table = Rounds(policies[0].ladder, rounds, rng)
    while table.going:
        if budget:
            budget.check()
        table.say(table.draw(policies[table.seat]))
    return table.endings().losers(len(policies))


def deal(ladder: Ladder, rounds: int, rng: np.random.Generator) -> Int64:
    """By [seat, round]: the number of a rolled hand."""
    cups = (_summed_chances(ladder.rules.sides, cup) for cup in ladder.dice)
    return np.array([sums.searchsorted(rng.random(rounds), side="right") for sums in cups])


def true_counts(ladder: Ladder, hands: Sequence[Array]) -> Int64:
    """By claim, and then by deal: what the lifted cups show. `hands` are numbers by seat.

    The seats' arrays broadcast, so one of them may hold all its hands along an axis of its own.
    """
    claims = cup_odds(ladder, 0).claims
    first, *rest = (cup_odds(ladder, seat).held[:, held] for seat, held in enumerate(hands))
    counts: Int64 = sum(rest, first)
    if (ENS, False) in claims:
        faces = [claims.index((face, False)) for face in ens_faces(ladder.rules)]
        counts[claims.index((ENS, False))] = counts[faces].max(axis=0)
    return counts


@lru_cache(maxsize=32)
def _summed_chances(sides: int, cup: int) -> Float64:
    rolls = np.cumsum([ways(hand) for hand in all_hands(sides, cup)])
    sums: Float64 = rolls / rolls[-1]
    return sums
