"""`liarsolve cite`: BibTeX, and how a solution was found."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import liarsolve as ls
from liarsolve.cli.options import JsonOption, QuietOption, TableOption, check_table
from liarsolve.cli.output import note, say, say_json
from liarsolve.errors import InputError
from liarsolve.progress_bar import working
from liarsolve.reports import citation


def cite(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A solution whose method to state.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Solve it again, to see that the command reproduces it.")
    ] = False,
    out: TableOption = None,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Print BibTeX, and a sentence of method for a solution."""
    if file is None:
        if check or out:
            raise InputError("--check and --out are for a solution. Name its file.")
        result = {"bibtex": citation.bibtex()}
    else:
        check_table(out)
        solution = ls.load(file)
        result = _cite(solution, check, progress=not quiet)
        if out:
            ls.value_table(solution).export(out)
            note(f"Saved {out}.")
    if as_json:
        say_json(result)
    else:
        say(result["bibtex"] + (f"\n\n{result['method']}" if file else ""), wrap=False)


def _cite(solution: "ls.Solution", check: bool, progress: bool) -> dict[str, Any]:
    from liarsolve.solutions.again import comes_out_the_same

    with working("Verifying", "the best responses", shown=progress):
        solution.verify()
    again = partial(comes_out_the_same, solution, progress) if check else None
    obstacle = citation.obstacle(solution, again)
    return {
        "bibtex": citation.bibtex(solution.version),
        "method": citation.method(solution, obstacle),
        "command": citation.command(solution, same=obstacle is None),
        "reproducible": obstacle is None,
        "checksum": solution.checksum,
        **solution.to_dict(),
    }
