"""What a call is worth in training, where a plan still makes the calls that it will be denied.

When a match is at stake, a seat may prefer one loser to another. A hopeless call then works as a
threat, and a plan that leaned on it would leak once its dominated moves are overruled. So in
training the caller pays every other seat its most for such a call. That draws them in, and drives
the caller off even if all its raises lose too.
"""

from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Float, Float32
from liarsolve.jit import routine, step
from liarsolve.jit.simd import blocks, total, zero_like
from liarsolve.solver.model.dominated import Dominated
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.showdown import PLAIN, showdown
from liarsolve.solver.model.tree import Tree
from liarsolve.solver.model.workspace import Workspace

_SAME_PAYOFF = 1e-9


class Windfalls(NamedTuple):
    dominated: Dominated
    amounts: Float32  # [call, bidder, seat]: what a hopeless call adds to the seat's payoff

    @staticmethod
    def of(game: Game, dominated: Dominated) -> "Windfalls":
        """They are all zero with two seats, and in a plain round that stands alone."""
        amounts, most = np.zeros(game.pay.shape[:3], np.float32), game.pay.max(axis=(0, 1, 3))
        if len(game.widths) == 2 or not len(dominated.kinds):
            return Windfalls(dominated, amounts)
        for call, bidder in np.ndindex(amounts.shape[:2]):
            pay, caller = game.pay[call, bidder], game.turns[bidder + 1]
            hopeless = pay[caller] < pay[caller].min() + _SAME_PAYOFF
            hopeless |= len(game.pay) > 1  # a call is denied too where the other kind is sure
            short = most - pay[:, hopeless].min(axis=1)
            amounts[call, bidder] = np.where(short > _SAME_PAYOFF, short, 0)
            amounts[call, bidder, caller] -= amounts[call, bidder].sum()
        return Windfalls(dominated, amounts)


@step
def add_call(
    game: Game,
    windfalls: Windfalls,
    work: Workspace,
    seat: int,
    depth: int,
    bid: int,
    bidder: int,
    call: int,
    out: Float,
) -> None:
    """As `showdown`, with the windfall."""
    showdown(game, work, seat, depth, bid, bidder, call, out)
    amount, caller = windfalls.amounts[call, bidder, seat], game.turns[bidder + 1]
    if amount != 0 and windfalls.dominated.kinds[caller, bid] >> call & 1:
        barred = windfalls.dominated.barred[caller, bid, call]
        amount *= _hopeless_mass(game, work, seat, depth, caller, barred)
        for hands in blocks(game.widths[seat]):
            if seat == caller:
                out[hands] += (zero_like(out) + amount) * barred[hands]
            else:
                out[hands] += amount


@step
def settle(
    game: Game,
    windfalls: Windfalls,
    tree: Tree,
    work: Workspace,
    seat: int,
    node: int,
    depth: int,
    out: Float,
) -> None:
    """The end at a node with no children: a call, or a bid that is always called."""
    bid, turn, call = tree.action[node], depth - 1, PLAIN
    if bid >= len(game.counts):
        bid, turn, call = tree.action[tree.parent[node]], depth - 2, bid - len(game.counts)
    add_call(game, windfalls, work, seat, depth, bid, game.turns[turn], call, out)


@routine
def _hopeless_mass(
    game: Game, work: Workspace, seat: int, depth: int, caller: int, barred: Float
) -> float:
    """How often the other seats come here, the caller among them only with a `barred` hand."""
    chance = 1.0
    for row in range(depth, depth + len(game.widths)):
        if game.turns[row] == seat:
            continue
        if game.turns[row] == caller:
            mass = zero_like(work.mass)
            for hands in blocks(game.widths[caller]):
                mass += work.reach[row][hands] * barred[hands]
            chance *= total(mass)
        else:
            chance *= work.mass[row]
    return chance
