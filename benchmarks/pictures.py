"""Redraw the charts in docs/images: `python benchmarks/pictures.py [NAME...]`.

It shares the solved rounds of results.py, which are kept under build/.
"""

import argparse
import sys
from collections.abc import Callable

from findings import CHUINIU, TAENKEBOKS, solved, summary
from matplotlib.figure import Figure
from pages import DOCS

import liarsolve as ls

PIXELS = 1050  # a blog's column of 700, on a sharp screen
RISKS = 0.005, 0.02, 0.05

PICTURES: dict[str, Callable[[], Figure]] = {
    "calls": lambda: ls.chart(
        summary(CHUINIU, (5, 5)), "calls", title="Liar's dice: do I call “liar”, or raise?"
    ),
    "openings": lambda: ls.chart(summary(CHUINIU, (5, 5)), "openings"),
    "seats": lambda: ls.chart(summary(TAENKEBOKS, (4, 4, 4, 4)), "seats"),
    "reply": lambda: ls.chart(solved(CHUINIU, (5, 5)), "reply"),
    "range": lambda: ls.chart(solved(TAENKEBOKS, (3, 3)), history="3 ens"),
    "odds": lambda: ls.chart(ls.odds_table(CHUINIU, "1 2 2 5 6", others=[5])),
    "match": lambda: ls.chart(ls.solve_match(CHUINIU, "5v5")),
    "risk": lambda: ls.chart([ls.exploit(CHUINIU, "5v5", "threshold", risk=r) for r in RISKS]),
    "card": lambda: ls.chart(ls.card(ls.solve(CHUINIU, "5v5"), cells=5)),
    "match-card": lambda: ls.chart(ls.card(ls.solve_match(TAENKEBOKS, "4v4"), cells=7)),
    "sheet": lambda: ls.chart(ls.solve(TAENKEBOKS, "3v3"), "sheet"),
}


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(PICTURES))
    names = parser.parse_args(arguments).names or list(PICTURES)
    if unknown := set(names) - set(PICTURES):
        parser.error(f"no such picture: {', '.join(sorted(unknown))}")
    for name in names:
        figure = PICTURES[name]()
        figure.savefig(DOCS / "images" / f"{name}.png", dpi=PIXELS / figure.get_figwidth())
        print(f"Drew {name}.png", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
