"""A solved match as a table: a row for each position."""

from collections import namedtuple
from functools import cache, partial
from typing import Any, cast

from liarsolve.game.rulings import with_rulings
from liarsolve.matches.figures import ENDLESS
from liarsolve.matches.solved import SolvedMatch
from liarsolve.reports.table import Column, Table, bound_columns, figures
from liarsolve.solutions.wording import show_bounds, show_error


def match_table(match: SolvedMatch) -> Table[Any]:
    """Each seat's chance to win the match from each position, and how sure that is."""
    seats = max(map(len, match.positions))
    columns = (
        Column("position"),
        *(figures(f"chance_{seat}") for seat in range(seats)),
        *bound_columns(),
        figures("gain", show_error),
        figures("exploitability", show_error),
    )
    row = partial(_row, tuple(column.name for column in columns))
    rows = []
    for position in match.positions:
        known = match.figures(position)
        empty_seats = [None] * (seats - len(position))
        chances = *known.chances, *empty_seats
        bounds = known.bounds or (None, None)
        rows.append(row(position, *chances, *bounds, max(known.gains), known.exploitability))
    facts = match.to_dict() | {"goal": "match", "exploitability": match.exploitability}
    del facts["positions"]
    title = f"Match chances for {match.rules.title} {match.dice}"
    title = with_rulings(title, match.rules, match.dice, match=True)
    return Table(title, _notes(match), columns, rows, facts)


def _row(fields: tuple[str, ...], *cells: object) -> Any:
    return _row_type(fields)(*cells)


@cache
def _row_type(fields: tuple[str, ...]) -> Any:
    """The fields depend on the seats, so pickle cannot find this class by name: it calls `_row`."""
    kind = cast(Any, namedtuple)("MatchRow", fields)
    kind.__reduce__ = lambda row: (_row, (fields, *row))
    return kind


def _notes(match: SolvedMatch) -> tuple[str, ...]:
    if bounds := match.bounds():
        sure = f"Bounds: the opener's chance to win the match lies in {show_bounds(bounds)}."
    else:
        sure = "Bounds: none with more than two players, where equilibria may differ in value."
    if match.stop_reason == "endless":
        missed = f"; but {ENDLESS}"
    elif not match.converged:
        missed = f"; not all settled within the target {match.target:g}"
    else:
        missed = ""
    return (
        f"Rules: {match.rules.title}.",
        f"Dice: {match.dice}, opener first.",
        "Goal: the match.",
        sure,
        f"Exploitability: at most {show_error(match.exploitability)} in any round{missed}.",
        f"Version: liarsolve {match.version}.",
        "Columns: each chance is that a seat (0 opens) wins the match when all play as solved; "
        "with two players left, the opener's true chance lies between low and high; gain is the "
        "most that any seat could add to its chance by deviating in all later play; "
        "exploitability is that of the position's round, in a round's unit.",
    )
