"""The exploiter's bids that borrow a sibling's answer: what they bring to it, and lose by it."""

import numpy as np

from liarsolve.arrays import Bool, Float32, Int16, Int64, UInt16
from liarsolve.jit import kernel, routine, step
from liarsolve.jit.simd import blocks, larger, total, zero_like
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.plan import Plan, can_answer_as
from liarsolve.solver.model.showdown import PLAIN, showdown
from liarsolve.solver.model.tree import NONE, Tree, child_for, packed
from liarsolve.solver.model.workspace import (
    PROBABILITY_ONE,
    Workspace,
    action_row,
    apply_action,
    clear,
    forget,
)
from liarsolve.solver.train.gloom import BEST, REST, WEIGHT, darken, leak

LOWER_RAISES = 6  # how many a borrower tries, of those that come too low for its owner


@step
def owner_of(plan: Plan, node: int) -> int:
    """The bid whose answer this node borrows, or NONE."""
    tree = plan.tree
    if tree.first[node] != NONE or tree.action[node] >= plan.answers.shape[1]:
        return NONE
    return int(plan.answers[tree.parent[node], tree.action[node]])


@routine
def merge(game: Game, plan: Plan, work: Workspace, node: int, depth: int) -> bool:
    """Set the exploiter's reach to that of every bid that this answer serves. True if several."""
    tree, width = plan.tree, game.widths[game.turns[depth - 1]]
    before, after, borrowed = work.reach[depth - 1], work.reach[depth + 1], False
    forget(work, depth + 1)
    clear(after, width)
    other, mass = tree.first[tree.parent[node]], zero_like(after)
    while other != NONE:
        if other == node or owner_of(plan, other) == tree.action[node]:
            borrowed |= other != node
            for hands in blocks(width):
                part = before[hands] * plan.weights[other][hands] * (1 / PROBABILITY_ONE)
                after[hands] += part
                mass += part
        other = tree.sibling[other]
    work.mass[depth + 1] = total(mass)
    return borrowed


@routine
def value_calls(game: Game, plan: Plan, work: Workspace, node: int, depth: int) -> None:
    """Value the hero's calls at this answer on the bids that were really made."""
    tree, hero, bids = plan.tree, game.turns[depth], len(game.counts)
    for call in range(len(game.pay)):
        clear(work.values[action_row(game, depth, bids + call)], game.widths[hero])
    other = tree.first[tree.parent[node]]
    while other != NONE:
        served = other == node or owner_of(plan, other) == tree.action[node]
        if served and _alone(game, plan.weights, work, other, depth) > 0:
            for call in range(len(game.pay)):
                value = work.values[action_row(game, depth, bids + call)]
                showdown(game, work, hero, depth, tree.action[other], 1 - hero, call, value)
        other = tree.sibling[other]


