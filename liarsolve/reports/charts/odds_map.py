"""The odds heat map: the chance of each bid, count by face."""

import math
from fractions import Fraction

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from liarsolve.errors import InputError
from liarsolve.game.bids import ENS, SUM, Bid
from liarsolve.probability.exact import OddsTable
from liarsolve.reports.charts.canvas import Canvas, Phrase, Segment
from liarsolve.reports.charts.captions import game_name, rules_note, version_note
from liarsolve.reports.charts.palette import MUTED
from liarsolve.reports.odds_table import OddsRow, caveats, odds_rows, terms
from liarsolve.reports.table import Table
from liarsolve.solutions.wording import percent

SHORT, MOST_COUNTS = 24, 60
SETTLED = Fraction(1, 1000)
LABELS, ROW = 52.0, 20.0


def rows(odds: OddsTable) -> Table[OddsRow]:
    counts = _counts(odds)
    chances = {bid: chance for bid, chance in _chances(odds).items() if bid.count in counts}
    return odds_rows(odds._question, chances, odds._means)


def draw(odds: OddsTable, ax: Axes | None) -> Figure:
    table = [(row.bid, row.chance) for row in rows(odds)]
    claims = sorted({(bid.zhai, bid.face) for bid, _ in table})
    counts = sorted({bid.count for bid, _ in table})
    question, cups = odds._question, odds._question.dice
    cell = max(50, 380 / len(claims))
    page = Canvas(odds.rules, LABELS + cell * len(claims), cups)
    unseen = ", ".join(map(str, odds.others)) or "none"
    right = "exactly right" if odds.exactly else "true"
    title = f"{game_name(odds.rules)}: the chance that a bid is {right}"
    reveal = "" if odds.assume else " What the bids reveal is not counted."
    page.heading([title], "; ".join([f"Unseen dice: {unseen}", *terms(question)]) + f".{reveal}")
    if odds.hand:
        held = [p for f in sorted(set(odds.hand)) for p in (f" {odds.hand.count(f)}", f)]
        page.write(0, page.y + 5, ["Holding ", *(odds.hand if len(odds.hand) < 13 else held)], 12)
        page.y += 20
    page.write(0, page.y + 9, "exactly" if odds.exactly else "at least", 9, colour=MUTED)
    for place, (zhai, face) in enumerate(claims):
        name: Phrase = [{ENS: "ens", SUM: "sum"}.get(face, face), *[" zhai"] * zhai]
        size = 10 if zhai or face <= ENS else 13
        page.write(LABELS + (place + 0.5) * cell, page.y + 9, name, size, align="centre")
    page.y += 22
    for place, count in enumerate(counts):
        page.write(LABELS - 12, page.y + (place + 0.5) * ROW, str(count), 10, align="right")
    darkest = max(chance for _, chance in table) or 1
    for bid, chance in table:
        x = LABELS + claims.index((bid.zhai, bid.face)) * cell
        y = page.y + counts.index(bid.count) * ROW
        colour = to_hex(colormaps["Blues"](0.04 + 0.86 * float(chance / darkest)))
        page.bar(x, y, cell, ROW, [Segment(1, colour, [[percent(chance, 1)]])], 9)
    page.y += len(counts) * ROW
    page.write(0, page.y + ROW / 2, "expected", 9, colour=MUTED)
    for place, (zhai, face) in enumerate(claims):
        mean = f"{float(odds._means[face, zhai]):.2f}"
        page.write(LABELS + (place + 0.5) * cell, page.y + ROW / 2, mean, 9, align="centre")
    page.y += ROW
    gaps = len(table) < len(claims) * len(counts)
    notes = ["The odds are exact, and rounded here.", *["A blank is not a legal bid."] * gaps]
    if (step := _counts(odds).step) > 1:
        notes.append(f"Most counts are left out: these go up in steps of {step}.")
    elif len(table) < len(odds):
        notes.append("At the counts left out, every chance is within 0.1% of 0 or 100%.")
    notes += caveats(question, odds)
    page.footer([" ".join(notes), f"{rules_note(odds.rules, cups)} {version_note()}"])
    return page.finish(ax)


def _chances(odds: OddsTable) -> dict[Bid, Fraction]:
    return {bid: chance for bid, chance in odds.items() if isinstance(bid, Bid)}


def _counts(odds: OddsTable) -> range:
    """The counts to show. A long table keeps those that are in doubt, and in steps if need be."""
    chances = _chances(odds)
    if not chances:
        raise InputError(f"No raise is left after {odds.after}, so there is nothing to chart.")
    counts = {bid.count for bid in chances}
    low, high = min(counts), max(counts)
    unsure = [bid.count for bid, chance in chances.items() if SETTLED < chance < 1 - SETTLED]
    if unsure and len(counts) > SHORT:
        low, high = max(min(unsure) - 1, low), min(max(unsure) + 1, high)
    return range(low, high + 1, math.ceil((high + 1 - low) / MOST_COUNTS))
