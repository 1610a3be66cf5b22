"""Checking arrays from a file. Kernels check no bounds, and the certificate trusts the tree."""

from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array, padded
from liarsolve.game.ladder import Ladder
from liarsolve.game.solvable import count_hands
from liarsolve.solutions.storage.header import require
from liarsolve.solver.model.game import Game, legal_table
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.tree import FREE, LOCKED, NONE, ROOT, linked, outline
from liarsolve.solver.model.workspace import PROBABILITY_ONE


class Moves(NamedTuple):
    """What a plan is checked against. Even a tiny file's whole `Game` can take gigabytes."""

    legal: Array  # as a Game's
    priors: Array  # as a Game's, but only whether the seat has such a hand

    @staticmethod
    def of(steps: Ladder) -> "Moves":
        hands = np.array([count_hands(steps.rules, cup) for cup in steps.dice])
        return Moves(legal_table(steps), np.arange(padded(hands.max())) < hands[:, None])


def checked_payoffs(payoffs: Array) -> Array:
    require((abs(payoffs) <= 10).all(), "a payoff is out of range")
    require((abs(payoffs.sum(axis=2)) < 1e-9).all(), "its payoffs do not sum to zero")
    return payoffs.astype(np.float64)


def checked_plan(
    game: Game | Moves, parent: Array, action: Array, lock: Array, weights: Array, answers: Array
) -> Plan:
    """The plan with these columns, if it is a legal strategy for the game."""
    nodes, (seats, lasts, actions) = len(parent), game.legal.shape
    bids = lasts - 1  # the last row holds the openings
    above, said, children = parent[1:], action[1:], np.arange(1, nodes)
    require(parent[ROOT] == action[ROOT] == NONE, "its tree has no root")
    require(((above >= 0) & (above < children)).all(), "a node comes before its parent")
    require(((said >= 0) & (said < actions)).all(), "an action is unknown")
    require((action[above] < bids).all(), "play goes on after a call")
    require(((lock >= FREE) & (lock <= LOCKED)).all(), "a lock is unknown")
    require((lock[above][lock[1:] != FREE] != FREE).all(), "a lock hangs from a free node")
    child = np.full((nodes, actions), NONE, np.int32)
    child[above, said] = children
    require((child[above, said] == children).all(), "a node has the same action twice")

    tree = linked(parent, action, lock)
    actor = outline(tree).depth % seats
    require(game.legal[actor[above], action[above], said].all(), "an action is illegal")
    require((tree.first[lock == LOCKED] != NONE).all(), "a locked node has no policy")
    for seat, prior in enumerate(game.priors):
        mine = children[actor[above] == seat]
        mine = mine[np.argsort(parent[mine], kind="stable")]
        starts = np.flatnonzero(np.diff(parent[mine], prepend=NONE))
        held = weights[mine, : np.count_nonzero(prior)]
        sums = np.add.reduceat(held, starts, dtype=np.int32) if len(mine) else PROBABILITY_ONE
        require(np.all(sums == PROBABILITY_ONE), "some probabilities do not sum to 1")

    require(((answers >= NONE) & (answers < bids)).all(), "an answer is unknown")
    replies, illegal = np.packbits(child != NONE, axis=1), np.packbits(~game.legal, axis=2)
    for bid in range(bids):
        asked = np.flatnonzero(answers[:, bid] != NONE)
        like = child[asked, answers[asked, bid]]
        require((like != NONE).all() and (lock[like] == FREE).all(), "an answer leads nowhere")
        require((tree.first[like] != NONE).all(), "an answer is a bid with no replies")
        wrong = replies[like] & illegal[actor[like], bid]
        require(not wrong.any(), "an answer would make an illegal raise")

    padding = (0, 0), (0, game.priors.shape[1] - weights.shape[1])
    weights = np.pad(weights.astype(np.uint16, copy=False), padding)
    return Plan(tree, weights, answers.astype(np.int16, copy=False))
