"""What a user waits for, and what a second thread gives, each in a process of its own."""

import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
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
# Not getrusage, whose peak starts at that of the parent process.
PEAK = """
import re, liarsolve as ls
ls.solve("chuiniu", "5v5")
print(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1])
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
    yield "a first solve, compiling included", f"{first_solve():.1f} s"
    yield "peak memory of the process at 5v5", f"{int(run('-c', PEAK)) * 1024 / 1e6:.0f} MB"
    alone, shared, apart = zip(
        *((solve(1), solve(2), two_apart()) for _ in range(RUNS)), strict=True
    )
    if len({checksum for _, checksum in alone + shared}) > 1:
        raise AssertionError("The solution depends on the number of threads.")
    one, two = (statistics.median(seconds for seconds, _ in runs) for runs in (alone, shared))
    yield (
        f"speed at 5v5 on two threads over one, median of {RUNS}",
        f"{one / two:.2f} (two separate processes: {2 * one / statistics.median(apart):.2f})",
    )
    yield "Ctrl-C after 10 s at 5v5, until a certified solution", f"{interrupt():.2f} s"


def first_solve() -> float:
    command = [sys.executable, "-m", "liarsolve", "solve", "chuiniu", "2v2", "--no-cache"]
    with tempfile.TemporaryDirectory() as empty:
        began, env = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": empty}
        subprocess.run(command, env=env, capture_output=True, check=True)
        return time.perf_counter() - began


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
