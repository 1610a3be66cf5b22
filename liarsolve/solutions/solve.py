"""`solve`: read what is asked for, and refuse too large a round before the solver loads."""

import os
from typing import TYPE_CHECKING

from liarsolve.errors import InputError
from liarsolve.files import check_not_read
from liarsolve.game import RulesLike, as_rules
from liarsolve.game.flags import read_flag, read_watcher
from liarsolve.game.notation import DiceLike, read_dice
from liarsolve.game.rules_file import rules_path
from liarsolve.game.solvable import check_size
from liarsolve.solutions.defaults import DEFAULT_TARGET

if TYPE_CHECKING:
    from liarsolve.policies.locks import LockLike
    from liarsolve.solutions.checkpoint import Checkpoint
    from liarsolve.solutions.progress import Watcher
    from liarsolve.solutions.solution import Solution


def solve(
    rules: RulesLike,
    dice: DiceLike,
    *,
    target: float = DEFAULT_TARGET,
    max_seconds: float | None = None,
    max_iterations: int | None = None,
    max_memory: int | str | None = None,
    threads: int | None = None,
    resume: "Solution | str | os.PathLike[str] | None" = None,
    checkpoint: "str | os.PathLike[str] | Checkpoint | None" = None,
    progress: "bool | Watcher" = False,
    cache: bool = False,
    lock: "LockLike | None" = None,
    seed: int = 0,
) -> "Solution":
    """Solve one round until its exploitability is at most `target`, or a limit is met.

    `max_memory` is in bytes, or text such as "2GB". `resume` goes on from an earlier solution or
    its file, and `checkpoint` is a file to keep the best solution so far in. `progress` shows a
    bar on standard error, or is a function to call with each `Progress`. On Ctrl-C this raises
    `Interrupted`, a KeyboardInterrupt that carries the solution so far. With `cache`, and nothing
    to `resume`, the round is looked for in the user's cache folder and kept there.

    A better solution of the round stays in `checkpoint`, with a warning. So does a different one,
    unless this solve meets its target. If the file cannot be written, the FileError carries the
    `solution`.

    `lock` fixes the play at some histories, as in {"opening": "honest"}, and the rest is solved
    around it. Another `seed` starts elsewhere, and may find another equilibrium. Neither kind of
    round is cached.
    """
    inputs = [rules_path(rules), *(lock if isinstance(lock, list | tuple) else [lock])]
    check_not_read(getattr(checkpoint, "path", checkpoint), inputs)
    rules, cups = as_rules(rules), read_dice(dice)
    check_size(rules, cups)

    # These wait for Numba.
    from liarsolve.policies.locks import check_same_locks, read_locks
    from liarsolve.solutions.adopt import serving
    from liarsolve.solutions.cache import cached_round
    from liarsolve.solutions.checkpoint import Checkpoint
    from liarsolve.solutions.limits import read_limits, read_seed
    from liarsolve.solutions.run import solve_round
    from liarsolve.solutions.solution import Solution
    from liarsolve.solutions.solved import profile_of
    from liarsolve.solutions.storage.reading import load

    limits = read_limits(target, max_seconds, max_iterations, max_memory, threads)
    if checkpoint is not None and not isinstance(checkpoint, Checkpoint):
        checkpoint = Checkpoint(checkpoint)
    seed = read_seed(seed)
    cache, progress = read_flag("cache", cache), read_watcher(progress)
    if cache and resume is None and lock is None and not seed:
        solved = cached_round(rules, cups, limits, checkpoint=checkpoint, progress=progress)
        return checkpoint.checked(solved) if checkpoint else solved
    earlier = None
    if resume is not None:
        earlier = resume if isinstance(resume, Solution) else load(resume)
        try:
            earlier = serving(earlier, rules, cups)
        except InputError as error:
            raise InputError(f"Cannot resume. {error}") from None
    locks = None if lock is None else read_locks(rules, cups, lock)
    if locks is not None and earlier:
        check_same_locks(profile_of(earlier).game, profile_of(earlier).plans[0], locks)
    solved = solve_round(
        rules,
        cups,
        limits,
        payoffs=None if earlier is None else earlier._payoffs,
        locks=locks,
        earlier=earlier,
        checkpoint=checkpoint,
        progress=progress,
        seed=seed or (earlier.seed if earlier else 0),
    )
    return checkpoint.checked(solved) if checkpoint else solved
