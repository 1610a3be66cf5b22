"""`liarsolve fit`: how each player in a log of games plays."""

from pathlib import Path
from typing import Annotated

import typer

import liarsolve as ls
from liarsolve.cli.options import HouseOption, JsonOption, RulesArgument, read_rules
from liarsolve.cli.output import note, say, say_json


def fit(
    rules: RulesArgument,
    log: Annotated[
        Path,
        typer.Argument(metavar="LOG", help="A CSV file of round, dice, player, move and hand."),
    ],
    house: HouseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn how each player in a log of games plays."""
    players = ls.fit(read_rules(rules, house), log)
    if as_json:
        say_json({name: model.to_dict() for name, model in players.items()})
    else:
        say("\n\n".join(map(str, players.values())))
        note(f'\nTo name one as a strategy or an opponent, write "{log}:{next(iter(players))}".')
