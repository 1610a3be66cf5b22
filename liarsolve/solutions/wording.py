"""Figures as they may be quoted: rounding never makes a bound or an error look better."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction


def show_bounds(bounds: tuple[float, float], places: int = 5) -> str:
    """An interval, rounded outwards."""
    unit = Decimal(1).scaleb(-places)
    low = Decimal(repr(float(bounds[0]))).quantize(unit, ROUND_FLOOR)
    high = Decimal(repr(float(bounds[1]))).quantize(unit, ROUND_CEILING)
    return f"{low + 0:f} to {high + 0:f}"


def show_error(error: float) -> str:
    """An exploitability or a gain, rounded up to three digits."""
    rounded = Context(prec=3, rounding=ROUND_CEILING).create_decimal(repr(float(error)))
    return f"{float(rounded):.3g}"


def percent(chance: float | Fraction, places: int = 0) -> str:
    """A percentage that never rounds to impossible or to certain."""
    if not 0 < chance < 1:
        return f"{float(chance):.0%}"
    text, least = f"{float(chance):.{places}%}", 10.0**-places
    edges: dict[float, str] = {0: f"<{least:.{places}f}%", 100: f">{100 - least:.{places}f}%"}
    return edges.get(float(text[:-1]), text)
