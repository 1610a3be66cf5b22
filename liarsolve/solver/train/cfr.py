"""Discounted CFR over all hands at once.

A node holds two rows over the hands of the seat whose action it is: the regret for that action,
and the sum of its reach over iterations, which becomes the average strategy.
"""

from typing import NamedTuple

import numpy as np

from liarsolve.arrays import LANES, Array, Bool, Float, Float32, Int64, UInt16
from liarsolve.jit import kernel, step
from liarsolve.jit.simd import blocks, larger, prefetch, total, where, zero_like
from liarsolve.jit.struct_pointer import by_reference
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.tree import LOCKED, NONE, ROOT, Tree, walk
from liarsolve.solver.model.workspace import (
    PROBABILITY_ONE,
    VISITS,
    WORK,
    Workspace,
    clear,
    forget,
    others_mass,
)
from liarsolve.solver.train.calls import Windfalls, settle

TINY = 1e-20  # the first child's head start: with no regrets at all, a hand takes that action
NEGLIGIBLE = 1e-10  # reach below this is dropped before it can become a slow denormal
# The rows of `Workspace.by_depth`: what turns a regret into a probability, and the node's value.
SCALE, MIXED = range(2)

# One seat's update of the tree. `decay` and `negative_discount` multiply its regrets, by sign.
# The others' play joins the average with `weight`. Only a `waking` pass tries dormant actions.
# In a closed game, a `bar` above zero is what a sleeper must gain.
PASS = np.dtype(
    [
        ("seat", "i8"),
        ("decay", "f8"),
        ("negative_discount", "f8"),
        ("weight", "f8"),
        ("waking", "?"),
        ("bar", "f8"),
    ],
    align=True,
)


class Regrets(NamedTuple):
    regret: Float32  # [node, hand]; under a locked node, the policy itself
    predicted_regret: Float32  # [node, hand]: the policy is in proportion to its positive part
    optimism: float  # how often that repeats the regret's last change; at 0 it is the same array
    average: Float32  # [node, hand]
    dormant: Bool  # [node]: whether no hand takes the action
    fees: Float32  # [seat, action, hand]: a handicap in training
    windfalls: Windfalls
    branch: Int64  # [node]: its number if the subtree can be swept apart, or NONE
    branch_values: Float32  # [branch, hand]
    branch_work: Int64  # [seat, branch]


class _Sweep(NamedTuple):
    game: Game
    tree: Tree
    regrets: Regrets
    work: Workspace
    seat: int
    top: int
    apart: bool
    decay: float
    negative_discount: float
    waking: bool
    weight: float


@kernel
def sweep(
    game: Game,
    tree: Tree,
    regrets: Regrets,
    work: Workspace,
    tops: Int64,  # [branch]
    apart: bool,
    passes: Array,  # [pass] of PASS
) -> None:
    """Update the subtrees at `tops`, once for each `PASS`.

    Threads may sweep different branches at once, and then the root with `apart` set. That gives
    the same result, to the last bit, as one sweep from the root.
    """
    for i in range(len(passes)):
        one = passes[i]
        seat = one["seat"]
        learning = one["decay"], one["negative_discount"], one["waking"], one["weight"]
        for top in tops:
            at = by_reference(_Sweep(game, tree, regrets, work, seat, top, apart, *learning))
            before, depth, branch = work.meter[WORK], _descend_to(at, top), regrets.branch[top]
            if depth != NONE:
                walk(at.tree, top, depth, _enter, _leave, at)
            if depth != NONE and branch != NONE:
                regrets.branch_work[seat, branch] = work.meter[WORK] - before
                for hands in blocks(game.widths[seat]):
                    regrets.branch_values[branch][hands] = work.values[work.value_row[depth]][hands]


@step
def _descend_to(at: _Sweep, top: int) -> int:
    """Go down to `top` without learning anything. Returns its depth, or NONE if it is unreached."""
    clear(at.work.values[0], at.game.widths[at.seat])
    node, depth = ROOT, 0
    while True:
        _regret_matching(at, node, depth)
        if node == top:
            return depth
        above, node, depth = node, top, depth + 1
        while at.tree.parent[node] != above:
            node = at.tree.parent[node]
        if not _update_reach(at, node, depth, 0.0):
            return NONE


