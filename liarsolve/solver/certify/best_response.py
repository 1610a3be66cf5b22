"""A seat's exact best response to a plan, over the whole game, in float64.

A bid outside the plan's tree is either called, or answered as a sibling is. Either way it costs one
showdown, so this walk covers every history although it visits little more than the tree. Only where
the bid changes which moves are dominated, and could then be some hand's best, is it walked in full.
"""

from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Float, Float64, Int64
from liarsolve.jit import kernel, routine, step
from liarsolve.jit.simd import blocks, larger, total, where, zero_like
from liarsolve.jit.struct_pointer import by_reference
from liarsolve.solver.model.dominated import RAISE
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.moves import first_child, is_overruled, next_action, take
from liarsolve.solver.model.plan import Plan, next_node
from liarsolve.solver.model.showdown import PLAIN, showdown
from liarsolve.solver.model.tree import LOCKED, NONE, ROOT, child_for
from liarsolve.solver.model.workspace import (
    PROBABILITY_ONE,
    Workspace,
    action_row,
    clear,
    dot,
    new_workspace,
    others_mass,
)

# The rows of `Workspace.by_depth`: a history's value by hand, and 1 for hands that need it exact.
VALUE, WANTED = range(2)
# The rows of `Workspace.rows`: an action's value, and the reach that a raise has after a sibling.
TRIAL, BEFORE = range(2)
# The columns of the stack, which has a row for each turn of the history in hand.
NODE, LAST, CHILD, ACTION, CALLED, IN_TREE = range(6)

TIE = 1e-14  # of the others' reach: values this close differ only by the order of their sums


def best_response(game: Game, plan: Plan, seat: int) -> float:
    """The most that `seat` can get while the others follow the plan. Its own locks bind it."""
    value = _respond(game, plan, seat, np.zeros((0, 0)))
    return float(dot(game.priors[seat], value, game.widths[seat]))


def best_values(game: Game, plan: Plan, seat: int) -> Float64:
    """By [node, hand]: the best response's counterfactual value at each bid of the tree."""
    values = np.zeros(plan.weights.shape)
    _respond(game, plan, seat, values)
    return values


class _Response(NamedTuple):
    game: Game
    plan: Plan
    work: Workspace
    seat: int
    least: float  # of all the seat's payoffs
    most: float
    stack: Int64
    values: Float64  # [node, hand] to fill in, or empty


def _respond(game: Game, plan: Plan, seat: int, values: Float64) -> Float64:
    work, pay = new_workspace(game), game.pay[:, :, seat]
    stack = np.zeros((len(work.reach), IN_TREE + 1), np.int64)
    stack[0, [NODE, LAST, IN_TREE]] = ROOT, game.standing, True
    work.by_depth[0, WANTED] = 1
    _walk(_Response(game, plan, work, seat, pay.min(), pay.max(), stack, values))
    value: Float64 = work.by_depth[0, VALUE]
    return value


@kernel
def _walk(response: _Response) -> None:
    """Depth first over histories. It is a loop because Numba's cache does not survive recursion."""
    at, depth, entering = by_reference(response), 0, True
    while depth >= 0:
        if entering:
            _enter(at, depth)
        here, below = at.stack[depth], at.stack[depth + 1]
        own = at.game.turns[depth] == at.seat
        bid = _next_own_bid(at, depth) if own else _next_raise(at, depth)
        entering = bid != NONE
        if entering:
            node = below[NODE] = next_node(at.plan, here[NODE], bid)
            below[LAST] = bid
            below[IN_TREE] = here[IN_TREE] and node != NONE and at.plan.tree.action[node] == bid
            depth += 1
        else:
            _leave(at, depth)
            depth -= 1


