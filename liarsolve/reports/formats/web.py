"""A table in HTML, for a browser or a notebook."""

import html
from typing import IO, TYPE_CHECKING, Any

from liarsolve.reports.formats.text import preview, printed

if TYPE_CHECKING:
    from liarsolve.reports.table import Table


def write_html(table: "Table[Any]", file: IO[str]) -> None:
    """A plain web page."""
    file.write(
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width">\n'
        f"<title>{html.escape(table.title)}</title>\n"
        "<style>body {font-family: sans-serif} td, th {padding: 0.1em 0.6em}</style>\n"
        f"{_html(table)}\n</html>\n"
    )


def html_preview(table: "Table[Any]") -> str:
    """The first rows and the notes, for a notebook."""
    return _html(preview(table))


def html_summary(title: str, notes: list[str]) -> str:
    """A result that has no rows of its own, for a notebook."""
    return f"<div><b>{html.escape(title)}</b><br>{_html_lines(notes)}</div>"


def _html(table: "Table[Any]") -> str:
    columns, (header, *rows) = printed(table)

    def line(tag: str, cells: list[str]) -> str:
        sides = ("right" if column.figure else "left" for column in columns)
        return "".join(
            f'<{tag} style="text-align:{side}">{html.escape(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )

    body = "".join(f"<tr>{line('td', row)}</tr>" for row in rows)
    return (
        f"<div><b>{html.escape(table.title)}</b><table><thead><tr>{line('th', header)}</tr></thead>"
        f"<tbody>{body}</tbody></table><small>{_html_lines(table.notes)}</small></div>"
    )


def _html_lines(lines: tuple[str, ...] | list[str]) -> str:
    return "<br>".join(map(html.escape, lines))
