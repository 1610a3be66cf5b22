"""What every export and citation says about where its figures come from."""

from typing import TYPE_CHECKING

from liarsolve.game import Rules
from liarsolve.game.notation import show_dice, show_hand
from liarsolve.solutions.wording import show_bounds, show_error

if TYPE_CHECKING:
    from liarsolve.solutions.solution import Solution

UNITS = {
    "round": "a loss scoring -1 and all scores summing to 0",
    "match": "chances to win it rescaled to a round's range",
}


def solution_notes(solution: "Solution") -> list[str]:
    """The rules, dice, goal, certificate and version, each as "Name: text."."""
    s = solution
    if s.bounds:
        worth = f"Bounds: the opener's value lies in {show_bounds(s.bounds)}."
    else:
        worth = (
            f"Values: {', '.join(f'{value:z.4f}' for value in s.values)}, opener first. With more "
            "than two players there are no bounds: another equilibrium may have other values."
        )
    missed = "" if s.converged else f", short of the target {s.target:g}"
    return [
        f"Rules: {s.rules.title}.",
        f"Dice: {show_dice(s.dice)}, opener first.",
        f"Goal: the {s.goal}, with {UNITS[s.goal]}.",
        worth,
        f"Exploitability: {show_error(s.exploitability)}{missed}.",
        *["Locked: some play was fixed, and these figures allow no deviation from it."] * s.locked,
        f"Version: liarsolve {s.version}.",
        f"Checksum: {s.checksum}.",
    ]


def face_notes(rules: Rules) -> list[str]:
    """How bids name the faces, where the dice are not marked with those numbers."""
    marks = show_hand(rules, tuple(range(1, rules.sides + 1)))
    return [f"Faces: bids number {marks} from 1 to {rules.sides}."] * (rules.labels != "pips")
