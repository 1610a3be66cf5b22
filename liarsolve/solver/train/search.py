"""The outer loop: train, compare bounds, lower the floors, and decide when to stop.

With two players each side's guarantee stands alone, so each has a trainer and a core of its own.
They meet at fixed amounts of work, never at fixed times, which keeps the result reproducible.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

from liarsolve.jit.compiling import clock
from liarsolve.solver.certify.certificate import Certificate, certify
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.snapshot import Policies, Snapshot, planted, seat_plans, whole_tree
from liarsolve.solver.model.tree import NONE
from liarsolve.solver.train import tuning
from liarsolve.solver.train.floor_policy import FloorPolicy
from liarsolve.solver.train.floors import Floors
from liarsolve.solver.train.patience import Patience
from liarsolve.solver.train.small_cfr import is_small
from liarsolve.solver.train.thread_pool import ThreadPool
from liarsolve.solver.train.trainer import Report, Terms, Trainer
from liarsolve.solver.train.training_tree import bytes_per_node

StopReason: TypeAlias = Literal[
    "target", "time", "iterations", "memory", "stalled", "interrupted", "given"
]
Finish: TypeAlias = Callable[[tuple[Snapshot, ...], Callable[[], bool]], tuple[Snapshot, ...]]
"""Changes the best strategies before they are certified, for as long as it is told to go on."""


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
    cramped: bool = False  # whether a limit on memory or time held it back


class Search:
    """One solve. It goes on from `start` if given, or else from a tree that holds only `locks`."""

    def __init__(
        self,
        game: Game,
        limits: Limits,
        *,
        start: Sequence[Snapshot] = (),
        locks: Policies | None = None,
        seed: int = 0,
        finish: Finish = lambda snapshots, _: snapshots,
    ) -> None:
        self._game, self._limits, self._began = game, limits, clock()
        self._finish, self._stopping = finish, False
        self._last_reports: list[Report] = []
        floors, heroes = Floors(game), _heroes(game, start, locks)
        start = start[: len(heroes)] or [_first_tree(game, floors, hero, locks) for hero in heroes]
        most = int(min(limits.memory / bytes_per_node(game) / len(heroes), 2**31))
        self._pools = [
            ThreadPool(limits.threads),
            *(ThreadPool(limits.threads // len(heroes)) for _ in heroes),
        ]
        last = max(snapshot.iterations for snapshot in start) + limits.iterations
        self._trainers = [
            Trainer(game, hero, floors, snapshot, Terms(limits.target, last, most, seed), pool)
            for hero, snapshot, pool in zip(heroes, start, self._pools[1:], strict=True)
        ]
        self._floor_policies = [
            FloorPolicy(floors.lowest, limits.target, shared=hero is None) for hero in heroes
        ]

    def run(self, watch: Callable[[Progress], None] = lambda _: None) -> Outcome:
        """Train until a limit is met or Ctrl-C is pressed, and certify the best strategies seen."""
        with ExitStack() as stack:
            for pool in reversed(self._pools):
                stack.callback(pool.dismiss)
            try:
                reason = self._train(watch)
                self._retire()
                return self.outcome(reason)
            except (KeyboardInterrupt, MemoryError) as stop:
                self._retire()
                if any(math.isinf(report.bound) for report in self._reports()):
                    raise  # still compiling: there is nothing to keep
                return self.outcome("memory" if isinstance(stop, MemoryError) else "interrupted")
            finally:
                self._stopping = True

    def outcome(self, reason: StopReason) -> Outcome:
        """The best strategies so far, certified."""
        reports = self._reports()
        due = self._began + (1 + tuning.MEND_OVERTIME) * self._limits.seconds
        if reason == "interrupted":
            due = min(due, clock() + 1)
        snapshots = self._finish(self._best(), lambda: clock() < due)
        certificate = self._certify(snapshots)
        iterations = max(report.iterations for report in reports)
        cramped = any(report.cramped for report in reports) or clock() >= due
        return Outcome(snapshots, certificate, reason, iterations, cramped)

    def _reports(self) -> list[Report]:
        return [trainer.report() for trainer in self._trainers] or self._last_reports

    def _best(self) -> tuple[Snapshot, ...]:
        reports = self._reports()
        return (reports[0].best, reports[-1].best)[: 2 if len(self._game.widths) == 2 else 1]

    def _certify(self, snapshots: Sequence[Snapshot]) -> Certificate:
        large = any(report.pace > tuning.SHARED_PACE for report in self._reports())
        run = partial(self._pools[0].run, together=large)
        return certify(self._game, seat_plans(snapshots, len(self._game.widths)), run)

    def _retire(self) -> None:
        """Let go of the training tables, whose memory the finish needs."""
        self._last_reports += [trainer.retire() for trainer in self._trainers]
        self._stopping, self._trainers = True, []

    def _meets_target(self, error: float) -> bool:
        """Whether the certificate will, given this float32 estimate of it."""
        target = self._limits.target
        if error <= target < error + tuning.ESTIMATE_ERROR:
            error = self._certify(self._best()).exploitability
        return error <= target

    def _train(self, watch: Callable[[Progress], None]) -> StopReason:
        reports = [trainer.begin() for trainer in self._trainers]
        work, patience = 0, Patience()
        while True:
            now = self._progress(reports)
            watch(now)
            error, rounds = now.exploitability, reports[0].rounds
            patience.note(error, work, rounds)
            if self._meets_target(error):
                return "target"
            if any(report.finished for report in reports):
                return "iterations"
            if now.seconds >= self._limits.seconds:
                return "time"
            if patience.is_spent(work, rounds):
                return "memory" if any(report.cramped for report in reports) else "stalled"

            work, jobs = _next_meeting(reports, work), []
            sides = zip(self._trainers, self._floor_policies, reports, strict=True)
            for trainer, policy, report in sides:
                floor = policy.floor(report, error)
                if floor != report.floor:
                    patience.renew()
                jobs.append(partial(trainer.train, work, error, floor, self._may_go_on))
            large = any(report.pace > tuning.PAIRED_PACE for report in reports)
            reports = self._pools[0].run(jobs, together=large)

    def _may_go_on(self) -> bool:
        return not self._stopping and clock() < self._began + self._limits.seconds

    def _progress(self, reports: Sequence[Report]) -> Progress:
        low, high = -float(reports[0].responses[1]), float(reports[-1].responses[0])
        return Progress(
            seconds=clock() - self._began,
            iterations=max(report.iterations for report in reports),
            nodes=sum(report.nodes for report in reports),
            exploitability=max(sum(report.bound for report in reports) / len(reports), 0.0),
            bounds=(low, high) if len(self._game.widths) == 2 else None,
        )


def _next_meeting(reports: Sequence[Report], work: int) -> int:
    """The work at which the trainers report again. Each meeting leaves a core waiting a little."""
    if len(reports) == 1:
        return reports[0].work + 1
    pace = max(report.pace for report in reports)
    stride = max(tuning.MEETING_ITERATIONS * pace, work // tuning.MEETING_SHARE)
    return work + min(stride, max(tuning.MEETING_WORK, pace))


def _heroes(game: Game, start: Sequence[Snapshot], locks: Policies | None) -> list[int | None]:
    """Whose strategy each tree trains. None stands for every seat's."""
    if len(game.widths) > 2:
        return [None]
    if not is_small(game) or locks:
        return [0, 1]
    # The small sweep cannot grow a tree, so it resumes only a whole one.
    trees = (snapshot.plan.tree for snapshot in start)
    whole = all(
        len(t.parent) == len(whole_tree(game).regret_scale) and not t.lock.any() for t in trees
    )
    return [None] if whole else [0, 1]


def _first_tree(game: Game, floors: Floors, hero: int | None, locks: Policies | None) -> Snapshot:
    if locks or game.standing != NONE:
        return planted(game, locks or {}, locked=bool(locks))
    return whole_tree(game) if hero is None and is_small(game) else floors.first_tree(hero)
