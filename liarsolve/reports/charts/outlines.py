"""The shapes of letters, and of dice on the unit square with y running down."""

from functools import cache, lru_cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D

from liarsolve.errors import InputError, quote
from liarsolve.reports.charts.palette import PIPS, Mark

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


@lru_cache(maxsize=4096)
def font_for(text: str, bold: bool) -> FontProperties:
    """`font`, and behind it installed fonts for what it lacks, such as a title in Chinese."""
    missing = _lacking(findfont(font(bold)), set(text))
    families: list[str] = []
    if not missing:
        return font(bold)
    for entry in sorted(fontManager.ttflist, key=lambda entry: entry.name):
        # Matplotlib's Last Resort font has a box for every character.
        if "Last Resort" not in entry.name and (left := _lacking(entry.fname, missing)) != missing:
            missing, families = left, [*families, entry.name]
        if not missing:
            weight = font(bold).get_weight()
            return FontProperties(family=["DejaVu Sans", *families], weight=weight, size=FONT_SIZE)
    raise InputError(
        f"No font that Matplotlib knows of can draw {quote(''.join(sorted(missing)))}. Install one "
        "that can, such as Noto Sans CJK for Chinese, and delete Matplotlib's cache of fonts."
    )


def _lacking(file: str, letters: set[str]) -> set[str]:
    try:
        face = get_font(file)
    except (OSError, RuntimeError):  # removed since Matplotlib listed it
        return letters
    return {letter for letter in letters if not face.get_char_index(ord(letter))}


@lru_cache(maxsize=4096)
def text_width(text: str, bold: bool) -> float:
    """In units of the font's size."""
    chosen = font_for(text, bold)
    with_bars, bars = (
        text_to_path.get_text_width_height_descent(f"|{inner}|", chosen, ismath=False)[0]
        for inner in (text, "")  # the bars make spaces at the ends count
    )
    return float(with_bars - bars) / FONT_SIZE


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
