"""A table in Markdown."""

import html
import re
from typing import IO, TYPE_CHECKING, Any

from liarsolve.reports.formats.text import lined_up, one_line, printed

if TYPE_CHECKING:
    from liarsolve.reports.table import Table


def write_markdown(table: "Table[Any]", file: IO[str]) -> None:
    """A pipe table, lined up so that its source reads well too."""
    columns, lines = printed(table)
    header, *rows = lined_up(columns, [[_markdown(cell) for cell in line] for line in lines])
    rule = [
        "-" * (len(cell) - 1) + (":" if column.figure else "-")
        for column, cell in zip(columns, header, strict=True)
    ]
    file.write(f"**{_markdown(one_line(table.title))}**\n\n")
    file.writelines(f"| {' | '.join(line)} |\n" for line in (header, rule, *rows))
    file.write("\n")
    file.writelines(f"- {_item(note)}\n" for note in table.notes)


def _item(note: str) -> str:
    """A note that starts no heading or list of its own."""
    return re.sub(r"^(\d*)([-+#.)])", r"\1\\\2", _markdown(one_line(note)))


def _markdown(text: str) -> str:
    text = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
    return html.escape(text, quote=False)
