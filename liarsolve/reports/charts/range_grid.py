"""The range grid: what each hand says at one history."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.game.bids import CALL, Action, Bid
from liarsolve.game.hands import Hand
from liarsolve.game.notation import HistoryLike
from liarsolve.reports.charts import frame
from liarsolve.reports.charts.canvas import SMALL, WIDTH, Canvas, Phrase, Segment, spoken, width_of
from liarsolve.reports.charts.captions import ONE_EQUILIBRIUM, solution_note
from liarsolve.reports.charts.palette import FAINT, INK, MUTED, PALE, distinct_colours
from liarsolve.reports.hand_kinds import RARE, bands, holding
from liarsolve.reports.strategy_table import StrategyRow
from liarsolve.reports.table import Table
from liarsolve.solutions.spot import Spot
from liarsolve.solutions.wording import percent

if TYPE_CHECKING:
    from liarsolve.solutions.solution import Solution

GUTTER, GAP, BAR = 27.0, 7.5, 16.0
SMALLEST_DIE, LARGEST_DIE, WIDEST_CELL = 14.0, 18.0, 110.0
MOST_DICE = 8  # a larger hand is written as counts of its faces
STRAYED = f"{frame.STRAYED} For an answer that fits these very bids, run “liarsolve advise”."


def rows(solution: "Solution", history: HistoryLike = ()) -> Table[StrategyRow]:
    spot = solution._profile.spot(history)
    table = solution.table(history=spot.history, depth=0)
    if spot.chance:
        return table
    every_hand = [
        StrategyRow(spot.history, spot.seat, hand, action, share, None, 0.0, "off path")
        for place, hand in enumerate(spot.hands)
        for action, share in _play(spot, place).items()
    ]
    return replace(table, rows=every_hand, notes=(STRAYED, solution_note(solution)))


def draw(
    solution: "Solution", ax: Axes | None, history: HistoryLike = (), title: str | None = None
) -> Figure:
    spot = solution._profile.spot(history)
    ladder, overall, arrivals = spot.profile.ladder, _overall(spot), _arrivals(spot)
    colours = distinct_colours(overall)
    question: Phrase = ["what do I open with?"]
    if spot.last:
        question = ["what do I say to ", *spoken(spot.last), "?"]
    shown = [bid for bid in (*spot.history[::-1], *colours) if isinstance(bid, Bid)]
    key = (
        "Find your dice, and say what is in the bar under them. If it is split, choose a colour "
        "at random, a wider one more often."
    )
    if min(arrivals) < RARE:
        key += " Faded hands would not have made your earlier bids."
    story = frame.story(ladder, spot.history, spot.seat) if spot.history else ()
    page = frame.begin(solution, title, question, frame.setting(ladder, shown), key, story=story)
    if not spot.chance:
        page.paragraphs([STRAYED], 10, INK)
        page.y += 4
    page.legend(_legend(overall, colours, with_shares=bool(spot.chance)))

    groups = bands(ladder.rules, spot.hands)
    one_die = len(spot.hands[0]) == 1
    blocks = [hands for band in groups for hands in band.blocks.values()]
    most = len(spot.hands) if one_die else max(map(len, blocks))
    ems = max(_width_in_dice(hand) for hand in spot.hands)
    abreast = max(1, min(most, int((WIDTH - GUTTER) / max(ems * SMALLEST_DIE + GAP, 56))))
    cell = min((WIDTH - GUTTER) / abreast, max(WIDEST_CELL, ems * SMALLEST_DIE + GAP))
    die = min(LARGEST_DIE, (cell - GAP) / ems)
    pitch, places = die + BAR + 6, {hand: place for place, hand in enumerate(spot.hands)}
    for band in groups:
        kind = holding(ladder, next(iter(band.blocks.values()))[0])
        if not one_die:
            _band_heading(page, frame.kind_in_words(kind), wilds=not kind.trappe and kind.held > 1)
        for face, hands in [(0, list(spot.hands))] if one_die else band.blocks.items():
            if not (one_die or kind.trappe) and kind.held > 1:
                page.die(0, page.y + 6, 20, face)
            for number, hand in enumerate(hands):
                down, across = divmod(number, abreast)
                x, y, place = GUTTER + across * cell, page.y + down * pitch, places[hand]
                _dice(page, x, y, die, hand, faint=arrivals[place] < RARE)
                _bar(page, x, y + die + 1, cell - GAP, _play(spot, place), arrivals[place], colours)
            page.y += math.ceil(len(hands) / abreast) * pitch + 3
    return frame.end(page, [*_notes(spot), ONE_EQUILIBRIUM, solution_note(solution)], ax)


def _play(spot: Spot, place: int) -> dict[Action, float]:
    return {action: float(row[place]) for action, row in spot.policy.items() if row[place]}


def _arrivals(spot: Spot) -> list[float]:
    """By hand: how often it bids as its seat has, beside the likeliest.

    Once anyone has strayed, no hand is ruled out.
    """
    width = len(spot.hands)
    if not spot.chance:
        return [1.0] * width
    often = spot.reach[spot.seat, :width] / spot.profile.game.priors[spot.seat, :width]
    return [float(share) for share in often / often.max()]


def _overall(spot: Spot) -> dict[Action, float]:
    """How often each action is taken by the hands that come here, or after a stray by all."""
    held = spot.reach if spot.chance else spot.profile.game.priors
    weights = held[spot.seat, : len(spot.hands)]
    taken = {action: float(chances @ weights) for action, chances in spot.policy.items()}
    return {action: part / float(weights.sum()) for action, part in taken.items() if part}


def _legend(
    overall: Mapping[Action, float], colours: Mapping[Action, str], with_shares: bool
) -> Iterator[tuple[str, Phrase]]:
    named = [(colour, spoken(action), overall[action]) for action, colour in colours.items()]
    if rest := sum(part for action, part in overall.items() if action not in colours):
        named.append((FAINT, ["other bids"], rest))
    for colour, name, share in sorted(named, key=lambda entry: -entry[2]):
        if name == spoken(CALL):
            name = ["call “liar”"]
        yield colour, [*name, f" {percent(share)}"] if with_shares else name


def _band_heading(page: Canvas, name: str, wilds: bool) -> None:
    page.box(0, page.y + 1, page.width, 0, FAINT, FAINT)
    page.write(0, page.y + 11, name, 11, bold=True)
    if wilds and page.wild:
        left = width_of([name], 11, bold=True)
        page.write(left, page.y + 11.4, ["  counting each ", page.wild], 10, colour=MUTED)
    page.y += 22


def _counts(hand: Hand) -> Phrase:
    return [part for face in sorted(set(hand)) for part in (f" {hand.count(face)}", face)]


def _width_in_dice(hand: Hand) -> float:
    return width_of(_counts(hand), 1 / 1.15) if len(hand) > MOST_DICE else len(hand)


def _dice(page: Canvas, x: float, y: float, pitch: float, hand: Hand, faint: bool) -> None:
    if len(hand) > MOST_DICE:
        page.write(x, y + pitch / 2, _counts(hand), pitch / 1.15)
        return
    for place, face in enumerate(hand):
        page.die(x + place * pitch, y, 0.95 * pitch, face, faint=faint)


def _bar(
    page: Canvas,
    x: float,
    y: float,
    width: float,
    play: Mapping[Action, float],
    arrivals: float,
    colours: Mapping[Action, str],
) -> None:
    page.box(x, y, width, BAR, PALE)
    if arrivals < RARE:
        word = "rarely" if arrivals else "never"
        page.write(x + width / 2, y + BAR / 2, word, SMALL, align="centre", colour=MUTED)
        return
    likeliest_first = sorted(play, key=lambda action: -play[action])
    parts = [Segment(play[a], colours.get(a, FAINT), [spoken(a)]) for a in likeliest_first]
    page.bar(x, y, width, BAR, parts, 10)


def _notes(spot: Spot) -> Iterator[str]:
    if len(spot.hands[0]) > 1:
        yield "A hand that has two faces equally often is listed under the higher."
    if spot.chance:
        yield "The percentages say how often each move is made, over all hands."
    if spot.chance and spot.history:
        yield f"{percent(spot.chance, 2)} of rounds begin this way."
    if 0 < spot.chance < 1e-3:
        yield "That is so rare that the play here may be rough."
