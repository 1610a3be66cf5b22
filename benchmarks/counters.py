"""What `exploit` earns at chuiniu 5v5 and a risk of 0.02, beside the plain solution.

    python benchmarks/counters.py [POLICY ...]

With no names it takes `threshold` and the panel. Each is timed on one thread, in processor seconds,
and its counter is kept in build/counters.
"""

import sys
import time
from pathlib import Path

import liarsolve as ls
from liarsolve.budget import Budget
from liarsolve.evaluation.as_policy import as_policy
from liarsolve.evaluation.exploit import earnings
from liarsolve.policies.panel import PANEL
from liarsolve.solutions.solved import profile_of

KEPT = Path(__file__).parent.parent / "build" / "counters"


def main(names: list[str]) -> None:
    KEPT.mkdir(parents=True, exist_ok=True)
    ls.exploit("chuiniu", "1v1", "threshold", risk=0.5, threads=1)  # compiles
    plain = ls.solve("chuiniu", "5v5", threads=1)
    print("| policy | the solution earns | the counter earns | its exploitability | seconds |")
    print("| --- | --- | --- | --- | --- |")
    for name in names:
        usual = earnings(plain, [as_policy(profile_of(plain).ladder, name)] * 2)
        began = time.process_time()
        counter = ls.exploit("chuiniu", "5v5", name, risk=0.02, threads=1)
        seconds = time.process_time() - began
        counter.save(KEPT / f"{name}.liar")
        cells = f"{usual:.3f} | {counter.earnings:.3f} | {counter.exploitability:.4f}"
        print(f"| `{name}` | {cells} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    # A busy machine then measures the earnings as closely as an idle one.
    Budget.now = time.process_time  # type: ignore[method-assign]
    main(sys.argv[1:] or ["threshold", *PANEL])
