"""`solve`: when it stops, that it repeats, and that it shares a process politely."""

import multiprocessing
import pickle
import subprocess
import sys
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive_solver import assert_certified, closed_early

import liarsolve as ls
from liarsolve.cli.solve import describe
from liarsolve.solutions.limits import read_limits
from liarsolve.solutions.progress import watching
from liarsolve.solutions.run import solve_round
from liarsolve.solutions.solved import profile_of
from liarsolve.solutions.wording import show_bounds, show_error
from liarsolve.solver.model.game import round_payoffs
from liarsolve.solver.train.patience import STALL_WORK, Patience

SMALL = ls.Rules.preset("chuiniu", sides=3)
NEVER = 1e-15  # a target that probabilities in 16 bits cannot meet
SINGLE = 1e-6  # the best strategy so far is picked in float32


@pytest.fixture
def impatient(monkeypatch):
    """Give up on an error that has stopped falling after much less work than usual."""
    monkeypatch.setattr("liarsolve.solver.train.patience.STALL_WORK", 300_000)
    monkeypatch.setattr("liarsolve.solver.train.search.MEETING_WORK", 100_000)


def checksum(dice):
    return ls.solve(SMALL, dice, target=NEVER, max_iterations=100, threads=2).checksum


@pytest.mark.parametrize(
    ("rules", "dice"), [("chuiniu", "5v5"), ("taenkeboks", "3v3v3"), ("taenkeboks", "2v3")]
)
def test_the_thread_count_changes_nothing(rules, dice):
    def solve(threads):
        # Long enough for the tree to be cut into branches. Only 2v3 has no floor, and so closes.
        with closed_early():
            solution = ls.solve(rules, dice, target=NEVER, max_iterations=250, threads=threads)
        return solution.checksum, solution.values, solution.gains, solution.iterations

    assert solve(1) == solve(2) == solve(5)


def test_closing_the_game_gets_past_a_stall():
    # Left open, it is still over 0.006 after these iterations.
    assert ls.solve("taenkeboks", "1v2", target=0.002, max_iterations=1200).converged


def test_four_seats_do_not_circle_round_their_equilibrium():
    assert ls.solve("taenkeboks", "1v4v2v1", max_iterations=1500).converged


def test_a_seat_with_little_at_stake_does_not_play_for_its_fees():
    # By loser, as in a Perudo match where the opener is nearly out.
    stakes = np.array([[-0.06, 0.08, -0.02], [0.06, -0.78, 0.72], [0.04, 0.73, -0.77]])
    rules, dice = ls.Rules.preset("perudo"), (1, 4, 4)
    payoffs = stakes[round_payoffs(rules, dice).argmin(axis=2)].swapaxes(2, 3)
    solution = solve_round(rules, dice, read_limits(0.005, max_iterations=2000), payoffs=payoffs)
    assert solution.converged


def test_a_target_is_met_at_the_same_point_on_any_threads():
    one, five = (ls.solve("chuiniu", "2v2", target=0.02, threads=n) for n in (1, 5))
    assert (one.checksum, one.iterations) == (five.checksum, five.iterations)
    assert one.stop_reason == "target" and one.converged and one.exploitability <= 0.02


@pytest.mark.parametrize("dice", ["3v1", "1v3"])
def test_the_slowest_small_rounds_converge(dice):
    assert ls.solve("taenkeboks", dice, target=0.01, max_iterations=1000).converged


@pytest.mark.parametrize("dice", ["3v2", "2v1v1"])
def test_more_iterations_are_never_worse(dice):
    solutions = [ls.solve(SMALL, dice, target=NEVER, max_iterations=100 * n) for n in range(1, 8)]
    errors = [solution.exploitability for solution in solutions]
    assert all(later <= earlier + SINGLE for earlier, later in pairwise(errors))
    assert errors[-1] < errors[0]


@pytest.mark.parametrize(("rules", "dice"), [("chuiniu", "2v2"), (SMALL, "2v1v1")], ids=repr)
def test_resuming_is_never_worse(rules, dice):
    solutions = [ls.solve(rules, dice, target=NEVER, max_iterations=200)]
    for more in 1, 3, 10, 1, 300:
        solutions += [
            ls.solve(rules, dice, target=NEVER, max_iterations=more, resume=solutions[-1])
        ]
    for earlier, later in pairwise(solutions):
        assert later.exploitability <= earlier.exploitability + SINGLE
        assert later.seconds > earlier.seconds
    assert solutions[-1].exploitability < solutions[0].exploitability


