"""Turning a file's arrays into plans and payoffs that kernels can trust."""

from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array, padded
from liarsolve.game.ladder import Ladder
from liarsolve.game.solvable import count_hands
from liarsolve.solutions.storage.header import require
from liarsolve.solver.certify.legality import checked_tree
from liarsolve.solver.model.game import legal_table
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.tree import NONE
from liarsolve.solver.model.workspace import PROBABILITY_ONE


class Moves(NamedTuple):
    """What a plan is checked against. Even a tiny file's whole `Game` can take gigabytes."""

    legal: Array  # as a Game's
    priors: Array  # as a Game's, but only whether the seat has such a hand
    standing: int = NONE

    @staticmethod
    def of(steps: Ladder) -> "Moves":
        hands = np.array([count_hands(steps.rules, cup) for cup in steps.dice])
        return Moves(legal_table(steps), np.arange(padded(hands.max())) < hands[:, None])


def checked_payoffs(payoffs: Array) -> Array:
    require((abs(payoffs) <= 10).all(), "a payoff is out of range")
    require((abs(payoffs.sum(axis=2)) < 1e-9).all(), "its payoffs do not sum to zero")
    return payoffs.astype(np.float64)


def stored_plan(
    moves: Moves, parent: Array, action: Array, lock: Array, weights: Array, answers: Array
) -> Plan:
    """The plan with these columns. Only its tree is checked yet."""
    padding = (0, 0), (0, moves.priors.shape[1] - weights.shape[1])
    weights = np.pad(weights.astype(np.uint16, copy=False), padding)
    tree = checked_tree(moves, parent, action, lock)
    return Plan(tree, weights, answers.astype(np.int16, copy=False))


def repaired(plan: Plan) -> Plan | None:
    """The plan as it was meant, if it has the fault of the first format; else None.

    On x86 without AVX-512 the first release stored a sure action one part short. That part went to
    the next sibling, or was lost if there was none.
    """
    tree, weights = plan.tree, plan.weights
    nodes, hands = np.nonzero(weights == PROBABILITY_ONE - 1)
    onward = tree.sibling[nodes]
    totals = np.zeros(weights.shape, np.int32)
    np.add.at(totals, tree.parent[1:], weights[1:])
    lost = (onward == NONE) & (totals[tree.parent[nodes], hands] == PROBABILITY_ONE - 1)
    if not lost.any() or (weights == PROBABILITY_ONE).any():
        return None
    moved = (onward != NONE) & (weights[onward, hands] == 1)
    weights = weights.copy()
    weights[nodes[lost | moved], hands[lost | moved]] = PROBABILITY_ONE
    weights[onward[moved], hands[moved]] = 0
    return plan._replace(weights=weights)
