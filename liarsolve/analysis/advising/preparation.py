"""A round to advise from, as good as the cache and the time allow."""

import time
from dataclasses import replace

from liarsolve.errors import LimitError
from liarsolve.game.round import Round
from liarsolve.matches.solve import match_payoffs
from liarsolve.solutions.cache import cached_round
from liarsolve.solutions.progress import Watcher
from liarsolve.solutions.run import solve_round
from liarsolve.solutions.solution import Solution
from liarsolve.solver.train.search import Limits


def prepare(
    start: Round, goal: str, limits: Limits, progress: bool | Watcher, cache: bool = True
) -> tuple[Solution, bool]:
    """The solution, and whether it plays for the goal: a match needs all its later rounds."""
    began, payoffs, goal_met = time.monotonic(), None, True
    if goal == "match":
        try:
            payoffs = match_payoffs(start.rules, start, max_seconds=limits.seconds / 2, cache=cache)
        except LimitError:
            goal_met = False
    left = replace(limits, seconds=max(began + limits.seconds - time.monotonic(), 0.01))
    solve = cached_round if cache else solve_round
    solved = solve(start.in_force, start.cups, left, payoffs=payoffs, progress=progress)
    return solved, goal_met
