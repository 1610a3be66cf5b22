"""Hands, and what each adds to a claim."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import TypeAlias

from liarsolve.game.bids import ENS, SUM, Bid
from liarsolve.game.rules import Rules

Hand: TypeAlias = tuple[int, ...]
"""The faces in one cup, sorted."""


@lru_cache(maxsize=64)
def all_hands(sides: int, dice: int) -> tuple[Hand, ...]:
    """Every hand of a cup, in lexicographic order."""
    return tuple(combinations_with_replacement(range(1, sides + 1), dice))


def ways(hand: Hand) -> int:
    """How many of the sides ** dice rolls give this hand."""
    return factorial(len(hand)) // prod(map(factorial, Counter(hand).values()))


def can_be_staircase(rules: Rules, dice: int) -> bool:
    """Whether trappe applies to a cup of this size."""
    return rules.trappe and 0 < dice <= rules.sides


def can_be_special(rules: Rules, dice: int) -> bool:
    """Whether the special cups apply to a cup of this size."""
    return bool(rules.special_cups) and dice == rules.start_dice


def is_staircase(rules: Rules, hand: Hand) -> bool:
    """Whether the hand is a trappe: exactly 1, 2, ..., k."""
    return can_be_staircase(rules, len(hand)) and hand == tuple(range(1, len(hand) + 1))


def counting_faces(rules: Rules, face: int, zhai: bool = False) -> set[int]:
    """The faces that count toward a bid on `face`."""
    return {face} if zhai or rules.wild is None else {face, rules.wild}


def share(rules: Rules, hand: Hand, face: int, zhai: bool = False) -> int:
    """What a cup adds to the count of a named face, or to SUM."""
    if face == SUM:
        return sum(hand)
    if is_staircase(rules, hand):
        return len(hand) + 1
    matching = sum(map(hand.count, counting_faces(rules, face, zhai)))
    if can_be_special(rules, len(hand)):
        kinds = len(set(hand))
        if kinds == len(hand) and rules.special_cups != "bonus":
            return 0
        if matching == len(hand):
            return matching + (2 if kinds == 1 else 1)
    return matching


def top_share(rules: Rules, dice: int) -> int:
    """The most that a cup of this size can add to a face."""
    return dice + can_be_staircase(rules, dice) + 2 * can_be_special(rules, dice)


def ens_faces(rules: Rules) -> tuple[int, ...]:
    """The faces whose largest count is the ens count. The wild face never exceeds another."""
    return tuple(face for face in rules.faces if face != rules.wild)


def best_face(rules: Rules, hand: Hand) -> int:
    """The face held most, wilds included, and the highest of equals."""
    return max(ens_faces(rules), key=lambda face: (share(rules, hand, face), face))


def true_count(rules: Rules, hands: Iterable[Hand], bid: Bid) -> int:
    """What the lifted cups show for the bid's face."""
    hands = tuple(hands)
    faces = ens_faces(rules) if bid.face == ENS else (bid.face,)
    return max(sum(share(rules, hand, face, bid.zhai) for hand in hands) for face in faces)
