"""Time the odds beside SciPy and icepool: `python benchmarks/odds.py`. Needs the `bench` extra.

Each peer's answer is checked against ours before its time counts.
"""

import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from scipy.stats import binom

import liarsolve as ls

HAND = "1 2 3 3"
# A new process, so that nothing is remembered. The clock starts after the imports.
FIRST_ANSWER = """
import time
from liarsolve import odds
start = time.perf_counter()
chance = odds("taenkeboks", {bid!r}, hand={hand!r}, others={others})
print(time.perf_counter() - start, chance)
"""
# No question is asked twice, and the clock includes the first sight of every bid and hand.
NEW_QUESTIONS = """
import itertools, random, time
from liarsolve import odds
faces = range(1, 7)
questions = list({questions})
random.Random(0).shuffle(questions)
start = time.process_time()
for bid, hand in questions:
    odds("chuiniu", bid, hand=hand, others=[5, 5])
print(len(questions), (time.process_time() - start) / len(questions))
"""
EVERY_BID_AND_HAND = (
    "(f'{n}x{face}', hand) for n in range(1, 16) for face in faces "
    "for hand in itertools.combinations_with_replacement(faces, 5)"
)
EVERY_ROLL = "('7x6', roll) for roll in itertools.product(faces, repeat=5)"


def measure() -> list[tuple[str, str, str]]:
    """Rows of the question, our time, and any peer's with the ratio."""
    return [
        *one_bid(),
        *a_million_bids(),
        ens_beside_icepool(),
        ("First ens bid, 8 cups of 4", show(first_ens(18, [4] * 8)[0]), ""),
        ("First ens bid, 20 cups of 1 to 4", show(first_ens(27, [1, 2, 3, 4] * 5, runs=1)[0]), ""),
        ("`liarsolve odds`, one bid, start to exit", show(whole_command()), ""),
    ]


def one_bid() -> list[tuple[str, str, str]]:
    def repeated() -> Fraction:
        return ls.odds("chuiniu", "7x6", hand="1 1 6 6 2", others=[5, 5])

    np.testing.assert_allclose(float(repeated()), binom.sf(2, 10, 1 / 3))
    peer = best(lambda: binom.sf(2, 10, 1 / 3), 500, time.process_time)
    ours = best(repeated, 20_000, time.process_time)
    rows = [versus("`odds`, one question repeated", ours, "SciPy", peer)]
    for what, questions in ("bids and hands", EVERY_BID_AND_HAND), ("rolls", EVERY_ROLL):
        runs = [run("-c", NEW_QUESTIONS.format(questions=questions)).split() for _ in range(5)]
        figure = f"`odds`, {int(runs[0][0]):,} {what} once each, in a new process"
        rows.append(versus(figure, min(float(each) for _, each in runs), "SciPy", peer))
    return rows


def a_million_bids() -> list[tuple[str, str, str]]:
    rng, n = np.random.default_rng(0), 1_000_000
    counts, faces = rng.integers(1, 16, n), rng.integers(1, 7, n)
    hands = rng.integers(1, 7, (n, 5))
    # SciPy is spared the work of counting the hands.
    own = ((hands == faces[:, None]) | (hands == 1)).sum(axis=1)
    short, chance = counts - own - 1, np.where(faces == 1, 1 / 6, 1 / 3)

    def ours() -> np.ndarray:
        return ls.odds_batch("chuiniu", counts, faces, hands=hands, others=[5, 5])

    np.testing.assert_allclose(ours(), binom.sf(short, 10, chance))
    peer = best(lambda: binom.sf(short, 10, chance))
    return [versus("`odds_batch`, a million bids and hands", best(ours, 3), "SciPy", peer)]


def ens_beside_icepool() -> tuple[str, str, str]:
    import icepool

    def shares(cup: tuple[int, ...]) -> icepool.Vector:
        staircase = sorted(cup) == [1, 2, 3, 4]
        return icepool.Vector(
            [5 if staircase else cup.count(1) + cup.count(f) for f in range(2, 7)]
        )

    ours, chance = first_ens(10, [4] * 4)
    start = time.perf_counter()
    cup = icepool.d6.pool(4).expand().map(shares, star=False)
    table = cup + cup + cup + cup + shares((1, 2, 3, 3))
    answer = table.map(lambda counts: max(counts) >= 10, star=False).probability(True)
    peer = time.perf_counter() - start
    assert answer == chance
    return versus("First ens bid, 4 cups of 4", ours, "icepool", peer)


def first_ens(count: int, others: list[int], runs: int = 5) -> tuple[float, Fraction]:
    code = FIRST_ANSWER.format(bid=f"{count} ens", hand=HAND, others=others)
    answers = [run("-c", code).split() for _ in range(runs)]
    return min(float(seconds) for seconds, _ in answers), Fraction(answers[0][1])


def whole_command() -> float:
    question = "taenkeboks", "5x3", "--hand", HAND, "--others", "4,4"
    return best(lambda: run("-m", "liarsolve", "odds", *question))


def run(*args: str) -> str:
    return subprocess.check_output([sys.executable, *args], text=True)


def best(
    job: Callable[[], object], number: int = 1, clock: Callable[[], float] = time.perf_counter
) -> float:
    return min(timeit.repeat(job, timer=clock, number=number, repeat=5)) / number


def versus(figure: str, ours: float, peer: str, theirs: float) -> tuple[str, str, str]:
    return figure, show(ours), f"{peer} {show(theirs)}, {theirs / ours:,.0f} times ours"


def show(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


if __name__ == "__main__":
    for row in measure():
        print(*row, sep=" | ")
