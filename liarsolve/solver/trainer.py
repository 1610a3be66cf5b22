"""One growing tree: some iterations of CFR, a survey by best responses, then growth and pruning."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from liarsolve.lanes import Row, aligned
from liarsolve.solver import gardening
from liarsolve.solver.cfr import publish
from liarsolve.solver.crew import Crew
from liarsolve.solver.desk import WORK, new_desk
from liarsolve.solver.game import Game
from liarsolve.solver.snapshot import Snapshot
from liarsolve.solver.store import Store
from liarsolve.solver.survey import WISHES, Brief, survey
from liarsolve.solver.sweeper import Sweeper
from liarsolve.solver.tree import NONE

EVERY = 10
GAMMA = 6.0
ALPHA = 1.5
HINT = 1e-7
BAR = 3e-4
JOINT_BAR = 1e-3
HERO_BAR = 5.0
RATE = 0.1
MIN = 20
TRUST = 0.1
PATIENCE = 5
USED = 3e-3
WANTED = 1e-3
DROP = 0.3
EASE = 0.7
BRIEF = 10**6  # work that takes a few milliseconds


class Trainer:
    """Trains the strategy of one seat, the hero, against an exploiter; or of all seats at once."""

    def __init__(
        self, game: Game, hero: int | None, steps_down: Row, start: Snapshot, most: int, crew: Crew
    ) -> None:
        self.game, self.hero, self.seats = game.single(), hero, len(game.widths)
        self.iterations, self.floor, self.bar = start.iterations, start.floor, start.bar
        self._steps_down, self._most, self._crew = steps_down, most, crew
        self._unit = max(self.iterations, 100)  # the iteration whose weight is 1
        averaged = self._weight(self.iterations) * self.iterations * (self.seats - 1) / (GAMMA + 1)
        self.store = Store(game, start, averaged)
        self._sweeper = Sweeper(self.game, self.store, crew)
        width, actions = game.priors.shape[1], game.legal.shape[2]
        self._desks = [new_desk(self.game) for _ in range(self.seats)]
        self._scratch = [
            (
                aligned((4, width), np.float32),
                np.zeros(actions, np.float32),
                np.zeros(actions, np.int64),
            )
            for _ in range(self.seats)
        ]
        self._menus = self._lay_menus()
        self.work = self.pace = self.rounds = 0
        self.full = False
        self.best, self.bound = start, np.inf
        self.gap = self._before = 1.0
        self.within = np.zeros(self.seats)

    def lower_floor(self) -> None:
        self.floor += 1
        self._menus = self._lay_menus()

    def steps(self, last: float) -> Iterator[None]:
        """Train up to the iteration `last`, pausing after each short step."""
        while True:
            self._publish()
            if self.hero is None and (self.rounds % 5 == 0 or self.iterations >= last):
                self._keep_if_best(self._survey(self.game.legal, steers=False).mean())
            self.within = self._survey(self._menus, steers=True)
            self.gap = max(float(self.within.mean()), 1e-9)
            if self.hero is not None:
                self._keep_if_best(self.within[1 - self.hero])
            yield
            if self.iterations >= last:
                return
            self._garden()
            self.rounds += 1
            end = min(self.iterations + EVERY, last)
            while self.iterations < end:
                self._iterate(int(min(BRIEF // self.pace + 1, end - self.iterations)))
                yield

    def _weight(self, iteration):
        return (iteration / self._unit) ** GAMMA

    def _iterate(self, count: int) -> None:
        passes = np.empty((count, self.seats, 3))
        numbers = np.arange(self.iterations + 1.0, self.iterations + count + 1)[:, None]
        passes[..., 0] = range(self.seats)
        passes[..., 1] = 1 / (1 + numbers**-ALPHA)
        passes[..., 2] = self._weight(numbers)
        self._sweeper.run(passes.reshape(-1, 3))
        self.iterations += count
        self.work += count * self.pace

    def _lay_menus(self) -> Row:
        menus, allowed = self.game.legal.copy(), self._steps_down <= self.floor
        for seat in range(self.seats) if self.hero is None else [self.hero]:
            menus[seat, :, : len(allowed)] &= allowed
        if self.hero is None:
            menus[0, NONE] = self.game.legal[0, NONE]
        return menus

    def _publish(self) -> None:
        store = self.store
        inner = store.nodes[store.tree.first[store.nodes] != NONE]
        widths = self.game.widths[self.game.turns[store.outline.depth[inner]]]
        hint = HINT * self._weight(max(self.iterations, 1))
        sums = self._scratch[0][0]
        publish(
            store.tree, store.ledger, inner, widths, hint, store.notes.weights, store.inertia, sums
        )

    def _survey(self, menus: Row, *, steers: bool) -> Row:
        notes, used = self.store.notes, self.store.used
        notes.answers[:used] = NONE
        if steers:
            notes.gains[:used], notes.deters[:used] = 0, np.inf
            notes.idle[:used] += 1
        jobs = []
        for seat, desk in enumerate(self._desks):
            desk.meter[WORK] = 0
            brief = Brief(seat, menus[seat], steers, USED * self.gap, WANTED, int(PATIENCE))
            jobs.append(
                partial(
                    survey, self.game, self.store.tree, notes, desk, brief, *self._scratch[seat]
                )
            )
        best = self._crew.run(jobs, together=self.pace > BRIEF // 4)
        work = sum(int(desk.meter[WORK]) for desk in self._desks)
        self.work += work
        if steers:
            self.pace = work // 3 + 1
        return np.array(best)

    def _keep_if_best(self, bound: float) -> None:
        if bound < self.bound:
            store = self.store
            inertia = store.inertia[store.nodes]
            self.best = Snapshot(store.plan(), inertia, self.iterations, self.floor, self.bar)
            self.bound = float(bound)

    def _garden(self) -> None:
        store, notes, nodes = self.store, self.store.notes, self.store.nodes
        if self.rounds % 10 == 0:
            if self.rounds > 30 and self.gap > 0.9 * self._before:
                self.bar *= EASE
            self._before = self.gap
        bars = np.full(self.seats, self.bar * self.gap * (JOINT_BAR if self.hero is None else BAR))
        if self.hero is not None:
            bars[self.hero] *= HERO_BAR
        actors = self.game.turns[store.outline.depth[nodes]]
        merit = (notes.gains[nodes] / bars[actors, None]).ravel()
        worthy = np.flatnonzero(merit > 1)
        worthy = worthy[np.argsort(-merit[worthy], kind="stable")]
        wishers = nodes[worthy // WISHES]
        repliers = self.game.turns[store.outline.depth[wishers] + 1]
        wishes = np.stack([wishers, notes.wishes[wishers, worthy % WISHES], repliers], axis=1)
        room = int(len(nodes) * RATE + MIN)
        if len(nodes) + room > self._most:
            room, self.full = self._most - len(nodes), True
        used = np.array([store.used])
        copies = np.zeros(len(self.game.turns), np.int64)
        gardening.grow(
            self.game,
            store.tree,
            store.ledger,
            notes,
            wishes,
            used,
            store.used + room,
            TRUST,
            copies,
        )
        spare = nodes[notes.deters[nodes] <= DROP * bars[actors - 1]]
        gardening.prune(store.tree, spare, len(self.game.counts))
        store.tidy(int(used[0]))
        self._sweeper.split(worthwhile=self.pace > BRIEF // 4)
