"""What a called bid is worth to each of a seat's hands, given how the other cups got there."""

from typing import cast

import numpy as np

from liarsolve.arrays import LANES, Float
from liarsolve.jit import routine, step
from liarsolve.jit.simd import TABLE, blocks, look_up, total, where, zero_like
from liarsolve.probability.counts import add_cup, expected_pay
from liarsolve.solver.model.game import FACELESS, Game
from liarsolve.solver.model.workspace import (
    JOINT_ROW,
    JOINT_SEAT,
    JOINT_SIZE,
    WORK,
    Workspace,
)

# The plain call. Numba would compile another showdown just for a literal 0.
PLAIN = cast(int, np.int64(0))


@routine
def showdown(
    game: Game, work: Workspace, seat: int, depth: int, bid: int, bidder: int, call: int, out: Float
) -> None:
    """Add to `out` the seat's counterfactual value when `bidder`'s bid meets that call."""
    pay = game.pay[call, bidder, seat]
    start = len(pay) // 2 - game.counts[bid]  # pay[start + count] is the payoff at that count
    if len(game.widths) > 2 and _all_equal(pay):
        _bystander(game, work, seat, depth, pay[0], out)
    elif game.claims[bid] == FACELESS:
        _faceless(game, work, seat, depth, pay, start, out)
    else:
        _named(game, work, seat, depth, game.claims[bid], pay, start, out)


@step
def _all_equal(pay: Float) -> bool:
    count = 1
    while count < len(pay) and pay[count] == pay[0]:
        count += 1
    return count == len(pay)


@step
def _bystander(game: Game, work: Workspace, seat: int, depth: int, pay: float, out: Float) -> None:
    """For a seat that gets the same whoever is right, no dice need counting."""
    for row in range(depth, depth + len(game.widths)):
        if game.turns[row] != seat:
            mass = zero_like(out)
            for hands in blocks(game.widths[game.turns[row]]):
                mass += work.reach[row][hands]
            pay *= total(mass)
    for hands in blocks(game.widths[seat]):
        out[hands] += pay
    work.meter[WORK] += len(game.widths) * game.widths[seat] // LANES


@step
def _named(
    game: Game,
    work: Workspace,
    seat: int,
    depth: int,
    claim: int,
    pay: Float,
    start: int,
    out: Float,
) -> None:
    seats = len(game.widths)
    spread, size = work.spread, 0
    for row in range(depth, depth + seats):
        other = game.turns[row]
        if other != seat:
            _tally(game, work, row, other, claim)
            cup, span = work.tallies[row, claim], game.spans[other, claim]
            if size == 0:
                spread, size = cup, span
            else:
                spread, size = work.spread, add_cup(spread, size, cup, span, work.spread)
    shares = game.shares[seat, claim]
    for least in range(0, game.spans[seat, claim], TABLE):
        by_share = expected_pay(spread, size, pay, start + least)
        for hands in blocks(game.widths[seat]):
            out[hands] += look_up(by_share, shares[hands] - least)
    work.meter[WORK] += game.widths[seat] // LANES + 8 * seats


@step
def _tally(game: Game, work: Workspace, row: int, seat: int, claim: int) -> None:
    tally = work.tallies[row, claim]
    if not work.tallied[row] >> claim & 1:
        work.tallied[row] |= 1 << claim
        reach, shares, width = work.reach[row], game.shares[seat, claim], game.widths[seat]
        # Three sums at a time, so that none waits for its own last addition.
        for share in range(0, game.spans[seat, claim], 3):
            first = second = third = zero_like(reach)
            for hands in blocks(width):
                held, mass = shares[hands], reach[hands]
                first = where(held == share, first + mass, first)
                second = where(held == share + 1, second + mass, second)
                third = where(held == share + 2, third + mass, third)
            tally[share], tally[share + 1], tally[share + 2] = (
                total(first),
                total(second),
                total(third),
            )
        work.meter[WORK] += 3 * game.widths[seat] // LANES


@step
def _faceless(
    game: Game, work: Workspace, seat: int, depth: int, pay: Float, start: int, out: Float
) -> None:
    ens, width = game.ens, game.widths[seat]
    live = _join(game, work, seat, depth)
    chances, states, first, sure = work.joint[1], work.states, ens.first_state[seat], 0.0
    ranges, table = ens.ranges, ens.counts
    for i in range(live):
        sure += chances[i] * pay[start + ranges[np.uint64(first + states[i]), 0]]
    # Payoffs change at few counts, mostly one: add each change to the hands that reach it.
    for count in range(1, len(pay) // 2 - LANES):
        change = pay[start + count] - pay[start + count - 1]
        for i in range(live if change else 0):
            state = np.uint64(first + states[i])
            if ranges[state, 0] < count <= ranges[state, 1]:
                counts, gain = table[state], change * chances[i]
                for hands in blocks(width):
                    out[hands] += where(counts[hands] >= count, zero_like(out) + gain, 0)
    for hands in blocks(width):
        out[hands] += sure
    work.meter[WORK] += live * (width // LANES + 4) // 2


@step
def _join(game: Game, work: Workspace, seat: int, depth: int) -> int:
    """Fold the other cups, one by one, into a list of joint counts; return its length."""
    ens, seats = game.ens, len(game.widths)
    newest = depth + seats - 1 - (game.turns[depth - 1] == seat)
    if work.meter[JOINT_ROW] == newest and work.meter[JOINT_SEAT] == seat:
        return int(work.meter[JOINT_SIZE])
    # In locals, or each store in the inner loop would have them all read again.
    scattered, chances, states, joins = work.joint[0], work.joint[1], work.states, ens.joins
    states[0], chances[0], live = 0, 1, 1
    for stage in range(1, seats):
        other, size = ens.order[seat, stage], ens.sizes[seat, stage]
        reach = work.reach[depth + (other - depth) % seats]
        for hand in range(game.widths[other]):
            mass = reach[hand]
            if mass > 0:
                first = ens.first_join[seat, stage] + hand * ens.sizes[seat, stage - 1]
                for i in range(live):  # unsigned, so that no index is tested for wrapping round
                    scattered[np.uint32(joins[np.uint64(first + states[i])])] += chances[i] * mass
                work.meter[WORK] += live + 1
        live = 0
        for state in range(size):
            if scattered[state] > 0:
                states[live], chances[live], scattered[state] = state, scattered[state], 0
                live += 1
        work.meter[WORK] += size
    work.meter[JOINT_ROW], work.meter[JOINT_SEAT], work.meter[JOINT_SIZE] = newest, seat, live
    return live
