"""One growing tree: some iterations of CFR, a survey by best responses, then growth and pruning."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from liarsolve.lanes import Row
from liarsolve.solver import schedule
from liarsolve.solver.certificate import best_response
from liarsolve.solver.cfr import publish
from liarsolve.solver.crew import Crew
from liarsolve.solver.desk import WORK, new_desk
from liarsolve.solver.floors import Floors
from liarsolve.solver.game import Game
from liarsolve.solver.gardener import tend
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


class Trainer:
    """Trains the strategy of one seat, the hero, against an exploiter; or of all seats at once."""

    def __init__(
        self, game: Game, hero: int | None, floors: Floors, start: Snapshot, most: int, crew: Crew
    ) -> None:
        self.game, self.hero, self.seats = game.single(), hero, len(game.widths)
        self.iterations, self.floor, self._easing = start.iterations, start.floor, start.bar
        self.work = self.rounds = 0
        self.pace = 1
        """The work of one iteration."""
        self.gap = self._earlier_gap = 1.0
        """The exploitability within the floor."""
        self.error = 1.0
        """That of the whole solve, as last told."""
        self.readings = [0.0]
        """By round: the opener's value in a hero's tree, or else the gains below the floor."""
        self.full = False
        self.best, self.responses = start, np.full(self.seats, np.inf)
        """The best strategy so far, and what each seat's best response gets against it."""
        self._exploiters = [seat for seat in range(self.seats) if seat != hero]
        for seat in self._exploiters if start.iterations else ():
            self.responses[seat] = best_response(game, start.plan, seat)

        self._fixed = hero is None and self.seats == 2
        duel = schedule.NARROW if self._fixed else schedule.DUEL
        self._schedule = duel if self.seats == 2 else schedule.COMPANY
        self._floors, self._most, self._crew = floors, most, crew
        self._menus = floors.menus(self.floor, hero)
        self._unit = max(self.iterations, 16)  # the iteration whose weight is 1
        sweeps = self.iterations * (self.seats - 1) / (self._schedule.recency + 1)
        self.store = Store(game, start, self._weight() * sweeps, self._schedule.optimistic)
        self._sweeper = Sweeper(self.game, self.store, crew)
        self._sweep = (NarrowSweeper(self.game, self.store) if self._fixed else self._sweeper).run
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

    def lower_floor(self, floor: int) -> None:
        self.floor, self._menus = floor, self._floors.menus(floor, self.hero)

    def steps(self, last: float, target: float) -> Iterator[None]:
        """Train up to the iteration `last`, pausing after each short step.

        Nothing depends on `last`, so a longer run sees every strategy that a shorter one does.
        """
        while True:
            self._measure(target)
            yield
            if not self._fixed:
                self._garden()
            self.rounds += 1
            stretched = min(int(self._schedule.stretch * self.iterations), 200)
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
        plan, seats = self._schedule, np.arange(self.seats)
        numbers = np.arange(self.iterations + 1.0, self.iterations + count + 1)[:, None]
        kept = (seats == self.hero) | (self.hero is None)
        passes = np.empty((count, self.seats, 4))
        passes[..., 0] = seats
        passes[..., 1] = 1 / (1 + numbers ** -np.where(kept, plan.memory, plan.exploiter_memory))
        passes[..., 2] = (numbers / self._unit) ** plan.recency
        passes[..., 3] = numbers % plan.wake == 0
        self._sweep(passes.reshape(-1, 4))
        self.iterations += count
        self.work += count * self.pace

    def _measure(self, target: float) -> None:
        """Publish the average strategy, survey it, and keep it if it is the best so far."""
        self._publish()
        store, floored = self.store, self.floor < self._floors.lowest
        # A floor that binds every seat hides some gains, so now and then look below it.
        whole = None
        if self.hero is None and floored and (self.rounds % 3 == 0 or self.gap < 1.2 * target):
            whole = self._survey(self.game.legal, steers=False)
            self._keep_if_best(whole)
        within = self._survey(self._menus, steers=True)
        self.gap = float(within.mean())
        if self.hero is not None or not floored:
            self._keep_if_best(within)
        if whole is not None:
            self.readings.append(float(whole.mean()) - self.gap)
        elif self.hero is not None:
            plan = Plan(store.tree, store.notes.weights, store.notes.answers)
            self.readings.append(self._oracle.values([plan, plan])[0])

    def _publish(self) -> None:
        store = self.store
        if self.iterations > 8 * self._unit:  # before the weights outgrow float32
            average = store.ledger.average[: store.used]
            average[average < 1e-15] = 0
            average *= 8**-self._schedule.recency
            self._unit *= 8
        inner = store.nodes[store.tree.first[store.nodes] != NONE]
        widths = self.game.widths[self.game.turns[store.outline.depth[inner]]]
        weights, hint, sums = store.notes.weights, HINT * self._weight(), self._desks[0].rows
        publish(store.tree, store.ledger, inner, widths, hint, weights, store.inertia, sums)

    def _survey(self, menus: Row, *, steers: bool) -> Row:
        notes, used = self.store.notes, self.store.used
        steers = steers and not self._fixed
        notes.answers[:used] = NONE
        if steers:
            notes.gains[:used], notes.deters[:used] = 0, np.inf
            notes.idle[:used] += 1
        jobs = []
        for seat, desk in enumerate(self._desks):
            desk.meter[WORK] = 0
            idle = self._schedule.hero_used if seat == self.hero else self._schedule.used
            brief = Brief(seat, menus[seat], steers, idle * self._scale)
            jobs.append(partial(survey, self.game, self.store.tree, notes, desk, brief))
        responses = self._crew.run(jobs, together=self.large)
        work = sum(int(desk.meter[WORK]) for desk in self._desks)
        self.work, self.pace = self.work + work + BRIEF // 10, work // 5 + 1
        return np.array(responses)

    def _keep_if_best(self, responses: Row) -> None:
        if responses[self._exploiters].mean() < self.bound:
            plan, inertia = self.store.plan(), self.store.inertia[self.store.nodes]
            best = Snapshot(plan, inertia, self.iterations, self.floor, self._easing)
            self.best, self.responses = best, responses

    def _garden(self) -> None:
        store, plan = self.store, self._schedule
        if self.rounds % 10 == 0:
            if self.rounds > 30 and self.gap > 0.9 * self._earlier_gap:
                self._easing *= 0.7  # the error has stopped falling, so widen the tree
            self._easing, self._earlier_gap = max(self._easing, 0.01), self.gap
        if self.iterations > 800:  # a long solve can afford more of the cheap nodes of small cups
            self._easing = min(self._easing, max(self.game.priors.shape[1] / 256, 0.15))
        heroic = np.arange(self.seats) == self.hero
        bars = plan.bar * self._easing * self._scale * np.where(heroic, plan.hero_bar, 1)
        passing = child_for(store.tree, ROOT, self._floors.passing_bid(self.floor, self.hero))
        self.full |= tend(self.game, store, bars, plan.rate, self._most, keep=passing)
        self._sweeper.split(worthwhile=self.large)
        # Each lower floor shows that low bids are needed, and the fee would only bias the value.
        fees = plan.fee * 0.5**self.floor * min(self._scale, 0.03) * self._floors.room
        store.ledger.fees[heroic, : len(fees)] = fees
