"""A table as plain text, with figures rounded. The other formats for readers build on this."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from liarsolve.reports.table import Column, Table


PREVIEW_ROWS = 30


def text_preview(table: "Table[Any]") -> str:
    """The first rows and the notes, for `print`."""
    table = preview(table)
    lines = ("  ".join(line).rstrip() for line in lined_up(*printed(table)))
    return "\n".join((one_line(table.title), *lines, *map(one_line, table.notes)))


def preview(table: "Table[Any]") -> "Table[Any]":
    if len(table) <= 3 * PREVIEW_ROWS:
        return table
    shown = f"Shown: the first {PREVIEW_ROWS} of {len(table):,} rows."
    return replace(table, rows=table[:PREVIEW_ROWS], notes=(shown, *table.notes))


def printed(table: "Table[Any]") -> tuple[list["Column"], list[list[str]]]:
    """The columns that a page shows, and their names and cells line by line."""
    kept = [place for place, column in enumerate(table._columns) if column.printed]
    lines = [table.columns, *table._cells([*map(_shown, table._columns)], "")]
    return [table._columns[place] for place in kept], [[line[i] for i in kept] for line in lines]


def _shown(column: "Column") -> Callable[[Any], str]:
    return column.show if column.figure else lambda value: one_line(column.show(value))


def one_line(text: str) -> str:
    """The text without line breaks or control characters."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip()


def widths(lines: list[list[str]]) -> list[int]:
    return [max(3, *map(len, cells)) for cells in zip(*lines, strict=True)]


def lined_up(columns: list["Column"], lines: list[list[str]]) -> list[list[str]]:
    forms = [
        f"{'>' if column.figure else '<'}{width}"
        for column, width in zip(columns, widths(lines), strict=True)
    ]
    return [list(map(format, line, forms)) for line in lines]
