"""The rest of a round, from a bid that stands: solved afresh, or played as well as one hand can."""

from functools import cache

import numpy as np

from liarsolve.arrays import Array
from liarsolve.game import as_rules
from liarsolve.game.bids import Action, Bid, Call
from liarsolve.game.ladder import ladder
from liarsolve.solutions.run import solve_round
from liarsolve.solutions.spot import Profile, Spot
from liarsolve.solver.certify.certificate import best_response
from liarsolve.solver.model.game import Game, compile_game
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.tree import outline, packed
from liarsolve.solver.train.search import Limits, Search, seat_plans


def resolve(
    whole: Profile, seat: int, last: Bid, beliefs: Array, limits: Limits
) -> tuple[Spot, float]:
    """Solve from where `seat` faces `last`. Return that spot, now seat 0's, and its error."""
    dice, game = _rest(whole, seat, last, beliefs)
    outcome = Search(game, limits).run()
    if outcome.stop_reason == "interrupted":
        raise KeyboardInterrupt
    plans = seat_plans(outcome.snapshots, len(dice))
    profile = Profile(ladder(whole.ladder.rules, dice), game, plans)
    return profile.spot(), outcome.certificate.exploitability


@cache
def load_kernels(announce: bool = False) -> None:
    """Load or compile the solver now, so that this does not use up a short re-solve's time."""
    limits = Limits(1e-9, iterations=11)
    solve_round(as_rules("chuiniu"), (2, 1), limits, progress=announce)


def action_values(spot: Spot, hand: int) -> dict[Action, float]:
    """What each action earns that hand against the others' strategies, with best play after it.

    The hand's own stored play would not do: after a bid that it never makes, that is untrained.
    """
    values: dict[Action, float] = {}
    raised: dict[Bid, float] = {}
    for action in spot.legal:
        like = spot.answered_as(action) if isinstance(action, Bid) else None
        if like is None or isinstance(action, Call):
            values[action] = float(spot.value(action)[hand])
            continue
        # Bids that are answered alike differ only when they are called.
        then = spot.after(action)
        if like not in raised:
            raised[like] = _best_play(spot, then, hand, like) - _called(spot, then, hand, like)
        values[action] = raised[like] + _called(spot, then, hand, action)
    return values


def _best_play(spot: Spot, then: Spot, hand: int, bid: Bid) -> float:
    """The hand's value for `bid`, when the next seat replies as it does at `then`."""
    beliefs = spot.reach.copy()
    beliefs[spot.seat] = np.arange(beliefs.shape[1]) == hand
    dice, game = _rest(spot.profile, then.seat, bid, beliefs)
    plan = _subplan(spot.profile.plans[then.seat], then.nodes[then.seat])
    return best_response(game, plan, len(dice) - 1)


def _called(spot: Spot, then: Spot, hand: int, bid: Bid) -> float:
    """The part of that value which comes from the calls."""
    steps, worth = spot.profile.ladder, 0.0
    for number, call in enumerate(steps.calls):
        reach = spot.reach / spot.reach.sum(axis=1, keepdims=True)
        reach[then.seat, : len(then.hands)] *= then.policy.get(call, 0)
        row = spot.profile.evaluator.called(spot.seat, then.seat, steps.index[bid], number, reach)
        worth += float(row[hand])
    return worth


def _rest(whole: Profile, seat: int, last: Bid, beliefs: Array) -> tuple[tuple[int, ...], Game]:
    """The cups and the game from where `seat` faces `last`, turned to make that seat the first."""
    rules, dice = whole.ladder.rules, whole.ladder.dice
    dice = dice[seat:] + dice[:seat]
    payoffs = np.roll(whole.game.pay, -seat, axis=(1, 2))
    turned = list(np.roll(beliefs, -seat, axis=0))
    return dice, compile_game(
        rules, dice, payoffs, standing=whole.ladder.index[last], beliefs=turned
    )


def _subplan(plan: Plan, node: int) -> Plan:
    """The part of a plan that hangs from this node."""
    whole = outline(plan.tree)
    nodes = whole.nodes[np.argmax(whole.nodes == node) :][: whole.size[node]]
    return Plan(packed(plan.tree, nodes), plan.weights[nodes], plan.answers[nodes])
