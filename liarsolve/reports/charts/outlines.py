"""The outlines of letters, and of dice on the unit square with y running down."""

from functools import cache

from matplotlib.font_manager import FontProperties, findfont
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from liarsolve.reports.charts.marks import PIPS, Mark

FONT_SIZE = 100
BODY = BoxStyle.Round(pad=0.18)(0.18, 0.18, 0.64, 0.64, 1)


@cache
def font(bold: bool) -> FontProperties:
    """DejaVu Sans, which ships with Matplotlib, so that a layout is the same everywhere."""
    found = FontProperties(
        family="DejaVu Sans", weight="bold" if bold else "normal", size=FONT_SIZE
    )
    found.set_file(findfont(found))  # or else each new size would search all fonts again
    return found


@cache
def outline(mark: Mark) -> Path:
    """The pips or the letters on a face."""
    if isinstance(mark, int):
        pips = (Path.circle(place, 0.15 if mark == 1 else 0.1) for place in PIPS[mark])
        return Path.make_compound_path(*pips)
    letters = TextPath((0, 0), mark, size=1, prop=font(bold=True))
    box = letters.get_extents()
    scale = min(0.8 / box.width, 0.62 / box.height)
    centred = Affine2D().translate(*-box.get_points().mean(axis=0))
    return letters.transformed(centred.scale(scale, -scale).translate(0.5, 0.5))
