"""`evaluate`: how much a policy can be exploited, how it fares against a solution, and where."""

import time
from collections.abc import Mapping, Sequence
from numbers import Integral

import numpy as np

from liarsolve.analysis.budget import Budget
from liarsolve.analysis.measuring.bracket import EXACT, Bracket
from liarsolve.analysis.measuring.counters import counter_policies
from liarsolve.analysis.measuring.evaluation import Bounds, Evaluation
from liarsolve.analysis.measuring.leaks import find_leaks
from liarsolve.analysis.measuring.players import PlanPlayer, Player, SolutionPlayer
from liarsolve.analysis.measuring.sources import (
    PolicyLike,
    Source,
    as_player,
    read_solution,
    read_source,
)
from liarsolve.analysis.measuring.versus import Result, find_result
from liarsolve.errors import InputError, quote, suggest
from liarsolve.game import RulesLike, as_rules
from liarsolve.game.ladder import ladder
from liarsolve.game.notation import DiceLike, read_dice
from liarsolve.policies.answers import Batched
from liarsolve.policies.baselines import BASELINES
from liarsolve.solutions.adopt import adopt
from liarsolve.solutions.defaults import DEFAULT_TARGET
from liarsolve.solutions.limits import read_limits
from liarsolve.solutions.solution import Solution, profile_of
from liarsolve.solutions.solve import solve
from liarsolve.solver.certify.certificate import best_response
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.game import Game, compile_game
from liarsolve.solver.model.plan import Plan

DEFAULTS = ("call", "solution", *BASELINES)
MAX_MEMORY = 3 * 10**9
SOLVING = 0.25  # the most of the time that goes to solving the round


def evaluate(
    rules: RulesLike,
    dice: DiceLike,
    policy: PolicyLike,
    *,
    seat: int | None = None,
    batched: Batched = False,
    last_bid_only: bool = False,
    default: str = "call",
    against: Source | None = None,
    leaks: int = 10,
    max_seconds: float | None = 60,
    max_memory: int | str | None = None,
    seed: int = 0,
) -> Evaluation:
    """Measure a policy: a function of hand and history, a solution, or the path of a CSV table.

    The policy plays every seat, or only `seat` while a solution plays the rest. That solution is
    `against`, or else solved here. A `batched` function gets all hands in one call, and
    `last_bid_only` promises that it ignores earlier bids, which makes the search far shorter. Where
    a table is silent it follows `default`: "call", "solution" or a baseline. If time or memory runs
    out, the result says that it is a lower bound; `seed` deals any rounds that estimate `versus`.
    """
    began, rules, cups = time.monotonic(), as_rules(rules), read_dice(dice)
    limits = read_limits(DEFAULT_TARGET, max_seconds, None, max_memory)
    _check(len(cups), seat, default, leaks=leaks, seed=seed)
    game, steps = compile_game(rules, cups), ladder(rules, cups)
    source = read_source(steps, policy)
    if against is None:
        against = solve(rules, cups, max_seconds=max_seconds and SOLVING * max_seconds)
    solution = read_solution(steps, against)
    # Compiling on a first run must not eat the search's time.
    left = max(limits.seconds - (time.monotonic() - began), (1 - SOLVING) * limits.seconds)
    budget = Budget(left, limits.memory if max_memory else min(limits.memory, MAX_MEMORY))

    if isinstance(source, Solution):
        theirs = _followers(source, certified=False)
    else:
        rest = solution if default == "solution" else default
        theirs = [as_player(steps, source, budget, batched, last_bid_only, rest)] * len(cups)

    def seated(seats: Sequence[int], *, certified: bool = False) -> list[Player]:
        ours = _followers(solution, certified=certified)
        return [(theirs if place in seats else ours)[place] for place in range(len(cups))]

    measured = range(len(cups)) if seat is None else [int(seat)]
    play = Bracket(game, seated(measured), None, budget)
    searches = [Bracket(game, play.players, free, budget) for free in range(len(cups))]
    meetings = {
        s: Bracket(game, seated([s], certified=True), None, budget) if seat is None else play
        for s in measured
    }

    _take_turns([play, *meetings.values()], budget, 0.15)
    results, rng = {}, np.random.default_rng(seed)
    for place, meeting in meetings.items():
        if values := _certified_values(game, meeting):
            results[place] = Result(values[place][0], values[place])
            continue
        with budget.share(0.1 / len(meetings)):
            results[place] = find_result(steps, meeting, place, budget, rng)
    _take_turns(searches, budget, 0.85)
    _take_turns([play], budget, 0.5)
    found = find_leaks(steps, play, {s: searches[s] for s in measured}, leaks, budget)
    policies, whole = counter_policies(searches)

    values = _certified_values(game, play) or [play.bounds(s) for s in range(len(cups))]
    best = [_certified_best(game, search) or search.bounds(s) for s, search in enumerate(searches)]
    return Evaluation(
        rules=rules,
        dice=cups,
        seat=None if seat is None else int(seat),
        default=default if isinstance(source, dict) else None,
        is_lower_bound=any(high - low > 2 * EXACT for low, high in (*values, *best)),
        value_bounds=tuple(values),
        best_bounds=tuple(best),
        results=results,
        leaks=tuple(found),
        best_response=adopt(rules, cups, policies, "given" if whole else "memory"),
        solution=solution,
    )


