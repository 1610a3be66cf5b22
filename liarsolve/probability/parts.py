"""The odds of one bid from three parts that are each worked out once.

The bid gives a claim and a count, the hand gives its share of that claim, and the unseen cups give
the chance of supplying the rest. No whole question is remembered, so a new one is as quick as an
old one if its parts have been seen. The caches tell types apart, so that 5.0 never passes for 5.
"""

from fractions import Fraction
from functools import lru_cache
from numbers import Integral
from typing import Any, TypeAlias

from liarsolve.game import Rules, as_rules
from liarsolve.game.bids import ENS, SUM, Bid
from liarsolve.game.flags import read_flag
from liarsolve.game.hands import Hand, share
from liarsolve.game.notation import read_dice, read_faces
from liarsolve.game.presets import PRESETS
from liarsolve.probability.hand_odds import shared_odds
from liarsolve.probability.question import read_bid, read_others
from liarsolve.probability.rolls import rolls_by_count

Given: TypeAlias = Any  # an argument as the user gave it
_WHOLE_OR_TEXT: tuple[type, ...] = Integral, str


class HashedRules:
    """Rules that hash by identity, which is far quicker than by every option."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.claims: dict[tuple[int, bool, bool], Claim] = {}


class Claim:
    """What a bid asks of the dice, whatever its count."""

    def __init__(self, game: HashedRules, face: int, zhai: bool, exactly: bool) -> None:
        self.game, self.face, self.zhai, self.exactly = game, face, zhai, exactly


class Shares(dict[Claim, int]):
    """What a hand adds to each claim."""

    __slots__ = "dice", "hand"

    def __init__(self, hand: Hand) -> None:
        self.hand, self.dice = hand, len(hand)

    def __missing__(self, claim: Claim) -> int:
        self[claim] = own = share(claim.game.rules, self.hand, claim.face, claim.zhai)
        return own


class Chances(dict[int, Fraction]):
    """The chance that the unseen cups supply each need."""

    def __init__(self, claim: Claim, cups: tuple[int, ...]) -> None:
        self.claim, self.cups = claim, cups

    def __missing__(self, need: int) -> Fraction:
        claim, rules = self.claim, self.claim.game.rules
        rolls = rolls_by_count(rules, self.cups, claim.face, claim.zhai)
        enough = rolls[max(need, 0) : max(need + 1, 0) if claim.exactly else None]
        chance = Fraction(sum(enough), rules.sides ** sum(self.cups))
        if need < 2 * len(rolls):  # there is no end to the counts that are out of reach
            self[need] = chance
        return chance


def chance_from_parts(
    rules: Given, bid: Given, hand: Given, others: Given, total: Given, exactly: Given
) -> Fraction:
    """See `odds`. What cannot be hashed or sorted raises TypeError or ValueError."""
    if type(rules) is not str or rules not in PRESETS:  # a file may change between calls
        rules = as_rules(rules)
    if type(bid) is Bid:
        claim, count = _claim_of_fields(rules, exactly, bid.count, bid.face, bid.zhai)
    else:
        claim, count = _claim(rules, exactly, bid)
    if type(hand) is tuple or type(hand) is list:
        shares = _shares_of_dice(claim.game, *sorted(hand))
    elif type(hand) is str or hand is None:
        shares = _shares_of_text(claim.game, hand)
    else:
        shares = _shares(claim.game, read_faces(claim.game.rules, hand))
    if type(others) is list or type(others) is tuple:
        chances = _chances_of_cups(claim, shares.dice, total, *others)
    elif others is None or type(others) is int or isinstance(others, _WHOLE_OR_TEXT):
        chances = _chances(claim, shares.dice, total, others)
    else:
        cups = read_dice(others, empty=True, players=0)
        chances = _chances_of_cups(claim, shares.dice, total, *cups)
    if claim.face == ENS:  # which depends on the whole hand
        hand_odds = shared_odds(claim.game.rules, shares.hand, chances.cups)
        return hand_odds.chance(Bid(count, ENS), claim.exactly)
    return chances[count - shares[claim]]


_game = lru_cache(maxsize=256)(HashedRules)


@lru_cache(maxsize=4096, typed=True)
def _claim(rules: Rules | str, exactly: Given, bid: Given) -> tuple[Claim, int]:
    game, exactly = _game(as_rules(rules)), read_flag("exactly", exactly)
    read = read_bid(game.rules, bid, exactly)
    key = read.face, read.zhai, exactly
    return game.claims.setdefault(key, Claim(game, *key)), read.count


@lru_cache(maxsize=4096, typed=True)
def _claim_of_fields(rules: Rules | str, exactly: Given, *fields: Given) -> tuple[Claim, int]:
    return _claim.__wrapped__(rules, exactly, Bid(*fields))


@lru_cache(maxsize=2048)
def _shares(game: HashedRules, hand: Hand) -> Shares:
    return Shares(hand)


@lru_cache(maxsize=8192)  # five dice can be rolled in 7,776 ways
def _shares_of_text(game: HashedRules, hand: str | None) -> Shares:
    return _shares(game, () if hand is None else read_faces(game.rules, hand))


@lru_cache(maxsize=2048, typed=True)
def _shares_of_dice(game: HashedRules, *dice: Given) -> Shares:
    return _shares(game, read_faces(game.rules, dice))


@lru_cache(maxsize=1024, typed=True)
def _chances(claim: Claim, own_dice: int, total: Given, others: Given) -> Chances:
    cups = read_others(claim.game.rules, others, total, own_dice, on_sum=claim.face == SUM)
    return Chances(claim, cups)


@lru_cache(maxsize=1024, typed=True)
def _chances_of_cups(claim: Claim, own_dice: int, total: Given, *cups: Given) -> Chances:
    return _chances.__wrapped__(claim, own_dice, total, list(cups))
