"""The best-response oracle: where the tree should grow, and how to answer what it lacks.

At each of the seat's nodes it tries every missing bid. The next player may call that bid or answer
it as a sibling in the tree, and is given the answer that leaks least. What still leaks is the case
for adding the bid. The notes only steer the search: `certificate` checks the result on its own.
"""

from typing import NamedTuple

from liarsolve.arrays import LANES, Bool, Float, Float32, Int16, Int64, UInt16
from liarsolve.jit import kernel, step
from liarsolve.jit.simd import blocks, total, where, zero_like
from liarsolve.jit.struct_pointer import by_reference
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.plan import Plan, can_answer_as
from liarsolve.solver.model.showdown import PLAIN
from liarsolve.solver.model.tree import FREE, LOCKED, NONE, ROOT, Tree, walk
from liarsolve.solver.model.workspace import (
    PROBABILITY_ONE,
    WORK,
    Workspace,
    action_row,
    apply_action,
    clear,
    dot,
)
from liarsolve.solver.train.calls import Windfalls, add_call, settle
from liarsolve.solver.train.gloom import BEST, PICK, REST, WEIGHT, leak, offer

# Larger numbers find more in one walk, and make each dearer.
CANDIDATES = 2  # the most bids that one node may put forward at a time
NEAR_SIBLINGS = 3  # how many siblings a missing bid tries, besides those of its own face

STICKINESS = 0.7  # the share of its leak that counts against the answer that a bid already has
WANTED_REACH = 1e-3  # the reach from which a best response counts as using an action
HOPELESS = -20.0  # a value below any payoff
UNANSWERED = NONE - 1  # the earlier answer of a bid in an open game, which keeps none
IDLE_ROUNDS = 4  # after which an action may be dropped
UNREACHED_WEIGHT = 1e-3  # the weight of a hand that nothing brings to a node

# The rows of `Workspace.by_depth`: the reach of the last best response, and a value on trial.
WANTED, TRIAL = range(2)


class Notes(NamedTuple):
    weights: UInt16  # [node, hand]: the average strategy, as published
    answers: Int16  # [node, bid]: the child's bid that this one is answered as, or NONE for a call
    pick: Int16  # [node, hand]: the action that the last best response went through
    candidates: Int64  # [node, CANDIDATES]: the missing actions that would gain most
    gains: Float32  # [node, CANDIDATES]
    idle: Int64  # [node]: for how many rounds nobody has used it
    deters: Float32  # [node]: for an idle one, what would leak without it


class Task(NamedTuple):
    """What one walk is asked to do."""

    seat: int
    menu: Bool  # [last bid, action]: the missing actions that it may try
    steers: bool  # False for one that only answers bids and measures
    response_weight: float  # the weight of hands that the strategy itself does not bring to a node
    used: float  # the own reach below which an action counts as unused
    windfalls: Windfalls
    hero: int  # of a closed game, or NONE
    bar: float  # the gain below which a hero looks no closer


class Oracle(NamedTuple):
    game: Game
    tree: Tree
    plan: Plan
    notes: Notes
    work: Workspace
    task: Task


@kernel
def oracle(game: Game, tree: Tree, notes: Notes, work: Workspace, task: Task) -> float:
    """The seat's best value against the published strategy, with the actions on the menu."""
    at = by_reference(
        Oracle(game, tree, Plan(tree, notes.weights, notes.answers), notes, work, task)
    )
    begin(at)
    walk(at.tree, ROOT, 0, _enter, _leave, at)
    return dot(work.reach[task.seat], work.values[0], game.widths[task.seat])


@step
def begin(at: Oracle) -> None:
    work, seat = at.work, at.task.seat
    for hands in blocks(at.game.widths[seat]):
        work.values[0][hands] = 0
        work.by_depth[seat, WANTED][hands] = at.task.response_weight * work.reach[seat][hands]


@step
def _enter(at: Oracle, node: int, depth: int) -> bool:
    return arrive(at, node, depth, take_action(at, node, depth))


@step
def _leave(at: Oracle, node: int, depth: int) -> None:
    if decides(at, node, depth):
        best_in_tree(at, node, depth)
        if at.tree.lock[node] != LOCKED:
            try_missing(at, node, depth)
            take_notes(at, node, depth)
        pass_best_up(at, depth)


@step
def take_action(at: Oracle, node: int, depth: int) -> float:
    """Set the reach that leads to `node`, and return its sum."""
    row, width = depth - 1 + len(at.game.widths), at.game.widths[at.game.turns[depth - 1]]
    return apply_action(at.work, depth - 1, row, at.notes.weights[node], width)


