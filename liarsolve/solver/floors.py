"""Which bids a strategy may use. Only the strategy: its exploiter may always bid anything.

Bids that are nearly sure to be true work as passes, and every sequence of passes would grow its own
copy of the game. So a strategy starts with no bid that leaves room for a safe raise.
"""

import numpy as np

from liarsolve.lanes import Row
from liarsolve.solver.game import Game
from liarsolve.solver.playout import Oracle

SAFE = {True: 0.5, False: 0.7}  # the prior chance of a safe bid, by whether there are two seats


def steps_down(game: Game) -> Row:
    """For each bid, how many times the floor must be lowered to allow it."""
    bids, oracle = len(game.counts), Oracle(game)
    chances = np.array([game.priors[0] @ oracle.chance(0, bid, game.priors) for bid in range(bids)])
    safe = chances >= SAFE[len(game.widths) == 2]
    steps: Row = np.unique(
        game.legal[:, :bids, :bids].any(axis=0) @ safe.astype(int), return_inverse=True
    )[1]
    return steps
