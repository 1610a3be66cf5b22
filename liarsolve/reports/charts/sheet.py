"""The cheat sheet on one page."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.cards.sheet.cheat_sheet import (
    COLUMNS,
    SLOTS,
    Move,
    Strips,
    Switch,
    claim,
    row_for,
)
from liarsolve.cards.sheet.draft import cheat_sheet, sheet_figures
from liarsolve.game import Rules
from liarsolve.game.bids import CALL, EXACT, SUM, Bid, bid_flag
from liarsolve.game.ladder import ladder
from liarsolve.game.notation import show_dice
from liarsolve.reports.charts.canvas import Canvas, Phrase, spoken, width_of
from liarsolve.reports.charts.captions import dice_count, round_name, rules_note, version_note
from liarsolve.reports.charts.palette import INK, MUTED, WHITE, face_colour, tint
from liarsolve.reports.table import Column, Table
from liarsolve.solutions.solution import Solution

A4 = 595.28, 841.89
WIDTH, HEIGHT, LABELS = 555.0, 790.0, 62.0
PLAIN: dict[Move, str] = {CALL: "#d9d9d9", EXACT: "#a8a8a8"}


class SheetRow(NamedTuple):
    """A reply has the bid `faced`; an opening has the hand's `best_face`."""

    faced: Bid | None
    best_face: int | None
    held: int
    roll: int
    move: str


def rows(solution: Solution, seat: int | None = None) -> Table[SheetRow]:
    openings, replies = _page(solution, seat or 0)
    lines = [(None, None if face == SUM else face, strips) for face, strips in openings.items()]
    found = [
        SheetRow(faced, face, held, roll, str(move))
        for faced, face, strips in (*lines, *((bid, None, row) for bid, row in replies.items()))
        for held, strip in strips.items()
        for roll, move in enumerate(strip, 1)
    ]
    numbers = (Column(name, plain=int, figure=True) for name in SheetRow._fields[1:4])
    notes = (*_instructions(solution.rules, replies), _caveat(solution))
    columns = Column("faced"), *numbers, Column("move")
    facts = solution.to_dict() | {"sheet": sheet_figures(solution).to_dict()}
    return Table(_title(solution, seat or 0), notes, columns, found, facts)


def draw(solution: Solution, ax: Axes | None, seat: int | None = None) -> Figure:
    openings, replies = _page(solution, seat or 0)
    page = Canvas(solution.rules, WIDTH, solution.dice)
    page.heading([_title(solution, seat or 0)])
    page.y -= 6
    page.paragraphs(_instructions(solution.rules, replies), 7.5, INK)
    room = HEIGHT - page.y - 90 - 3 * len({claim(bid) for bid in replies})
    pitch = min(26, room / (len(openings) + len(replies)))
    columns = sorted({held for row in (*openings.values(), *replies.values()) for held in row})
    on_sum = SUM in {*openings, *(bid.face for bid in replies)}

    if openings:
        _header(page, "Opening", "held", columns, on_sum)
    for face, strips in openings.items():
        _row(page, [""] if on_sum else ["most ", face], strips, columns, pitch)
    _header(page, "Facing", "matching", columns, on_sum)
    bids = ladder(solution.rules, solution.dice).bids
    for _, run in groupby(replies, claim):
        for bid in run:
            lower = any(other != bid and row_for(replies, other) == bid for other in bids)
            _row(page, [*["≤ "] * lower, *spoken(bid)], replies[bid], columns, pitch)
        page.y += 3
    page.footer([_caveat(solution)])
    return page.finish(ax, A4)


def _page(solution: Solution, seat: int) -> tuple[Mapping[int, Strips], Mapping[Bid, Strips]]:
    sheet, cup = cheat_sheet(solution), solution.dice[seat]
    return sheet.openings if cup == solution.dice[0] else {}, sheet.replies[cup]


def _title(solution: Solution, seat: int) -> str:
    whose = f" for {dice_count(solution.dice[seat])}" if len(set(solution.dice)) > 1 else ""
    return f"{round_name(solution)}: cheat sheet{whose}"


