"""Discounted CFR with regrets clipped at zero, over all hands at once.

A node holds two rows over the hands of the seat whose action it is: the regret for that action,
and the sum of its reach over iterations, which becomes the average strategy.
"""

from typing import NamedTuple

from liarsolve.jit import kernel, step
from liarsolve.lanes import LANES, Row, blocks, larger, total, where, zero_like
from liarsolve.reference import by_reference
from liarsolve.solver.desk import CERTAIN, WORK, Desk, clear, forget
from liarsolve.solver.game import Game
from liarsolve.solver.showdown import settle
from liarsolve.solver.tree import LOCKED, NONE, ROOT, Tree, walk

TINY = 1e-20  # the first child's head start: with no regrets at all, a hand takes that action
NEGLIGIBLE = 1e-10  # reach below this is dropped before it can become a slow denormal


class Ledger(NamedTuple):
    regret: Row  # [node, hand]; under a locked node, the policy itself
    average: Row  # [node, hand]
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
    weight: float


@kernel
def sweep(
    game: Game, tree: Tree, ledger: Ledger, desk: Desk, tops: Row, apart: bool, passes: Row
) -> None:
    """Update the subtrees at `tops`, once for each (seat, decay, weight) in `passes`.

    Threads may sweep different branches at once, and then the root with `apart` set. That gives
    the same result, to the last bit, as one sweep from the root.
    """
    for i in range(len(passes)):
        seat, decay, weight = int(passes[i, 0]), passes[i, 1], passes[i, 2]
        for top in tops:
            at = by_reference(_Sweep(game, tree, ledger, desk, seat, top, apart, decay, weight))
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
        if not _follow(at, node, depth):
            return NONE


@step
def _enter(at: _Sweep, node: int, depth: int) -> bool:
    if not _follow(at, node, depth):
        return False
    actor = at.game.turns[depth - 1]
    if actor != at.seat and at.weight > 0:
        average, weight = at.ledger.average[node], at.weight
        reach = at.desk.reach[depth - 1 + len(at.game.widths)]
        for hands in blocks(at.game.widths[actor]):
            average[hands] += weight * reach[hands]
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
def _follow(at: _Sweep, node: int, depth: int) -> bool:
    """Take the action that leads to `node`. False if the others never do."""
    desk, seats = at.desk, len(at.game.widths)
    actor = at.game.turns[depth - 1]
    width = at.game.widths[actor]
    desk.meter[WORK] += 4 * width // LANES + 8
    desk.into[depth] = desk.into[depth - 1]
    if actor == at.seat or at.ledger.branch[node] != NONE:
        desk.into[depth] += 1
        clear(desk.worth[desk.into[depth]], at.game.widths[at.seat])
    if actor == at.seat:
        return True
    regret, scale, lead = at.ledger.regret[node], desk.aside[depth - 1, 0], _lead(at.tree, node)
    forget(desk, depth - 1 + seats)
    reach = desk.reach[depth - 1 + seats]
    mass = zero_like(reach)
    for hands in blocks(width):
        after = (regret[hands] + lead) * scale[hands]
        after = where(after > NEGLIGIBLE, after, 0)
        reach[hands] = after
        mass += after
    return total(mass) > 0


@step
def _open(at: _Sweep, node: int, depth: int) -> None:
    """Regret matching: find what turns each child's regret into a probability, or a reach."""
    child = at.tree.first[node]
    if child == NONE:
        return
    actor = at.game.turns[depth]
    width, scale, mixed = at.game.widths[actor], at.desk.aside[depth, 0], at.desk.aside[depth, 1]
    for hands in blocks(width):
        scale[hands] = TINY
    while child != NONE:
        regret = at.ledger.regret[child]
        for hands in blocks(width):
            scale[hands] += regret[hands]
        child = at.tree.sibling[child]
    if actor == at.seat:
        for hands in blocks(width):
            scale[hands] = 1 / scale[hands]
            mixed[hands] = 0
    else:
        reach = at.desk.reach[depth]
        for hands in blocks(width):
            scale[hands] = reach[hands] / scale[hands]


@step
def _credit(at: _Sweep, node: int, depth: int) -> None:
    """Pass a node's value up. If the action was the seat's own, it goes to its regret too."""
    value, regret = at.desk.worth[at.desk.into[depth]], at.ledger.regret[node]
    if at.game.turns[depth - 1] != at.seat:
        if at.ledger.branch[node] != NONE:
            for hands in blocks(at.game.widths[at.seat]):
                at.desk.worth[at.desk.into[depth - 1]][hands] += value[hands]
        return
    scale, mixed = at.desk.aside[depth - 1, 0], at.desk.aside[depth - 1, 1]
    lead, learns = _lead(at.tree, node), at.tree.lock[at.tree.parent[node]] != LOCKED
    for hands in blocks(at.game.widths[at.seat]):
        mixed[hands] += (regret[hands] + lead) * scale[hands] * value[hands]
        if learns:
            regret[hands] += value[hands]


@step
def _update(at: _Sweep, node: int, depth: int, value: Row) -> None:
    """Take the node's own value off each child's regret, and pass it up."""
    width, mixed = at.game.widths[at.seat], at.desk.aside[depth, 1]
    decay = at.decay
    child = NONE if at.tree.lock[node] == LOCKED else at.tree.first[node]
    while child != NONE:
        regret = at.ledger.regret[child]
        for hands in blocks(width):
            regret[hands] = larger(regret[hands] - mixed[hands], 0) * decay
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
    `inertia` gets each node's mean regret, from which a resumed solve starts. `sums` is scratch: four rows.
    """
    regrets, averages, running, given = sums[0], sums[1], sums[2], sums[3]
    for i in range(len(nodes)):
        node, width = nodes[i], widths[i]
        for hands in blocks(width):
            regrets[hands], averages[hands], running[hands], given[hands] = TINY, 0, 0, 0
        child = tree.first[node]
        while child != NONE:
            for hands in blocks(width):
                regrets[hands] += ledger.regret[child][hands]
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
                running[hands] += average[hands] + (regret[hands] + lead) * regrets[hands]
                weight[hands] = running[hands] * averages[hands] + 0.5 - given[hands]
                given[hands] += weight[hands]
            child = tree.sibling[child]
