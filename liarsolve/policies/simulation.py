"""The old names of the simulator's parts, until nothing imports them."""

from typing import Any

from liarsolve.game.ladder import Ladder
from liarsolve.policies import simulator
from liarsolve.policies.drawing import pick as draw
from liarsolve.policies.policy import PurePolicy
from liarsolve.policies.simulator import deal

__all__ = ["by_table", "deal", "draw", "true_counts"]


def by_table(ladder: Ladder, moves: Any) -> PurePolicy:
    return PurePolicy(ladder, [moves(ladder, seat) for seat in range(len(ladder.dice))])


def true_counts(ladder: Ladder, hands: Any) -> Any:
    return simulator.true_counts(ladder, hands).T
