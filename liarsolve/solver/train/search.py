"""The outer loop: choose the trainers, compare their bounds, and decide when to stop.

With two players each side's guarantee stands alone, so each has a trainer and a core of its own.
They meet at fixed amounts of work, never at fixed times, which keeps the result reproducible.
"""

import math
import operator
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from liarsolve.jit.compiling import clock
from liarsolve.jit.thread_pool import ThreadPool
from liarsolve.solver.certify.certificate import Certificate, certify
from liarsolve.solver.limits import Limits, Progress, StopReason
from liarsolve.solver.model.dominated import UNCHECKED, Dominated
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.snapshot import (
    Policies,
    Snapshot,
    overruled,
    planted,
    seat_plans,
    whole_tree,
)
from liarsolve.solver.model.tree import NONE
from liarsolve.solver.train.company import CompanyTrainer
from liarsolve.solver.train.duel import DuelTrainer
from liarsolve.solver.train.floors import Floors
from liarsolve.solver.train.learner import SHARED_PACE, WORK_SLICE, Terms
from liarsolve.solver.train.patience import Patience
from liarsolve.solver.train.trainer import Report, Trainer, Training
from liarsolve.solver.train.training_tree import bytes_per_node
from liarsolve.solver.train.whole_tree import WholeTreeTrainer, is_small

PAIRED_PACE = WORK_SLICE // 30  # an iteration with less work is not worth a thread for each seat
MEETING_ITERATIONS = 13  # two trainers meet this often: fresher errors, or fewer idle waits ...
MEETING_SHARE = 50  # ... or later after one such part of the work so far ...
MEETING_WORK = 100 * WORK_SLICE  # ... but within this
ESTIMATE_ERROR = 1e-5  # far more than float32 is off by; any nearer the target, certify to be sure
FINISH_OVERTIME = 0.25  # the share of a time limit by which the finish may overrun it

Finish: TypeAlias = Callable[[tuple[Snapshot, ...], Callable[[], bool]], tuple[Snapshot, ...]]
"""Changes the best strategies before they are certified, for as long as it is told to go on."""


@dataclass(frozen=True)
class Outcome:
    snapshots: tuple[Snapshot, ...]  # one for each of two seats, or one for all of more
    certificate: Certificate
    stop_reason: StopReason
    iterations: int
    cramped: bool = False  # whether a limit on memory or time held it back


class Search:
    """One solve. It goes on from `start` if given, or else from a tree that holds only `locks`.

    The finished plans make none of the `dominated` moves.
    """

    def __init__(
        self,
        game: Game,
        limits: Limits,
        *,
        start: Sequence[Snapshot] = (),
        locks: Policies | None = None,
        seed: int = 0,
        dominated: Dominated = UNCHECKED,
        finish: Finish = lambda snapshots, _: snapshots,
    ) -> None:
        self._game, self._limits, self._began = game, limits, clock()
        self._finish, self._dominated, self._stopping = finish, dominated, False
        self._checked: tuple[Snapshot, ...] = ()  # the last strategies that were held to the target
        self._last_reports: list[Report] = []
        floors, heroes = Floors(game), _heroes(game, start, locks)
        start = start[: len(heroes)] or [_first_tree(game, floors, hero, locks) for hero in heroes]
        most = int(min(limits.memory / bytes_per_node(game) / len(heroes), 2**31))
        self._pools = [
            ThreadPool(limits.threads),
            *(ThreadPool(limits.threads // len(heroes)) for _ in heroes),
        ]
        trainers = [
            _trainer(
                Terms(game, floors, limits.target, most, pool, seed, dominated), hero, snapshot
            )
            for hero, snapshot, pool in zip(heroes, start, self._pools[1:], strict=True)
        ]
        last = max(trainer.learner.iterations for trainer in trainers) + limits.iterations
        self._trainings = [
            Training(game, trainer, snapshot, last)
            for trainer, snapshot in zip(trainers, start, strict=True)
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
        due = self._began + (1 + FINISH_OVERTIME) * self._limits.seconds
        if reason == "interrupted":
            due = min(due, clock() + 1)
        snapshots = overruled(self._finish(self._best(), lambda: clock() < due), self._dominated)
        certificate = self._certify(snapshots)
        if reason == "target" and certificate.exploitability > self._limits.target:
            snapshots = overruled(self._best(), self._dominated)  # which did meet it
            certificate = self._certify(snapshots)
        iterations = max(report.iterations for report in reports)
        cramped = any(report.cramped for report in reports) or clock() >= due
        return Outcome(snapshots, certificate, reason, iterations, cramped)

    def _reports(self) -> list[Report]:
        return [training.report() for training in self._trainings] or self._last_reports

    def _best(self) -> tuple[Snapshot, ...]:
        reports = self._reports()
        if len(self._game.widths) > 2:
            return (reports[0].best,)
        return reports[0].best, reports[-1].best  # the same twice, if one tree holds both seats

    def _certify(self, snapshots: Sequence[Snapshot]) -> Certificate:
        large = any(report.pace > SHARED_PACE for report in self._reports())
        run = partial(self._pools[0].run, together=large)
        return certify(self._game, seat_plans(snapshots, len(self._game.widths)), run)

    def _retire(self) -> None:
        """Let go of the training tables, whose memory the finish needs."""
        self._last_reports = self._reports()
        self._stopping, self._trainings = True, []

    def _meets_target(self, error: float) -> bool:
        """Whether the certificate will, given this float32 estimate of it.

        To overrule a dominated move can help a third seat, but never the other of two.
        """
        target, best = self._limits.target, self._best()
        if error > target or (len(self._game.widths) == 2 and error + ESTIMATE_ERROR <= target):
            return error <= target
        if self._checked and all(map(operator.is_, best, self._checked)):
            return False
        self._checked = best
        return self._certify(overruled(best, self._dominated)).exploitability <= target

    def _train(self, watch: Callable[[Progress], None]) -> StopReason:
        reports = [training.begin() for training in self._trainings]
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

            work, floors = _next_meeting(reports, work), [report.floor for report in reports]
            jobs = [partial(one.train, work, error, self._may_go_on) for one in self._trainings]
            large = any(report.pace > PAIRED_PACE for report in reports)
            reports = self._pools[0].run(jobs, together=large)
            if floors != [report.floor for report in reports]:
                patience.renew()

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
    stride = max(MEETING_ITERATIONS * pace, work // MEETING_SHARE)
    return work + min(stride, max(MEETING_WORK, pace))


def _heroes(game: Game, start: Sequence[Snapshot], locks: Policies | None) -> list[int | None]:
    """Whose strategy each tree trains. None stands for every seat's."""
    if len(game.widths) > 2:
        return [None]
    if not is_small(game) or locks:
        return [0, 1]
    # The small sweep cannot grow a tree, so it resumes only a whole one.
    trees = (snapshot.plan.tree for snapshot in start)
    whole = all(len(t.parent) == whole_tree(game).nodes and not t.lock.any() for t in trees)
    return [None] if whole else [0, 1]


def _trainer(terms: Terms, hero: int | None, start: Snapshot) -> Trainer:
    if hero is not None:
        return DuelTrainer(terms, hero, start)
    if len(terms.game.widths) > 2:
        return CompanyTrainer(terms, start)
    return WholeTreeTrainer(terms, start)


def _first_tree(game: Game, floors: Floors, hero: int | None, locks: Policies | None) -> Snapshot:
    if locks or game.standing != NONE:
        return planted(game, locks or {}, locked=bool(locks))
    return whole_tree(game) if hero is None and is_small(game) else floors.first_tree(hero)
