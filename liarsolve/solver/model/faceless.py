"""Tables for ens showdowns, which depend on all faces' counts at once.

A state is the vector of counts that some cups add up to. A seat folds in the other cups, one a
stage and the largest first, and many rolls merge into each state. Equal cups share their tables.
"""

import functools
from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array, Int32, Int64, UInt8, aligned
from liarsolve.game import Rules
from liarsolve.game.hands import all_hands, ens_faces, share
from liarsolve.game.solvable import ens_base

BATCH = 32  # hands; all at once would take gigabytes at a full table


class Faceless(NamedTuple):
    order: Int64  # [seat, stage]: whose cup is added, with the seat's own at stage 0
    sizes: Int64  # [seat, stage]: the states after that many cups
    joins: Int32  # blocks of [hand, state]: the state after adding that hand
    first_join: Int64  # [seat, stage]: where its block starts
    counts: UInt8  # blocks of [state, own hand]: the table's ens count
    ranges: UInt8  # [state, 2]: the least and the most of that row
    first_state: Int64  # [seat]: where its block of `counts` starts


def faceless_tables(rules: Rules, dice: tuple[int, ...], width: int, *, needed: bool) -> Faceless:
    """The tables for these cups; empty ones if no bid needs them."""
    seats = len(dice)
    sizes, first_join = np.ones((seats, seats), np.int64), np.zeros((seats, seats), np.int64)
    first_state = np.zeros(seats, np.int64)
    joins, counts = [np.zeros(0, np.int32)], [np.zeros((0, width), np.uint8)]
    by_size = sorted(range(seats), key=lambda seat: -dice[seat])
    order = [[seat, *(other for other in by_size if other != seat)] for seat in range(seats)]
    views = [[dice[seat] for seat in row] for row in order] if needed else []
    base = ens_base(rules, dice)
    for seat, cups in enumerate(views):
        if (twin := views.index(cups)) < seat:
            for table in sizes, first_join, first_state:
                table[seat] = table[twin]
            continue
        # A vector of counts is one integer in this base, so adding cups is adding integers.
        digits = base ** np.arange(len(ens_faces(rules)))
        states = np.zeros(1, np.int64)
        for stage, cup in enumerate(cups[1:], 1):
            states, join = _add_cup(states, _shares(rules, cup) @ digits)
            sizes[seat, stage], first_join[seat, stage] = len(states), sum(map(len, joins))
            joins.append(join)
        own = _shares(rules, cups[0]).astype(np.uint8)
        own = np.pad(own, ((0, width - len(own)), (0, 0)), mode="edge")
        by_face = zip(digits, own.T, strict=True)
        totals = (
            (states // digit % base).astype(np.uint8)[:, None] + row for digit, row in by_face
        )
        first_state[seat] = sum(map(len, counts))
        counts.append(functools.reduce(np.maximum, totals))
    rows = aligned((sum(map(len, counts)), width), np.uint8)
    np.concatenate(counts, out=rows)
    ranges = np.stack([rows.min(axis=1), rows.max(axis=1)], axis=1)
    joined = np.concatenate(joins)
    return Faceless(np.array(order), sizes, joined, first_join, rows, ranges, first_state)


def _shares(rules: Rules, cup: int) -> Array:
    faces = ens_faces(rules)
    return np.array(
        [[share(rules, h, face) for face in faces] for h in all_hands(rules.sides, cup)]
    )


def _add_cup(states: Array, hands: Array) -> tuple[Array, Array]:
    """The sums that can come up, in order, and which of them each [hand, state] makes."""
    sums = states[:0]
    for start in range(0, len(hands), BATCH):
        sums = np.sort(np.append(sums, hands[start : start + BATCH, None] + states))
        sums = sums[np.diff(sums, prepend=-1) > 0]
    return sums, np.concatenate([sums.searchsorted(h + states).astype(np.int32) for h in hands])
