"""Making a trained plan fit for a real table: mending it, and adding the fallback."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from liarsolve.game.ladder import Ladder
from liarsolve.policies.fallback import fallback_moves
from liarsolve.policies.outlook import plain_odds
from liarsolve.solutions.solution import Solution, profile_of
from liarsolve.solutions.spot import Fallback
from liarsolve.solver.certify.certificate import certify
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.snapshot import Snapshot, seat_plans
from liarsolve.solver.train import tuning
from liarsolve.solver.train.mending import mended, sound_replies

_MENDING_BYTES = 36  # for each node and hand: some float64 rows, and two copies of the plan
_TRAINING_SHARE = 0.8  # the trained nodes need such rows too


def without_blunders(
    steps: Ladder, game: Game, trained: Sequence[Snapshot], go_on: Callable[[], bool] = lambda: True
) -> tuple[Snapshot, ...]:
    """The plans, mended while `go_on`. No best response earns more against them than before."""
    if not go_on():
        return tuple(trained)
    replies = [
        sound_replies(game, seat, plain_odds(steps, seat), fallback_moves(steps, seat))
        for seat in range(len(steps.dice))
    ]
    return tuple(mended(game, trained, replies, go_on))


def memory_to_train(game: Game, memory: float) -> float:
    """What training may use of this much, since its tables are still held during the mending."""
    seats, width = game.priors.shape
    mends = tuning.MEND_NODES * (1 if seats == 2 else seats)
    return max(_TRAINING_SHARE * (memory - mends * _MENDING_BYTES * width), memory / 4)


def usual_fallback(steps: Ladder, *, tree_first: bool = False) -> Fallback:
    """The best reply to ordinary players, for every seat."""
    by_seat = [fallback_moves(steps, seat) for seat in range(len(steps.dice))]
    width = max(moves.shape[1] for moves in by_seat)
    padded = [np.pad(moves, ((0, 0), (0, width - moves.shape[1])), "edge") for moves in by_seat]
    return Fallback(np.stack(padded), tree_first)


def made_sound(solution: Solution) -> Solution:
    """The solution, or for one of the first format, the same with today's play off the plan."""
    if solution._fallback:
        return solution
    profile = profile_of(solution)
    snapshots = without_blunders(profile.ladder, profile.game, solution._snapshots)
    return replace(
        solution,
        _snapshots=snapshots,
        _fallback=usual_fallback(profile.ladder),
        _certificate=certify(profile.game, seat_plans(snapshots, len(solution.dice))),
        _repeatable=False,
    )
