"""Taking blunders out of a finished plan, wherever that gives a best response nothing.

Training leaves a bid to be called by every hand if no best response wants to make it. People do
make such bids. Here each gets a node at which the hands that should not call do better. A mend
stays only if no hand of a deviator would then prefer that bid to its best move before.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Float64, Int32, Int64
from liarsolve.game.ladder import Ladder
from liarsolve.policies.blunders import PLAIN_CALL, blunders, safest_raise
from liarsolve.policies.cup_odds import cup_odds
from liarsolve.policies.fallback import fallback_moves
from liarsolve.solutions.mending.plan_edit import PlanEdit
from liarsolve.solver.certify.best_response import best_values
from liarsolve.solver.model.dominated import RAISE
from liarsolve.solver.model.game import Game, round_payoffs
from liarsolve.solver.model.plan import Plan, own_reach
from liarsolve.solver.model.snapshot import Snapshot
from liarsolve.solver.model.tree import FREE, LOCKED, NONE, ROOT, child_table, outline
from liarsolve.solver.model.workspace import PROBABILITY_ONE

ROUNDING = 1e-12  # a leak below this is only the order of a sum

# Looser odds take out milder mistakes, and more room rarer ones, for a larger file.
SAFE_RAISE = 0.85  # the plain odds to which a raise in place of a call jumps
HALF_AS_GRAVE = 0.03  # calling a bid that is false this often, beside calling a sure one
HUMAN_CHOICE = 8  # how many raises a person picks among
RAREST_MEND = 2e-5  # the gravity, summed over hands, that a node must save with two seats ...
RAREST_MEND_IN_COMPANY = 4e-4  # ... and with more, where most histories are free
MEND_NODES, MEND_SHARE = 3000, 0.2  # the room for one deviator's mends: nodes, and share of a tree


class Replies(NamedTuple):
    """How one seat should answer each bid. Moves are as `PlanEdit.redirect` takes them."""

    best: Int64  # [bid, hand]
    needed: Int64  # [bid, hand]: only where anything else is a blunder
    gravity: Float64  # [bid, hand]: how bad a blunder it is to call
    nodes: Int64  # [bid]: the most that its mend adds


class _Site(NamedTuple):
    """A bid whose replies are to be mended."""

    node: int  # where it is said
    bid: int
    model: int  # the node that holds its replies now, or NONE if it is simply called
    seat: int  # who replies
    sparing: bool  # whether it gets only the replies that are needed
    alike: list[int]  # other bids there that no hand calls, and that get the same raises


def sound_replies(ladder: Ladder, game: Game, seat: int) -> Replies:
    """The fallback's raises, or a jump to the highest safe bid, where calling is worse."""
    view, wanted = cup_odds(ladder, seat), fallback_moves(ladder, seat)
    barred = blunders(view, round_payoffs(ladder.rules, ladder.dice), seat)
    call, hands = view.odds.shape
    best, needed = np.full((2, call, game.priors.shape[1]), NONE)
    for bid in range(call):
        if not len(view.raises(bid)):
            continue
        safest, raises = safest_raise(view, bid, SAFE_RAISE), wanted[bid] < call
        jump = np.where(view.odds[safest, np.arange(hands)] >= SAFE_RAISE, safest, NONE)
        move = np.where(raises, np.maximum(jump, wanted[bid]), safest)
        must_call, must_raise = barred[bid, RAISE], barred[bid, PLAIN_CALL] & ~barred[bid, RAISE]
        needed[bid, :hands] = np.select([must_call, must_raise], [call, move], NONE)
        best[bid, :hands] = np.where(must_raise | raises, move, NONE)
    gravity = np.zeros(best.shape)
    gravity[:, :hands] = HALF_AS_GRAVE / (1 + HALF_AS_GRAVE - view.odds)
    return Replies(best, needed, gravity, np.array([1 + len(set(row)) for row in best.tolist()]))


def mended(
    game: Game, snapshots: Sequence[Snapshot], replies: Sequence[Replies], go_on: Callable[[], bool]
) -> list[Snapshot]:
    """The snapshots with each seat's `replies`, where there is room and they give nothing away."""
    seats, plans = len(game.widths), list(snapshots)
    for deviator in range(seats):
        index = (deviator + 1) % len(plans)
        room = MEND_NODES + MEND_SHARE * snapshots[index].nodes
        plans[index] = _mend(game, plans[index], replies, deviator, room / (seats - 1), go_on)
    return plans


def _mend(
    game: Game,
    snapshot: Snapshot,
    replies: Sequence[Replies],
    deviator: int,
    room: float,
    go_on: Callable[[], bool],
) -> Snapshot:
    """Mend the replies to a deviator, seat by seat: one's new raise is a bid for the next."""
    for back in range(len(game.widths) - 1):  # how many seats have bid since the deviator
        if not go_on():
            break
        offers = sorted(_offers(game, snapshot.plan, replies, deviator, back))
        fitting = np.cumsum([cost for _, cost, _ in offers]) <= room
        sites = [site for (_, _, site), fits in zip(offers, fitting, strict=True) if fits]
        before = best_values(game, snapshot.plan, deviator) if sites else np.empty(0)
        while sites and go_on():
            edit = PlanEdit(snapshot)
            moves = [_apply(edit, site, replies[site.seat]) for site in sites]
            for _ in range(back):
                moves = [edit.parent[node] for node in moves]
            trial, number = edit.snapshot()
            gains = best_values(game, trial.plan, deviator)[number[moves]]
            gains -= before[[edit.parent[node] for node in moves]]
            leaky = np.maximum(gains, 0) @ game.priors[deviator] > ROUNDING
            if not leaky.any():
                snapshot = trial
                break
            # One that leaks gets only what is needed, and then nothing.
            sites = [
                site._replace(sparing=True, alike=[]) if leaks else site
                for site, leaks in zip(sites, leaky, strict=True)
                if not leaks or not site.sparing
            ]
            sites = [
                s for s in sites if not s.sparing or replies[s.seat].needed[s.bid].max() > NONE
            ]
    return snapshot


