"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from liarsolve.errors import InputError, RulesError, quote
from liarsolve.game import Rules, as_rules
from liarsolve.game.notation import read_dice
from liarsolve.game.options import read_house
from liarsolve.game.presets import PRESETS
from liarsolve.game.solvable import check_size

RulesArgument = Annotated[
    str,
    typer.Argument(metavar="RULES", help=f"A TOML rules file, or one of {', '.join(PRESETS)}."),
]
DiceArgument = Annotated[
    str, typer.Argument(metavar="DICE", help="The cups in turn order, opener first: 4v4v3.")
]
FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A solution file.")]

HouseOption = Annotated[
    list[str] | None,
    typer.Option(
        "--rule", metavar="KEY=VALUE", help="A house rule, such as wild=none. Repeatable."
    ),
]
HistoryOption = Annotated[
    str, typer.Option("--history", metavar="BIDS", help='The bids so far: "1x6, 2x3".')
]
OthersOption = Annotated[
    str | None, typer.Option(metavar="CUPS", help="The dice in each unseen cup: 4,4.")
]
UnseenOption = Annotated[
    int | None, typer.Option(metavar="TOTAL", help="The unseen dice in all, instead.")
]
TotalOption = Annotated[
    int | None, typer.Option(metavar="DICE", help="All the dice in play, with yours, instead.")
]
ExactlyOption = Annotated[
    bool, typer.Option("--exactly", help="The chance of exactly the count, not at least.")
]
TargetOption = Annotated[float, typer.Option(help="The exploitability to solve a round to.")]
ThreadsOption = Annotated[int | None, typer.Option(help="Default: every core.")]
CacheOption = Annotated[
    bool, typer.Option(help="Reuse and keep rounds in the user's cache folder.")
]
TableOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Also write a table: .csv, .json, .md, .tex or .html."),
]
QuietOption = Annotated[bool, typer.Option("--quiet", help="Show no progress.")]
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


def read_round(name: str, house: list[str] | None, dice: str) -> tuple[Rules, tuple[int, ...]]:
    """The rules and cups of a round to solve. One too large is refused before Numba loads."""
    rules, cups = read_rules(name, house), read_dice(dice)
    check_size(rules, cups)
    return rules, cups


def read_unseen(others: str | None, unseen: int | None, total: int | None) -> str | int | None:
    """The library's `others`, from the one of these three options that was given."""
    if [others, unseen, total].count(None) != 2:
        raise InputError(
            "Give either the unseen cups, --others 4,4, or the unseen dice, --unseen 8, "
            "or all the dice in play, --total 12."
        )
    return unseen if others is None else others


def check_solution_name(out: Path | None) -> None:
    """Refuse to save a solution under a name that promises a table or a picture."""
    from liarsolve.reports.charts.pictures import PICTURE_WRITERS
    from liarsolve.reports.formats.writers import TABLE_WRITERS

    if out and (suffix := out.suffix.lower()) in {*TABLE_WRITERS, *PICTURE_WRITERS}:
        command = "export" if suffix in TABLE_WRITERS else "chart"
        raise InputError(
            f"--out saves a solution file, not {out.suffix}. Name it round.liar, say, and then "
            f"run: liarsolve {command} round.liar --out {out}"
        )


def check_table(out: Path | None) -> None:
    """Refuse a TableOption that cannot be written now, and not after the work."""
    if out:
        from liarsolve.reports.formats.writers import TABLE_WRITERS, writer_for

        writer_for(TABLE_WRITERS, out)
