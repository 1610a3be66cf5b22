"""Arguments and options that several commands share."""

from typing import Annotated

import typer

from liarsolve.errors import RulesError, quote
from liarsolve.game import Rules, as_rules
from liarsolve.game.options import read_house
from liarsolve.game.presets import PRESETS

RulesArgument = Annotated[
    str,
    typer.Argument(metavar="RULES", help=f"A TOML rules file, or one of {', '.join(PRESETS)}."),
]
DiceArgument = Annotated[
    str, typer.Argument(metavar="DICE", help="The cups in turn order, opener first: 4v4v3.")
]
HouseOption = Annotated[
    list[str] | None,
    typer.Option(
        "--rule", metavar="KEY=VALUE", help="A house rule, such as wild=none. Repeatable."
    ),
]
HistoryOption = Annotated[
    str, typer.Option("--history", metavar="BIDS", help='The bids so far: "1x6, 2x3".')
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def read_rules(name: str, house: list[str] | None) -> Rules:
    """The rules that a RulesArgument and a HouseOption ask for."""
    pairs = []
    for rule in (part for typed in house or () for part in typed.split(",")):
        key, equals, value = rule.partition("=")
        if not equals:
            raise RulesError(f"Cannot read the rule {quote(rule)}. Write KEY=VALUE: wild=none.")
        pairs.append((key, value))
    return as_rules(name).replace(**read_house(pairs))
