"""`advise`: load or solve the round against the clock, then ask it."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from liarsolve.errors import InputError, quote
from liarsolve.game import RulesLike, as_rules
from liarsolve.game.notation import HandLike, HistoryLike, read_hand, read_history
from liarsolve.game.round import Round
from liarsolve.game.solvable import check_size
from liarsolve.matches.positions import PositionLike, read_position
from liarsolve.solutions.defaults import DEFAULT_TARGET

if TYPE_CHECKING:
    from liarsolve.analysis.advising.advice import Advice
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
) -> "Advice":
    """Advice for the player in turn, to win the "round" or the "match", within `max_seconds`.

    With `cache` the round is kept in the user's cache folder, and each call goes on solving it
    until it meets `target`. `dice` may be the referee's `Round`, which brings its history.
    """
    began, rules = time.monotonic(), as_rules(rules)
    if goal not in ("round", "match"):
        raise InputError(f"goal must be 'round' or 'match', not {quote(goal)}.")
    start = read_position(rules, dice).round(rules)
    check_size(start.in_force, start.cups)
    if history is None:
        history = dice.history if isinstance(dice, Round) else ()
    bids = read_history(start.in_force, start.cups, history)
    held = read_hand(rules, hand, start.cups[len(bids) % len(start.cups)])

    # These wait for Numba, which must happen on the clock.
    from liarsolve.analysis.advising.adviser import RESOLVE_SECONDS, advise_from
    from liarsolve.analysis.advising.lookahead import load_kernels
    from liarsolve.analysis.advising.preparation import prepare
    from liarsolve.solutions.limits import read_limits

    limits = read_limits(target, max_seconds, threads=threads)
    load_kernels(progress is True)
    # If that took all the time, an answer from no work at all would still be useless.
    deadline = max(began + limits.seconds, time.monotonic() + min(limits.seconds / 5, 2))

    def left() -> float:
        return max(deadline - time.monotonic(), 0.02)

    # Certifying, saving and answering come after the solve's own limit.
    solving = max(0.9 * left() - 2 * RESOLVE_SECONDS, 0.4 * left())
    solution, goal_met = prepare(start, goal, replace(limits, seconds=solving), progress, cache)
    resolving = min(left() / 2, RESOLVE_SECONDS) if solution.converged else left() / 2
    return advise_from(solution, held, bids, resolving, threads)._asked_for(goal, goal_met)
