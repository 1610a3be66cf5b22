"""Tables for programs and spreadsheets, with no figure rounded. See docs/formats.md."""

import csv
import json
from collections.abc import Callable
from itertools import zip_longest
from typing import IO, TYPE_CHECKING, Any

from liarsolve.errors import LimitError
from liarsolve.files import inert
from liarsolve.game.limits import MAX_SPREADSHEET_ROWS

if TYPE_CHECKING:
    from liarsolve.reports.table import Column, Table


def write_csv(table: "Table[Any]", file: IO[str]) -> None:
    """The notes run down a last column, so that any reader takes the file with no options.

    Footnotes follow an empty line, where a spreadsheet's sorting and filters stop.
    """
    notes, writer = [inert(note) for note in (table.title, *table.notes)], csv.writer(file)
    _check_length(1 + len(table) + (1 + len(notes) if table.footnotes else 0))
    rows = table._cells([_csv_cell(column) for column in table._columns], "")
    if table.footnotes:
        writer.writerows([table.columns, *rows, [], *([note] for note in notes)])
        return
    last = max(len(table) - 1, 0)
    notes[last:] = [" ".join(notes[last:])]
    writer.writerow([*table.columns, "notes"])
    for row, note in zip_longest(rows, notes):
        writer.writerow([*(row or [""] * len(table._columns)), note])


def write_json(table: "Table[Any]", file: IO[str]) -> None:
    """One object, with a row on each line."""
    encode = json.JSONEncoder(allow_nan=False).encode
    file.write("{\n")
    file.writelines(f" {encode(key)}: {encode(value)},\n" for key, value in table._about().items())
    file.write(' "rows": [')
    for number, row in enumerate(table.records()):
        file.write(f"{',' if number else ''}\n  {encode(row)}")
    file.write("\n ]\n}\n")


def _check_length(lines: int) -> None:
    if lines > MAX_SPREADSHEET_ROWS:
        raise LimitError(
            f"This CSV file would have {lines:,} rows, and Excel opens only the first "
            f"{MAX_SPREADSHEET_ROWS:,}. Narrow it with a higher min_reach, a depth or a history. "
            "For a program, export .json or use to_pandas()."
        )


def _csv_cell(column: "Column") -> Callable[[Any], Any]:
    if column.figure:
        return column.plain
    if column.bracketed:
        return lambda value: f"[{column.show(value)}]"
    return lambda value: inert(column.show(value))
