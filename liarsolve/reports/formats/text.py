"""A table as plain text, with figures rounded. The other formats for readers build on this."""

from dataclasses import replace
from typing import Any

from liarsolve.reports.table import Column, Table

PREVIEW_ROWS = 30


def text_preview(table: Table[Any]) -> str:
    """The first rows and the notes, for `print`."""
    table = preview(table)
    lines = ("  ".join(line).rstrip() for line in lined_up(*printed(table)))
    return "\n".join((table.title, *lines, *table.notes))


def preview(table: Table[Any]) -> Table[Any]:
    if len(table) <= 3 * PREVIEW_ROWS:
        return table
    shown = f"Shown: the first {PREVIEW_ROWS} of {len(table):,} rows."
    return replace(table, rows=table[:PREVIEW_ROWS], notes=(shown, *table.notes))


def printed(table: Table[Any]) -> tuple[list[Column], list[list[str]]]:
    """The columns that a page shows, and their names and cells line by line."""
    kept = [place for place, column in enumerate(table._columns) if column.printed]
    lines = [table.columns, *table._cells([column.show for column in table._columns], "")]
    return [table._columns[place] for place in kept], [[line[i] for i in kept] for line in lines]


def widths(lines: list[list[str]]) -> list[int]:
    return [max(3, *map(len, cells)) for cells in zip(*lines, strict=True)]


def lined_up(columns: list[Column], lines: list[list[str]]) -> list[list[str]]:
    forms = [
        f"{'>' if column.figure else '<'}{width}"
        for column, width in zip(columns, widths(lines), strict=True)
    ]
    return [list(map(format, line, forms)) for line in lines]
