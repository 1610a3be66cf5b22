"""A card at the size of a playing card or, if it is too long for that, as wide as a phone."""

from collections.abc import Sequence
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.cards.card import Card
from liarsolve.cards.layout import Cell
from liarsolve.cards.view import CLUES, moves_of
from liarsolve.cards.words import HEADINGS, CellRow, Wording
from liarsolve.game.notation import show_dice
from liarsolve.reports.charts.canvas import MARGIN, Canvas, Chart, width_of
from liarsolve.reports.charts.captions import game_name, rules_note, version_note
from liarsolve.reports.charts.palette import CALLS, HUES, INK, PALE, WHITE, ink_on, tint
from liarsolve.reports.table import Column, Table

PLAYING_CARD, PHONE = (180.0, 252.0), 204.0  # in points
PIXELS = 1080
WIDTH, LABEL, PITCH, SIZE = 280.0, 50.0, 12.5, 8.5
KINDS = "same", "wild", "lowest", "best", "bluff", "ens", "exact"
COLOURS = {kind: tint(hue) for kind, hue in zip(KINDS, HUES, strict=True)}
COLOURS |= {"sum": COLOURS["same"], "call": min(CALLS.values())}


def rows(card: Card) -> Table[CellRow]:
    words = card._wording
    notes = *words.terms(), *words.guards(), *card._verdict
    facts = {key: fact for key, fact in card.to_dict().items() if key not in ("text", "table")}
    return Table(_title(card), notes, tuple(map(Column, CellRow._fields)), [*words.cells()], facts)


def draw(card: Card, ax: Axes | None) -> Figure:
    words, page = card._wording, Canvas(card.rules, WIDTH, card.dice)
    page.y -= 8
    page.heading([_title(card)])
    page.y -= 9
    page.paragraphs([" ".join([*words.terms(), *words.guards()])], 7.5, INK)
    for name in words.parts:
        _part(page, words, name)
    page.y += 4
    small = *card._verdict, rules_note(card.rules, card.dice), version_note()
    page.paragraphs([" ".join(small)], 7)
    page.y -= 10
    shape = (page.y + 2 * MARGIN) / (WIDTH + 2 * MARGIN)
    fits = shape <= PLAYING_CARD[1] / PLAYING_CARD[0]
    across, down = PLAYING_CARD if fits else (PHONE, PHONE * shape)
    if ax is None:
        figure = Chart((across / 72, down / 72), 72 * PIXELS / across, facecolor=WHITE)
        figure.set_layout_engine("none")
        ax = figure.add_axes((0, 0, 1, 1))
    return page.finish(ax)


def _title(card: Card) -> str:
    name = f"{game_name(card.rules)} {show_dice(card.dice)}{' match' * bool(card.match)}"
    return f"{name} in {card.cells} cells"


def _part(page: Canvas, words: Wording, name: str) -> None:
    """A grid: the last clue runs across, and the others down the left."""
    (*outer, inner), cells = words.parts[name]
    left = LABEL * len(outer)
    cuts = sorted({cell.runs[-1].start for cell in cells} | {len(CLUES[inner])})
    unit = (WIDTH - left) / (len(cuts) - 1)

    page.y += 9
    page.write(0, page.y, [HEADINGS[name]], SIZE, bold=True)
    if len(cuts) > 2:
        page.write(WIDTH, page.y, [words.question(name, inner).format("…")], 7.5, align="right")
    if len(cells) > 1:
        page.y += 10
        for level, clue in enumerate(outer):
            _fitted(page, level * LABEL, LABEL, page.y, words.topic(name, clue), 7.5)
        for column, run in enumerate(map(range, cuts, cuts[1:])):
            label = words.answer(name, inner, run, short=True)
            _fitted(page, left + column * unit, unit, page.y, label, 7.5)
    page.y += 6
    for level, clue in enumerate(outer):
        _labels(page, words, name, level, clue, cells)
    for _, row in groupby(cells, lambda cell: cell.runs[:-1]):
        for cell in row:
            start, stop = (cuts.index(end) for end in (cell.runs[-1].start, cell.runs[-1].stop))
            colour = COLOURS[moves_of(words.rules, name)[cell.move].kind]
            x, span = left + start * unit, (stop - start) * unit
            page.box(x, page.y, span, PITCH, colour, WHITE)
            _fitted(page, x, span, page.y + PITCH / 2, words.move(name, cell), SIZE, ink_on(colour))
        page.y += PITCH


def _labels(
    page: Canvas, words: Wording, name: str, level: int, clue: str, cells: Sequence[Cell]
) -> None:
    top = page.y
    for runs, group in groupby(cells, lambda cell: cell.runs[: level + 1]):
        height = PITCH * len({cell.runs[:-1] for cell in group})
        page.box(level * LABEL, top, LABEL, height, PALE, WHITE)
        label = words.answer(name, clue, runs[-1], short=True) or "any"
        _fitted(page, level * LABEL, LABEL, top + height / 2, label, SIZE)
        top += height


def _fitted(
    page: Canvas, x: float, width: float, y: float, text: str, size: float, colour: str = INK
) -> None:
    size = min(size, (width - 2) / (width_of([text], 1) or 1))
    page.write(x + width / 2, y, [text], size, align="centre", colour=colour)
