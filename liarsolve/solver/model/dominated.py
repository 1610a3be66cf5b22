"""The dominated moves that a plan never makes, and what a hand does in their place.

A plan answers most bids by calling, or as it would another bid, whatever the hand proves. This
table overrules it by the bid that was really made.
"""

from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Bool, Int16, UInt8

KINDS, RAISE = 3, 2  # the kinds of move are the plain call, the exact call, and any raise


class Dominated(NamedTuple):
    """A hand's chance of every move of a barred kind goes to its move in `instead`."""

    barred: UInt8  # [seat, last bid, kind, hand]: 1 or 0
    instead: Int16  # [seat, last bid, hand]: an action's number
    kinds: UInt8  # [seat, last bid]: a bit for each kind that some hand has barred
    offered: Bool  # [seat, last bid, action]: whether it is some such hand's move instead

    @staticmethod
    def of(barred: UInt8, instead: Int16) -> "Dominated":
        """The table with these two arrays, from which the others follow."""
        seats, bids, _ = instead.shape
        kinds = barred.any(axis=3) @ (1 << np.arange(KINDS))
        offered = np.zeros((seats, bids, bids + RAISE), np.bool_)
        seat, last, hand = np.nonzero(barred.any(axis=2))
        offered[seat, last, instead[seat, last, hand]] = True
        return Dominated(barred, instead, kinds.astype(np.uint8), offered)


UNCHECKED = Dominated.of(np.zeros((0, 0, KINDS, 0), np.uint8), np.zeros((0, 0, 0), np.int16))
"""For a plan that plays just as its tree says: one in training, or from an older file."""
