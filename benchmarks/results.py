"""Print the tables of docs/results.md, and put them there: `python benchmarks/results.py`.

Solved rounds and finished tables are kept under build/, so an interrupted run goes on where it
stopped. Name tables to take just those again. When the solver changes, delete build/ first.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from statistics import mean

import baselines
import check
import findings
import matches
import panel
import rounds
from findings import Row
from pages import line, publish

import liarsolve as ls
from liarsolve.files import atomic_write
from liarsolve.policies.panel import PANEL
from liarsolve.solutions.wording import show_bounds, show_error

# The rules, the dice, and how many rounds are played.
ADVISED = [("taenkeboks", "4v4v4v4", 96), ("chuiniu", "5v5v5v5", 160), ("perudo", "5v5v5", 160)]


def tightest(rules: str, dice: str) -> Path:
    """The closest of the timed solves of a duel. It is made here if run.py has not left it."""
    cases = [case for case in rounds.TWO_PLAYERS if case[:2] == (rules, dice)]
    if not rounds.tightest(rules, dice).exists():
        rounds.timed(*min(cases))
    return rounds.tightest(rules, dice)


def favoured(bounds: tuple[float, float]) -> str:
    low, high = bounds
    if low <= 0 <= high:
        return "cannot tell"
    return "opener" if low > 0 else "second"


def values() -> Iterator[Row]:
    yield "round", "opener's value", "favours", "exploitability"
    for rules, dice in dict.fromkeys(case[:2] for case in rounds.TWO_PLAYERS):
        s = ls.load(tightest(rules, dice))
        assert s.bounds
        bounds = f"**{show_bounds(s.bounds)}**"
        yield f"{rules} {dice}", bounds, favoured(s.bounds), show_error(s.exploitability)


def rules_of_thumb() -> Iterator[Row]:
    yield "strategy", "exploitability", "earns from the solution"
    yield from baselines.measure(findings.solved(*findings.ROUNDS[0]))


def among_the_panel() -> Iterator[Row]:
    yield "round", "mean", "worst", "bad calls"
    yield from map(in_short, panel.measure())


def in_short(row: Row) -> Row:
    """A row of panel.py, with the mean and the worst in place of every player's figure."""
    shares = {name: float(cell.strip("*")) for name, cell in zip(PANEL, row[1:], strict=False)}
    worst = max(shares, key=shares.__getitem__)
    bad_calls = row[panel.COLUMNS.index("bad calls")]
    return row[0], f"{mean(shares.values()):.2f}", f"{shares[worst]:.2f} {worst}", bad_calls


def with_advice() -> Iterator[Row]:
    yield "round", "rounds", "fair share", "stored play", "advice"
    script = Path(__file__).with_name("advice.py")  # which sets the clock of its own process
    for rules, dice, played in ADVISED:
        command = [sys.executable, script, "panel", rules, dice, str(played)]
        said = subprocess.check_output(command, encoding="utf-8").splitlines()[0]
        found = {name: float(share) for name, share in re.findall(r"(\S+) (\d\.\d+)", said)}
        shares = (f"{found[name]:.1%}" for name in ("fair", "stored"))
        yield f"{rules} {dice}", str(played), *shares, f"{found['advice']:.1%} ± {found['±']:.1%}"


def checks() -> Iterator[Row]:
    yield "check", "claimed", "found"
    findings.solved(findings.TAENKEBOKS, (4, 4, 4))
    three_seats = findings.kept_at(findings.TAENKEBOKS, (4, 4, 4))
    duels = tightest("chuiniu", "5v5"), tightest("taenkeboks", "4v4")
    yield from check.measure([*duels, three_seats])


def bluff() -> Iterator[Row]:
    yield "figure", "ours", "published"
    yield from matches.bluff_values()


# By the name of its place in the page. Each gives its header, and then its rows.
TABLES: dict[str, Callable[[], Iterable[Row]]] = {
    "rounds": findings.rounds,
    "openings": findings.openings,
    "bluffing": findings.bluffing,
    "calling": findings.calling,
    "variants": findings.variants,
    "whole-matches": findings.matches,
    "values": values,
    "checks": checks,
    "bluff": bluff,
    "baselines": rules_of_thumb,
    "panel": among_the_panel,
    "advised": with_advice,
}


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    named = parser.parse_args(arguments).tables
    if unknown := set(named) - set(TABLES):
        parser.error(f"no such table: {', '.join(sorted(unknown))}")
    findings.KEPT.mkdir(parents=True, exist_ok=True)
    for name in named or TABLES:
        kept = findings.KEPT / f"{name}.json"
        if named or not kept.exists():
            measured = list(TABLES[name]())
            with atomic_write(kept, "w") as file:
                json.dump(measured, file)
        table = json.loads(kept.read_text(encoding="utf-8"))
        publish(name, *table)
        print(f"\n{name}", *map(line, table), sep="\n", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
