"""The public tree: a node for each action, linked to its parent, first child and next sibling.

The node at depth d is seat d % seats's turn. A call is a node too, and ends the round. A bid with
no children is always called.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from liarsolve.arrays import Array, Int8, Int32, Int64
from liarsolve.jit import kernel, step

NONE = -1
ROOT = 0
FREE, PINNED, LOCKED = range(3)  # a locked node's policy is given; a pinned one leads to such

Context = TypeVar("Context")


class Tree(NamedTuple):
    """Each array is by node."""

    parent: Int64
    first: Int64  # children come in rank order, after the plain call
    sibling: Int64
    action: Int64  # what was said to get here; at the root, the standing bid or NONE
    lock: Int8


def empty_tree(nodes: int) -> Tree:
    """Room for this many nodes, none of them linked."""
    parent, first, sibling, action = np.full((4, nodes), NONE, np.int64)
    return Tree(parent, first, sibling, action, np.zeros(nodes, np.int8))


def linked(parent: Array, action: Array, lock: Array) -> Tree:
    """The tree whose nodes, listed parents first and siblings in order, have these parents."""
    tree = empty_tree(len(parent))
    tree.parent[:], tree.action[:], tree.lock[:] = parent, action, lock
    _link(tree)
    return tree


@kernel
def _link(tree: Tree) -> None:
    for node in range(len(tree.parent) - 1, -1, -1):
        parent = tree.parent[node]
        if parent != NONE:
            tree.sibling[node], tree.first[parent] = tree.first[parent], node


class Outline(NamedTuple):
    """A tree's nodes depth first, so that each subtree is a run."""

    nodes: Int64
    depth: Int64  # by node
    size: Int64  # by node: the nodes in its subtree


def outline(tree: Tree) -> Outline:
    """List the nodes that hang from the root."""
    nodes, depth, size = np.zeros((3, len(tree.parent)), np.int64)
    _outline(tree, Outline(nodes, depth, size))
    return Outline(nodes[: size[ROOT]], depth, size)


def packed(tree: Tree, nodes: Array) -> Tree:
    """The tree of just these nodes, renumbered in this order."""
    number = np.full(len(tree.parent) + 1, NONE, np.int64)  # NONE indexes the spare last entry
    number[nodes] = np.arange(len(nodes))
    return linked(number[tree.parent[nodes]], tree.action[nodes], tree.lock[nodes])


@kernel
def _outline(tree: Tree, out: Outline) -> None:
    node, listed = ROOT, 0
    while node != NONE:
        out.nodes[listed], out.size[node] = node, -listed
        listed += 1
        onward = tree.first[node]
        while onward == NONE and node != NONE:
            out.size[node] += listed
            onward, node = tree.sibling[node], tree.parent[node]
        if onward != NONE:
            out.depth[onward] = out.depth[node] + 1
        node = onward


@step
def walk(
    tree: Tree,
    top: int,
    depth: int,
    enter: Callable[[Context, int, int], bool],
    leave: Callable[[Context, int, int], None],
    context: Context,
) -> None:
    """Depth first from `top`, which counts as entered. Each node that lets us in is later left.

    This is a loop because Numba's cache does not survive recursion.
    """
    node, child = top, tree.first[top]
    while True:
        if child == NONE:
            leave(context, node, depth)
            if node == top:
                return
            node, child, depth = tree.parent[node], tree.sibling[node], depth - 1
        elif enter(context, child, depth + 1):
            node, child, depth = child, tree.first[child], depth + 1
        else:
            child = tree.sibling[child]


@step
def child_for(tree: Tree, node: int, action: int) -> int:
    """The child that this action leads to, or NONE."""
    child = int(tree.first[node])
    while child != NONE and tree.action[child] != action:
        child = int(tree.sibling[child])
    return child


@step
def attach(tree: Tree, node: int, parent: int, action: int, call: int) -> None:
    """Link a blank node in its place among the parent's children."""
    before, after = NONE, tree.first[parent]
    while (
        after != NONE
        and action != call
        and (tree.action[after] == call or tree.action[after] < action)
    ):
        before, after = after, tree.sibling[after]
    tree.parent[node], tree.action[node], tree.sibling[node] = parent, action, after
    if before == NONE:
        tree.first[parent] = node
    else:
        tree.sibling[before] = node


def child_table(tree: Tree, actions: int) -> Int32:
    """By [node, action]: the child that it leads to, or NONE."""
    children = np.full((len(tree.parent), actions), NONE, np.int32)
    children[tree.parent[1:], tree.action[1:]] = np.arange(1, len(children))
    return children
