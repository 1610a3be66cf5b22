"""How kernels are built, and that the wait for them is no part of a solve."""

import os
import subprocess
import sys
import time

import numba
import pytest

import liarsolve as ls
from liarsolve.jit import routine, step
from liarsolve.jit.compiling import clock, on_compiling


@step
def doubled(number):
    if number < 0:
        raise ValueError("negative")
    return 2 * number


@routine
def quadrupled(number):
    return doubled(doubled(number))


def test_kernels_share_their_steps_and_raise_their_errors():
    one, other = numba.njit(lambda n: quadrupled(n) + doubled(n)), numba.njit(lambda n: doubled(n))
    assert (one(1), other(1), one(0.25)) == (6, 2, 1.5)
    with pytest.raises(ValueError, match="negative"):
        one(-1)


def test_the_clock_stands_still_while_compiling():
    readings = []

    def dawdle():
        readings.append(clock())
        time.sleep(0.01)

    before = clock()
    with on_compiling(dawdle):
        numba.njit(lambda n: quadrupled(n))(numba.float32(1))
    assert len(readings) > 1 and len(set(readings)) == 1
    assert before <= readings[0] < clock()


def test_the_kernels_give_the_same_as_plain_python():
    code = """
import liarsolve as ls
print(*ls.solve(ls.Rules.preset("taenkeboks", sides=3), "1v1", max_iterations=8).bounds)
print(*ls.odds_batch("chuiniu", [7], [6], [[1, 1, 6, 6, 2]], others=[5, 5]))
"""
    env = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
    bounds = ls.solve(ls.Rules.preset("taenkeboks", sides=3), "1v1", max_iterations=8).bounds
    assert list(map(float, printed.split())) == pytest.approx([*bounds, 13795 / 19683], abs=1e-3)