@routine
def weigh_splits(
    game: Game,
    plan: Plan,
    work: Workspace,
    node: int,
    depth: int,
    menu: Bool,  # [last bid, action]
    bar: float,
    candidates: Int64,
    gains: Float32,
) -> None:
    """Put each borrower forward for an answer of its own, with what the hero would gain.

    The owner's raises are taken to bring as much against one bid as against another. An answer
    with no call has no use for copies, since all the bids that it serves are worth the same.
    """
    tree, hero, whole, bids = plan.tree, game.turns[depth], work.mass[depth + 1], len(game.counts)
    width, raised, child = game.widths[hero], work.rows[REST], tree.first[node]
    called, calls = work.values[action_row(game, depth, bids)], tree.action[child] == bids
    for hands in blocks(width):
        raised[hands] = -1e30
    while child != NONE:
        value = work.values[action_row(game, depth, tree.action[child])]
        for hands in blocks(0 if tree.action[child] == bids else width):
            raised[hands] = larger(raised[hands], value[hands])
        child = tree.sibling[child]

    apart, trial = work.by_depth[depth + 1, 0], work.by_depth[depth + 1, 1]
    other = tree.first[tree.parent[node]]
    while calls and other != NONE:
        bid, mass = tree.action[other], 0.0
        if owner_of(plan, other) == tree.action[node]:
            mass = _alone(game, plan.weights, work, other, depth)
        if mass > bar:
            clear(apart, width)
            showdown(game, work, hero, depth, bid, 1 - hero, PLAIN, apart)
            parts, share = zero_like(apart), mass / whole
            for hands in blocks(width):
                rest = larger(raised[hands] * (1 - share), called[hands] - apart[hands])
                apart[hands] = larger(apart[hands], raised[hands] * share)
                parts += work.rows[WEIGHT][hands] * (apart[hands] + rest - work.rows[BEST][hands])
            lower = 0.0
            for action in range(bid + 1, min(bid + LOWER_RAISES, tree.action[node]) + 1):
                if menu[bid, action]:
                    clear(trial, width)
                    showdown(game, work, hero, depth, action, hero, PLAIN, trial)
                    if leak(work, apart, trial, width) > max(bar, lower):
                        lower = max(lower, darken(game, work, depth, action, apart, trial))
            candidates[other, 0], gains[other, 0] = bid, total(parts) + lower
        other = tree.sibling[other]


@step
def _alone(game: Game, weights: UInt16, work: Workspace, node: int, depth: int) -> float:
    """Set the exploiter's reach to that of this one bid, and return its sum."""
    width = game.widths[game.turns[depth - 1]]
    return apply_action(work, depth - 1, depth + 1, weights[node], width)


@kernel
def withdraw(game: Game, tree: Tree, answers: Int16, turns: Int64, hero: int) -> None:
    """After an edit, call the bids whose borrowed answer is gone or would be illegal."""
    for i in range(len(turns)):
        turn = turns[i]
        for bid in range(answers.shape[1]):
            if answers[turn, bid] != NONE:
                owner = child_for(tree, turn, answers[turn, bid])
                answered = owner != NONE and tree.first[owner] != NONE
                if not (answered and can_answer_as(game, tree, owner, bid, hero)):
                    answers[turn, bid] = NONE


def without_borrowers(plan: Plan, nodes: Int64, turns: Int64) -> tuple[Plan, Int64]:
    """The plan of these nodes, in which a borrower's chances go to its owner; and its nodes.

    Of the answers it keeps those at the exploiter's `turns`. The others only served to grow.
    """
    tree, bids = plan.tree, plan.answers.shape[1]
    is_turn = np.zeros(len(tree.parent), np.bool_)
    is_turn[turns] = True
    below = nodes[1:][is_turn[tree.parent[nodes[1:]]] & (tree.action[nodes[1:]] < bids)]
    owners, bare = below[tree.first[below] != NONE], below[tree.first[below] == NONE]
    like = plan.answers[tree.parent[bare], tree.action[bare]]
    borrowers, like = bare[like != NONE], like[like != NONE]

    kept = nodes[~np.isin(nodes, borrowers, kind="table")]
    number = np.zeros(len(tree.parent), np.int64)
    number[kept] = np.arange(len(kept))
    keys = tree.parent[owners] * bids + tree.action[owners]
    order = np.argsort(keys)
    theirs = owners[order[keys[order].searchsorted(tree.parent[borrowers] * bids + like)]]
    weights, answers = plan.weights[kept], plan.answers[kept]
    while len(borrowers):  # one for each owner at a time, which is far quicker than `add.at`
        once = np.unique(theirs, return_index=True)[1]
        weights[number[theirs[once]]] += plan.weights[borrowers[once]]
        borrowers, theirs = np.delete(borrowers, once), np.delete(theirs, once)
    answers[~is_turn[kept]] = NONE
    answers[number[tree.parent[owners]], tree.action[owners]] = NONE
    return Plan(packed(tree, kept), weights, answers), kept
