"""Safe re-solving for two seats: play that punishes a person, and concedes no more than the plan.

The play is a mix of plans. Each of the opponent's hands has a ceiling: what its best response gets
against the stored plan, plus what its own bids have given away, plus RISK. After an odd bid, a
linear program finds the mix that is best against a person's cup and keeps every hand under its
ceiling. The program's prices say which cup to solve the next plan against (column generation).
The plans in hand are always one such mix, so the clock can stop this at any point.
"""

from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

import numpy as np
from scipy.optimize import linprog

from liarsolve.advice.advice import RISK
from liarsolve.advice.opponents import Opponent
from liarsolve.advice.stored_play import subgame, subplan
from liarsolve.arrays import Float64
from liarsolve.budget import Budget
from liarsolve.game import as_rules
from liarsolve.policies.policy import last_bid
from liarsolve.solutions.policy import plan_policy, unlocked
from liarsolve.solutions.solved import SolvedRound, profile_of
from liarsolve.solutions.spot import Profile
from liarsolve.solver.certify.best_response import best_values
from liarsolve.solver.limits import Limits
from liarsolve.solver.model.game import compile_game
from liarsolve.solver.model.plan import Plan, next_node
from liarsolve.solver.model.snapshot import History, Snapshot
from liarsolve.solver.model.tree import ROOT
from liarsolve.solver.train.search import Search

MOST_PLANS = 60
FIRST_TARGET, TIGHTENING = 0.05, 0.7  # each plan is solved more closely than the one before


@dataclass(frozen=True)
class Line:
    """One plan of the mix."""

    plan: Plan
    node: int
    reach: Float64  # by own hand, padded: the chance to hold it, follow this plan and get here

    def flows(self, history: History) -> dict[int, Float64]:
        """By action, then by hand: the part of `reach` that takes it at this turn of the seat's."""
        seat, last = len(history) % 2, last_bid(history)
        policy = plan_policy(self.plan, self.node, seat, last, len(self.reach))
        return {action: self.reach * row for action, row in policy.items()}

    def after(self, history: History, bid: int) -> "Line":
        """The line once the seat has made this bid. No hand may be left in it."""
        reach = self.flows(history).get(bid, np.zeros_like(self.reach))
        return Line(self.plan, next_node(self.plan, self.node, bid), reach)


@dataclass(frozen=True)
class PlanMix:
    """The mix of plans by which a seat means to play on, at one of its turns."""

    lines: tuple[Line, ...]
    slack: Float64  # by the opponent's hand: how much more than these lines may be conceded
    error: float = 0.0  # how much a better mix could still add against a person's cup

    def flows(self, history: History) -> Float64:
        """By [action, hand]: the chance to hold the hand, get here and take the action."""
        bids, width = self.lines[0].plan.answers.shape[1], len(self.lines[0].reach)
        flows = np.zeros((bids + 2, width))
        for line in self.lines:
            for action, row in line.flows(history).items():
                flows[action] += row
        return flows


@cache
def load_search() -> None:
    """Load or compile the kernels now, so that this does not use up a short re-solve's time."""
    Search(compile_game(as_rules("chuiniu"), (2, 1)), Limits(1e-9, iterations=11)).run()


def safe_mix(
    solution: SolvedRound, history: History, departure: int, limits: Limits, budget: Budget
) -> PlanMix | None:
    """The mix after `history`, solved again at each opposing bid from the turn `departure` on.

    None if it never makes the seat's own bids. Re-solves are remembered by `limits`, so that all
    the turns of a round follow one strategy however far the clock let each of them get.
    """
    profile = profile_of(solution)
    return _mix_after(
        _Task(solution.checksum, limits, profile, len(history), budget), history, departure
    )


@dataclass(frozen=True)
class _Task:
    checksum: str
    limits: Limits
    profile: Profile = field(compare=False)
    turns: int = field(compare=False)
    budget: Budget = field(compare=False)