def test_resuming_from_a_file_is_resuming_from_memory(tmp_path):
    start = ls.solve(SMALL, "2v1", target=NEVER, max_iterations=5, checkpoint=tmp_path / "s.liar")
    one, other = (
        ls.solve(SMALL, "2v1", target=0.002, resume=it) for it in (start, tmp_path / "s.liar")
    )
    assert one.checksum == other.checksum and one.converged
    assert_certified(other)


def test_only_the_same_round_can_be_resumed():
    start = ls.solve(SMALL, "2v1", max_iterations=1)
    for rules, dice in (SMALL, "1v2"), (SMALL.replace(wild=None), "2v1"):
        with pytest.raises(ls.InputError, match="Cannot resume"):
            ls.solve(rules, dice, resume=start)


@pytest.mark.parametrize(
    ("reason", "rules", "dice", "limit"),
    [
        ("iterations", SMALL, "2v2", {"max_iterations": 7}),
        ("time", SMALL, "2v2", {"max_seconds": 1e-9}),
        ("time", SMALL, "2v1v1", {"max_seconds": 1e-9}),
        ("memory", "chuiniu", "5v5", {"max_memory": "1MB"}),
    ],
    ids=repr,
)
def test_a_solve_says_why_it_fell_short(impatient, reason, rules, dice, limit):
    solution = ls.solve(rules, dice, target=NEVER, **limit)
    assert (solution.stop_reason, solution.converged) == (reason, False)
    assert solution.iterations <= limit.get("max_iterations", np.inf)
    assert solution.verify().exploitability == pytest.approx(solution.exploitability)


def test_the_tables_keep_within_max_memory():
    ls.solve("chuiniu", "4v4", max_iterations=1)  # loads the kernels and the game
    tracemalloc.start()
    try:
        solution = ls.solve("chuiniu", "4v4", max_iterations=400, max_memory="40MB")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert not solution._repeatable, "the limit never held the tree back"
    assert peak <= 40e6


def test_a_solve_that_gains_nothing_says_so(request):
    rules = ls.Rules(sides=2, wild=None)
    start = ls.solve(rules, "3v3", target=NEVER, max_iterations=10_000)
    request.getfixturevalue("impatient")
    solution = ls.solve(rules, "3v3", target=NEVER, resume=start)
    assert (solution.stop_reason, solution.converged) == ("stalled", False)


@pytest.mark.parametrize(
    ("gain", "new_floors", "lasts"), [(1, False, 4), (1, True, 20), (0.9, False, 100)]
)
def test_new_floors_do_not_put_off_a_stall_for_ever(gain, new_floors, lasts):
    patience = Patience()
    for step in range(1, 101):
        work, rounds = step * STALL_WORK, step * 100
        patience.note(gain**step, work, rounds)
        if patience.is_spent(work + 1, rounds):
            break
        if new_floors:
            patience.renew()
    assert patience.is_spent(work + 1, rounds + 100) == (gain == 1)
    assert lasts <= step <= lasts + 1


def test_a_long_pause_is_told_while_it_lasts_and_at_the_end(capsys):
    errors = {1: 0.1, 20: 0.01, 35: 0.0099, 50: 0.0098, 60: 0.009}
    trace = [ls.Progress(seconds, 1, 1, error, (0, 1)) for seconds, error in errors.items()]
    with watching(True, "a round", 0.001) as show:
        for point in trace:
            show(point)
    lines = capsys.readouterr().err.splitlines()
    assert ["no gain of 5% in the last 30 s" in line for line in lines] == [0, 0, 1, 0]
    assert sum("no gain" in line for line in lines) == 1

    short = ls.solve(SMALL, "2v2", target=NEVER, max_iterations=10)
    assert "no gain of 5% in the last 30 s" in describe(replace(short, trace=trace[:4]))
    assert "no gain" not in describe(replace(short, trace=trace))


@pytest.mark.parametrize("dice", ["2v1", "2v1v1"])
def test_an_interrupt_carries_a_certified_solution(dice):
    def press_ctrl_c(progress):
        if progress.iterations:
            raise KeyboardInterrupt

    with pytest.raises(ls.Interrupted) as caught:
        ls.solve(SMALL, dice, target=NEVER, progress=press_ctrl_c)
    assert caught.value.solution.stop_reason == "interrupted"
    assert_certified(caught.value.solution)


