"""`liarsolve exact`: the proved value of a small round."""

from typing import Annotated

import typer

import liarsolve as ls
from liarsolve.cli.options import (
    DiceArgument,
    HouseOption,
    JsonOption,
    QuietOption,
    RulesArgument,
    read_rules,
)
from liarsolve.cli.output import say, say_json
from liarsolve.game.notation import read_dice, show_dice
from liarsolve.game.rulings import with_rulings
from liarsolve.progress_bar import working


def exact(
    rules: RulesArgument,
    dice: DiceArgument,
    house: HouseOption = None,
    max_seconds: Annotated[float, typer.Option(help="Give up after this long.")] = 120,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Prove the opener's value in a small round, as a fraction."""
    chosen, cups = read_rules(rules, house), read_dice(dice)
    with working("Proving the value", "solving in fractions", shown=not quiet):
        value = ls.exact_value(chosen, cups, max_seconds=max_seconds)
    if as_json:
        question = {"rules": chosen.to_dict(), "dice": cups}
        say_json(question | {"value": float(value), "fraction": str(value)})
    else:
        say(with_rulings(f"{chosen.title} {show_dice(cups)}", chosen, cups))
        say(f"Opener's value: {value}\nOpener's chance to win the round: {(1 + value) / 2}")
