"""Odds of named faces and sums for many hands: a table of the unseen cups, and a kernel."""

from collections.abc import Sized
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from liarsolve.game import Rules
from liarsolve.game.bids import ENS, SUM
from liarsolve.game.hands import can_be_special, can_be_staircase
from liarsolve.jit import kernel
from liarsolve.probability.counts import expected_by_share
from liarsolve.probability.rolls import rolls_by_share

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


class Questions(NamedTuple):
    """Contiguous arrays of one length, whose values may be anything."""

    counts: Ints
    faces: Ints
    hands: Ints
    zhai: NDArray[np.bool_]


class Scoring(NamedTuple):
    """What the kernel needs of the rules."""

    sides: int
    width: int  # of a row of the table
    lowest: int  # count that may be asked about
    wild: int  # or 0
    staircase: int  # a bit for each of its faces, or -1
    special: bool
    straight_counts: bool  # as usual, in a special cup


def look_up(
    rules: Rules, asked: Questions, cups: tuple[int, ...], *, exactly: bool, with_sum: bool
) -> tuple[Floats, int]:
    """The chances, with 0 for ens, and the first row that is not a valid question, or -1."""
    counts, faces, hands, zhai = asked
    dice, table = hands.shape[1], _table(rules, cups, exactly, with_sum)
    scoring = Scoring(
        sides=rules.sides,
        width=table.shape[2],
        lowest=int(not exactly),
        wild=rules.wild or 0,
        staircase=2 ** (dice + 1) - 2 if can_be_staircase(rules, dice) else -1,
        special=can_be_special(rules, dice),
        straight_counts=rules.special_cups == "bonus",
    )
    # A tuple's length is part of its type, so the loop over a usual hand is compiled unrolled.
    cup = (0,) * dice if dice <= 6 else np.empty(dice)
    chances = np.empty(len(counts))
    bad = _look_up(counts, faces, zhai, hands.ravel(), cup, table.ravel(), scoring, chances)
    return chances, bad


@lru_cache(maxsize=64)
def _table(rules: Rules, cups: tuple[int, ...], exactly: bool, with_sum: bool) -> Floats:
    """`table[zhai, face + 1, need + 1]`: the chance that the unseen cups supply `need`.

    The last column is out of reach. A claim that the rules do not have is marked -1.
    """
    shares = {}
    for face in rules.faces:
        for zhai in range(1 + rules.has_zhai):
            by_size = {
                cup: [n / rules.sides**cup for n in rolls_by_share(rules, cup, face, bool(zhai))]
                for cup in set(cups)
            }
            shares[zhai, face + 1] = [by_size[cup] for cup in cups]
    if with_sum and rules.sum_round:
        shares[0, SUM + 1] = [[0] + [1 / rules.sides] * rules.sides] * sum(cups)
    beyond = 1 + max(sum(len(cup) - 1 for cup in claim) for claim in shares.values())
    pay = np.zeros(2 * beyond + 1)
    pay[beyond : beyond + 1 if exactly else None] = 1
    table = np.full((2, rules.sides + 2, beyond + 2), -1.0)
    for claim, rows in shares.items():
        padded = np.zeros((len(rows), max(map(len, rows), default=1)))
        for row, chances in zip(padded, rows, strict=True):
            row[: len(chances)] = chances
        by_need = expected_by_share(padded, pay)[beyond + 1 :: -1]
        table[claim] = by_need if exactly else np.minimum(by_need / by_need[0], 1)  # certain is 1.0
    if rules.faceless:
        table[0, ENS + 1] = 0
    return table


@kernel
def _look_up(
    counts: Ints,
    faces: Ints,
    zhai: NDArray[np.bool_],
    hands: Ints,
    cup: Sized,
    table: Floats,
    scoring: Scoring,
    chances: Floats,
) -> int:
    """Fill `chances`, and return the first row that is not a valid question, or -1.

    `hands` and `table` are flat, and `cup` is anything as long as a hand. The first loop has no
    branch or look-up, so that it handles several rows at a time; it leaves each row's place in the
    table, and the second loop fetches it.
    """
    dice, (sides, width, lowest, wild, staircase, special, straight_counts) = len(cup), scoring
    for row in range(len(counts)):
        count, face, no_wilds = counts[row], faces[row], zhai[row]
        also = face if no_wilds else wild
        own, total, seen, repeated, highest = 0, 0, 0, 0, np.uint64(0)
        for i in range(dice):
            die = hands[np.uint64(row * dice + i)]
            highest = max(highest, np.uint64(die - 1))  # below 1 wraps round to huge
            own += (die == face) | (die == also)
            total += die
            repeated |= seen & (1 << (die & 63))
            seen |= 1 << (die & 63)
        if special:
            bonus = 1 if seen & (seen - 1) else 2
            own = (own + bonus * (own == dice)) * ((repeated != 0) | straight_counts)
        own = total if face == SUM else dice + 1 if seen == staircase else own
        valid = (highest < np.uint64(sides)) & (count >= lowest) & (face >= SUM) & (face <= sides)
        claim = no_wilds * (sides + 2) + face + 1
        chances[row] = claim * width + max(min(count - own, width - 2), -1) + 1 if valid else -1
    for row in range(len(counts)):
        place = int(chances[row])
        if place < 0 or table[place] < 0:
            return row
        chances[row] = table[place]
    return -1
