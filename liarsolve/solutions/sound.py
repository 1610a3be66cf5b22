"""Making a trained plan fit for a real table: mending it, and adding the fallback."""

from collections.abc import Callable, Sequence

import numpy as np

from liarsolve.game.ladder import Ladder
from liarsolve.policies.blunders import dominated_table
from liarsolve.policies.fallback import fallback_moves
from liarsolve.solutions.mending.mend import MEND_NODES, mended, sound_replies
from liarsolve.solutions.spot import Fallback
from liarsolve.solver.model.dominated import UNCHECKED, Dominated
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.snapshot import Snapshot, overruled

_MENDING_BYTES = 36  # for each node and hand: some float64 rows, and two copies of the plan
_TRAINING_SHARE = 0.8  # the trained nodes need such rows too


def without_blunders(
    ladder: Ladder,
    game: Game,
    trained: Sequence[Snapshot],
    go_on: Callable[[], bool] = lambda: True,
) -> tuple[Snapshot, ...]:
    """The plans, mended while `go_on`, and rid of every dominated move."""
    return overruled(mend(ladder, game, trained, go_on), dominated_moves(ladder, game))


def mend(
    ladder: Ladder, game: Game, trained: Sequence[Snapshot], go_on: Callable[[], bool]
) -> tuple[Snapshot, ...]:
    """The plans as their trees have them, mended while `go_on`."""
    snapshots = overruled(trained, UNCHECKED)
    if not go_on():
        return snapshots
    replies = [sound_replies(ladder, game, seat) for seat in range(len(ladder.dice))]
    return tuple(mended(game, snapshots, replies, go_on))


def dominated_moves(ladder: Ladder, game: Game) -> Dominated:
    """Those of this round, at the game's stakes."""
    middle, widest = game.pay.shape[-1] // 2, max(ladder.dice)
    return dominated_table(ladder, game.pay[..., middle - widest : middle + widest + 1])


def memory_to_train(game: Game, memory: float) -> float:
    """What training may use of this much, since its tables are still held during the mending."""
    seats, width = game.priors.shape
    mends = MEND_NODES * (1 if seats == 2 else seats)
    return max(_TRAINING_SHARE * (memory - mends * _MENDING_BYTES * width), memory / 4)


def usual_fallback(ladder: Ladder, *, tree_first: bool = False) -> Fallback:
    """The best reply to ordinary players, for every seat."""
    by_seat = [fallback_moves(ladder, seat) for seat in range(len(ladder.dice))]
    width = max(moves.shape[1] for moves in by_seat)
    padded = [np.pad(moves, ((0, 0), (0, width - moves.shape[1])), "edge") for moves in by_seat]
    return Fallback(np.stack(padded), tree_first)
