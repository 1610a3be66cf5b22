"""`advise`: load or solve the round against the clock, then ask it."""

import math
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from liarsolve.errors import InputError, LimitError, quote
from liarsolve.game import RulesLike, as_rules
from liarsolve.game.flags import read_flag, read_watcher
from liarsolve.game.ladder import ladder
from liarsolve.game.limits import MAX_ADVICE_SEATS, MAX_BIDS, MAX_HANDS
from liarsolve.game.notation import HandLike, HistoryLike, read_hand, read_history
from liarsolve.game.round import Round
from liarsolve.game.solvable import check_size, count_hands
from liarsolve.matches.positions import PositionLike, read_position
from liarsolve.progress_bar import working
from liarsolve.solutions.defaults import DEFAULT_TARGET

if TYPE_CHECKING:
    from liarsolve.advice.advice import Advice
    from liarsolve.evaluation.as_policy import Against
    from liarsolve.solutions.progress import Watcher


def advise(
    rules: RulesLike,
    dice: PositionLike,
    hand: HandLike,
    history: HistoryLike | None = None,
    *,
    goal: str = "round",
    max_seconds: float = 5.0,
    target: float = DEFAULT_TARGET,
    threads: int | None = None,
    progress: "bool | Watcher" = False,
    cache: bool = True,
    against: "Against | None" = None,
) -> "Advice":
    """Advice for the player in turn, to win the "round" or the "match", within `max_seconds`.

    With `cache` the round is kept in the user's cache folder, and each call goes on solving it
    until it meets `target`. `dice` may be the referee's `Round`, which brings its history.
    `against` is how the others play: a policy as `evaluate` takes, or a list of them by seat,
    opener first. The advice is then the best reply to that, and nothing is solved.
    """
    began, rules = time.monotonic(), as_rules(rules)
    if goal not in ("round", "match"):
        raise InputError(f"goal must be 'round' or 'match', not {quote(goal)}.")
    cache, progress = read_flag("cache", cache), read_watcher(progress)
    start = read_position(rules, dice).round(rules)
    solvable = _is_solvable(start)
    if history is None:
        history = dice.history if isinstance(dice, Round) else ()
    bids = read_history(start.in_force, start.cups, history)
    held = read_hand(rules, hand, start.cups[len(bids) % len(start.cups)])

    # These wait for Numba, which must happen on the clock.
    from liarsolve.advice.adviser import THINKING, Adviser
    from liarsolve.advice.preparation import load_kernels, round_in_time, stakes
    from liarsolve.budget import Budget
    from liarsolve.evaluation.as_policy import by_seat
    from liarsolve.solutions.limits import read_limits

    limits = read_limits(target, max_seconds, threads=threads)
    if solvable and against is None:
        load_kernels(progress is True)
    # If that took all the time, an answer from no work at all would still be useless.
    seconds = max(began + limits.seconds - time.monotonic(), min(limits.seconds / 5, 2))
    budget = Budget(0.9 * seconds, math.inf)
    payoffs, met = stakes(start, goal, budget.seconds_left / 3, progress, cache)
    solution = None
    if solvable and against is None:
        spare = max(budget.seconds_left - THINKING, budget.seconds_left / 2)
        solution = round_in_time(start, payoffs, replace(limits, seconds=spare), progress, cache)

    limits = replace(limits, target=max(target, DEFAULT_TARGET))
    adviser = Adviser(ladder(start.in_force, start.cups), held, bids, payoffs, limits, budget)
    with working("Advising", "looking ahead", shown=progress is True, seconds=budget.seconds_left):
        if against is not None:
            policies = by_seat(adviser.ladder, against, budget, own=len(bids) % len(start.cups))
            advice = adviser.from_models(policies, "the opponents are given", math.inf)
        elif not solvable:
            reason = "the solver does not take a table this large"
            advice = adviser.from_models(None, reason, math.inf)
        else:
            advice = adviser.from_best_source(solution, target)
    return advice._asked_for(goal, met)


def _is_solvable(start: Round) -> bool:
    """Whether the solver takes the round. One that is too large even for advice is refused."""
    rules, cups = start.in_force, start.cups
    if len(cups) > MAX_ADVICE_SEATS:
        raise LimitError(
            f"Advice takes up to {MAX_ADVICE_SEATS} seats, not {len(cups)}. "
            "Use fewer players, or ask for the odds."
        )
    try:
        check_size(rules, cups)
    except LimitError:
        small_cups = count_hands(rules, max(cups)) <= MAX_HANDS
        if small_cups and sum(cups) * rules.sides <= MAX_BIDS:
            return False
        raise
    return True
