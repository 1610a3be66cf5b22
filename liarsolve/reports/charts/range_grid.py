"""The range grid: every hand at one history, split by action."""

import math
from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.game.bids import Action
from liarsolve.game.hands import Hand, is_staircase
from liarsolve.game.notation import HistoryLike, face_in_words
from liarsolve.reports.charts.canvas import Canvas, Phrase, Segment, spoken, spoken_history
from liarsolve.reports.charts.captions import round_name, seat_name, seed_note, solution_note
from liarsolve.reports.charts.hand_groups import bands
from liarsolve.reports.charts.palette import FAINT, INK, MUTED, PALE, WHITE, distinct_colours
from liarsolve.reports.charts.ranges import RARE, arrivals, frequencies, standing
from liarsolve.reports.strategy_table import StrategyRow
from liarsolve.reports.table import Table
from liarsolve.solutions.solution import Solution, profile_of
from liarsolve.solutions.wording import percent

DIE, BAR, GAP, LABELS = 10.0, 11.0, 9.0, 50.0
MOST_DICE = 8  # a larger hand is written as counts of its faces


def rows(solution: Solution, history: HistoryLike = ()) -> Table[StrategyRow]:
    return solution.table(history=history, depth=0)


def draw(solution: Solution, ax: Axes | None, history: HistoryLike = ()) -> Figure:
    spot, rules = profile_of(solution).spot(history), solution.rules
    groups, overall = bands(rules, spot.hands), frequencies(spot)
    colours, arrived = distinct_colours(overall), arrivals(spot)
    faces = sorted({face for band in groups for face in band.blocks})
    abreast = max(1, min(round(math.sqrt(len(spot.hands)) / len(faces) + 0.2), 16 // len(faces)))
    cup = len(spot.hands[0])
    cell = max(52, (DIE + 1) * (cup if cup <= MOST_DICE else 3 * rules.sides) + 4)
    cell = max(cell, 380 / len(faces) / abreast)
    block = abreast * cell + GAP
    page = Canvas(rules, LABELS + len(faces) * block - GAP, solution.dice)

    after = [" after ", *spoken_history(spot.history)] if spot.history else []
    page.heading([f"{round_name(solution)}: {seat_name(spot.seat)}", *after], standing(spot))
    legend = [(c, [*spoken(a), f"  {percent(overall[a])}"]) for a, c in colours.items()]
    if rest := sum(part for action, part in overall.items() if action not in colours):
        legend.append((FAINT, [f"other bids  {percent(rest)}"]))
    page.legend(legend)
    for column, face in enumerate(faces if cup > 1 else ()):
        label: Phrase = [
            f"Mostly {face_in_words(rules, face)} " if abreast > 1 else "Mostly ",
            face,
        ]
        page.write(LABELS + column * block, page.y + 8, label, 9, bold=True)
    page.y += 18 if cup > 1 else 0

    index, pitch = {hand: i for i, hand in enumerate(spot.hands)}, DIE + BAR + 7
    for band in groups:
        page.box(0, page.y, page.width, 0, FAINT, FAINT)
        page.write(0, page.y + 16, band.label, 9, bold=True)
        for face, hands in band.blocks.items():
            # A trappe has no best face, so it stands next to its label.
            left = LABELS + block * (0 if band.label == "trappe" else faces.index(face))
            for place, hand in enumerate(hands):
                i, (down, across) = index[hand], divmod(place, abreast)
                play = {action: float(chances[i]) for action, chances in spot.policy.items()}
                weight = float(arrived[i] / (arrived.max() or 1))
                corner = left + across * cell, page.y + 6 + down * pitch
                _cell(page, *corner, cell - 5, hand, play, weight, colours)
        page.y += math.ceil(max(map(len, band.blocks.values())) / abreast) * pitch + 7

    key = ["Each bar splits a hand's play by action."]
    if cup > 1:
        key.append("Hands are grouped by the face that they hold most, and how many that counts.")
    if page.wild:
        key.append("Dark dice are wild.")
    if any(is_staircase(rules, hand) for hand in spot.hands):
        key.append("The framed hand is a trappe.")
    if len(spot.history) >= len(solution.dice):
        key.append("The lower a bar, the less often that hand bids this way.")
        key.append(f"Grey hands never do, or under {RARE:.0%} as often as the likeliest.")
    page.footer([" ".join(key), seed_note(solution), solution_note(solution)])
    return page.finish(ax)


def _cell(
    page: Canvas,
    x: float,
    y: float,
    width: float,
    hand: Hand,
    play: Mapping[Action, float],
    weight: float,
    colours: Mapping[Action, str],
) -> None:
    if is_staircase(page.rules, hand):
        page.box(x - 2.5, y - 2.5, width + 5, DIE + BAR + 6.5, INK)
        page.box(x - 1.3, y - 1.3, width + 2.6, DIE + BAR + 4.1, WHITE)
    if len(hand) > MOST_DICE:
        counts = [part for f in sorted(set(hand)) for part in (f" {hand.count(f)}", f)]
        page.write(x, y + DIE / 2, counts, DIE / 1.15)
    else:
        for place, face in enumerate(hand):
            page.die(x + place * (DIE + 1), y, DIE, face, faint=weight < RARE)
    top = y + DIE + 1.5
    page.box(x, top, width, BAR, PALE)
    if weight < RARE:
        word = "rarely" if weight else "never"
        page.write(x + width / 2, top + BAR / 2, word, 6.5, align="centre", colour=MUTED)
        return
    pips = page.rules.labels == "pips"  # at this size, a numeral reads better than pips
    parts = [
        Segment(share, colours.get(action, FAINT), [[str(action)] if pips else spoken(action)])
        for action, share in play.items()
        if share
    ]
    height = BAR * (0.3 + 0.7 * weight)
    page.bar(x, top + BAR - height, width, height, parts, 6)
