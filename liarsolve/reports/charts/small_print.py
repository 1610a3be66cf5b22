"""What the three charts of a summary share."""

from liarsolve.reports.charts.canvas import Canvas
from liarsolve.reports.charts.captions import round_name, solution_note
from liarsolve.reports.summary import Summary

WIDTH = 500.0  # at 800 pixels, a point is then a pixel and a half
CHANGES = "#b34700"


def begin(told: Summary, title: str, key: str) -> Canvas:
    """A page with its heading, and how to read it."""
    page = Canvas(told.solution.rules, WIDTH, told.solution.dice)
    page.heading([f"{round_name(told.solution)}: {title}"])
    page.y -= 5
    page.paragraphs([key], 10)
    page.y += 8
    return page


def notes(told: Summary, compared: str, *, proved: bool = False) -> list[str]:
    """How far the figures can be trusted. `compared` says how other seeds are shown."""
    if told.others:
        seeds = f"Compared over {len(told.others) + 1} seeds. {compared}"
    elif proved:
        seeds = "The bounds hold in every equilibrium, but the split of a bar may not."
    else:
        seeds = "This is one equilibrium, and another seed may give another: compare seeds first."
    return [seeds, solution_note(told.solution)]


def end(page: Canvas, lines: tuple[str, ...]) -> None:
    page.y += 8
    page.paragraphs(lines, 8.5)
