"""`liarsolve summary`: the figures that people quote about a round."""

from typing import Annotated

import typer

import liarsolve as ls
from liarsolve.cli.options import (
    CacheOption,
    HouseOption,
    JsonOption,
    QuietOption,
    TableOption,
    check_table,
    read_round,
)
from liarsolve.cli.output import note, say, say_json, say_table
from liarsolve.errors import InputError
from liarsolve.game.presets import ALIASES, PRESETS

SeedsOption = Annotated[
    int, typer.Option(metavar="N", help="Solve the round N more times, and mark what changes.")
]


def summary(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A solution file; or rules, with DICE.")
    ],
    dice: Annotated[
        str | None, typer.Argument(metavar="DICE", help="The cups of a round to solve: 5v5.")
    ] = None,
    house: HouseOption = None,
    seeds: SeedsOption = 0,
    out: TableOption = None,
    cache: CacheOption = True,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Who loses a round, how to open, how often to bluff and to call."""
    from liarsolve.reports.formats.text import printed

    check_table(out)
    if dice is not None:
        solution = ls.solve(*read_round(source, house, dice), progress=not quiet, cache=cache)
    elif house or names_rules(source):
        raise InputError("With rules, add DICE such as 5v5.")
    else:
        solution = ls.load(source)
    table = solution.summary(seeds=seeds, progress=not quiet).table()
    if out:  # first, as a reader that closes the pipe ends the command
        table.export(out)
        note(f"Saved {out}.")
    if as_json:
        say_json(table.to_dict())
    else:
        _, (header, *rows) = printed(table)
        say(table.title)
        say_table(header, rows)
        say("\n".join(table.notes))


def names_rules(source: str) -> bool:
    """Whether a SOURCE is rules, and not a solution file."""
    return source.casefold() in {*PRESETS, *ALIASES} or source.lower().endswith(".toml")
