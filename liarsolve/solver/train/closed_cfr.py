"""Discounted CFR for two seats in a closed game, where the exploiter always has every legal bid.

The exploiter acts at a *turn*, and the hero at an *answer*. An exploiter's bid with no children is
called, or borrows a sibling's answer. A move that the tree lacks is a *sleeper*: now and then it is
valued against the hero's current play, and it gets a node as soon as it gains.
"""

from typing import NamedTuple

from liarsolve.arrays import LANES, Array, Float, Int16, Int64
from liarsolve.jit import kernel, routine, step
from liarsolve.jit.simd import blocks, larger, total, where, zero_like
from liarsolve.jit.struct_pointer import by_reference
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.showdown import PLAIN, showdown
from liarsolve.solver.model.tree import LOCKED, NONE, ROOT, Tree, attach, walk
from liarsolve.solver.model.workspace import VISITS, WORK, Workspace, action_row, clear, forget
from liarsolve.solver.train.cfr import NEGLIGIBLE, TINY, Regrets

# The rows of `Workspace.by_depth`: what turns a regret into a reach, and the node's value.
SCALE, VALUE = range(2)
# The columns of `Workspace.moves`: its node or NONE, its action, and the bid that it is played as.
CHILD, ACTION, LIKE = range(3)
# The columns of `Workspace.listed`: how many moves a node has, and the branch that it lies in.
COUNT, BRANCH = range(2)
NEXT, STOP = range(2)


class Closed(NamedTuple):
    """What closes the game."""

    hero: int
    answers: Int16  # as `Plan.answers`
    spare: Int64  # blank nodes for sleepers
    shares: Int64  # [branch, NEXT or STOP]: its part of those; the trunk's comes last


class _Sweep(NamedTuple):
    game: Game
    tree: Tree
    regrets: Regrets
    work: Workspace
    closed: Closed
    seat: int
    apart: bool
    decay: float
    negative_discount: float
    waking: bool
    weight: float
    bar: float


@kernel
def closed_sweep(
    closed: Closed,
    game: Game,
    tree: Tree,
    regrets: Regrets,
    work: Workspace,
    tops: Int64,  # [branch]: turns, or the root
    apart: bool,
    passes: Array,  # [pass] of PASS
) -> None:
    """As `cfr.sweep`. It adds a node for each sleeper that gains more than the pass's bar."""
    for i in range(len(passes)):
        one = passes[i]
        seat, rates = one["seat"], (one["decay"], one["negative_discount"], one["waking"])
        common = game, tree, regrets, work, closed, seat, apart
        at = by_reference(_Sweep(*common, *rates, one["weight"], one["bar"]))
        idly = by_reference(_Sweep(*common, *rates, 0.0, 0.0))
        for top in tops:
            before, depth, branch = work.meter[WORK], _descend_to(idly, top), regrets.branch[top]
            if depth == NONE:
                continue
            _arrive(at, top, depth)
            walk(at.tree, top, depth, _enter, _leave, at)
            if branch != NONE:
                regrets.branch_work[seat, branch] = work.meter[WORK] - before
                for hands in blocks(game.widths[seat]):
                    regrets.branch_values[branch][hands] = work.by_depth[depth, VALUE][hands]


@step
def _descend_to(at: _Sweep, top: int) -> int:
    """Go down to `top` without learning anything. Returns its depth, or NONE if it is unreached."""
    node, depth = ROOT + 0 * top, 0 * top
    while node != top:
        _arrive(at, node, depth)
        above, node, depth = node, top, depth + 1
        while at.tree.parent[node] != above:
            node = at.tree.parent[node]
        if not _is_reached(at, node, depth):
            return NONE
    return depth


@step
def _enter(at: _Sweep, node: int, depth: int) -> bool:
    if at.tree.action[node] >= len(at.game.counts):
        return False
    if at.tree.first[node] == NONE and at.game.turns[depth] == at.closed.hero:
        return False
    if not _is_reached(at, node, depth):
        return False
    if at.apart and at.regrets.branch[node] != NONE:
        _pass_up(at, node, depth, at.regrets.branch_values[at.regrets.branch[node]])
        return False
    _arrive(at, node, depth)
    return True


@step
def _leave(at: _Sweep, node: int, depth: int) -> None:
    at.work.meter[VISITS] += at.work.listed[depth, COUNT]
    if at.game.turns[depth] == at.seat:
        if at.seat != at.closed.hero:
            _value_endings(at, node, depth)
        _update_regrets(at, node, depth)
    if depth > 0:
        _pass_up(at, node, depth, at.work.by_depth[depth, VALUE])