@step
def _enter(at: _Response, depth: int) -> None:
    """Start a history's value: at nothing, or at the seat's own calls."""
    game, here, width = at.game, at.stack[depth], at.game.widths[at.seat]
    node, last, bids = here[NODE], here[LAST], len(game.counts)
    here[CHILD], here[ACTION], here[CALLED] = first_child(at.plan, node), last, 0
    value, trial, own = (
        at.work.by_depth[depth, VALUE],
        at.work.rows[TRIAL],
        game.turns[depth] == at.seat,
    )
    for hands in blocks(width):
        value[hands] = -np.inf if own and not _is_locked(at, node) else 0.0
    for call in range(len(game.pay) if own else 0):
        if game.legal[at.seat, last, bids + call]:
            clear(trial, width)
            showdown(game, at.work, at.seat, depth, last, game.turns[at.seat - 1], call, trial)
            _offer(at, depth, bids + call, trial)


@step
def _leave(at: _Response, depth: int) -> None:
    """Finish a history's value with the others' calls, and pass it up."""
    game, work, width = at.game, at.work, at.game.widths[at.seat]
    node, last, value = at.stack[depth, NODE], at.stack[depth, LAST], work.by_depth[depth, VALUE]
    after_own = depth > 0 and game.turns[depth - 1] == at.seat
    if after_own:  # what the raises bring serves each bid that is answered as this one
        for hands in blocks(width):
            work.values[action_row(game, depth - 1, last)][hands] = value[hands]
    if game.turns[depth] != at.seat:
        _add_calls(at, node, depth, last, value)
    for hands in blocks(width if len(at.values) and at.stack[depth, IN_TREE] else 0):
        at.values[node][hands] = value[hands]
    if after_own:
        _offer(at, depth - 1, last, value)
    elif depth > 0:
        for hands in blocks(width):
            work.by_depth[depth - 1, VALUE][hands] += value[hands]


@step
def _next_raise(at: _Response, depth: int) -> int:
    """The next raise that some hand of another seat makes, or NONE."""
    game, here, seat = at.game, at.stack[depth], at.game.turns[depth]
    while True:
        bid = here[ACTION] = next_action(game, at.plan, here[NODE], seat, here[LAST], here[ACTION])
        if bid == NONE or bid >= len(game.counts):
            return NONE
        if take(game, at.plan, at.work, here[NODE], depth, here[LAST], bid) > 0:
            _want_the_same(at, depth)
            return bid


@step
def _next_own_bid(at: _Response, depth: int) -> int:
    """The next bid to walk, or NONE: first the tree's, whose values the others need."""
    tree, here, bids = at.plan.tree, at.stack[depth], len(at.game.counts)
    while here[CHILD] != NONE:
        bid, here[CHILD] = tree.action[here[CHILD]], tree.sibling[here[CHILD]]
        if bid < bids:
            _want_the_same(at, depth)
            return int(bid)
    for bid in range(here[ACTION] + 1, 0 if _is_locked(at, here[NODE]) else bids):
        if at.game.legal[at.seat, here[LAST], bid] and _needs_walk(at, depth, bid):
            here[ACTION] = bid
            return bid
    return NONE


@step
def _needs_walk(at: _Response, depth: int, bid: int) -> bool:
    """Value a bid outside the tree. True if that gives only a bound, which some hand may reach."""
    game, plan, work, here = at.game, at.plan, at.work, at.stack[depth]
    width, replier, trial = game.widths[at.seat], game.turns[depth + 1], work.rows[TRIAL]
    node = next_node(plan, here[NODE], bid)
    like = NONE if node == NONE else plan.tree.action[node]
    if like == bid:
        return False
    overruled = is_overruled(plan, node, replier, bid) or is_overruled(plan, node, replier, like)
    if node == NONE and not overruled and game.monotone:
        claim = 1 << (game.claims[bid] + 1)
        if here[CALLED] & claim:  # a lower count is simply called too, and is no worse
            return False
        here[CALLED] |= claim
    clear(trial, width)
    for hands in blocks(0 if node == NONE else width):
        trial[hands] = work.values[action_row(game, depth, like)][hands]
    _add_calls(at, node, depth + 1, bid, trial)

    joined, left = _shifted(at, node, depth + 1, like, bid) if overruled else (0.0, 0.0)
    if joined == 0 and left == 0:
        _offer(at, depth, bid, trial)
        return False
    # The hands that join the raises can pay the seat its most, and those that left its least.
    rest = others_mass(work, depth + 1, len(game.widths) - 1)
    slack = rest * (joined * at.most - left * at.least - TIE * work.mass[depth + 1])
    best, wanted = work.by_depth[depth, VALUE], work.by_depth[depth + 1, WANTED]
    hopeful = zero_like(trial)
    for hands in blocks(width):
        wanted[hands] = where(
            trial[hands] + slack > best[hands], work.by_depth[depth, WANTED][hands], 0
        )
        hopeful += wanted[hands]
    return total(hopeful) > 0


