"""When to call: by the bid's count, and by how many of it the hand holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.game.bids import CALL, ENS, EXACT, SUM, Action, Bid
from liarsolve.game.hands import ens_faces
from liarsolve.game.ladder import Ladder
from liarsolve.reports import hand_kinds
from liarsolve.reports.charts import frame
from liarsolve.reports.charts.canvas import Canvas, Phrase, spoken
from liarsolve.reports.charts.captions import dice_count, round_name
from liarsolve.reports.charts.palette import CALLS, HUES, PALE, RAISE, WHITE, ink_on, tint
from liarsolve.reports.hand_kinds import PooledPlay
from liarsolve.reports.summary import STEADY, Summary
from liarsolve.reports.table import Column, Table, figures
from liarsolve.solutions.solved import SolvedRound
from liarsolve.solutions.tally import tally
from liarsolve.solutions.wording import percent

MIN_REACH, RARE = 5e-3, 2e-4  # of a row and of a cell: rarer play is mostly noise
LABELS, ROW, MOST_COLUMNS = 92.0, 30.0, 9
NAMED = "a face"
COLOURS = {"call": CALLS[CALL], "raise": RAISE, "exact": HUES[4]}


class Cell(NamedTuple):
    dice: int
    bid_on: str
    bid_count: int
    matching: int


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
    exact: float


def rows(summary: Summary) -> Table[CallRow]:
    found = list(_rows([_pooled(one.solution) for one in summary.seeds]))
    compared = frame.star_note("cell", STEADY, [row.most - row.least for row in found])
    whole = [Column(name, plain=int, figure=True) for name in ("dice", "bid_count", "matching")]
    return Table(
        f"{round_name(summary.solution)}: when to call",
        (
            "Each cell is an average over hands, faces, seats and earlier bids. Bids met in under "
            f"{MIN_REACH:.1%} of rounds are left out.",
            *frame.seed_notes(summary, compared),
        ),
        (whole[0], Column("bid_on"), *whole[1:], *map(figures, CallRow._fields[4:])),
        found,
        summary.solution.to_dict(),
    )


def draw(summary: Summary, ax: Axes | None, title: str | None = None) -> Figure:
    table, ladder = rows(summary), summary.solution._profile.ladder
    key = "Each cell has the usual move. A percentage says how often it is made. "
    shown: list[Action] = [_a_bid(ladder, row) for row in table]
    shown += [EXACT for row in table if _usual(row)[0] == "exact"]
    lines = frame.setting(ladder, shown), [key, *_example(ladder, table)]
    page = frame.begin(summary.solution, title, ["do I call “liar”, or raise?"], *lines)
    blanks = 0
    for _, group in groupby(table, lambda row: (row.dice, row.bid_on)):
        listed = list(group)
        columns = sorted({row.matching for row in listed})
        for start in range(0, len(columns), MOST_COLUMNS):
            blanks += _panel(page, ladder, listed, columns[start : start + MOST_COLUMNS])
    reading = (
        f"A move with no percentage is made about {frame.NEARLY_ALWAYS:.0%} of the time or more, "
        "or is a call of a bid that the hand proves false."
    )
    if blanks:
        reading += f" {frame.BLANK}"
    return frame.end(page, [reading, *table.notes], ax)


def _rows(by_seed: Sequence[dict[Cell, PooledPlay]]) -> Iterator[CallRow]:
    first = by_seed[0]
    order = sorted(first, key=lambda at: (-at.dice, at.bid_on != NAMED, at[1:]))
    for _, group in groupby(order, lambda at: at[:3]):
        line = list(group)
        if sum(first[at].reach for at in line) < MIN_REACH:
            continue
        for at in (at for at in line if first[at].reach >= RARE):
            plays = [cells[at] for cells in by_seed if cells[at].reach >= RARE]
            calls = [play.actions[CALL] / play.reach for play in plays]
            reach = first[at].reach
            odds, exact = first[at].odds / reach, first[at].actions[EXACT] / reach
            yield CallRow(*at, calls[0], odds, reach, min(calls), max(calls), exact)


def _pooled(solution: SolvedRound) -> dict[Cell, PooledPlay]:
    """The replies, summed over the faces that count alike."""
    ladder = solution._profile.ladder
    cells: dict[Cell, PooledPlay] = defaultdict(PooledPlay)
    for (dice, bid, matching), play in hand_kinds.replies(ladder, tally(solution).made).items():
        cell = cells[Cell(dice, _bid_on(ladder, bid), bid.count, matching)]
        cell.odds += play.odds
        for action, often in play.actions.items():
            cell.actions[action] += often
    return cells


def _bid_on(ladder: Ladder, bid: Bid) -> str:
    if bid.face not in ens_faces(ladder.rules):
        return hand_kinds.face_name(ladder, bid.face)
    return f"{NAMED}, with no wilds" if bid.zhai else NAMED


def _bids(ladder: Ladder, row: CallRow) -> list[Bid]:
    """The bids that the row is about."""
    about = row.bid_count, row.bid_on
    return [bid for bid in ladder.bids if (bid.count, _bid_on(ladder, bid)) == about]


def _a_bid(ladder: Ladder, row: CallRow) -> Bid:
    fitting = _bids(ladder, row)
    return fitting[len(fitting) // 2]


def _usual(row: CallRow) -> tuple[str, float]:
    shares = {"call": row.call, "raise": 1 - row.call - row.exact, "exact": row.exact}
    return max(shares.items(), key=lambda item: item[1])


def _example(ladder: Ladder, table: Table[CallRow]) -> Phrase:
    """The commonest mixed cell, as that is the harder kind to read."""
    if not table:
        return []
    row = max(table, key=lambda r: (r.matching > 0, _usual(r)[1] < 0.8, r.reach))
    move, share = _usual(row)
    answer = f"{move} {percent(share)} of the time" if frame.is_mixed(share) else move
    if frame.is_mixed(share) and not row.exact:
        answer += f", and otherwise {'raise' if move == 'call' else 'call'}"
    return frame.example(ladder, row.dice, _a_bid(ladder, row), row.matching, [answer])


def _panel(page: Canvas, ladder: Ladder, listed: list[CallRow], columns: list[int]) -> int:
    """Draw these columns, and count the blanks."""
    width, bid = (page.width - LABELS) / len(columns), _a_bid(ladder, listed[0])
    heading = {SUM: "Your die", ENS: "How many you have of your best face"}.get(
        bid.face, "How many of that face you have"
    )
    if page.wild not in (None, bid.face):
        heading += ", without wilds" if bid.zhai else ", counting wilds"
    if len(set(ladder.dice)) > 1:
        heading += f" (of {dice_count(listed[0].dice)})"
    page.write((LABELS + page.width) / 2, page.y + 8, heading, 10, align="centre", bold=True)
    page.write(0, page.y + 25, "They bid", 10, bold=True)
    for place, held in enumerate(columns):
        label: Phrase = [held] if ladder.sum_round else str(held)
        page.write(
            LABELS + (place + 0.5) * width, page.y + 25, label, 11, align="centre", bold=True
        )
    page.y += 35
    blanks = 0
    for count, group in groupby(listed, lambda row: row.bid_count):
        label = spoken(Bid(count, bid.face, bid.zhai))
        if bid.face in ens_faces(ladder.rules):
            label = f"{count} of a face, zhai" if bid.zhai else f"{count} of a face"
        page.write(0, page.y + ROW / 2, label, 10 if bid.zhai else 11)
        page.box(LABELS, page.y, page.width - LABELS, ROW, PALE, WHITE)
        cells = _with_sure_calls(ladder, list(group))
        for place, held in enumerate(columns):
            if held in cells:
                _cell(page, LABELS + place * width, width, cells[held])
        blanks += len(set(columns) - set(cells))
        page.y += ROW
    page.y += 10
    return blanks


def _with_sure_calls(ladder: Ladder, line: list[CallRow]) -> dict[int, CallRow]:
    """By matching dice. A hand that proves the bid false calls, however rarely it comes here."""
    first = line[0]
    proofs = (hand_kinds.proving_false(ladder, first.dice, bid) for bid in _bids(ladder, first))
    sure = first._replace(call=1.0, exact=0.0, least=1.0, most=1.0)
    return dict.fromkeys(set.intersection(*proofs), sure) | {row.matching: row for row in line}


def _cell(page: Canvas, left: float, width: float, row: CallRow) -> None:
    move, share = _usual(row)
    mixed = frame.is_mixed(share)
    colour = tint(COLOURS[move], 0.72 if move == "call" else 0.45) if mixed else COLOURS[move]
    page.box(left, page.y, width, ROW, colour, WHITE)
    if row.most - row.least > STEADY:
        move += "*"
    middle, ink = left + width / 2, ink_on(colour)
    height = 10 if mixed else ROW / 2
    page.write(middle, page.y + height, move, 11, align="centre", colour=ink, bold=True)
    if mixed:
        page.write(middle, page.y + 22, percent(share), 9.5, align="centre", colour=ink)
