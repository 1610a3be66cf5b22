"""How to open: by how much the hand holds, and by which face it holds most."""

from collections import defaultdict
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.game.bids import Bid
from liarsolve.reports import habits
from liarsolve.reports.charts import small_print
from liarsolve.reports.charts.canvas import Canvas, Segment
from liarsolve.reports.charts.captions import round_name
from liarsolve.reports.charts.palette import FAINT, HUES, MUTED, face_colour, tint
from liarsolve.reports.summary import STEADY, Summary
from liarsolve.reports.table import Column, Table, figures
from liarsolve.solutions.solution import Solution, profile_of
from liarsolve.solutions.wording import percent

LABELS, MARKS, BAR, THIN = 100.0, 48.0, 22.0, 5.0
BARS = small_print.WIDTH - LABELS - MARKS


class OpeningRow(NamedTuple):
    hand: str
    seed: int
    opening: habits.Opening | Bid
    probability: float
    reach: float


def rows(told: Summary) -> Table[OpeningRow]:
    by_seed = [_pooled(one.solution) for one in told.seeds]
    found = [
        OpeningRow(kind, seed, said, made / sum(kinds[kind].values()), sum(kinds[kind].values()))
        for kind in by_seed[0]
        for seed, kinds in enumerate(by_seed)
        for said, made in kinds[kind].items()
    ]
    compared = (
        "Each thin bar is another seed's. A row changes if the share of some opening moves by "
        f"over {100 * STEADY:g} points, and is then no finding."
    )
    columns = Column("hand"), Column("seed", plain=int, figure=True), Column("opening")
    return Table(
        f"{round_name(told.solution)}: how to open",
        tuple(small_print.notes(told, compared)),
        (*columns, figures("probability"), figures("reach")),
        found,
        told.solution.to_dict(),
    )


def draw(told: Summary, ax: Axes | None) -> Figure:
    table, on_sum = rows(told), profile_of(told.solution).ladder.sum_round
    key = "Each bar splits the openings of one kind of hand. "
    if not on_sum:
        key += "A hand holds so many of its best face, the one that it has most, wilds included. "
    page = small_print.begin(told, "how to open", f"{key}Beside it: how often it is dealt.")
    for relative, part in groupby(table, lambda row: isinstance(row.opening, habits.Opening)):
        listed = list(part)
        if not on_sum:
            title = "By how many you hold" if relative else "By your best face, highest of equals"
            page.write(0, page.y + 8, title, 11, bold=True)
            page.y += 19
            faces = {_face(row): _colour(row) for row in listed if row.probability > 0.02}
            page.legend((faces[face], [face[1]]) for face in sorted(faces))
        for _, kind in groupby(listed, attrgetter("hand")):
            _kind(page, [list(seed) for _, seed in groupby(kind, attrgetter("seed"))])
        page.y += 6
    small_print.end(page, table.notes)
    return page.finish(ax)


def _pooled(solution: Solution) -> dict[str, dict[habits.Opening | Bid, float]]:
    """The openings by how much the hand holds, and then by its best face."""
    steps = profile_of(solution).ladder
    relative: dict[habits.Holding, dict[habits.Opening, float]] = {}
    named: dict[int, dict[Bid, float]] = {}
    for hand, bid, chance in habits.openings(solution):
        kind = habits.holding(steps, hand)
        relative.setdefault(kind, defaultdict(float))[habits.opening(steps, hand, bid)] += chance
        if not (kind.trappe or steps.sum_round):
            named.setdefault(habits.main_face(steps, hand), defaultdict(float))[bid] += chance
    pooled: dict[str, dict[habits.Opening | Bid, float]] = {}
    for kind, made in sorted(relative.items()):
        pooled[str(kind)] = {said: made[said] for said in sorted(made, key=lambda said: said[::-1])}
    for face, bids in sorted(named.items()):
        order = sorted(bids, key=lambda bid: (bid.face, bid.count))
        pooled[habits.face_name(steps, face)] = {bid: bids[bid] for bid in order}
    return pooled


def _kind(page: Canvas, by_seed: list[list[OpeningRow]]) -> None:
    first, middle = by_seed[0][0], page.y + BAR / 2
    page.write(0, middle, first.hand, 11, bold=True)
    page.write(LABELS - 6, middle, percent(first.reach), 9, align="right", colour=MUTED)
    for seed, listed in enumerate(by_seed):
        height = THIN if seed else BAR
        page.bar(LABELS, page.y, BARS, height, map(_segment, listed), 10)
        page.y += height + 1
    shares = [{row.opening: row.probability for row in listed} for listed in by_seed]
    gaps = (one[said] - other.get(said, 0) for one in shares for other in shares for said in one)
    if max(gaps) > STEADY:
        page.write(LABELS + BARS + 5, middle, "changes", 9.5, colour=small_print.CHANGES)
    elif len(by_seed) > 1:
        page.write(LABELS + BARS + 5, middle, "steady", 9.5, colour=MUTED)
    page.y += 5


def _face(row: OpeningRow) -> tuple[int, str | int]:
    """What the legend calls the opening's colour, after its place there."""
    said = row.opening
    return (said.face, said.face or "ens") if isinstance(said, Bid) else (0, said.face)


def _colour(row: OpeningRow) -> str:
    said = row.opening
    if isinstance(said, Bid):
        return face_colour(said)
    if said.face.startswith(habits.BEST):
        return HUES[5] if said.face == habits.BEST else tint(HUES[5])
    if said.face.startswith(habits.OTHER):
        return HUES[4] if said.face == habits.OTHER else tint(HUES[4])
    return {"ens": HUES[0], "sum": HUES[said.number % len(HUES)]}.get(said.face, FAINT)


def _segment(row: OpeningRow) -> Segment:
    said, often = row.opening, percent(row.probability)
    if isinstance(said, Bid):
        names = [str(said), str(said.count)]
    else:
        brief = str(said).replace(habits.BEST, "best").replace(habits.OTHER, "other")
        names = [str(said), brief, str(said.number)]
    labels = [*(f"{name}: {often}" for name in names[:-1]), *names[-2:]]
    return Segment(row.probability, _colour(row), [[label] for label in labels])
