"""Training two seats in rounds so small that the whole tree fits and a cup's hands fill one block.

There the bookkeeping of `cfr.sweep` costs several times the arithmetic. This does the same sums in
two straight runs over the nodes, with each showdown as a small matrix.
"""

from typing import NamedTuple

import numpy as np

from liarsolve.arrays import LANES, Array, Float32, Int64, aligned
from liarsolve.jit import kernel, step
from liarsolve.jit.simd import block, larger, total, where, zero_like
from liarsolve.jit.struct_pointer import by_reference
from liarsolve.jit.thread_pool import ThreadPool
from liarsolve.solver.model.game import FACELESS, Game
from liarsolve.solver.model.snapshot import Snapshot
from liarsolve.solver.model.tree import NONE, ROOT, Tree
from liarsolve.solver.model.workspace import Workspace
from liarsolve.solver.train import floors
from liarsolve.solver.train.cfr import NEGLIGIBLE, TINY
from liarsolve.solver.train.learner import Learner, Terms
from liarsolve.solver.train.schedule import Role, Schedule
from liarsolve.solver.train.trainer import Keep
from liarsolve.solver.train.training_tree import TrainingTree

WHOLE = Schedule((Role(alpha=1.5),) * 2, gamma=3.0, every=30, stretch=0.1)
EVEN_START = 1e-6  # a little regret for every action: a whole tree learns sooner from even play


def is_small(game: Game) -> bool:
    """Whether this is a whole round of two seats that is small enough."""
    small = game.priors.shape == (2, LANES) and len(game.counts) <= floors.SMALL_BIDS
    return small and game.standing == NONE and FACELESS not in game.claims


class WholeTreeTrainer:
    """Self-play in a tree that holds every history, and so has no floor and never grows."""

    def __init__(self, terms: Terms, start: Snapshot) -> None:
        self.learner, self.exploiters = Learner(terms, WHOLE, None, start, SmallSweeper), [0, 1]

    def measure(self, keep: Keep) -> None:
        keep(self.learner.respond(self.exploiters, self.learner.game.legal, None))

    def grow(self) -> None:
        pass

    def review(self, error: float, bound: float) -> None:
        pass


class _Flat(NamedTuple):
    tree: Tree
    regret: Float32
    average: Float32
    actors: Int64  # [node]
    endings: Int64  # [node]: the showdown at a node with no children
    matrices: Float32  # [seat, ending, the other's hand, own hand]
    priors: Float32
    reach: Float32  # [node, hand]: the other seat's
    value: Float32  # [node, hand]
    queue: Int64  # the inner nodes that are reached, parents first


class SmallSweeper:
    """Sweeps a tree that never changes."""

    def __init__(self, game: Game, training: TrainingTree, pool: ThreadPool) -> None:
        self.workspaces: list[Workspace] = []
        bids, nodes, regrets = len(game.counts), training.used, training.regrets
        action, depth = training.tree.action[:nodes], training.outline.depth[:nodes]
        called = action >= bids
        bid = np.where(called, action[training.tree.parent[:nodes]], action)
        call, bidder = np.where(called, action - bids, 0), (depth - 1 - called) % 2
        hands = np.flatnonzero(game.priors.any(axis=0))[-1] + 1
        matrices = aligned((2, len(game.pay) * 2 * bids, hands, LANES), np.float32)
        for seat in 0, 1:
            own, other = game.shares[[seat, 1 - seat]][:, game.claims].astype(int)
            margins = other[:, :hands, None] + own[:, None] - game.counts[:, None, None]
            pay = game.pay[:, :, seat][..., margins + game.pay.shape[-1] // 2]
            matrices[seat] = pay.reshape(-1, hands, LANES)
        endings = (call * 2 + bidder) * bids + bid
        reach, value = aligned((2, nodes, LANES), np.float32)
        priors, queue = game.priors.astype(np.float32), np.zeros(nodes, np.int64)
        regrets.regret[:nodes] += EVEN_START
        learnt = regrets.regret, regrets.average
        self._flat = _Flat(
            training.tree, *learnt, depth % 2, endings, matrices, priors, reach, value, queue
        )

    def split(self, worthwhile: bool, most: int) -> None:
        """It is too small to share among threads."""

    def run(self, passes: Array) -> int:
        """As `Sweeper.run`, with no negative regrets and nothing dormant."""
        _sweep(self._flat, passes)
        return len(passes) * len(self._flat.queue) // 2  # about half are reached


@kernel
def _sweep(flat: _Flat, passes: Array) -> None:
    at = by_reference(flat)
    for i in range(len(passes)):
        seat = passes[i]["seat"]
        _update_regrets(
            at, seat, _carry_reach_down(at, seat, passes[i]["weight"]), passes[i]["decay"]
        )


@step
def _carry_reach_down(at: _Flat, seat: int, weight: float) -> int:
    """Carry the other seat's reach to the showdowns. Returns the length of the queue."""
    tree, hands, done, queued = at.tree, block(0), 0, 1
    at.reach[ROOT][hands] = at.priors[1 - seat][hands]
    while done < queued:
        node, done = at.queue[done], done + 1
        theirs, before, lead = at.actors[node] != seat, at.reach[node][hands], TINY
        child, positive = tree.first[node], zero_like(at.reach[node]) + TINY
        while theirs and child != NONE:
            positive, child = positive + at.regret[child][hands], tree.sibling[child]
        child, scale = tree.first[node], before / positive
        while child != NONE:
            after, mean = before, zero_like(at.value[child])
            if theirs:
                after, lead = (at.regret[child][hands] + lead) * scale, 0.0
                after = where(after > NEGLIGIBLE, after, 0)
                at.average[child][hands] += weight * after
            at.reach[child][hands] = after
            if tree.first[child] == NONE:
                matrix, holds = at.matrices[seat, at.endings[child]], at.reach[child]
                for hand in range(len(matrix)):
                    mean += holds[hand] * matrix[hand][hands]
            else:
                at.queue[queued] = child
                queued += total(after) > 0
            at.value[child][hands], child = mean, tree.sibling[child]
    return queued


@step
def _update_regrets(at: _Flat, seat: int, queued: int, decay: float) -> None:
    """Carry values back to the root, and update the seat's regrets on the way."""
    tree, regret, value, hands = at.tree, at.regret, at.value, block(0)
    for node in at.queue[:queued][::-1]:
        child, mean = tree.first[node], zero_like(value[node])
        if at.actors[node] != seat:
            while child != NONE:
                mean, child = mean + value[child][hands], tree.sibling[child]
        else:
            positive, mean = mean + TINY, value[child][hands] * TINY
            while child != NONE:
                positive += regret[child][hands]
                mean += regret[child][hands] * value[child][hands]
                child = tree.sibling[child]
            child, mean = tree.first[node], mean / positive
            while child != NONE:
                gain = value[child][hands] - mean
                regret[child][hands] = larger(regret[child][hands] + gain, 0) * decay
                child = tree.sibling[child]
        value[node][hands] = mean
