"""How long rounds take to solve, and what they are worth."""

import itertools
import statistics
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from matplotlib.figure import Figure

import liarsolve as ls
from liarsolve.game.notation import show_dice
from liarsolve.solutions.wording import show_error

ROOT = Path(__file__).parent.parent
SOLVED = ROOT / "build" / "rounds"
COLUMNS = "round", "target", "time", "exploitability", "nodes"
SUMMARY_COLUMNS = "rounds", "target", "mean", "slowest", "never reached it"
PAIR_TARGETS, TABLE_TARGET = (0.005, 0.001), 0.01
MOST_DICE = {"chuiniu": 5, "taenkeboks": 4}

# The rules, the dice, the target, and the seconds allowed.
TWO_PLAYERS = [
    ("chuiniu", "5v5", 0.005, 60),
    ("chuiniu", "5v5", 0.002, 120),
    ("chuiniu", "5v5", 0.001, 180),
    ("chuiniu", "5v5", 0.0002, 600),
    ("taenkeboks", "4v4", 0.005, 60),
    ("taenkeboks", "4v4", 0.002, 180),
    ("taenkeboks", "4v4", 0.001, 180),
    ("taenkeboks", "4v4", 0.0002, 600),
    ("chuiniu", "2v2", 0.001, 60),
    ("chuiniu", "2v2", 0.0001, 60),
    ("chuiniu", "2v2", 0.00001, 120),
    ("chuiniu", "4v4", 0.001, 120),
    ("taenkeboks", "3v1", 0.001, 120),
    ("perudo", "5v5", 0.01, 120),
    ("dudo", "5v5", 0.01, 120),
    ("dahua", "5v5", 0.01, 120),
]
MORE_PLAYERS = [
    ("taenkeboks", "2v2v2", 0.001, 30),
    ("taenkeboks", "4v4v4", 0.005, 60),
    ("taenkeboks", "4v4v4", 0.001, 120),
    ("chuiniu", "5v5v5", 0.005, 60),
    ("chuiniu", "5v5v5", 0.001, 60),
    ("taenkeboks", "4v4v4v4", 0.005, 60),
    ("taenkeboks", "4v4v4v4", 0.002, 30),
    ("chuiniu", "5v5v5v5", 0.005, 30),
    ("taenkeboks", "4v4v4v4v4", 0.01, 30),
    ("taenkeboks", "4v4v4v4v4v4", 0.005, 60),
]

Row = tuple[str, ...]


def two_players() -> Iterator[Row]:
    yield from (timed(*case) for case in TWO_PLAYERS)
    plot([tightest("chuiniu", "5v5"), tightest("taenkeboks", "4v4"), tightest("chuiniu", "2v2")])


def more_players() -> Iterator[Row]:
    return (timed(*case) for case in MORE_PLAYERS)


def every_pair() -> Iterator[Row]:
    for target, (rules, most) in itertools.product(PAIR_TARGETS, MOST_DICE.items()):
        pairs = map(show_dice, itertools.product(range(1, most + 1), repeat=2))
        rounds = {dice: figures(rules, dice, target) for dice in pairs}
        yield summary(f"{rules}, all {len(rounds)}", target, rounds)


def every_table() -> Iterator[Row]:
    for seats in 3, 4:
        tables = list(map(show_dice, itertools.product(range(1, 5), repeat=seats)))
        on_one_core = partial(figures, "taenkeboks", target=TABLE_TARGET, threads=1)
        with ThreadPoolExecutor(2) as pool:
            rounds = dict(zip(tables, pool.map(on_one_core, tables), strict=True))
        yield summary(f"all {len(rounds)} with {seats} cups", TABLE_TARGET, rounds)


def figures(rules: str, dice: str, target: float, threads: int | None = None) -> SimpleNamespace:
    solution = ls.solve(rules, dice, target=target, max_seconds=120, threads=threads)
    return SimpleNamespace(seconds=solution.seconds, exploitability=solution.exploitability)


def timed(rules: str, dice: str, target: float, allowed: float) -> Row:
    solution, seconds = solve(rules, dice, target, allowed)
    SOLVED.mkdir(parents=True, exist_ok=True)
    solution.save(path(rules, dice, target))
    error = show_error(solution.exploitability)
    if not solution.bounds:
        error += f" (worst seat {show_error(max(solution.gains))})"
    took = f"{seconds:.3g} s" + ("" if solution.converged else ", **missed**")
    return f"{rules} {dice}", f"{target:g}", took, error, f"{solution.trace[-1].nodes:,}"


def summary(title: str, target: float, rounds: Mapping[str, Any]) -> Row:
    slowest = max(rounds, key=lambda dice: rounds[dice].seconds)
    errors = {dice: one.exploitability for dice, one in rounds.items()}
    missed = [f"{dice} ({show_error(error)})" for dice, error in errors.items() if error > target]
    return (
        title,
        f"{target:g}",
        f"{statistics.mean(one.seconds for one in rounds.values()):.2g} s",
        f"{slowest}, {rounds[slowest].seconds:.0f} s",
        ", ".join(missed) or "none",
    )


def solve(rules: str, dice: str, target: float, allowed: float) -> tuple[ls.Solution, float]:
    began = time.perf_counter()
    solution = ls.solve(rules, dice, target=target, max_seconds=allowed)
    return solution, time.perf_counter() - began


def path(rules: str, dice: str, target: float) -> Path:
    return SOLVED / f"{rules}-{dice}-{target:g}.liar"


def tightest(rules: str, dice: str) -> Path:
    return path(rules, dice, min(case[2] for case in TWO_PLAYERS if case[:2] == (rules, dice)))


def plot(files: list[Path]) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for file, colour in zip(files, ["#0072B2", "#D55E00", "#009E73"], strict=True):
        solution = ls.load(file)
        seconds, errors = zip(*((p.seconds, p.exploitability) for p in solution.trace), strict=True)
        label = f"{solution.rules.title} {show_dice(solution.dice)}"
        axes.loglog(seconds, errors, color=colour, drawstyle="steps-post", label=label)
    axes.set(xlabel="seconds on two cores", ylabel="exploitability, whole game", xlim=(0.05, None))
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(ROOT / "docs" / "images" / "performance.png", dpi=110)
