"""What `exploit` earns at chuiniu 5v5 and a risk of 0.02, beside the plain solution.

    python benchmarks/counters.py [POLICY ...]

With no names it takes `threshold` and the panel, at about a minute each.
"""

import sys

import liarsolve as ls
from liarsolve.analysis.exploiting import earnings
from liarsolve.analysis.measuring.sources import read_player
from liarsolve.policies.panel import PANEL
from liarsolve.solutions.solution import profile_of


def main(names: list[str]) -> None:
    ls.exploit("chuiniu", "1v1", "threshold", max_seconds=1)  # compiles
    plain = ls.solve("chuiniu", "5v5")
    print("| policy | the solution earns | the counter earns | its exploitability | seconds |")
    print("| --- | --- | --- | --- | --- |")
    for name in names:
        usual = earnings(plain, [read_player(profile_of(plain).ladder, name)] * 2)
        counter = ls.exploit("chuiniu", "5v5", name, risk=0.02)
        cells = f"{usual:.3f} | {counter.earnings:.3f} | {counter.exploitability:.4f}"
        print(f"| `{name}` | {cells} | {counter.seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["threshold", *PANEL])
