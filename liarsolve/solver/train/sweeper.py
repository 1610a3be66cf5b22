"""Sharing the iterations of CFR among threads, with the same result as on one."""

from collections.abc import Callable
from functools import partial

import numpy as np

from liarsolve.arrays import Array
from liarsolve.jit.thread_pool import ThreadPool
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.tree import NONE, ROOT
from liarsolve.solver.model.workspace import VISITS, new_workspace
from liarsolve.solver.train.cfr import sweep
from liarsolve.solver.train.closed_cfr import Closed, closed_sweep
from liarsolve.solver.train.training_tree import BRANCHES, TrainingTree

BRANCH_SHARE = 24  # a branch is at most one such part of the tree
SPARE_SHARE, SPARE_NODES = 0.3, 100  # how far sleepers may enlarge a tree in a round
_WHOLE = np.array([ROOT])


class Sweeper:
    def __init__(self, game: Game, training: TrainingTree, pool: ThreadPool) -> None:
        self._game, self._training, self._pool = game, training, pool
        self.workspaces = [new_workspace(game) for _ in range(pool.size)]
        self._branches = _WHOLE[:0]

    def split(self, worthwhile: bool, most: int) -> None:
        """Cut a changed tree into branches. The cut must not depend on the number of threads."""
        training, nodes = self._training, self._training.nodes[1:]
        if len(self._branches):
            training.regrets.branch[:] = NONE
        self._branches = nodes[:0]
        if worthwhile:
            size, largest = training.outline.size, len(nodes) // BRANCH_SHARE
            tops, above = self._tops()
            tops = tops[(size[tops] <= largest) & (size[above] > largest)]
            self._branches = tops[np.argsort(-size[tops], kind="stable")[:BRANCHES]]
            training.regrets.branch[self._branches] = np.arange(len(self._branches))
            training.regrets.branch_work[:, : len(self._branches)] = size[self._branches] * 100

    def run(self, passes: Array) -> int:
        """Sweep the tree once for each `PASS`. Returns how many nodes were visited."""
        for work in self.workspaces:
            work.meter[VISITS] = 0
        self._sweep(passes)
        return sum(int(work.meter[VISITS]) for work in self.workspaces)

    def _tops(self) -> tuple[Array, Array]:
        """The nodes that a branch may hang from, and for each the next such node above it."""
        nodes = self._training.nodes[1:]
        return nodes, self._training.tree.parent[nodes]

    def _kernel(self) -> Callable[..., None]:
        return sweep

    def _sweep(self, passes: Array) -> None:
        sweep_with = partial(
            self._kernel(), self._game, self._training.tree, self._training.regrets
        )
        if self._pool.size == 1 or not len(self._branches):
            sweep_with(self.workspaces[0], _WHOLE, False, passes)
            return
        for one in passes[:, None]:
            shares = zip(self.workspaces, self._deal(int(one["seat"][0])), strict=True)
            self._pool.run([partial(sweep_with, work, tops, False, one) for work, tops in shares])
            sweep_with(self.workspaces[0], _WHOLE, True, one)

    def _deal(self, seat: int) -> list[Array]:
        """Runs of branches that cost about the same when the seat last swept them."""
        work = self._training.regrets.branch_work[seat, : len(self._branches)]
        middles = work.cumsum() - work / 2
        cuts = np.searchsorted(
            middles, work.sum() * np.arange(1, self._pool.size) / self._pool.size
        )
        return np.split(self._branches, cuts)


class ClosedSweeper(Sweeper):
    """Each branch has spare nodes of its own, so that no thread takes those of another."""

    def __init__(self, hero: int, game: Game, training: TrainingTree, pool: ThreadPool) -> None:
        super().__init__(game, training, pool)
        self._closed = Closed(hero, training.notes.answers, _WHOLE[:0], np.zeros((1, 2), np.int64))

    def split(self, worthwhile: bool, most: int) -> None:
        super().split(worthwhile, most)
        training, nodes = self._training, len(self._training.nodes)
        spare = training.spare(max(min(int(SPARE_SHARE * nodes) + SPARE_NODES, most - nodes), 0))
        sizes = training.outline.size[self._branches]
        sizes = np.append(sizes, nodes - sizes.sum() + SPARE_NODES)
        edges = np.append(0, sizes.cumsum() * len(spare) // sizes.sum())
        shares = np.stack([edges[:-1], edges[1:]], axis=1)
        self._closed = Closed(self._closed.hero, training.notes.answers, spare, shares)

    def _tops(self) -> tuple[Array, Array]:
        tree, turns = self._training.tree, self._training.turns(1 - self._closed.hero)
        turns = turns[(turns != ROOT) & (tree.action[turns] < len(self._game.counts))]
        return turns, np.maximum(tree.parent[tree.parent[turns]], ROOT)

    def _kernel(self) -> Callable[..., None]:
        return partial(closed_sweep, self._closed)
