"""One growing tree: some iterations of CFR, a survey by best responses, then growth and pruning."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from liarsolve.arrays import Bool, Float64
from liarsolve.solver.certify.best_response import best_response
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
from liarsolve.solver.train.tuning import WORK_SLICE


@dataclass(frozen=True)
class Report:
    """Where a trainer stands. Its figures are float32 estimates."""

    best: Snapshot  # the least exploitable strategy so far
    responses: Float64  # [seat]: what a best response gets against that
    bound: float  # their mean over the seats that exploit it
    gap: float  # the latest strategy's exploitability within the floor
    gain_below: float  # what best responses gained below a shared floor, the less of two looks
    tested: bool  # whether the hero's bids have been: its exploiter now gains little
    floor: int
    iterations: int
    rounds: int
    nodes: int
    work: int
    pace: int  # the work of one iteration that prunes nothing
    cramped: bool  # whether the limit on nodes ever held the tree back
    finished: bool  # whether it has used all its iterations


@dataclass(frozen=True)
class Terms:
    """What holds for a trainer's whole run."""

    target: float
    last_iteration: float
    most_nodes: int
    seed: int = 0


class Trainer:
    """Trains the strategy of one seat, the hero, against an exploiter; or of all seats at once."""

    def __init__(
        self,
        game: Game,
        hero: int | None,
        floors: Floors,
        start: Snapshot,
        terms: Terms,
        pool: ThreadPool,
    ) -> None:
        self._game, self._hero, self._seats = game.single(), hero, len(game.widths)
        self._floors, self._terms, self._pool = floors, terms, pool
        self._iterations, self._floor = start.iterations, start.floor
        self._work, self._rounds, self._pace = 0, 0, 1
        self._gap, self._error, self._gains_below = 1.0, 1.0, [0.0]
        self._tested, self._finished, self._latest = True, False, np.zeros(self._seats)
        self._exploiters = [seat for seat in range(self._seats) if seat != hero]
        self._best, self._responses = start, np.full(self._seats, np.inf)
        for seat in self._exploiters if start.iterations or start.regret_scale.any() else ():
            self._responses[seat] = best_response(game, start.plan, seat)

        duel = tuning.SMALL if hero is None else tuning.DUEL
        self._schedule = schedule = duel if self._seats == 2 else tuning.COMPANY
        self._roles = [schedule.role(seat, hero) for seat in range(self._seats)]
        self._menus = floors.menus(self._floor, hero)
        self._unit = max(self._iterations, 16)  # the iteration whose weight is 1
        sweeps = self._iterations * (self._seats - 1) / (schedule.gamma + 1)
        self._training = TrainingTree(game, start, self._weight() * sweeps, schedule.optimistic)
        self._growth = Growth(self._game, schedule, hero, floors.room, terms.most_nodes, start.bar)
        if terms.seed:
            luck = np.random.RandomState(terms.seed)  # whose numbers NumPy never changes
            self._growth.shuffle(luck)
            if not start.iterations:
                self._training.shuffle(luck)
        self._sweeper = (
            Sweeper(self._game, self._training, pool)
            if schedule.rate
            else SmallSweeper(self._game, self._training)
        )
        self._evaluator = Evaluator(game)
        self._workspaces = [new_workspace(self._game) for _ in range(self._seats)]
        self._steps = self._rounds_in_steps()

    def begin(self) -> Report:
        """Take the first steps, so that even the shortest solve has a strategy."""
        for _ in range(2):
            next(self._steps, None)
        return self.report()

    def train(self, work: int, error: float, floor: int, go_on: Callable[[], bool]) -> Report:
        """Train above `floor` until `work` is done in all. `error` is that of the whole solve."""
        if floor != self._floor:
            self._floor, self._menus = floor, self._floors.menus(floor, self._hero)
        self._error = error
        while self._work < work and not self._finished and go_on():
            self._finished = next(self._steps, True) is True
        return self.report()

    def retire(self) -> Report:
        """End the training loop, which would keep the trainer and its tables alive."""
        self._steps = iter(())
        return self.report()

    def report(self) -> Report:
        return Report(
            best=self._best,
            responses=self._responses,
            bound=self._bound(self._responses),
            gap=self._gap,
            gain_below=min(self._gains_below[-2:]),
            tested=self._tested,
            floor=self._floor,
            iterations=self._iterations,
            rounds=self._rounds,
            nodes=len(self._training.nodes),
            work=self._work,
            pace=self._pace,
            cramped=self._growth.full,
            finished=self._finished,
        )

    def _rounds_in_steps(self) -> Iterator[None]:
        """The training loop, pausing after each short step.

        Nothing depends on when it ends, so a longer run sees every strategy of a shorter one.
        """
        last, schedule = self._terms.last_iteration, self._schedule
        while True:
            self._publish()
            self._measure()
            yield
            if isinstance(self._sweeper, Sweeper) and not self._settles():
                self._grow()
                self._sweeper.split(worthwhile=self._pace > tuning.SHARED_PACE)
            self._rounds += 1
            stretched = min(int(schedule.stretch * self._iterations), tuning.LONGEST_ROUND)
            due = self._iterations + max(schedule.every, stretched)
            while self._iterations < due:
                if self._iterations >= last:
                    return
                left = min(due, last) - self._iterations
                self._iterate(int(min(WORK_SLICE // self._pace + 1, left)))
                yield

    @property
    def _scale(self) -> float:
        """The error that fees and thresholds are relative to."""
        return max(min(self._gap, self._error), 1e-8)

    def _bound(self, responses: Float64) -> float:
        return float(responses[self._exploiters].mean())

    def _weight(self) -> float:
        return float((max(self._iterations, 1) / self._unit) ** self._schedule.gamma)

    def _iterate(self, count: int) -> None:
        numbers = np.arange(self._iterations + 1.0, self._iterations + count + 1)[:, None]
        passes = np.empty((count, self._seats), PASS)
        passes["seat"] = range(self._seats)
        passes["decay"] = 1 / (1 + numbers ** [-role.alpha for role in self._roles])
        passes["negative_discount"] = [role.negative_discount for role in self._roles]
        # One seat's pass adds the other's play to the average.
        every = np.array([role.averaged_every for role in reversed(self._roles)])
        weights = (numbers / self._unit) ** self._schedule.gamma
        passes["weight"] = weights * every * (numbers % every == 0)
        passes["waking"] = numbers % self._schedule.wake == 0
        visits = self._sweeper.run(passes.ravel())
        self._iterations += count
        self._work += self._pace * visits // (self._seats * len(self._training.nodes))

    def _publish(self) -> None:
        """Round the average strategy to the whole parts that are surveyed and stored."""
        training = self._training
        if self._iterations > 2 * self._unit:  # before the weights outgrow float32
            average = training.regrets.average[: training.used]
            average[average < 1e-15] = 0
            average *= 2**-self._schedule.gamma
            self._unit *= 2
        inner = training.nodes[training.tree.first[training.nodes] != NONE]
        widths = self._game.widths[self._game.turns[training.outline.depth[inner]]]
        hint = tuning.CURRENT_WEIGHT * self._weight()
        filled = training.notes.weights, training.regret_scale, self._workspaces[0].rows
        publish(training.tree, training.regrets, inner, widths, hint, *filled)

    def _measure(self) -> None:
        """Survey the published strategy, and keep it if it is the best so far."""
        # A floor that binds every seat hides some gains, so now and then look below it.
        hidden, whole = self._hero is None and self._floor < self._floors.lowest, None
        near = self._gap < tuning.NEAR_TARGET * self._terms.target
        if hidden and (near or self._rounds % tuning.LOOK_BELOW == 0):
            whole = self._survey(self._game.legal, steers=False)
            self._keep_if_best(whole)
        within = self._survey(self._menus, steers=self._schedule.rate > 0)
        self._gap = float(within.mean())
        if whole is not None:
            self._gains_below.append(float(whole.mean()) - self._gap)
        if not hidden:
            self._keep_if_best(within)
        if self._hero is not None:
            notes = self._training.notes
            plan = Plan(self._training.tree, notes.weights, notes.answers)
            gain = (within - self._evaluator.values([plan, plan]))[1 - self._hero]
            self._tested = gain <= self._schedule.gate(self._error, self._terms.target)

    def _survey(self, menus: Bool, *, steers: bool) -> Float64:
        """What each seat's best response gets. A resting hero's is that of the last survey."""
        training, rests = self._training, self._schedule.hero_rests(self._rounds)
        notes, nodes, used = training.notes, training.nodes, training.used
        seats = self._exploiters if rests else list(range(self._seats))
        notes.answers[:used] = NONE
        if steers:
            notes.gains[:used], notes.deters[:used] = 0, np.inf
            notes.idle[nodes] += np.isin((training.outline.depth[nodes] - 1) % self._seats, seats)
        jobs = []
        for seat in seats:
            work, role = self._workspaces[seat], self._roles[seat]
            work.meter[WORK] = 0
            task = Task(seat, menus[seat], steers, role.response_weight, role.used * self._scale)
            jobs.append(partial(survey, self._game, training.tree, notes, work, task))
        self._latest[seats] = self._pool.run(jobs, together=self._pace > tuning.SHARED_PACE)
        spent = [int(work.meter[WORK]) for work in self._workspaces]
        self._work += sum(spent[seat] for seat in seats) + WORK_SLICE // 10
        self._pace = sum(spent) // 3 + 1
        return self._latest.copy()

    def _keep_if_best(self, responses: Float64) -> None:
        if self._bound(responses) < self._bound(self._responses):
            plan, scale = self._training.plan(), self._training.regret_scale[self._training.nodes]
            best = Snapshot(plan, scale, self._iterations, self._floor, self._growth.easing)
            self._best, self._responses = best, responses

    def _settles(self) -> bool:
        """Whether to train a dear tree as it is: near the target, new bids set it back for long."""
        dear = self._seats > 2 and self._pace > tuning.DEAR_NODE * len(self._training.nodes)
        near = self._gap < tuning.SETTLING * self._terms.target
        return dear and near and (self._rounds + 1) % tuning.SETTLED_GROWTH > 0

    def _grow(self) -> None:
        training, floors = self._training, self._floors
        self._growth.review(self._rounds, self._scale)
        passing = child_for(training.tree, ROOT, floors.passing_bid(self._floor, self._hero))
        barred = None if self._tested else self._hero
        self._growth.grow_and_prune(training, self._scale, barred, keep=passing)
        # Each lower floor shows that low bids are needed, and the fee would only bias the value.
        fees = floors.room * min(self._scale, tuning.FEE_ERROR) * 0.5**self._floor
        training.regrets.fees[:] = np.outer([role.fee for role in self._roles], fees)[..., None]
        if self._seats > 2:  # among bids that are about as good, favour those that are true
            candour = tuning.CANDOUR * min(self._terms.target, tuning.CANDID_TARGET) * self._seats
            training.regrets.fees[:, : len(self._game.counts)] += candour * floors.falsity
