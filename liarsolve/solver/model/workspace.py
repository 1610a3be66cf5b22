"""A thread's scratch space, and the rows of reach that a walk keeps on it.

There is one row for each turn. Row r belongs to seat r % seats, so at depth d the rows
d .. d + seats - 1 are the current ones, and rows 0 .. seats - 1 hold the priors.
"""

from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Bool, Float, Int32, Int64, UInt16, aligned
from liarsolve.jit import step
from liarsolve.jit.simd import blocks, total, zero_like
from liarsolve.solver.model.game import Game

PROBABILITY_ONE = 1 << 15  # strategies are stored in whole parts of this, so each sums to exactly 1

# The entries of Workspace.meter.
WORK, VISITS, JOINT_ROW, JOINT_SEAT, JOINT_SIZE = range(5)


class Workspace(NamedTuple):
    """One thread's scratch space."""

    reach: Float  # [row, hand]
    mass: Float  # [row]: its sum
    tallies: Float  # [row, claim, share]: the reach that adds this share to the claim
    tallied: Int64  # [row]: a bit for each claim whose tally is up to date
    spread: Float  # [count]
    joint: Float  # [2, state]: the other cups' joint counts, scattered and then packed
    states: Int32  # the states that the packed row lists
    values: Float  # [row, hand]: values on their way up
    by_depth: Float  # [depth, 2, hand]: each walk names these two rows
    value_row: Int64  # [depth]: the row of `values` that a node adds its value to
    rows: Float  # [7, hand]: and these
    leaks: Float  # [action]: what the oracle finds that it would gain
    tries: Int64  # [action]: how many more siblings it may be answered as
    earlier: Int64  # [action]: the answer that it had before
    children: Int64  # those of one node, listed
    moves: Int64  # [depth, move, 3]: those that a closed sweep values
    listed: Int64  # [depth, 2]: how many they are, and in which branch
    lends: Bool  # [depth]: whether the answer there serves several bids
    meter: Int64


def new_workspace(game: Game) -> Workspace:
    """A workspace that computes in the precision of the game's payoffs."""
    seats, claims, width = game.shares.shape
    actions, dtype = game.legal.shape[2], game.pay.dtype
    depths = len(game.counts) + seats + 3
    states = int(game.ens.sizes.max())
    work = Workspace(
        reach=aligned((depths, width), dtype),
        mass=np.ones(depths, dtype),
        tallies=np.zeros((depths, claims, game.spans.max() + 2), dtype),
        tallied=np.zeros(depths, np.int64),
        spread=np.zeros(seats * game.spans.max(), dtype),
        joint=np.zeros((2, states), dtype),
        states=np.zeros(states, np.int32),
        values=aligned(((depths // seats + 3) * actions, width), dtype),
        by_depth=aligned((depths, 2, width), dtype),
        value_row=np.zeros(depths, np.int64),
        rows=aligned((7, width), dtype),
        leaks=np.zeros(actions, dtype),
        tries=np.zeros(actions, np.int64),
        earlier=np.zeros(actions, np.int64),
        children=np.zeros(actions, np.int64),
        moves=np.zeros((depths, actions, 3), np.int64),
        listed=np.zeros((depths, 2), np.int64),
        lends=np.zeros(depths, np.bool_),
        meter=np.array([0, 0, -1, -1, 0]),
    )
    work.reach[:seats] = game.priors
    return work


@step
def action_row(game: Game, depth: int, action: int) -> int:
    """The row of `values` where a best response keeps the value of its action at this depth."""
    return int(1 + depth // len(game.widths) * game.legal.shape[2] + action)


@step
def forget(work: Workspace, row: int) -> None:
    """Drop what was worked out from a row of reach, which is about to change."""
    work.tallied[row] = 0
    if row <= work.meter[JOINT_ROW]:
        work.meter[JOINT_ROW] = -1


@step
def apply_action(work: Workspace, source: int, row: int, weights: UInt16, width: int) -> float:
    """Set a row of reach to an earlier one times an action's probability; return its sum."""
    forget(work, row)
    before, after = work.reach[source], work.reach[row]
    mass = zero_like(after)
    for hands in blocks(width):
        after[hands] = before[hands] * weights[hands] * (1 / PROBABILITY_ONE)
        mass += after[hands]
    work.mass[row] = total(mass)
    return float(work.mass[row])


@step
def others_mass(work: Workspace, depth: int, seats: int) -> float:
    """How often the other seats play to a node, whose own seat is to act at this depth."""
    mass = 1.0
    for row in range(depth + 1, depth + seats):
        mass *= work.mass[row]
    return mass


@step
def clear(row: Float, width: int) -> None:
    for hands in blocks(width):
        row[hands] = 0


@step
def dot(left: Float, right: Float, width: int) -> float:
    products = zero_like(left)
    for hands in blocks(width):
        products += left[hands] * right[hands]
    return total(products)
