"""The oracle of a closed game. It is a kernel of its own, so that other solves need not compile it.

Only the hero's walk puts anything forward: raises, valued with `gloom`, and answers of their own
for `borrowers`. The exploiter's walk measures, and chooses the answers.
"""

from liarsolve.jit import kernel, step
from liarsolve.jit.simd import blocks
from liarsolve.jit.struct_pointer import by_reference
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.tree import LOCKED, NONE, ROOT, Tree, walk
from liarsolve.solver.model.workspace import Workspace, action_row, dot
from liarsolve.solver.train.borrowers import merge, owner_of, value_calls, weigh_splits
from liarsolve.solver.train.gloom import BEST, darken
from liarsolve.solver.train.oracle import (
    TRIAL,
    Notes,
    Oracle,
    Task,
    arrive,
    begin,
    best_in_tree,
    decides,
    is_bare,
    pass_best_up,
    take_action,
    take_notes,
    try_missing,
)


@kernel
def closed_oracle(game: Game, tree: Tree, notes: Notes, work: Workspace, task: Task) -> float:
    """As `oracle`."""
    at = by_reference(
        Oracle(game, tree, Plan(tree, notes.weights, notes.answers), notes, work, task)
    )
    begin(at)
    walk(at.tree, ROOT, 0, _enter, _leave, at)
    return dot(work.reach[task.seat], work.values[0], game.widths[task.seat])


@step
def _enter(at: Oracle, node: int, depth: int) -> bool:
    mass, own = take_action(at, node, depth), at.game.turns[depth - 1] == at.task.seat
    if own and is_bare(at, node):
        if mass > at.task.used:
            at.notes.idle[node] = 0
        return False
    if not own and at.task.seat == at.task.hero:
        if owner_of(at.plan, node) != NONE:
            return False
        if at.tree.first[node] != NONE:
            at.work.lends[depth] = merge(at.game, at.plan, at.work, node, depth)
            mass = at.work.mass[depth + 1]
    return arrive(at, node, depth, mass)


@step
def _leave(at: Oracle, node: int, depth: int) -> None:
    if not decides(at, node, depth):
        return
    game, plan, work, is_hero = at.game, at.plan, at.work, at.task.seat == at.task.hero
    lends = is_hero and depth > 0 and at.tree.first[node] != NONE and work.lends[depth]
    if lends:
        value_calls(game, plan, work, node, depth)
        merge(game, plan, work, node, depth)
    best_in_tree(at, node, depth)
    if lends:
        wishes = at.task.menu, at.task.bar, at.notes.candidates, at.notes.gains
        weigh_splits(game, plan, work, node, depth, *wishes)
        merge(game, plan, work, node, depth)
    if at.tree.lock[node] != LOCKED:
        try_missing(at, node, depth)
        if is_hero:
            _darken_raises(at, node, depth)
        take_notes(at, node, depth)
    pass_best_up(at, depth)


@step
def _darken_raises(at: Oracle, node: int, depth: int) -> None:
    """Value gloomily each of the hero's raises that no sibling stands for."""
    game, work, trial = at.game, at.work, at.work.by_depth[depth, TRIAL]
    for bid in range(at.tree.action[node] + 1, len(game.counts)):
        if work.leaks[bid] > at.task.bar and at.notes.answers[node, bid] == NONE:
            value = work.values[action_row(game, depth + 2, bid)]
            for hands in blocks(game.widths[at.task.seat]):
                trial[hands] = value[hands]
            leaked = darken(game, work, depth, bid, work.rows[BEST], trial)
            if leaked < work.leaks[bid]:
                work.leaks[bid] = leaked
                for hands in blocks(game.widths[at.task.seat]):
                    value[hands] = trial[hands]
