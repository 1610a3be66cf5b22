"""Figures as they may be quoted: rounding never makes a bound or an error look better."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal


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
