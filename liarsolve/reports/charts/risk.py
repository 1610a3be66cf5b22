"""What counters to one policy earn, against the risk that they take."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from liarsolve.errors import InputError
from liarsolve.reports.charts.canvas import DPI, PLAIN_TEXT, Chart, figure_of
from liarsolve.reports.charts.captions import round_name
from liarsolve.reports.charts.palette import HUES, PALE, WHITE
from liarsolve.reports.table import Table, figures
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.wording import show_error


class RiskRow(NamedTuple):
    risk: float
    exploitability: float
    earnings: float


def rows(counters: Sequence[Solution]) -> Table[RiskRow]:
    found = [
        RiskRow(c.target, c.exploitability, c.earnings) for c in counters if c.earnings is not None
    ]
    if len(found) < len(counters) or len({(c.rules, c.dice) for c in counters}) > 1:
        raise InputError("The risk chart is of results of exploit, all for the same round.")
    columns = figures("risk"), figures("exploitability", show_error), figures("earnings")
    title = f"{round_name(counters[0])}: earnings against risk"
    note = "The loser of a round scores -1. Earnings are the mean over the seats."
    return Table(title, (note,), columns, sorted(found), counters[0].to_dict())


def draw(counters: Sequence[Solution], ax: Axes | None) -> Figure:
    table = rows(counters)
    if ax is None:
        layout = ConstrainedLayoutEngine(w_pad=0.2, h_pad=0.2)
        ax = Chart((7, 4.4), DPI, facecolor=WHITE, layout=layout).add_subplot()
    points = sorted((row.exploitability, row.earnings) for row in table)
    ax.plot(*zip(*points, strict=True), "o-", color=HUES[5])
    for point in points:
        ax.annotate(f"{point[1]:.3f}", point, (0, 8), textcoords="offset points", ha="center")
    ax.update_datalim([(0, 0)])
    ax.margins(0.06, 0.12)
    ax.set(
        xlabel="certified exploitability", ylabel="earned a round from the policy (a loss is -1)"
    )
    ax.set_title(table.title, loc="left", weight="bold", **PLAIN_TEXT)
    ax.grid(color=PALE)
    ax.spines[["top", "right"]].set_visible(False)
    return figure_of(ax)
