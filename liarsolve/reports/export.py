"""Which writer an extension stands for."""

import os
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from liarsolve.errors import FileError, quote
from liarsolve.files import atomic_write, check_target
from liarsolve.reports.match_table import match_table
from liarsolve.reports.table import Table

if TYPE_CHECKING:
    from liarsolve.matches.match import Match
    from liarsolve.solutions.solution import Solution

READABLE_ROWS = 500

# Each is "module:function" in this package, called as function(table, text_file).
TABLE_WRITERS = {
    ".csv": "formats.data:write_csv",
    ".json": "formats.data:write_json",
    ".md": "formats.markdown:write_markdown",
    ".tex": "formats.latex:write_latex",
    ".html": "formats.web:write_html",
}
# Each is called as function(solution, path, **options), with the options that the user gave.
SOLUTION_WRITERS = {
    ".csv": "export:_export_strategy",
    ".json": "export:_export_strategy",
    ".md": "export:_export_pages",
    ".tex": "export:_export_pages",
    ".html": "explorer.page:write_explorer",
}


def export_table(table: Table[Any], path: str | os.PathLike[str]) -> None:
    """Write a table, atomically."""
    write = writer_for(TABLE_WRITERS, path)
    with atomic_write(path) as file:
        write(table, file)


def export_solution(solution: "Solution", path: str | os.PathLike[str], **options: Any) -> None:
    """See `Solution.export`. Options that are None are left to the writer."""
    write = writer_for(SOLUTION_WRITERS, path)
    write(solution, path, **{name: value for name, value in options.items() if value is not None})


def export_match(match: "Match", path: str | os.PathLike[str]) -> None:
    """See `Match.export`."""
    export_table(match_table(match), path)


def _export_strategy(solution: "Solution", path: str | os.PathLike[str], **options: Any) -> None:
    export_table(solution.table(**options), path)


def _export_pages(solution: "Solution", path: str | os.PathLike[str], **options: Any) -> None:
    """Unless a depth is given, go as deep as a reader can follow."""
    depth = options.pop("depth", None)
    table = solution.table(depth=depth or 0, **options)
    while depth is None and len(table) <= READABLE_ROWS:
        deeper = solution.table(depth=table.facts["depth"] + 1, **options)
        if not len(table) < len(deeper) <= READABLE_ROWS:
            break
        table = deeper
    export_table(table, path)


def writer_for(writers: Mapping[str, str], path: str | os.PathLike[str]) -> Callable[..., None]:
    if not isinstance(path, str | os.PathLike):
        raise FileError(f"An export is named by its path, not by {type(path).__name__}.")
    if (home := writers.get(Path(path).suffix.lower())) is None:
        raise FileError(
            f"Cannot tell a format from {quote(os.fspath(path))}. "
            f"End the name with one of {', '.join(writers)}."
        )
    check_target(path)
    module, function = home.split(":")
    write: Callable[..., None] = getattr(import_module(f"liarsolve.reports.{module}"), function)
    return write
