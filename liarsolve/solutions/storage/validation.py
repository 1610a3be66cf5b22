"""Turning a file's arrays into plans and payoffs that kernels can trust."""

from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array, padded
from liarsolve.game.ladder import Ladder
from liarsolve.game.solvable import count_hands
from liarsolve.solutions.storage.header import require
from liarsolve.solver.certify.legality import checked_dominated, checked_tree
from liarsolve.solver.model.dominated import Dominated
from liarsolve.solver.model.game import legal_table
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.tree import NONE


class LegalMoves(NamedTuple):
    """What a plan is checked against. Even a tiny file's whole `Game` can take gigabytes."""

    legal: Array  # as a Game's
    priors: Array  # as a Game's, but only whether the seat has such a hand
    standing: int = NONE

    @staticmethod
    def of(ladder: Ladder) -> "LegalMoves":
        hands = np.array([count_hands(ladder.rules, cup) for cup in ladder.dice])
        return LegalMoves(legal_table(ladder), np.arange(padded(hands.max())) < hands[:, None])


def checked_payoffs(payoffs: Array) -> Array:
    require((abs(payoffs) <= 10).all(), "a payoff is out of range")
    require((abs(payoffs.sum(axis=2)) < 1e-9).all(), "its payoffs do not sum to zero")
    return payoffs.astype(np.float64)


def stored_plan(
    moves: LegalMoves, parent: Array, action: Array, lock: Array, weights: Array, answers: Array
) -> Plan:
    """The plan with these columns. Only its tree is checked yet."""
    padding = (0, 0), (0, moves.priors.shape[1] - weights.shape[1])
    weights = np.pad(weights.astype(np.uint16, copy=False), padding)
    tree = checked_tree(moves, parent, action, lock)
    return Plan(tree, weights, answers.astype(np.int16, copy=False))


def stored_dominated(moves: LegalMoves, barred: Array, instead: Array) -> Dominated:
    """The table of dominated moves with these arrays, checked."""
    spare = 0, moves.priors.shape[1] - instead.shape[-1]
    barred = np.pad(barred.astype(np.uint8), ((0, 0), (0, 0), (0, 0), spare))
    instead = np.pad(instead.astype(np.int16), ((0, 0), (0, 0), spare))
    return checked_dominated(moves, barred, instead)


def checked_fallback(moves: LegalMoves, table: Array) -> Array:
    """The fallback's moves by [seat, last bid, hand], if all are legal."""
    require(((table >= 0) & (table < moves.legal.shape[2])).all(), "a fallback move is unknown")
    legal = np.take_along_axis(moves.legal, table, axis=2)
    require(legal[moves.legal.any(axis=2)].all(), "a fallback move is illegal")
    return table.astype(np.int16)
