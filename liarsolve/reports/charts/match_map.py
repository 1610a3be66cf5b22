"""The opener's chance to win the match, for each pair of cups or of lives."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from liarsolve.game.notation import show_dice
from liarsolve.matches.match import Match
from liarsolve.matches.positions import Position
from liarsolve.reports.charts.canvas import Canvas, Segment
from liarsolve.reports.charts.captions import game_name, rules_note, version_note
from liarsolve.reports.charts.palette import MUTED, PALE
from liarsolve.reports.match_table import match_table
from liarsolve.reports.table import Table
from liarsolve.solutions.wording import percent, show_error

MOST_PANELS = 36
LABELS, ROW = 40.0, 26.0


def rows(match: Match) -> Table[Any]:
    table, shown = match_table(match), {at for panel in _panels(match).values() for at in panel}
    return replace(table, rows=[row for row in table if row.position in shown])


def draw(match: Match, ax: Axes | None) -> Figure:
    panels = _panels(match)
    shown = [at for panel in panels.values() for at in panel]
    held = {at: at.at_stake(match.rules) for at in shown}
    stake = "lives" if match.rules.lives else "dice"
    openers, seconds = (sorted({held[at][seat] for at in shown}) for seat in (0, 1))
    abreast = math.ceil(math.sqrt(len(panels)))
    cell = max(46, 380 / abreast / len(seconds))
    panel_width = LABELS + cell * len(seconds)
    page = Canvas(match.rules, abreast * (panel_width + 16) - 16)
    page.heading(
        [f"{game_name(match.rules)} {match.dice}: the opener's chance to win the match"],
        f"Rows are the opener's {stake}, and columns the next player's. Blue means that the "
        "opener is better placed than the average player, and orange worse."
        + " The aim is to lose one's dice."
        * (match.rules.drops == "winners"),
    )
    for number, (name, panel) in enumerate(panels.items()):
        left, top = number % abreast * (panel_width + 16), page.y
        if len(panels) > 1:
            page.write(left + LABELS, top + 6, name, 9, bold=True)
            top += 14
        page.write(left, top + 8, stake, 8, colour=MUTED)
        for place, cup in enumerate(seconds):
            page.write(left + LABELS + (place + 0.5) * cell, top + 8, str(cup), 9, align="centre")
        for place, cup in enumerate(openers):
            page.write(
                left + LABELS - 10, top + 18 + (place + 0.5) * ROW, str(cup), 9, align="right"
            )
        page.box(left + LABELS, top + 18, cell * len(seconds), ROW * len(openers), PALE)
        for at in panel:
            chances = match.chances(at)
            x, y = (
                left + LABELS + seconds.index(held[at][1]) * cell,
                top + 18 + openers.index(held[at][0]) * ROW,
            )
            whole = Segment(1, _colour(chances), [[percent(chances[0], 1)]])
            page.bar(x, y, cell, ROW, [whole], 9.5)
        if (number + 1) % abreast == 0 or number + 1 == len(panels):
            page.y = top + 26 + ROW * len(openers)

    gain = show_error(100 * max(max(match.figures(at).gains) for at in shown))
    notes = [f"No player can add more than {gain} percentage points by deviating."]
    if len(match.dice) == 2:
        notes.append("Each true chance is that close to the one shown, before rounding.")
    else:
        notes.append("With more than two players, another equilibrium may have other chances.")
    if any(len(panel) < len(openers) * len(seconds) for panel in panels.values()):
        notes.append("A blank is a position that this match never comes to.")
    if len(shown) < len(match.positions):
        notes.append(f"Shown: {len(shown)} of {len(match.positions)} positions; export lists all.")
    rules = rules_note(match.rules, match.dice, match=True)
    page.footer([" ".join(notes), f"{rules} {version_note(match.version)}"])
    return page.finish(ax)


def _panels(match: Match) -> dict[str, list[Position]]:
    """The positions that differ only in what the first two have to lose, fullest tables first."""
    panels = defaultdict(list)
    behind = {at: at.at_stake(match.rules)[2:] for at in match.positions}
    for at in sorted(behind, key=lambda at: (at.palifico, -len(at), [-n for n in behind[at]])):
        if match.rules.lives:
            rest = f", then lives {show_dice(behind[at])}" * (len(at) > 2)
            panels[show_dice(at) + rest].append(at)
        elif not at.had_palifico:
            rest = f"then {show_dice(at[2:])} in the other cup{'s' * (len(at) > 3)}"
            panels[(rest if at[2:] else "two players") + ", palifico" * at.palifico].append(at)
    return dict(list(panels.items())[:MOST_PANELS]) or {"": [match.dice]}


def _colour(chances: tuple[float, ...]) -> str:
    even = sum(chances) / len(chances)
    lead = (chances[0] - even) / (1 - even if chances[0] > even else even)
    return to_hex(colormaps["Blues" if lead > 0 else "Oranges"](0.03 + 0.8 * abs(lead)))
