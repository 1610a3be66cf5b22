"""A page to lay out boxes, words and dice on, in points from the top left.

Everything scales with the axes, so a chart keeps its layout inside someone else's figure.
"""

import io
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any, Literal, NamedTuple, TypeAlias

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from liarsolve.files import atomic_write
from liarsolve.game import Rules
from liarsolve.game.bids import ENS, Action, Bid, bid_flag
from liarsolve.game.ladder import is_sum_round
from liarsolve.reports.charts.outlines import BODY, font_for, outline, text_width
from liarsolve.reports.charts.palette import FAINT, INK, MUTED, WHITE, ink_on, mark

MARGIN = 20.0
WIDTH = 500.0  # with the margins, a point is then 1.3 pixels in a blog's column of 700
SMALL = 8.5  # the least size of text that can be read there
DPI = 150
PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}

Phrase: TypeAlias = Sequence[str | int]
"""Words and dice in a line. An integer is drawn as that face."""


class Segment(NamedTuple):
    """A part of a bar, with its labels from the fullest to the shortest."""

    share: float
    colour: str
    labels: Sequence[Phrase]


class Chart(Figure):
    """A figure that a notebook shows although pyplot does not know of it."""

    def savefig(self, fname: Any, **options: Any) -> None:
        """As for any figure, but a failure leaves an older file whole."""
        named = isinstance(fname, str | os.PathLike)
        if named and (form := options.get("format") or os.path.splitext(fname)[1][1:]):
            with atomic_write(fname, "wb") as file:
                super().savefig(file, **options | {"format": form})
        else:
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=100)
        return picture.getvalue()


class _ScaledText(Text):
    points = 10.0

    def draw(self, renderer: RendererBase) -> None:
        (left, _), (right, _) = self.get_transform().transform([(0, 0), (72, 0)])
        pixels = self.points * (right - left) / 72
        # A raster rounds a font to whole pixels, which would push a line of tiny text off the page.
        if isinstance(renderer, RendererAgg) and pixels > 1 and round(pixels) > 1.05 * pixels:
            pixels = int(pixels)
        self.set_fontsize(pixels / renderer.points_to_pixels(1))
        super().draw(renderer)


def spoken(action: Action) -> Phrase:
    """An action, with a die for its face."""
    if isinstance(action, Bid) and action.face > ENS:
        return [str(action.count), action.face, *filter(None, [bid_flag(action)])]
    return [str(action)]


def width_of(phrase: Phrase, size: float, bold: bool = False) -> float:
    return size * sum(1.35 if isinstance(p, int) else text_width(p, bold) for p in phrase)