def _instructions(rules: Rules, replies: Mapping[Bid, Strips]) -> Iterator[str]:
    if any(bid.face == SUM for bid in replies):
        yield "1. Find the row of the last bid, and the column of your die. No row: call."
    else:
        extras = ["wilds count"] * (rules.wild is not None)
        extras = [f"{extras[0]}, but not in zhai"] if rules.has_zhai else extras
        extras += ["a trappe counts its dice plus one"] * rules.trappe
        extras += ["special cups count as in a showdown"] * bool(rules.special_cups)
        extras += ["for ens, take the face you hold most"] * rules.faceless
        counting = f" ({'; '.join(extras)})" if extras else ""
        yield (
            f"1. Find the row of the last bid, and the column for how many of it you hold{counting}"
            ". No row: call. To open, take the row of the face that you hold most: the highest "
            f"of equals{', but never the wild face' * (rules.wild is not None)}."
        )
    yield (
        f"2. Roll a spare die in secret. Each bar has {SLOTS} slots, for a roll of 1 to {SLOTS} "
        "from the left. Say what is in your slot."
    )
    if any(isinstance(m, Switch) for row in replies.values() for s in row.values() for m in s):
        yield (
            "3. S is a switch: of the other faces, take the one you hold most, and make the "
            "lowest bid on it that raises the row's bid; among equals, take the lower bid. S3 "
            "means switch if you hold 3 or more of that face, and otherwise call. S3+ "
            "otherwise says one more than the row's bid. U, U3 and U3+ switch up: only among the "
            "raises that keep the row's count, and to the higher of equals."
            + " A switch neither enters nor leaves zhai."
            * rules.has_zhai
        )
    if rules.zhai:
        yield "Z is zhai and F is fei."
    elif rules.has_zhai:
        yield "Z is zhai: a bid on the wild face has turned wilds off."


def _caveat(solution: Solution) -> str:
    return (
        f"{sheet_figures(solution).in_words('Followed to the letter, this sheet')} "
        f"{rules_note(solution.rules, solution.dice)} Dice: {show_dice(solution.dice)}. "
        f"A loss is -1. {version_note()}"
    )


def _header(page: Canvas, name: str, unit: str, columns: list[int], on_sum: bool) -> None:
    cell = (WIDTH - LABELS) / len(columns)
    page.y += 11
    page.write(0, page.y, name, 9, bold=True)
    for place, held in enumerate(columns):
        left = LABELS + place * cell + 2
        label: Phrase = [held] if on_sum else [f"{held}{'+' * (held == COLUMNS - 1)} {unit}"]
        page.write(left + cell / 2 - 2, page.y, label, 8, align="centre", bold=True)
        for roll in range(SLOTS):
            middle = left + (roll + 0.5) * (cell - 4) / SLOTS
            page.write(middle, page.y + 10, str(roll + 1), 5.5, align="centre", colour=MUTED)
    page.y += 15


def _row(page: Canvas, name: Phrase, strips: Strips, columns: list[int], pitch: float) -> None:
    cell, size = (WIDTH - LABELS) / len(columns), min(9, (pitch - 3.2) / 1.25)
    fitted = min(size, (LABELS - 3) / (width_of(name, 1, bold=True) or 1))
    page.write(0, page.y + pitch / 2, name, fitted, bold=True)
    slot = (cell - 4) / SLOTS
    for held, strip in strips.items():
        x = left = LABELS + columns.index(held) * cell + 2
        for move, run in groupby(strip):
            span, label = slot * len(list(run)), _label(move)
            colour = tint(face_colour(move)) if isinstance(move, Bid) else PLAIN.get(move, WHITE)
            fitted = min(size, (span - 1.2) / width_of(label, 1))
            page.box(x, page.y + 1, span, pitch - 2, colour, MUTED)
            page.write(x + span / 2, page.y + pitch / 2, label, fitted, align="centre")
            x += span
        for notch in range(1, SLOTS):
            page.box(left + notch * slot, page.y + pitch - 2.8, 0, 1.8, MUTED, MUTED)
    page.y += pitch


def _label(move: Move) -> Phrase:
    if isinstance(move, Switch):
        return [f"{'U' if move.up else 'S'}{move.needs or ''}{'+' * move.stays}"]
    if isinstance(move, Bid) and bid_flag(move):
        return [*spoken(move)[:2], bid_flag(move)[1].upper()]
    return spoken(move)