@step
def arrive(at: Oracle, node: int, depth: int, mass: float) -> bool:
    """Give the node a row for its value. False if no other seat comes here."""
    work, actor = at.work, at.game.turns[depth - 1]
    width, row = at.game.widths[actor], depth - 1 + len(at.game.widths)
    work.meter[WORK] += 3 * width // LANES + 8
    if actor != at.task.seat:
        work.value_row[depth] = work.value_row[depth - 1]
        return mass > 0
    # Follow the last best response too: only hands that come here may shape the tree.
    pick, action = at.notes.pick[at.tree.parent[node]], at.tree.action[node]
    work.value_row[depth] = action_row(at.game, depth - 1, action)
    before, after, value = (
        work.by_depth[depth - 1, WANTED],
        work.by_depth[row, WANTED],
        work.values[work.value_row[depth]],
    )
    wanted = zero_like(value)
    for hands in blocks(width):
        after[hands] = where(pick[hands] == action, before[hands], 0)
        wanted += after[hands]
        value[hands] = 0
    if at.task.steers and (mass > at.task.used or total(wanted) > WANTED_REACH):
        at.notes.idle[node] = 0
    return True


@step
def decides(at: Oracle, node: int, depth: int) -> bool:
    """Whether the seat has a choice here. If the round may end here, that is valued."""
    game, work, seat = at.game, at.work, at.task.seat
    own = game.turns[depth] == seat and at.tree.action[node] < len(game.counts)
    if at.tree.first[node] == NONE:
        row = action_row(game, depth, len(game.counts)) if own else work.value_row[depth]
        clear(work.values[row], game.widths[seat] if own else 0)
        settle(game, at.task.windfalls, at.tree, work, seat, node, depth, work.values[row])
    return bool(own)


@step
def pass_best_up(at: Oracle, depth: int) -> None:
    for hands in blocks(at.game.widths[at.task.seat]):
        at.work.values[at.work.value_row[depth]][hands] += at.work.rows[BEST][hands]


@step
def try_missing(at: Oracle, node: int, depth: int) -> None:
    """Find what each missing action leaks under its best answer."""
    if _try_calls(at, node, depth):
        _try_siblings(at, node, depth)


@step
def best_in_tree(at: Oracle, node: int, depth: int) -> None:
    """Fill the rows BEST, PICK and WEIGHT from the actions that the tree holds."""
    work, seat = at.work, at.task.seat
    best, pick, weight, width = (
        work.rows[BEST],
        work.rows[PICK],
        work.rows[WEIGHT],
        at.game.widths[seat],
    )
    child = at.tree.first[node]
    action = len(at.game.counts) if child == NONE else at.tree.action[child]
    own, wanted, prior = work.reach[depth], work.by_depth[depth, WANTED], work.reach[seat]
    value, locked = work.values[action_row(at.game, depth, action)], at.tree.lock[node] == LOCKED
    if child != NONE and is_bare(at, child):
        for hands in blocks(width):
            value[hands] = HOPELESS
    for hands in blocks(width):
        best[hands], pick[hands] = value[hands] * (0 if locked else 1), action
        weight[hands] = (
            own[hands] + wanted[hands] + UNREACHED_WEIGHT * at.task.response_weight * prior[hands]
        )
    while child != NONE:
        action = at.tree.action[child]
        value = work.values[action_row(at.game, depth, action)]
        if locked:
            for hands in blocks(width):
                best[hands] += at.notes.weights[child][hands] * (1 / PROBABILITY_ONE) * value[hands]
        elif not is_bare(at, child):
            offer(best, pick, value, action, width)
        child = at.tree.sibling[child]
    work.meter[WORK] += 4 * width // LANES + 30


@step
def _try_calls(at: Oracle, node: int, depth: int) -> bool:
    """Value each missing or idle action as if it ended the round. True if any of them leaks."""
    game, tree, seat = at.game, at.tree, at.task.seat
    bids, last, width = len(game.counts), tree.action[node], game.widths[seat]
    leaks, menu = at.work.leaks, at.task.menu[last]
    for action in range(len(leaks)):
        at.work.tries[action], leaks[action] = NEAR_SIBLINGS if menu[action] else NONE, 0
    answers, closed = at.notes.answers[node], _exploits(at)
    for bid in range(bids):
        at.work.earlier[bid], answers[bid] = answers[bid] if closed else UNANSWERED, NONE
    child = tree.first[node]
    if child == NONE:
        at.work.tries[bids] = NONE
    while child != NONE:
        action = tree.action[child]
        on_trial = at.task.steers and action < bids and _idle(at, child)
        at.work.tries[action] = NEAR_SIBLINGS if on_trial or is_bare(at, child) else NONE
        child = tree.sibling[child]
    hopeless, leaky = 0, False  # a bit for each claim whose higher counts can be no better
    for action in range(last + 1, len(leaks)):
        claim = 1 << (game.claims[action] + 1) if action < bids else 0
        if at.work.tries[action] != NONE and not hopeless & claim:
            value = at.work.values[action_row(at.game, depth + len(game.widths), action)]
            clear(value, width)
            bid, bidder, call = action, seat, PLAIN
            if action >= bids:
                bid, bidder, call = last, game.turns[seat - 1], action - bids
            add_call(game, at.task.windfalls, at.work, seat, depth, bid, bidder, call, value)
            leaks[action] = leak(at.work, at.work.rows[BEST], value, width)
            if action < bids and at.work.earlier[action] == NONE:
                leaks[action] *= STICKINESS
            leaky |= leaks[action] > 0
            if leaks[action] == 0 and game.monotone:
                hopeless |= claim
    return leaky