def _apply(edit: PlanEdit, site: _Site, replies: Replies) -> int:
    node = edit.spell_out(site.node, site.bid, site.model)
    edit.redirect(node, (replies.needed if site.sparing else replies.best)[site.bid])
    edit.answer(site.node, site.alike, site.bid)
    return node


def _offers(
    game: Game, plan: Plan, replies: Sequence[Replies], deviator: int, back: int
) -> Iterator[tuple[float, int, _Site]]:
    """Each bid worth mending: the blunders that a node of it would save, negated, and its nodes."""
    tree, answers, seats, call = plan.tree, plan.answers, len(game.widths), len(game.counts)
    bidder, seat = (deviator + back) % seats, (deviator + back + 1) % seats
    (_, depth, size), (reach, latest) = outline(tree), own_reach(plan, seats)
    mass = np.einsum("nh,nh->n", reach, game.priors[(depth - 1) % seats])
    mass[ROOT] = 1
    # How often a deviator who picks among a few raises comes to each node and bids.
    chance = np.delete(mass[latest], deviator, axis=1).prod(axis=1)
    chance *= HUMAN_CHOICE ** -((depth - deviator) // seats + 1.0)
    rarest = RAREST_MEND if seats == 2 else RAREST_MEND_IN_COMPANY
    at = np.flatnonzero((depth % seats == bidder) & (tree.action < call) & (chance >= rarest / 10))

    children = child_table(tree, game.legal.shape[2])
    child = children[at, :call]
    like = np.where(answers[at] == NONE, NONE, children[at[:, None], answers[at]])
    model, said = np.where(child == NONE, like, child), np.where(child == NONE, 0, mass[child])
    # A node that answers other bids keeps its replies, and takes no child that is illegal for one.
    asked, bids = np.nonzero(answers != NONE)
    stand_ins, takes = children[asked, answers[asked, bids]], game.legal[bidder, tree.action[at]]
    mine = np.isin(stand_ins, at)
    np.logical_and.at(takes, at.searchsorted(stand_ins[mine]), game.legal[bidder, bids[mine]])
    takes = takes[:, :call] & (tree.lock[at] != LOCKED)[:, None]
    may = np.where(child == NONE, takes, (tree.lock[child] == FREE) & ~np.isin(child, stand_ins))
    if seats > 2:  # a shared plan's own path makes its values
        may &= said == 0 if back == 0 else (mass[latest[at, deviator]] == 0)[:, None]

    # Each hand counts alike, since a rare one is noticed all the more.
    held = reach[latest[at, seat]] * (game.priors[seat] > 0)
    trained = (model != NONE) & (tree.first[model] != NONE)
    saved = _blunder_mass(
        plan, held, np.where(trained, model, NONE), children[:, call], replies[seat]
    )
    saved *= may * (chance[at] / mass[latest[at, seat]])[:, None]
    if back:  # the deviator's bid may stand for many
        saved *= said / mass[latest[at, bidder], None]
        stood_for = 1 + np.bincount(stand_ins, minlength=len(depth))
        saved *= stood_for[latest[at, deviator], None]
    costs = replies[seat].nodes + np.where(trained & (child == NONE), size[model], 0)

    best = replies[seat].best
    shared: dict[tuple[int, bytes], list[_Site]] = {}
    uncalled = (best[:, game.priors[seat] > 0] != NONE).all(axis=1)
    for i, bid in np.argwhere(saved >= rarest * costs).tolist():
        site = _Site(at[i], bid, model[i, bid], seat, bool(trained[i, bid]), [])
        if uncalled[bid] and site.model == NONE:
            shared.setdefault((i, best[bid].tobytes()), []).append(site)
        else:
            yield -saved[i, bid] / costs[i, bid], costs[i, bid], site
    for (i, _), (*lower, site) in shared.items():
        site.alike.extend(other.bid for other in lower)
        cost = costs[i, site.bid]
        yield -saved[i, [*site.alike, site.bid]].sum() / cost, cost, site


def _blunder_mass(
    plan: Plan, held: Float64, model: Int64, calls: Int32, replies: Replies
) -> Float64:
    """By [node, bid]: the reach `held` by [node, hand] that errs, calling or as `model` plays."""
    best, needed, gravity, _ = replies
    must_call = needed == len(best)
    must_raise = gravity * ((needed != NONE) & ~must_call)
    saved: Float64 = held @ (gravity * (best != NONE)).T
    for bid in np.flatnonzero((model != NONE).any(axis=0)):
        at = np.flatnonzero(model[:, bid] != NONE)
        calling = calls[model[at, bid]]
        called = plan.weights[calling] * (calling != NONE)[:, None] / PROBABILITY_ONE
        wrong = called * must_raise[bid] + (1 - called) * must_call[bid]
        saved[at, bid] = (held[at] * wrong).sum(axis=1)
    return saved
