"""The reply chart: for each bid faced and each number of matching dice, what to say."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.arrays import Array, Bool
from liarsolve.game.bids import CALL, ENS, EXACT, Action, Bid, following
from liarsolve.game.hands import ens_faces
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import HistoryLike, show_history
from liarsolve.policies.cup_odds import cup_odds
from liarsolve.reports import hand_kinds
from liarsolve.reports.charts import frame
from liarsolve.reports.charts.canvas import WIDTH, Phrase, Segment, spoken, spoken_history
from liarsolve.reports.charts.captions import ONE_EQUILIBRIUM, round_name, seat_name, solution_note
from liarsolve.reports.charts.palette import CALLS, HUES, PALE, RAISE, tint
from liarsolve.reports.table import Column, Table, figures
from liarsolve.solutions.solved import SolvedRound
from liarsolve.solutions.spot import Spot
from liarsolve.solutions.tally import SeatAction, add_up, walk
from liarsolve.solutions.wording import percent

MIN_REACH, MOST_BIDS = 1e-3, 48
RARE = 1e-5  # a cell with less reach is not drawn, as its play is mostly noise
RAREST_HISTORY = 1e-7
LABELS, NARROWEST_CELL, ROW = 58.0, 44.0, 19.0
SWITCH, TO_ENS = tint(HUES[4], 0.7), HUES[0]


class ReplyRow(NamedTuple):
    bid: Bid
    matching: int
    action: Action
    probability: float
    reach: float


def rows(
    solution: SolvedRound, history: HistoryLike = (), seat: int | None = None
) -> Table[ReplyRow]:
    start, seat = solution._profile.spot(history), _whose(solution, history, seat)
    return _table(solution, start, seat, _turns(start, seat))


def draw(
    solution: SolvedRound,
    ax: Axes | None,
    history: HistoryLike = (),
    seat: int | None = None,
    title: str | None = None,
) -> Figure:
    start, seat = solution._profile.spot(history), _whose(solution, history, seat)
    made, ladder = _turns(start, seat), start.profile.ladder
    table = _table(solution, start, seat, made)
    cells = {at: list(cell) for at, cell in groupby(table, attrgetter("bid", "matching"))}
    cells = {at: cell for at, cell in cells.items() if cell[0].reach >= RARE}
    bids, columns = list(dict.fromkeys(bid for bid, _ in cells)), sorted({n for _, n in cells})
    used = {_colour(row.bid, row.action) for row in table}
    dice = ladder.dice[seat or 0]

    situation = list(frame.setting(ladder, [*bids, *(row.action for row in table)]))
    if seat is not None:
        situation.append(f" You are {seat_name(seat)}.")
    if start.history:
        situation += " The round began ", *spoken_history(start.history), "."
    lines: list[Phrase] = [situation, "There is no play to show for this player."]
    if cells:
        key = "Say what is in the bar. If it is split, a wider part is said more often. "
        lines[1] = [key, *_example(ladder, dice, cells)]
    if SWITCH in used:
        lines.append(_how_to_switch(start, made))
    width = max(WIDTH, LABELS + NARROWEST_CELL * len(columns))
    asked = spoken(bids[0]) if len(bids) == 1 else ["each bid"]
    page = frame.begin(solution, title, ["what do I say to ", *asked, "?"], *lines, width=width)
    if not cells:
        return frame.end(page, table.notes, ax)

    page.legend(_legend(ladder, used))
    cell = (width - LABELS) / len(columns)
    heading = "Your die" if ladder.sum_round else "How many of that face you have"
    if page.wild:
        heading += ", counting wilds"
    if any(bid.face == ENS for bid in bids):
        heading += " (ens: your best face)"
    page.write((LABELS + width) / 2, page.y + 6, heading, 10, align="centre", bold=True)
    page.write(0, page.y + 22, "They bid", 10, bold=True)
    for place, held in enumerate(columns):
        label: Phrase = [held] if ladder.sum_round else str(held)
        page.write(LABELS + (place + 0.5) * cell, page.y + 22, label, 11, align="centre", bold=True)
    page.y += 31
    for _, same_count in groupby(bids, attrgetter("count")):
        for bid in same_count:
            page.write(0, page.y + ROW / 2, spoken(bid), 10 if bid.zhai else 11, bold=True)
            proving = hand_kinds.proving_false(ladder, dice, bid)
            for place, held in enumerate(columns):
                sure = [ReplyRow(bid, held, CALL, 1.0, 0.0)] if held in proving else []
                area = LABELS + place * cell + 1.5, page.y + 1.5, cell - 3, ROW - 3
                page.box(*area, PALE)
                page.bar(*area, _segments(cells.get((bid, held), sure)), 9)
            page.y += ROW
        page.y += 4
    return frame.end(page, ["A blank hardly ever comes up between good players.", *table.notes], ax)


def _whose(solution: SolvedRound, history: HistoryLike, seat: int | None) -> int | None:
    """Cups of different sizes do not average, so those default to the first seat to reply."""
    if seat is not None:
        return seat
    start = solution._profile.spot(history)
    if not start.chance:
        return start.seat
    return 1 if len(set(solution.dice)) > 1 else None


def _turns(start: Spot, seat: int | None) -> dict[SeatAction, Array]:
    """The seat's turns, as shares of the rounds that begin at `start`.

    After a stray nothing says what is bid next, so there is only the answer of each hand as dealt.
    """
    if start.chance:
        made = add_up(walk(start, RAREST_HISTORY * start.chance)).made
        made = {turn: often / start.chance for turn, often in made.items()}
    else:
        dealt = start.profile.game.priors[start.seat, : len(start.hands)]
        made = {
            SeatAction(start.seat, start.last, a): dealt * row for a, row in start.policy.items()
        }
    return {turn: often for turn, often in made.items() if seat in (None, turn.seat)}


def _table(
    solution: SolvedRound, start: Spot, seat: int | None, made: Mapping[SeatAction, Array]
) -> Table[ReplyRow]:
    ladder = start.profile.ladder
    pooled = hand_kinds.replies(ladder, made)
    faced: dict[Bid, float] = defaultdict(float)
    for at, play in pooled.items():
        faced[at.facing] += play.reach
    common = sorted(faced, key=lambda bid: -faced[bid])[:MOST_BIDS]
    found = [
        ReplyRow(at.facing, at.matching, action, play.actions[action] / play.reach, play.reach)
        for at, play in pooled.items()
        if at.facing in common and faced[at.facing] >= MIN_REACH
        for action in sorted(play.actions, key=ladder.index.__getitem__)
    ]
    if not start.chance:
        method = (
            "The solution never bids this way, so no hand is ruled out. This is its stored "
            "answer to the last bid, averaged over all hands as they are dealt."
        )
    else:
        rounds = f"rounds that begin {show_history(start.history)}" if start.history else "rounds"
        method = (
            f"Averaged over hands and earlier bids. Shown: up to {MOST_BIDS} bids that are faced "
            f"in {MIN_REACH:.1%} of {rounds} or more."
        )
    columns = Column("bid"), Column("matching", plain=int, figure=True), Column("action")
    return Table(
        f"{round_name(solution)}: replies" + ("" if seat is None else f" by {seat_name(seat)}"),
        (method, ONE_EQUILIBRIUM, solution_note(solution)),
        (*columns, figures("probability"), figures("reach")),
        found,
        solution.to_dict() | {"history": list(map(str, start.history)), "seat": seat},
    )


def _colour(faced: Bid, action: Action) -> str:
    if not isinstance(action, Bid):
        return CALLS[action]
    if action.face == faced.face:
        return RAISE
    return TO_ENS if action.face == ENS else SWITCH


def _segments(cell: Sequence[ReplyRow]) -> list[Segment]:
    """Calls, switches, and then raises. The switches are one part, as each hand has its own."""
    parts, switching = [], 0.0
    for row in cell:
        colour = _colour(row.bid, row.action)
        if colour == SWITCH:
            switching += row.probability
        else:
            said = following(row.action, row.bid) if isinstance(row.action, Bid) else row.action
            parts.append(Segment(row.probability, colour, [spoken(said)]))
    if switching:
        parts.append(Segment(switching, SWITCH, [["switch"]]))
    order = [*CALLS.values(), SWITCH, TO_ENS, RAISE]
    return sorted(parts, key=lambda part: order.index(part.colour))


def _example(ladder: Ladder, dice: int, cells: Mapping[tuple[Bid, int], list[ReplyRow]]) -> Phrase:
    """The clearest of the common cells."""
    widest = {at: max(_segments(cell)) for at, cell in cells.items()}
    clear = {at for at, part in widest.items() if part.share > 0.8 and part.colour != SWITCH}
    at = max(cells, key=lambda at: (at in clear, at[1] > 0, cells[at][0].reach))
    verb = "mostly " if frame.is_mixed(widest[at].share) else ""
    if widest[at].colour in (RAISE, TO_ENS):
        verb += "bid "
    return frame.example(ladder, dice, *at, [verb, *widest[at].labels[0]])


def _legend(ladder: Ladder, used: set[str]) -> Iterator[tuple[str, Phrase]]:
    names = {
        CALLS[CALL]: "call “liar”",
        CALLS[EXACT]: "call “exact”",
        SWITCH: "switch to another face",
        TO_ENS: "bid ens",
        RAISE: "raise" if ladder.sum_round else "raise the count",
    }
    return ((colour, [name]) for colour, name in names.items() if colour in used)


def _how_to_switch(start: Spot, made: Mapping[SeatAction, Array]) -> str:
    """The rule of thumb for a switch, and how much of the play it covers."""
    ladder, by_rule, otherwise = start.profile.ladder, 0.0, 0.0
    for (seat, faced, bid), often in made.items():
        if faced and isinstance(bid, Bid) and _colour(faced, bid) == SWITCH:
            fitting = _is_the_plain_switch(ladder, seat, faced, bid)
            by_rule += float(often[fitting].sum())
            otherwise += float(often[~fitting].sum())
    rule = "the lowest raise on the other face that you have most of"
    share = by_rule / (by_rule + otherwise)
    if share < 0.5:
        return "No one rule gives most of the switches. The range chart has each hand's."
    how_many = f"{percent(share)} of" if start.chance else "Most"
    return f"To switch, make {rule}. {how_many} switches are that; the others vary."


def _is_the_plain_switch(ladder: Ladder, seat: int, faced: Bid, bid: Bid) -> Bool:
    """By hand: whether the bid is the lowest raise on a face that it holds most, of the others."""
    seen, number = cup_odds(ladder, seat), ladder.index[bid]
    raises, claim = seen.raises(ladder.index[faced]), seen.claim_of[number]
    lowest = raises[seen.claim_of[raises] == claim][0] == number
    faces = {*ens_faces(ladder.rules), bid.face} - {faced.face}
    rivals = [i for i, (face, zhai) in enumerate(seen.claims) if face in faces and zhai == bid.zhai]
    return np.asarray(lowest & (seen.held[claim] == seen.held[rivals].max(axis=0)))
