"""What a stored strategy plays where its plan has nothing to say."""

from functools import lru_cache

import numpy as np

from liarsolve.arrays import Int16
from liarsolve.game.ladder import Ladder
from liarsolve.policies.outlook import OPENING, outlook, plain_odds

__all__ = ["fallback_moves", "plain_odds"]


@lru_cache(maxsize=64)
def fallback_moves(ladder: Ladder, seat: int) -> Int16:
    """By [last bid, hand]: the number of the action to take. The final row is the opening."""
    view, call = outlook(ladder, seat), len(ladder.bids)
    moves = np.full((call + 1, len(view.hands)), call, np.int16)
    for last in (*range(call), OPENING):
        if len(raises := view.raises(last)[::-1]):
            odds = view.odds[raises]
            best = odds.max(axis=0)
            bids = raises[(odds >= np.minimum(best, 0.75)).argmax(axis=0)]
            moves[last] = np.where((last != OPENING) & (1 - view.odds[last] >= best), call, bids)
    moves.flags.writeable = False
    return moves
