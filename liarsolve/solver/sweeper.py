"""Sharing the iterations of CFR among threads, with the same result as on one."""

from functools import partial

import numpy as np

from liarsolve.lanes import Row
from liarsolve.solver.cfr import sweep
from liarsolve.solver.crew import Crew
from liarsolve.solver.desk import VISITS, new_desk
from liarsolve.solver.game import Game
from liarsolve.solver.store import BRANCHES, Store
from liarsolve.solver.tree import NONE, ROOT

_WHOLE = np.array([ROOT])
_SHARE = 24  # a branch is at most one such part of the tree


class Sweeper:
    def __init__(self, game: Game, store: Store, crew: Crew) -> None:
        self._game, self._store, self._crew = game, store, crew
        self._desks = [new_desk(game) for _ in range(crew.size)]
        self._branches = _WHOLE[:0]

    def split(self, worthwhile: bool) -> None:
        """Cut a changed tree into branches. The cut must not depend on the number of threads."""
        store, nodes = self._store, self._store.nodes[1:]
        if len(self._branches):
            store.ledger.branch[:] = NONE
        self._branches = nodes[:0]
        if worthwhile:
            size, most = store.outline.size, len(nodes) // _SHARE
            tops = nodes[(size[nodes] <= most) & (size[store.tree.parent[nodes]] > most)]
            self._branches = tops[np.argsort(-size[tops], kind="stable")[:BRANCHES]]
            store.ledger.branch[self._branches] = np.arange(len(self._branches))
            store.ledger.branch_work[:, : len(self._branches)] = size[self._branches] * 100

    def run(self, passes: Row) -> int:
        """Sweep the tree once for each `PASS`. Returns how many nodes were visited."""
        for desk in self._desks:
            desk.meter[VISITS] = 0
        self._sweep(passes)
        return sum(int(desk.meter[VISITS]) for desk in self._desks)

    def _sweep(self, passes: Row) -> None:
        sweep_with = partial(sweep, self._game, self._store.tree, self._store.ledger)
        if self._crew.size == 1 or not len(self._branches):
            sweep_with(self._desks[0], _WHOLE, False, passes)
            return
        for one in passes[:, None]:
            shares = zip(self._desks, self._deal(int(one["seat"][0])), strict=True)
            self._crew.run([partial(sweep_with, desk, tops, False, one) for desk, tops in shares])
            sweep_with(self._desks[0], _WHOLE, True, one)

    def _deal(self, seat: int) -> list[Row]:
        """Runs of branches that cost about the same when the seat last swept them."""
        work = self._store.ledger.branch_work[seat, : len(self._branches)]
        middles = work.cumsum() - work / 2
        cuts = np.searchsorted(
            middles, work.sum() * np.arange(1, self._crew.size) / self._crew.size
        )
        return np.split(self._branches, cuts)
