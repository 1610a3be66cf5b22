"""`evaluate`: how much a policy can be exploited, how it fares against a solution, and where."""

import os
import time
from collections.abc import Collection, Mapping, Sequence
from numbers import Integral
from typing import Literal

import numpy as np

from liarsolve.budget import Budget
from liarsolve.errors import InputError, quote, suggest
from liarsolve.evaluation.approximate import ApproximateResponse
from liarsolve.evaluation.as_policy import (
    PolicyLike,
    Source,
    as_policy,
    read_solution,
)
from liarsolve.evaluation.evaluated import Bounds
from liarsolve.evaluation.evaluation import Evaluation
from liarsolve.evaluation.leaks import find_leaks
from liarsolve.evaluation.opponent_model import OpponentModel
from liarsolve.evaluation.transcripts import Transcripts, cover
from liarsolve.evaluation.tree_search import EXACT, TreeSearch
from liarsolve.evaluation.versus import Result, find_result, mean_result
from liarsolve.game import RulesLike, as_rules
from liarsolve.game.flags import read_flag
from liarsolve.game.ladder import ladder
from liarsolve.game.notation import DiceLike, read_dice
from liarsolve.policies.answers import Batched
from liarsolve.policies.baselines import BASELINES, Baseline, Threshold
from liarsolve.policies.given import TablePolicy
from liarsolve.policies.policy import Policy
from liarsolve.solutions.adopt import adopt
from liarsolve.solutions.defaults import DEFAULT_TARGET
from liarsolve.solutions.limits import read_limits
from liarsolve.solutions.policy import PlanPolicy, SolutionPolicy, unlocked
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.solve import solve
from liarsolve.solutions.solved import profile_of
from liarsolve.solutions.sound import usual_fallback
from liarsolve.solutions.spot import Profile
from liarsolve.solver.certify.certificate import best_response
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.limits import StopReason
from liarsolve.solver.model.game import Game, compile_game
from liarsolve.solver.model.plan import Plan

