"""Reading whatever may stand for a policy: a name, a function, a table, a solution or a model."""

import math
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from liarsolve.budget import Budget
from liarsolve.errors import InputError, quote
from liarsolve.evaluation.fitting.fit import fit_one
from liarsolve.evaluation.fitting.model import Model
from liarsolve.evaluation.players import (
    BaselinePlayer,
    FunctionPlayer,
    Player,
    SolutionPlayer,
    TablePlayer,
)
from liarsolve.game.bids import CALL
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import show_dice
from liarsolve.policies.answers import Batched, Policy
from liarsolve.policies.baselines import Baseline, baseline
from liarsolve.policies.table_file import Table, read_table
from liarsolve.solutions.solution import Solution, profile_of
from liarsolve.solutions.storage.file import load

Source: TypeAlias = Solution | str | os.PathLike[str]
PolicyLike: TypeAlias = Policy | Model | Source
Against: TypeAlias = PolicyLike | Sequence[PolicyLike | None]

_LOGGED = re.compile(r"(.+?\.\w+):([^/\\]+)")  # games.csv:Anna


def read_player(steps: Ladder, policy: PolicyLike) -> Player:
    """The policy as a player of this round. A table calls wherever it is silent."""
    return as_player(steps, read_source(steps, policy), Budget(math.inf, math.inf))


def read_source(steps: Ladder, policy: PolicyLike) -> Policy | Solution | Table:
    """What a name or a path stands for. Nothing is asked of a function yet."""
    if getattr(policy, "__func__", None) is Solution.strategy:
        policy = policy.__self__  # type: ignore[union-attr]
    named = isinstance(policy, str) and not os.path.exists(policy)
    if named and (found := _LOGGED.fullmatch(str(policy))):
        policy = fit_one(steps.rules, *found.groups())
    if isinstance(policy, Model):
        return policy.at(steps.dice, steps.rules)
    if named and str(policy).strip().isalpha():
        return baseline(str(policy), steps.rules, steps.dice)
    if isinstance(policy, str | os.PathLike) and Path(policy).suffix.lower() != ".liar":
        return read_table(policy, steps)
    if isinstance(policy, Solution | str | os.PathLike):
        return read_solution(steps, policy)
    if not callable(policy):
        raise InputError(
            "A policy is a function of hand and history, a baseline's name, a fitted model, a "
            f"solution or the path of a table, not {quote(policy)}."
        )
    return policy


def read_solution(steps: Ladder, source: Source) -> Solution:
    """The solution, which must be of this round."""
    solution = source if isinstance(source, Solution) else load(source)
    if (solution.rules, solution.dice) != (steps.rules, steps.dice):
        raise InputError(
            f"The solution is for {solution.rules.title} {show_dice(solution.dice)}, not "
            f"{steps.rules.title} {show_dice(steps.dice)}. Give the same rules and dice."
        )
    return solution


def as_player(
    steps: Ladder,
    source: Policy | Solution | Table,
    budget: Budget,
    batched: Batched = False,
    last_bid_only: bool = False,
    default: Solution | str = "call",
) -> Player:
    """A function may also carry `batched` and `last_bid_only` as attributes."""

    def calls(hand: object, history: Sequence[object]) -> object:
        return CALL if history else steps.legal(0, None)[0]

    if isinstance(source, Solution):
        return SolutionPlayer(profile_of(source))
    if isinstance(source, dict):
        rest = calls if default == "call" else read_source(steps, default)
        return TablePlayer(steps, source, as_player(steps, rest, budget, last_bid_only=True))
    if type(source) is Baseline and (source.rules, source.dice) == (steps.rules, steps.dice):
        return BaselinePlayer(steps, source.chances)
    simple = last_bid_only or getattr(source, "last_bid_only", False) is True
    batched = batched or getattr(source, "batched", False)
    if isinstance(batched, str) and batched != "array":
        raise InputError(f"batched must be True, False or 'array', not {quote(batched)}.")
    return FunctionPlayer(steps, source, budget, batched=batched, last_bid_only=simple)
