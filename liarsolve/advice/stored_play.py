"""A solution at one turn: how far it explains the bids, and what each action then earns."""

from functools import cache

import numpy as np

from liarsolve.arrays import Float64
from liarsolve.game.bids import EXACT, Action, Bid, Call
from liarsolve.game.hands import Hand
from liarsolve.policies.policy import Mix
from liarsolve.solutions.policy import plan_policy
from liarsolve.solutions.spot import Profile, Spot
from liarsolve.solver.certify.best_response import best_response
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.dominated import Dominated
from liarsolve.solver.model.game import Game, compile_game
from liarsolve.solver.model.plan import Plan, next_node
from liarsolve.solver.model.snapshot import planted
from liarsolve.solver.model.tree import NONE, ROOT, outline, packed

# Training leaves dust on bids that it has given up, and hardly corrects the play on rare lines.
RARE_BID = 1e-3
RARE_LINE = 1e-5
RARE_HAND = 1e-4


def follow(profile: Profile, hand: Hand, bids: tuple[Bid, ...]) -> tuple[Spot, str | None]:
    """The last spot that the solution explains and, if this hand is off its path, the reason."""
    spot = profile.spot()
    for bid in bids:
        then = spot.after(bid)
        if then.chance < RARE_BID * spot.chance:
            where = f"bids {bid} after {spot.last}" if spot.last else f"opens {bid}"
            return spot, f"the solution hardly ever {where} here"
        if then.chance < RARE_LINE:
            return spot, "the solution hardly ever comes this way"
        spot = then
    at = spot.seat, spot.hands.index(hand)
    rare = spot.reach[at] < RARE_HAND * profile.game.priors[at]
    return spot, "the solution hardly ever bids as you did with this hand" if rare else None


def subgame(whole: Profile, seat: int, last: int, beliefs: Float64) -> Game:
    """The game from where `seat` faces the bid numbered `last`, turned to make that seat the first.

    `beliefs` are by [seat, hand], in the whole round's order.
    """
    rules, dice = whole.ladder.rules, whole.ladder.dice
    payoffs = np.roll(whole.game.pay, -seat, axis=(1, 2))
    turned = list(np.roll(beliefs, -seat, axis=0))
    return compile_game(rules, dice[seat:] + dice[:seat], payoffs, standing=last, beliefs=turned)


def subplan(plan: Plan, node: int, game: Game, seat: int) -> Plan:
    """What a plan plays from this node on, in the `subgame` that has `seat` first."""
    if node == NONE:
        part = planted(game, {}, locked=False).plan
    else:
        whole = outline(plan.tree)
        nodes = whole.nodes[np.argmax(whole.nodes == node) :][: whole.size[node]]
        part = Plan(packed(plan.tree, nodes), plan.weights[nodes], plan.answers[nodes])
    turned = Dominated._make(np.roll(table, -seat, axis=0) for table in plan.dominated)
    return _facing(part, game)._replace(dominated=turned)


def action_values(spot: Spot, hand: int) -> dict[Action, float]:
    """What each action earns that hand against the others' strategies, with best play after it.

    The hand's own stored play would not do: after a bid that it never makes, that is untrained.
    """
    profile, seat = spot.profile, (spot.seat + 1) % len(spot.nodes)
    plan, beliefs, call = profile.plans[seat], spot.reach.copy(), len(profile.ladder.bids)
    beliefs[spot.seat] = np.arange(beliefs.shape[1]) == hand
    rest = subgame(profile, seat, NONE, beliefs)
    reply_plan = cache(lambda node: subplan(plan, node, rest._replace(standing=0), seat))
    values: dict[Action, float] = {}
    raised: dict[object, float] = {}
    for action in spot.legal:
        if isinstance(action, Call):
            values[action] = float(spot.value(action)[hand])
            continue
        bid = profile.ladder.index[action]
        node = next_node(plan, spot.nodes[seat], bid)
        replies = plan_policy(plan, node, seat, bid, beliefs.shape[1])
        replies = {reply: row * (beliefs[seat] > 0) for reply, row in replies.items()}
        called = _called(spot, hand, bid, replies)
        # Bids that draw the same raises differ only when they are called.
        raises = tuple((r, row.tobytes()) for r, row in replies.items() if r < call and row.any())
        if raises and (node, raises) not in raised:
            game = rest._replace(standing=bid)
            best = best_response(game, _facing(reply_plan(node), game), len(beliefs) - 1)
            raised[node, raises] = best - called
        values[action] = called + raised.get((node, raises), 0.0)
    return values


def _facing(plan: Plan, game: Game) -> Plan:
    """The plan with the standing bid at its root, where it may have had one answered alike."""
    action = plan.tree.action.copy()
    action[ROOT] = game.standing
    return plan._replace(tree=plan.tree._replace(action=action))


def _called(spot: Spot, hand: int, bid: int, replies: Mix) -> float:
    """The part of a bid's value that comes from the next seat's calls."""
    ladder, caller, value = spot.profile.ladder, (spot.seat + 1) % len(spot.nodes), 0.0
    for call in range(len(ladder.calls)):
        if (row := replies.get(len(ladder.bids) + call)) is not None:
            reach = spot.reach / spot.reach.sum(axis=1, keepdims=True)
            reach[caller] *= row
            value += float(spot.profile.evaluator.called(spot.seat, caller, bid, call, reach)[hand])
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
