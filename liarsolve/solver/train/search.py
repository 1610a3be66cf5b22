"""The outer loop: train, compare bounds, lower the floors, and decide when to stop.

With two players each side's guarantee stands alone, so each has a trainer and a core of its own.
They meet at fixed amounts of work, never at fixed times, which keeps the result reproducible.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

from liarsolve.jit.compiling import clock
from liarsolve.solver.certify.certificate import Certificate, certify
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.snapshot import Policies, Snapshot, planted, whole_tree
from liarsolve.solver.model.tree import NONE
from liarsolve.solver.train.floor_policy import FloorPolicy
from liarsolve.solver.train.floors import Floors
from liarsolve.solver.train.small_cfr import is_small
from liarsolve.solver.train.thread_pool import ThreadPool
from liarsolve.solver.train.trainer import WORK_SLICE, Trainer
from liarsolve.solver.train.training_tree import bytes_per_node

StopReason: TypeAlias = Literal[
    "target", "time", "iterations", "memory", "stalled", "interrupted", "given"
]


@dataclass(frozen=True)
class Limits:
    target: float
    seconds: float = math.inf
    iterations: float = math.inf
    memory: float = math.inf
    threads: int = 1


@dataclass(frozen=True)
class Progress:
    """Where a running solve stands. The figures are its float32 estimates."""

    seconds: float
    iterations: int
    nodes: int
    exploitability: float
    bounds: tuple[float, float] | None


@dataclass(frozen=True)
class Outcome:
    snapshots: tuple[Snapshot, ...]  # one for each of two seats, or one for all of more
    certificate: Certificate
    stop_reason: StopReason
    iterations: int
    cramped: bool = False  # whether the limit on memory ever held a tree back


def seat_plans(snapshots: Sequence[Snapshot], seats: int) -> tuple[Plan, ...]:
    """The plan that each seat follows."""
    return tuple(snapshots[seat % len(snapshots)].plan for seat in range(seats))


class Search:
    """One solve. It goes on from `start` if given, or else from a tree that holds only `locks`."""

    def __init__(
        self,
        game: Game,
        limits: Limits,
        *,
        start: Sequence[Snapshot] = (),
        locks: Policies | None = None,
    ) -> None:
        self._game, self._limits, self._began = game, limits, clock()
        self._stopping = False
        floors, heroes = Floors(game), _heroes(game, start, locks)
        start = start[: len(heroes)] or [_seed(game, floors, hero, locks) for hero in heroes]
        most = int(min(limits.memory / bytes_per_node(game) / len(heroes), 2**31))
        self._pools = [
            ThreadPool(limits.threads),
            *(ThreadPool(limits.threads // len(heroes)) for _ in heroes),
        ]
        self._trainers = [
            Trainer(game, hero, floors, snapshot, most, pool)
            for hero, snapshot, pool in zip(heroes, start, self._pools[1:], strict=True)
        ]
        last = max(snapshot.iterations for snapshot in start) + limits.iterations
        self._steps = [trainer.steps(last, limits.target) for trainer in self._trainers]
        self._stewards = [FloorPolicy(floors, trainer, limits.target) for trainer in self._trainers]

    def run(self, watch: Callable[[Progress], None] = lambda _: None) -> Outcome:
        """Train until a limit is met or Ctrl-C is pressed, and certify the best strategies seen."""
        with ExitStack() as stack:
            for pool in reversed(self._pools):
                stack.callback(pool.dismiss)
            try:
                for steps in self._steps * 2:  # even the shortest solve has a strategy
                    next(steps, None)
                for reason in self._train(watch):
                    outcome = self.outcome(reason)
                    met = outcome.certificate.exploitability <= self._limits.target
                    if met or reason != "target":  # or else float32 was a shade too hopeful
                        break
            except KeyboardInterrupt:
                self._stopping = True
                if any(math.isinf(trainer.bound) for trainer in self._trainers):
                    raise  # still compiling: there is nothing to keep
                outcome = self.outcome("interrupted")
            finally:
                self._stopping = True
        return outcome

    def outcome(self, reason: StopReason) -> Outcome:
        """The best strategies so far, certified."""
        snapshots = tuple(trainer.best for trainer in self._trainers)
        if len(self._game.widths) == 2:
            snapshots = snapshots[0], snapshots[-1]
        plans = seat_plans(snapshots, len(self._game.widths))
        large = any(trainer.large for trainer in self._trainers)
        certificate = certify(self._game, plans, self._pools[0] if large else None)
        return Outcome(snapshots, certificate, reason, self._progress().iterations, self._cramped)

    @property
    def _cramped(self) -> bool:
        return any(trainer.growth.full for trainer in self._trainers)

    def _train(self, watch: Callable[[Progress], None]) -> Iterator[StopReason]:
        """Yield whenever there is a reason to stop."""
        limits, trainers = self._limits, self._trainers
        mark, record, stall = 0, math.inf, (0, 0)
        going = [True]
        while True:
            now = self._progress()
            watch(now)
            if now.exploitability < 0.95 * record:
                record = now.exploitability
                # Give up once the work has tripled, over many rounds, without another such step.
                stall = 3 * mark + 300 * WORK_SLICE, trainers[0].rounds + 60
            if now.exploitability <= limits.target:
                yield "target"
            if not all(going):
                yield "iterations"
            if now.seconds >= limits.seconds:
                yield "time"
            if mark > stall[0] and trainers[0].rounds > stall[1]:
                yield "memory" if self._cramped else "stalled"
            for trainer, steward in zip(trainers, self._stewards, strict=True):
                trainer.error = now.exploitability
                if steward.steer():
                    record = math.inf
            pace = max(trainer.pace for trainer in trainers)
            if len(trainers) == 1:
                mark = trainers[0].work + 1
            else:  # each meeting leaves one core waiting a little
                mark += min(max(13 * pace, mark // 50), max(100 * WORK_SLICE, pace))
            jobs = [partial(self._advance, side, mark) for side in range(len(trainers))]
            going = self._pools[0].run(jobs, together=pace > WORK_SLICE // 30)

    def _advance(self, side: int, mark: int) -> bool:
        """Run a trainer up to this much work. False once it has used all its iterations."""
        deadline = self._began + self._limits.seconds
        while self._trainers[side].work < mark and clock() < deadline:
            if self._stopping or next(self._steps[side], "done"):
                return False
        return True

    def _progress(self) -> Progress:
        trainers = self._trainers
        bounds = [trainer.bound for trainer in trainers]
        low, high = -float(trainers[0].responses[1]), float(trainers[-1].responses[0])
        return Progress(
            seconds=clock() - self._began,
            iterations=max(trainer.iterations for trainer in trainers),
            nodes=sum(len(trainer.training.nodes) for trainer in trainers),
            exploitability=max(sum(bounds) / len(bounds), 0.0),
            bounds=(low, high) if len(self._game.widths) == 2 else None,
        )


def _heroes(game: Game, start: Sequence[Snapshot], locks: Policies | None) -> list[int | None]:
    """Whose strategy each tree trains. None stands for every seat's."""
    if len(game.widths) > 2:
        return [None]
    if not is_small(game) or locks:
        return [0, 1]
    # The narrow sweep cannot grow a tree, so it resumes only a whole one.
    trees = (snapshot.plan.tree for snapshot in start)
    whole = all(
        len(t.parent) == len(whole_tree(game).regret_scale) and not t.lock.any() for t in trees
    )
    return [None] if whole else [0, 1]


def _seed(game: Game, floors: Floors, hero: int | None, locks: Policies | None) -> Snapshot:
    if locks or game.standing != NONE:
        return planted(game, locks or {}, locked=bool(locks))
    return whole_tree(game) if hero is None and is_small(game) else floors.seed(hero)
