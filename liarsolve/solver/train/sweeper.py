"""Sharing the iterations of CFR among threads, with the same result as on one."""

from functools import partial

import numpy as np

from liarsolve.arrays import Array
from liarsolve.jit.thread_pool import ThreadPool
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.tree import NONE, ROOT
from liarsolve.solver.model.workspace import VISITS, new_workspace
from liarsolve.solver.train.cfr import sweep
from liarsolve.solver.train.training_tree import BRANCHES, TrainingTree

BRANCH_SHARE = 24  # a branch is at most one such part of the tree
_WHOLE = np.array([ROOT])


class Sweeper:
    def __init__(self, game: Game, training: TrainingTree, pool: ThreadPool) -> None:
        self._game, self._training, self._pool = game, training, pool
        self.workspaces = [new_workspace(game) for _ in range(pool.size)]
        self._branches = _WHOLE[:0]

    def split(self, worthwhile: bool) -> None:
        """Cut a changed tree into branches. The cut must not depend on the number of threads."""
        training, nodes = self._training, self._training.nodes[1:]
        if len(self._branches):
            training.regrets.branch[:] = NONE
        self._branches = nodes[:0]
        if worthwhile:
            size, most = training.outline.size, len(nodes) // BRANCH_SHARE
            tops = nodes[(size[nodes] <= most) & (size[training.tree.parent[nodes]] > most)]
            self._branches = tops[np.argsort(-size[tops], kind="stable")[:BRANCHES]]
            training.regrets.branch[self._branches] = np.arange(len(self._branches))
            training.regrets.branch_work[:, : len(self._branches)] = size[self._branches] * 100

    def run(self, passes: Array) -> int:
        """Sweep the tree once for each `PASS`. Returns how many nodes were visited."""
        for work in self.workspaces:
            work.meter[VISITS] = 0
        self._sweep(passes)
        return sum(int(work.meter[VISITS]) for work in self.workspaces)

    def _sweep(self, passes: Array) -> None:
        sweep_with = partial(sweep, self._game, self._training.tree, self._training.regrets)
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
