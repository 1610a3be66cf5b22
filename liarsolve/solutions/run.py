"""Running the solver on a round, with its progress and checkpoints, to a certified solution."""

from dataclasses import replace
from functools import partial

from liarsolve.arrays import Array
from liarsolve.game import Rules
from liarsolve.game.ladder import ladder
from liarsolve.game.notation import show_dice
from liarsolve.interrupts import careful_interrupts
from liarsolve.jit.compiling import clock
from liarsolve.solutions.checkpoint import Checkpoint
from liarsolve.solutions.progress import Watcher, is_step, watching
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.sound import dominated_moves, memory_to_train, mend, usual_fallback
from liarsolve.solutions.storage.writing import MAX_TRACE
from liarsolve.solver.limits import Limits, Progress
from liarsolve.solver.model.game import compile_game
from liarsolve.solver.model.snapshot import Policies
from liarsolve.solver.train.search import Outcome, Search

CHECKPOINT_SECONDS = 10.0


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a solve. `solution` is the best that it had found, certified."""

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        self.solution = solution


@careful_interrupts()
def solve_round(
    rules: Rules,
    dice: tuple[int, ...],
    limits: Limits,
    *,
    payoffs: Array | None = None,
    locks: Policies | None = None,
    earlier: Solution | None = None,
    checkpoint: Checkpoint | None = None,
    progress: bool | Watcher = False,
    seed: int = 0,
) -> Solution:
    """`solve` for arguments that have been read. `earlier` may have had other payoffs."""
    if checkpoint:
        checkpoint.resumed = earlier
    round_ladder, game = ladder(rules, dice), compile_game(rules, dice, payoffs)
    began = clock()
    trace, spent = (list(earlier.trace), earlier.seconds) if earlier else ([], 0.0)

    def solution(outcome: Outcome) -> Solution:
        seconds, proof = spent + clock() - began, outcome.certificate
        nodes = sum(snapshot.nodes for snapshot in outcome.snapshots)
        last = Progress(seconds, outcome.iterations, nodes, proof.exploitability, proof.bounds)
        return Solution(
            rules=rules,
            dice=dice,
            target=limits.target,
            stop_reason=outcome.stop_reason,
            iterations=outcome.iterations,
            seconds=seconds,
            trace=(*trace[-MAX_TRACE + 1 :], last),
            seed=seed,
            _fallback=usual_fallback(round_ladder),
            _repeatable=earlier is None and not outcome.cramped,
            _certificate=proof,
            _snapshots=outcome.snapshots,
            _payoffs=payoffs,
        )

    with watching(progress, f"{rules.title} {show_dice(dice)}", limits.target) as show:
        start = earlier._snapshots if earlier else ()
        training = replace(limits, memory=memory_to_train(game, limits.memory))
        search = Search(
            game,
            training,
            start=start,
            locks=locks,
            seed=seed,
            dominated=dominated_moves(round_ladder, game),
            finish=partial(mend, round_ladder, game),
        )
        due = clock() + CHECKPOINT_SECONDS

        def watch(now: Progress) -> None:
            nonlocal due
            show(now)
            if is_step(trace, now):
                trace.append(replace(now, seconds=spent + clock() - began))
            if checkpoint and (paused := clock()) >= due:
                checkpoint.save(solution(search.outcome("interrupted")), final=False)
                # Saving takes at most a twentieth of the time.
                due = clock() + max(CHECKPOINT_SECONDS, 20 * (clock() - paused))

        solved = solution(search.run(watch))
    try:
        if checkpoint:
            checkpoint.save(solved)
    except KeyboardInterrupt:
        raise Interrupted(solved) from None
    if solved.stop_reason == "interrupted":
        raise Interrupted(solved)
    return solved
