"""What a trainer is, and the loop that runs any of them in short steps.

There are four: `DuelTrainer` for one of two seats, `CompanyTrainer` for three or more,
`WholeTreeTrainer` for a tiny round, and `CounterTrainer` against a model of the opponent.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np

from liarsolve.arrays import Float64
from liarsolve.solver.certify.best_response import best_response
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.snapshot import Snapshot
from liarsolve.solver.train.learner import WORK_SLICE, Learner

LONGEST_ROUND = 200  # iterations: fewer best responses, or quicker growth

Keep: TypeAlias = Callable[[Float64], None]
"""Takes what each seat's best response gets, while the learner's snapshot is that strategy."""


class Trainer(Protocol):
    """The choices that differ between trainers. Their CFR is the same."""

    learner: Learner
    exploiters: list[int]
    """The seats whose best responses measure the strategy."""

    def measure(self, keep: Keep) -> None:
        """Run best responses to the published strategy. Tell `keep` of those with every bid."""

    def grow(self) -> None:
        """Change the tree, by what `measure` found."""

    def review(self, error: float, bound: float) -> None:
        """Take in the error of the whole solve and its own best bound. It may lower its floor."""


@dataclass(frozen=True)
class Report:
    """Where training stands. Its figures are float32 estimates."""

    best: Snapshot  # the least exploitable strategy so far
    responses: Float64  # [seat]: what a best response gets against that
    bound: float  # their mean over the seats that exploit it
    floor: int
    iterations: int
    rounds: int
    nodes: int
    work: int
    pace: int  # the work of one iteration that prunes nothing
    cramped: bool  # whether the limit on nodes ever held the tree back
    finished: bool  # whether it has used all its iterations


class _Best:
    """The least exploitable strategy that a trainer has published."""

    def __init__(self, game: Game, trainer: Trainer, start: Snapshot) -> None:
        self._trainer = trainer
        self.snapshot, self.responses = start, np.full(len(game.widths), np.inf)
        if trainer.learner.iterations or start.node_state.any():
            for seat in trainer.exploiters:
                self.responses[seat] = best_response(game, start.plan, seat)

    @property
    def bound(self) -> float:
        return float(self.responses[self._trainer.exploiters].mean())

    def keep(self, responses: Float64) -> None:
        if responses[self._trainer.exploiters].mean() < self.bound:
            self.snapshot, self.responses = self._trainer.learner.snapshot(), responses


class Training:
    """Runs a trainer from `start`, up to the iteration `last`."""

    def __init__(self, game: Game, trainer: Trainer, start: Snapshot, last: float) -> None:
        self._trainer, self._best = trainer, _Best(game, trainer, start)
        self._steps, self._finished = in_steps(trainer, self._best.keep, last), False

    def begin(self) -> Report:
        """Take the first steps, so that even the shortest solve has a strategy."""
        for _ in range(2):
            next(self._steps, None)
        return self.report()

    def train(self, work: int, error: float, go_on: Callable[[], bool]) -> Report:
        """Train until `work` is done in all. `error` is that of the whole solve."""
        self._trainer.review(error, self._best.bound)
        while self._trainer.learner.work < work and not self._finished and go_on():
            self._finished = next(self._steps, True) is True
        return self.report()

    def report(self) -> Report:
        learner = self._trainer.learner
        return Report(
            best=self._best.snapshot,
            responses=self._best.responses,
            bound=self._best.bound,
            floor=learner.floor,
            iterations=learner.iterations,
            rounds=learner.rounds,
            nodes=len(learner.training.nodes),
            work=learner.work,
            pace=learner.pace,
            cramped=learner.growth.full,
            finished=self._finished,
        )


def in_steps(trainer: Trainer, keep: Keep, last: float) -> Iterator[None]:
    """Rounds of measuring, growing and iterating, with a pause after each short step.

    Nothing depends on when the loop ends, so a longer run sees every strategy of a shorter one.
    """
    learner = trainer.learner
    while True:
        learner.publish()
        trainer.measure(keep)
        yield
        trainer.grow()
        learner.rounds += 1
        stretched = min(int(learner.schedule.stretch * learner.iterations), LONGEST_ROUND)
        due = learner.iterations + max(learner.schedule.every, stretched)
        while learner.iterations < due:
            if learner.iterations >= last:
                return
            left = min(due, last) - learner.iterations
            learner.iterate(int(min(WORK_SLICE // learner.pace + 1, left)))
            yield
