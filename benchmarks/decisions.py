"""How many decisions a solution makes a second, on one core.

    python benchmarks/decisions.py [SOLUTION.liar]

With no file it solves chuiniu 5v5. The decisions are those of rounds in which one move in four is
a random low bid, so that the plan, its answers and the fallback all come up.
"""

import random
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

import liarsolve as ls

SPOTS, BATCH = 5_000, 200_000
COLUMNS = "call", "decisions a second, at first", "asked again"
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


def rates(job: Callable[[], object], decisions: int) -> tuple[str, str]:
    """In the first pass, and in the best of the later ones."""
    first, *later = timeit.repeat(job, timer=time.process_time, number=1, repeat=5)
    return f"{decisions / first:,.0f}", f"{decisions / min(later):,.0f}"


def measure(solution: ls.Solution | None = None) -> Iterator[tuple[str, ...]]:
    solution = solution or ls.solve("chuiniu", "5v5")
    spots, number = turns(solution), {action: n for n, action in enumerate(solution.actions)}
    hands = padded([list(hand) for hand, _ in spots])
    histories = padded([[number[bid] for bid in history] for _, history in spots])
    solution.probabilities(hands[:1], histories[:1])  # loads its kernel
    # Copies, since a solution remembers what it has been asked.
    one, other, rng = replace(solution), replace(solution), random.Random(0)
    yield "`strategy`", *rates(lambda: [one.strategy(*spot) for spot in spots], SPOTS)
    yield "`sample`", *rates(lambda: [other.sample(*spot, rng) for spot in spots], SPOTS)
    yield "`probabilities`", *rates(lambda: solution.probabilities(hands, histories), BATCH)


if __name__ == "__main__":
    for row in measure(*map(ls.load, sys.argv[1:])):
        print(*row, sep=" | ", flush=True)
