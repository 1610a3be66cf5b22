"""A stored strategy at the simulator's table."""

from typing import TYPE_CHECKING

import numpy as np

from liarsolve.arrays import Float64, Int64
from liarsolve.game.hands import all_hands
from liarsolve.policies.simulation import Player

if TYPE_CHECKING:
    from liarsolve.solutions.solution import Solution


def as_player(solution: "Solution") -> Player:
    """What `Solution.strategy` says, for hands by number."""
    faces = [np.array(all_hands(solution.rules.sides, cup)) for cup in solution.dice]

    def player(hands: Int64, histories: Int64) -> Float64:
        return solution.probabilities(faces[histories.shape[1] % len(faces)][hands], histories)

    return player
