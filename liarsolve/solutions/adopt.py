"""Solutions that take no solving: one found under other rules, or strategies that were given."""

from dataclasses import replace

from liarsolve.errors import InputError
from liarsolve.game import Rules
from liarsolve.game.ladder import ladder
from liarsolve.game.notation import show_dice
from liarsolve.game.sameness import same_round
from liarsolve.solutions.defaults import DEFAULT_TARGET
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.sound import without_blunders
from liarsolve.solutions.spot import Fallback
from liarsolve.solver.certify.certificate import certify
from liarsolve.solver.limits import StopReason
from liarsolve.solver.model.game import compile_game
from liarsolve.solver.model.snapshot import Policies, planted, seat_plans


def serving(solution: Solution, rules: Rules, dice: tuple[int, ...]) -> Solution:
    """The solution under these rules, if they make the same game of its round."""
    ours = f"{solution.rules.title} {show_dice(solution.dice)}"
    if solution.dice != dice or not same_round(solution.rules, rules, dice):
        raise InputError(
            f"The solution is for {ours}, and {rules.title} {show_dice(dice)} is another game. "
            "Give the same rules and dice, or solve this round."
        )
    if solution.rules == rules:
        return solution
    if solution.goal == "match":
        raise InputError(
            f"The solution plays {ours} for the match, and {rules.title} has another match. "
            "Give the same rules, or solve this round."
        )
    return replace(solution, rules=rules)


def adopt(
    rules: Rules,
    dice: tuple[int, ...],
    policies: Policies,
    stop_reason: StopReason = "iterations",
    fallback: Fallback | None = None,
    *,
    undominated: bool = False,
) -> Solution:
    """The solution that plays these policies and else calls or falls back, with its certificate.

    With `undominated`, other moves take the place of dominated ones, as in a solved round.
    """
    game = compile_game(rules, dice)
    snapshots = (planted(game, policies, locked=False),) * (2 if len(dice) == 2 else 1)
    if undominated:
        snapshots = without_blunders(ladder(rules, dice), game, snapshots, go_on=lambda: False)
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
