"""`solve_match`, and what a single round is played for within a match."""

import os
import time
from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING

from liarsolve.errors import InputError, LimitError, quote
from liarsolve.game import Rules, RulesLike, as_rules
from liarsolve.game.flags import read_flag, read_watcher
from liarsolve.matches.match import Match
from liarsolve.matches.positions import (
    PositionLike,
    check_match,
    covered,
    read_position,
    round_decides,
)
from liarsolve.matches.progress import MatchWatcher
from liarsolve.matches.settings import Settings
from liarsolve.matches.shipped import tables
from liarsolve.solutions.defaults import DEFAULT_TARGET

if TYPE_CHECKING:
    from liarsolve.arrays import Array
    from liarsolve.matches.stakes import Stakes

_LISTING_SECONDS = 2  # ample for the positions of a shipped match, which needs no more time


def solve_match(
    rules: RulesLike,
    dice: PositionLike,
    *,
    target: float = DEFAULT_TARGET,
    executor: Executor | None = None,
    directory: str | os.PathLike[str] | None = None,
    recompute: bool = False,
    max_round_seconds: float | None = None,
    max_memory: int | str | None = None,
    threads: int | None = None,
    progress: bool | MatchWatcher = False,
    cache: bool = False,
) -> Match:
    """Solve a match backwards from its last rounds, each to an exploitability of `target`.

    The shipped figures are used where they are accurate enough, unless you ask to `recompute` or
    give a `directory`. That keeps each finished round, and the same call goes on from what it
    holds. `cache` does the same in the user's cache folder. Positions go to the `executor`, each
    with `threads` threads (one by default); with no executor, `threads` is the number in all.
    `progress` shows a bar on standard error, or is a function to call with each `MatchProgress`.
    """
    rules = as_rules(rules)
    start = read_position(rules, dice)
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            f"executor must be a concurrent.futures.Executor, not {quote(executor)}. "
            "For a Dask client, pass client.get_executor()."
        )
    if directory is not None and not (isinstance(directory, str | os.PathLike) and str(directory)):
        raise InputError(f"directory must be a path, not {quote(directory)}.")
    folder = None if directory is None else Path(os.path.expanduser(directory)).absolute()
    cache, progress = read_flag("cache", cache), read_watcher(progress)
    recompute = read_flag("recompute", recompute) or folder is not None
    settings = Settings(target, max_round_seconds, max_memory, threads, folder, cache)

    # The checks load the solver, which a plain question about a shipped match need not wait for.
    plain = settings == Settings(cache=settings.cache) and not recompute
    if not (plain and any(table.rules == rules and start in table.figures for table in tables())):
        check_match(rules, start)
        settings = settings.checked()
    match = Match(rules, start, covered(rules, start), settings, recompute)
    match._solve(match.positions, executor, progress)
    return match


def match_stakes(
    rules: Rules,
    position: PositionLike,
    *,
    max_seconds: float = 10.0,
    cache: bool = True,
) -> "Stakes":
    """What a round is played for in the match: its `.payoffs`, and `.chance(value, seat)`.

    The later rounds come from the shipped figures or the cache, or are solved. If that takes over
    `max_seconds` this raises LimitError. The payoffs are for `position.round(rules).in_force`.
    """
    deadline, at = time.monotonic() + max_seconds, read_position(rules, position)
    check_match(rules, at)
    try:
        positions = covered(rules, at, max(deadline, time.monotonic() + _LISTING_SECONDS))
        match = Match(rules, at, positions, Settings(cache=cache), recompute=False)
        return match._stakes(at, deadline)
    except TimeoutError:
        house = "".join(f" --rule {key}={value}".lower() for key, value in rules.house.items())
        dice = str(at) if at == at.dice else f"'{at}'"
        raise LimitError(
            f"Playing {at} for the match needs every later round, and {max_seconds:g} s was too "
            f"short for them. Allow more time, play for the round, or solve them once with: "
            f"liarsolve match {rules.name} {dice}{house}"
        ) from None


def match_payoffs(
    rules: Rules, position: PositionLike, *, max_seconds: float = 10.0, cache: bool = True
) -> "Array | None":
    """The payoffs of `match_stakes`. Where the round alone decides, that is None at once."""
    if round_decides(rules, read_position(rules, position)):
        return None
    return match_stakes(rules, position, max_seconds=max_seconds, cache=cache).payoffs
