"""The certificate: a seat's exact best response to a plan, over the whole game, in float64.

A bid outside the plan's tree is either called, or answered as a sibling is. Either way it costs one
showdown, so this walk covers every history although it visits only the tree.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from liarsolve.arrays import Float, Float64
from liarsolve.jit import kernel, step
from liarsolve.jit.simd import blocks, larger
from liarsolve.jit.struct_pointer import by_reference
from liarsolve.solver.certify.legality import check_plans
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.plan import Plan, next_node
from liarsolve.solver.model.showdown import PLAIN, add_calls, settle, showdown
from liarsolve.solver.model.tree import LOCKED, NONE, ROOT, child_for, walk
from liarsolve.solver.model.workspace import (
    PROBABILITY_ONE,
    Workspace,
    action_row,
    apply_action,
    clear,
    dot,
    new_workspace,
)

BEST, TRIAL = range(2)  # the rows of `Workspace.aside`: the best value so far, and an action's

Jobs: TypeAlias = Sequence[Callable[[], Any]]


@dataclass(frozen=True)
class Certificate:
    """What each seat's strategy earns, and the most that any deviation would add to that."""

    values: tuple[float, ...]
    gains: tuple[float, ...]

    @property
    def exploitability(self) -> float:
        return sum(self.gains) / len(self.gains)

    @property
    def bounds(self) -> tuple[float, float] | None:
        """With two players, an interval that holds the opener's true value."""
        if len(self.gains) > 2:
            return None
        return self.values[0] - self.gains[1], self.values[0] + self.gains[0]


def _in_turn(jobs: Jobs) -> list[Any]:
    return [job() for job in jobs]


def certify(
    game: Game,
    plans: Sequence[Plan],
    run: Callable[[Jobs], list[Any]] = _in_turn,
) -> Certificate:
    """Check the seats' plans and measure them. `run` may share the walks among threads."""
    check_plans(game, plans)
    seats = range(len(plans))
    jobs: list[Callable[[], Any]] = [partial(Evaluator(game).values, plans)]
    jobs += [partial(best_response, game, plans[seat - 1], seat) for seat in seats]
    values, *best = run(jobs)
    if any(best[seat] < values[seat] - 1e-9 for seat in seats):
        raise AssertionError("A best response earns less than the strategy itself.")
    return Certificate(values, tuple(max(best[seat] - values[seat], 0.0) for seat in seats))


def best_response(game: Game, plan: Plan, seat: int) -> float:
    """The most that `seat` can get while the others follow the plan. Its own locks bind it."""
    return float(_best_response(game, plan, new_workspace(game), seat, np.zeros((0, 0))))


def best_values(game: Game, plan: Plan, seat: int) -> Float64:
    """By [node, hand]: the best response's counterfactual value, before and after its own moves."""
    values = np.zeros(plan.weights.shape)
    _best_response(game, plan, work := new_workspace(game), seat, values)
    values[ROOT] = work.worth[0]
    return values


class _Response(NamedTuple):
    game: Game
    plan: Plan
    work: Workspace
    seat: int
    values: Float64  # [node, hand] to fill in, or empty


@kernel
def _best_response(game: Game, plan: Plan, work: Workspace, seat: int, values: Float64) -> float:
    at = by_reference(_Response(game, plan, work, seat, values))
    walk(at.plan.tree, ROOT, 0, _enter, _leave, at)
    return dot(work.reach[seat], work.worth[0], game.widths[seat])


@step
def _enter(at: _Response, node: int, depth: int) -> bool:
    work, seats = at.work, len(at.game.widths)
    actor = at.game.turns[depth - 1]
    if actor == at.seat:
        work.into[depth] = action_row(at.game, depth - 1, at.plan.tree.action[node])
        clear(work.worth[work.into[depth]], at.game.widths[actor])
        return True
    work.into[depth] = work.into[depth - 1]
    weights = at.plan.weights[node]
    return apply_action(work, depth - 1, depth - 1 + seats, weights, at.game.widths[actor]) > 0


@step
def _leave(at: _Response, node: int, depth: int) -> None:
    game, tree, work = at.game, at.plan.tree, at.work
    out = work.worth[work.into[depth]]
    if game.turns[depth] == at.seat and tree.action[node] < len(game.counts):
        best = work.aside[depth, BEST]
        if tree.lock[node] == LOCKED:
            _obey(at, node, depth, best)
        else:
            _choose(at, node, depth, best)
        for hands in blocks(game.widths[at.seat]):
            out[hands] += best[hands]
        out = best
    elif tree.first[node] == NONE:
        settle(game, tree, work, at.seat, node, depth, out)
    for hands in blocks(game.widths[at.seat] if len(at.values) else 0):
        at.values[node][hands] = out[hands]


@step
def _choose(at: _Response, node: int, depth: int, best: Float) -> None:
    """Each hand's best value over every legal action."""
    game, tree, work, seat = at.game, at.plan.tree, at.work, at.seat
    bids, last, width = len(game.counts), tree.action[node], game.widths[seat]
    value = work.aside[depth, TRIAL]
    for hands in blocks(width):
        best[hands] = -np.inf
    called = 0  # a bit for each claim of which a lower count is simply called: no higher is better
    for action in range(last + 1, game.legal.shape[2]):
        if not game.legal[seat, last, action]:
            continue
        clear(value, width)
        like = next_node(at.plan, node, action) if action < bids else child_for(tree, node, action)
        if like != NONE and (tree.action[like] == action or tree.first[like] != NONE):
            _played_as(at, like, depth, action, value)
        elif action < bids:
            claim = 1 << (game.claims[action] + 1)
            if game.monotone and called & claim:
                continue
            called |= claim
            showdown(game, work, seat, depth, action, seat, PLAIN, value)
        else:
            showdown(game, work, seat, depth, last, game.turns[seat - 1], action - bids, value)
        for hands in blocks(width):
            best[hands] = larger(best[hands], value[hands])


@step
def _played_as(at: _Response, node: int, depth: int, action: int, value: Float) -> None:
    """Fill the blank row `value` for an action after which play goes on from `node`."""
    game, plan, work, like = at.game, at.plan, at.work, at.plan.tree.action[node]
    if like != action:  # only the calls at `node` meet another bid, so swap their showdowns
        add_calls(game, plan, work, node, depth, like, False, value)
    for hands in blocks(game.widths[at.seat]):
        value[hands] = work.worth[action_row(game, depth, like)][hands] - value[hands]
    if like != action:
        add_calls(game, plan, work, node, depth, action, True, value)


@step
def _obey(at: _Response, node: int, depth: int, mixed: Float) -> None:
    """Each hand's value under the policy that is locked in."""
    tree, width = at.plan.tree, at.game.widths[at.seat]
    clear(mixed, width)
    child = tree.first[node]
    while child != NONE:
        value = at.work.worth[action_row(at.game, depth, tree.action[child])]
        for hands in blocks(width):
            mixed[hands] += value[hands] * at.plan.weights[child][hands] * (1 / PROBABILITY_ONE)
        child = tree.sibling[child]
