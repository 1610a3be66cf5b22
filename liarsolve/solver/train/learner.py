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
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.snapshot import Snapshot
from liarsolve.solver.model.tree import NONE, ROOT, child_for, packed
from liarsolve.solver.model.workspace import WORK, Workspace, new_workspace
from liarsolve.solver.train.borrowers import without_borrowers
from liarsolve.solver.train.calls import Windfalls
from liarsolve.solver.train.cfr import PASS, publish
from liarsolve.solver.train.closed_oracle import closed_oracle
from liarsolve.solver.train.floors import Floors
from liarsolve.solver.train.growth import ClosedGrowth, Growth
from liarsolve.solver.train.oracle import Task, oracle
from liarsolve.solver.train.schedule import Schedule
from liarsolve.solver.train.sweeper import ClosedSweeper, Sweeper
from liarsolve.solver.train.training_tree import TrainingTree

# Longer slices waste less on hand-overs, and answer Ctrl-C and limits later.
WORK_SLICE = 10**6  # units of work that take a few milliseconds
SHARED_PACE = WORK_SLICE // 4  # an iteration with less work is not worth a second thread

CURRENT_WEIGHT = 1e-7  # of the current strategy in the average: it serves hands that never came by
SLEEP, WAKING_GAIN = (
    4,
    2e-4,
)  # sleepers are valued this seldom, and must gain this share of the error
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

    def split(self, worthwhile: bool, most: int) -> None: ...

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
        self.closed, self._waking_gain = False, 0.0
        self.pace = 1
        """The work of one iteration that prunes nothing."""
        self._unit = max(self.iterations, 16)  # the iteration whose weight is 1
        sweeps = self.iterations * (self._seats - 1) / (schedule.gamma + 1)
        windfalls, averaged = Windfalls.of(terms.game, terms.dominated), self._weight() * sweeps
        self.training = TrainingTree(game, start, averaged, schedule.optimism, windfalls)
        easing = start.state.get("bar", 1.0)
        self.growth = Growth(game, schedule, hero, terms.floors.room, terms.most_nodes, easing)
        if terms.seed:
            luck = np.random.RandomState(terms.seed)  # whose numbers NumPy never changes
            self.growth.shuffle(luck)
            if not self.iterations:
                self.training.shuffle(luck)
        self._sweeper = sweeper(game, self.training, terms.pool)
        self._workspaces = [new_workspace(game) for _ in range(self._seats)]

    def close(self, schedule: Schedule) -> None:
        """From the next `respond` on, give the hero's exploiter every bid at every iteration."""
        game, terms, hero = self.game, self._terms, self._hero
        assert hero is not None
        self.closed, self.schedule = True, schedule
        self._roles = [schedule.role(seat, hero) for seat in range(self._seats)]
        easing, full = self.growth.easing, self.growth.full
        self.growth = ClosedGrowth(
            game, schedule, hero, terms.floors.room, terms.most_nodes, easing
        )
        self.growth.full = full
        self.training.notes.answers[:] = NONE
        self.training.regrets.branch[:] = NONE
        self._sweeper = ClosedSweeper(hero, game, self.training, terms.pool)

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
        passes["bar"] = (numbers % SLEEP == 0) * self._waking_gain
        visits = self._sweeper.run(passes.ravel())
        self.iterations += count
        self.work += self.pace * visits // (self._seats * len(self.training.nodes))

    def publish(self) -> None:
        """Round the average strategy to the whole parts that are measured and stored."""
        training = self.training
        if self.closed:
            training.tidy(training.used)  # sleepers have woken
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
        if not self.closed:
            notes.answers[:used] = NONE
        if steers:
            notes.gains[:used], notes.deters[:used] = 0, np.inf
            notes.idle[nodes] += np.isin((training.outline.depth[nodes] - 1) % self._seats, seats)
        jobs, scale, walk = [], error or 0.0, closed_oracle if self.closed else oracle
        closing = self._hero if self.closed and self._hero is not None else NONE
        for seat in seats:
            work, role = self._workspaces[seat], self._roles[seat]
            work.meter[WORK] = 0
            task = Task(
                seat=seat,
                menu=menus[seat],
                steers=steers,
                response_weight=role.response_weight,
                used=role.used * scale,
                windfalls=training.regrets.windfalls,
                hero=closing,
                bar=role.threshold * self.growth.easing * scale,
            )
            jobs.append(partial(walk, self.game, training.tree, notes, work, task))
        # In a closed game the hero's walk reads the answers that its exploiter's then changes.
        values = self._terms.pool.run(jobs, together=self.pace > SHARED_PACE and not self.closed)
        spent = [int(work.meter[WORK]) for work in self._workspaces]
        self.work += sum(spent[seat] for seat in seats) + WORK_SLICE // 10
        self.pace = sum(spent) // 3 + 1
        return np.array(values)

    def grow(self, error: float, barred: int | None = None) -> None:
        """Add and drop what `respond` noted, but give the seat `barred` nothing new."""
        training, floors = self.training, self._terms.floors
        self.growth.review(self.rounds, error)
        passing = child_for(training.tree, ROOT, floors.passing_bid(self.floor, self._hero))
        self.growth.grow_and_prune(training, error, barred, passing)
        self._waking_gain = WAKING_GAIN * error
        # Each lower floor shows that low bids are needed, and the fee would only bias the value.
        fees = floors.room * min(error, FEE_ERROR) * 0.5**self.floor
        training.regrets.fees[:] = np.outer([role.fee for role in self._roles], fees)[..., None]
        self._sweeper.split(self.pace > SHARED_PACE, self._terms.most_nodes)

    def deal(self, seat: int, prior: Array) -> None:
        """From now on, give the seat its hands with these chances."""
        for work in *self._workspaces, *self._sweeper.workspaces:
            work.reach[seat], work.tallied[:] = prior, 0

    def snapshot(self) -> Snapshot:
        """The strategy as it was last published and answered, and what it takes to go on."""
        state = {"iterations": self.iterations, "floor": self.floor, "bar": self.growth.easing}
        training, nodes = self.training, self.training.nodes
        tree, weights, answers = training.tree, training.notes.weights, training.notes.answers
        if self.closed and self._hero is not None:
            turns = training.turns(1 - self._hero)
            plan, nodes = without_borrowers(Plan(tree, weights, answers), nodes, turns)
        else:
            plan = Plan(packed(tree, nodes), weights[nodes], answers[nodes])
        return Snapshot(plan, training.regret_scale[nodes], state)

    def _weight(self) -> float:
        return float((max(self.iterations, 1) / self._unit) ** self.schedule.gamma)
