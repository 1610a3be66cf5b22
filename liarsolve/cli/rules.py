"""`liarsolve rules`: a game in plain words."""

from typing import Annotated

import typer

from liarsolve.cli.options import HouseOption, JsonOption, read_rules
from liarsolve.cli.output import say, say_json, say_table
from liarsolve.errors import InputError
from liarsolve.game.presets import PRESETS, SUMMARIES
from liarsolve.game.rules_file import to_toml


def rules(
    name: Annotated[
        str | None,
        typer.Argument(metavar="RULES", help="A preset or a TOML file. Omit to list the presets."),
    ] = None,
    house: HouseOption = None,
    toml: Annotated[bool, typer.Option("--toml", help="Print a rules file to edit.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Print a game's rules in plain words."""
    if toml and as_json:
        raise InputError("Choose one of --toml and --json.")
    if name is None:
        if house or toml:
            raise InputError(f"Name the preset to start from: one of {', '.join(PRESETS)}.")
        if as_json:
            say_json(SUMMARIES)
        else:
            say_table(("preset", "game"), SUMMARIES.items(), left=2)
        return
    chosen = read_rules(name, house)
    if as_json:
        say_json(chosen.to_dict())
    elif toml:
        say(to_toml(chosen), wrap=False)
    else:
        say(chosen)
