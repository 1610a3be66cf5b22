"""One growing tree: some iterations of CFR, a survey by best responses, then growth and pruning."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from liarsolve.lanes import Row
from liarsolve.solver import schedule
from liarsolve.solver.certificate import best_response
from liarsolve.solver.cfr import PASS, publish
from liarsolve.solver.crew import Crew
from liarsolve.solver.desk import WORK, new_desk
from liarsolve.solver.floors import Floors
from liarsolve.solver.game import Game
from liarsolve.solver.gardener import Gardener
from liarsolve.solver.narrow import NarrowSweeper
from liarsolve.solver.plan import Plan
from liarsolve.solver.playout import Oracle
from liarsolve.solver.snapshot import Snapshot
from liarsolve.solver.store import Store
from liarsolve.solver.survey import Brief, survey
from liarsolve.solver.sweeper import Sweeper
from liarsolve.solver.tree import NONE, ROOT, child_for

BRIEF = 10**6  # units of work that take a few milliseconds
HINT = 1e-7  # the current strategy's weight in the average
LONGEST_ROUND = 200  # iterations
DEAREST = 0.03  # fees follow the error only below this


class Trainer:
    """Trains the strategy of one seat, the hero, against an exploiter; or of all seats at once."""

    def __init__(
        self, game: Game, hero: int | None, floors: Floors, start: Snapshot, most: int, crew: Crew
    ) -> None:
        self.game, self.hero, self.seats = game.single(), hero, len(game.widths)
        self.iterations, self.floor = start.iterations, start.floor
        self.work = self.rounds = 0
        self.pace = 1
        """The work of one iteration that prunes nothing."""
        self.gap = 1.0
        """The exploitability within the floor."""
        self.error = 1.0
        """That of the whole solve, as last told."""
        self.sound = True
        """Whether the hero's bids have been tested: its exploiter now gains little."""
        self.tolls = [0.0]
        """Without a hero: what best responses gained below the floor, each time they looked."""
        self.best, self.responses = start, np.full(self.seats, np.inf)
        """The best strategy so far, and what each seat's best response gets against it."""
        self._exploiters = [seat for seat in range(self.seats) if seat != hero]
        for seat in self._exploiters if start.iterations else ():
            self.responses[seat] = best_response(game, start.plan, seat)

        duel = schedule.NARROW if hero is None else schedule.DUEL
        self._schedule = tuning = duel if self.seats == 2 else schedule.COMPANY
        self._roles = [tuning.role(seat, hero) for seat in range(self.seats)]
        self._floors, self._crew, self._menus = floors, crew, floors.menus(self.floor, hero)
        self._unit = max(self.iterations, 16)  # the iteration whose weight is 1
        sweeps = self.iterations * (self.seats - 1) / (tuning.recency + 1)
        self.store = Store(game, start, self._weight() * sweeps, tuning.optimistic)
        self.gardener = Gardener(self.game, tuning, hero, floors.room, most, start.bar)
        self._sweeper = (
            Sweeper(self.game, self.store, crew)
            if tuning.rate
            else NarrowSweeper(self.game, self.store)
        )
        self._oracle = Oracle(game)
        self._desks = [new_desk(self.game) for _ in range(self.seats)]

    @property
    def bound(self) -> float:
        """What the exploiters of the best strategy get, on average."""
        return float(self.responses[self._exploiters].mean())

    @property
    def large(self) -> bool:
        """Whether a walk of the tree is long enough to share among threads."""
        return self.pace > BRIEF // 4

    def lower_floor(self) -> None:
        self.floor += 1
        self._menus = self._floors.menus(self.floor, self.hero)

    def steps(self, last: float, target: float) -> Iterator[None]:
        """Train up to the iteration `last`, pausing after each short step.

        Nothing depends on `last`, so a longer run sees every strategy that a shorter one does.
        """
        while True:
            self._publish()
            self._measure(target)
            yield
            if isinstance(self._sweeper, Sweeper):
                self._garden()
                self._sweeper.split(worthwhile=self.large)
            self.rounds += 1
            stretched = min(int(self._schedule.stretch * self.iterations), LONGEST_ROUND)
            due = self.iterations + max(self._schedule.every, stretched)
            while self.iterations < due:
                if self.iterations >= last:
                    return
                self._iterate(int(min(BRIEF // self.pace + 1, min(due, last) - self.iterations)))
                yield

    @property
    def _scale(self) -> float:
        """The error that fees and bars are relative to."""
        return max(min(self.gap, self.error), 1e-8)

    def _weight(self) -> float:
        return float((max(self.iterations, 1) / self._unit) ** self._schedule.recency)

    def _iterate(self, count: int) -> None:
        numbers = np.arange(self.iterations + 1.0, self.iterations + count + 1)[:, None]
        passes = np.empty((count, self.seats), PASS)
        passes["seat"] = range(self.seats)
        passes["decay"] = 1 / (1 + numbers ** [-role.memory for role in self._roles])
        passes["grudge"] = [role.grudge for role in self._roles]
        passes["weight"] = (numbers / self._unit) ** self._schedule.recency
        passes["waking"] = numbers % self._schedule.wake == 0
        visits = self._sweeper.run(passes.ravel())
        self.iterations += count
        self.work += self.pace * visits // (self.seats * len(self.store.nodes))

    def _measure(self, target: float) -> None:
        """Survey the published strategy, and keep it if it is the best so far."""
        # A floor that binds every seat hides some gains, so now and then look below it.
        hidden, whole = self.hero is None and self.floor < self._floors.lowest, None
        if hidden and (self.rounds % 3 == 0 or self.gap < 1.2 * target):
            whole = self._survey(self.game.legal, steers=False)
            self._keep_if_best(whole)
        within = self._survey(self._menus, steers=self._schedule.rate > 0)
        self.gap = float(within.mean())
        if whole is not None:
            self.tolls.append(float(whole.mean()) - self.gap)
        if not hidden:
            self._keep_if_best(within)
        if self.hero is not None:
            plan = Plan(self.store.tree, self.store.notes.weights, self.store.notes.answers)
            gains = within - self._oracle.values([plan, plan])
            self.sound = gains[1 - self.hero] <= self._schedule.gate(self.error, target)

    def _publish(self) -> None:
        store = self.store
        if self.iterations > 2 * self._unit:  # before the weights outgrow float32
            average = store.ledger.average[: store.used]
            average[average < 1e-15] = 0
            average *= 2**-self._schedule.recency
            self._unit *= 2
        inner = store.nodes[store.tree.first[store.nodes] != NONE]
        widths = self.game.widths[self.game.turns[store.outline.depth[inner]]]
        weights, hint, sums = store.notes.weights, HINT * self._weight(), self._desks[0].rows
        publish(store.tree, store.ledger, inner, widths, hint, weights, store.inertia, sums)

    def _survey(self, menus: Row, *, steers: bool) -> Row:
        notes, used = self.store.notes, self.store.used
        notes.answers[:used] = NONE
        if steers:
            notes.gains[:used], notes.deters[:used] = 0, np.inf
            notes.idle[:used] += 1
        jobs = []
        for seat, (desk, role) in enumerate(zip(self._desks, self._roles, strict=True)):
            desk.meter[WORK] = 0
            brief = Brief(seat, menus[seat], steers, role.curiosity, role.used * self._scale)
            jobs.append(partial(survey, self.game, self.store.tree, notes, desk, brief))
        responses = self._crew.run(jobs, together=self.large)
        work = sum(int(desk.meter[WORK]) for desk in self._desks)
        self.work, self.pace = self.work + work + BRIEF // 10, work // 3 + 1
        return np.array(responses)

    def _keep_if_best(self, responses: Row) -> None:
        if responses[self._exploiters].mean() < self.bound:
            plan, inertia = self.store.plan(), self.store.inertia[self.store.nodes]
            best = Snapshot(plan, inertia, self.iterations, self.floor, self.gardener.easing)
            self.best, self.responses = best, responses

    def _garden(self) -> None:
        store, floors = self.store, self._floors
        self.gardener.review(self.rounds, self._scale)
        passing = child_for(store.tree, ROOT, floors.passing_bid(self.floor, self.hero))
        self.gardener.tend(store, self._scale, None if self.sound else self.hero, keep=passing)
        # Each lower floor shows that low bids are needed, and the fee would only bias the value.
        fees = floors.room * min(self._scale, DEAREST) * 0.5**self.floor
        store.ledger.fees[:] = np.outer([role.fee for role in self._roles], fees)
