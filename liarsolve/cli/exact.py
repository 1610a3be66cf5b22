"""`liarsolve exact`: the proved value of a small round."""

from typing import Annotated

import typer

import liarsolve as ls
from liarsolve.cli.options import (
    DiceArgument,
    HouseOption,
    JsonOption,
    RulesArgument,
    read_rules,
)
from liarsolve.cli.output import say, say_json
from liarsolve.game.notation import read_dice, show_dice
from liarsolve.game.rulings import with_rulings


def exact(
    rules: RulesArgument,
    dice: DiceArgument,
    house: HouseOption = None,
    max_seconds: Annotated[float, typer.Option(help="Give up after this long.")] = 120,
    as_json: JsonOption = False,
) -> None:
    """Prove the opener's value in a small round, as a fraction."""
    chosen, cups = read_rules(rules, house), read_dice(dice)
    value = ls.exact_value(chosen, cups, max_seconds=max_seconds)
    if as_json:
        question = {"rules": chosen.to_dict(), "dice": cups}
        say_json(question | {"value": float(value), "fraction": str(value)})
    else:
        say(with_rulings(f"{chosen.title} {show_dice(cups)}", chosen, cups))
        say(f"Opener's value: {value}\nOpener's chance to win the round: {(1 + value) / 2}")
