"""The cheat sheet on one page."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from statistics import mode
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.cards.sheet.cheat_sheet import (
    COLUMNS,
    SLOTS,
    Entry,
    Strips,
    Switch,
    carry_out,
    claim,
    columns_of,
    row_for,
)
from liarsolve.cards.sheet.draft import cheat_sheet, sheet_figures
from liarsolve.cards.terms import SWITCH, best_face_in_words, holding_in_words, terms, wilds_too
from liarsolve.game import Rules
from liarsolve.game.bids import CALL, EXACT, SUM, Bid, bid_flag
from liarsolve.game.hands import ways
from liarsolve.game.notation import show_dice
from liarsolve.policies.cup_odds import plain_odds
from liarsolve.reports.charts.canvas import SMALL, Canvas, Phrase, spoken, width_of
from liarsolve.reports.charts.captions import dice_count, round_name, rules_note, version_note
from liarsolve.reports.charts.palette import INK, MUTED, WHITE, face_colour, tint
from liarsolve.reports.table import Column, Table
from liarsolve.solutions.solution import Solution

A4 = 595.28, 841.89
WIDTH, HEIGHT, LABELS = 555.0, 790.0, 62.0
PLAIN: dict[Entry, str] = {CALL: "#d9d9d9", EXACT: "#a8a8a8"}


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
    key = (f"{code}: {meaning}" for code, meaning in _key(solution.rules, replies))
    notes = (*_instructions(solution.rules, openings, replies), *key, _caveat(solution))
    columns = Column("faced"), *numbers, Column("move")
    facts = solution.to_dict() | {"sheet": sheet_figures(solution).to_dict()}
    return Table(_title(solution, seat or 0), notes, columns, found, facts)


def draw(
    solution: Solution, ax: Axes | None, title: str | None = None, seat: int | None = None
) -> Figure:
    openings, replies = _page(solution, seat or 0)
    said = {entry for row in openings.values() for strip in row.values() for entry in strip}
    always = said.pop() if len(said) == 1 else None
    if always:
        openings = {}
    page = Canvas(solution.rules, WIDTH, solution.dice)
    page.heading([_title(solution, seat or 0) if title is None else title])
    page.y -= 6
    page.paragraphs(_instructions(solution.rules, openings, replies), SMALL, INK)
    for code, meaning in _key(solution.rules, replies):
        page.box(10, page.y + 1, 24, 10, WHITE, MUTED)
        page.write(22, page.y + 6, [code], 8, align="centre")
        page.write(40, page.y + 6, [meaning], SMALL)
        page.y += 12
    page.y += 3
    page.paragraphs(_example(solution, seat or 0), SMALL, INK)
    room = HEIGHT - page.y - 90 - 3 * len({claim(bid) for bid in replies})
    pitch = min(26, room / max(len(openings) + len(replies), 1))
    columns = sorted({held for row in (*openings.values(), *replies.values()) for held in row})
    on_sum = SUM in {*openings, *(bid.face for bid in replies)}

    if always:
        page.write(0, page.y + 12, ["To open, always say ", *_labels(always)[0]], 9, bold=True)
        page.y += 18
    if openings:
        _header(page, "To open", columns, on_sum)
    for face, strips in openings.items():
        _row(page, [""] if on_sum else ["best is ", face], strips, columns, pitch)
    _header(page, "Last bid", columns, on_sum)
    bids = cheat_sheet(solution).ladder.bids
    for _, run in groupby(replies, claim):
        for bid in run:
            lower = any(other != bid and row_for(replies, other) == bid for other in bids)
            name = ["up to ", *spoken(bid)] if lower else spoken(bid)
            _row(page, name, replies[bid], columns, pitch)
        page.y += 3
    gaps = any(len(row) < len(columns) for row in (*openings.values(), *replies.values()))
    empty = "No hand comes to an empty cell. " if gaps else ""
    page.footer([empty + _caveat(solution)])
    return page.finish(ax, A4)


def _page(solution: Solution, seat: int) -> tuple[Mapping[int, Strips], Mapping[Bid, Strips]]:
    sheet, cup = cheat_sheet(solution), solution.dice[seat]
    return sheet.openings if cup == solution.dice[0] else {}, sheet.replies[cup]


def _title(solution: Solution, seat: int) -> str:
    whose = f" for {dice_count(solution.dice[seat])}" if len(set(solution.dice)) > 1 else ""
    return f"{round_name(solution)}: cheat sheet{whose}"


def _instructions(
    rules: Rules, openings: Mapping[int, Strips], replies: Mapping[Bid, Strips]
) -> Iterator[str]:
    if any(bid.face == SUM for bid in replies):
        yield "1. Find the row of the last bid, and the column of your die. With no row, call."
    else:
        finding = (
            "1. Find the row of the last bid, and the column of what you hold of its face"
            f"{wilds_too(rules)}. With no row, call."
        )
        if openings:
            finding += " To open, go by your best face."
        yield " ".join([finding, best_face_in_words(rules), *holding_in_words(rules)])
    yield f"2. Roll a spare die in secret, and say what stands under that roll, from 1 to {SLOTS}."
    if _switches(replies):
        yield f"3. {SWITCH} Always raise from the row's bid."


def _key(rules: Rules, replies: Mapping[Bid, Strips]) -> list[tuple[str, str]]:
    """The short forms that the page uses, each with its meaning."""
    used = _switches(replies)
    numbers = [switch.held for switch in used if switch.held]
    usual = mode(numbers) if numbers else 0
    enough = f"Switch if you hold {usual} or more of the new face, and if not, call."
    meanings = {
        ("S", "Switch."): any(not switch.held for switch in used),
        (f"S{usual}", f"{enough} Likewise for other numbers."): usual,
        (f"S{usual}+", "The same, but if not, bid one more of the row's face."): any(
            switch.stays for switch in used
        ),
        ("U", "In place of S: switch only up, to a higher face at the row's count."): any(
            switch.up for switch in used
        ),
        ("Z", "Zhai: no wilds count."): rules.has_zhai,
        ("F", "Fei: wilds count again."): rules.zhai,
    }
    return [line for line, needed in meanings.items() if needed]


def _switches(replies: Mapping[Bid, Strips]) -> list[Switch]:
    strips = (strip for row in replies.values() for strip in row.values())
    return [entry for strip in strips for entry in strip if isinstance(entry, Switch)]


def _example(solution: Solution, seat: int) -> list[Phrase]:
    """A common hand at a close bid, with a switch that it makes if the page has one."""
    sheet = cheat_sheet(solution)
    ladder, own, found = sheet.ladder, terms(sheet.ladder, seat), []
    for bid, strips in sheet.replies[solution.dice[seat]].items():
        row = ladder.index[bid]
        for hand, column in enumerate(columns_of(own, row).tolist()):
            closeness = -abs(plain_odds(ladder, seat)[row, hand] - 0.5)
            for roll, entry in enumerate(strips[column], 1):
                telling = isinstance(entry, Switch) and not entry.up and entry.held > 0
                merit = telling and carry_out(own, row, entry)[hand] == own.switch(row)[hand]
                found.append(((merit, closeness, ways(own.hands[hand])), row, hand, roll, entry))
    if not found:
        return []
    _, row, hand, roll, entry = max(found, key=lambda example: example[0])
    held, action = own.held[row, hand], ladder.actions[carry_out(own, row, entry)[hand]]
    phrase: list[str | int] = ["Example: you have ", *own.hands[hand], " and the last bid is "]
    phrase += spoken(ladder.bids[row])
    phrase.append("." if ladder.sum_round else f", of which you hold {held}.")
    rolled: Phrase = [f"You roll {roll}"]
    if isinstance(entry, Switch):
        rolled = [*rolled, " and find ", *_labels(entry)[-1]]
    return [phrase, [*rolled, ", so you say ", *spoken(action), "."]]


def _caveat(solution: Solution) -> str:
    return (
        f"{sheet_figures(solution).in_words('Followed to the letter, this sheet')} "
        f"{rules_note(solution.rules, solution.dice)} Dice: {show_dice(solution.dice)}. "
        f"{version_note()}"
    )


def _header(page: Canvas, name: str, columns: list[int], on_sum: bool) -> None:
    cell = (WIDTH - LABELS) / len(columns)
    page.y += 11
    page.write(0, page.y, name, 9, bold=True)
    page.write(LABELS - 2, page.y + 10, "roll", 7, align="right", colour=MUTED)
    for place, held in enumerate(columns):
        left = LABELS + place * cell + 2
        amount = f"{held} or more" if held == COLUMNS - 1 else held
        label: Phrase = ["you have ", held] if on_sum else [f"you hold {amount}"]
        page.write(left + cell / 2 - 2, page.y, label, 8, align="centre", bold=True)
        for roll in range(SLOTS):
            middle = left + (roll + 0.5) * (cell - 4) / SLOTS
            page.write(middle, page.y + 10, str(roll + 1), 7, align="centre", colour=MUTED)
    page.y += 15


def _row(page: Canvas, name: Phrase, strips: Strips, columns: list[int], pitch: float) -> None:
    cell, size = (WIDTH - LABELS) / len(columns), min(9, (pitch - 3.2) / 1.25)
    fitted = min(size, (LABELS - 3) / (width_of(name, 1, bold=True) or 1))
    page.write(0, page.y + pitch / 2, name, fitted, bold=True)
    slot = (cell - 4) / SLOTS
    for held, strip in strips.items():
        x = left = LABELS + columns.index(held) * cell + 2
        for move, run in groupby(strip):
            span, labels = slot * len(list(run)), _labels(move)
            label = next((each for each in labels if width_of(each, size) < span - 2), labels[-1])
            colour = tint(face_colour(move)) if isinstance(move, Bid) else PLAIN.get(move, WHITE)
            fitted = min(size, (span - 1.2) / width_of(label, 1))
            page.box(x, page.y + 1, span, pitch - 2, colour, MUTED)
            page.write(x + span / 2, page.y + pitch / 2, label, fitted, align="centre")
            x += span
        for notch in range(1, SLOTS):
            page.box(left + notch * slot, page.y + pitch - 2.8, 0, 1.8, MUTED, MUTED)
    page.y += pitch


def _labels(entry: Entry) -> list[Phrase]:
    """From the fullest to the shortest."""
    if isinstance(entry, Switch):
        code = f"{'U' if entry.up else 'S'}{entry.held or ''}{'+' if entry.stays else ''}"
        return [[code]] if entry.held else [[str(entry)], [code]]
    if isinstance(entry, Bid) and bid_flag(entry):
        return [spoken(entry), [*spoken(entry)[:2], bid_flag(entry)[1].upper()]]
    return [spoken(entry)]
