"""The reply chart: for each bid faced and each number of matching dice, what to do."""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.arrays import Array
from liarsolve.game.bids import SUM, Action, Bid, following
from liarsolve.game.hands import is_staircase, true_count
from liarsolve.game.notation import HistoryLike, show_history
from liarsolve.reports.charts.canvas import Canvas, Phrase, Segment, spoken, spoken_history
from liarsolve.reports.charts.captions import round_name, seat_name, solution_note
from liarsolve.reports.charts.palette import CALLS, FAINT, MUTED, PALE, face_colour
from liarsolve.reports.table import Column, Table, figures
from liarsolve.solutions.likely import likely_spots
from liarsolve.solutions.solution import Solution, profile_of
from liarsolve.solutions.spot import Spot
from liarsolve.solutions.wording import percent

MIN_REACH, MOST_BIDS, MOST_SPOTS = 1e-3, 48, 5000
RARE = 1e-5  # a cell with less reach is not drawn, as its play is mostly noise
LABELS, CELL, ROW = 96.0, 126.0, 19.0


class ReplyRow(NamedTuple):
    bid: Bid
    matching: int
    action: Action
    probability: float
    reach: float


def rows(solution: Solution, history: HistoryLike = (), seat: int | None = None) -> Table[ReplyRow]:
    start, seat = profile_of(solution).spot(history), _whose(solution, seat)
    index = start.profile.ladder.index
    play = _pooled(start, seat)
    common = sorted(play, key=lambda bid: -play[bid].sum())[:MOST_BIDS]
    actions = start.profile.ladder.actions
    found = [
        ReplyRow(bid, held, _after(bid, actions[i]), float(cell[i] / cell.sum()), float(cell.sum()))
        for bid in sorted(common, key=index.__getitem__)
        if play[bid].sum() >= MIN_REACH
        for held, cell in enumerate(play[bid])
        for i in np.flatnonzero(cell)
    ]
    lines = f"rounds that begin {show_history(start.history)}" if start.history else "rounds"
    notes = [
        f"Averaged over the ways to come to each bid. Reach is the share of {lines} in which it is "
        f"faced. Shown: up to {MOST_BIDS} bids with a reach of {MIN_REACH:.1%} or more.",
        *["That start is off the equilibrium path: whoever left it is taken to hold any hand."]
        * (start.chance == 0),
        solution_note(solution),
    ]
    columns = Column("bid"), Column("matching", plain=int, figure=True), Column("action")
    return Table(
        f"{round_name(solution)}: replies" + ("" if seat is None else f" by {seat_name(seat)}"),
        tuple(notes),
        (*columns, figures("probability"), figures("reach")),
        found,
        solution.to_dict() | {"history": list(map(str, start.history)), "seat": seat},
    )