@step
def _shifted(at: _Response, node: int, depth: int, like: int, bid: int) -> tuple[float, float]:
    """The reach that each raise at `node` wins and loses, in all, when `bid` replaces `like`."""
    game, plan, work, seat = at.game, at.plan, at.work, at.game.turns[depth]
    before, after = work.rows[BEFORE], work.reach[depth + len(game.widths)]
    joined = left = zero_like(before)
    for action in range(len(game.counts)):
        if _may_differ(at, node, seat, bid, action) or _may_differ(at, node, seat, like, action):
            take(game, plan, work, node, depth, like, action)
            for hands in blocks(game.widths[seat]):
                before[hands] = after[hands]
            take(game, plan, work, node, depth, bid, action)
            for hands in blocks(game.widths[seat]):
                joined += larger(after[hands] - before[hands], 0)
                left += larger(before[hands] - after[hands], 0)
    return total(joined), total(left)


@step
def _may_differ(at: _Response, node: int, seat: int, last: int, bid: int) -> bool:
    """Whether some hand may make this raise after `last` more or less often than `node` says."""
    if last == NONE:
        return False
    if at.plan.dominated.offered[seat, last, bid]:
        return True
    barred = at.plan.dominated.kinds[seat, last] >> RAISE
    return bool(barred and node != NONE and child_for(at.plan.tree, node, bid) != NONE)


@routine
def _add_calls(at: _Response, node: int, depth: int, bid: int, out: Float) -> None:
    """Add what the seat gets from the hands that call `bid` at another seat's node."""
    game, plan, work, bids = at.game, at.plan, at.work, len(at.game.counts)
    caller, bidder = game.turns[depth], game.turns[depth - 1]
    if first_child(plan, node) == NONE and not is_overruled(plan, node, caller, bid):
        showdown(game, work, at.seat, depth, bid, bidder, PLAIN, out)
        return
    action = next_action(game, plan, node, caller, bid, bids - 1)
    while action != NONE:
        if take(game, plan, work, node, depth, bid, action) > 0:
            showdown(game, work, at.seat, depth + 1, bid, bidder, action - bids, out)
        action = next_action(game, plan, node, caller, bid, action)


@step
def _offer(at: _Response, depth: int, action: int, value: Float) -> None:
    """Let each hand take this action if it is the best so far, or as often as a lock says."""
    node, best = at.stack[depth, NODE], at.work.by_depth[depth, VALUE]
    if not _is_locked(at, node):
        for hands in blocks(at.game.widths[at.seat]):
            best[hands] = larger(best[hands], value[hands])
        return
    child = child_for(at.plan.tree, node, action)
    if child != NONE:
        weights = at.plan.weights[child]
        for hands in blocks(at.game.widths[at.seat]):
            best[hands] += value[hands] * weights[hands] * (1 / PROBABILITY_ONE)


@step
def _want_the_same(at: _Response, depth: int) -> None:
    for hands in blocks(at.game.widths[at.seat]):
        at.work.by_depth[depth + 1, WANTED][hands] = at.work.by_depth[depth, WANTED][hands]


@step
def _is_locked(at: _Response, node: int) -> bool:
    return bool(node != NONE and at.plan.tree.lock[node] == LOCKED)
