"""The count over several cups: the arithmetic that batches of odds and showdowns share.

Odds feed it each cup's prior. The solver feeds it beliefs.
"""

import numpy as np
from numpy.typing import NDArray

from liarsolve.arrays import LANES, Array, padded
from liarsolve.jit import kernel, step
from liarsolve.jit.simd import block, zero_like


@step
def add_cup(spread: Array, size: int, cup: Array, shares: int, out: Array) -> int:
    """Convolve `spread[:size]` with `cup[:shares]`, and return the size. `out` may be `spread`."""
    for count in range(size + shares - 2, -1, -1):
        chance = spread[0] - spread[0]
        for share in range(max(0, count - size + 1), min(shares, count + 1)):
            chance += spread[count - share] * cup[share]
        out[count] = chance
    return size + shares - 1


@step
def expected_pay(spread: Array, size: int, pay: Array, start: int) -> Array:
    """The mean of `pay[start + lane + count]` over the spread of counts, for a block of lanes."""
    mean = zero_like(spread)
    for count in range(size):
        mean += spread[count] * pay[block(start + count)]
    return mean


def expected_by_share(cups: NDArray[np.float64], pay: NDArray[np.float64]) -> NDArray[np.float64]:
    """What `pay[count]` is worth for each share of one's own, against the unseen cups.

    `cups` has a row for each cup, the distribution of its share. `pay` is zero past its end.
    """
    spread = np.zeros(cups.size + 1)
    expected = np.zeros(padded(len(pay)))
    long_pay = np.pad(np.asarray(pay, np.float64), (0, len(spread) + LANES))
    _expected_by_share(np.ascontiguousarray(cups, np.float64), long_pay, spread, expected)
    return expected[: len(pay)]


@kernel
def _expected_by_share(cups: Array, pay: Array, spread: Array, expected: Array) -> None:
    spread[0], size = 1, 1
    for cup in range(len(cups)):
        size = add_cup(spread, size, cups[cup], cups.shape[1], spread)
    for start in range(0, len(expected), LANES):
        expected[block(start)] = expected_pay(spread, size, pay, start)
