"""Taking blunders out of a finished plan, wherever that gives a best response nothing.

Training leaves a bid to be called by every hand if no best response wants to make it. People do
make such bids. Here each gets a node at which the hands that would blunder do better. All else
about a lone deviator's game stays as it was, so each mend can be tested on its own.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Bool, Float32, Float64, Int16, Int64
from liarsolve.solver.certify.certificate import best_values
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.plan import Plan, own_reach
from liarsolve.solver.model.snapshot import Snapshot
from liarsolve.solver.model.tree import FREE, LOCKED, NONE, child_table, linked, outline, packed
from liarsolve.solver.model.workspace import PROBABILITY_ONE
from liarsolve.solver.train import tuning

ROUNDING = 1e-12  # a leak below this is only the order of a sum


class _Site(NamedTuple):
    """A bid whose replies are to be mended."""

    node: int  # where it is said
    bid: int
    model: int  # the node that holds its replies now, or NONE if it is simply called
    seat: int  # who replies
    deviator: int
    back: int  # how many actions before it the deviator last acted
    sparing: bool  # whether it gets only the replies that are needed


class Replies(NamedTuple):
    """By [bid, hand]: the call, a raise to take a call's place, or NONE to leave the hand be."""

    best: Int64
    needed: Int64  # only where anything else is a blunder
    folly: Float64  # how absurd it looks to call


def mended(game: Game, snapshots: Sequence[Snapshot], replies: Sequence[Replies]) -> list[Snapshot]:
    """The snapshots with each seat's `replies`, where there is room and they give nothing away."""
    seats = range(len(game.widths))
    if len(seats) == 2:
        return [_mend(game, snapshots[seat], replies, [1 - seat]) for seat in seats]
    (snapshot,) = snapshots
    for _ in seats[1:]:  # one seat's new raise is a bid for the next to answer
        before, snapshot = snapshot, _mend(game, snapshot, replies, seats)
        if snapshot is before:
            break
    return [snapshot]


def sound_replies(game: Game, seat: int, odds: Float64, wanted: Int16) -> Replies:
    """From the seat's plain odds and the moves that it would like to make, both by [bid, hand].

    A raise jumps to the highest safe bid, so that little is left to answer after it.
    """
    call, hands = odds.shape
    best, needed = np.full((2, call, game.priors.shape[1]), NONE)
    for bid in np.flatnonzero(game.legal[seat, :call, :call].any(axis=1)):
        raises = np.flatnonzero(game.legal[seat, bid, :call])
        likeliest, way_out = raises[odds[raises].argmax(axis=0)], odds[raises].max(axis=0)
        jump = np.where(odds[raises] >= tuning.SAFE_RAISE, raises[:, None], NONE).max(axis=0)
        move = np.maximum(jump, np.where(wanted[bid] < call, wanted[bid], likeliest))
        likely = (odds[bid] >= tuning.LIKELY_BID) & (way_out >= tuning.LIKELY_RAISE)
        must_raise = likely | ((odds[bid] == 1) & (way_out > 0))
        needed[bid, :hands] = np.select([odds[bid] == 0, must_raise], [call, move], NONE)
        best[bid, :hands] = np.where(must_raise | (wanted[bid] < call), move, NONE)
    folly = np.zeros(best.shape)
    folly[:, :hands] = tuning.FOLLY / (1 + tuning.FOLLY - odds)
    return Replies(best, needed, folly)


def _mend(
    game: Game, snapshot: Snapshot, replies: Sequence[Replies], deviators: Sequence[int]
) -> Snapshot:
    """Mend the likeliest sites. One that leaks gets only what is needed, and then nothing."""
    plan = snapshot.plan
    sites = _sites(game, plan, replies, deviators)
    before = {seat: best_values(game, plan, seat) for seat in {site.deviator for site in sites}}
    while sites:
        edit = _Edit(snapshot)
        places = [edit.mend(site, replies[site.seat][site.sparing][site.bid]) for site in sites]
        after, number = edit.snapshot()
        values = {seat: best_values(game, after.plan, seat) for seat in before}
        kept = []
        for site, place in zip(sites, places, strict=True):
            for _ in range(site.back):
                place = edit.parent[place]
            gain = values[site.deviator][number[place]] - before[site.deviator][edit.parent[place]]
            if game.priors[site.deviator] @ np.maximum(gain, 0) <= ROUNDING:
                kept.append(site)
            elif not site.sparing and (replies[site.seat].needed[site.bid] != NONE).any():
                kept.append(site._replace(sparing=True))
        if kept == sites:
            return after
        sites = kept
    return snapshot


