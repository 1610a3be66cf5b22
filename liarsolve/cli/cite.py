"""`liarsolve cite` and `liarsolve exact`."""

from pathlib import Path
from typing import Annotated

import typer

from liarsolve.cli.options import DiceArgument, HouseOption, JsonOption, RulesArgument, read_rules
from liarsolve.cli.output import say, say_json
from liarsolve.game.notation import read_dice, show_dice
from liarsolve.reports import citation


def cite(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A solution whose method to state.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Solve it again, to see that the command reproduces it.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Print BibTeX for liarsolve, and a sentence of method for a solution."""
    result: dict[str, object] = {"bibtex": (text := citation.bibtex())}
    if file is not None:
        from liarsolve.solutions.file import load

        solution = load(file)
        solution.verify()
        reason = citation.obstacle(solution, check)
        result = {
            "bibtex": citation.bibtex(solution.version),
            "method": citation.method(solution, reason),
            "command": citation.command(solution, same=reason is None),
            "reproducible": reason is None,
            "checksum": solution.checksum,
            **solution.to_dict(),
        }
        text = f"{result['bibtex']}\n\n{result['method']}"
    if as_json:
        say_json(result)
    else:
        say(text, wrap=False)


def exact(
    name: RulesArgument,
    dice: DiceArgument,
    house: HouseOption = None,
    max_seconds: Annotated[float, typer.Option(help="Give up after this long.")] = 600,
    as_json: JsonOption = False,
) -> None:
    """Prove the opener's value in a small round, as a fraction."""
    rules, cups = read_rules(name, house), read_dice(dice)
    from liarsolve.analysis.exact.value import exact_value

    value = exact_value(rules, cups, max_seconds=max_seconds)
    if as_json:
        question = {"rules": rules.to_dict(), "dice": cups}
        say_json(question | {"value": float(value), "fraction": str(value)})
    else:
        say(f"{rules.title} {show_dice(cups)}")
        say(f"Opener's value: {value}\nOpener's chance to win the round: {(1 + value) / 2}")
