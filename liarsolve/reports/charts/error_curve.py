"""The error against time."""

from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from liarsolve.errors import InputError
from liarsolve.reports.charts import frame
from liarsolve.reports.charts.captions import hundredths, in_hundred, round_name, solution_note
from liarsolve.reports.charts.palette import HUES, MUTED
from liarsolve.reports.table import Column, Table, figures
from liarsolve.solutions.solved import SolvedRound
from liarsolve.solutions.wording import show_error

FLOOR = 1e-9  # where a logarithmic axis draws an error of zero


class ErrorRow(NamedTuple):
    seconds: float
    iterations: int
    exploitability: float
    certified: bool


def rows(solution: SolvedRound) -> Table[ErrorRow]:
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


def draw(solution: SolvedRound, ax: Axes | None, title: str | None = None) -> Figure:
    table, ax = rows(solution), frame.plot_axes(ax)
    seconds = [max(row.seconds, 1e-4) for row in table]
    errors = [max(in_hundred(solution, row.exploitability), FLOOR) for row in table]
    ax.plot(seconds, errors, ".-", color=HUES[5], markersize=4, label="estimate while solving")
    certified = f"proved at the end: {show_error(in_hundred(solution, solution.exploitability))}"
    ax.plot(seconds[-1], errors[-1], "D", color=HUES[6], label=certified)
    if target := in_hundred(solution, solution.target):
        ax.axhline(target, color=MUTED, ls="--", lw=1, label=f"target: {target:.3g}")
    ax.set(xscale="log", yscale="log", xlabel="seconds of solving")
    ax.set_ylabel(f"error, in {hundredths(solution)}")
    ax.set_xlim(min(seconds) / 1.6, max(seconds) * 1.6)
    for axis in ax.xaxis, ax.yaxis:
        low, high = axis.get_view_interval()
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1000 * low else (1,)))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(NullFormatter())
    ax.legend(frameon=False)
    own = f"{round_name(solution)}: would more solving help?"
    key = (
        "The error is how much more a player could win by knowing the strategy. If the line is "
        "still falling at its end, more time should lower it."
    )
    note = f"Both axes are logarithmic. {table.notes[0]}"
    return frame.frame_plot(ax, own if title is None else title, key, note)
