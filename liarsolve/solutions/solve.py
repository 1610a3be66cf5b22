"""`solve`: from rules, dice and a target to a certified solution."""

import os
from dataclasses import replace
from pathlib import Path

from liarsolve.compiling import clock
from liarsolve.errors import InputError
from liarsolve.files import check_target
from liarsolve.game import Rules, RulesLike, as_rules
from liarsolve.game.notation import DiceLike, read_dice, show_dice
from liarsolve.game.solvable import check_size
from liarsolve.lanes import Row
from liarsolve.solutions.defaults import DEFAULT_TARGET
from liarsolve.solutions.file import MAX_TRACE, load
from liarsolve.solutions.limits import read_limits
from liarsolve.solutions.locks import LockLike, read_locks
from liarsolve.solutions.progress import Watcher, watching
from liarsolve.solutions.solution import Solution
from liarsolve.solver.game import compile_game
from liarsolve.solver.search import Limits, Outcome, Progress, Search
from liarsolve.solver.snapshot import Policies

CHECKPOINT_SECONDS = 10.0


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a solve. `solution` is the best that it had found, certified."""

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        self.solution = solution


def solve(
    rules: RulesLike,
    dice: DiceLike,
    *,
    target: float = DEFAULT_TARGET,
    max_seconds: float | None = None,
    max_iterations: int | None = None,
    max_memory: int | str | None = None,
    threads: int | None = None,
    resume: Solution | str | os.PathLike[str] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: bool | Watcher = False,
    cache: bool = False,
    lock: LockLike | None = None,
) -> Solution:
    """Solve one round until its exploitability is at most `target`, or a limit is met.

    `max_memory` is in bytes, or text such as "2GB". `resume` goes on from an earlier solution or
    its file, and `checkpoint` is a file to keep the best solution so far in. `progress` shows a
    bar on standard error, or is a function to call with each `Progress`. On Ctrl-C this raises
    `Interrupted`, a KeyboardInterrupt that carries the solution so far. With `cache`, and nothing
    to `resume`, the round is looked for in the user's cache folder and kept there.

    `lock` fixes the play at some histories, as in {"opening": "honest"}, and the rest is solved
    around it. Such a round is never cached.
    """
    rules, cups = as_rules(rules), read_dice(dice)
    check_size(rules, cups)
    limits = read_limits(target, max_seconds, max_iterations, max_memory, threads)
    path = None if checkpoint is None else check_target(checkpoint)
    if cache and resume is None and lock is None:
        from liarsolve.solutions.cache import cached_round

        return cached_round(rules, cups, limits, checkpoint=path, progress=progress)
    earlier = resume if resume is None or isinstance(resume, Solution) else load(resume)
    return solve_round(
        rules,
        cups,
        limits,
        payoffs=None if earlier is None else earlier._payoffs,
        locks=None if lock is None else read_locks(rules, cups, lock, earlier),
        earlier=earlier,
        checkpoint=path,
        progress=progress,
    )


def solve_round(
    rules: Rules,
    dice: tuple[int, ...],
    limits: Limits,
    *,
    payoffs: Row | None = None,
    locks: Policies | None = None,
    earlier: Solution | None = None,
    checkpoint: Path | None = None,
    progress: bool | Watcher = False,
) -> Solution:
    """`solve` for arguments that have been read. `earlier` may have had other payoffs."""
    if earlier is not None and (earlier.rules, earlier.dice) != (rules, dice):
        raise InputError(
            f"Cannot resume {earlier.rules.title} {show_dice(earlier.dice)} as {rules.title} "
            f"{show_dice(dice)}. Give the same rules and dice, or start afresh."
        )
    game, began = compile_game(rules, dice, payoffs), clock()

    trace, spent = (list(earlier.trace), earlier.seconds) if earlier else ([], 0.0)

    def solution(outcome: Outcome) -> Solution:
        seconds, proof = spent + clock() - began, outcome.certificate
        nodes = sum(len(snapshot.inertia) for snapshot in outcome.snapshots)
        last = Progress(seconds, outcome.iterations, nodes, proof.exploitability, proof.bounds)
        return Solution(
            rules=rules,
            dice=dice,
            target=limits.target,
            stop_reason=outcome.stop_reason,
            iterations=outcome.iterations,
            seconds=seconds,
            trace=(*trace[-MAX_TRACE + 1 :], last),
            _repeatable=earlier is None and not outcome.cramped,
            _certificate=proof,
            _snapshots=outcome.snapshots,
            _payoffs=payoffs,
        )

    with watching(progress, f"{rules.title} {show_dice(dice)}", limits.target) as show:
        search = Search(game, limits, start=earlier._snapshots if earlier else (), locks=locks)
        due = clock() + CHECKPOINT_SECONDS

        def watch(now: Progress) -> None:
            nonlocal due
            show(now)
            if not trace or now.exploitability < 0.95 * trace[-1].exploitability:
                trace.append(replace(now, seconds=spent + clock() - began))
            if checkpoint and (paused := clock()) >= due:
                solution(search.outcome("interrupted")).save(checkpoint)
                # Saving takes at most a twentieth of the time.
                due = clock() + max(CHECKPOINT_SECONDS, 20 * (clock() - paused))

        solved = solution(search.run(watch))
    if checkpoint:
        solved.save(checkpoint)
    if solved.stop_reason == "interrupted":
        raise Interrupted(solved)
    return solved
