"""The outer loop: train, compare bounds, lower the floors, and decide when to stop.

With two players each side's guarantee stands alone, so each has a trainer and a core of its own.
They meet at fixed amounts of work, never at fixed times, which keeps the result reproducible.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

import numpy as np

from liarsolve.solver.certificate import Certificate, certify
from liarsolve.solver.crew import Crew
from liarsolve.solver.floors import steps_down
from liarsolve.solver.game import Game
from liarsolve.solver.plan import Plan
from liarsolve.solver.snapshot import Policies, Snapshot, planted
from liarsolve.solver.store import bytes_per_node
from liarsolve.solver.trainer import BRIEF, Trainer
from liarsolve.solver.tree import NONE

StopReason: TypeAlias = Literal["target", "time", "iterations", "memory", "stalled", "interrupted"]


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
        self._game, self._limits, self._began = game, limits, time.monotonic()
        self._stopping = False
        self._steps_down = steps_down(game)
        heroes = [0, 1] if len(game.widths) == 2 else [None]
        start = start or [self._seed(locks)] * len(heroes)
        most = int(min(limits.memory / bytes_per_node(game) / len(heroes), 2**31))
        self._crews = [Crew(limits.threads), *(Crew(limits.threads // len(heroes)) for _ in heroes)]
        self._trainers = [
            Trainer(game, hero, self._steps_down, snapshot, most, crew)
            for hero, snapshot, crew in zip(heroes, start, self._crews[1:], strict=True)
        ]
        last = max(snapshot.iterations for snapshot in start) + limits.iterations
        self._steps = [trainer.steps(last) for trainer in self._trainers]
        self._lowered = 0

    def run(self, watch: Callable[[Progress], None] = lambda _: None) -> Outcome:
        """Train until a limit is met or Ctrl-C is pressed, and certify the best strategies seen."""
        with ExitStack() as stack:
            for crew in reversed(self._crews):
                stack.callback(crew.dismiss)
            try:
                for steps in self._steps:
                    next(steps)
                for reason in self._train(watch):
                    outcome = self.outcome(reason)
                    if (
                        reason != "target"
                        or outcome.certificate.exploitability <= self._limits.target
                    ):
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
        plans = seat_plans(snapshots, len(self._game.widths))
        large = self._trainers[0].pace > BRIEF // 4
        certificate = certify(self._game, plans, self._crews[0] if large else None)
        return Outcome(snapshots, certificate, reason, self._progress().iterations)

    def _train(self, watch: Callable[[Progress], None]) -> Iterator[StopReason]:
        """Yield whenever there is a reason to stop."""
        limits, trainers = self._limits, self._trainers
        mark, record, record_mark = 0, math.inf, 0
        going = [True]
        while True:
            now = self._progress()
            watch(now)
            if now.exploitability < 0.95 * record:
                record, record_mark = now.exploitability, mark
            if now.exploitability <= limits.target:
                yield "target"
            if not any(going):
                yield "iterations"
            if now.seconds >= limits.seconds:
                yield "time"
            if mark > 4 * record_mark + 1000 * BRIEF:
                yield "memory" if any(trainer.full for trainer in trainers) else "stalled"
            self._steer(now.exploitability)
            pace = max(trainer.pace for trainer in trainers)
            mark += min(max(13 * pace, mark // 50), max(100 * BRIEF, pace))
            jobs = [partial(self._advance, side, mark) for side in range(len(trainers))]
            going = self._crews[0].run(jobs, together=pace > BRIEF // 30)

    def _advance(self, side: int, mark: int) -> bool:
        """Run a trainer up to this much work. False once it has used all its iterations."""
        deadline = self._began + self._limits.seconds
        while self._trainers[side].work < mark and time.monotonic() < deadline:
            if self._stopping or next(self._steps[side], "done"):
                return False
        return True

    def _steer(self, error: float) -> None:
        trainers = self._trainers
        rounds = min(trainer.rounds for trainer in trainers)
        if rounds < self._lowered + 10 or trainers[0].floor >= self._steps_down.max():
            return
        if len(trainers) == 2:
            middles = [(t.within[0] - t.within[1]) / 2 for t in trainers]
            lower = (
                middles[1] - middles[0] > max(error, 1.2 * self._limits.target)
                and max(t.gap for t in trainers) < 0.5 * error
            )
        else:
            lower = trainers[0].gap < 0.5 * error
        if lower:
            self._lowered = rounds
            for trainer in trainers:
                trainer.lower_floor()

    def _progress(self) -> Progress:
        trainers = self._trainers
        bounds = [trainer.bound for trainer in trainers]
        return Progress(
            seconds=time.monotonic() - self._began,
            iterations=max(trainer.iterations for trainer in trainers),
            nodes=sum(len(trainer.store.nodes) for trainer in trainers),
            exploitability=max(sum(bounds) / len(bounds), 0.0),
            bounds=(-bounds[0], bounds[1]) if len(bounds) == 2 else None,
        )

    def _seed(self, locks: Policies | None) -> Snapshot:
        game = self._game
        if locks or game.standing != NONE:
            return planted(game, locks or {}, locked=bool(locks))
        openings = np.flatnonzero(game.legal[0, NONE])
        policy = np.zeros((game.legal.shape[2], game.priors.shape[1]))
        policy[openings[self._steps_down[openings].argmin()]] = 1
        return planted(game, {(): policy}, locked=False)
