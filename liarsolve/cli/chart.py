"""`liarsolve chart`: a picture of a solution, the odds or a match."""

from pathlib import Path
from typing import Annotated

import typer

import liarsolve as ls
from liarsolve.cli.options import (
    CacheOption,
    ExactlyOption,
    HistoryOption,
    HouseOption,
    JsonOption,
    OthersOption,
    QuietOption,
    TotalOption,
    UnseenOption,
    read_rules,
    read_unseen,
)
from liarsolve.cli.output import note, say_json
from liarsolve.cli.summary import SeedsOption, names_rules
from liarsolve.errors import InputError
from liarsolve.progress_bar import working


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
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The picture: .png, .svg or .pdf.")
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="For a solution: range (the default), reply, openings, calls, seats, sheet or "
            "error.",
        ),
    ] = None,
    history: HistoryOption = "",
    seat: Annotated[
        int | None, typer.Option(help="Whose replies or sheet to show. The opener is 0.")
    ] = None,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Your own title, as plain text.")
    ] = None,
    seeds: SeedsOption = 0,
    hand: Annotated[
        str | None, typer.Option(metavar="FACES", help='For odds, your dice: "1 2 3 3".')
    ] = None,
    others: OthersOption = None,
    unseen: UnseenOption = None,
    total: TotalOption = None,
    exactly: ExactlyOption = False,
    house: HouseOption = None,
    cache: CacheOption = True,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Draw a strategy, a cheat sheet, the odds or a match."""
    from liarsolve.reports.charts.kinds import KINDS, read_title
    from liarsolve.reports.charts.pictures import check_picture, save_chart

    if out:
        check_picture(out)
    elif not as_json:
        raise InputError("Name the picture to write, as in --out chart.png, or add --json.")
    title = None if title is None else read_title(title)

    subject: ls.Solution | ls.Summary | ls.OddsTable | ls.Match
    if (others, unseen, total) != (None, None, None):
        if dice is not None:
            raise InputError("Give DICE to chart a match, or --others to chart the odds, not both.")
        rules, cups = read_rules(source, house), read_unseen(others, unseen, total)
        subject = ls.odds_table(rules, hand, others=cups, total=total, exactly=exactly)
    elif hand is not None or exactly:
        raise InputError("--hand and --exactly are for odds. Give rules and --others 4,4 too.")
    elif dice is not None:
        if (kind or "match").strip().lower() != "match" or history or seat is not None:
            raise InputError(
                "Rules and DICE chart a match. For a round, run liarsolve solve with --out "
                "round.liar, and chart that file."
            )
        subject = ls.solve_match(read_rules(source, house), dice, progress=not quiet, cache=cache)
    elif house or names_rules(source):
        raise InputError("With rules, add DICE such as 5v5 for a match, or --others 4,4 for odds.")
    else:
        subject = ls.load(source)
    chosen = KINDS.get((kind or "").strip().lower())
    if isinstance(subject, ls.Solution) and chosen and chosen.source == "a summary":
        subject = subject.summary(seeds=seeds, progress=not quiet)
    elif seeds:
        raise InputError("--seeds needs a solution file, and --kind openings, calls or seats.")
    if isinstance(subject, ls.Solution) and chosen is KINDS["sheet"]:
        from liarsolve.cards.sheet.draft import sheet_figures

        sheet_figures(subject, progress=not quiet)  # the slow part, which is kept for the chart

    if out:
        with working("Drawing the chart", out.name, shown=not quiet):
            save_chart(ls.chart(subject, kind, history=history, seat=seat, title=title), out)
        note(f"Saved {out}.")
    if as_json:
        with working("Making the chart", "adding up its figures", shown=not quiet):
            data = ls.chart_data(subject, kind, history=history, seat=seat).to_dict()
        say_json(data if title is None else data | {"title": title})
