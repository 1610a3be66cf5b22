"""Changing a finished plan, a node at a time."""

from dataclasses import replace

import numpy as np

from liarsolve.arrays import Int64, UInt16
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.snapshot import Snapshot
from liarsolve.solver.model.tree import NONE, linked, outline, packed
from liarsolve.solver.model.workspace import PROBABILITY_ONE


class PlanEdit:
    """The old nodes keep their numbers until `snapshot` packs the tree."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._old, (tree, weights, answers, _) = snapshot, snapshot.plan
        self._call, self._outline, self._answers = answers.shape[1], outline(tree), answers.copy()
        self.parent: list[int] = tree.parent.tolist()
        self._action: list[int] = tree.action.tolist()
        self._weights = list(weights)  # rows are shared, so they are replaced and never changed
        self._never = np.zeros_like(weights[0])
        self._always = self._never + PROBABILITY_ONE
        self._pure_rows: dict[bytes, dict[int, UInt16]] = {}
        self._source = list(range(len(weights)))  # the old node with its answers, or NONE
        self._children: dict[int, dict[int, int]] = {}
        for node in self._source[1:]:
            self._children.setdefault(self.parent[node], {})[self._action[node]] = node

    def spell_out(self, node: int, bid: int, model: int) -> int:
        """The node for `bid` at `node`. A new one plays as the sibling `model`, or else calls."""
        self._open(node)
        child = self._child(node, bid)
        if model not in (NONE, child):
            self._copy(model, child)
        self._open(child)
        return child

    def answer(self, node: int, bids: list[int], like: int) -> None:
        """Have these missing bids answered as the bid `like`."""
        self._answers[node, bids] = like

    def redirect(self, node: int, moves: Int64) -> None:
        """By hand: the call takes the place of every raise, a raise that of the call, or NONE."""
        if self._weights[self._children[node].get(self._call, node)] is self._always:
            for action, row in self._pure(moves).items():
                self._weights[self._child(node, action)] = row
            return
        freed, said, calls = self._never.copy(), moves != NONE, moves == self._call
        for action, child in self._children[node].items():
            wrong = said & (calls != (action == self._call))
            freed += self._weights[child] * wrong
            self._weights[child] = self._weights[child] * ~wrong
        for action in set(moves[freed > 0].tolist()):
            child = self._child(node, action)
            self._weights[child] = self._weights[child] + freed * (moves == action)

    def snapshot(self) -> tuple[Snapshot, Int64]:
        """The result, and each node's number in it."""
        old, parent, action = self._old, np.array(self.parent), np.array(self._action)
        source = np.array(self._source)
        lock = np.pad(old.plan.tree.lock, (0, len(parent) - old.nodes))
        ranked = np.lexsort((action, action != self._call, parent))  # siblings in their order
        place = np.append(np.argsort(ranked), NONE)
        tree = linked(place[parent[ranked]], action[ranked], lock[ranked])
        nodes = outline(tree).nodes
        order = ranked[nodes]
        answers = np.where(source[order, None] == NONE, NONE, self._answers[source[order]])
        plan = Plan(
            packed(tree, nodes),
            np.array([self._weights[node] for node in order]),
            answers.astype(np.int16),
        )
        state = old.node_state[source[order]] * (source[order] != NONE)
        return replace(old, plan=plan, node_state=state), np.argsort(order)

    def _open(self, node: int) -> None:
        """Spell out that a node with no children calls."""
        if node not in self._children:
            self._weights[self._child(node, self._call)] = self._always

    def _pure(self, moves: Int64) -> dict[int, UInt16]:
        """By action, the weights at a node that only called. Thousands are mended alike."""
        if (key := moves.tobytes()) not in self._pure_rows:
            made = np.where(moves == NONE, self._call, moves)
            actions = {self._call, *made.tolist()}
            self._pure_rows[key] = {action: self._always * (made == action) for action in actions}
        return self._pure_rows[key]

    def _child(self, node: int, action: int) -> int:
        children = self._children.setdefault(node, {})
        if action not in children:
            children[action] = len(self.parent)
            self.parent.append(node)
            self._action.append(action)
            self._weights.append(self._never)
            self._source.append(NONE)
        return children[action]

    def _copy(self, model: int, node: int) -> None:
        """Give `node` the old subtree of `model`."""
        (tree, weights, *_), (nodes, _, size) = self._old.plan, self._outline
        copies, self._source[node] = {model: node}, model
        for old in nodes[np.argmax(nodes == model) :][1 : size[model]].tolist():
            copies[old] = copy = self._child(copies[tree.parent[old]], self._action[old])
            self._weights[copy], self._source[copy] = weights[old], old
