"""A finished strategy: a tree, its probabilities, and an answer to every bid that it lacks."""

from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array, Float64, Int16, Int64, UInt16
from liarsolve.jit import step
from liarsolve.solver.model.dominated import UNCHECKED, Dominated
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.tree import LOCKED, NONE, ROOT, Tree, child_for, outline
from liarsolve.solver.model.workspace import PROBABILITY_ONE


class Plan(NamedTuple):
    """At a node with no children, and outside the tree, it calls."""

    tree: Tree
    weights: UInt16  # [node, hand]: the action's probability in parts of PROBABILITY_ONE
    answers: Int16  # [node, bid]: the child's bid that a missing one is answered as, or NONE
    dominated: Dominated = UNCHECKED


@step
def next_node(plan: Plan, node: int, bid: int) -> int:
    """The node that the plan plays from after `bid` is said at `node`, or NONE if it just calls."""
    if node == NONE:
        return NONE
    child = child_for(plan.tree, node, bid)
    return child if child != NONE else child_for(plan.tree, node, plan.answers[node, bid])


@step
def can_answer_as(game: Game, tree: Tree, node: int, bid: int, seat: int) -> bool:
    """Whether all that the seat does at `node` would be legal after `bid` too."""
    child = tree.first[node]
    while child != NONE and game.legal[seat, bid, tree.action[child]]:
        child = tree.sibling[child]
    return bool(child == NONE)


def locked_play(plan: Plan, priors: Array) -> frozenset[tuple[tuple[int, ...], bytes]]:
    """Each action that a lock prescribes, as its history and its actor's probabilities."""
    tree, prescribed = plan.tree, set()
    for child in 1 + np.flatnonzero(tree.lock[tree.parent[1:]] == LOCKED):
        history, node = [], child
        while node != ROOT:
            history.append(int(tree.action[node]))
            node = tree.parent[node]
        held = priors[(len(history) - 1) % len(priors)] > 0  # the other lanes are padding
        prescribed.add((tuple(history), plan.weights[child, held].tobytes()))
    return frozenset(prescribed)


def own_reach(plan: Plan, seats: int) -> tuple[Float64, Int64]:
    """By [node, hand], how often its actor's own moves lead to it; and by [node, seat], the latest
    node on the way that was that seat's move, or the root.
    """
    parent, depth = plan.tree.parent, outline(plan.tree).depth
    reach, latest = np.ones(plan.weights.shape), np.full((len(depth), seats), ROOT)
    for turn in range(depth.max()):
        nodes, seat = np.flatnonzero(depth == turn + 1), turn % seats
        latest[nodes] = latest[parent[nodes]]
        reach[nodes] = reach[latest[nodes, seat]] * plan.weights[nodes] / PROBABILITY_ONE
        latest[nodes, seat] = nodes
    return reach, latest
