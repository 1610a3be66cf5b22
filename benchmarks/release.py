"""Today's solver beside the latest release, in turns, with native code and with AVX2 code.

The release is taken from git into build/release. Each solve has a process of its own.
"""

import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

RELEASE = "eb7d0a4"
ROOT = Path(__file__).parent.parent
COLUMNS = "work", "code", "release", "today", "release over today"
CODES = {"native": {}, "AVX2": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}}
# The code, the rules, the dice, the target, and how many runs the median is of.
SOLVES = [
    ("native", "openspiel", "1v1", 0.001, 3),
    ("native", "chuiniu", "5v5", 0.005, 3),
    ("native", "taenkeboks", "4v4", 0.005, 3),
    ("native", "chuiniu", "5v5", 0.001, 1),
    ("native", "taenkeboks", "4v4", 0.001, 1),
    ("native", "perudo", "5v5", 0.01, 1),
    ("native", "taenkeboks", "4v4v4", 0.005, 1),
    ("native", "chuiniu", "5v5v5", 0.005, 1),
    ("native", "taenkeboks", "4v4v4v4", 0.005, 1),
    ("native", "chuiniu", "5v5v5v5", 0.005, 1),
    ("AVX2", "chuiniu", "5v5", 0.005, 3),
    ("AVX2", "taenkeboks", "4v4", 0.005, 3),
]
SOLVE = """
import json, re, sys, liarsolve as ls
ls.solve("chuiniu", "2v1"), ls.solve("openspiel", "1v1")
s = ls.solve(sys.argv[1], sys.argv[2], target=float(sys.argv[3]))
assert s.converged
# Not getrusage, whose peak starts at that of the parent process.
peak = re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]
print(json.dumps([s.seconds, int(peak) * 1024 / 1e6]))
"""


def measure() -> Iterator[tuple[str, ...]]:
    versions = exported(), ROOT
    with tempfile.TemporaryDirectory() as empty:

        def run(version: Path, code: str, *args: str) -> str:
            env = os.environ | CODES[code] | {"PYTHONPATH": str(version)}
            env["NUMBA_CACHE_DIR"] = f"{empty}/{version.name}-{code}"
            command = [sys.executable, *args]
            return subprocess.check_output(command, cwd=empty, env=env, text=True)

        def first_solve(version: Path) -> float:
            began, solve = time.perf_counter(), "solve chuiniu 2v2 --no-cache --quiet"
            run(version, "native", "-m", "liarsolve", *solve.split())
            return time.perf_counter() - began

        yield row("a first solve, compiling included", "native", *map(first_solve, versions), "s")
        for code, rules, dice, target, runs in SOLVES:
            found = [
                [json.loads(run(v, code, "-c", SOLVE, rules, dice, str(target))) for v in versions]
                for _ in range(runs)
            ]
            seconds, peaks = (
                [statistics.median(one[version][figure] for one in found) for version in (0, 1)]
                for figure in (0, 1)
            )
            yield row(f"{rules} {dice} to {target:g}", code, *seconds, "s")
            if (code, dice, target) == ("native", "5v5", 0.005):
                yield row("its peak memory, whole process", code, *peaks, "MB")


def row(work: str, code: str, release: float, today: float, unit: str) -> tuple[str, ...]:
    return work, code, f"{release:.3g} {unit}", f"{today:.3g} {unit}", f"{release / today:.2f}"


def exported() -> Path:
    folder = ROOT / "build" / "release"
    archive = subprocess.check_output(["git", "archive", RELEASE, "liarsolve"], cwd=ROOT)
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder
