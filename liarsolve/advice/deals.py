"""What the other cups may hold: every deal if there are few, or else a sample."""

import math
from collections.abc import Mapping

import numpy as np

from liarsolve.arrays import Float64, Int64
from liarsolve.game.hands import Hand
from liarsolve.policies.cup_odds import CupOdds
from liarsolve.policies.simulator import true_counts


class Deals:
    """Up to `most` deals around one's own hand, from each other seat's chances by [kind, hand]."""

    def __init__(self, view: CupOdds, hand: Hand, others: Mapping[int, Float64], most: int) -> None:
        chances = [by_kind.ravel() for by_kind in others.values()]
        self.whole = math.prod(int(np.count_nonzero(row)) for row in chances) <= most
        secrets, self.weights = _all(chances) if self.whole else _sample(chances, most)
        self.secrets = dict(zip(others, secrets, strict=True))
        """By seat, then by deal: its kind and hand, as one number."""

        hands = {seat: self.secrets[seat] % by_kind.shape[1] for seat, by_kind in others.items()}
        own = np.array([view.hands.index(hand)])
        by_seat = [hands.get(seat, own) for seat in range(len(view.ladder.dice))]
        self._view, self._counts = view, true_counts(view.ladder, by_seat)

    def margins(self, bids: int | Int64) -> Int64:
        """By deal, for a bid or each of several: the true count less the bid's."""
        margins: Int64 = self._counts[self._view.claim_of[bids]] - self._view.counts[bids, None]
        return margins


def _all(chances: list[Float64]) -> tuple[list[Int64], Float64]:
    secrets = [grid.ravel() for grid in np.meshgrid(*map(np.flatnonzero, chances))]
    return secrets, np.prod([row[at] for row, at in zip(chances, secrets, strict=True)], axis=0)


def _sample(chances: list[Float64], count: int) -> tuple[list[Int64], Float64]:
    """Each seat's secrets come as often as they should, so only their pairing is left to luck."""
    rng, marks = np.random.default_rng(count), (np.arange(count) + 0.5) / count
    secrets = [rng.permutation(row.cumsum().searchsorted(marks)) for row in chances]
    return secrets, np.full(count, 1 / count)
