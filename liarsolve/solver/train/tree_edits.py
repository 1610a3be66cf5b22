"""Adding actions to the tree, and dropping them."""

from typing import NamedTuple

from liarsolve.arrays import Int64
from liarsolve.jit import kernel, step
from liarsolve.jit.simd import blocks
from liarsolve.jit.struct_pointer import by_reference
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.plan import can_answer_as
from liarsolve.solver.model.tree import FREE, LOCKED, NONE, ROOT, Tree, attach, child_for, walk
from liarsolve.solver.train.cfr import Regrets
from liarsolve.solver.train.oracle import Notes

COPIED_REGRET = 0.3  # what a copied subtree keeps of its regrets: steadier, or freer to differ


class _Edit(NamedTuple):
    tree: Tree
    regrets: Regrets
    notes: Notes
    copies: Int64  # [depth]: the copy of the node being read
    used: Int64  # [1]: the first free node


@kernel
def grow(
    game: Game,
    tree: Tree,
    regrets: Regrets,
    notes: Notes,
    candidates: Int64,  # [wish, 3]
    used: Int64,  # [1]: the first free node, which is moved on
    budget: int,
    copies: Int64,  # [depth] of scratch
) -> None:
    """Add each (node, action, replying seat) in turn until `budget` nodes are used.

    A bid that was answered as a sibling starts with a copy of that sibling's subtree, so that
    adding it changes nobody's play.
    """
    at, call = by_reference(_Edit(tree, regrets, notes, copies, used)), notes.answers.shape[1]
    for i in range(len(candidates)):
        node, action = candidates[i, 0], candidates[i, 1]
        if used[0] + 2 > min(budget, len(tree.parent)):
            return
        above, replier = node, candidates[i, 2]
        if action == tree.action[node]:  # a borrower gets an answer of its own
            if tree.first[node] != NONE:
                continue
            above, replier, copies[0] = tree.parent[node], 1 - replier, node
        else:
            if tree.first[node] == NONE and tree.action[node] != NONE:
                _attach(at, node, call)
            copies[0] = _attach(at, node, action)
        model = child_for(at.tree, above, notes.answers[above, action] if action < call else NONE)
        # The sibling may have gained a reply since the oracle ran.
        if model != NONE and can_answer_as(by_reference(game), at.tree, model, action, replier):
            _copy_answers(at, model, copies[0])
            walk(at.tree, model, 0, _copy, _nothing, at)


@step
def _attach(at: _Edit, parent: int, action: int) -> int:
    attach(at.tree, at.used[0], parent, action, at.notes.answers.shape[1])
    at.used[0] += 1
    return int(at.used[0] - 1)


@step
def _copy_answers(at: _Edit, node: int, copy: int) -> None:
    for bid in range(at.notes.answers.shape[1]):
        at.notes.answers[copy, bid] = (
            at.notes.answers[node, bid] if bid > at.tree.action[copy] else NONE
        )


@step
def _copy(at: _Edit, node: int, depth: int) -> bool:
    if at.used[0] == len(at.tree.parent):
        return False
    copy = _attach(at, at.copies[depth - 1], at.tree.action[node])
    at.copies[depth] = copy
    _copy_answers(at, node, copy)
    for hands in blocks(at.regrets.regret.shape[1]):
        at.regrets.regret[copy][hands] = COPIED_REGRET * at.regrets.regret[node][hands]
        at.regrets.predicted_regret[copy][hands] = at.regrets.regret[copy][hands]
        at.regrets.average[copy][hands] = at.regrets.average[node][hands]
    return True


@step
def _nothing(at: _Edit, node: int, depth: int) -> None:
    pass


@kernel
def prune(tree: Tree, nodes: Int64, call: int) -> None:
    """Unlink these nodes, sparing what a lock needs and each node's last action."""
    for i in range(len(nodes)):
        node = nodes[i]
        parent = tree.parent[node]
        first = tree.first[parent]
        if tree.lock[node] != FREE or tree.lock[parent] == LOCKED or tree.sibling[first] == NONE:
            continue
        if first == node:
            first = tree.sibling[node]
        else:
            before = first
            while tree.sibling[before] != node:
                before = tree.sibling[before]
            tree.sibling[before] = tree.sibling[node]
        only_calls = tree.action[first] == call and tree.sibling[first] == NONE
        tree.first[parent] = NONE if only_calls and parent != ROOT else first
