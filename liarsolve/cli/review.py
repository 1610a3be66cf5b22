"""What each of the player's moves cost, after `liarsolve play`."""

from typing import TYPE_CHECKING

from liarsolve.cli.output import say, say_table
from liarsolve.game.notation import show_hand
from liarsolve.solutions.wording import percent, show_error

if TYPE_CHECKING:
    from liarsolve.advice.sparring import ReviewedMove

_NOTICEABLE = 0.005  # the least cost that shows in two decimals


def say_review(moves: list["ReviewedMove"]) -> None:
    """Print a row for each move, and what they come to."""
    say("\nWhat your moves cost, on a scale where losing a round scores -1.")
    say("The frequency is how often the hint makes your move. A move that it makes costs nothing.")
    say_table(
        ["round", "hand", "facing", "move", "best", "frequency", "cost"],
        map(_row, moves),
        left=5,
    )
    worst = max(moves, key=lambda move: move.cost)
    say(f"In all: {sum(move.cost for move in moves):.2f}.")
    if worst.cost >= _NOTICEABLE:
        say(
            f"The dearest was {worst.action} in round {worst.round}, "
            f"where {worst.advice.best.action} was worth {worst.cost:.2f} more."
        )
    error = show_error(max(move.advice.exploitability for move in moves))
    say(f"The rounds' exploitability was at most {error}.")
    if alone := sorted({move.round for move in moves if not move.advice.goal_met}):
        say(
            f"Played for the round and not for the match: round {', '.join(map(str, alone))}. "
            "The later rounds could not be solved in time; `liarsolve match` solves them once."
        )
    if not all(move.advice.on_path for move in moves):
        say("* Off the equilibrium path: estimated against model players, outside the certificate.")


def _row(move: "ReviewedMove") -> list[object]:
    advice = move.advice
    facing = str(advice.history[-1]) if advice.history else "-"
    return [
        move.round,
        show_hand(advice.rules, advice.hand),
        facing if advice.on_path else f"{facing}*",
        move.action,
        advice.best.action if move.cost >= _NOTICEABLE else "",
        percent(advice[move.action].frequency),
        f"{move.cost:.2f}",
    ]
