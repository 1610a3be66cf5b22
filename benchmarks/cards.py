"""What cards lose: to their solution, to another, to the panel, and over a match.

python benchmarks/cards.py [TABLE...]

A TABLE is a game and its cups, such as chuiniu-5v5, or chuiniu-5v5-match. Each card's words are
kept in build/cards, with the solved rounds; empty that folder when the solver changes.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import liarsolve as ls
from liarsolve.cards.figures import dealt_against
from liarsolve.policies.panel import PANEL
from liarsolve.policies.policy import Policy
from liarsolve.policies.simulator import play_rounds
from liarsolve.solutions.wording import show_bounds

KEPT = Path(__file__).parent.parent / "build" / "cards"
BUDGETS = {"chuiniu-5v5": (5, 30), "taenkeboks-4v4-match": (7,)}
ROUNDS = "chuiniu-5v5", "taenkeboks-4v4", "taenkeboks-4v4v4"
MATCHES = "taenkeboks-4v4-match", "chuiniu-5v5-match"
PANEL_ROUNDS = 20_000
ROUND_COLUMNS = (
    "round",
    "cells (most)",
    "fair share",
    "lost to its solution",
    "to another",
    "to the panel, at most",
    "exploitability",
)
MATCH_COLUMNS = "match", "cells (most)", "chance to win", "fair share"


def rounds(tables: Sequence[str] = ROUNDS) -> Iterator[tuple[str, ...]]:
    for table in tables:
        own, other = solved(table, 0), solved(table, 1)
        seats = len(own.dice)
        for budget in BUDGETS.get(table, (30,)):
            card = kept(ls.card(own, cells=budget), f"{table}-{budget}")
            earned = card.versus, dealt_against(card, other).value
            most = max(losses(card, ls.baseline(name, own.rules, own.dice)) for name in PANEL)
            yield (
                table.replace("-", " "),
                f"{card.cells} ({budget})",
                f"{1 / seats:.0%}",
                *(f"{(1 - value * (seats - 1)) / seats:.1%}" for value in earned),
                f"{most:.1%}",
                show_bounds(card.exploitability_bounds, 2),
            )


def matches(tables: Sequence[str] = MATCHES) -> Iterator[tuple[str, ...]]:
    for table in tables:
        game, dice, _ = table.split("-")
        match = ls.solve_match(game, dice, threads=1, cache=True)
        for budget in BUDGETS.get(table, (30,)):
            card = kept(ls.card(match, cells=budget), f"{table}-{budget}")
            assert card.match
            chance = f"{card.chance:.1%} ± {card.match.error:.1%}"
            yield f"{game} {dice}", f"{card.cells} ({budget})", chance, f"{card.fair_share:.0%}"


def solved(table: str, seed: int) -> ls.Solution:
    KEPT.mkdir(parents=True, exist_ok=True)
    if not (file := KEPT / f"{table}-seed{seed}.liar").exists():
        ls.solve(*table.split("-"), seed=seed, threads=1).save(file)
    return ls.load(file)


def kept(card: ls.Card, name: str) -> ls.Card:
    KEPT.mkdir(parents=True, exist_ok=True)
    (KEPT / f"{name}.txt").write_text(f"{card}\n", encoding="utf-8")
    ls.chart(card).savefig(KEPT / f"{name}.png")
    return card


def losses(card: ls.Card, other: Policy) -> float:
    """The share of rounds that the card loses, moving round the table."""
    seats, rng, lost = range(len(card.dice)), np.random.default_rng(1), []
    for seat in seats:
        table = [card if place == seat else other for place in seats]
        lost.append(np.mean(play_rounds(table, PANEL_ROUNDS // len(seats), rng) == seat))
    return float(np.mean(lost))


if __name__ == "__main__":
    for name in sys.argv[1:] or (*ROUNDS, *MATCHES):
        for cells in (matches if name.endswith("-match") else rounds)([name]):
            print("|", " | ".join(cells), "|", flush=True)
