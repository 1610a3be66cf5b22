"""The worth of each seat: its chance to lose the round, beside a fair share."""

from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.reports.charts import small_print
from liarsolve.reports.charts.canvas import Segment
from liarsolve.reports.charts.captions import dice_count, round_name, seat_name
from liarsolve.reports.charts.palette import HUES, INK, MUTED
from liarsolve.reports.summary import STEADY_SEAT, Summary, losing_bounds
from liarsolve.reports.table import Column, Table, bound_columns, figures
from liarsolve.solutions.wording import percent, show_bounds

LABELS, BARS, ROW = 105.0, 265.0, 38.0
CAUGHT, WRONG = HUES[4], HUES[0]


class SeatRow(NamedTuple):
    seat: int
    loses: float
    calling: float
    low: float | None
    high: float | None
    least: float
    most: float


def rows(told: Summary) -> Table[SeatRow]:
    bounds, found = losing_bounds(told.solution), []
    for seat, chances in enumerate(zip(*(one.loses for one in told.seeds), strict=True)):
        (low, high), spread = bounds[seat] or (None, None), (min(chances), max(chances))
        found.append(SeatRow(seat, chances[0], told.loses_calling[seat], low, high, *spread))
    seat_column = Column("seat", plain=int, figure=True)
    compared = f"A seat changes if its chance moves by over {100 * STEADY_SEAT:g} point."
    return Table(
        f"{round_name(told.solution)}: the worth of each seat",
        tuple(small_print.notes(told, compared, proved=any(bounds))),
        (
            *(seat_column, figures("loses"), figures("calling")),
            *(*bound_columns(), figures("least"), figures("most")),
        ),
        found,
        told.solution.to_dict(),
    )


def draw(told: Summary, ax: Axes | None) -> Figure:
    table, fair = rows(told), 1 / len(told.loses)
    key = "Each seat's chance to lose the round. A shorter bar is a better seat."
    page = small_print.begin(told, "the worth of each seat", key)
    page.legend([(CAUGHT, ["its bid is called, and it loses"]), (WRONG, ["its own call is wrong"])])
    scale = BARS / max(told.loses)
    mark = LABELS + fair * scale
    page.write(mark, page.y + 8, f"a fair share, {percent(fair, 1)}", 10, align="centre")
    page.y += 20
    page.box(mark - 0.6, page.y - 4, 1.2, ROW * len(table) + 2, INK)
    for row in table:
        page.write(0, page.y + 10, seat_name(row.seat)[4:], 11, bold=True)
        page.write(0, page.y + 23, dice_count(told.solution.dice[row.seat]), 9, colour=MUTED)
        parts = [
            Segment(part / max(told.loses), colour, [[percent(part, 1)]])
            for part, colour in ((row.loses - row.calling, CAUGHT), (row.calling, WRONG))
        ]
        page.bar(LABELS, page.y + 3, BARS, 26, parts, 10)
        page.write(LABELS + BARS + 10, page.y + 10, percent(row.loses, 1), 13, bold=True)
        remark, colour = _remark(row, bool(told.others))
        page.write(LABELS + BARS + 10, page.y + 24, remark, 9, colour=colour)
        page.y += ROW
    small_print.end(page, table.notes)
    return page.finish(ax)


def _remark(row: SeatRow, compared: bool) -> tuple[str, str]:
    if row.low is not None and row.high is not None:
        return f"proved: {show_bounds((100 * row.low, 100 * row.high), 1)}%", MUTED
    spread = f"{show_bounds((100 * row.least, 100 * row.most), 1)}%"
    if row.most - row.least > STEADY_SEAT:
        return f"changes: {spread}", small_print.CHANGES
    return f"steady: {spread}" if compared else "may change", MUTED
