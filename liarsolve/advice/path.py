"""How far a solution explains a line of bids."""

from liarsolve.game.bids import Bid
from liarsolve.game.hands import Hand
from liarsolve.solutions.spot import Profile, Spot

# Training leaves dust on bids that it has given up, and hardly corrects the play on rare lines.
RARE_BID = 1e-3
RARE_LINE = 1e-5
RARE_HAND = 1e-4


def follow(profile: Profile, hand: Hand, bids: tuple[Bid, ...]) -> tuple[Spot, str | None]:
    """The last spot that the solution explains and, if this hand is off its path, the reason."""
    spot = profile.spot()
    for bid in bids:
        then = spot.after(bid)
        if then.chance < RARE_BID * spot.chance:
            where = f"bids {bid} after {spot.last}" if spot.last else f"opens {bid}"
            return spot, f"the solution hardly ever {where} here"
        if then.chance < RARE_LINE:
            return spot, "the solution hardly ever comes this way"
        spot = then
    at = spot.seat, spot.hands.index(hand)
    rare = spot.reach[at] < RARE_HAND * profile.game.priors[at]
    return spot, "the solution hardly ever bids as you did with this hand" if rare else None