@lru_cache(maxsize=16)
def _mix_after(task: _Task, history: History, departure: int) -> PlanMix | None:
    profile, me = task.profile, len(history) % 2
    lines: tuple[Line, ...] = (Line(profile.plans[me], ROOT, profile.game.priors[me]),)
    slack = np.full(profile.game.priors.shape[1], RISK)
    if not history:
        return PlanMix(lines, slack)
    if len(history) > 1:
        if not (earlier := _mix_after(task, history[:-2], min(departure, len(history) - 2))):
            return None
        moved = (line.after(history[:-2], history[-2]) for line in earlier.lines)
        lines, slack = tuple(line for line in moved if line.reach.any()), earlier.slack
        if not lines:
            return None
    before = _conceded(profile, me, history[:-1], lines)
    lines = tuple(replace(ln, node=next_node(ln.plan, ln.node, history[-1])) for ln in lines)
    after = _conceded(profile, me, history, lines)
    current = PlanMix(lines, slack + np.maximum(before - after, 0))
    if departure >= len(history):
        return current
    seconds = task.budget.seconds_left / (1 + (task.turns - len(history)) // 2)
    return _improved(task, history, current, after, Budget(seconds, np.inf))


def _improved(
    task: _Task, history: History, current: PlanMix, conceded: Float64, budget: Budget
) -> PlanMix:
    profile, me, target = task.profile, len(history) % 2, task.limits.target
    reach = np.sum([line.reach for line in current.lines], axis=0)
    person = Opponent(profile.ladder, 1 - me).chances(history).sum(axis=0)
    hands, ceiling = len(person), conceded + current.slack
    mixes, columns = [current.lines], [conceded]
    shares, least, most, cup = np.ones(1), -1.0, person @ conceded[:hands], person
    beliefs = np.zeros_like(profile.game.priors)
    snapshots: tuple[Snapshot, ...] = ()
    while most - least > target and len(mixes) <= MOST_PLANS and not budget.spent:
        beliefs[me], beliefs[1 - me, :hands] = reach, cup
        closely = max(FIRST_TARGET * TIGHTENING ** (len(mixes) - 1), target / 4)
        limits = replace(task.limits, target=closely, seconds=budget.seconds_left)
        outcome = Search(subgame(profile, me, history[-1], beliefs), limits, start=snapshots).run()
        if outcome.stop_reason == "interrupted":
            raise KeyboardInterrupt
        snapshots, proof = outcome.snapshots, outcome.certificate
        plan = snapshots[0].plan._replace(dominated=profile.plans[me].dominated)
        mixes.append((Line(plan, ROOT, reach),))
        columns.append(_conceded(profile, me, history, mixes[-1]))
        # No mix under the ceilings concedes less than this: Lagrange's bound.
        sure = -(proof.values[0] + proof.gains[0])
        least = max(least, cup.sum() * sure - (cup - person) @ ceiling[:hands])

        table = np.array(columns)[:, :hands].T
        best = linprog(person @ table, table, ceiling[:hands], [[1] * len(mixes)], [1])
        if not best.success or best.x is None:
            break
        shares, most = np.maximum(best.x, 0), best.fun
        prices = np.maximum(-np.asarray(best.ineqlin.marginals), 0)
        cup = (cup + person + prices) / 2  # prices swing wildly
    lines = tuple(
        replace(line, reach=share * line.reach)
        for share, mix in zip(shares, mixes, strict=False)
        for line in mix
        if share > 0
    )
    slack = np.maximum(ceiling - shares @ columns[: len(shares)], 0)
    return PlanMix(lines, slack, max(most - least, 0))


def _conceded(profile: Profile, me: int, history: History, lines: tuple[Line, ...]) -> Float64:
    """By the opponent's hand: the most that it gets from here, even if told which line we play."""
    turn, last, beliefs = len(history) % 2, last_bid(history), profile.game.priors.copy()
    conceded = []
    for line in lines:
        beliefs[me] = line.reach
        game = subgame(profile, turn, last, beliefs)
        opponent = int(turn == me)
        plan = unlocked(subplan(line.plan, line.node, game, turn), opponent, 2)
        conceded.append(best_values(game, plan, opponent)[ROOT].copy())
    mean: Float64 = np.average(conceded, axis=0, weights=[line.reach.sum() for line in lines])
    return mean
