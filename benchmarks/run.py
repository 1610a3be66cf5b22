"""Rerun the timed figures: `python benchmarks/run.py [SECTION...]`, on an idle machine.

It needs the `bench` extra. Each section's table goes into docs/ as soon as it is measured, between
the comments that name it, so an interrupted run can go on with the sections that are left.
The tables of docs/results.md are made by results.py.
"""

import argparse
from collections.abc import Callable, Iterable

import cards
import decisions
import kernels
import matches
import odds
import peers
import rounds
import start_up
from pages import line, publish

import liarsolve as ls

Rows = Iterable[tuple[str, ...]]

# Each section's column headings, and what measures its rows. Later ones use earlier ones' files.
SECTIONS: dict[str, tuple[tuple[str, ...], Callable[[], Rows]]] = {
    "two-players": (rounds.COLUMNS, rounds.two_players),
    "more-players": (rounds.COLUMNS, rounds.more_players),
    "pairs": (rounds.SUMMARY_COLUMNS, rounds.every_pair),
    "tables": (rounds.SUMMARY_COLUMNS, rounds.every_table),
    "peers": (("peer", "its time", "ours", "ratio"), peers.measure),
    "start-up": (("figure", "measured"), start_up.measure),
    "kernels": (("figure", "measured"), kernels.measure),
    "odds": (("question", "ours", "peer"), odds.measure),
    "decisions": (decisions.COLUMNS, decisions.measure),
    "matches": (matches.COLUMNS, matches.full_matches),
    "cards": (cards.ROUND_COLUMNS, cards.rounds),
    "match-cards": (cards.MATCH_COLUMNS, cards.matches),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    for warm_up in ("chuiniu", "2v2"), ("openspiel", "1v1"):
        ls.solve(*warm_up)
    for name in names:
        columns, measure = SECTIONS[name]
        rows = []
        for row in measure():
            rows.append(row)
            print(line(row), flush=True)
        publish(name, columns, *rows)


if __name__ == "__main__":
    main()
