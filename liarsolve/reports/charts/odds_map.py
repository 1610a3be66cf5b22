"""The odds heat map: the chance of each bid, count by face."""

import math
from collections.abc import Iterator
from fractions import Fraction

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from liarsolve.errors import InputError
from liarsolve.game.bids import ENS, SUM, Bid
from liarsolve.game.ladder import is_sum_round
from liarsolve.game.notation import in_words
from liarsolve.game.rulings import rulings
from liarsolve.probability.exact import OddsTable
from liarsolve.reports.charts import frame
from liarsolve.reports.charts.canvas import SMALL, WIDTH, Canvas, Phrase, Segment
from liarsolve.reports.charts.captions import (
    cups_in_words,
    dice_count,
    game_name,
    rules_note,
    version_note,
)
from liarsolve.reports.charts.palette import MUTED
from liarsolve.reports.odds_table import OddsRow, caveats, odds_rows, terms
from liarsolve.reports.table import Table
from liarsolve.solutions.wording import percent

SHORT, MOST_COUNTS = 24, 60
SETTLED = Fraction(1, 1000)
LABELS, NARROWEST_CELL, ROW = 68.0, 36.0, 22.0
MOST_DICE = 12  # a larger hand is written as counts of its faces


def rows(odds: OddsTable) -> Table[OddsRow]:
    counts = _counts(odds)
    chances = {bid: chance for bid, chance in _chances(odds).items() if bid.count in counts}
    return odds_rows(odds._question, chances, odds._means)


def draw(odds: OddsTable, ax: Axes | None, title: str | None = None) -> Figure:
    chances = {row.bid: row.chance for row in rows(odds)}
    claims = sorted({(bid.zhai, bid.face) for bid in chances})
    counts = sorted({bid.count for bid in chances})
    width = max(WIDTH, LABELS + NARROWEST_CELL * len(claims))
    page, cell = Canvas(odds.rules, width, odds._question.dice), (width - LABELS) / len(claims)
    right = "exactly right" if odds.exactly else "true"
    own = f"{game_name(odds.rules)}: how likely is each bid to be {right}?"
    page.heading(own if title is None else title, _situation(odds, chances))
    for place, (zhai, face) in enumerate(claims):
        middle, name = LABELS + (place + 0.5) * cell, {ENS: "ens", SUM: "sum"}.get(face, face)
        page.write(middle, page.y + 9, [name], 11 if face <= ENS else 15, align="centre")
        if zhai:
            page.write(middle, page.y + 24, "zhai", SMALL, align="centre")
    page.y += 31 if claims[-1][0] else 22
    for place, count in enumerate(counts):
        label = f"exactly {count}" if odds.exactly else f"at least {count}"
        page.write(0, page.y + (place + 0.5) * ROW, label, 10)
    darkest = max(chances.values()) or 1
    for bid, chance in chances.items():
        x = LABELS + claims.index((bid.zhai, bid.face)) * cell
        y = page.y + counts.index(bid.count) * ROW
        colour = to_hex(colormaps["Blues"](0.02 + 0.5 * float(chance / darkest)))
        whole = Segment(1, colour, [[percent(chance, 1)], [percent(chance)]])
        page.bar(x, y, cell, ROW, [whole], 10 if cell > 50 else SMALL)
    page.y += len(counts) * ROW
    page.write(0, page.y + ROW / 2, "on average", 10, colour=MUTED)
    for place, (zhai, face) in enumerate(claims):
        mean, middle = f"{float(odds._means[face, zhai]):.2f}", LABELS + (place + 0.5) * cell
        page.write(middle, page.y + ROW / 2, mean, 10, align="centre", colour=MUTED)
    page.y += ROW
    return frame.end(page, _notes(odds, len(chances), len(claims) * len(counts)), ax)


def _situation(odds: OddsTable, chances: dict[Bid, Fraction]) -> Phrase:
    """What is known, and one cell read out."""
    rules, hand = odds.rules, odds.hand or ()
    said: list[str | int] = []
    if len(hand) > MOST_DICE:
        held = [part for face in sorted(set(hand)) for part in (f" {hand.count(face)}", face)]
        said += "You have", *held, ". "
    elif hand:
        said += "Your dice are ", *hand, ". "
    said.append(f"You cannot see {dice_count(sum(odds.others))}. ")
    if rules.wild is not None and not is_sum_round(rules, odds._question.dice):
        said += rules.wild, " is wild, and is counted in. "
    if any(bid.face == ENS for bid in chances):
        said.append("“Ens” means alike: so many of one face, whichever face it is. ")
    if rules.trappe:
        said += "A cup that runs ", 1, 2, 3, " and so on is a “trappe”, and counts one more than "
        said.append("its dice, of any face. ")
    if any(bid.zhai for bid in chances):
        said.append("In a “zhai” bid, wilds do not count. ")
    if odds.assume:
        said.append(f"The bidder is taken to have at least {odds.assume}. ")
    bid = min(chances, key=lambda bid: (bid.face <= ENS, abs(chances[bid] - Fraction(1, 2))))
    sense = "exactly" if odds.exactly else "at least"
    table_has = f"Example: the whole table has {sense} {in_words(rules, bid)}"
    return [*said, f"{table_has} {percent(chances[bid], 1)} of the time."]


def _notes(odds: OddsTable, shown: int, cells: int) -> Iterator[str]:
    question = odds._question
    ruled = rulings(odds.rules, question.dice)  # which the note on the rules has
    asked = [term for term in terms(question) if term not in ruled]
    if len(odds.others) > 1:
        yield f"The other players have {cups_in_words(odds.others)}."
    if asked:
        yield f"The question: {'; '.join(asked)}."
    yield "The odds are exact, and rounded here. The last row is the average count."
    if not odds.assume:
        yield "What the bids reveal is not counted."
    if shown < cells:
        yield "A blank is not a legal bid."
    if (step := _counts(odds).step) > 1:
        yield f"Most counts are left out: these go up in steps of {step}."
    elif shown < len(odds):
        yield "At the counts left out, every chance is within 0.1% of 0 or 100%."
    yield from caveats(question, odds)
    yield rules_note(odds.rules, question.dice)
    yield version_note()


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
