"""The opener's chance to win the match, for each pair of cups or of lives."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.game.notation import show_dice
from liarsolve.matches.figures import Figures
from liarsolve.matches.positions import Position
from liarsolve.reports.charts import frame
from liarsolve.reports.charts.canvas import WIDTH, Canvas, Segment
from liarsolve.reports.charts.captions import dice_count, game_name, rules_note, version_note
from liarsolve.reports.charts.palette import BETTER, FAINT, TOO_CLOSE, WHITE, WORSE, tint
from liarsolve.reports.match_table import match_table
from liarsolve.reports.table import Table
from liarsolve.solutions.wording import percent, show_error

if TYPE_CHECKING:
    from liarsolve.matches.match import Match

MOST_PANELS = 36
LABELS, GAP, ROW, NARROWEST_CELL = 48.0, 14.0, 26.0, 38.0


def rows(match: "Match") -> Table[Any]:
    table, shown = match_table(match), {at for panel in _panels(match).values() for at in panel}
    return replace(table, rows=[row for row in table if row.position in shown])


def draw(match: "Match", ax: Axes | None, title: str | None = None) -> Figure:
    panels = _panels(match)
    shown = [at for panel in panels.values() for at in panel]
    counts = sorted({held for at in shown for held in at.at_stake(match.rules)[:2]})
    narrowest = LABELS + NARROWEST_CELL * len(counts)
    abreast = 2 if len(panels) > 1 and 2 * narrowest + GAP <= WIDTH else 1
    page = Canvas(match.rules, max(WIDTH, narrowest))
    own = f"{game_name(match.rules)} {match.dice}: who is ahead in the match?"
    page.heading(own if title is None else title, _key(match))
    verdicts = "the opener is ahead", "the opener is behind", "too close to tell"
    colours = tint(BETTER, 0.45), tint(WORSE, 0.45), TOO_CLOSE
    page.legend((colour, [name]) for colour, name in zip(colours, verdicts, strict=True))
    width, top = (page.width + GAP) / abreast - GAP, page.y
    for number, (name, panel) in enumerate(panels.items()):
        left = number % abreast * (width + GAP)
        top = page.y if number % abreast == 0 else top
        page.y = top
        if len(panels) > 1:
            page.write(left, top + 8, name.capitalize(), 10, bold=True)
            chances = match.chances(panel[0])
            page.write(left, top + 21, f"A fair share is {percent(_fair(chances), 1)}", 9)
            page.y += 29
        _panel(page, match, panel, counts, left, width)
    return frame.end(page, _notes(match, shown, len(panels) * len(counts) ** 2), ax)


def colour_of(figures: Figures) -> str:
    """One neutral colour for all that the bounds, or the rounding, cannot tell from a fair share.

    With more than two players there are no bounds, and the margin is what a deviation could gain.
    """
    chance, fair, gain = figures.chances[0], _fair(figures.chances), max(figures.gains)
    low, high = figures.bounds or (chance - gain, chance + gain)
    if low <= fair <= high or percent(chance, 1) == percent(fair, 1):
        return TOO_CLOSE
    if chance > fair:
        return tint(BETTER, 0.2 + 0.4 * (chance - fair) / (1 - fair))
    return tint(WORSE, 0.2 + 0.4 * (fair - chance) / fair)


def _fair(chances: Sequence[float]) -> float:
    return sum(chances) / len(chances)


def _key(match: "Match") -> str:
    stake = "lives" if match.rules.lives else "dice"
    key = (
        "Each cell is the chance to win the whole match for whoever opens the next round, by the "
        f"{stake} that are left."
    )
    if match.rules.drops == "winners":
        key += " The aim is to lose your dice, so fewer is better. All win but the last one left."
    return key


def _panel(
    page: Canvas,
    match: "Match",
    panel: list[Position],
    counts: list[int],
    left: float,
    width: float,
) -> None:
    cell, top = (width - LABELS) / len(counts), page.y + 30
    page.write(left, top - 22, "Opener", 9.5, bold=True)
    page.write(left, top - 9, "has", 9.5, bold=True)
    middle = left + (LABELS + width) / 2
    page.write(middle, top - 22, "Next player has", 9.5, align="centre", bold=True)
    for place, count in enumerate(counts):
        lives = "1 life" if count == 1 else f"{count} lives"
        name = lives if match.rules.lives else dice_count(count)
        page.write(left + LABELS + (place + 0.5) * cell, top - 9, name, 9.5, align="centre")
        page.write(left, top + (place + 0.5) * ROW, name, 9.5)
    page.box(left + LABELS, top, cell * len(counts), ROW * len(counts), WHITE, FAINT)
    for at in panel:
        down, across = map(counts.index, at.at_stake(match.rules)[:2])
        figures = match.figures(at)
        whole = Segment(1, colour_of(figures), [[percent(figures.chances[0], 1)]])
        size = 11 if cell > 55 else 9
        page.bar(left + LABELS + across * cell, top + down * ROW, cell, ROW, [whole], size)
    page.y = top + ROW * len(counts) + 10


def _notes(match: "Match", shown: list[Position], cells: int) -> Iterator[str]:
    gain = show_error(100 * max(max(match.figures(at).gains) for at in shown))
    yield f"By playing otherwise, nobody can win over {gain} more matches in 100."
    if len(match.dice) == 2:
        yield "Each true chance is that close to the one shown, before rounding."
    else:
        yield "With more than two players, other good strategies may give other chances."
    if len(shown) < cells:
        yield "A blank is a position that this match never comes to."
    if len(shown) < len(match.positions):
        yield f"Shown: {len(shown)} of {len(match.positions)} positions; export lists all."
    yield rules_note(match.rules, match.dice, match=True)
    yield version_note(match.version)


def _panels(match: "Match") -> dict[str, list[Position]]:
    """The positions that differ only in what the first two have to lose, fullest tables first."""
    panels = defaultdict(list)
    behind = {at: at.at_stake(match.rules)[2:] for at in match.positions}
    for at in sorted(behind, key=lambda at: (at.palifico, -len(at), [-n for n in behind[at]])):
        if match.rules.lives or not at.had_palifico:
            panels[_panel_name(at, behind[at], bool(match.rules.lives))].append(at)
    return dict(list(panels.items())[:MOST_PANELS]) or {"": [match.dice]}


def _panel_name(at: Position, behind: Sequence[int], lives: bool) -> str:
    others = ", ".join(map(str, behind))
    if lives:
        return f"{show_dice(at)}, other lives: {others}" if behind else show_dice(at)
    if len(behind) > 1:
        name = f"the others have {others} dice"
    else:
        name = f"third player has {dice_count(behind[0])}" if behind else "two players left"
    return f"{name}, palifico" if at.palifico else name
