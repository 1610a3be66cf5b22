"""`liarsolve chart`."""

from pathlib import Path
from typing import Annotated

import typer

from liarsolve.cli.options import HistoryOption, HouseOption, JsonOption, read_rules
from liarsolve.cli.output import note, say_json
from liarsolve.errors import InputError
from liarsolve.game.presets import ALIASES, PRESETS
from liarsolve.probability.exact import odds_table


def chart(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="A solution file; or rules, with DICE or with --others."
        ),
    ],
    dice: Annotated[
        str | None, typer.Argument(metavar="DICE", help="The cups of a match to chart: 5v5.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The picture: .png, .svg or .pdf.")] = None,
    kind: Annotated[
        str | None, typer.Option(help="For a solution: range (the default), reply, sheet or error.")
    ] = None,
    history: HistoryOption = "",
    seat: Annotated[
        int | None, typer.Option(help="Whose replies or sheet to show. The opener is 0.")
    ] = None,
    hand: Annotated[
        str | None, typer.Option(metavar="DICE", help='For odds, your dice: "1 2 3 3".')
    ] = None,
    others: Annotated[
        str | None, typer.Option(metavar="CUPS", help="For odds, each unseen cup: 4,4.")
    ] = None,
    exactly: Annotated[
        bool, typer.Option("--exactly", help="For odds, the chance of exactly the count.")
    ] = False,
    house: HouseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Draw a strategy, a cheat sheet, the odds or a match. --json prints the plotted rows."""
    from liarsolve.reports.charts import kinds, pictures

    if out:
        pictures.check_picture(out)
    elif not as_json:
        raise InputError("Name the picture to write, as in --out chart.png, or add --json.")
    if others is None and (hand is not None or exactly):
        raise InputError("--hand and --exactly are for odds. Give rules and --others 4,4 too.")
    if others is not None and dice is not None:
        raise InputError("Give DICE to chart a match, or --others to chart the odds, not both.")

    subject: kinds.Source
    if others is not None:
        subject = odds_table(read_rules(source, house), hand, others=others, exactly=exactly)
    elif dice is not None:
        if kind not in (None, "match") or history or seat is not None:
            raise InputError(
                "Rules and DICE chart a match. For a round, run liarsolve solve with --out "
                "round.liar, and chart that file."
            )
        from liarsolve.matches.solve import solve_match

        subject = solve_match(read_rules(source, house), dice, progress=True, cache=True)
    elif house or source.casefold() in {*PRESETS, *ALIASES} or source.lower().endswith(".toml"):
        raise InputError("With rules, add DICE such as 5v5 for a match, or --others 4,4 for odds.")
    else:
        from liarsolve.solutions.file import load

        subject = load(source)

    if out:
        pictures.save_chart(kinds.chart(subject, kind, history=history, seat=seat), out)
        note(f"Saved {out}.")
    if as_json:
        say_json(kinds.chart_data(subject, kind, history=history, seat=seat).to_dict())
