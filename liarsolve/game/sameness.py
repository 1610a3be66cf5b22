"""Whether two sets of rules make the same game of a round."""

from functools import lru_cache

from liarsolve.game.bids import ENS
from liarsolve.game.hands import all_hands, ens_faces, share
from liarsolve.game.ladder import ladder
from liarsolve.game.rules import Rules


@lru_cache(maxsize=256)
def same_round(rules: Rules, other: Rules, dice: tuple[int, ...]) -> bool:
    """Whether these cups have the same hands, moves and counts under both.

    It compares the games and not the options, so a new option needs no entry here.
    """
    if rules == other:
        return True
    ours, theirs = ladder(rules, dice), ladder(other, dice)
    if rules.sides != other.sides or ours.actions != theirs.actions:
        return False
    turns = ((seat, last) for seat in range(len(dice)) for last in (None, *ours.bids))
    if any(ours.legal(*turn) != theirs.legal(*turn) for turn in turns):
        return False
    claims = {(bid.face, bid.zhai) for bid in ours.bids}
    if (ENS, False) in claims:
        if ens_faces(rules) != ens_faces(other):
            return False
        claims = claims - {(ENS, False)} | {(face, False) for face in ens_faces(rules)}
    return all(
        share(rules, hand, *claim) == share(other, hand, *claim)
        for cup in set(dice)
        for hand in all_hands(rules.sides, cup)
        for claim in claims
    )
