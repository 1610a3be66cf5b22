"""All that is known of versions 1 and 2 of the solution file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from liarsolve.errors import warn
from liarsolve.solutions.solved import SolvedRound, profile_of
from liarsolve.solutions.sound import usual_fallback, without_blunders
from liarsolve.solver.certify.certificate import certify
from liarsolve.solver.model.game import compile_game
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.snapshot import seat_plans
from liarsolve.solver.model.tree import NONE
from liarsolve.solver.model.workspace import PROBABILITY_ONE

S = TypeVar("S", bound=SolvedRound)

_REPAIRED = (
    "An earlier liarsolve stored some sure actions one part in 32,768 short on processors "
    "without AVX-512. That was repaired on loading and certified again, so the figures and the "
    "checksum may differ slightly from those first printed."
)


def stored_keys(header: dict[str, Any]) -> tuple[str | None, bool]:
    """The kind of fallback, which came with version 2, and whether dominated moves are listed."""
    version = header["format_version"]
    return header["fallback"] if version > 1 else None, version > 2 and header["dominated"] is True


def made_sound(solution: S) -> S:
    """The solution, or for one of an earlier format, the same with today's play off the plan.

    It stays as it is if it needs a dominated move, as a threat, to meet its target.
    """
    if len(solution._snapshots[0].plan.dominated.barred):
        return solution
    profile, unmended = profile_of(solution), solution._fallback is None
    snapshots = without_blunders(
        profile.ladder, profile.game, solution._snapshots, lambda: unmended
    )
    certificate = certify(profile.game, seat_plans(snapshots, len(solution.dice)))
    if certificate.exploitability > max(solution.target, solution.exploitability):
        return solution
    return replace(
        solution,
        _snapshots=snapshots,
        _fallback=solution._fallback or usual_fallback(profile.ladder),
        _certificate=certificate,
        _repeatable=False,
    )


def repaired(solution: S, version: int) -> S:
    """The solution, or if it has the fault of version 1, the same without it, certified again."""
    stored = solution._snapshots
    if version > 1 or not (plans := _as_meant([snapshot.plan for snapshot in stored])):
        return solution
    snapshots = tuple(replace(s, plan=p) for s, p in zip(stored, plans, strict=True))
    game = compile_game(solution.rules, solution.dice, solution._payoffs)
    certificate = certify(game, seat_plans(snapshots, len(solution.dice)))
    warn(_REPAIRED)
    return replace(
        solution,
        _snapshots=snapshots,
        _certificate=certificate,
        _repaired=solution.checksum,
        _repeatable=False,
    )


def _as_meant(plans: Sequence[Plan]) -> list[Plan] | None:
    """The plans as they were meant, if they have the fault of the first format.

    On x86 without AVX-512 it stored a sure action one part short. That part went to the next
    sibling, or was lost if there was none. Only a lost part proves the fault.
    """
    whole, proved = [], False
    for plan in plans:
        tree, weights = plan.tree, plan.weights.copy()
        nodes, hands = np.nonzero(weights == PROBABILITY_ONE - 1)
        onward, others = tree.sibling[nodes], np.zeros(len(nodes), np.int64)
        sibling = tree.first[tree.parent[nodes]]
        while (listed := sibling != NONE).any():
            others += weights[sibling, hands] * (listed & (sibling != nodes))
            sibling = np.where(listed, tree.sibling[sibling], NONE)
        lost = (onward == NONE) & (others == 0)
        moved = (onward != NONE) & (others == 1) & (weights[onward, hands] == 1)
        weights[nodes[lost | moved], hands[lost | moved]] = PROBABILITY_ONE
        weights[onward[moved], hands[moved]] = 0
        whole.append(plan._replace(weights=weights))
        proved |= lost.any() and not (plan.weights == PROBABILITY_ONE).any()
    return whole if proved else None
