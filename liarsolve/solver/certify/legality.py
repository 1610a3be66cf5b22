"""Whether a plan is a strategy at all. The walks check no bounds, and trust what passes here."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from liarsolve.arrays import Array, Bool
from liarsolve.solver.model.dominated import KINDS, Dominated
from liarsolve.solver.model.plan import Plan, locked_play
from liarsolve.solver.model.tree import FREE, LOCKED, NONE, ROOT, Tree, child_table, linked, outline
from liarsolve.solver.model.workspace import PROBABILITY_ONE


class Moves(Protocol):
    """The parts of a `Game` that a plan is checked against."""

    @property
    def legal(self) -> Bool: ...
    @property
    def priors(self) -> Array: ...
    @property
    def standing(self) -> int: ...


def check_plans(game: Moves, plans: Sequence[Plan]) -> None:
    """Raise ValueError, naming the fault, unless these are legal strategies for the seats."""
    distinct = list({id(plan): plan for plan in plans}.values())
    _require(len(plans) == len(game.legal), "it has the wrong number of plans")
    _require(len(plans) == 2 or len(distinct) == 1, "more than two seats must share a plan")
    for plan in distinct:
        tree = checked_tree(game, plan.tree.parent, plan.tree.action, plan.tree.lock)
        _require(_same_arrays(tree, plan.tree), "its tree is wrongly linked")
        actor = outline(tree).depth % len(plans)
        _check_moves(game, plan, actor)
        _check_sums(game, plan, actor)
        if len(plan.dominated.barred):
            checked = checked_dominated(game, plan.dominated.barred, plan.dominated.instead)
            _require(_same_arrays(checked, plan.dominated), "its tables disagree")
    locks = {locked_play(plan, game.priors) for plan in distinct}
    _require(len(locks) == 1, "its plans have different locks")


def checked_tree(game: Moves, parent: Array, action: Array, lock: Array) -> Tree:
    """The tree with these columns by node, if they make one."""
    above, said, (_, lasts, actions) = parent[1:], action[1:], game.legal.shape
    _require(parent[ROOT] == NONE and action[ROOT] == game.standing, "its tree has no root")
    _require((above >= 0) & (above <= np.arange(len(above))), "a node comes before its parent")
    _require((said >= 0) & (said < actions), "an action is unknown")
    _require(action[above] < lasts - 1, "play goes on after a call")
    _require((lock >= FREE) & (lock <= LOCKED), "a lock is unknown")
    _require(lock[above][lock[1:] != FREE] != FREE, "a lock hangs from a free node")
    tree = linked(parent, action, lock)
    _require(tree.first[lock == LOCKED] != NONE, "a locked node has no policy")
    _require(tree.first[ROOT] != NONE or game.standing != NONE, "it has no opening")
    return tree


def checked_dominated(game: Moves, barred: Array, instead: Array) -> Dominated:
    """The table with these arrays, if every move that it puts in another's place is legal."""
    (seats, lasts, actions), width = game.legal.shape, game.priors.shape[1]
    shapes = (seats, lasts - 1, KINDS, width), (seats, lasts - 1, width)
    _require((barred.shape, instead.shape) == shapes, "its dominated moves have the wrong shape")
    _require(barred <= 1, "a move is neither barred nor free")
    _require((instead >= 0) & (instead < actions), "a move in another's place is unknown")
    legal = np.take_along_axis(game.legal[:, :-1], instead, axis=2)
    _require(legal[barred.any(axis=2)], "a move in another's place is illegal")
    return Dominated.of(barred, instead)


def _check_moves(game: Moves, plan: Plan, actor: Array) -> None:
    tree, answers, (_, lasts, actions) = plan.tree, plan.answers, game.legal.shape
    above, said, children = tree.parent[1:], tree.action[1:], np.arange(1, len(actor))
    child = child_table(tree, actions)
    _require(child[above, said] == children, "a node has the same action twice")
    _require(game.legal[actor[above], tree.action[above], said], "an action is illegal")

    _require(answers.shape == (len(actor), lasts - 1), "its answers have the wrong shape")
    _require((answers >= NONE) & (answers < lasts - 1), "an answer is unknown")
    asked, bids = np.nonzero(answers != NONE)
    like = child[asked, answers[asked, bids]]
    _require((like != NONE) & (tree.lock[like] == FREE), "an answer leads nowhere")
    _require(tree.first[like] != NONE, "an answer is a bid with no replies")
    replies, illegal = np.packbits(child != NONE, axis=1), np.packbits(~game.legal, axis=2)
    wrong = replies[like] & illegal[actor[like], bids]
    _require(not wrong.any(), "an answer would make an illegal raise")


def _check_sums(game: Moves, plan: Plan, actor: Array) -> None:
    parent, shape = plan.tree.parent, (len(actor), game.priors.shape[1])
    _require(plan.weights.shape == shape, "its probabilities have the wrong shape")
    for seat, prior in enumerate(game.priors):
        mine = 1 + np.flatnonzero(actor[parent[1:]] == seat)
        mine = mine[np.argsort(parent[mine], kind="stable")]
        starts = np.flatnonzero(np.diff(parent[mine], prepend=NONE))
        sums = np.add.reduceat(plan.weights[mine], starts, dtype=np.int32)[:, prior > 0]
        _require(sums == PROBABILITY_ONE, "some probabilities do not sum to 1")


def _same_arrays(these: tuple[Array, ...], those: tuple[Array, ...]) -> bool:
    return all(map(np.array_equal, these, those))


def _require(holds: bool | Bool, fault: str) -> None:
    if not np.all(holds):
        raise ValueError(fault)
