"""A plan together with what it takes to go on training it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np

from liarsolve.arrays import Array, Float32
from liarsolve.solver.model.dominated import Dominated
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.tree import FREE, LOCKED, NONE, PINNED, linked, outline, packed
from liarsolve.solver.model.workspace import PROBABILITY_ONE

History: TypeAlias = tuple[int, ...]
Policies: TypeAlias = Mapping[History, Array]
"""Probabilities by [action, hand], at some histories."""


@dataclass(frozen=True)
class Snapshot:
    """Only trainers read the two states. Others store them, or pass them on."""

    plan: Plan
    node_state: Float32  # [node]; 0 suits a new node
    state: Mapping[str, float] = field(default_factory=dict)

    @property
    def nodes(self) -> int:
        return len(self.plan.tree.parent)


def seat_plans(snapshots: Sequence[Snapshot], seats: int) -> tuple[Plan, ...]:
    """The plan that each seat follows."""
    return tuple(snapshots[seat % len(snapshots)].plan for seat in range(seats))


def overruled(snapshots: Sequence[Snapshot], dominated: Dominated) -> tuple[Snapshot, ...]:
    """The same plans, less these moves."""
    return tuple(replace(s, plan=s.plan._replace(dominated=dominated)) for s in snapshots)


def planted(game: Game, policies: Policies, *, locked: bool) -> Snapshot:
    """The smallest tree that plays these policies, and calls everywhere else.

    The root needs a policy, or a locked one below it, unless a bid is standing there.
    """
    call, width = len(game.counts), game.priors.shape[1]
    lines = {history[:depth] for history in policies for depth in range(len(history) + 1)}
    nodes: dict[History, Array] = {(): np.zeros(width)}
    onward: dict[History, set[int]] = {history: set() for history in sorted(lines | {()})}
    for history in lines - {()}:
        onward[history[:-1]].add(history[-1])
    for history, actions in onward.items():
        policy = np.zeros((game.legal.shape[2], width))
        if history in policies:
            policy[:, : policies[history].shape[1]] = policies[history]
        else:
            policy[call if history or game.standing != NONE else min(actions)] = 1
        parts = np.diff(np.rint(policy.cumsum(axis=0) * PROBABILITY_ONE), axis=0, prepend=0)
        actions.update(np.flatnonzero(parts.any(axis=1)).tolist())
        for action in sorted(actions, key=lambda action: (action != call, action)):
            nodes[(*history, action)] = parts[action].astype(np.uint16)

    number = {history: node for node, history in enumerate(nodes)}
    locks = dict.fromkeys(lines, PINNED) | dict.fromkeys(policies, LOCKED) if locked else {}
    tree = linked(
        np.array([number[history[:-1]] if history else NONE for history in nodes]),
        np.array([history[-1] if history else game.standing for history in nodes]),
        np.array([locks.get(history, FREE) for history in nodes]),
    )
    weights = np.array(list(nodes.values()), np.uint16)
    plan = Plan(tree, weights, np.full((len(nodes), call), NONE, np.int16))
    return Snapshot(plan, np.zeros(len(nodes), np.float32))


def whole_tree(game: Game) -> Snapshot:
    """Every history of a small round, untrained."""
    call, parents, actions = len(game.counts), [np.array([NONE])], [np.array([game.standing])]
    order, above = np.array([call, *range(call), *range(call + 1, game.legal.shape[2])]), 0
    for seat in game.turns:
        legal = game.legal[seat, np.minimum(actions[-1], call)][:, order]
        legal[(actions[-1] >= call) | ((above > 0) & ~legal[:, 1:].any(axis=1))] = False
        parent, column = np.nonzero(legal)
        parents.append(above + parent)
        actions.append(order[column])
        above += len(legal)
    tree = linked(np.concatenate(parents), np.concatenate(actions), np.full(above, FREE))
    tree = packed(tree, outline(tree).nodes)
    weights = np.zeros((above, game.priors.shape[1]), np.uint16)
    plan = Plan(tree, weights, np.full((above, call), NONE, np.int16))
    return Snapshot(plan, np.zeros(above, np.float32))
