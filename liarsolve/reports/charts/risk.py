"""What counters to one policy earn, against the risk that they take."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.errors import InputError
from liarsolve.reports.charts import frame
from liarsolve.reports.charts.captions import in_hundred, round_name, rules_note, version_note
from liarsolve.reports.charts.palette import HUES, MUTED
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
    fair = in_hundred(first, 1)
    points = sorted(
        (in_hundred(first, row.exploitability), fair + in_hundred(first, row.earnings))
        for row in table
    )
    ax.plot(*zip(*points, strict=True), "o-", color=HUES[5])
    for point in points:
        ax.annotate(f"{point[1]:.1f}", point, (0, 8), textcoords="offset points", ha="center")
    ax.axhline(fair, color=MUTED, ls="--", lw=1)
    ax.annotate(f"a fair share, {fair:.3g}", (0, fair), (0, 4), textcoords="offset points")
    ax.update_datalim([(0, fair)])
    ax.margins(0.06, 0.12)
    ax.set_xlabel("risk: rounds in 100 that someone who knows your strategy could gain")
    ax.set_ylabel("rounds in 100 that you win")
    own = f"{round_name(first)}: what does more risk win me?"
    key = (
        "Each point is a strategy made to beat one opponent whose habits you know. Higher wins "
        "more from that opponent, and further right is easier for anyone else to punish."
    )
    notes = ["Both are averages over the seats, and the risk is a proved limit."]
    if len(first.dice) > 2:
        notes.append("Everyone wins a round but its loser.")
    note = " ".join([*notes, rules_note(first.rules, first.dice), version_note(first.version)])
    return frame.frame_plot(ax, own if title is None else title, key, note)
