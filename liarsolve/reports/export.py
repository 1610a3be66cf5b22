"""Which writer an extension stands for."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

from liarsolve.errors import FileError, InputError, quote
from liarsolve.files import atomic_write, check_target
from liarsolve.reports.formats.data import write_csv, write_json
from liarsolve.reports.formats.latex import write_latex
from liarsolve.reports.formats.markdown import write_markdown
from liarsolve.reports.formats.web import write_html
from liarsolve.reports.table import Table

if TYPE_CHECKING:
    from liarsolve.solutions.solution import Solution

Writer = TypeVar("Writer", bound=Callable[..., None])

READABLE_ROWS = 500
TABLE_WRITERS: Mapping[str, Callable[[Table[Any], IO[str]], None]] = {
    ".csv": write_csv,
    ".json": write_json,
    ".md": write_markdown,
    ".tex": write_latex,
    ".html": write_html,
}


def writer_for(writers: Mapping[str, Writer], path: str | os.PathLike[str]) -> Writer:
    """The writer for the path's extension. Refuses a path that cannot be written."""
    if not isinstance(path, str | os.PathLike):
        raise FileError(f"An export is named by its path, not by {type(path).__name__}.")
    if (write := writers.get(Path(path).suffix.lower())) is None:
        raise FileError(
            f"Cannot tell a format from {quote(os.fspath(path))}. "
            f"End the name with one of {', '.join(writers)}."
        )
    check_target(path)
    return write


def export_table(table: Table[Any], path: str | os.PathLike[str]) -> None:
    """Write a table, atomically."""
    write = writer_for(TABLE_WRITERS, path)
    if write is write_latex:
        write = partial(write_latex, name=Path(path).stem)
    with atomic_write(path) as file:
        write(table, file)


def export_solution(
    solution: "Solution", path: str | os.PathLike[str], compact: bool, **options: Any
) -> None:
    """See `Solution.export`. Options that are None are left to the writer."""
    write = writer_for(TABLE_WRITERS, path)
    options = {name: value for name, value in options.items() if value is not None}
    if compact:
        export_table(chosen_table(solution, compact, **options), path)
    elif write is write_html:
        from liarsolve.reports.explorer.page import write_explorer

        write_explorer(solution, path, **options)
    elif write in (write_markdown, write_latex) and "depth" not in options:
        export_table(_readable_table(solution, **options), path)
    else:
        export_table(solution.table(**options), path)


def chosen_table(solution: "Solution", compact: bool, **options: Any) -> Table[Any]:
    """The table that an export's options ask for."""
    if compact and options.keys() - {"min_reach"}:
        raise InputError("The compact table pools all histories. Give it no depth or history.")
    return solution.compact_table(**options) if compact else solution.table(**options)


def _readable_table(solution: "Solution", **options: Any) -> Table[Any]:
    """The strategy, as deep as a reader can follow."""
    table = solution.table(depth=0, **options)
    while len(table) <= READABLE_ROWS:
        deeper = solution.table(depth=table.facts["depth"] + 1, **options)
        if not len(table) < len(deeper) <= READABLE_ROWS:
            break
        table = deeper
    return table
