"""What counters to one policy earn, against the risk that they take."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.errors import InputError
from liarsolve.reports.charts import frame
from liarsolve.reports.charts.captions import round_name, rules_note, version_note
from liarsolve.reports.charts.palette import HUES
from liarsolve.reports.table import Table, figures
from liarsolve.solutions.solved import SolvedRound
from liarsolve.solutions.wording import show_error


class RiskRow(NamedTuple):
    risk: float
    exploitability: float
    earnings: float


def rows(counters: Sequence[SolvedRound]) -> Table[RiskRow]:
    found = [
        RiskRow(c.target, c.exploitability, c.earnings) for c in counters if c.earnings is not None
    ]
    if len(found) < len(counters) or len({(c.rules, c.dice) for c in counters}) > 1:
        raise InputError("The risk chart is of results of exploit, all for the same round.")
    columns = figures("risk"), figures("exploitability", show_error), figures("earnings")
    title = f"{round_name(counters[0])}: earnings against risk"
    note = "The loser of a round scores -1. Earnings are the mean over the seats."
    return Table(title, (note,), columns, sorted(found), counters[0].to_dict())


def draw(counters: Sequence[SolvedRound], ax: Axes | None, title: str | None = None) -> Figure:
    table, ax, first = rows(counters), frame.plot_axes(ax), counters[0]
    points = sorted((row.exploitability, row.earnings) for row in table)
    ax.plot(*zip(*points, strict=True), "o-", color=HUES[5])
    for point in points:
        ax.annotate(f"{point[1]:.3f}", point, (0, 8), textcoords="offset points", ha="center")
    ax.update_datalim([(0, 0)])
    ax.margins(0.06, 0.12)
    ax.set_xlabel("risk: what someone who knows your strategy could win a round")
    ax.set_ylabel("what you win a round from this opponent")
    own = f"{round_name(first)}: what does more risk win me?"
    key = (
        "Each point is a strategy against one opponent. Higher wins more from them, and further "
        "right is easier to punish. Losing a round costs 1."
    )
    notes = "The risk is the certified exploitability.", *table.notes
    note = " ".join([*notes, rules_note(first.rules, first.dice), version_note(first.version)])
    return frame.frame_plot(ax, own if title is None else title, key, note)
