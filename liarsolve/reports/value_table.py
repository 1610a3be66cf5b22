"""Solved rounds as a paper quotes them: a row for each round's value."""

from collections.abc import Iterable
from typing import NamedTuple

from liarsolve.errors import InputError, quote
from liarsolve.game.notation import show_dice
from liarsolve.game.rulings import with_rulings
from liarsolve.reports.citation import command, obstacle
from liarsolve.reports.provenance import UNITS, losing_note
from liarsolve.reports.table import Column, Table, bound_columns, figures
from liarsolve.solutions.solved import SolvedRound
from liarsolve.solutions.wording import show_error


class ValueRow(NamedTuple):
    rules: str
    dice: str
    value: float
    low: float | None
    high: float | None
    exploitability: float


def value_table(solutions: SolvedRound | Iterable[SolvedRound]) -> Table[ValueRow]:
    """The opener's value in each round, with its bounds and how to get it again."""
    given = list(solutions) if isinstance(solutions, Iterable) else [solutions]
    if not given or not all(isinstance(solution, SolvedRound) for solution in given):
        raise InputError(
            f"Cannot list the values of {quote(solutions)}. Give what solve or load returns, "
            "or a list of those."
        )
    rows = [_row(solution) for solution in given]
    columns = (
        Column("rules"),
        Column("dice"),
        figures("value", "{:z.5f}".format),
        *bound_columns(),
        figures("exploitability", show_error),
    )
    notes = [
        f"Columns: value is what the solved strategies earn the opener, with {UNITS['round']}. "
        "The true value lies between low and high, by best responses over the whole game."
    ]
    if not all(s.bounds for s in given):
        notes.append("With more than two players, another equilibrium may have another value.")
    facts = {"solutions": [s.to_dict() | {"checksum": s.checksum} for s in given]}
    return Table("The opener's value", (*notes, *map(_source, given)), columns, rows, facts)


def _row(s: SolvedRound) -> ValueRow:
    low, high = s.bounds or (None, None)
    return ValueRow(s.rules.title, show_dice(s.dice), s.value, low, high, s.exploitability)


def _source(solution: SolvedRound) -> str:
    s, reason = solution, obstacle(solution)
    terms = f", played for the match with {UNITS['match']}" if s.goal == "match" else ""
    if s.locked:
        terms += ", with some play locked"
    if reason:
        again = f"No command gives it again, because {reason}."
    else:
        again = f"To reproduce it on the same kind of processor: {command(s, same=True)}"
    losing = "" if s.bounds else f"{losing_note(s)} "
    game = with_rulings(f"{s.rules.title} {show_dice(s.dice)}{terms}", s.rules, s.dice)
    return f"{game}: liarsolve {s.version}, checksum {s.checksum}. {losing}{again}"
