"""Writing a solution file, and the checksum of its arrays. docs/formats.md specifies both."""

import dataclasses
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from liarsolve.arrays import Array
from liarsolve.game import Rules
from liarsolve.game.ladder import ladder
from liarsolve.game.solvable import count_hands
from liarsolve.solutions.storage.archive import write_archive
from liarsolve.solutions.storage.header import Format, digest
from liarsolve.solutions.storage.stored_rules import stored_rules
from liarsolve.solver.model.game import round_payoffs
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.tree import outline

if TYPE_CHECKING:
    from liarsolve.solutions.solved import SolvedRound

FORMAT = Format("liarsolve solution", 3)
MAX_TRACE = 1000  # points, which leaves the header well within its limit
COLUMNS = {
    "parent": "<i4",
    "action": "<i2",
    "lock": "i1",
    "weights": "<u2",
    "answers": "<i2",
    "inertia": "<f4",
}
FALLBACKS = "free", "unplanned"  # where it plays, by `Fallback.tree_first`


def checksum(solution: "SolvedRound") -> str:
    """A fingerprint of what is played, and for what. It is the same for every run that agrees."""
    played = (array.data for name, array in _arrays(solution) if not name.endswith("inertia"))
    fallback = [_fallback_kind(solution)] if solution._fallback else []
    return digest([stored_rules(solution.rules), solution.dice, *fallback], played)


def save(solution: "SolvedRound", path: str | os.PathLike[str]) -> None:
    """Write the solution, atomically."""
    arrays = dict(_arrays(solution))
    fields = {
        **solution.to_dict(),
        "rules": stored_rules(solution.rules),
        "actions": [str(action) for action in ladder(solution.rules, solution.dice).actions],
        "fallback": _fallback_kind(solution),
        "dominated": bool(len(solution._snapshots[0].plan.dominated.barred)),
        "repeatable": solution._repeatable,
        "trace": [dataclasses.astuple(point) for point in solution.trace[-MAX_TRACE:]],
        "plans": [{"nodes": one.nodes, **one.state} for one in solution._snapshots],
    }
    write_archive(path, FORMAT.header(fields, (array.data for array in arrays.values())), arrays)


def _as_stored(rules: Rules, dice: tuple[int, ...], plan: Plan) -> Plan:
    """With zeros in the lanes past the actor's hands, and at the root, which no action reached."""
    hands, depth = np.array([count_hands(rules, cup) for cup in dice]), outline(plan.tree).depth
    held = np.where(depth > 0, hands[(depth - 1) % len(dice)], 0)
    return plan._replace(weights=plan.weights * (np.arange(plan.weights.shape[1]) < held[:, None]))


def _fallback_kind(solution: "SolvedRound") -> str | None:
    return FALLBACKS[solution._fallback.tree_first] if solution._fallback else None


def _arrays(solution: "SolvedRound") -> Iterator[tuple[str, Array]]:
    rules, dice = solution.rules, solution.dice
    payoffs = round_payoffs(rules, dice) if solution._payoffs is None else solution._payoffs
    yield "payoffs", np.ascontiguousarray(payoffs, "<f8")
    for index, snapshot in enumerate(solution._snapshots):
        tree, weights, answers, _ = _as_stored(rules, dice, snapshot.plan)
        weights = weights[:, : count_hands(rules, max(dice))]
        columns = tree.parent, tree.action, tree.lock, weights, answers, snapshot.node_state
        for (name, dtype), column in zip(COLUMNS.items(), columns, strict=True):
            yield f"plan{index}/{name}", np.ascontiguousarray(column, dtype)
    if solution._fallback:
        yield "fallback", np.ascontiguousarray(solution._fallback.moves, "<i2")
    if len((dominated := solution._snapshots[0].plan.dominated).barred):
        hands = count_hands(rules, max(dice))
        yield "dominated/barred", np.ascontiguousarray(dominated.barred[..., :hands], "u1")
        yield "dominated/instead", np.ascontiguousarray(dominated.instead[..., :hands], "<i2")
