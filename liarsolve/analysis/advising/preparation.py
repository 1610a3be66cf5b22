"""A round to advise from, as good as the cache and the time allow."""

import time
from dataclasses import replace
from functools import cache

from liarsolve.arrays import Float64
from liarsolve.errors import LimitError
from liarsolve.game import as_rules
from liarsolve.game.round import Round
from liarsolve.matches.solve import match_payoffs
from liarsolve.solutions.cache import cached_round
from liarsolve.solutions.progress import Watcher
from liarsolve.solutions.run import solve_round
from liarsolve.solutions.solution import Solution
from liarsolve.solver.train.search import Limits


@cache
def load_kernels(announce: bool = False) -> None:
    """Load or compile the solver now, so that this does not use up a short re-solve's time."""
    limits = Limits(1e-9, iterations=11)
    solve_round(as_rules("chuiniu"), (2, 1), limits, progress=announce)


def prepare(
    start: Round, goal: str, limits: Limits, progress: bool | Watcher, cache: bool = True
) -> tuple[Solution, bool]:
    """The solution, and whether it plays for the goal."""
    began = time.monotonic()
    payoffs, goal_met = stakes(start, goal, limits.seconds / 2, cache)
    left = replace(limits, seconds=max(began + limits.seconds - time.monotonic(), 0.01))
    solve = cached_round if cache else solve_round
    solved = solve(start.in_force, start.cups, left, payoffs=payoffs, progress=progress)
    return solved, goal_met


def stakes(start: Round, goal: str, seconds: float, cache: bool) -> tuple[Float64 | None, bool]:
    """The payoffs, and whether they are the goal's: a match needs all its later rounds."""
    if goal == "round":
        return None, True
    try:
        return match_payoffs(start.rules, start, max_seconds=seconds, cache=cache), True
    except LimitError:
        return None, False