class Canvas:
    """`width` lies between the margins. `y` is where the next thing goes."""

    def __init__(self, rules: Rules, width: float, dice: tuple[int, ...] = ()) -> None:
        self.rules, self.width, self.y = rules, width, 0.0
        self.wild = None if is_sum_round(rules, dice) else rules.wild
        self._boxes: list[tuple[list[tuple[float, float]], str, str]] = []
        self._bodies: dict[tuple[str, str], list[Path]] = defaultdict(list)
        self._marks: dict[tuple[str, str], list[Path]] = defaultdict(list)
        self._texts: list[Text] = []

    def box(
        self, x: float, y: float, width: float, height: float, fill: str, edge: str = "none"
    ) -> None:
        right, bottom = x + width, y + height
        self._boxes.append(([(x, y), (right, y), (right, bottom), (x, bottom)], fill, edge))

    def die(self, x: float, y: float, size: float, face: int, *, faint: bool = False) -> None:
        """A die with its top left corner here. The wild face is dark."""
        ink = FAINT if faint else INK
        body, pips = (ink, WHITE) if face == self.wild else (WHITE, ink)
        place = Affine2D().scale(size).translate(x, y)
        self._bodies[body, ink].append(BODY.transformed(place))
        self._marks[pips, "none"].append(outline(mark(self.rules, face)).transformed(place))

    def write(
        self,
        x: float,
        y: float,
        phrase: Phrase,
        size: float,
        *,
        align: Literal["left", "centre", "right"] = "left",
        colour: str = INK,
        bold: bool = False,
    ) -> None:
        """One line, whose middle is at height `y`."""
        parts = _joined(phrase)
        x -= width_of(parts, size, bold) * {"left": 0, "centre": 0.5, "right": 1}[align]
        if any(isinstance(part, int) for part in parts):
            # A long run of letters is not as wide at every resolution, and would miss its die.
            parts = list(_pieces(parts))
        for part in parts:
            if isinstance(part, int):
                self.die(x + 0.14 * size, y - 0.575 * size, 1.15 * size, part)
            elif part.strip():
                style = {"color": colour, "fontproperties": font_for(part, bold), **PLAIN_TEXT}
                text = _ScaledText(x, y + 0.36 * size, part, **style)
                text.set_fontsize(size)
                text.points = size
                self._texts.append(text)
            x += width_of([part], size, bold)

    def heading(self, title: Phrase, *lines: Phrase, story: Phrase = ()) -> None:
        """A title, which shrinks a little before it wraps, and how to read the chart."""
        fitting = 0.96 * self.width / (width_of(_joined(title), 1, bold=True) or 1)
        size = min(15, max(12, fitting))
        for line in wrap(title, 0.98 * self.width / size, bold=True):
            self.write(0, self.y + 8, line, size, bold=True)
            self.y += 22
        if story:
            self.paragraphs([story], 12.5, INK)
            self.y += 5
        self.paragraphs(lines, 10, INK)
        self.y += 6

    def paragraphs(self, texts: Iterable[Phrase], size: float, colour: str = MUTED) -> None:
        """Each is wrapped to the page, and may have dice among its words."""
        for text in texts:
            for line in wrap(text, 0.98 * self.width / size):
                self.write(0, self.y + 0.6 * size, line, size, colour=colour)
                self.y += 1.35 * size

    def legend(self, entries: Iterable[tuple[str, Phrase]]) -> None:
        x, size = 0.0, 10
        for colour, phrase in entries:
            needed = 1.6 * size + width_of(phrase, size)
            if x + needed > self.width:
                x, self.y = 0, self.y + 1.7 * size
            self.box(x, self.y, 1.2 * size, 1.2 * size, colour)
            self.write(x + 1.6 * size, self.y + 0.6 * size, phrase, size)
            x += needed + 1.5 * size
        self.y += 2 * size if x else 0

    def bar(
        self, x: float, y: float, width: float, height: float, parts: Iterable[Segment], size: float
    ) -> None:
        """A bar split by shares. Each part gets the fullest label that fits, small if need be."""
        for share, colour, labels in parts:
            span = share * width
            self.box(x, y, span, height, colour, WHITE if span > 1.5 else "none")
            room = span - 1 if height >= 1.2 * size else 0
            for points, label in product((size, SMALL), labels):
                if width_of(label, points) <= room:
                    middle = x + span / 2, y + height / 2
                    self.write(*middle, label, points, align="centre", colour=ink_on(colour))
                    break
            x += span

    def footer(self, notes: Iterable[str]) -> None:
        self.y += 8
        self.paragraphs(notes, 7.5)

    def finish(self, ax: Axes | None, paper: tuple[float, float] | None = None) -> Figure:
        """Draw it all on `ax`, or on a new figure: of the `paper`'s size in points, or its own."""
        width, height = self.width + 2 * MARGIN, self.y + 2 * MARGIN
        if ax is None:
            across, down = paper or (width, height)
            # A raster image has a largest size.
            dpi = min(DPI, 72 * 16_000 / max(across, down))
            figure = Chart((across / 72, down / 72), dpi, facecolor=WHITE)
            figure.set_layout_engine("none")
            ax = figure.add_axes((0, 0, 1, 1))
        ax.set(xlim=(-MARGIN, width - MARGIN), ylim=(height - MARGIN, -MARGIN))
        ax.set_aspect("equal", anchor="N")
        ax.set_axis_off()
        if self._boxes:
            corners, fills, edges = zip(*self._boxes, strict=True)
            boxes = PolyCollection(corners, facecolors=fills, edgecolors=edges, linewidths=0.4)
            ax.add_collection(boxes, autolim=False)
        for (fill, edge), paths in (*self._bodies.items(), *self._marks.items()):
            whole = Path.make_compound_path(*paths)
            ax.add_artist(PathPatch(whole, fc=fill, ec=edge, lw=0.4, snap=False, zorder=2))
        for text in self._texts:
            ax.add_artist(text).set_in_layout(False)
        return figure_of(ax)


def wrap(phrase: Phrase, ems: float, bold: bool = False) -> list[Phrase]:
    """The phrase in lines no wider than `ems` times the font's size."""
    lines: list[list[str | int]] = []
    used, space = ems, text_width(" ", bold)
    for word in _words(phrase):
        needed = width_of(word, 1, bold)
        if used + space + needed > ems:
            lines.append([])
            used = 0
        else:
            lines[-1].append(" ")
            used += space
        if needed > ems:  # as Chinese is, which has no spaces
            word = [bit for part in word for bit in (part if isinstance(part, str) else [part])]
        for part in word:
            if used and used + width_of([part], 1, bold) > ems:
                lines.append([])
                used = 0
            lines[-1].append(part)
            used += width_of([part], 1, bold)
    return [_joined(line) for line in lines]


def wrapped(text: str, ems: float, bold: bool = False) -> list[str]:
    """`wrap`, for words alone."""
    return ["".join(map(str, line)) for line in wrap(text, ems, bold)]


def _words(phrase: Phrase) -> list[Phrase]:
    """Split at the spaces, so that a count stays with its die."""
    words: list[list[str | int]] = [[]]
    for piece in _pieces(_joined(phrase)):
        if isinstance(piece, str) and piece.isspace():
            words.append([])
        else:
            words[-1].append(piece)
    return [word for word in words if word]


def _pieces(phrase: Phrase) -> Iterator[str | int]:
    """Each word, each gap between words, and each die."""
    for part in phrase:
        yield from re.findall(r"\s+|\S+", part) if isinstance(part, str) else [part]


def _joined(phrase: Phrase) -> list[str | int]:
    """Words that follow each other are set as one."""
    parts: list[str | int] = []
    for part in phrase:
        joins = parts and isinstance(part, str) and isinstance(parts[-1], str)
        parts.append(f"{parts.pop()}{part}" if joins else part)
    return parts


def figure_of(ax: Axes) -> Figure:
    """The whole figure, also where the axes lie in a subfigure."""
    figure = ax.figure.figure
    assert isinstance(figure, Figure)
    return figure
