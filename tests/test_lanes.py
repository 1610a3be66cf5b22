"""Compiled blocks against plain NumPy on whole rows."""

from typing import NamedTuple

import numba
import numpy as np
import pytest

from liarsolve.arrays import aligned, padded
from liarsolve.jit import kernel
from liarsolve.jit.simd import block, blocks, larger, look_up, total, where, zero_like
from liarsolve.jit.struct_pointer import by_reference

WIDTH = 48


def arithmetic(x, y, parts, picks, shares, out, rounded):
    sums = zero_like(x)
    for hands in blocks(WIDTH):
        out[0][hands] = (x[hands] + y[hands]) * 3 - 1 / y[hands]
        out[1][hands] = x[hands] * parts[hands] * (1 / 65536)
        out[2][hands] = larger(x[hands], y[hands]) + larger(x[hands], 0)
        out[3][hands] = where(picks[hands] == -1, x[hands], 0)
        out[4][hands] = where(shares[hands] >= 200, 7, y[hands])
        out[5][hands] = where(x[hands] > 0.25, picks[hands], shares[hands] - 100)
        out[6][hands] = look_up(x[block(5)], picks[hands])
        out[7][hands] = -np.inf
        rounded[hands] = y[hands] * 30000 + 0.5
        sums += x[hands]
    return total(sums)


@pytest.mark.parametrize("compile_it", [numba.njit, lambda it: it], ids=["compiled", "plain"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_blocks_do_what_numpy_does(dtype, compile_it):
    rng = np.random.default_rng(0)
    # Rows that start off a cache line, and integers whose top bit is set.
    x = rng.uniform(-1, 1, WIDTH + 1).astype(dtype)[1:]
    y = (rng.integers(8, 32, WIDTH) / 16).astype(dtype)
    parts = rng.integers(0, 65536, WIDTH).astype(np.uint16)
    picks = rng.permutation(np.arange(-9, WIDTH - 9, dtype=np.int16))
    shares = rng.integers(100, 256, WIDTH).astype(np.uint8)
    out, rounded = np.zeros((8, WIDTH + 1), dtype), np.zeros(WIDTH, np.uint16)

    summed = compile_it(arithmetic)(x, y, parts, picks, shares, out, rounded)

    expected = [
        (x + y) * 3 - 1 / y,
        x * (parts / 65536),
        np.maximum(x, y) + x.clip(0),
        x * (picks == -1),
        np.where(shares >= 200, 7, y),
        np.where(x > 0.25, picks, shares - 100),
        [x[5 + pick] if 0 <= pick < 16 else 0 for pick in picks],
        [-np.inf] * WIDTH,
    ]
    close = 50 * float(np.finfo(dtype).eps)
    np.testing.assert_allclose(out[:, :WIDTH], expected, rtol=0, atol=close)
    assert not out[:, WIDTH].any()
    assert rounded.tolist() == np.round(y * 30000).tolist()
    assert summed == pytest.approx(x.sum(), abs=close)


def test_bounds_checking_sees_the_last_lane():
    @numba.njit(boundscheck=True)
    def add_up(row, start):
        return total(row[block(start)])

    assert add_up(np.ones(20), 4) == 16
    for start in 5, -1:
        with pytest.raises(IndexError):
            add_up(np.ones(20), start)


def test_rows_are_padded_and_aligned():
    assert [padded(hands) for hands in (1, 16, 17, 252)] == [16, 16, 32, 256]
    for dtype in np.uint8, np.float32, np.float64:
        rows = aligned((3, 16), dtype)
        assert (rows.ctypes.data % 64, rows.shape, rows.dtype) == (0, (3, 16), dtype)
        assert not rows.any()


class Inner(NamedTuple):
    flag: bool
    row: np.ndarray


class Outer(NamedTuple):
    number: int
    inner: Inner


def test_a_reference_reaches_nested_fields():
    @kernel  # a reference counts no references, so plain njit would free the row
    def fill(outer):
        at = by_reference(outer)
        at.inner.row[at.number] = 5 if at.inner.flag else 6

    row = np.zeros(3)
    fill(Outer(1, Inner(True, row)))
    fill(Outer(2, Inner(False, row)))
    assert row.tolist() == [0, 5, 6]
