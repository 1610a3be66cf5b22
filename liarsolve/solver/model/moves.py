"""What a plan plays at a history: its node's policy, less the moves that the last bid dominates."""

from liarsolve.arrays import Float
from liarsolve.jit import routine, step
from liarsolve.jit.simd import blocks, total, where, zero_like
from liarsolve.solver.model.dominated import RAISE
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.tree import LOCKED, NONE, child_for
from liarsolve.solver.model.workspace import PROBABILITY_ONE, Workspace, apply_action, forget


@step
def first_child(plan: Plan, node: int) -> int:
    """NONE where the plan simply calls: at a node with no children, and outside its tree."""
    return NONE if node == NONE else int(plan.tree.first[node])


@step
def kind_of(action: int, bids: int) -> int:
    return RAISE if action < bids else action - bids


@step
def is_overruled(plan: Plan, node: int, seat: int, last: int) -> bool:
    """Whether a move of this node may be dominated after `last`. A lock is never overruled."""
    if last == NONE or not len(plan.dominated.kinds):
        return False
    kinds = plan.dominated.kinds[seat, last]
    if first_child(plan, node) == NONE:
        return bool(kinds & 1)
    return bool(kinds != 0 and plan.tree.lock[node] != LOCKED)


@routine
def next_action(game: Game, plan: Plan, node: int, seat: int, last: int, after: int) -> int:
    """The lowest action above `after` that some hand may take, or NONE."""
    bids, actions, child = len(game.counts), game.legal.shape[2], first_child(plan, node)
    lowest = bids if child == NONE and after < bids else actions
    while child != NONE:
        if after < plan.tree.action[child] < lowest:
            lowest = plan.tree.action[child]
        child = plan.tree.sibling[child]
    if is_overruled(plan, node, seat, last):
        for action in range(after + 1, lowest):
            if plan.dominated.offered[seat, last, action]:
                return action
    return NONE if lowest == actions else lowest


@routine
def take(
    game: Game, plan: Plan, work: Workspace, node: int, depth: int, last: int, action: int
) -> float:
    """Set the next row of reach to that of the hands that take this action; return its sum."""
    seat, row, call = game.turns[depth], depth + len(game.widths), len(game.counts)
    width, calls = game.widths[seat], first_child(plan, node) == NONE
    child = NONE if calls else child_for(plan.tree, node, action)
    overruled = is_overruled(plan, node, seat, last)
    if child != NONE and not overruled:
        return apply_action(work, depth, row, plan.weights[child], width)

    forget(work, row)
    before, after = work.reach[depth], work.reach[row]
    for hands in blocks(width):
        if child != NONE:
            after[hands] = plan.weights[child][hands]
        else:
            after[hands] = PROBABILITY_ONE if calls and action == call else 0
    if overruled:
        _overrule(plan, node, seat, last, action, after, width)
    mass = zero_like(after)
    for hands in blocks(width):
        after[hands] = before[hands] * after[hands] * (1 / PROBABILITY_ONE)
        mass += after[hands]
    work.mass[row] = total(mass)
    return float(work.mass[row])


@step
def _overrule(
    plan: Plan, node: int, seat: int, last: int, action: int, parts: Float, width: int
) -> None:
    """Take an action's `parts` from the hands that it is barred to, and add those freed for it."""
    bids, child = plan.answers.shape[1], first_child(plan, node)
    barred, instead = plan.dominated.barred[seat, last], plan.dominated.instead[seat, last]
    for hands in blocks(width):
        parts[hands] = where(barred[kind_of(action, bids)][hands] > 0, 0, parts[hands])
    if not plan.dominated.offered[seat, last, action]:
        return
    for hands in blocks(width if child == NONE else 0):
        parts[hands] += where(instead[hands] == action, barred[0][hands] * PROBABILITY_ONE, 0)
    while child != NONE:
        kind, weights = kind_of(plan.tree.action[child], bids), plan.weights[child]
        for hands in blocks(width):
            parts[hands] += where(instead[hands] == action, barred[kind][hands] * weights[hands], 0)
        child = plan.tree.sibling[child]
