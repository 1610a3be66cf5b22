"""The spots of a solved round, most often reached first."""

import heapq
import math
from collections.abc import Iterator
from itertools import count

from liarsolve.game.bids import Bid
from liarsolve.solutions.spot import Spot


def likely_spots(start: Spot, min_chance: float, longest: float = math.inf) -> Iterator[Spot]:
    """Spots of up to `longest` bids, reached more often than `min_chance`. Parents come first."""
    arrival = count()
    waiting = [(-start.chance, next(arrival), start)]
    while waiting:
        *_, spot = heapq.heappop(waiting)
        yield spot
        for action in spot.policy if len(spot.history) < longest else ():
            if isinstance(action, Bid) and (then := spot.after(action)).chance > min_chance:
                heapq.heappush(waiting, (-then.chance, next(arrival), then))