def draw(
    solution: Solution, ax: Axes | None, history: HistoryLike = (), seat: int | None = None
) -> Figure:
    start = profile_of(solution).spot(history)
    table, rules = rows(solution, start.history, seat), solution.rules
    on_sum = start.profile.ladder.sum_round
    columns = sorted({row.matching for row in table})
    cell_width = max(CELL, 420 / max(len(columns), 1))
    page = Canvas(rules, LABELS + max(cell_width * len(columns), 420), solution.dice)
    page.heading(
        [table.title, *([" after ", *spoken_history(start.history)] if start.history else [])],
        "Each bar splits the replies by frequency. A raise has the colour of its face."
        if table
        else "This player never comes here, so there is no play to show.",
    )
    page.legend(_key(table), 9)
    page.write(0, page.y + 8, "Facing", 9, bold=True)
    page.write(LABELS - 6, page.y + 8, "reach", 7.5, align="right", colour=MUTED)
    cups = {dice for i, dice in enumerate(solution.dice) if table.facts["seat"] in (None, i)}
    for place, held in enumerate(columns):
        trappe = any(held == cup + 1 and is_staircase(rules, (*range(1, held),)) for cup in cups)
        name = "trappe" if trappe else f"{held} matching"
        label: Phrase = ["holding ", held] if on_sum else [name]
        middle = LABELS + (place + 0.5) * cell_width
        page.write(middle, page.y + 8, label, 9, align="centre", bold=True)
    page.y += 18
    page.box(0, page.y - 2, page.width, 0, FAINT, FAINT)

    for bid, group in groupby(table, attrgetter("bid")):
        cells = {held: list(cell) for held, cell in groupby(group, attrgetter("matching"))}
        middle, reach = page.y + ROW / 2, sum(cell[0].reach for cell in cells.values())
        page.write(0, middle, spoken(bid), 10, bold=True)
        page.write(LABELS - 6, middle, percent(reach, 1), 7.5, align="right", colour=MUTED)
        for place, held in enumerate(columns):
            area = LABELS + place * cell_width + 2, page.y + 2, cell_width - 4, ROW - 4
            if held in cells and cells[held][0].reach >= RARE:
                page.bar(*area, map(_segment, _call_first(cells[held])), 7.5)
            else:
                page.box(*area, PALE)
                centre = area[0] + area[2] / 2
                word = "rarely" if held in cells else "never"
                page.write(centre, middle, word, 7, align="centre", colour=MUTED)
        page.y += ROW
    key = "Matching dice are what your cup adds to the bid, wilds included. " * (not on_sum)
    key += "For ens, that is your best face. " * rules.faceless
    page.footer(
        [
            f"{key}A bare number is a raise's count.",
            *table.notes,
        ]
    )
    return page.finish(ax)


def _whose(solution: Solution, seat: int | None) -> int | None:
    """Cups of different sizes do not average, so those default to the first seat to reply."""
    return 1 if seat is None and len(set(solution.dice)) > 1 else seat


def _pooled(start: Spot, seat: int | None) -> dict[Bid, Array]:
    """By bid faced: how often each [matching dice, action] comes up, given the start."""
    steps, priors = start.profile.ladder, start.profile.game.priors
    strayed = start.reach.sum(axis=1) == 0
    reach = np.where(strayed[:, None], priors, start.reach)
    start = replace(start, reach=reach / reach.sum(axis=1, keepdims=True))
    play: dict[Bid, Array] = defaultdict(lambda: np.zeros((steps.top + 1, len(steps.actions))))
    matching: dict[tuple[int, Bid], Array] = {}
    for spot in islice(likely_spots(start, 1e-7), MOST_SPOTS):
        if spot.last is None or strayed[spot.seat] or seat not in (None, spot.seat):
            continue
        bid, own = following(spot.last, None), spot.reach[spot.seat, : len(spot.hands)]
        if (key := (spot.seat, bid)) not in matching:
            matching[key] = np.array([true_count(steps.rules, [hand], bid) for hand in spot.hands])
        weight = own * spot.chance / own.sum()
        for action, chances in spot.policy.items():
            np.add.at(play[bid][:, steps.index[action]], matching[key], weight * chances)
    return play


def _after(last: Bid, action: Action) -> Action:
    return following(action, last) if isinstance(action, Bid) else action


def _call_first(cell: list[ReplyRow]) -> list[ReplyRow]:
    return sorted(cell, key=lambda row: isinstance(row.action, Bid))


def _segment(row: ReplyRow) -> Segment:
    said, often = spoken(row.action), percent(row.probability)
    short, tiny = (
        (said, [str(row.action.count)]) if isinstance(row.action, Bid) else ([often], [""])
    )
    return Segment(row.probability, face_colour(row.action), [[*said, f" {often}"], short, tiny])


def _key(table: Table[ReplyRow]) -> list[tuple[str, Phrase]]:
    actions = {row.action for row in table}
    faces = sorted({bid.face for bid in actions if isinstance(bid, Bid)} - {SUM})
    calls: list[tuple[str, Phrase]] = [(CALLS[c], [str(c)]) for c in CALLS if c in actions]
    return calls + [(face_colour(Bid(1, face)), [face or "ens"]) for face in faces]