@step
def _try_siblings(at: Oracle, node: int, depth: int) -> None:
    """Answer each leaking bid as a sibling, wherever that leaks less."""
    sibling = at.tree.first[node]
    while sibling != NONE:
        if at.tree.first[sibling] != NONE and at.tree.lock[sibling] == FREE:
            _try_sibling(at, node, depth, sibling)
        sibling = at.tree.sibling[sibling]


@step
def _try_sibling(at: Oracle, node: int, depth: int, sibling: int) -> None:
    game, plan, work, width = at.game, at.plan, at.work, at.game.widths[at.task.seat]
    like, rest, trial, prepared = (
        at.tree.action[sibling],
        work.rows[REST],
        work.by_depth[depth, TRIAL],
        False,
    )
    for bid in range(at.tree.action[node] + 1, len(game.counts)):
        if work.leaks[bid] == 0 or bid == like:
            continue
        same = work.earlier[bid] == like
        if work.tries[bid] <= 0 and game.claims[bid] != game.claims[like] and not same:
            continue
        if not can_answer_as(game, at.tree, sibling, bid, game.turns[depth + 1]):
            continue
        work.tries[bid] -= 1
        if not prepared:  # only the showdowns differ, so take out the sibling's
            clear(rest, width)
            _add_calls(at, sibling, depth, like, False, rest)
            for hands in blocks(width):
                rest[hands] = work.values[action_row(game, depth, like)][hands] - rest[hands]
            prepared = True
        for hands in blocks(width):
            trial[hands] = rest[hands]
        _add_calls(at, sibling, depth, bid, True, trial)
        leaked = leak(work, work.rows[BEST], trial, width) * (STICKINESS if same else 1)
        if leaked < work.leaks[bid]:
            work.leaks[bid], plan.answers[node, bid] = leaked, like
            value = work.values[action_row(game, depth + len(game.widths), bid)]
            for hands in blocks(width):
                value[hands] = trial[hands]


@step
def _add_calls(at: Oracle, node: int, depth: int, bid: int, again: bool, out: Float) -> None:
    """Add what the seat gets from the calls at `node`, were they of `bid`.

    `again` says that the workspace's last showdown was for this same node.
    """
    game, tree, work, seat = at.game, at.tree, at.work, at.task.seat
    child = tree.first[node]
    while child != NONE:
        call = tree.action[child] - len(game.counts)
        if call >= 0:
            if not again or len(game.pay) > 1:
                row, width = depth + 1 + len(game.widths), game.widths[game.turns[depth + 1]]
                apply_action(work, depth + 1, row, at.notes.weights[child], width)
            add_call(game, at.task.windfalls, work, seat, depth + 2, bid, seat, call, out)
        child = tree.sibling[child]


@step
def take_notes(at: Oracle, node: int, depth: int) -> None:
    """Let the leaks raise the best value, and record what to add and what may go."""
    tree, notes, leaks, steers = at.tree, at.notes, at.work.leaks, at.task.steers
    best, pick, width = at.work.rows[BEST], at.work.rows[PICK], at.game.widths[at.task.seat]
    bids = len(at.game.counts)
    child = tree.first[node]
    while child != NONE:
        action = tree.action[child]
        if not is_bare(at, child):
            if steers:
                notes.deters[child] = leaks[action] if _idle(at, child) else 1
            leaks[action] = 0
        child = tree.sibling[child]
    for action in range(tree.action[node] + 1, len(leaks)):
        if leaks[action] > 0:
            like = notes.answers[node, action] if action < bids else NONE
            value = at.work.values[action_row(at.game, depth + len(at.game.widths), action)]
            offer(best, pick, value, action if like == NONE else like, width)
            if steers and not _exploits(at):
                _put_forward(notes.candidates[node], notes.gains[node], action, leaks[action])
    for hands in blocks(width if steers else 0):
        notes.pick[node][hands] = pick[hands]


@step
def _put_forward(candidates: Int64, gains: Float32, action: int, gain: float) -> None:
    for rank in range(CANDIDATES):
        if gain > gains[rank]:
            candidates[rank], action = action, candidates[rank]
            gains[rank], gain = gain, gains[rank]


@step
def _exploits(at: Oracle) -> bool:
    """Whether this is the exploiter's walk of a closed game."""
    return bool(at.task.hero != NONE and at.task.hero != at.task.seat)


@step
def is_bare(at: Oracle, node: int) -> bool:
    """Whether this is an exploiter's bid with no answer of its own, which counts as missing."""
    tree = at.tree
    bare = _exploits(at) and tree.first[node] == NONE and tree.action[node] < len(at.game.counts)
    return bool(bare and tree.lock[tree.parent[node]] != LOCKED)


@step
def _idle(at: Oracle, node: int) -> bool:
    return bool(at.notes.idle[node] >= IDLE_ROUNDS)
