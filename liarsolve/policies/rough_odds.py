"""Plain odds in floats: quick at any table, and the same to the last bit on every processor.

Named faces are exact. Ens takes the dice that are not wild to fall evenly on the faces, which is
not quite so in a cup that is no staircase. In Tænkeboks that errs by 0.01 to 0.05.
"""

from collections import Counter
from math import comb

import numpy as np

from liarsolve.arrays import Float64
from liarsolve.game import Rules
from liarsolve.game.bids import ENS
from liarsolve.game.hands import all_hands, ens_faces, is_staircase, share, ways
from liarsolve.policies.cup_odds import CupOdds

_GRAIN = 2.0**40  # rounding to this turns a sum that should be 0 or 1 into just that


def dot(left: Float64, right: Float64) -> Float64:
    """`left @ right`, added up in one order. BLAS chooses its order by the processor."""
    total = np.zeros((len(left), right.shape[1]))
    for column, row in zip(left.T, right, strict=True):
        total += column[:, None] * row
    return total


def coarse_dot(left: Float64, right: Float64) -> Float64:
    """`dot` at the speed of BLAS, to about six digits of each row's and column's largest entry.

    Those are rounded to so few bits that every sum of products is exact, in whatever order.
    """
    bits = (53 - len(right).bit_length()) // 2

    def rounded(matrix: Float64, axis: int) -> Float64:
        largest = np.abs(matrix).max(axis, keepdims=True, initial=2.0**-200)
        unit = np.ldexp(1.0, np.frexp(largest)[1] - bits)
        kept: Float64 = np.rint(matrix / unit) * unit
        return kept

    return rounded(left, 1) @ rounded(right, 0)


def rough_tails(view: CupOdds) -> Float64:
    """By [claim, count, hand]: the chance that the claim reaches that count."""
    tails = [
        _ens_tails(view) if claim[0] == ENS else view.reaching(claim) / view.all_rolls
        for claim in view.claims
    ]
    return np.array(tails, np.float64)


def _ens_tails(view: CupOdds) -> Float64:
    rules, counts = view.ladder.rules, view.ladder.top + 1
    held = np.sort([[share(rules, hand, face) for face in ens_faces(rules)] for hand in view.hands])
    shapes, shape_of = np.unique(held, axis=0, return_inverse=True)
    lifts = _lifts(rules, view.others)

    # By [dice, count, shape]: the chance that so many dice leave every face so far below the count.
    most = lifts.shape[1]
    short = np.zeros((most, counts, len(shapes)))
    short[0] = 1
    for faces, own in enumerate(shapes.T, 1):
        before, short = short, np.zeros_like(short)
        for hits in range(most):
            rolls = [
                comb(n, hits) * (faces - 1) ** (n - hits) / faces**n for n in range(hits, most)
            ]
            fits = own + hits < np.arange(counts)[:, None]
            short[hits:] += np.array(rolls)[:, None, None] * fits * before[: most - hits]

    tails = np.ones((counts, len(shapes)))
    for lift, by_count in enumerate(dot(lifts, short.reshape(most, -1))):
        tails[lift:] -= by_count.reshape(tails.shape)[: counts - lift]
    return np.rint(tails[:, shape_of.ravel()] * _GRAIN) / _GRAIN


def _lifts(rules: Rules, cups: tuple[int, ...]) -> Float64:
    """By [lift, dice]: the chance that cups add `lift` to every face, and `dice` to one each."""
    chances = np.ones((1, 1))
    for cup in sorted(cups):
        rolls: Counter[tuple[int, int]] = Counter()
        for hand in all_hands(rules.sides, cup):
            wilds = hand.count(rules.wild)
            rolls[(cup + 1, 0) if is_staircase(rules, hand) else (wilds, cup - wilds)] += ways(hand)
        before, (lifts, sizes) = chances, chances.shape
        chances = np.zeros((lifts + max(rolls)[0], sizes + cup))
        for (lift, dice), number in rolls.items():
            chances[lift : lift + lifts, dice : dice + sizes] += number / rules.sides**cup * before
    return chances
