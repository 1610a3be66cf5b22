"""One iteration of CFR at 5v5, beside what the memory and the vector units allow."""

import re
from collections.abc import Iterator

import numba
import numpy as np
from odds import best

import liarsolve as ls
from liarsolve.arrays import aligned
from liarsolve.jit import kernel
from liarsolve.jit.simd import blocks
from liarsolve.jit.thread_pool import ThreadPool
from liarsolve.solutions.solved import profile_of
from liarsolve.solver.train import cfr
from liarsolve.solver.train.duel import DuelTrainer
from liarsolve.solver.train.floors import Floors
from liarsolve.solver.train.learner import Terms

HANDS = 252


@kernel
def multiply_add(rows, times):
    for _ in range(times):
        for number in range(len(rows)):
            row = rows[number]
            for hands in blocks(len(row)):
                row[hands] = row[hands] * 0.5 + 1


def measure() -> Iterator[tuple[str, str]]:
    solution = ls.solve("chuiniu", "5v5")
    game = profile_of(solution).game
    terms = Terms(game, Floors(game), solution.target, most_nodes=10**7, pool=ThreadPool(1))
    learner = DuelTrainer(terms, 1, solution._snapshots[1]).learner
    nodes = len(learner.training.nodes)
    learner.iterate(30)
    seconds = best(lambda: learner.iterate(30)) / 30
    yield f"an iteration, both seats, over {nodes:,} nodes", per_hand(seconds, nodes)
    for place, count, times in ("the first-level cache", 16, 50_000), ("memory", 2 * nodes, 20):
        rows = aligned((count, 256), np.float32)
        seconds = best(lambda rows=rows, times=times: multiply_add(rows, times)) / times
        speed = f"{rows.nbytes / seconds / 1e9:.0f} GB/s"
        figure = f"one multiply-add pass over {rows.nbytes // 1024:,} kB in {place}"
        yield figure, f"{per_hand(seconds, count)} ({speed})"
    yield "float32 arithmetic in the sweep's assembly", instructions()


def per_hand(seconds: float, rows: int) -> str:
    return f"{seconds / rows / HANDS * 1e9:.3f} ns a row and hand"


def instructions() -> str:
    """Cached code cannot be inspected, so compile it again."""
    fresh = numba.njit(_nrt=False, error_model="numpy")(cfr.sweep.py_func)
    fresh.compile(cfr.sweep.signatures[0])
    code = fresh.inspect_asm(fresh.signatures[0])
    found = re.findall(r"\tv(?:add|sub|mul|div|max|fn?m\w+?)([ps])s\t.*%([xyz])mm", code)
    wide = sum(kind == "p" and register != "x" for kind, register in found)
    widest = "512" if any(register == "z" for _, register in found) else "256"
    return f"{wide} vector instructions of up to {widest} bits, {len(found) - wide} narrower"