def _sites(
    game: Game, plan: Plan, replies: Sequence[Replies], deviators: Sequence[int]
) -> list[_Site]:
    """The bids after which a player is likeliest to blunder, as many as there is room for."""
    (tree, weights, answers), seats, call = plan, len(game.widths), len(game.counts)
    _, depth, size = outline(tree)
    reach, row = own_reach(plan, seats)
    mass = np.einsum("nh,nh->n", reach, game.priors[(depth - 1) % seats])
    mass[0] = 1
    children = child_table(tree, game.legal.shape[2])
    nodes = np.flatnonzero(tree.action < call)
    # A node that answers other bids keeps its replies, and takes no child that is illegal for one.
    asked, bids = np.nonzero(answers != NONE)
    likes, stands_in = children[asked, answers[asked, bids]], np.zeros(len(depth), bool)
    stands_in[likes] = True
    takes = np.repeat((tree.lock != LOCKED)[:, None], call, axis=1)
    np.logical_and.at(takes, likes, game.legal[depth[likes] % seats, bids, :call])

    found = []
    for deviator in deviators:
        # How often a player who picks among a few raises comes to each node, among solvers.
        others = np.delete(mass[row[nodes]], deviator, axis=1).prod(axis=1)
        chance = others * tuning.HUMAN_CHOICE ** -((depth[nodes] - deviator - 1) // seats + 1.0)
        for actor in range(seats):
            if (seat := (actor + 1) % seats) == deviator:
                continue
            here = (depth[nodes] % seats == actor) & (chance >= tuning.RAREST_MEND)
            at, child = nodes[here], children[nodes[here], :call]
            said = np.where(child == NONE, 0, mass[child])
            if actor == deviator:
                may = game.legal[actor, tree.action[at], :call]
                may &= (child != NONE) | takes[at]
                off_plan, share = said == 0, may / tuning.HUMAN_CHOICE
            else:
                off_plan = (mass[row[at, deviator]] == 0)[:, None]
                share = said / mass[row[at, actor], None]
            like = np.where(answers[at] == NONE, NONE, children[at[:, None], answers[at]])
            model = np.where(child == NONE, like, child)
            # Each hand counts alike, since a rare one is noticed all the more.
            held = reach[row[at, seat]] * (game.priors[seat] > 0)
            blunders = _blunders(plan, held, model, children[:, call], replies[seat])
            blunders *= share * (chance[here] / mass[row[at, seat]])[:, None]
            blunders *= (child == NONE) | ((tree.lock[child] == FREE) & ~stands_in[child])
            blunders *= off_plan | (seats == 2)  # in a shared plan, play on the path is a value
            cost = 2 + np.where((child == NONE) & (model != NONE), size[model], 0)
            for i, bid in np.argwhere(blunders >= tuning.RAREST_MEND).tolist():
                trained = model[i, bid] != NONE and tree.first[model[i, bid]] != NONE
                back = (actor - deviator) % seats
                site = _Site(at[i], bid, model[i, bid], seat, deviator, back, bool(trained))
                found.append((-blunders[i, bid] / cost[i, bid], cost[i, bid], site))
    found.sort()
    room = tuning.MEND_NODES + tuning.MEND_SHARE * len(weights)
    fitting = np.cumsum([cost for _, cost, _ in found]) <= room
    return [site for (_, _, site), fits in zip(found, fitting, strict=True) if fits]


def _blunders(plan: Plan, held: Float64, model: Int64, calls: Int64, replies: Replies) -> Float64:
    """By [node, bid]: the reach `held` by [node, hand] that blunders in reply, as `model` does."""
    best, needed, folly = replies
    must_call = needed == len(best)
    must_raise = folly * ((needed != NONE) & ~must_call)
    blunders: Float64 = held @ (folly * (best != NONE)).T
    replied: Bool = (model != NONE) & (plan.tree.first[model] != NONE)
    for bid in np.flatnonzero(replied.any(axis=0)):
        at = np.flatnonzero(replied[:, bid])
        calling = calls[model[at, bid]]
        called = plan.weights[calling] * (calling != NONE)[:, None] / PROBABILITY_ONE
        wrong = called * must_raise[bid] + (1 - called) * must_call[bid]
        blunders[at, bid] = (held[at] * wrong).sum(axis=1)
    return blunders


class _Edit:
    """A snapshot that grows a node at a time. The old nodes keep their numbers."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._old, (tree, weights, answers) = snapshot, snapshot.plan
        self._call, self._outline = answers.shape[1], outline(tree)
        self.parent: list[int] = tree.parent.tolist()
        self._action: list[int] = tree.action.tolist()
        self._weights = list(weights)
        self._source = list(range(len(weights)))  # the old node with its answers, or NONE
        self._children: dict[int, dict[int, int]] = {}
        for node in self._source[1:]:
            self._children.setdefault(self.parent[node], {})[self._action[node]] = node

    def mend(self, site: _Site, moves: Int64) -> int:
        """Make the hands that would blunder take their `moves`. Returns the bid's node."""
        self._open(site.node)
        node = self._child(site.node, site.bid)
        if site.model not in (NONE, node):
            self._copy(site.model, node)
        self._open(node)
        freed = np.zeros_like(self._weights[node])
        for action, child in self._children[node].items():
            wrong = (moves != NONE) & ((moves == self._call) != (action == self._call))
            freed += self._weights[child] * wrong
            self._weights[child] = self._weights[child] * ~wrong
        for action in np.unique(moves[freed > 0]).tolist():
            child = self._child(node, action)
            self._weights[child] = self._weights[child] + freed * (moves == action)
        return node

    def snapshot(self) -> tuple[Snapshot, Int64]:
        """The result, and each node's number in it."""
        old, parent, action = self._old, np.array(self.parent), np.array(self._action)
        source = np.array(self._source)
        lock = np.pad(old.plan.tree.lock, (0, len(parent) - len(old.regret_scale)))
        ranked = np.lexsort((action, action != self._call, parent))  # siblings in their order
        place = np.append(np.argsort(ranked), NONE)
        tree = linked(place[parent[ranked]], action[ranked], lock[ranked])
        nodes = outline(tree).nodes
        order = ranked[nodes]
        answers = np.where(source[order, None] == NONE, NONE, old.plan.answers[source[order]])
        plan = Plan(packed(tree, nodes), np.array(self._weights)[order], answers.astype(np.int16))
        scale: Float32 = old.regret_scale[source[order]] * (source[order] != NONE)
        return replace(old, plan=plan, regret_scale=scale), np.argsort(order)

    def _open(self, node: int) -> None:
        """Spell out that a node with no children calls."""
        if node not in self._children:
            self._weights[self._child(node, self._call)] += PROBABILITY_ONE

    def _child(self, node: int, action: int) -> int:
        children = self._children.setdefault(node, {})
        if action not in children:
            children[action] = len(self.parent)
            self.parent.append(node)
            self._action.append(action)
            self._weights.append(np.zeros_like(self._weights[0]))
            self._source.append(NONE)
        return children[action]

    def _copy(self, model: int, node: int) -> None:
        """Give `node` the old subtree of `model`."""
        (tree, weights, _), (nodes, _, size) = self._old.plan, self._outline
        copies, self._source[node] = {model: node}, model
        for old in nodes[np.argmax(nodes == model) :][1 : size[model]].tolist():
            copies[old] = copy = self._child(copies[tree.parent[old]], self._action[old])
            self._weights[copy], self._source[copy] = weights[old], old
