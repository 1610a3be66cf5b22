"""What the rules of thumb and the cheat sheet lose at 5v5.

python benchmarks/baselines.py [SOLUTION.liar] [SECONDS]

Without a file it solves the round first. SECONDS is the most that one strategy gets.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import liarsolve as ls
from liarsolve.cards.sheet.draft import cheat_sheet
from liarsolve.solutions.wording import show_bounds

RULES, DICE = "chuiniu", (5, 5)
STRATEGIES = "cheat sheet", "threshold", "expected", "honest"  # the slowest first


def measure(
    solution: ls.Solution | None = None, seconds: float = 120
) -> list[tuple[str, str, str]]:
    solution = solution or ls.solve(RULES, DICE, max_seconds=20)
    with ProcessPoolExecutor(2) as pool:
        return list(pool.map(partial(row, solution, seconds), STRATEGIES))


def row(solution: ls.Solution, seconds: float, name: str) -> tuple[str, str, str]:
    policy = cheat_sheet(solution) if name == "cheat sheet" else name
    found = ls.evaluate(
        RULES, DICE, policy, last_bid_only=True, against=solution, leaks=0, max_seconds=seconds
    )
    low, high = zip(*(result.bounds for result in found.results.values()), strict=True)
    return name, show(*found.exploitability_bounds), show(sum(low) / 2, sum(high) / 2)


def show(low: float, high: float) -> str:
    return f"{low:.4f} (exact)" if high - low < 1e-11 else show_bounds((low, high), 4)


if __name__ == "__main__":
    file, *seconds = sys.argv[1:] or [None]
    for line in measure(file and ls.load(file), *map(float, seconds)):
        print(*line, sep=" | ")
