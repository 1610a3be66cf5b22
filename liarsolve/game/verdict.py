"""What a call leads to: who lost, who drops dice or a life, and who opens next."""

from dataclasses import dataclass

from liarsolve.game.bids import EXACT, Call
from liarsolve.game.rules import Rules


@dataclass(frozen=True, slots=True)
class Verdict:
    loser: int
    """The seat that scores -1 in a single round."""
    dice: tuple[int, ...]
    """The cups afterwards, seat by seat."""
    opener: int
    winners: tuple[int, ...]
    """The seats that have won the match. Empty while it goes on."""
    lives: tuple[int, ...] = ()
    """The lives afterwards, seat by seat, if the rules have any."""


def full_lives(rules: Rules, dice: tuple[int, ...]) -> tuple[int, ...]:
    """Each seat's lives before anyone has lost one. Empty if the rules have none."""
    return tuple(rules.lives if cup else 0 for cup in dice) if rules.lives else ()


def next_seat(dice: tuple[int, ...], seat: int) -> int:
    """The first seat after `seat` that has dice."""
    seats = ((seat + step) % len(dice) for step in range(1, len(dice) + 1))
    return next(other for other in seats if dice[other])


def verdict(
    rules: Rules,
    dice: tuple[int, ...],
    bidder: int,
    call: Call,
    margin: int,
    lives: tuple[int, ...] = (),
) -> Verdict:
    """Judge the next player's `call` of a bid whose true count is `margin` above its own.

    Where the rules have lives and none are given, nobody has lost one yet.
    """
    caller = next_seat(dice, bidder)
    caller_is_right = margin == 0 if call is EXACT else margin < 0
    winner, loser = (caller, bidder) if caller_is_right else (bidder, caller)
    held = (lives or full_lives(rules, dice)) if rules.lives else dice

    def all_but(spared: int) -> dict[int, int]:
        return {seat: 1 for seat, cup in enumerate(dice) if cup and seat != spared}

    drops = {loser: 1}
    if rules.drops is None:
        drops = {}
    elif call is EXACT:
        if caller_is_right and rules.exact == "regain":
            drops = {caller: -1 if held[caller] < (rules.lives or rules.start_dice) else 0}
        elif caller_is_right and rules.exact == "others":
            drops = all_but(caller)
    elif rules.drops == "winners":
        drops = all_but(loser)
    elif rules.drops != "loser" and margin:
        drops = {loser: abs(margin)}
    elif rules.drops == "difference":
        drops = all_but(bidder)
    after = tuple(max(had - drops.get(seat, 0), 0) for seat, had in enumerate(held))

    openers = {"loser": loser, "winner": winner, "after_loser": next_seat(after, loser)}
    opener = caller if call is EXACT else openers[rules.opens]
    if not after[opener]:
        opener = next_seat(after, opener)

    left = tuple(seat for seat, cup in enumerate(after) if cup)
    if rules.drops is None:  # nothing is at stake, so the round is the whole match
        winners = tuple(all_but(loser))
    elif len(left) > 1:
        winners = ()
    elif rules.drops == "winners":
        winners = tuple(seat for seat in range(len(dice)) if seat != loser)
    else:
        winners = left
    if not rules.lives:
        return Verdict(loser, after, opener, winners)
    cups = tuple(cup if seat in left else 0 for seat, cup in enumerate(dice))
    return Verdict(loser, cups, opener, winners, after)
