"""Who loses: each seat's chance to lose the round, beside a fair share."""

from collections.abc import Iterator
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.reports.charts import frame
from liarsolve.reports.charts.captions import round_name, seat_name, solution_note, table_in_words
from liarsolve.reports.charts.palette import BETTER, INK, TOO_CLOSE, WORSE
from liarsolve.reports.summary import STEADY_SEAT, Summary, losing_bounds
from liarsolve.reports.table import Column, Table, bound_columns, figures
from liarsolve.solutions.wording import percent, show_bounds

LABELS, BARS, ROW = 105.0, 330.0, 34.0
VERDICTS = {
    BETTER: "loses less than a fair share",
    WORSE: "loses more than a fair share",
    TOO_CLOSE: "too close to a fair share to tell",
}


class SeatRow(NamedTuple):
    seat: int
    loses: float
    calling: float
    low: float | None
    high: float | None
    least: float
    most: float


def rows(summary: Summary) -> Table[SeatRow]:
    bounds, found = losing_bounds(summary.solution), []
    for seat, chances in enumerate(zip(*(one.loses for one in summary.seeds), strict=True)):
        low, high = bounds[seat] or (None, None)
        calling = summary.loses_calling[seat]
        found.append(SeatRow(seat, chances[0], calling, low, high, min(chances), max(chances)))
    columns = Column("seat", plain=int, figure=True), figures("loses"), figures("calling")
    return Table(
        f"{round_name(summary.solution)}: who loses the round",
        tuple(_notes(summary, found)),
        (*columns, *bound_columns(), figures("least"), figures("most")),
        found,
        summary.solution.to_dict(),
    )


def draw(summary: Summary, ax: Axes | None, title: str | None = None) -> Figure:
    table, solution, fair = rows(summary), summary.solution, 1 / len(summary.loses)
    key = f"{table_in_words(solution.dice)}. Each bar is how often that seat loses the round "
    key += "when everyone plays well, so shorter is better."
    page = frame.begin(solution, title, ["who loses the round?"], key)
    colours = [_colour(summary, row) for row in table]
    page.legend((colour, [name]) for colour, name in VERDICTS.items() if colour in colours)
    scale = BARS / max(summary.loses)
    line = LABELS + fair * scale
    page.write(line, page.y + 6, f"a fair share, {percent(fair, 1)}", 10, align="centre")
    page.y += 18
    top = page.y
    for row, colour in zip(table, colours, strict=True):
        middle = page.y + ROW / 2
        page.write(0, middle, seat_name(row.seat).removeprefix("the "), 11, bold=True)
        page.box(LABELS, page.y + 4, row.loses * scale, ROW - 8, colour)
        star = "*" if row.low is None and row.most - row.least > STEADY_SEAT else ""
        page.write(LABELS + BARS + 8, middle, percent(row.loses, 1) + star, 13, bold=True)
        page.y += ROW
    page.box(line - 0.6, top - 4, 1.2, page.y - top + 6, INK)
    return frame.end(page, table.notes, ax)


def _colour(summary: Summary, row: SeatRow) -> str:
    """By the bounds or, without them, by every seed with room for what a deviation could gain."""
    seats, low, high = len(summary.loses), row.low, row.high
    if low is None or high is None:
        gain = max(max(one.solution.gains) for one in summary.seeds) * (seats - 1) / seats
        low, high = row.least - gain, row.most + gain
    if low <= 1 / seats <= high or percent(row.loses, 1) == percent(1 / seats, 1):
        return TOO_CLOSE
    return BETTER if high < 1 / seats else WORSE


def _notes(summary: Summary, found: list[SeatRow]) -> Iterator[str]:
    opener = found[0]
    if opener.low is not None and opener.high is not None:
        proved = show_bounds((100 * opener.low, 100 * opener.high), 2)
        yield f"With perfect play the opener loses {proved}% of rounds."
        if summary.others:
            yield frame.solves_note(summary)
        yield solution_note(summary.solution)
        return
    spreads = ", ".join(f"{show_bounds((100 * r.least, 100 * r.most), 1)}%" for r in found)
    marked = frame.star_note("seat", STEADY_SEAT, [row.most - row.least for row in found])
    yield from frame.seed_notes(summary, f"The seats lose {spreads}. {marked}")
