"""A finished strategy: a tree, its probabilities, and an answer to every bid that it lacks."""

from typing import NamedTuple

from liarsolve.jit import step
from liarsolve.lanes import Row
from liarsolve.solver.game import Game
from liarsolve.solver.tree import NONE, Tree, child_for


class Plan(NamedTuple):
    """At a node with no children, and outside the tree, it calls."""

    tree: Tree
    weights: Row  # uint16 [node, hand]: the action's probability in parts of CERTAIN
    answers: Row  # int16 [node, bid]: the child's bid that a missing one is answered as, or NONE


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
