"""What a user waits for, and what a second thread gives, each in a process of its own."""

import json
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from odds import best, run

RUNS = 7
SOLVE = """
import json, liarsolve as ls
ls.solve("chuiniu", "2v1")
s = ls.solve("chuiniu", "5v5", threads={threads})
print(json.dumps([s.seconds, s.checksum]))
"""
INTERRUPT = """
import liarsolve as ls
try:
    ls.solve("chuiniu", "5v5", target=1e-6)
except ls.Interrupted:
    print(flush=True)
"""


def measure() -> Iterator[tuple[str, str]]:
    yield (
        "`import liarsolve`, with Python's start",
        f"{best(lambda: run('-c', 'import liarsolve')):.2f} s",
    )
    alone, shared, apart = zip(
        *((solve(1), solve(2), two_apart()) for _ in range(RUNS)), strict=True
    )
    if len({checksum for _, checksum in alone + shared}) > 1:
        raise AssertionError("The solution depends on the number of threads.")
    for name, pick in ("best", min), ("median", statistics.median):
        one, two = (pick(seconds for seconds, _ in runs) for runs in (alone, shared))
        yield (
            f"chuiniu 5v5 to 0.005 on one thread, and on two: the {name} of {RUNS}",
            f"{one:.2f} s, {two:.2f} s: {one / two:.2f} times "
            f"(two separate processes: {2 * one / pick(apart):.2f})",
        )
    yield "Ctrl-C after 10 s at 5v5, until a certified solution", f"{interrupt():.2f} s"


def solve(threads: int) -> tuple[float, str]:
    """The seconds and the checksum."""
    return tuple(json.loads(run("-c", SOLVE.format(threads=threads))))


def two_apart() -> float:
    """The time for two solves that share nothing, which shows what two cores can give here."""
    with ThreadPoolExecutor(2) as pool:
        return max(seconds for seconds, _ in pool.map(solve, [1, 1]))


def interrupt() -> float:
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + INTERRUPT
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        time.sleep(10)
        began = time.perf_counter()
        process.send_signal(signal.SIGINT)
        assert process.stdout and process.stdout.readline()
        return time.perf_counter() - began