@step
def _enter(at: _Sweep, node: int, depth: int) -> bool:
    _look_ahead(at, at.tree.sibling[node], depth)
    if not _update_reach(at, node, depth, at.weight):
        return False
    at.work.meter[VISITS] += 1
    if at.apart and at.regrets.branch[node] != NONE:
        value = at.work.values[at.work.value_row[depth]]
        for hands in blocks(at.game.widths[at.seat]):
            value[hands] = at.regrets.branch_values[at.regrets.branch[node]][hands]
        _pass_value_up(at, node, depth)
        return False
    _regret_matching(at, node, depth)
    return True


@step
def _look_ahead(at: _Sweep, node: int, depth: int) -> None:
    """Fetch the rows of the node's children, which its regret matching would wait for."""
    if node == NONE or (at.regrets.dormant[node] and not at.waking):
        return
    child = at.tree.first[node]
    while child != NONE:
        for hands in blocks(at.game.widths[at.game.turns[depth]]):
            prefetch(at.regrets.predicted_regret[child], hands)
        child = at.tree.sibling[child]


@step
def _leave(at: _Sweep, node: int, depth: int) -> None:
    value = at.work.values[at.work.value_row[depth]]
    if at.tree.first[node] == NONE:
        settle(at.game, at.regrets.windfalls, at.tree, at.work, at.seat, node, depth, value)
    elif at.game.turns[depth] == at.seat:
        _update_regrets(at, node, depth, value)
    if node != at.top:
        _pass_value_up(at, node, depth)


@step
def _update_reach(at: _Sweep, node: int, depth: int, weight: float) -> bool:
    """Take the action that leads to `node`, and count it in the average. False if nobody does."""
    work, seats = at.work, len(at.game.widths)
    actor = at.game.turns[depth - 1]
    if actor == at.seat and at.regrets.dormant[node] and not at.waking:
        return False
    width = at.game.widths[actor]
    work.meter[WORK] += 4 * width // LANES + 8
    work.value_row[depth] = work.value_row[depth - 1]
    if actor == at.seat or at.regrets.branch[node] != NONE:
        work.value_row[depth] += 1
        clear(work.values[work.value_row[depth]], at.game.widths[at.seat])
    if actor == at.seat:
        return True
    predicted_regret, scale = at.regrets.predicted_regret[node], work.by_depth[depth - 1, SCALE]
    head_start = _head_start(at.tree, node)
    forget(work, depth - 1 + seats)
    reach = work.reach[depth - 1 + seats]
    mass, average = zero_like(reach), at.regrets.average[node]
    for hands in blocks(width):
        after = larger(predicted_regret[hands], head_start) * scale[hands]
        after = where(after > NEGLIGIBLE, after, 0)
        reach[hands] = after
        mass += after
        if weight > 0:
            average[hands] += weight * after
    work.mass[depth - 1 + seats] = total(mass)
    return bool(work.mass[depth - 1 + seats] > 0)


@step
def _regret_matching(at: _Sweep, node: int, depth: int) -> None:
    """Find what turns each child's regret into a probability, or a reach."""
    child = at.tree.first[node]
    if child == NONE:
        return
    actor = at.game.turns[depth]
    width, scale, mixed = (
        at.game.widths[actor],
        at.work.by_depth[depth, SCALE],
        at.work.by_depth[depth, MIXED],
    )
    predicted_regret, reach = at.regrets.predicted_regret[child], at.work.reach[depth]
    child, count = at.tree.sibling[child], 0
    # Each child's row is a trip to memory. Reading them side by side overlaps the waits.
    while child != NONE:
        at.work.children[count], child, count = child, at.tree.sibling[child], count + 1
    for hands in blocks(width):
        positive = larger(predicted_regret[hands], TINY)
        for i in range(count):
            positive += larger(at.regrets.predicted_regret[at.work.children[i]][hands], 0)
        if actor == at.seat:
            scale[hands], mixed[hands] = 1 / positive, 0
        else:
            scale[hands] = reach[hands] / positive


