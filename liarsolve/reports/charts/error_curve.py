"""The error against time."""

from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import LogLocator, NullFormatter

from liarsolve.errors import InputError
from liarsolve.reports.charts.canvas import DPI, PLAIN_TEXT, Chart, figure_of, wrapped
from liarsolve.reports.charts.captions import round_name, solution_note
from liarsolve.reports.charts.palette import HUES, MUTED, PALE, WHITE
from liarsolve.reports.table import Column, Table, figures
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.wording import show_error

FLOOR = 1e-9  # where a logarithmic axis draws an error of zero


class ErrorRow(NamedTuple):
    seconds: float
    iterations: int
    exploitability: float
    certified: bool


def rows(solution: Solution) -> Table[ErrorRow]:
    if not solution.trace:
        raise InputError("This solution has no record of its error over time. Solve it again.")
    *earlier, last = solution.trace
    found = [ErrorRow(p.seconds, p.iterations, p.exploitability, False) for p in earlier]
    found.append(ErrorRow(last.seconds, last.iterations, solution.exploitability, True))
    columns = (
        figures("seconds"),
        Column("iterations", plain=int, figure=True),
        figures("exploitability", show_error),
        Column("certified", plain=bool),
    )
    title = f"{round_name(solution)}: the error against time"
    return Table(title, (solution_note(solution),), columns, found, solution.to_dict())


def draw(solution: Solution, ax: Axes | None) -> Figure:
    table = rows(solution)
    if ax is None:
        layout = ConstrainedLayoutEngine(w_pad=0.2, h_pad=0.2)
        ax = Chart((7, 4.8), DPI, facecolor=WHITE, layout=layout).add_subplot()
    seconds = [max(row.seconds, 1e-4) for row in table]
    errors = [max(row.exploitability, FLOOR) for row in table]
    ax.plot(seconds, errors, ".-", color=HUES[5], markersize=4, label="estimate while solving")
    certified = f"certified: {show_error(solution.exploitability)}"
    ax.plot(seconds[-1], errors[-1], "D", color=HUES[6], label=certified)
    if solution.target:
        ax.axhline(
            solution.target, color=MUTED, ls="--", lw=1, label=f"target: {solution.target:g}"
        )
    ax.set(xscale="log", yscale="log", xlabel="seconds", ylabel="exploitability")
    ax.set_xlim(min(seconds) / 1.6, max(seconds) * 1.6)
    for axis in ax.xaxis, ax.yaxis:
        low, high = axis.get_view_interval()
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1000 * low else (1,)))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(NullFormatter())
    ax.set_title(table.title, loc="left", weight="bold", **PLAIN_TEXT)
    ax.grid(color=PALE)
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False)
    inches = ax.get_position().width * ax.figure.bbox.width / figure_of(ax).dpi
    note = "\n".join(wrapped(table.notes[0], inches * 72 / 7.5))
    ax.annotate(
        note,
        (0, 0),
        (0, -8),
        xycoords=("axes fraction", ax.xaxis.label),
        textcoords="offset points",
        va="top",
        size=7.5,
        color=MUTED,
        **PLAIN_TEXT,
    )
    return figure_of(ax)
