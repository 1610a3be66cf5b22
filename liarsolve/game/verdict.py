"""What a call leads to: who lost, who drops dice, and who opens next."""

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


def next_seat(dice: tuple[int, ...], seat: int) -> int:
    """The first seat after `seat` that has dice."""
    seats = ((seat + step) % len(dice) for step in range(1, len(dice) + 1))
    return next(other for other in seats if dice[other])


def verdict(rules: Rules, dice: tuple[int, ...], bidder: int, call: Call, margin: int) -> Verdict:
    """Judge the next player's `call` of a bid whose true count is `margin` above its own."""
    caller = next_seat(dice, bidder)
    caller_is_right = margin == 0 if call is EXACT else margin < 0
    winner, loser = (caller, bidder) if caller_is_right else (bidder, caller)

    def all_but(spared: int) -> dict[int, int]:
        return {seat: 1 for seat, cup in enumerate(dice) if cup and seat != spared}

    drops = {loser: 1}
    if rules.penalty is None:
        drops = {}
    elif call is EXACT:
        if caller_is_right and rules.exact == "regain":
            drops = {caller: -1 if dice[caller] < rules.start_dice else 0}
        elif caller_is_right and rules.exact == "others":
            drops = all_but(caller)
    elif rules.penalty == "winners":
        drops = all_but(loser)
    elif rules.penalty == "difference":
        drops = {loser: abs(margin)} if margin else all_but(bidder)
    after = tuple(max(cup - drops.get(seat, 0), 0) for seat, cup in enumerate(dice))

    opener = caller if call is EXACT else loser if rules.opens == "loser" else winner
    if not after[opener]:
        opener = next_seat(after, opener)

    left = tuple(seat for seat, cup in enumerate(after) if cup)
    if rules.penalty is None:  # no dice are at stake, so the round is the whole match
        winners = tuple(all_but(loser))
    elif len(left) > 1:
        winners = ()
    elif rules.penalty == "winners":
        winners = tuple(seat for seat in range(len(dice)) if seat != loser)
    else:
        winners = left
    return Verdict(loser, after, opener, winners)
