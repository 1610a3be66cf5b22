"""Discounted CFR over all hands at once.

A node holds two rows over the hands of the seat whose action it is: the regret for that action,
and the sum of its reach over iterations, which becomes the average strategy.
"""

from typing import NamedTuple

import numpy as np

from liarsolve.jit import kernel, step
from liarsolve.lanes import LANES, Row, blocks, larger, total, where, zero_like
from liarsolve.reference import by_reference
from liarsolve.solver.desk import CERTAIN, VISITS, WORK, Desk, clear, forget, others_mass
from liarsolve.solver.game import Game
from liarsolve.solver.showdown import settle
from liarsolve.solver.tree import LOCKED, NONE, ROOT, Tree, walk

TINY = 1e-20  # the first child's head start: with no regrets at all, a hand takes that action
NEGLIGIBLE = 1e-10  # reach below this is dropped before it can become a slow denormal

# One seat's update of the tree. Its regrets are multiplied by `decay`, or if negative by `grudge`.
# The others' play joins the average with `weight`. Only a `waking` pass tries dormant actions.
PASS = np.dtype(
    [("seat", "i8"), ("decay", "f8"), ("grudge", "f8"), ("weight", "f8"), ("waking", "?")],
    align=True,
)


class Ledger(NamedTuple):
    regret: Row  # [node, hand]; under a locked node, the policy itself
    leaning: Row  # [node, hand]: the policy is in proportion to its positive part
    optimistic: bool  # if so, that is the regret with its last change repeated; else the same array
    average: Row  # [node, hand]
    dormant: Row  # [node]: whether no hand takes the action
    fees: Row  # [seat, action]: a handicap in training
    branch: Row  # [node]: its number if the subtree can be swept apart, or NONE
    branch_values: Row  # [branch, hand]
    branch_work: Row  # [seat, branch]


class _Sweep(NamedTuple):
    game: Game
    tree: Tree
    ledger: Ledger
    desk: Desk
    seat: int
    top: int
    apart: bool
    decay: float
    grudge: float
    waking: bool
    weight: float


@kernel
def sweep(
    game: Game, tree: Tree, ledger: Ledger, desk: Desk, tops: Row, apart: bool, passes: Row
) -> None:
    """Update the subtrees at `tops`, once for each `PASS`.

    Threads may sweep different branches at once, and then the root with `apart` set. That gives
    the same result, to the last bit, as one sweep from the root.
    """
    for i in range(len(passes)):
        one = passes[i]
        seat, learning = one["seat"], (one["decay"], one["grudge"], one["waking"], one["weight"])
        for top in tops:
            at = by_reference(_Sweep(game, tree, ledger, desk, seat, top, apart, *learning))
            work, depth, branch = desk.meter[WORK], _arrive(at, top), ledger.branch[top]
            if depth != NONE:
                walk(at.tree, top, depth, _enter, _leave, at)
            if depth != NONE and branch != NONE:
                ledger.branch_work[seat, branch] = desk.meter[WORK] - work
                for hands in blocks(game.widths[seat]):
                    ledger.branch_values[branch][hands] = desk.worth[desk.into[depth]][hands]


@step
def _arrive(at: _Sweep, top: int) -> int:
    """Go down to `top` without learning anything. Returns its depth, or NONE if it is unreached."""
    clear(at.desk.worth[0], at.game.widths[at.seat])
    node, depth = ROOT, 0
    while True:
        _open(at, node, depth)
        if node == top:
            return depth
        above, node, depth = node, top, depth + 1
        while at.tree.parent[node] != above:
            node = at.tree.parent[node]
        if not _follow(at, node, depth, 0.0):
            return NONE


@step
def _enter(at: _Sweep, node: int, depth: int) -> bool:
    if not _follow(at, node, depth, at.weight):
        return False
    at.desk.meter[VISITS] += 1
    if at.apart and at.ledger.branch[node] != NONE:
        value = at.desk.worth[at.desk.into[depth]]
        for hands in blocks(at.game.widths[at.seat]):
            value[hands] = at.ledger.branch_values[at.ledger.branch[node]][hands]
        _credit(at, node, depth)
        return False
    _open(at, node, depth)
    return True


@step
def _leave(at: _Sweep, node: int, depth: int) -> None:
    value = at.desk.worth[at.desk.into[depth]]
    if at.tree.first[node] == NONE:
        settle(at.game, at.tree, at.desk, at.seat, node, depth, value)
    elif at.game.turns[depth] == at.seat:
        _update(at, node, depth, value)
    if node != at.top:
        _credit(at, node, depth)


@step
def _follow(at: _Sweep, node: int, depth: int, weight: float) -> bool:
    """Take the action that leads to `node`, and count it in the average. False if nobody does."""
    desk, seats = at.desk, len(at.game.widths)
    actor = at.game.turns[depth - 1]
    if actor == at.seat and at.ledger.dormant[node] and not at.waking:
        return False
    width = at.game.widths[actor]
    desk.meter[WORK] += 4 * width // LANES + 8
    desk.into[depth] = desk.into[depth - 1]
    if actor == at.seat or at.ledger.branch[node] != NONE:
        desk.into[depth] += 1
        clear(desk.worth[desk.into[depth]], at.game.widths[at.seat])
    if actor == at.seat:
        return True
    leaning, scale, lead = at.ledger.leaning[node], desk.aside[depth - 1, 0], _lead(at.tree, node)
    forget(desk, depth - 1 + seats)
    reach = desk.reach[depth - 1 + seats]
    mass, average = zero_like(reach), at.ledger.average[node]
    for hands in blocks(width):
        after = larger(leaning[hands], lead) * scale[hands]
        after = where(after > NEGLIGIBLE, after, 0)
        reach[hands] = after
        mass += after
        if weight > 0:
            average[hands] += weight * after
    desk.mass[depth - 1 + seats] = total(mass)
    return bool(desk.mass[depth - 1 + seats] > 0)


