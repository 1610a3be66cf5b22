"""Regenerate the shipped match figures: `python scripts/ship_matches.py`.

Run it again after an interruption and it goes on from the rounds in --directory. Each match takes
the place of the shipped one with the same rules and number of seats, as soon as it is solved.
The smaller tables come first, since the larger ones end in them.
"""

import argparse
import itertools
import json
import os
from pathlib import Path
from typing import Any

import liarsolve as ls
from liarsolve.files import atomic_write
from liarsolve.matches.shipped import PATH
from liarsolve.solutions.defaults import DEFAULT_TARGET
from liarsolve.solutions.wording import show_error

CUPS = {"liarsdice": "5", "taenkeboks": "4", "chuiniu": "5", "perudo": "5"}
MATCHES = [f"{game}:{'v'.join(cup * seats)}" for seats in (2, 3, 4) for game, cup in CUPS.items()]
DERIVED = "dice", "bounds", "round_bounds", "exploitability"  # of a position, and so not kept
DIRECTORY = Path(__file__).parent.parent / "build" / "matches"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", nargs="*", default=MATCHES, metavar="RULES:DICE")
    parser.add_argument("--target", type=float, default=DEFAULT_TARGET, help="for each round")
    parser.add_argument("--max-round-seconds", type=float)
    parser.add_argument("--threads", type=int, help="default: every core")
    parser.add_argument("--directory", type=Path, default=DIRECTORY)
    parser.add_argument("--out", type=Path, default=PATH)
    args = parser.parse_args()
    cores = args.threads or os.cpu_count()
    for name in args.matches:
        rules, _, dice = name.partition(":")
        match = ls.solve_match(
            rules,
            dice,
            target=args.target,
            max_round_seconds=args.max_round_seconds,
            threads=args.threads,
            directory=args.directory / Path(rules).stem,  # one game's matches share their endings
            progress=True,
        )
        settings = {"aim": args.target, "max_round_seconds": args.max_round_seconds, "cores": cores}
        ship(as_reached(match) | settings, args.out)
        print(
            f"{name}: {len(match.positions)} positions in {match.seconds:.0f} s, largest gain "
            f"{max(match.gains):.5f}, worst round {match.exploitability:.5f}",
            flush=True,
        )


def as_reached(match: ls.Match) -> dict[str, Any]:
    """A match that missed a tight target is listed under one that all its rounds meet.

    Otherwise it would answer someone who asks for more than it has.
    """
    found, reached = match.to_dict(), float(show_error(match.exploitability))
    if match.target < reached <= DEFAULT_TARGET:
        for one in found, *found["positions"]:
            one["stop_reason"] = "target"
        found |= {"target": reached, "converged": True}
    return found


def ship(match: dict[str, Any], path: Path) -> None:
    del match["shipped"]
    for position, name in itertools.product(match["positions"], DERIVED):
        del position[name]
    shipped = json.loads(path.read_bytes()) if path.exists() else []
    by_table = {(one["rules"]["name"], len(one["dice"])): one for one in [*shipped, match]}
    text = json.dumps([by_table[table] for table in sorted(by_table)])
    with atomic_write(path) as file:  # a line for each position keeps diffs readable
        file.write(text.replace('{"position"', '\n {"position"').replace('{"rules"', '\n{"rules"'))
        file.write("\n")


if __name__ == "__main__":
    try:
        main()
    except ls.LiarsolveError as error:
        raise SystemExit(f"Error: {error}") from None
