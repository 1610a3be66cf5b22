"""Tables for ens showdowns, which depend on all faces' counts at once.

A state is the vector of counts that some cups add up to. Seat s folds in the cups after it in turn
order, one a stage, and many rolls merge into each state.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from liarsolve.errors import LimitError
from liarsolve.game import Rules
from liarsolve.game.hands import all_hands, ens_faces, share, top_share
from liarsolve.lanes import Row, aligned

MAX_TABLE = 10**8  # entries


class Faceless(NamedTuple):
    sizes: Row  # [seat, stage]: the states after that many cups
    joins: Row  # blocks of [hand, state]: the state after adding that hand
    first_join: Row  # [seat, stage]: where its block starts
    counts: Row  # blocks of [state, own hand]: the table's ens count
    ranges: Row  # [state, 2]: the least and the most of that row
    first_state: Row  # [seat]: where its block of `counts` starts


def faceless_tables(rules: Rules, dice: tuple[int, ...], width: int, *, needed: bool) -> Faceless:
    """The tables for these cups; empty ones if no bid needs them."""
    seats = len(dice)
    sizes, first_join = np.ones((seats, seats), np.int64), np.zeros((seats, seats), np.int64)
    first_state = np.zeros(seats, np.int64)
    joins, counts = [np.zeros(0, np.int32)], [np.zeros((0, width), np.uint8)]
    views = [dice[seat:] + dice[:seat] for seat in range(seats)] if needed else []
    base = _check_size(rules, dice) if needed else 0
    for seat, cups in enumerate(views):
        if (twin := views.index(cups)) < seat:
            for table in sizes, first_join, first_state:
                table[seat] = table[twin]
            continue
        # A vector of counts is one integer in this base, so adding cups is adding integers.
        digits = base ** np.arange(len(ens_faces(rules)))
        states = np.zeros(1, np.int64)
        for stage, cup in enumerate(cups[1:], 1):
            sums = (_shares(rules, cup) @ digits)[:, None] + states
            states, join = np.unique(sums.ravel(), return_inverse=True)
            sizes[seat, stage], first_join[seat, stage] = len(states), sum(map(len, joins))
            joins.append(join.astype(np.int32))
        own = _shares(rules, cups[0]).astype(np.uint8)
        own = np.pad(own, ((0, width - len(own)), (0, 0)), mode="edge")
        by_face = zip(digits, own.T, strict=True)
        totals = (
            (states // digit % base).astype(np.uint8)[:, None] + row for digit, row in by_face
        )
        first_state[seat] = sum(map(len, counts))
        counts.append(functools.reduce(np.maximum, totals))
    table = np.concatenate(counts, out=aligned((sum(map(len, counts)), width), np.uint8))
    ranges = np.stack([table.min(axis=1), table.max(axis=1)], axis=1)
    return Faceless(sizes, np.concatenate(joins), first_join, table, ranges, first_state)


def _shares(rules: Rules, cup: int) -> Row:
    faces = ens_faces(rules)
    return np.array(
        [[share(rules, h, face) for face in faces] for h in all_hands(rules.sides, cup)]
    )


def _check_size(rules: Rules, dice: tuple[int, ...]) -> int:
    """Return a base that no count reaches, or refuse tables that would not fit."""
    base = sum(top_share(rules, cup) for cup in dice) + 1
    states = math.comb(sum(dice) - min(dice) + rules.sides - 1, rules.sides - 1)
    hands = len(all_hands(rules.sides, max(dice)))
    if base > 255 or base ** len(ens_faces(rules)) >= 2**63 or states * hands > MAX_TABLE:
        raise LimitError("Ens bids over so many dice cannot be solved. Use fewer dice or sides.")
    return base
