"""How many rolls of the unseen cups give each count of a named face, or each sum.

Results are Python integers indexed by count: 25 dice already have more rolls than int64 holds.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce
from math import comb, factorial

from liarsolve.game.bids import SUM
from liarsolve.game.hands import can_be_special, can_be_staircase, counting_faces, top_share
from liarsolve.game.rules import Rules


def rolls_by_share(rules: Rules, dice: int, face: int, zhai: bool = False) -> list[int]:
    """For one cup, the number of rolls that add 0, 1, 2, ... to a named face."""
    counting = counting_faces(rules, face, zhai)
    hits, misses = len(counting), rules.sides - len(counting)
    rolls = _plain(hits, misses, dice) + [0] * (top_share(rules, dice) - dice)

    def recount(how_many: int, plain_share: int, true_share: int) -> None:
        rolls[plain_share] -= how_many
        rolls[true_share] += how_many

    if can_be_staircase(rules, dice):
        recount(factorial(dice), sum(face <= dice for face in counting), dice + 1)
    if can_be_special(rules, dice):
        for matching in range(1, hits + 1) if rules.special_cups != "bonus" else ():
            all_different = comb(hits, matching) * comb(misses, dice - matching) * factorial(dice)
            recount(all_different, matching, 0)
        recount(hits, dice, dice + 2)
        recount(rolls[dice], dice, dice + 1)
    return rolls


@lru_cache(maxsize=512)
def rolls_by_count(rules: Rules, cups: tuple[int, ...], face: int, zhai: bool) -> tuple[int, ...]:
    """For several cups, the number of rolls in which a named face, or SUM, totals 0, 1, 2, ..."""
    if face == SUM:
        return tuple(_sums(rules.sides, sum(cups)))
    odd = [cup for cup in cups if top_share(rules, cup) > cup]
    hits = len(counting_faces(rules, face, zhai))
    plain = _plain(hits, rules.sides - hits, sum(cups) - sum(odd))
    return tuple(reduce(convolve, (rolls_by_share(rules, cup, face, zhai) for cup in odd), plain))


def _plain(hits: int, misses: int, dice: int) -> list[int]:
    return [comb(dice, n) * hits**n * misses ** (dice - n) for n in range(dice + 1)]


def _sums(sides: int, dice: int) -> list[int]:
    """The coefficients of (x + ... + x**sides) ** dice, by Miller's recurrence for a power."""
    rolls = [1]
    for pips in range(1, (sides - 1) * dice + 1):  # above the least sum
        steps = range(1, min(sides, pips + 1))
        rolls.append(sum((step * (dice + 1) - pips) * rolls[-step] for step in steps) // pips)
    return [0] * dice + rolls


def convolve(one: Sequence[int], other: Sequence[int]) -> list[int]:
    """The rolls by count of two sets of dice together."""
    rolls = [0] * (len(one) + len(other) - 1)
    for i, a in enumerate(one):
        for j, b in enumerate(other):
            rolls[i + j] += a * b
    return rolls
