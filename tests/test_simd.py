"""Compiled blocks against plain NumPy on whole rows."""

from typing import NamedTuple

import numba
import numpy as np
import pytest

from liarsolve.arrays import aligned, padded
from liarsolve.jit import kernel
from liarsolve.jit.simd import block, blocks, larger, look_up, prefetch, total, where, zero_like
from liarsolve.jit.struct_pointer import by_reference

WIDTH = 48


def arithmetic(x, y, parts, picks, shares, out, rounded):
    sums = zero_like(x)
    for hands in blocks(WIDTH):
        prefetch(y, hands)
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
        [x[5 + pick] if 0 <= pick < 8 else 0 for pick in picks],
        [-np.inf] * WIDTH,
    ]
    close = 50 * float(np.finfo(dtype).eps)
    np.testing.assert_allclose(out[:, :WIDTH], expected, rtol=0, atol=close)
    assert not out[:, WIDTH].any()
    assert rounded.tolist() == np.round(y * 30000).tolist()
    assert summed == pytest.approx(x.sum(), abs=close)


INTEGERS = [np.int8, np.uint8, np.int16, np.uint16, np.int32]


def edges(dtype):
    """Sixteen values at the ends and the middle of an integer type."""
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    values = [low, low + 1, high - 1, high, high // 2, high // 2 + 1, 0, 1, 7, 8, 15, 16, 17]
    return np.array([*values, *np.clip([-1, -8, -16], low, high)], dtype)


@numba.njit
def copy(source, goal, one):
    goal[0][block(0)] = source[block(0)]
    goal[1][block(0)] = source[one]


@pytest.mark.parametrize("whole", INTEGERS)
@pytest.mark.parametrize("real", [np.float32, np.float64])
def test_conversions_are_exact_at_the_edges(real, whole):
    loaded, stored = np.zeros((2, 16), real), np.zeros((2, 16), whole)
    copy(edges(whole), loaded, 3)
    assert loaded.tolist() == [edges(whole).astype(real).tolist(), [real(edges(whole)[3])] * 16]

    low, high = np.iinfo(whole).min, np.iinfo(whole).max
    high = 2**31 - 128 if (real, whole) == (np.float32, np.int32) else high
    wild = [32767.9, 32768, 32768.5, 65535, 65536, 255.9, 128, -0.9, -1.5, -129, 2**31, -(2**31)]
    for row in loaded[0], np.array([*wild, 1e30, -1e30, np.inf, -np.inf], real):
        expected = [int(min(max(value, low), high)) for value in row.tolist()]
        for one in range(16):
            copy(row, stored, one)
            assert stored.tolist() == [expected, [expected[one]] * 16]
    copy(np.full(16, np.nan, real), stored, 0)
    assert (stored == low).all()


@numba.njit
def on_integers(left, right, table, out, ratios):
    hands = block(0)
    a, b = left[hands], right[hands]
    out[0][hands], out[1][hands], out[2][hands] = a + b, a - b, a * b
    out[3][hands], out[4][hands] = larger(a, b), look_up(table[hands], a)
    out[5][hands], out[6][hands] = where(a > b, a, 1), where(a >= b, 2, b)
    out[7][hands], ratios[hands] = where(a == b, a, 3), a / b


@pytest.mark.parametrize("whole", INTEGERS)
def test_integer_lanes_are_32_bits_wide(whole):
    table = np.arange(10, 26, dtype=np.float32)
    out, ratios = np.zeros((8, 16), np.int32), np.zeros(16, np.float32)
    for turn in range(16):
        left, right = edges(whole), np.roll(edges(whole), turn)
        on_integers(left, right, table, out, ratios)
        a, b = left.astype(np.int32), right.astype(np.int32)
        choices = np.where(a > b, a, 1), np.where(a >= b, 2, b), np.where(a == b, a, 3)
        np.testing.assert_equal(
            out, [a + b, a - b, a * b, larger(a, b), look_up(table, a), *choices]
        )
        with np.errstate(all="ignore"):
            np.testing.assert_equal(ratios, a.astype(np.float32) / b.astype(np.float32))


@numba.njit
def on_floats(left, right, out):
    hands = block(0)
    a, b = left[hands], right[hands]
    out[0][hands], out[1][hands], out[2][hands], out[3][hands] = a + b, a - b, a * b, a / b
    out[4][hands], out[5][hands] = larger(a, b), where(a >= b, a, 1)
    return total(a)


@pytest.mark.parametrize("real", [np.float32, np.float64])
def test_float_lanes_round_as_numpy_does(real):
    info, out, same = np.finfo(real), np.zeros((6, 16), real), np.zeros((6, 16), real)
    ends = [info.max, info.min, info.tiny, info.smallest_subnormal, np.inf, -np.inf, np.nan]
    row = np.array([*ends, 0.0, -0.0, 1, -1, 1 + info.eps, 1 / 3, 2**15, 1e-20, 0.1], real)
    rng = np.random.default_rng(0)
    for turn in range(32):
        left = row if turn < 16 else rng.normal(size=16).astype(real)
        with np.errstate(all="ignore"):
            expected = on_floats.py_func(left, np.roll(row, turn), same)
        np.testing.assert_equal((on_floats(left, np.roll(row, turn), out), out), (expected, same))


def test_a_row_too_wide_for_a_lane_is_refused():
    with pytest.raises(numba.TypingError):
        copy(np.zeros(16, np.int64), np.zeros((2, 16)), 0)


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