def _take_turns(brackets: Sequence[Bracket], budget: Budget, part: float) -> None:
    """Close the brackets on a part of the budget. What one does not need goes to the others."""
    with budget.share(part):
        for _ in brackets:
            unfinished = [bracket for bracket in dict.fromkeys(brackets) if not bracket.exact]
            for done, bracket in enumerate(unfinished):
                with budget.share(1 / (len(unfinished) - done)):
                    bracket.close()


def _certified_values(game: Game, play: Bracket) -> list[Bounds] | None:
    """The solver's own kernels measure a solution of any size at once."""
    plans = _plans(dict(enumerate(play.players)))
    return [(value, value) for value in Evaluator(game).values(plans)] if plans else None


def _certified_best(game: Game, search: Bracket) -> Bounds | None:
    assert search.free is not None
    plans = _plans({seat: p for seat, p in enumerate(search.players) if seat != search.free})
    if not plans or any(plan is not plans[0] for plan in plans):
        return None
    tree = plans[0].tree
    unlocked = plans[0]._replace(tree=tree._replace(lock=np.zeros_like(tree.lock)))
    best = best_response(game, unlocked, search.free)
    return best, best


def _plans(players: Mapping[int, Player]) -> list[Plan]:
    """The players' plans, if all have one and the kernels can take them together."""
    plans = [p.profile.plans[seat] for seat, p in players.items() if isinstance(p, SolutionPlayer)]
    together = len(plans) == 2 or all(plan is plans[0] for plan in plans)
    return plans if together and len(plans) == len(players) else []


def _followers(solution: Solution, *, certified: bool) -> list[Player]:
    """A player for each seat. Where at most one seat leaves the plan, the plan says it all."""
    profile, seats = profile_of(solution), len(solution.dice)
    if certified or seats == 2:
        return [PlanPlayer(profile, seat) for seat in range(seats)]
    return [SolutionPlayer(profile)] * seats


def _check(seats: int, seat: object, default: object, **counts: object) -> None:
    def whole(value: object) -> bool:
        return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0

    if seat is not None and not (whole(seat) and seat in range(seats)):
        raise InputError(f"seat must be from 0, the opener, to {seats - 1}, not {quote(seat)}.")
    if default not in DEFAULTS:
        raise InputError(
            f"There is no default called {quote(default)}. {suggest(default, DEFAULTS)}"
        )
    for name, count in counts.items():
        if not whole(count):
            raise InputError(f"{name} must be a whole number of 0 or more, not {quote(count)}.")
