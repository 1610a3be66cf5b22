"""Which writer an extension stands for."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

from liarsolve.errors import FileError, quote
from liarsolve.files import atomic_write, check_target
from liarsolve.reports.formats.data import write_csv, write_json
from liarsolve.reports.formats.latex import write_latex
from liarsolve.reports.formats.markdown import write_markdown
from liarsolve.reports.formats.web import write_html

if TYPE_CHECKING:
    from liarsolve.reports.table import Table

Writer = TypeVar("Writer", bound=Callable[..., None])

TABLE_WRITERS: Mapping[str, Callable[["Table[Any]", IO[str]], None]] = {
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


def export_table(table: "Table[Any]", path: str | os.PathLike[str]) -> None:
    """Write a table, atomically."""
    write = writer_for(TABLE_WRITERS, path)
    if write is write_latex:
        write = partial(write_latex, name=Path(path).stem)
    with atomic_write(path) as file:
        write(table, file)