@step
def _open(at: _Sweep, node: int, depth: int) -> None:
    """Regret matching: find what turns each child's regret into a probability, or a reach."""
    child = at.tree.first[node]
    if child == NONE:
        return
    actor = at.game.turns[depth]
    width, scale, mixed = at.game.widths[actor], at.desk.aside[depth, 0], at.desk.aside[depth, 1]
    leaning, reach = at.ledger.leaning[child], at.desk.reach[depth]
    child, count = at.tree.sibling[child], 0
    # Each child's row is a trip to memory. Reading them side by side overlaps the waits.
    while child != NONE:
        at.desk.children[count], child, count = child, at.tree.sibling[child], count + 1
    for hands in blocks(width):
        leanings = larger(leaning[hands], TINY)
        for i in range(count):
            leanings += larger(at.ledger.leaning[at.desk.children[i]][hands], 0)
        if actor == at.seat:
            scale[hands], mixed[hands] = 1 / leanings, 0
        else:
            scale[hands] = reach[hands] / leanings


@step
def _credit(at: _Sweep, node: int, depth: int) -> None:
    """Pass a node's value up. If the action was the seat's own, keep it for `_update` too."""
    ledger, desk, width = at.ledger, at.desk, at.game.widths[at.seat]
    value = desk.worth[desk.into[depth]]
    if at.game.turns[depth - 1] != at.seat:
        for hands in blocks(0 if ledger.branch[node] == NONE else width):
            desk.worth[desk.into[depth - 1]][hands] += value[hands]
        return
    scale, mixed, leaning = desk.aside[depth - 1, 0], desk.aside[depth - 1, 1], ledger.leaning[node]
    fee = ledger.fees[at.seat, at.tree.action[node]]
    fee *= others_mass(desk, depth - 1, len(at.game.widths))
    lead, optimistic = _lead(at.tree, node), ledger.optimistic
    learns = at.tree.lock[at.tree.parent[node]] != LOCKED
    for hands in blocks(width):
        net = value[hands] - fee
        mixed[hands] += larger(leaning[hands], lead) * scale[hands] * net
        if learns:
            leaning[hands] = net if optimistic else leaning[hands] + net


@step
def _update(at: _Sweep, node: int, depth: int, value: Row) -> None:
    """Turn each child's value into regret, and pass the node's own value up."""
    ledger, decay, grudge, optimistic = at.ledger, at.decay, at.grudge, at.ledger.optimistic
    width, mixed = at.game.widths[at.seat], at.desk.aside[depth, 1]
    child = NONE if at.tree.lock[node] == LOCKED else at.tree.first[node]
    while child != NONE:
        if at.waking or not ledger.dormant[child]:
            regret, leaning = ledger.regret[child], ledger.leaning[child]
            mass = zero_like(regret)
            for hands in blocks(width):
                gain = leaning[hands] - mixed[hands]
                if optimistic:
                    after = larger(regret[hands] + gain, 0) * decay
                    regret[hands], leaning[hands] = after, larger(after + gain, 0)
                else:
                    after = larger(gain, 0) * decay
                    leaning[hands] = where(gain > 0, after, gain * grudge)
                mass += after
            ledger.dormant[child] = total(mass) == 0 and child != at.tree.first[node]
        child = at.tree.sibling[child]
    for hands in blocks(width):
        value[hands] += mixed[hands]


@step
def _lead(tree: Tree, node: int) -> float:
    return TINY if tree.first[tree.parent[node]] == node else 0.0


@kernel
def publish(
    tree: Tree,
    ledger: Ledger,
    nodes: Row,
    widths: Row,
    hint: float,
    weights: Row,
    inertia: Row,
    sums: Row,
) -> None:
    """Round the average strategy at these nodes to whole parts of CERTAIN.

    The current strategy is mixed in with the tiny weight `hint`, for hands that never came by.
    `inertia` gets each node's mean regret, from which a resumed solve starts. `sums` is four rows
    of scratch.
    """
    regrets, averages, running, given = sums[0], sums[1], sums[2], sums[3]
    for i in range(len(nodes)):
        node, width = nodes[i], widths[i]
        for hands in blocks(width):
            regrets[hands], averages[hands], running[hands], given[hands] = TINY, 0, 0, 0
        child = tree.first[node]
        while child != NONE:
            for hands in blocks(width):
                regrets[hands] += larger(ledger.regret[child][hands], 0)
                averages[hands] += ledger.average[child][hands]
            child = tree.sibling[child]
        inertia[node] = 0
        for hands in blocks(width):
            inertia[node] += total(regrets[hands]) / width
            regrets[hands] = hint / regrets[hands]
            averages[hands] = CERTAIN / (averages[hands] + hint)
        child = tree.first[node]
        while child != NONE:
            regret, average, weight = ledger.regret[child], ledger.average[child], weights[child]
            lead = TINY if child == tree.first[node] else 0.0
            # Rounding the running total, not each part, keeps the sum exact.
            for hands in blocks(width):
                current = (larger(regret[hands], 0) + lead) * regrets[hands]
                running[hands] += average[hands] + current
                weight[hands] = running[hands] * averages[hands] + 0.5 - given[hands]
                given[hands] += weight[hands]
            child = tree.sibling[child]
