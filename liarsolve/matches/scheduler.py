"""Handing a match's jobs to an executor as they become ready, and keeping each result at once."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent import futures
from contextlib import ExitStack
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from typing import TypeAlias

from liarsolve.errors import FileError, LiarsolveError, WorkerError
from liarsolve.game import Rules
from liarsolve.game.notation import show_dice
from liarsolve.jit.compiling import clock
from liarsolve.machine import available_cores
from liarsolve.matches.backward import Component, Steps, components, settle
from liarsolve.matches.directory import Directory, Memory, Record
from liarsolve.matches.figures import Figures
from liarsolve.matches.job import Job, work
from liarsolve.matches.positions import Position
from liarsolve.matches.progress import Forecast, MatchProgress
from liarsolve.matches.settings import Settings
from liarsolve.matches.stakes import stakes_of
from liarsolve.solutions import cache
from liarsolve.solutions.solution import Solution

_Future: TypeAlias = futures.Future[tuple[Figures, Solution | None]]


@dataclass(eq=False)
class _Batch:
    """The jobs that a component is waiting for."""

    component: Component
    steps: Steps
    results: dict[Job, Figures | None]


@dataclass
class Scheduler:
    """Solves positions into `known`. With no executor it runs threads of its own."""

    rules: Rules
    settings: Settings
    store: Directory | Memory
    known: dict[Position, Figures]
    executor: futures.Executor | None = None
    deadline: float = math.inf
    """On the monotonic clock. Past it, `run` raises TimeoutError."""
    _spans: list[tuple[float, float]] = field(default_factory=list)
    _waiting: deque[tuple[_Batch, Job]] = field(default_factory=deque)
    _running: dict[_Future, tuple[_Batch, Job, Solution | None, float]] = field(
        default_factory=dict
    )
    _finished: list[Component] = field(default_factory=list)
    _worked: set[Component] = field(default_factory=set)  # not merely read from the store
    _stop: threading.Event = field(default_factory=threading.Event)

    def run(
        self, graph: dict[Position, set[Position]], show: Callable[[MatchProgress], None]
    ) -> float:
        """Solve the graph's positions. Returns the wall time, with that of earlier runs."""
        order = TopologicalSorter(components(graph))
        order.prepare()
        with ExitStack() as stack:
            cores = self.settings.threads or available_cores()
            pool = self.executor or stack.enter_context(futures.ThreadPoolExecutor(cores))
            stack.callback(self._dismiss)
            done, forecast = 0, Forecast((position.dice for position in graph), clock())
            while order.is_active():
                for component in sorted(order.get_ready(), key=str):
                    steps = settle(self.rules, component, self.settings, self.known)
                    self._queue(component, steps, next(steps))
                self._hand_out(pool, cores, len(graph))
                now = tuple(show_dice(job.dice) for _, job, *_ in self._running.values())
                left = forecast.seconds_left(clock())
                show(MatchProgress(done, len(graph), len(self._spans), now, left))
                if not self._finished:
                    self._collect()
                for component in self._finished:
                    cups = (position.dice for position in component)
                    forecast.finish(cups, clock(), solved=component in self._worked)
                done += sum(map(len, self._finished))
                order.done(*self._finished)
                self._finished.clear()
            show(MatchProgress(done, len(graph), len(self._spans), ()))
        return _length(self._spans)

    def _queue(self, component: Component, steps: Steps, jobs: list[Job]) -> None:
        batch = _Batch(component, steps, dict.fromkeys(jobs))
        self._waiting.extend((batch, job) for job in jobs)

    def _hand_out(self, pool: futures.Executor, cores: int, positions: int) -> None:
        workers = getattr(pool, "_max_workers", None)  # a pool on this machine, not a cluster
        rounds = workers and min(workers, positions)
        while self._waiting:
            batch, job = self._waiting.popleft()
            if record := self.store.record(job):
                self._accept(batch, job, record)
                continue
            earlier = self._earlier(job)
            try:
                if self.executor:
                    future = pool.submit(work, job, earlier, self.settings.threads or 1, rounds)
                else:
                    # Two positions use two cores better than one does, unless it is all there is.
                    alone = not (self._waiting or self._running or self._finished)
                    shares = (cores, 1) if alone else (1, rounds)
                    future = pool.submit(work, job, earlier, *shares, self._watch)
            except (RuntimeError, OSError) as error:
                raise self._lost(job, error) from error
            self._running[future] = batch, job, earlier, time.time()

    def _earlier(self, job: Job) -> Solution | None:
        if job.before:
            if earlier := self.store.solution(job.dice, job.before):
                return earlier
            raise FileError(f"A round has gone from {self.store.path}. Run the match again.")
        if job.like and (same := self.store.solution(job.dice, job.like)):
            return same
        if isinstance(self.store, Directory) and (old := self.store.nearest_old_round(job)):
            return old
        if not self.settings.cache:
            return None
        return cache.find(job.rules, job.dice, stakes_of(job.rules, job.dice, job.chances).payoffs)

    def _collect(self) -> None:
        """Wait a moment for results. A failure is raised once those beside it are safe."""
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        ready, _ = futures.wait(self._running, min(left, 1), futures.FIRST_COMPLETED)
        ready |= {future for future in self._running if future.cancelled()}
        for future in sorted(ready, key=lambda one: one.cancelled() or bool(one.exception())):
            batch, job, earlier, began = self._running.pop(future)
            try:
                figures, solution = future.result()
            except LiarsolveError:
                raise
            except Exception as error:
                if self.executor is None:
                    raise
                raise self._lost(job, error) from error
            if kept := solution or earlier:
                self.store.keep(kept)
            self._worked.add(batch.component)
            record = Record(figures, began, time.time())
            self.store.note(job, record)
            if solution and self.settings.cache and len(batch.component) == 1:
                cache.store(solution)
            self._accept(batch, job, record)

    def _accept(self, batch: _Batch, job: Job, record: Record) -> None:
        self._spans.append((record.began, record.ended))
        batch.results[job] = record.figures
        results = [figures for figures in batch.results.values() if figures]
        if len(results) == len(batch.results):
            try:
                self._queue(batch.component, batch.steps, batch.steps.send(results))
            except StopIteration:
                self._finished.append(batch.component)

    def _lost(self, job: Job, error: Exception) -> WorkerError:
        cause = f"{type(error).__name__}: {error!s:.200}".rstrip(": .")
        advice = "Give a directory, so that finished rounds are kept"
        if self.store.path:
            advice = f"Finished rounds are in {self.store.path}: run it again to go on"
        return WorkerError(f"The workers failed at {show_dice(job.dice)} ({cause}). {advice}.")

    def _watch(self, _: object) -> None:
        if self._stop.is_set():
            raise futures.CancelledError

    def _dismiss(self) -> None:
        self._stop.set()
        for future in self._running:
            future.cancel()


def _length(spans: list[tuple[float, float]]) -> float:
    """The time that at least one of the spans covers."""
    total, reached = 0.0, -math.inf
    for began, ended in sorted(spans):
        total += max(ended - max(began, reached), 0)
        reached = max(reached, ended)
    return total
