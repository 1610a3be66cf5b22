"""`liarsolve export`."""

from pathlib import Path
from typing import Annotated

import typer

from liarsolve.cli.options import HistoryOption
from liarsolve.cli.output import note
from liarsolve.cli.solve import FileArgument


def export(
    file: FileArgument,
    out: Annotated[Path, typer.Option(help="The file to write: .csv, .json, .md, .tex or .html.")],
    min_reach: Annotated[
        float | None,
        typer.Option(help="Leave out rarer histories. Tables default to 0.001; 0 keeps all."),
    ] = None,
    depth: Annotated[int | None, typer.Option(help="Leave out histories with more bids.")] = None,
    history: HistoryOption = "",
) -> None:
    """Write a solution's strategy as a table or a web page."""
    from liarsolve.solutions.file import load

    load(file).export(out, min_reach=min_reach, depth=depth, history=history or None)
    note(f"Saved {out}.")
