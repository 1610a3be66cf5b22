"""`chart` and `chart_data`, and the kinds that they know."""

from collections.abc import Sequence
from importlib import import_module
from numbers import Integral
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, cast

from liarsolve.errors import InputError, LimitError, quote, suggest
from liarsolve.game.notation import HistoryLike, split_history
from liarsolve.probability.exact import OddsTable
from liarsolve.reports.formats.text import one_line
from liarsolve.reports.table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from liarsolve.cards.card import Card
    from liarsolve.matches.match import Match
    from liarsolve.reports.summary import Summary
    from liarsolve.solutions.solution import Solution

Source: TypeAlias = "Solution | Summary | OddsTable | Match | Card | Sequence[Solution]"

LONGEST_TITLE = 200


class Kind(NamedTuple):
    module: str  # with rows(source, **options) and draw(source, ax, title=None, **options)
    source: str
    options: tuple[str, ...] = ()


# A source's first kind is its default.
KINDS = {
    "range": Kind("range_grid", "a solution", ("history",)),
    "reply": Kind("replies", "a solution", ("history", "seat")),
    "sheet": Kind("sheet", "a solution", ("seat",)),
    "error": Kind("error_curve", "a solution"),
    "openings": Kind("openings", "a summary"),
    "calls": Kind("calls", "a summary"),
    "seats": Kind("seats", "a summary"),
    "odds": Kind("odds_map", "an odds table"),
    "match": Kind("match_map", "a match"),
    "card": Kind("card", "a card"),
    "risk": Kind("risk", "a list of counters"),
}


def chart(
    source: Source,
    kind: str | None = None,
    *,
    history: HistoryLike = (),
    seat: int | None = None,
    title: str | None = None,
    ax: "Axes | None" = None,
) -> "Figure":
    """Draw a chart on `ax`, or on a new figure that pyplot does not know of.

    A solution has the kinds "range" (the default, at `history`), "reply", "sheet" and "error",
    and those of its summary: "openings", "calls" and "seats". An odds table has "odds", a match
    "match", a card "card" and a list of results of `exploit` "risk". `seat`, 0 for the opener,
    picks whose replies or sheet to show. `title` replaces the chart's own, as plain text.
    """
    from matplotlib.axes import Axes

    if ax is not None and not isinstance(ax, Axes):
        raise InputError(f"ax must be one Matplotlib Axes, not {type(ax).__name__}.")
    titled = {} if title is None else {"title": read_title(title)}
    module, source, options = _choose(source, kind, history, seat)
    figure: Figure = module.draw(source, ax, **titled, **options)
    return figure


def chart_data(
    source: Source, kind: str | None = None, *, history: HistoryLike = (), seat: int | None = None
) -> Table[Any]:
    """The rows that `chart` plots, to redraw in another style."""
    module, source, options = _choose(source, kind, history, seat)
    table: Table[Any] = module.rows(source, **options)
    return table


def read_title(title: object) -> str:
    """A user's title on one line. One that cannot be drawn is refused before any work is done."""
    from liarsolve.reports.charts.outlines import font_for

    if not isinstance(title, str):
        raise InputError(f"title must be text, not {quote(title)}.")
    if len(title) > LONGEST_TITLE:
        raise LimitError(f"A title has at most {LONGEST_TITLE} characters. Shorten it.")
    line = one_line(title)
    font_for(line, bold=True)
    return line


def _choose(
    source: Source, name: str | None, history: HistoryLike, seat: int | None
) -> tuple[ModuleType, Source, dict[str, Any]]:
    given = _what(source)
    offered = {given, "a summary"} if given == "a solution" else {given}
    fitting = [key for key, kind in KINDS.items() if kind.source in offered]
    key = fitting[0] if name is None else str(name).strip().lower()
    if key not in KINDS:
        raise InputError(f"There is no chart called {quote(name)}. {suggest(key, fitting)}")
    kind = KINDS[key]
    if key not in fitting:
        raise InputError(
            f"The {key} chart is drawn from {kind.source}, and this is {given}. "
            f"Give {kind.source}, or choose from {', '.join(fitting)}."
        )
    asked = {"history": split_history(history) or None, "seat": seat}
    options = {option: value for option, value in asked.items() if value is not None}
    for option in options.keys() - kind.options:
        raise InputError(f"The {key} chart takes no {option}. Leave it out.")
    seats = range(len(getattr(source, "dice", ())))
    if seat is not None:
        if isinstance(seat, bool) or not isinstance(seat, Integral) or seat not in seats:
            raise InputError(f"There is no seat {quote(seat)}. Give 0, the opener, to {seats[-1]}.")
        options["seat"] = int(seat)
    if kind.source != given:
        source = cast("Solution", source).summary()
    return import_module(f"liarsolve.reports.charts.{kind.module}"), source, options


def _what(source: object) -> str:
    if isinstance(source, OddsTable):  # asked first, as it needs no solver
        return "an odds table"
    from liarsolve.cards.card import Card
    from liarsolve.matches.match import Match
    from liarsolve.reports.summary import Summary
    from liarsolve.solutions.solution import Solution

    if isinstance(source, list | tuple) and source and all(type(s) is Solution for s in source):
        return "a list of counters"
    names = {Solution: "a solution", Summary: "a summary", Match: "a match", Card: "a card"}
    for what, name in names.items():
        if isinstance(source, what):
            return name
    raise InputError(
        f"Cannot chart {quote(source)}. Give what solve, load, odds_table or solve_match returns."
    )
