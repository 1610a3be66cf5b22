"""`liarsolve fit`: how each player in a log of games plays."""

from pathlib import Path
from typing import Annotated

import typer

import liarsolve as ls
from liarsolve.cli.options import HouseOption, JsonOption, QuietOption, RulesArgument, read_rules
from liarsolve.cli.output import note, say, say_json
from liarsolve.progress_bar import working


def fit(
    rules: RulesArgument,
    log: Annotated[
        Path,
        typer.Argument(metavar="LOG", help="A CSV file of round, dice, player, move and hand."),
    ],
    house: HouseOption = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Leave out the rounds with bad lines, and name them.")
    ] = False,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Learn how each player in a log of games plays."""
    players = ls.fit(read_rules(rules, house), log, skip_bad=skip_bad, progress=not quiet)
    described = {}
    with working("Describing", "", shown=not quiet) as report:
        for done, (name, model) in enumerate(players.items()):
            report(done / len(players), f"player {done + 1} of {len(players)}")
            described[name] = model.to_dict() if as_json else str(model)
    if as_json:
        say_json(described)
    else:
        say("\n\n".join(map(str, described.values())))
        note(f'\nTo name one as a strategy or an opponent, write "{log}:{next(iter(players))}".')