def test_progress_ends_at_the_certificate_and_nothing_is_printed(capfd):
    seen = []
    solution = ls.solve(SMALL, "2v2", progress=seen.append)
    assert seen[-1].bounds == pytest.approx(solution.bounds, abs=1e-4)
    assert all(b.exploitability <= a.exploitability + SINGLE for a, b in pairwise(seen))
    assert capfd.readouterr() == ("", "")


def test_threads_may_solve_and_read_at_once():
    rounds = ["2v2", "2v1v1", "2v2", "3v1"] * 2
    solution = ls.solve(SMALL, "2v2")

    def read(bid):
        return profile_of(solution).spot([bid]).odds(ls.Bid(3, 3)).tobytes(), solution.verify()

    bids = ["1x2", "2x2", "2x3"] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(checksum, rounds)) == list(map(checksum, rounds))
        assert list(pool.map(read, bids)) == list(map(read, bids))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_forked_process_may_solve():
    expected = ls.solve("chuiniu", "3v3", max_iterations=200, threads=2)
    expected.strategy("1 2 3")
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        job = pool.submit(ls.solve, "chuiniu", "3v3", max_iterations=200, threads=2)
        assert job.result(timeout=120).checksum == expected.checksum
    assert pickle.loads(pickle.dumps(expected)).strategy("1 2 3") == expected.strategy("1 2 3")


def test_a_fresh_process_runs_from_the_warm_cache():
    code = """
import liarsolve as ls
from liarsolve.solutions.solved import profile_of
from liarsolve.jit.compiling import on_compiling
with on_compiling(lambda: print("compiling")):
    for dice in "2v2", "2v1v1":
        print(ls.solve(ls.Rules(sides=3), dice, target=1e-15, max_iterations=100).checksum)
"""
    expected = [checksum("2v2"), checksum("2v1v1")]
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == expected


BAD_LIMITS = {
    "target": [0, -1, np.nan, np.inf, "0.01", None, True, 1j],
    "max_seconds": [0, -1, np.nan, "5", np.ones(2)],
    "max_iterations": [0, -1, 1.5, True, 10**30],
    "threads": [0, -1, 1.5, "all"],
    "max_memory": [0, 100, -(10**5000), np.nan, True, "", "lots", "2 PB", "-1GB", [10**9]],
}


@pytest.mark.parametrize("name", BAD_LIMITS)
def test_a_bad_limit_is_named(name):
    for value in BAD_LIMITS[name]:
        with pytest.raises(ls.InputError, match=f"{name} must be"):
            ls.solve(SMALL, "1v1", **{name: value})


def test_limits_come_in_many_forms():
    for size in 2_500_000, 2.5e6, np.int64(2_500_000), "2500000", "2.5MB", " 2.5 m", "2500kb":
        assert read_limits(1, max_memory=size).memory == 2_500_000
    assert read_limits(1, max_memory="1GiB").memory == 2**30
    odd = {"max_seconds": np.inf, "max_iterations": np.int64(999), "max_memory": 10**5000}
    assert ls.solve(SMALL, "2v1", target=Fraction(1, 10), **odd).converged


@pytest.mark.parametrize(
    ("rules", "dice", "fault"),
    [
        ("chuiniu", "5", "at least 2 cups"),
        ("chuiniu", "5v0", "dice|die"),
        ("chuiniu", "7v1", "too large"),
        ("chuiniu", [1] * 7, "up to 6 seats"),
        (ls.Rules(sides=2), "100v100v100", "too many"),
        (ls.Rules.preset("taenkeboks", sides=20), "2v2v2v2", "Ens bids"),
        ("poker", "2v2", "no preset"),
    ],
    ids=repr,
)
def test_an_impossible_round_is_refused(rules, dice, fault):
    with pytest.raises(ls.InputError, match=fault):
        ls.solve(rules, dice)


@pytest.mark.parametrize(
    ("hand", "history"),
    [("1", []), ("1 4", []), ("1 2", ["2x2"]), ("1 2", ["2x2", "1x3"]), ("1", ["9x2"]), ("1", 5)],
)
def test_strategy_refuses_an_impossible_question(hand, history):
    with pytest.raises(ls.InputError):
        ls.solve(SMALL, "2v1", max_iterations=1).strategy(hand, history)


@given(st.floats(-1, 1), st.floats(0, 2))
def test_rounding_never_flatters(value, error):
    low, high = map(Decimal, show_bounds((value, value)).split(" to "))
    assert float(low) <= value <= float(high) and high - low <= Decimal("0.00001")
    assert error <= float(show_error(error)) <= 1.011 * error + 1e-300
