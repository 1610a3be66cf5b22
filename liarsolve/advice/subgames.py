"""The rest of a solved round from a bid that stands, and what the stored play makes of it."""

import numpy as np

from liarsolve.arrays import Float64
from liarsolve.game.bids import EXACT, Action, Bid, Call
from liarsolve.solutions.spot import Profile, Spot
from liarsolve.solver.certify.certificate import best_response
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.game import Game, compile_game
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.tree import outline, packed


def subgame(whole: Profile, seat: int, last: int, beliefs: Float64) -> Game:
    """The game from where `seat` faces the bid numbered `last`, turned to make that seat the first.

    `beliefs` are by [seat, hand], in the whole round's order.
    """
    rules, dice = whole.ladder.rules, whole.ladder.dice
    payoffs = np.roll(whole.game.pay, -seat, axis=(1, 2))
    turned = list(np.roll(beliefs, -seat, axis=0))
    return compile_game(rules, dice[seat:] + dice[:seat], payoffs, standing=last, beliefs=turned)


def subplan(plan: Plan, node: int) -> Plan:
    """The part of a plan that hangs from this node."""
    whole = outline(plan.tree)
    nodes = whole.nodes[np.argmax(whole.nodes == node) :][: whole.size[node]]
    return Plan(packed(plan.tree, nodes), plan.weights[nodes], plan.answers[nodes])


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
    game = subgame(spot.profile, then.seat, spot.profile.ladder.index[bid], beliefs)
    plan = subplan(spot.profile.plans[then.seat], then.nodes[then.seat])
    return best_response(game, plan, len(beliefs) - 1)


def _called(spot: Spot, then: Spot, hand: int, bid: Bid) -> float:
    """The part of that value which comes from the calls."""
    ladder, value = spot.profile.ladder, 0.0
    for number, call in enumerate(ladder.calls):
        reach = spot.reach / spot.reach.sum(axis=1, keepdims=True)
        reach[then.seat, : len(then.hands)] *= then.policy.get(call, 0)
        row = spot.profile.evaluator.called(spot.seat, then.seat, ladder.index[bid], number, reach)
        value += float(row[hand])
    return value


def action_odds(spot: Spot, action: Action) -> Float64:
    """By hand, given the others' bids: that the action's bid is true, or for `exact` exact."""
    bid, game = action if isinstance(action, Bid) else spot.last, spot.profile.game
    assert bid is not None
    if action is not EXACT:
        return spot.odds(bid)
    pay = np.zeros_like(game.pay)
    pay[..., pay.shape[-1] // 2] = 1
    reach, number = spot.reach / spot.reach.sum(axis=1)[:, None], spot.profile.ladder.index[bid]
    return Evaluator(game._replace(pay=pay)).called(spot.seat, spot.seat, number, 0, reach)
