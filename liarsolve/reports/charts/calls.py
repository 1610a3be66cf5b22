"""When to call: by the bid's count, and by how many of it the hand holds."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from liarsolve.arrays import Array
from liarsolve.game.hands import ens_faces
from liarsolve.reports import habits
from liarsolve.reports.charts import small_print
from liarsolve.reports.charts.canvas import Canvas
from liarsolve.reports.charts.captions import dice_count, round_name
from liarsolve.reports.charts.palette import MUTED, PALE, WHITE, ink_on
from liarsolve.reports.summary import STEADY, Summary
from liarsolve.reports.table import Column, Table, figures
from liarsolve.solutions.solution import Solution, profile_of
from liarsolve.solutions.wording import percent

MIN_REACH, RARE = 5e-3, 2e-4  # of a row and of a cell: rarer play is mostly noise
LABELS, ROW, MOST_COLUMNS = 78.0, 31.0, 9
NAMED = "a face"


class CallRow(NamedTuple):
    dice: int
    bid_on: str
    bid_count: int
    matching: int
    call: float
    odds: float
    reach: float
    least: float
    most: float


def rows(told: Summary) -> Table[CallRow]:
    by_seed, found = [_pooled(one.solution) for one in told.seeds], []
    order = sorted(by_seed[0], key=lambda at: (-at[0], at[1] != NAMED, at[1:]))
    for _, group in groupby(order, lambda at: at[:3]):
        line = {at: by_seed[0][at].tolist() for at in group}
        for at, (reach, calls, true) in line.items():
            if reach >= RARE and sum(cell[0] for cell in line.values()) >= MIN_REACH:
                rates = [float(c[at][1] / c[at][0]) for c in by_seed if c[at][0] >= RARE]
                spread = min(rates), max(rates)
                found.append(CallRow(*at, calls / reach, true / reach, reach, *spread))
    compared = f"A cell that moves by over {100 * STEADY:g} points shows its range, with a *."
    whole = [Column(name, plain=int, figure=True) for name in ("dice", "bid_count", "matching")]
    return Table(
        f"{round_name(told.solution)}: when to call",
        (
            "Averaged over faces, seats and earlier bids. Left out: counts faced in under "
            f"{MIN_REACH:.1%} of rounds, and cells in under {RARE:.2%}.",
            *small_print.notes(told, compared),
        ),
        (whole[0], Column("bid_on"), *whole[1:], *map(figures, CallRow._fields[4:])),
        found,
        told.solution.to_dict(),
    )


def draw(told: Summary, ax: Axes | None) -> Figure:
    table = rows(told)
    key = (
        "How often to call, by the bid's count and what your cup adds to it, wilds included. "
        "Darker is more often. Below: the plain odds that the bid is true."
    )
    page = small_print.begin(told, "when to call", key)
    for (dice, bid_on), group in groupby(table, lambda row: row[:2]):
        cup = f", with {dice_count(dice)} in your cup" * (len(set(told.solution.dice)) > 1)
        name = {"sum": "the sum"}.get(bid_on, bid_on)
        listed = list(group)
        columns = sorted({row.matching for row in listed})
        for start in range(0, len(columns), MOST_COLUMNS):
            page.write(0, page.y + 8, f"Facing a bid on {name}{cup}", 11, bold=True)
            _panel(page, listed, columns[start : start + MOST_COLUMNS])
    small_print.end(page, table.notes)
    return page.finish(ax)


def _pooled(solution: Solution) -> dict[tuple[int, str, int, int], Array]:
    """Reach, calls and plain odds, summed over the faces that count alike."""
    steps = profile_of(solution).ladder
    cells: dict[tuple[int, str, int, int], Array] = defaultdict(lambda: np.zeros(3))
    for (dice, bid, matching), habit in habits.replies(solution).items():
        bid_on = habits.face_name(steps, bid.face)
        if bid.face in ens_faces(steps.rules):
            bid_on = NAMED + ", with no wilds" * bid.zhai
        cells[dice, bid_on, bid.count, matching] += habit.reach, habit.calls, habit.true
    return cells


def _panel(page: Canvas, listed: list[CallRow], columns: list[int]) -> None:
    width = (page.width - LABELS) / len(columns)
    page.write(0, page.y + 26, "you hold:", 10, colour=MUTED)
    for place, held in enumerate(columns):
        middle = LABELS + (place + 0.5) * width
        page.write(middle, page.y + 26, str(held), 11, align="centre", bold=True)
    page.y += 35
    for count, line in groupby(listed, lambda row: row.bid_count):
        page.write(0, page.y + ROW / 2, f"count {count}", 11, bold=True)
        page.box(LABELS, page.y, page.width - LABELS, ROW, PALE, WHITE)
        for row in (row for row in line if row.matching in columns):
            left = LABELS + columns.index(row.matching) * width
            colour = to_hex(colormaps["Blues"](0.06 + 0.84 * row.call))
            page.box(left, page.y, width, ROW, colour, WHITE)
            often = percent(row.call)
            if row.most - row.least > STEADY:
                often = f"{100 * row.least:.0f}–{row.most:.0%}*"
            middle, ink = left + width / 2, ink_on(colour)
            size = 11 if width > 62 else 9
            page.write(middle, page.y + 10, often, size, align="centre", colour=ink, bold=True)
            odds = "odds " * (width > 55) + percent(row.odds)
            page.write(middle, page.y + 23, odds, 8.5, align="centre", colour=ink)
        page.y += ROW
    page.y += 10