@step
def _is_reached(at: _Sweep, node: int, depth: int) -> bool:
    if at.game.turns[depth - 1] == at.seat:
        return _serves(at, depth - 1, at.tree.action[node])
    if at.seat == at.closed.hero:
        return _merge(at, node, depth)
    return _take(at, node, depth)


@routine
def _arrive(at: _Sweep, node: int, depth: int) -> None:
    """List the node's moves. At the other seat's, match its regrets."""
    game, work, regret, hero = at.game, at.work, at.regrets.regret, at.closed.hero
    actor, branch = game.turns[depth], at.regrets.branch[node]
    if branch == NONE and depth > 0:
        branch = work.listed[depth - 1, BRANCH]
    moves, count, width = work.moves[depth], _list_moves(at, node, depth), game.widths[actor]
    work.listed[depth, COUNT], work.listed[depth, BRANCH] = count, branch
    work.meter[WORK] += (count + 1) * (4 * width // LANES + 12)
    if actor == at.seat:
        if actor == hero and depth == 0:
            _value_calls(at, node, depth, True)
        elif actor != hero and 0 < at.bar < work.mass[depth + 1] and at.tree.lock[node] != LOCKED:
            _list_sleepers(at, node, depth)
        return
    value, scale = work.by_depth[depth, VALUE], work.by_depth[depth, SCALE]
    clear(value, game.widths[at.seat])
    if moves[0, CHILD] == NONE:
        showdown(game, work, at.seat, depth, at.tree.action[node], at.seat, PLAIN, value)
        return
    first, reach = regret[moves[0, CHILD]], work.reach[depth]
    for hands in blocks(width):
        scale[hands] = larger(first[hands], TINY)
    for i in range(1, count):
        row = regret[moves[i, CHILD]]
        for hands in blocks(width):
            scale[hands] += larger(row[hands], 0)
    for hands in blocks(width):
        scale[hands] = reach[hands] / scale[hands]
    for i in range(count if at.seat == hero else 0):
        if moves[i, LIKE] == NONE and _take(at, moves[i, CHILD], depth + 1):
            _settle(at, node, depth + 1, moves[i, ACTION], value)


@step
def _list_moves(at: _Sweep, node: int, depth: int) -> int:
    """List the children that are played or on trial, or else the call. Returns how many."""
    tree, moves, bids, count = at.tree, at.work.moves[depth], len(at.game.counts), 0
    actor, child = at.game.turns[depth], tree.first[node]
    trying, answering = at.waking and actor == at.seat, actor == at.closed.hero
    while child != NONE:
        whole = answering or tree.first[child] != NONE
        if not at.regrets.dormant[child] or (trying and whole):
            like = action = tree.action[child]
            if not whole:
                like = at.closed.answers[node, action] if action < bids else NONE
            moves[count, CHILD], moves[count, ACTION], moves[count, LIKE] = child, action, like
            count += 1
        child = tree.sibling[child]
    if count == 0:
        moves[0, CHILD], moves[0, ACTION], moves[0, LIKE] = NONE, bids, NONE
    return max(count, 1)


@step
def _list_sleepers(at: _Sweep, node: int, depth: int) -> None:
    """Add the moves that nobody makes. Under one answer, a claim's lowest count is its best."""
    game, tree, work, moves = at.game, at.tree, at.work, at.work.moves[depth]
    bids, last, claims = len(game.counts), tree.action[node], game.shares.shape[1] + 1
    legal, answers, latest = game.legal[at.seat, last], at.closed.answers[node], work.tries
    latest[:claims] = NONE  # by claim: the answer that its last count got
    # A bit for each claim that has no called count yet. Bit 0 is that of ens.
    uncalled = (1 << claims) - 1 - (len(game.ens.counts) == 0)
    action, child, count = last + 1, tree.first[node], work.listed[depth, COUNT]
    if legal[bids] and moves[0, ACTION] != bids:
        found = child if tree.action[child] == bids else NONE
        moves[count, CHILD], moves[count, ACTION], moves[count, LIKE] = found, bids, NONE
        count += 1
    while action < len(legal):
        if legal[action] and action != bids:
            while child != NONE and (tree.action[child] < action or tree.action[child] == bids):
                child = tree.sibling[child]
            found = child if child != NONE and tree.action[child] == action else NONE
            owns = found != NONE and tree.first[found] != NONE
            like = action if owns else answers[action] if action < bids else NONE
            lowest = True
            if game.monotone and action < bids:
                claim = game.claims[action] + 1
                lowest = uncalled >> claim & 1 if like == NONE else latest[claim] != like
                latest[claim] = like
                uncalled &= ~((like == NONE) << claim)
            sleeps = found == NONE or (at.regrets.dormant[found] and not owns)
            if lowest and sleeps and (like == NONE or at.waking or _serves(at, depth, like)):
                moves[count, CHILD], moves[count, ACTION], moves[count, LIKE] = found, action, like
                count += 1
        action = action + 1 if uncalled else max(action + 1, bids)
    work.listed[depth, COUNT] = count


@step
def _serves(at: _Sweep, depth: int, like: int) -> bool:
    """Whether a move that is listed at this depth is played as `like`."""
    moves, count, i = at.work.moves[depth], at.work.listed[depth, COUNT], 0
    while i < count and moves[i, LIKE] != like:
        i += 1
    return bool(i < count)


@routine
def _take(at: _Sweep, node: int, depth: int) -> bool:
    """Take the other seat's action that leads to `node`, and count it in the average."""
    if at.regrets.dormant[node]:
        return False
    work, weight, width = at.work, at.weight, at.game.widths[1 - at.seat]
    regret, scale = at.regrets.regret[node], work.by_depth[depth - 1, SCALE]
    head_start = TINY if work.moves[depth - 1, 0, CHILD] == node else 0.0
    forget(work, depth + 1)
    reach, average = work.reach[depth + 1], at.regrets.average[node]
    mass = zero_like(reach)
    for hands in blocks(width):
        after = larger(regret[hands], head_start) * scale[hands]
        after = where(after > NEGLIGIBLE, after, 0)
        reach[hands] = after
        mass += after
    for hands in blocks(width if weight > 0 else 0):
        average[hands] += weight * reach[hands]
    work.mass[depth + 1] = total(mass)
    return bool(work.mass[depth + 1] > 0)


@routine
def _merge(at: _Sweep, node: int, depth: int) -> bool:
    """Gather the reach of every bid that this answer serves, and value the hero's calls of each."""
    work, moves, width = at.work, at.work.moves[depth - 1], at.game.widths[1 - at.seat]
    earlier, reach, bids, mass, held = work.rows[0], work.reach[depth + 1], 0, 0.0, False
    for i in range(work.listed[depth - 1, COUNT]):
        if moves[i, LIKE] == at.tree.action[node]:
            for hands in blocks(width if held else 0):
                earlier[hands] = reach[hands] if bids == 1 else earlier[hands] + reach[hands]
            held = _take(at, moves[i, CHILD], depth)
            if held:
                _value_calls(at, moves[i, CHILD], depth, bids == 0)
                bids, mass = bids + 1, mass + work.mass[depth + 1]
    if bids > held:
        forget(work, depth + 1)
        for hands in blocks(width):
            reach[hands] += earlier[hands]
    work.mass[depth + 1] = mass
    return bids > 0


@step
def _value_calls(at: _Sweep, node: int, depth: int, afresh: bool) -> None:
    game, bid = at.game, at.tree.action[node]
    for call in range(0 if bid == NONE else len(game.pay)):
        value = at.work.values[action_row(game, depth, len(game.counts) + call)]
        clear(value, game.widths[at.seat] if afresh else 0)
        showdown(game, at.work, at.seat, depth, bid, 1 - at.seat, call, value)


@step
def _value_endings(at: _Sweep, node: int, depth: int) -> None:
    """Value the exploiter's moves that end the round."""
    moves = at.work.moves[depth]
    for i in range(at.work.listed[depth, COUNT]):
        if moves[i, LIKE] == NONE:
            value = at.work.values[action_row(at.game, depth, moves[i, ACTION])]
            clear(value, at.game.widths[at.seat])
            _settle(at, node, depth, moves[i, ACTION], value)


@step
def _settle(at: _Sweep, node: int, depth: int, action: int, out: Float) -> None:
    """The showdown after the exploiter's action at this turn: its call, or its bid called."""
    bid, bidder, call = action, 1 - at.closed.hero, PLAIN
    if action >= len(at.game.counts):
        bid, bidder, call = at.tree.action[node], at.closed.hero, action - len(at.game.counts)
    showdown(at.game, at.work, at.seat, depth, bid, bidder, call, out)


@step
def _pass_up(at: _Sweep, node: int, depth: int, value: Float) -> None:
    work, action, width = at.work, at.tree.action[node], at.game.widths[at.seat]
    if at.game.turns[depth - 1] != at.seat:
        above = work.by_depth[depth - 1, VALUE]
        for hands in blocks(width):
            above[hands] += value[hands]
    elif at.seat == at.closed.hero:
        net = work.values[action_row(at.game, depth - 1, action)]
        fee = at.regrets.fees[at.seat, action, 0] * work.mass[depth]
        for hands in blocks(width):
            net[hands] = value[hands] - fee
    else:
        _value_answer(at, action, depth, value)


@step
def _value_answer(at: _Sweep, like: int, depth: int, raised: Float) -> None:
    """Each bid that this answer serves brings what the hero's raises do, and its own showdowns."""
    game, work, turn, answer = at.game, at.work, at.work.moves[depth - 1], at.work.moves[depth]
    served = work.listed[depth - 1, COUNT]
    for i in range(served):
        if turn[i, LIKE] == like:
            value = work.values[action_row(game, depth - 1, turn[i, ACTION])]
            for hands in blocks(game.widths[at.seat]):
                value[hands] = raised[hands]
    for move in range(work.listed[depth, COUNT]):
        call = answer[move, ACTION] - len(game.counts)
        if call >= 0 and _take(at, answer[move, CHILD], depth + 1):
            for i in range(served):
                if turn[i, LIKE] == like:
                    value = work.values[action_row(game, depth - 1, turn[i, ACTION])]
                    showdown(game, work, at.seat, depth + 1, turn[i, ACTION], at.seat, call, value)


@step
def _update_regrets(at: _Sweep, node: int, depth: int) -> None:
    """Mix the moves' values into the node's, and turn each into regret."""
    work, regrets, moves = at.work, at.regrets, at.work.moves[depth]
    width, count = at.game.widths[at.seat], work.listed[depth, COUNT]
    mixed, positive = work.by_depth[depth, VALUE], work.by_depth[depth, SCALE]
    values = work.values[action_row(at.game, depth, 0) :]
    value, child = values[moves[0, ACTION]], moves[0, CHILD]
    if child == NONE:
        for hands in blocks(width):
            mixed[hands] = value[hands]
    else:
        regret = regrets.regret[child]
        for hands in blocks(width):
            share = larger(regret[hands], TINY)
            positive[hands], mixed[hands] = share, share * value[hands]
        for i in range(1, count):
            if moves[i, CHILD] != NONE and not regrets.dormant[moves[i, CHILD]]:
                regret, value = regrets.regret[moves[i, CHILD]], values[moves[i, ACTION]]
                for hands in blocks(width):
                    share = larger(regret[hands], 0)
                    positive[hands] += share
                    mixed[hands] += share * value[hands]
        for hands in blocks(width):
            mixed[hands] = mixed[hands] / positive[hands]

    decay, negative_discount = at.decay, at.negative_discount
    for i in range(0 if at.tree.lock[node] == LOCKED else count):
        child, value = moves[i, CHILD], values[moves[i, ACTION]]
        if child == NONE and i > 0 and _gain(at, value, mixed) > at.bar:
            child = _wake(at, node, depth, moves[i, ACTION])
        if child != NONE:
            regret, mass = regrets.regret[child], zero_like(value)
            for hands in blocks(width):
                gain = regret[hands] + value[hands] - mixed[hands]
                after = larger(gain, 0) * decay
                regret[hands] = where(gain > 0, after, gain * negative_discount)
                mass += after
            regrets.dormant[child] = total(mass) == 0 and child != at.tree.first[node]


@step
def _gain(at: _Sweep, value: Float, mixed: Float) -> float:
    gain, prior = zero_like(value), at.work.reach[at.seat]
    for hands in blocks(at.game.widths[at.seat]):
        gain += prior[hands] * larger(value[hands] - mixed[hands], 0)
    return total(gain)


@routine
def _wake(at: _Sweep, node: int, depth: int, action: int) -> int:
    """Give a sleeper a node, or return NONE if its branch has none to spare."""
    share, spare = at.closed.shares[at.work.listed[depth, BRANCH]], at.closed.spare
    if share[NEXT] + 2 > share[STOP]:
        return NONE
    call = len(at.game.counts)
    if at.tree.first[node] == NONE:
        attach(at.tree, spare[share[NEXT]], node, call, call)
        share[NEXT] += 1
    attach(at.tree, spare[share[NEXT]], node, action, call)
    share[NEXT] += 1
    return int(spare[share[NEXT] - 1])
