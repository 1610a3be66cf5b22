"""Solving a solution's round again: from other seeds, or to see that it comes out the same."""

from collections.abc import Iterable
from numbers import Integral

from liarsolve.errors import InputError, LimitError, quote
from liarsolve.game.sameness import same_round
from liarsolve.solutions.limits import read_limits
from liarsolve.solutions.run import solve_round
from liarsolve.solutions.solve import solve
from liarsolve.solutions.solved import SolvedRound

MAX_SEEDS = 20


def other_seeds(
    s: SolvedRound, seeds: int | Iterable[SolvedRound], progress: bool
) -> list[SolvedRound]:
    """The solutions that `Solution.summary` compares: so many new ones, or those given."""
    if isinstance(seeds, Integral) and not isinstance(seeds, bool) and int(seeds) >= 0:
        if int(seeds) > MAX_SEEDS:
            raise LimitError(f"A summary compares at most {MAX_SEEDS} seeds. Ask for fewer.")
        return _from_other_seeds(s, int(seeds), progress)
    given = list(seeds) if isinstance(seeds, Iterable) else [seeds]
    for other in given:
        if not isinstance(other, SolvedRound):
            raise InputError(f"seeds must be a number or a list of solutions, not {quote(seeds)}.")
        same_table = (other.dice, other.goal) == (s.dice, s.goal)
        if not (same_table and same_round(other.rules, s.rules, s.dice)):
            raise InputError(f"{other!r} is not the round of {s!r}. Give solutions of one round.")
    return [other for other in given if isinstance(other, SolvedRound) and other is not s]


def comes_out_the_same(s: SolvedRound, progress: bool) -> bool:
    """Whether a fresh solve with this solution's settings has its checksum."""
    most = s.iterations if s.stop_reason == "iterations" else None
    fresh = solve(
        s.rules, s.dice, target=s.target, max_iterations=most, seed=s.seed, progress=progress
    )
    return fresh.checksum == s.checksum


def _from_other_seeds(s: SolvedRound, seeds: int, progress: bool) -> list[SolvedRound]:
    """The same round from the lowest other seeds, solved as closely as this one was."""
    if seeds and s.locked:
        raise InputError(
            "A round with locked play cannot be solved again here. Give other seeds' "
            "solutions as a list."
        )
    limits = read_limits(max(s.target, s.exploitability), None)
    others = [seed for seed in range(seeds + 1) if seed != s.seed][:seeds]
    return [
        solve_round(s.rules, s.dice, limits, payoffs=s._payoffs, progress=progress, seed=seed)
        for seed in others
    ]
