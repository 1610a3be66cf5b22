"""`advise`: load or solve the round against the clock, then ask it."""

import time
from dataclasses import replace
from typing import NamedTuple

from liarsolve.analysis.advice import Advice
from liarsolve.analysis.adviser import RESOLVE_SECONDS, advise_from
from liarsolve.analysis.lookahead import load_kernels
from liarsolve.errors import InputError, LimitError, quote
from liarsolve.game import RulesLike, as_rules
from liarsolve.game.notation import HandLike, HistoryLike, read_hand, read_history
from liarsolve.game.round import Round
from liarsolve.matches.positions import PositionLike, read_position
from liarsolve.matches.solve import match_payoffs
from liarsolve.solutions.cache import cached_round
from liarsolve.solutions.limits import read_limits
from liarsolve.solutions.progress import Watcher
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.solve import DEFAULT_TARGET
from liarsolve.solver.game import check_size
from liarsolve.solver.search import Limits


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
    progress: bool | Watcher = False,
) -> Advice:
    """Advice for the player in turn, within `max_seconds`.

    The round is kept in the user's cache, and each call goes on solving it until it meets `target`.
    `dice` may be the referee's `Round`, which brings its history.
    """
    began, rules = time.monotonic(), as_rules(rules)
    if goal not in ("round", "match"):
        raise InputError(f"goal must be 'round' or 'match', not {quote(goal)}.")
    limits = read_limits(target, max_seconds, threads=threads)
    start = read_position(rules, dice).round(rules)
    check_size(start.in_force, start.cups)
    if history is None:
        history = dice.history if isinstance(dice, Round) else ()
    bids = read_history(start.in_force, start.cups, history)
    held = read_hand(rules, hand, start.cups[len(bids) % len(start.cups)])

    def left(share: float) -> float:
        # Loading the solver may have eaten the time, and an answer from no work would be useless.
        return share * max(began + limits.seconds - time.monotonic(), limits.seconds / 5)

    load_kernels(progress is True)
    solving = replace(limits, seconds=max(left(0.9) - 2 * RESOLVE_SECONDS, left(0.4)))
    solution, goal_met = prepare(start, goal, solving, progress)
    advice = advise_from(solution, held, bids, min(RESOLVE_SECONDS, left(0.5)), threads)
    return advice._asked_for(goal, goal_met)


class Prepared(NamedTuple):
    solution: Solution
    goal_met: bool
    """False if it plays for the round, because the match's later rounds could not be had."""


def prepare(start: Round, goal: str, limits: Limits, progress: bool | Watcher) -> Prepared:
    """The round's solution, as good as the cache and the time allow."""
    began, payoffs, goal_met = time.monotonic(), None, True
    if goal == "match":
        try:
            payoffs = match_payoffs(start.rules, start, max_seconds=limits.seconds / 2)
        except LimitError:
            goal_met = False
    seconds = max(limits.seconds - (time.monotonic() - began), limits.seconds / 5)
    solution = cached_round(
        start.in_force,
        start.cups,
        replace(limits, seconds=seconds),
        payoffs=payoffs,
        progress=progress,
    )
    return Prepared(solution, goal_met)
