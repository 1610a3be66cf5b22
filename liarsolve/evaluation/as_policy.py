"""The door: whatever a user passes for a player becomes a `Policy` here."""

import os
import runpy
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Protocol, TypeAlias, cast, runtime_checkable

from liarsolve.budget import Budget
from liarsolve.errors import InputError, quote, suggest
from liarsolve.evaluation.fitting.fit import fit_one
from liarsolve.evaluation.fitting.model import Model
from liarsolve.files import split_name
from liarsolve.game import Rules
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import show_dice
from liarsolve.policies.answers import Batched, PolicyFunction
from liarsolve.policies.baselines import baseline
from liarsolve.policies.given import AlwaysCall, FunctionPolicy, TablePolicy
from liarsolve.policies.policy import Policy
from liarsolve.policies.table_file import read_table
from liarsolve.solutions.adopt import serving
from liarsolve.solutions.policy import SolutionPolicy
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.solved import profile_of
from liarsolve.solutions.storage.reading import load


@runtime_checkable
class ManyRounds(Protocol):
    """What plays more than one kind of round, as a card for a match does."""

    def policy_for(self, ladder: Ladder) -> Policy:
        """Its policy for this round. Raises InputError if it has none."""


Source: TypeAlias = Solution | str | os.PathLike[str]
PolicyLike: TypeAlias = PolicyFunction | ManyRounds | Model | Source
Against: TypeAlias = PolicyLike | Sequence[PolicyLike | None]


def as_policy(
    ladder: Ladder,
    given: PolicyLike,
    budget: Budget | None = None,
    *,
    batched: Batched = False,
    last_bid_only: bool = False,
) -> Policy:
    """The policy that plays this round. A table calls wherever it is silent.

    The options are for a function, which may also carry `batched` and `last_bid_only` as
    attributes. Nothing is asked of it yet, and asking stops when the budget is spent.
    """
    given = look_up(ladder.rules, given)
    if getattr(given, "__func__", None) is Solution.strategy:
        given = given.__self__  # type: ignore[union-attr]
    if isinstance(given, Policy) and given.plays(ladder):
        return given
    if isinstance(given, ManyRounds):
        return given.policy_for(ladder)
    if isinstance(given, Policy):
        raise InputError(
            f"The policy is for {given.rules.title} {show_dice(given.dice)}, and "
            f"{ladder.rules.title} {show_dice(ladder.dice)} is another game. Make one for it."
        )
    if isinstance(given, Model):
        return given.at(ladder.dice, ladder.rules)
    if isinstance(given, Solution):
        return SolutionPolicy(profile_of(read_solution(ladder, given)))
    if is_name(given):
        return baseline(str(given), ladder.rules, ladder.dice)
    if isinstance(given, str | os.PathLike):
        return TablePolicy(read_table(given, ladder), AlwaysCall(ladder))
    if not callable(given):
        raise InputError(
            "A policy is a function of hand and history, a baseline's name, a fitted model, a "
            f"card, a solution or the path of a table, not {quote(given)}."
        )
    batched = batched or getattr(given, "batched", False)
    if isinstance(batched, str) and batched != "array":
        raise InputError(f"batched must be True, False or 'array', not {quote(batched)}.")
    promised = last_bid_only or getattr(given, "last_bid_only", False) is True
    return FunctionPolicy(
        ladder, given, budget or Budget(), batched=batched, last_bid_only=promised
    )


def by_seat(
    ladder: Ladder, against: Against | None, budget: Budget | None = None, own: int | None = None
) -> list[Policy | None]:
    """From one policy for all seats, or a list with one for each. The `own` seat's is ignored."""
    seats = len(ladder.dice)
    listed = isinstance(against, Sequence) and not isinstance(against, str | bytes)
    given = list(cast(Sequence[PolicyLike | None], against if listed else [against] * seats))
    if len(given) != seats:
        ignored = "" if own is None else f" That of your own seat, {own}, is ignored."
        raise InputError(
            f"There are {len(given)} policies for {seats} seats. Give one for all, or one for each "
            f"of the {seats}, opener first.{ignored}"
        )
    if own is not None:
        given[own] = None
    distinct = {id(one): one for one in given if one is not None}
    read = {key: as_policy(ladder, one, budget) for key, one in distinct.items()}
    return [read.get(id(one)) for one in given]


def look_up(rules: Rules, given: PolicyLike) -> PolicyLike:
    """What a solution's path, LOG.csv:NAME or FILE.py:NAME stands for. All else stays as it is."""
    if isinstance(given, str) and (named := split_name(given)):
        path, name = named
        return _defined_in(path, name) if _suffix(path) == ".py" else fit_one(rules, path, name)
    if isinstance(given, str | os.PathLike) and _suffix(given) == ".liar":
        return load(given)
    if isinstance(given, str | os.PathLike) and _suffix(given) == ".py":
        raise InputError(f"Name the policy in {given}, as in {given}:my_bot.")
    return given


def is_name(given: object) -> bool:
    """Whether this can only be meant as a baseline's name."""
    return isinstance(given, str) and given.strip().isidentifier() and not _is_file(given)


def read_solution(ladder: Ladder, source: Source) -> Solution:
    """The solution, which must be of this round."""
    solution = source if isinstance(source, Solution) else load(source)
    return serving(solution, ladder.rules, ladder.dice)


def _defined_in(path: str, name: str) -> PolicyLike:
    """Run a Python file, which is how a function or a card comes to the command."""
    if not _is_file(path):
        raise InputError(f"There is no file {path}.")
    script = Path(path).expanduser().resolve()
    if str(script.parent) not in sys.path:
        sys.path.append(str(script.parent))  # for what it imports from beside itself
    with redirect_stdout(sys.stderr):  # what it prints is no part of a result
        defined: dict[str, PolicyLike] = runpy.run_path(str(script))
    if name not in defined:
        names = [name for name in defined if not name.startswith("_")]
        raise InputError(f"{path} defines nothing called {quote(name)}. {suggest(name, names)}")
    return defined[name]


def _is_file(text: str) -> bool:
    return os.path.isfile(os.path.expanduser(text))


def _suffix(path: str | os.PathLike[str]) -> str:
    return Path(path).suffix.lower()
