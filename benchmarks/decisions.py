"""How many decisions a solution makes a second, on one core.

    python benchmarks/decisions.py [SOLUTION.liar ...]

With no files it solves chuiniu 5v5. The decisions are those of rounds in which one move in four is
a random low bid, so that the plan, its answers and the fallback all come up.
"""

import random
import sys
import time
import timeit
from collections.abc import Callable

import numpy as np

import liarsolve as ls

SPOTS, BATCH = 5_000, 200_000
Turn = tuple[tuple[int, ...], tuple[ls.Bid, ...]]


def turns(solution: ls.Solution) -> list[Turn]:
    rng, found = random.Random(0), []
    while len(found) < SPOTS:
        now = ls.Round(solution.rules, solution.dice)
        hands = now.roll(rng)
        while not now.call:
            found.append((hands[now.turn], now.history))
            stray = rng.random() < 0.25
            now = now.play(rng.choice(now.legal[:6]) if stray else solution.sample(*found[-1], rng))
    return found[:SPOTS]


def padded(rows: list[list[int]]) -> np.ndarray:
    width = max(map(len, rows))
    return np.tile([row + [-1] * (width - len(row)) for row in rows], (BATCH // SPOTS, 1))


def rate(job: Callable[[], object], decisions: int, repeat: int) -> str:
    seconds = min(timeit.repeat(job, timer=time.process_time, number=1, repeat=repeat))
    return f"{decisions / seconds:,.0f} a second"


def measure(solution: ls.Solution) -> str:
    spots, number = turns(solution), {action: n for n, action in enumerate(solution.actions)}
    hands = padded([list(hand) for hand, _ in spots])
    histories = padded([[number[bid] for bid in history] for _, history in spots])
    batch = rate(lambda: solution.probabilities(hands, histories), BATCH, 5)
    single = rate(lambda: [solution.strategy(*spot) for spot in spots], SPOTS, 1)
    return f"{solution!r}\n  probabilities {batch}\n  strategy {single}"


if __name__ == "__main__":
    for solved in [*map(ls.load, sys.argv[1:])] or [ls.solve("chuiniu", "5v5")]:
        print(measure(solved), flush=True)