MAX_MEMORY = 3 * 10**9
MEMORY_A_SEAT = 5 * 10**8
RESERVE = 45 * 10**7  # for the libraries, the solution and the counter that is written out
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
    `against`, or else solved here. A `batched` function gets all hands in one call, as an array if
    that is "array". `last_bid_only` promises that it ignores earlier bids, which makes the search
    far shorter. Where a table is silent it follows `default`: "call", "solution" or a baseline. If
    time or memory runs out, the result is a lower bound and an `estimate`; `seed` deals the rounds.
    """
    began, rules, cups = time.monotonic(), as_rules(rules), read_dice(dice)
    limits = read_limits(DEFAULT_TARGET, max_seconds, None, max_memory)
    last_bid_only = read_flag("last_bid_only", last_bid_only)
    _check(len(cups), seat, default, leaks=leaks, seed=seed)
    game, round_ladder = compile_game(rules, cups), ladder(rules, cups)
    budget = Budget()
    given = as_policy(round_ladder, policy, budget, batched=batched, last_bid_only=last_bid_only)
    if against is None:
        solution = solve(rules, cups, max_seconds=max_seconds and SOLVING * max_seconds)
    else:
        solution = read_solution(round_ladder, against)
    # Compiling on a first run must not eat the search's time.
    left = max(limits.seconds - (time.monotonic() - began), (1 - SOLVING) * limits.seconds)
    # Only with ceilings is the exact search likely to finish a large round.
    simple = len(cups) == 2 and given.last_bid_only
    usual = MAX_MEMORY if simple else MEMORY_A_SEAT * len(cups)
    memory = limits.memory if max_memory else min(limits.memory, usual)
    budget.restart(left, max(memory - RESERVE, memory / 2))

    if isinstance(given, TablePolicy) and default != "call":
        rest = as_policy(round_ladder, solution if default == "solution" else default)
        given = TablePolicy(given.table, rest)
    theirs = [given] * len(cups)
    if isinstance(given, SolutionPolicy):
        theirs = _followers(given.profile, certified=False)

    def table(
        players: Sequence[Policy], seats: Collection[int], rest: Sequence[Policy]
    ) -> TreeSearch:
        seated = [(players if place in seats else rest)[place] for place in places]
        return TreeSearch(game, seated, None, budget)

    places, rng = range(len(cups)), np.random.default_rng(seed)
    measured = places if seat is None else [int(seat)]
    ours, planned = (
        _followers(profile_of(solution), certified=certified) for certified in (False, True)
    )
    play = table(theirs, measured, ours)
    searches = [TreeSearch(game, play.policies, free, budget) for free in places]
    meetings = {s: table(theirs, [s], planned) if seat is None else play for s in measured}
    visits = [table(ours, [s], play.policies) if s in measured else play for s in places]
    if len(cups) == 2 and seat is None:
        visits = [meetings[1], meetings[0]]

    _take_turns([play, *meetings.values(), *visits], budget, 0.15 if simple else 0.1)
    results = {}
    for place, meeting in meetings.items():
        if values := _certified_values(game, meeting):
            results[place] = Result(values[place][0], values[place])
            continue
        with budget.share(0.1 / len(meetings)):
            results[place] = find_result(meeting, place, budget, rng)

    _take_turns(searches, budget, 0.5 if simple else 0.05)
    certified = [_certified_best(game, search) for search in searches]
    responses = [
        ApproximateResponse(searches[s], s, list(dict.fromkeys([play, visits[s]]))) for s in places
    ]
    unsettled = [responses[s] for s in places if not (searches[s].exact or certified[s])]
    model = OpponentModel(game, play.policies, budget)
    with budget.share(0.6 if simple else 0.8):
        _approximate(unsettled, model, budget, rng)
    budget.lacked_memory = False  # what counts is what stops the last passes
    _take_turns(searches, budget, 0.6 if len(cups) == 2 else 0.2)
    _take_turns([play], budget, 0.2)
    ran_out: Literal["time", "memory"] = "memory" if budget.lacked_memory else "time"
    transcripts = [response.transcript for response in responses]
    if unsettled and len(cups) > 2:
        with budget.share(0.7):
            cover(transcripts, model, budget)
    found = find_leaks(round_ladder, play, {s: searches[s] for s in measured}, leaks, budget)

    values = _certified_values(game, play) or [play.bounds(s) for s in places]
    best = [certified[s] or responses[s].result for s in places]
    stop_reason: StopReason = "given" if all(t.whole for t in transcripts) else "memory"
    estimate = mean_result(best)
    if estimate.value < 0:  # copies of the policy win 0 between them
        estimate = Result(0.0, (0.0, max(estimate.bounds[1], 0.0)))
    fallback = usual_fallback(round_ladder, tree_first=True) if len(cups) > 2 else None
    best_bounds = tuple(result.bounds for result in best)
    unfinished = any(high - low > 2 * EXACT for low, high in (*values, *best_bounds))
    options = {"seat": seat, "default": default, "against": against, "seed": seed}
    return Evaluation(
        rules=rules,
        dice=cups,
        seat=None if seat is None else int(seat),
        default=default if isinstance(given, TablePolicy) else None,
        stop_reason=ran_out if unfinished else "exact",
        value_bounds=tuple(values),
        best_bounds=best_bounds,
        estimate=estimate,
        results=results,
        leaks=tuple(found),
        best_response=adopt(
            rules, cups, Transcripts(transcripts), stop_reason, fallback, undominated=True
        ),
        solution=solution,
        _arguments=_arguments(policy, **options, max_seconds=max_seconds, max_memory=max_memory),
    )


def _arguments(policy: PolicyLike, **options: object) -> tuple[str, ...]:
    """The policy and the options as the command takes them. Nothing, if the policy is code."""
    if isinstance(policy, Baseline) and isinstance(policy.traits, Threshold):
        words = ["threshold", "--threshold", repr(float(policy.traits.line))]
    elif isinstance(policy, Baseline) and policy.traits is BASELINES.get(policy.name):
        words = [policy.name]
    elif isinstance(policy, str | os.PathLike):
        words = [os.fspath(policy)]
    else:
        return ()
    usual = evaluate.__kwdefaults__ or {}
    for name, value in options.items():
        if value != usual[name] and not isinstance(value, Solution):
            words += f"--{name.replace('_', '-')}", "inf" if value is None else str(value)
    return tuple(words)


def _approximate(
    responses: Sequence[ApproximateResponse],
    model: OpponentModel,
    budget: Budget,
    rng: np.random.Generator,
) -> None:
    if responses:
        model.ask_each_bid()
    for done, response in enumerate(responses):
        with budget.share(1 / (len(responses) - done)):
            response.run(model, budget, rng)


def _take_turns(searches: Sequence[TreeSearch], budget: Budget, part: float) -> None:
    """Close the searches on a part of the budget. What one does not need goes to the others."""
    with budget.share(part):
        for _ in searches:
            unfinished = [search for search in dict.fromkeys(searches) if not search.exact]
            for done, search in enumerate(unfinished):
                with budget.share(1 / (len(unfinished) - done)):
                    search.close()


def _certified_values(game: Game, play: TreeSearch) -> list[Bounds] | None:
    """The solver's own kernels measure a solution of any size at once."""
    plans = _plans(dict(enumerate(play.policies)))
    return [(value, value) for value in Evaluator(game).values(plans)] if plans else None


def _certified_best(game: Game, search: TreeSearch) -> Result | None:
    assert search.free is not None
    plans = _plans({seat: p for seat, p in enumerate(search.policies) if seat != search.free})
    if not plans or any(plan is not plans[0] for plan in plans):
        return None
    best = best_response(game, unlocked(plans[0], search.free, search.seats), search.free)
    return Result(best, (best, best))


def _plans(players: Mapping[int, Policy]) -> list[Plan]:
    """The players' plans, if all have one and the kernels can take them together."""
    plans = [p.profile.plans[seat] for seat, p in players.items() if isinstance(p, SolutionPolicy)]
    together = len(plans) == 2 or all(plan is plans[0] for plan in plans)
    return plans if together and len(plans) == len(players) else []


def _followers(profile: Profile, *, certified: bool) -> list[Policy]:
    """A player for each seat. Where at most one seat leaves the plan, the plan says it all."""
    seats = len(profile.plans)
    if certified or seats == 2:
        return [PlanPolicy(profile, seat) for seat in range(seats)]
    return [SolutionPolicy(profile)] * seats


def _check(seats: int, seat: object, default: object, **counts: object) -> None:
    def whole(value: object) -> bool:
        return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0

    if seat is not None and not (whole(seat) and seat in range(seats)):
        raise InputError(f"seat must be from 0, the opener, to {seats - 1}, not {quote(seat)}.")
    if default not in (known := ("call", "solution", *BASELINES)):
        raise InputError(f"There is no default called {quote(default)}. {suggest(default, known)}")
    for name, count in counts.items():
        if not whole(count):
            raise InputError(f"{name} must be a whole number of 0 or more, not {quote(count)}.")
