"""Discounted CFR on one tree, with the best responses and the growth that trainers direct."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from liarsolve.arrays import Array, Bool, Float64
from liarsolve.jit.thread_pool import ThreadPool
from liarsolve.solver.model.dominated import UNCHECKED, Dominated
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.snapshot import Snapshot
from liarsolve.solver.model.tree import NONE, ROOT, child_for
from liarsolve.solver.model.workspace import WORK, Workspace, new_workspace
from liarsolve.solver.train.calls import Windfalls
from liarsolve.solver.train.cfr import PASS, publish
from liarsolve.solver.train.floors import Floors
from liarsolve.solver.train.growth import Growth
from liarsolve.solver.train.oracle import Task, oracle
from liarsolve.solver.train.schedule import Schedule
from liarsolve.solver.train.sweeper import Sweeper
from liarsolve.solver.train.training_tree import TrainingTree

# Longer slices waste less on hand-overs, and answer Ctrl-C and limits later.
WORK_SLICE = 10**6  # units of work that take a few milliseconds
SHARED_PACE = WORK_SLICE // 4  # an iteration with less work is not worth a second thread

CURRENT_WEIGHT = 1e-7  # of the current strategy in the average: it serves hands that never came by
FEE_ERROR = 0.03  # fees follow the error only below this, or they would bar every bid at first


@dataclass(frozen=True)
class Terms:
    """What holds for a trainer's whole run."""

    game: Game
    floors: Floors
    target: float
    most_nodes: int
    pool: ThreadPool
    seed: int = 0
    dominated: Dominated = UNCHECKED


class Sweeps(Protocol):
    """The kernel that iterates."""

    workspaces: list[Workspace]

    def split(self, worthwhile: bool) -> None: ...

    def run(self, passes: Array) -> int: ...


class Learner:
    """Goes on from `start`. The tree is that of one `hero`, or with None of every seat."""

    def __init__(
        self,
        terms: Terms,
        schedule: Schedule,
        hero: int | None,
        start: Snapshot,
        sweeper: Callable[[Game, TrainingTree, ThreadPool], Sweeps] = Sweeper,
    ) -> None:
        game = terms.game.single()
        self.game, self.schedule = game, schedule
        self._terms, self._hero, self._seats = terms, hero, len(game.widths)
        self._roles = [schedule.role(seat, hero) for seat in range(self._seats)]
        self.iterations = int(start.state.get("iterations", 0))
        self.floor = int(start.state.get("floor", 0))
        self.work, self.rounds = 0, 0
        self.pace = 1
        """The work of one iteration that prunes nothing."""
        self._unit = max(self.iterations, 16)  # the iteration whose weight is 1
        sweeps = self.iterations * (self._seats - 1) / (schedule.gamma + 1)
        windfalls, averaged = Windfalls.of(terms.game, terms.dominated), self._weight() * sweeps
        self.training = TrainingTree(game, start, averaged, schedule.optimistic, windfalls)
        easing = start.state.get("bar", 1.0)
        self.growth = Growth(game, schedule, hero, terms.floors.room, terms.most_nodes, easing)
        if terms.seed:
            luck = np.random.RandomState(terms.seed)  # whose numbers NumPy never changes
            self.growth.shuffle(luck)
            if not self.iterations:
                self.training.shuffle(luck)
        self._sweeper = sweeper(game, self.training, terms.pool)
        self._workspaces = [new_workspace(game) for _ in range(self._seats)]

    def iterate(self, count: int) -> None:
        numbers = np.arange(self.iterations + 1.0, self.iterations + count + 1)[:, None]
        passes = np.empty((count, self._seats), PASS)
        passes["seat"] = range(self._seats)
        passes["decay"] = 1 / (1 + numbers ** [-role.alpha for role in self._roles])
        passes["negative_discount"] = [role.negative_discount for role in self._roles]
        # One seat's pass adds the other's play to the average.
        every = np.array([role.averaged_every for role in reversed(self._roles)])
        weights = (numbers / self._unit) ** self.schedule.gamma
        passes["weight"] = weights * every * (numbers % every == 0)
        passes["waking"] = numbers % self.schedule.wake == 0
        visits = self._sweeper.run(passes.ravel())
        self.iterations += count
        self.work += self.pace * visits // (self._seats * len(self.training.nodes))

    def publish(self) -> None:
        """Round the average strategy to the whole parts that are measured and stored."""
        training = self.training
        if self.iterations > 2 * self._unit:  # before the weights outgrow float32
            average = training.regrets.average[: training.used]
            average[average < 1e-15] = 0
            average *= 2**-self.schedule.gamma
            self._unit *= 2
        inner = training.nodes[training.tree.first[training.nodes] != NONE]
        widths = self.game.widths[self.game.turns[training.outline.depth[inner]]]
        filled = training.notes.weights, training.regret_scale, self._workspaces[0].rows
        hint = CURRENT_WEIGHT * self._weight()
        publish(training.tree, training.regrets, inner, widths, hint, *filled)

    def respond(self, seats: Sequence[int], menus: Bool, error: float | None) -> Float64:
        """What these seats' best responses get, with the missing actions that are on `menus`.

        Given the `error`, they also note what `grow` should add and drop.
        """
        training, steers = self.training, error is not None
        notes, nodes, used = training.notes, training.nodes, training.used
        notes.answers[:used] = NONE
        if steers:
            notes.gains[:used], notes.deters[:used] = 0, np.inf
            notes.idle[nodes] += np.isin((training.outline.depth[nodes] - 1) % self._seats, seats)
        jobs = []
        for seat in seats:
            work, role = self._workspaces[seat], self._roles[seat]
            work.meter[WORK] = 0
            rarest, windfalls = role.used * (error or 0.0), training.regrets.windfalls
            task = Task(seat, menus[seat], steers, role.response_weight, rarest, windfalls)
            jobs.append(partial(oracle, self.game, training.tree, notes, work, task))
        values = self._terms.pool.run(jobs, together=self.pace > SHARED_PACE)
        spent = [int(work.meter[WORK]) for work in self._workspaces]
        self.work += sum(spent[seat] for seat in seats) + WORK_SLICE // 10
        self.pace = sum(spent) // 3 + 1
        return np.array(values)

    def grow(self, error: float, barred: int | None = None) -> None:
        """Add and drop what `respond` noted, but give the seat `barred` nothing new."""
        training, floors = self.training, self._terms.floors
        self.growth.review(self.rounds, error)
        passing = child_for(training.tree, ROOT, floors.passing_bid(self.floor, self._hero))
        self.growth.grow_and_prune(training, error, barred, keep=passing)
        # Each lower floor shows that low bids are needed, and the fee would only bias the value.
        fees = floors.room * min(error, FEE_ERROR) * 0.5**self.floor
        training.regrets.fees[:] = np.outer([role.fee for role in self._roles], fees)[..., None]
        self._sweeper.split(worthwhile=self.pace > SHARED_PACE)

    def deal(self, seat: int, prior: Array) -> None:
        """From now on, give the seat its hands with these chances."""
        for work in *self._workspaces, *self._sweeper.workspaces:
            work.reach[seat], work.tallied[:] = prior, 0

    def snapshot(self) -> Snapshot:
        """The strategy as it was last published and answered, and what it takes to go on."""
        state = {"iterations": self.iterations, "floor": self.floor, "bar": self.growth.easing}
        training = self.training
        return Snapshot(training.plan(), training.regret_scale[training.nodes], state)

    def _weight(self) -> float:
        return float((max(self.iterations, 1) / self._unit) ** self.schedule.gamma)
