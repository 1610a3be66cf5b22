"""`liarsolve card`: a few rules to learn by heart, for a round or a whole match."""

from pathlib import Path
from typing import Annotated

import typer

import liarsolve as ls
from liarsolve.cli.options import (
    CacheOption,
    HouseOption,
    JsonOption,
    QuietOption,
    TargetOption,
    ThreadsOption,
    read_round,
)
from liarsolve.cli.output import note, say, say_json
from liarsolve.cli.summary import names_rules
from liarsolve.errors import InputError
from liarsolve.solutions.defaults import DEFAULT_CELLS, DEFAULT_TARGET


def card(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A solution file; or rules, with DICE.")
    ],
    dice: Annotated[
        str | None, typer.Argument(metavar="DICE", help="The cups in turn order: 5v5.")
    ] = None,
    cells: Annotated[
        int, typer.Option(min=1, help="The most rules to learn, each one sentence.")
    ] = DEFAULT_CELLS,
    whole: Annotated[
        bool, typer.Option("--match", help="One card for the whole match, as the dice dwindle.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw it: .png, .svg or .pdf.")
    ] = None,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The picture's title, as plain text.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Deals the rounds that it is fitted on.")] = 0,
    target: TargetOption = DEFAULT_TARGET,
    house: HouseOption = None,
    threads: ThreadsOption = None,
    cache: CacheOption = True,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Find a few rules to learn by heart, and say what they lose."""
    from liarsolve.reports.charts.kinds import read_title
    from liarsolve.reports.charts.pictures import check_picture, save_chart

    if out:
        check_picture(out)
    elif title is not None:
        raise InputError("--title is for a picture. Name one, as in --out card.png.")
    title = None if title is None else read_title(title)
    solved: ls.Solution | ls.Match
    if dice is not None:
        solve = ls.solve_match if whole else ls.solve
        table = read_round(source, house, dice)
        solved = solve(*table, target=target, threads=threads, progress=not quiet, cache=cache)
    elif house or whole or names_rules(source):
        raise InputError("Give rules and DICE, as in chuiniu 5v5, or a solution file alone.")
    else:
        solved = ls.load(source)
    made = ls.card(solved, cells=cells, seed=seed, progress=not quiet)
    if out:  # first, as a reader that closes the pipe ends the command
        save_chart(ls.chart(made, title=title), out)
        note(f"Saved {out}.")
    if as_json:
        say_json(made.to_dict())
    else:
        say(made)