@step
def _pass_value_up(at: _Sweep, node: int, depth: int) -> None:
    """If the action was the seat's own, its value is kept for `_update_regrets` too."""
    regrets, work, width = at.regrets, at.work, at.game.widths[at.seat]
    value = work.values[work.value_row[depth]]
    if at.game.turns[depth - 1] != at.seat:
        for hands in blocks(0 if regrets.branch[node] == NONE else width):
            work.values[work.value_row[depth - 1]][hands] += value[hands]
        return
    scale, mixed = work.by_depth[depth - 1, SCALE], work.by_depth[depth - 1, MIXED]
    predicted_regret = regrets.predicted_regret[node]
    fee = regrets.fees[at.seat, at.tree.action[node]]
    mass = others_mass(work, depth - 1, len(at.game.widths))
    head_start, optimistic = _head_start(at.tree, node), regrets.optimism > 0
    learns = at.tree.lock[at.tree.parent[node]] != LOCKED
    for hands in blocks(width):
        net = value[hands] - fee[hands] * mass
        mixed[hands] += larger(predicted_regret[hands], head_start) * scale[hands] * net
        if learns:
            predicted_regret[hands] = net if optimistic else predicted_regret[hands] + net


@step
def _update_regrets(at: _Sweep, node: int, depth: int, value: Float) -> None:
    """Turn each child's value into regret, and pass the node's own value up."""
    regrets, optimism = at.regrets, at.regrets.optimism
    decay, negative_discount = at.decay, at.negative_discount
    width, mixed = at.game.widths[at.seat], at.work.by_depth[depth, MIXED]
    child = NONE if at.tree.lock[node] == LOCKED else at.tree.first[node]
    while child != NONE:
        if at.waking or not regrets.dormant[child]:
            regret, predicted_regret = regrets.regret[child], regrets.predicted_regret[child]
            mass = zero_like(regret)
            for hands in blocks(width):
                gain = predicted_regret[hands] - mixed[hands]
                if optimism > 0:
                    after = larger(regret[hands] + gain, 0) * decay
                    regret[hands] = after
                    predicted_regret[hands] = larger(after + gain * optimism, 0)
                else:
                    after = larger(gain, 0) * decay
                    predicted_regret[hands] = where(gain > 0, after, gain * negative_discount)
                mass += after
            regrets.dormant[child] = total(mass) == 0 and child != at.tree.first[node]
        child = at.tree.sibling[child]
    for hands in blocks(width):
        value[hands] += mixed[hands]


@step
def _head_start(tree: Tree, node: int) -> float:
    return TINY if tree.first[tree.parent[node]] == node else 0.0


@kernel
def publish(
    tree: Tree,
    regrets: Regrets,
    nodes: Int64,  # [inner node]
    widths: Int64,  # [inner node]
    hint: float,
    weights: UInt16,  # [node, hand], filled in
    regret_scale: Float32,  # [node], filled in
    sums: Float32,  # [4, hand] of scratch
) -> None:
    """Round the average strategy at these nodes to whole parts of PROBABILITY_ONE.

    The current strategy is mixed in with the tiny weight `hint`, for hands that never came by.
    `regret_scale` gets each node's mean regret, from which a resumed solve starts.
    """
    positive, averages, running, given = sums[0], sums[1], sums[2], sums[3]
    for i in range(len(nodes)):
        node, width = nodes[i], widths[i]
        for hands in blocks(width):
            positive[hands], averages[hands], running[hands], given[hands] = TINY, 0, 0, 0
        child = tree.first[node]
        while child != NONE:
            for hands in blocks(width):
                positive[hands] += larger(regrets.regret[child][hands], 0)
                averages[hands] += regrets.average[child][hands]
            child = tree.sibling[child]
        regret_scale[node] = 0
        for hands in blocks(width):
            regret_scale[node] += total(positive[hands]) / width
            positive[hands] = hint / positive[hands]
            averages[hands] = PROBABILITY_ONE / (averages[hands] + hint)
        child = tree.first[node]
        while child != NONE:
            regret, average, weight = regrets.regret[child], regrets.average[child], weights[child]
            head_start = _head_start(tree, child)
            # Rounding the running total, not each part, keeps the sum exact.
            for hands in blocks(width):
                current = (larger(regret[hands], 0) + head_start) * positive[hands]
                running[hands] += average[hands] + current
                weight[hands] = running[hands] * averages[hands] + 0.5 - given[hands]
                given[hands] += weight[hands]
            child = tree.sibling[child]
