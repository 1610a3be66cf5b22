"""What every export and citation says about where its figures come from."""

from typing import TYPE_CHECKING

from liarsolve.game import Rules
from liarsolve.game.notation import show_dice, show_hand
from liarsolve.solutions.wording import show_bounds, show_error

if TYPE_CHECKING:
    from liarsolve.solutions.solved import SolvedRound

UNITS = {
    "round": "a loss scoring -1 and all scores summing to 0",
    "match": "chances to win it rescaled to a round's range",
}


def solution_notes(solution: "SolvedRound") -> list[str]:
    """The rules, dice, goal, certificate and version, each as "Name: text."."""
    s = solution
    if s.bounds:
        values = f"Bounds: the opener's value lies in {show_bounds(s.bounds)}."
    else:
        values = (
            f"Values: {', '.join(f'{value:z.4f}' for value in s.values)}, opener first. "
            f"{losing_note(s)} With more than two players "
            "there are no bounds: another equilibrium may have other values."
        )
    locked = "Locked: some play was fixed, and these figures allow no deviation from it."
    missed = "" if s.converged else f", short of the target {s.target:g}"
    return [
        f"Rules: {s.rules.title}.",
        f"Dice: {show_dice(s.dice)}, opener first.",
        f"Goal: the {s.goal}, with {UNITS[s.goal]}.",
        values,
        f"Exploitability: {show_error(s.exploitability)}{missed}.",
        *([locked] if s.locked else []),
        f"Version: liarsolve {s.version}.",
        f"Checksum: {s.checksum}.",
    ]


def losing_note(solution: "SolvedRound") -> str:
    """Each seat's chance to lose the round, which is easier to read than its value."""
    chances = ", ".join(f"{chance:.1%}" for chance in losing_chances(solution))
    return f"Chances to lose the round: {chances}."


def losing_chances(solution: "SolvedRound") -> list[float]:
    """By seat. A match's values do not tell them, so its strategies are played for the round."""
    from liarsolve.solver.certify.playout import Evaluator
    from liarsolve.solver.model.game import compile_game

    s, seats, values = solution, len(solution.dice), solution.values
    if s.goal == "match":
        values = Evaluator(compile_game(s.rules, s.dice)).values(s._profile.plans)
    return [max((1 - (seats - 1) * value) / seats, 0.0) for value in values]


def face_notes(rules: Rules) -> list[str]:
    """How bids name the faces, where the dice are not marked with those numbers."""
    if rules.labels == "pips":
        return []
    marks = show_hand(rules, tuple(range(1, rules.sides + 1)))
    return [f"Faces: bids number {marks} from 1 to {rules.sides}."]
