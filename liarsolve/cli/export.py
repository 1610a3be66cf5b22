"""`liarsolve export`: a solution as a table or a page."""

from pathlib import Path
from typing import Annotated, Any

import typer

import liarsolve as ls
from liarsolve.cli.options import FileArgument, HistoryOption, JsonOption, QuietOption
from liarsolve.cli.output import note, say_json
from liarsolve.errors import InputError
from liarsolve.progress_bar import working


def export(
    file: FileArgument,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The file to write: .csv, .json, .md, .tex or .html."),
    ] = None,
    min_reach: Annotated[
        float | None,
        typer.Option(help="Leave out rarer histories. Tables default to 0.001; 0 keeps all."),
    ] = None,
    depth: Annotated[int | None, typer.Option(help="List at most this many more bids.")] = None,
    history: HistoryOption = "",
    compact: Annotated[
        bool, typer.Option("--compact", help="A few hundred rows for people, by kind of hand.")
    ] = False,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write a solution's strategy as a table or a web page."""
    from liarsolve.reports.export import chosen_table

    if not (out or as_json):
        raise InputError("Name the file to write, as in --out table.csv, or add --json.")
    solution = ls.load(file)
    asked = {"min_reach": min_reach, "depth": depth, "history": history or None}
    options: dict[str, Any] = {name: value for name, value in asked.items() if value is not None}
    if out:
        with working("Exporting", out.name, shown=not quiet):
            solution.export(out, compact=compact, **options)
        note(f"Saved {out}.")
        if out.suffix.lower() == ".html" and not compact and options.keys() - {"history"}:
            note("The page holds every line, whatever --min-reach and --depth say.")
    if as_json:
        with working("Exporting", "the table", shown=not quiet):
            table = chosen_table(solution, compact, **options).to_dict()
        say_json(table)
