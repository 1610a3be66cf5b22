"""One growing tree: some iterations of CFR, a survey by best responses, then growth and pruning."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from liarsolve.arrays import Array
from liarsolve.solver.certify.certificate import best_response
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.snapshot import Snapshot
from liarsolve.solver.model.tree import NONE, ROOT, child_for
from liarsolve.solver.model.workspace import WORK, new_workspace
from liarsolve.solver.train import tuning
from liarsolve.solver.train.cfr import PASS, publish
from liarsolve.solver.train.floors import Floors
from liarsolve.solver.train.growth import Growth
from liarsolve.solver.train.small_cfr import SmallSweeper
from liarsolve.solver.train.survey import Task, survey
from liarsolve.solver.train.sweeper import Sweeper
from liarsolve.solver.train.thread_pool import ThreadPool
from liarsolve.solver.train.training_tree import TrainingTree

WORK_SLICE = 10**6  # units of work that take a few milliseconds
HINT = 1e-7  # the current strategy's weight in the average
LONGEST_ROUND = 200  # iterations
DEAREST = 0.03  # fees follow the error only below this


class Trainer:
    """Trains the strategy of one seat, the hero, against an exploiter; or of all seats at once."""

    def __init__(
        self,
        game: Game,
        hero: int | None,
        floors: Floors,
        start: Snapshot,
        most: int,
        pool: ThreadPool,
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

        duel = tuning.SMALL if hero is None else tuning.DUEL
        self._schedule = schedule = duel if self.seats == 2 else tuning.COMPANY
        self._roles = [schedule.role(seat, hero) for seat in range(self.seats)]
        self._floors, self._pool, self._menus = floors, pool, floors.menus(self.floor, hero)
        self._unit = max(self.iterations, 16)  # the iteration whose weight is 1
        sweeps = self.iterations * (self.seats - 1) / (schedule.gamma + 1)
        self.training = TrainingTree(game, start, self._weight() * sweeps, schedule.optimistic)
        self.growth = Growth(self.game, schedule, hero, floors.room, most, start.bar)
        self._sweeper = (
            Sweeper(self.game, self.training, pool)
            if schedule.rate
            else SmallSweeper(self.game, self.training)
        )
        self._evaluator = Evaluator(game)
        self._workspaces = [new_workspace(self.game) for _ in range(self.seats)]

    @property
    def bound(self) -> float:
        """What the exploiters of the best strategy get, on average."""
        return float(self.responses[self._exploiters].mean())

    @property
    def large(self) -> bool:
        """Whether a walk of the tree is long enough to share among threads."""
        return self.pace > WORK_SLICE // 4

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
                self._iterate(
                    int(min(WORK_SLICE // self.pace + 1, min(due, last) - self.iterations))
                )
                yield

    @property
    def _scale(self) -> float:
        """The error that fees and bars are relative to."""
        return max(min(self.gap, self.error), 1e-8)

    def _weight(self) -> float:
        return float((max(self.iterations, 1) / self._unit) ** self._schedule.gamma)

    def _iterate(self, count: int) -> None:
        numbers = np.arange(self.iterations + 1.0, self.iterations + count + 1)[:, None]
        passes = np.empty((count, self.seats), PASS)
        passes["seat"] = range(self.seats)
        passes["decay"] = 1 / (1 + numbers ** [-role.alpha for role in self._roles])
        passes["negative_discount"] = [role.negative_discount for role in self._roles]
        passes["weight"] = (numbers / self._unit) ** self._schedule.gamma
        passes["waking"] = numbers % self._schedule.wake == 0
        visits = self._sweeper.run(passes.ravel())
        self.iterations += count
        self.work += self.pace * visits // (self.seats * len(self.training.nodes))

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
            plan = Plan(
                self.training.tree, self.training.notes.weights, self.training.notes.answers
            )
            gains = within - self._evaluator.values([plan, plan])
            self.sound = gains[1 - self.hero] <= self._schedule.gate(self.error, target)

    def _publish(self) -> None:
        training = self.training
        if self.iterations > 2 * self._unit:  # before the weights outgrow float32
            average = training.regrets.average[: training.used]
            average[average < 1e-15] = 0
            average *= 2**-self._schedule.gamma
            self._unit *= 2
        inner = training.nodes[training.tree.first[training.nodes] != NONE]
        widths = self.game.widths[self.game.turns[training.outline.depth[inner]]]
        weights, hint, sums = (
            training.notes.weights,
            HINT * self._weight(),
            self._workspaces[0].rows,
        )
        publish(
            training.tree,
            training.regrets,
            inner,
            widths,
            hint,
            weights,
            training.regret_scale,
            sums,
        )

    def _survey(self, menus: Array, *, steers: bool) -> Array:
        notes, used = self.training.notes, self.training.used
        notes.answers[:used] = NONE
        if steers:
            notes.gains[:used], notes.deters[:used] = 0, np.inf
            notes.idle[:used] += 1
        jobs = []
        for seat, (work, role) in enumerate(zip(self._workspaces, self._roles, strict=True)):
            work.meter[WORK] = 0
            brief = Task(seat, menus[seat], steers, role.curiosity, role.used * self._scale)
            jobs.append(partial(survey, self.game, self.training.tree, notes, work, brief))
        responses = self._pool.run(jobs, together=self.large)
        spent = sum(int(work.meter[WORK]) for work in self._workspaces)
        self.work, self.pace = self.work + spent + WORK_SLICE // 10, spent // 3 + 1
        return np.array(responses)

    def _keep_if_best(self, responses: Array) -> None:
        if responses[self._exploiters].mean() < self.bound:
            plan, regret_scale = (
                self.training.plan(),
                self.training.regret_scale[self.training.nodes],
            )
            best = Snapshot(plan, regret_scale, self.iterations, self.floor, self.growth.easing)
            self.best, self.responses = best, responses

    def _garden(self) -> None:
        training, floors = self.training, self._floors
        self.growth.review(self.rounds, self._scale)
        passing = child_for(training.tree, ROOT, floors.passing_bid(self.floor, self.hero))
        self.growth.tend(training, self._scale, None if self.sound else self.hero, keep=passing)
        # Each lower floor shows that low bids are needed, and the fee would only bias the value.
        fees = floors.room * min(self._scale, DEAREST) * 0.5**self.floor
        training.regrets.fees[:] = np.outer([role.fee for role in self._roles], fees)
