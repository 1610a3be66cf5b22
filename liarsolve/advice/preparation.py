"""A round to advise from, as good as the cache and the time allow."""

import time
from dataclasses import replace
from functools import cache

from liarsolve.arrays import Float64
from liarsolve.errors import LimitError
from liarsolve.game import as_rules
from liarsolve.game.ladder import ladder
from liarsolve.game.round import Round
from liarsolve.game.solvable import count_hands
from liarsolve.matches.solve import match_payoffs
from liarsolve.progress_bar import working
from liarsolve.solutions.cache import cached_round, find
from liarsolve.solutions.progress import Watcher
from liarsolve.solutions.run import solve_round
from liarsolve.solutions.solved import SolvedRound
from liarsolve.solver.limits import Limits

# Seconds that no limit cuts short, on one core.
ENS_ENTRY = 1e-7  # for each entry of the solver's table for ens
FINISHING = 1.2e-5  # to mend, certify and save a round: for each seat, bid and hand


@cache
def load_kernels(announce: bool = False) -> None:
    """Load or compile the whole solver now, so that this does not use up a short solve's time."""
    limits = Limits(1e-9, iterations=11)
    solve_round(as_rules("chuiniu"), (2, 1), limits, progress=announce)


def prepare(
    start: Round, goal: str, limits: Limits, progress: bool | Watcher, cache: bool = True
) -> tuple[SolvedRound, bool]:
    """The solution, and whether it plays for the goal."""
    began = time.monotonic()
    payoffs, goal_met = stakes(start, goal, limits.seconds / 2, progress, cache)
    left = replace(limits, seconds=max(began + limits.seconds - time.monotonic(), 0.01))
    solve = cached_round if cache else solve_round
    solved = solve(start.in_force, start.cups, left, payoffs=payoffs, progress=progress)
    return solved, goal_met


def round_in_time(
    start: Round, payoffs: Float64 | None, limits: Limits, progress: bool | Watcher, cache: bool
) -> SolvedRound | None:
    """The round, solved further if all of that fits the limit, or else as the cache has it."""
    rules, cups = start.in_force, start.cups
    hands, bids = count_hands(rules, max(cups)), len(ladder(rules, cups).bids)
    ens = 0.0
    if rules.faceless:
        ens = ENS_ENTRY * hands * count_hands(rules, sum(cups) - min(cups))
    # Finishing also grows with the tree, and takes about half as long as the training did.
    training = (limits.seconds - 3 * ens - FINISHING * len(cups) * bids * hands) / 1.5
    if training <= 0:
        return find(rules, cups, payoffs) if cache and 2 * ens < limits.seconds else None
    solve = cached_round if cache else solve_round
    return solve(rules, cups, replace(limits, seconds=training), payoffs=payoffs, progress=progress)


def stakes(
    start: Round, goal: str, seconds: float, progress: bool | Watcher, cache: bool
) -> tuple[Float64 | None, bool]:
    """The payoffs, and whether they are the goal's: a match needs all its later rounds."""
    if goal == "round":
        return None, True
    try:
        with working("Match", "solving its later rounds", shown=progress is True, seconds=seconds):
            return match_payoffs(start.rules, start, max_seconds=seconds, cache=cache), True
    except LimitError:
        return None, False
