"""Making a solution of strategies that were not solved for."""

from liarsolve.game import Rules
from liarsolve.solutions.defaults import DEFAULT_TARGET
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.spot import Fallback
from liarsolve.solver.certify.certificate import certify
from liarsolve.solver.model.game import compile_game
from liarsolve.solver.model.snapshot import Policies, planted, seat_plans
from liarsolve.solver.train.search import StopReason


def adopt(
    rules: Rules,
    dice: tuple[int, ...],
    policies: Policies,
    stop_reason: StopReason = "iterations",
    fallback: Fallback | None = None,
) -> Solution:
    """The solution that plays these policies and else calls or falls back, with its certificate."""
    game = compile_game(rules, dice)
    snapshots = (planted(game, policies, locked=False),) * (2 if len(dice) == 2 else 1)
    return Solution(
        rules=rules,
        dice=dice,
        target=DEFAULT_TARGET,
        stop_reason=stop_reason,
        iterations=0,
        seconds=0.0,
        _certificate=certify(game, seat_plans(snapshots, len(dice))),
        _snapshots=snapshots,
        _fallback=fallback,
    )
