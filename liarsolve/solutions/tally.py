"""All that happens in a solved round, added up over every history and every deal."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from liarsolve.arrays import Array
from liarsolve.game.bids import CALL, Action, Bid
from liarsolve.solutions.solution import Solution, profile_of
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.game import compile_game


class Move(NamedTuple):
    seat: int
    facing: Bid | None
    action: Action


@dataclass(frozen=True)
class Tally:
    """Arrays run over the hands of the move's seat."""

    made: dict[Move, Array]
    """The share of rounds in which the hand makes the move."""
    lost: dict[Move, Array]
    """For a call: the share of rounds in which the hand makes it, and loses."""
    false_bids: float
    """How many bids in a round are false."""


_TALLIES: WeakKeyDictionary[Solution, Tally] = WeakKeyDictionary()


def tally(solution: Solution) -> Tally:
    """The solution's tally, which is worked out once."""
    if solution not in _TALLIES:
        _TALLIES[solution] = _walk(solution)
    return _TALLIES[solution]


def _walk(solution: Solution) -> Tally:
    profile, seats = profile_of(solution), len(solution.dice)
    # A single round's payoffs tell who loses it, whatever the solution plays for.
    judge, ladder = Evaluator(compile_game(solution.rules, solution.dice)), profile.ladder
    made: dict[Move, Array] = defaultdict(lambda: np.zeros(()))
    lost: dict[Move, Array] = defaultdict(lambda: np.zeros(()))
    false_bids, waiting = 0.0, [profile.spot()]
    while waiting:
        spot = waiting.pop()
        seat, last, own = spot.seat, spot.last, spot.reach[spot.seat, : len(spot.hands)]
        others = spot.chance / own.sum()
        losing = {}
        for number, call in enumerate(ladder.calls):
            if last and (call is CALL or call in spot.policy):
                worth = judge.called(seat, seat, ladder.index[last], number, spot.reach)
                losing[call] = (others - (seats - 1) * worth[: len(own)]) / seats
        false_bids += own @ (others - losing[CALL]) if last else 0
        for action, chances in spot.policy.items():
            if (taking := own * chances).any():
                move = Move(seat, last, action)
                made[move] = made[move] + others * taking
                if isinstance(action, Bid):
                    waiting.append(spot.after(action))
                else:
                    lost[move] = lost[move] + taking * losing[action].clip(0, others)
    return Tally(dict(made), dict(lost), float(false_bids))
