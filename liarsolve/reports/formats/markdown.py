"""A table in Markdown."""

import html
import re
from typing import IO, Any

from liarsolve.reports.formats.text import lined_up, printed
from liarsolve.reports.table import Table


def write_markdown(table: Table[Any], file: IO[str]) -> None:
    """A pipe table, lined up so that its source reads well too."""
    columns, lines = printed(table)
    header, *rows = lined_up(columns, [[_markdown(cell) for cell in line] for line in lines])
    rule = [
        "-" * (len(cell) - 1) + (":" if column.figure else "-")
        for column, cell in zip(columns, header, strict=True)
    ]
    file.write(f"**{_markdown(table.title)}**\n\n")
    file.writelines(f"| {' | '.join(line)} |\n" for line in (header, rule, *rows))
    file.write("\n")
    file.writelines(f"- {_markdown(note)}\n" for note in table.notes)


def _markdown(text: str) -> str:
    text = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
    return html.escape(text, quote=False)
