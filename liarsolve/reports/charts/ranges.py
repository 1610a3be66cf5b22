"""What the player to act does over all hands, for the range grid."""

import numpy as np

from liarsolve.arrays import Array
from liarsolve.game.bids import Action
from liarsolve.solutions.spot import Spot
from liarsolve.solutions.wording import percent

RARE = 0.01  # of the likeliest hand's arrivals: below this, a hand's play is mostly noise


def arrivals(spot: Spot) -> Array:
    """By hand: how often it makes the bids that its seat has made."""
    width = len(spot.hands)
    share: Array = spot.reach[spot.seat, :width] / spot.profile.game.priors[spot.seat, :width]
    return share


def frequencies(spot: Spot) -> dict[Action, float]:
    """How often each action is taken by the hands that come here, if it ever is."""
    reach = spot.reach[spot.seat, : len(spot.hands)]
    taken = {action: float(chances @ reach) for action, chances in spot.policy.items()}
    return {action: part / float(reach.sum()) for action, part in taken.items() if part}


def is_off_path(spot: Spot) -> bool:
    """Whether it takes another player's deviation to come here."""
    return not np.delete(spot.reach, spot.seat, axis=0).any(axis=1).all()


def standing(spot: Spot) -> str:
    """How much the play here can be trusted."""
    if not spot.reach[spot.seat].any():
        return "This player never bids this way with any hand, so there is no play to show."
    if is_off_path(spot):
        return (
            "Off the equilibrium path: someone has made a bid that the solution never makes. This "
            "is its stored answer; liarsolve advise works out a better one."
        )
    if not spot.history:
        return "Every round starts here."
    rare = " A line this rare adds little to the error, so its play may be rough."
    return f"{percent(spot.chance, 2)} of rounds come here.{rare * (spot.chance < 1e-3)}"
