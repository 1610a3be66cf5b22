"""Reading what a solve may spend."""

import math
import re
from numbers import Integral, Real

from liarsolve.errors import InputError, quote
from liarsolve.machine import available_cores, memory_share
from liarsolve.solver.limits import Limits

LEAST_MEMORY = 10**6


def read_limits(
    target: float,
    max_seconds: float | None = None,
    max_iterations: int | None = None,
    max_memory: int | str | None = None,
    threads: int | None = None,
    rounds: int = 1,
) -> Limits:
    """Check the limits, and fill in those left open, for one of `rounds` solved side by side."""
    _check("target", target, Real, "a number above 0, such as 0.005")
    if max_seconds is not None and not (isinstance(max_seconds, float) and max_seconds == math.inf):
        _check("max_seconds", max_seconds, Real, "a number above 0")
    for name, count in ("max_iterations", max_iterations), ("threads", threads):
        if count is not None:
            _check(name, count, Integral, "a whole number of 1 or more")
    if max_memory is None:
        memory: float = max(memory_share(rounds), LEAST_MEMORY)
    else:
        memory = _read_memory(max_memory)
    return Limits(
        target=float(target),
        seconds=math.inf if max_seconds is None else float(max_seconds),
        iterations=max_iterations or math.inf,
        memory=memory,
        threads=min(int(threads or available_cores()), 64),
    )


def read_seed(seed: int | None) -> int:
    """The seed of a solve. None is the default, 0."""
    if seed is not None and not (isinstance(seed, Integral) and 0 <= int(seed) < 2**32):
        raise InputError(f"seed must be a whole number from 0 to {2**32 - 1}, not {quote(seed)}.")
    return int(seed or 0)


def _check(name: str, value: object, kind: type, wanted: str) -> None:
    number = isinstance(value, kind) and isinstance(value, Real) and not isinstance(value, bool)
    if not number or not 0 < value < 1e18:  # type: ignore[operator]
        raise InputError(f"{name} must be {wanted}, not {quote(value)}.")


def _read_memory(size: int | str) -> float:
    if isinstance(size, int | float | Real) and size >= LEAST_MEMORY:
        return float(min(size, 2**63))
    text = size.strip().lower() if isinstance(size, str) else ""
    if match := re.fullmatch(r"([0-9]+(?:\.[0-9]*)?) ?([kmgt]?)(i?)b?", text):
        power = " kmgt".index(match[2] or " ")
        if (count := float(match[1]) * (1024 if match[3] else 1000) ** power) >= LEAST_MEMORY:
            return float(count)
    raise InputError(f"max_memory must be 1MB or more, as in '500MB' or '2GB', not {quote(size)}.")
