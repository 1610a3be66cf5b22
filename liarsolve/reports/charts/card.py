"""A card at the size of a playing card or, if it is too long for that, as wide as a phone."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.cards.card import Card
from liarsolve.cards.cells import Part
from liarsolve.cards.words import HEADINGS, CellRow, Wording
from liarsolve.game.bids import CALL
from liarsolve.game.notation import show_dice
from liarsolve.reports.charts.canvas import MARGIN, Canvas, Chart, Phrase, spoken, wrap
from liarsolve.reports.charts.captions import game_name, rules_note, version_note
from liarsolve.reports.charts.palette import CALLS, HUES, INK, PALE, WHITE, ink_on, tint
from liarsolve.reports.table import Column, Table

PLAYING_CARD, PHONE = (180.0, 252.0), 204.0  # in points
PIXELS = 1080
WIDTH, WHEN, PADDING, SIZE = 280.0, 160.0, 5.0, 9.5
KINDS = "same", "wild", "switch", "best", "ens", "exact"
COLOURS = {kind: tint(hue) for kind, hue in zip(KINDS, HUES, strict=False)} | {"call": CALLS[CALL]}


def rows(card: Card) -> Table[CellRow]:
    words = card._wording
    order = "In each part, follow the first row that fits."
    notes = *words.terms(), order, *words.guards(), *card._verdict
    facts = {key: fact for key, fact in card.to_dict().items() if key not in ("text", "table")}
    cells = [row for part in words.cells for row in words.rows(part)]
    return Table(_title(card), notes, tuple(map(Column, CellRow._fields)), cells, facts)


def draw(card: Card, ax: Axes | None, title: str | None = None) -> Figure:
    title = _title(card) if title is None else title
    spare = (WIDTH + 2 * MARGIN) * PLAYING_CARD[1] / PLAYING_CARD[0] - 2 * MARGIN - 1
    spare -= _page(card, title, 0).y
    page = _page(card, title, min(max(spare, 0) / card.cells, 16))
    shape = (page.y + 2 * MARGIN) / (WIDTH + 2 * MARGIN)
    fits = shape <= PLAYING_CARD[1] / PLAYING_CARD[0]
    across, down = PLAYING_CARD if fits else (PHONE, PHONE * shape)
    if ax is None:
        figure = Chart((across / 72, down / 72), 72 * PIXELS / across, facecolor=WHITE)
        figure.set_layout_engine("none")
        ax = figure.add_axes((0, 0, 1, 1))
    return page.finish(ax)


def _page(card: Card, title: str, stretch: float) -> Canvas:
    """Each line is `stretch` taller than it need be."""
    words, page = card._wording, Canvas(card.rules, WIDTH, card.dice)
    page.y -= 8
    page.heading([title])
    page.y -= 6
    page.paragraphs([" ".join(words.terms())], 9, INK)
    for part in words.cells:
        _part(page, words, part, stretch)
    page.y += 6
    page.paragraphs([*words.guards(), _example(card)], 9, INK)
    page.y += 5
    rules = rules_note(words.rules, card.dice, match=bool(card.match))
    page.paragraphs([" ".join([*card._verdict, rules, version_note()])], 7)
    page.y -= 10
    return page


def _title(card: Card) -> str:
    name = f"{game_name(card.rules)} {show_dice(card.dice)}"
    return f"How to play a match of {name}" if card.match else f"How to play {name}"


def _part(page: Canvas, words: Wording, part: Part, stretch: float) -> None:
    """A line for each cell: when on the left, and the move on the right in its colour."""
    cells, heading = words.cells[part], HEADINGS[part]
    if len(cells) > 1:
        heading += ": take the first line that fits"
    page.write(0, page.y + 11, [heading], SIZE, bold=True)
    page.y += 19
    for cell, row in zip(cells, words.rows(part), strict=True):
        when = f"If {row.when}" if row.when else "Otherwise" if len(cells) > 1 else "Always"
        boxes = (0, WHEN, when, PALE), (WHEN, WIDTH - WHEN, row.move, COLOURS[cell.move.kind])
        texts = [wrap([text], (width - 2 * PADDING) / SIZE) for _, width, text, _ in boxes]
        height = 1.25 * SIZE * max(map(len, texts)) + 2 * PADDING + stretch
        for (x, width, _, colour), lines in zip(boxes, texts, strict=True):
            page.box(x, page.y, width, height - 1.5, colour)
            top = page.y + (height - 1.5) / 2 - 1.25 * SIZE * (len(lines) - 1) / 2
            for number, line in enumerate(lines):
                y = top + 1.25 * SIZE * number
                page.write(x + PADDING, y, line, SIZE, colour=ink_on(colour))
        page.y += height


def _example(card: Card) -> Phrase:
    hand, facing, working, action = card._wording.example(card.ladder)
    move = ["call"] if action is CALL else ["say ", *spoken(action)]
    spot = "For example, you have ", *hand, " and the bid is ", *spoken(facing)
    return [*spot, f". {working} So you ", *move, "."]
