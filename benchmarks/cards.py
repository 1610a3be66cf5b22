"""What cards lose: to solutions that they were not fitted to, to the panel, and over a match.

python benchmarks/cards.py [TABLE...]

A TABLE is a game and its cups, such as chuiniu-5v5, or chuiniu-5v5-match. Each card's words are
kept in build/cards, with the solved rounds; empty that folder when the solver changes.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import liarsolve as ls
from liarsolve.game.ladder import ladder
from liarsolve.policies.panel import PANEL
from liarsolve.policies.simulation import Player, by_last_bid, play_rounds
from liarsolve.solutions.as_player import as_player
from liarsolve.solutions.wording import show_bounds

KEPT = Path(__file__).parent.parent / "build" / "cards"
BUDGETS = {"chuiniu-5v5": (12, 30, 150), "taenkeboks-4v4": (30, 150)}
ROUNDS = "chuiniu-5v5", "taenkeboks-4v4", "taenkeboks-4v4v4v4"
MATCHES = "chuiniu-5v5-match", "taenkeboks-4v4-match", "perudo-5v5-match"
MATCH_TARGET = 0.01
ROUND_COLUMNS = (
    "round",
    "cells (budget)",
    "earns from its solution",
    "from another",
    "rounds lost to that one",
    "most lost to a panel player",
    "exploitability",
)
MATCH_COLUMNS = "match", "cells", "chance to win"


def rounds(tables: Sequence[str] = ROUNDS) -> Iterator[tuple[str, ...]]:
    for table in tables:
        own, other = solved(table, 0), solved(table, 1)
        seats, steps = len(own.dice), ladder(own.rules, own.dice)
        for budget in BUDGETS.get(table, (30,)):
            card = kept(ls.card(own, cells=budget), f"{table}-{budget}")
            lost = losses(card, as_player(other), 1_000_000 // (seats - 1))
            people = (ls.baseline(name, own.rules, own.dice).chances for name in PANEL)
            most = max(losses(card, by_last_bid(steps, each), 20_000) for each in people)
            yield (
                table.replace("-", " "),
                f"{card.cells} ({budget})",
                f"{card.versus:z.3f}",
                f"{(1 - lost * seats) / (seats - 1):z.3f}",
                f"{lost:.1%}",
                f"{most:.1%}",
                show_bounds(card.exploitability_bounds, 2),
            )


def matches(tables: Sequence[str] = MATCHES) -> Iterator[tuple[str, ...]]:
    for table in tables:
        game, dice, _ = table.split("-")
        match = ls.solve_match(game, dice, target=MATCH_TARGET, threads=1, cache=True)
        card = kept(ls.card(match), table)
        assert card.match
        yield f"{game} {dice}", str(card.cells), f"{card.chance:.1%} ± {card.match.error:.1%}"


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


def losses(card: ls.Card, others: Player, deals: int) -> float:
    """The share of rounds that the card loses, moving round the table. The fit deals otherwise."""
    steps, seats, rng = ladder(card.rules, card.dice), len(card.dice), np.random.default_rng(1)
    follower, lost = by_last_bid(steps, card.at(card.dice).chances), []
    for seat in [*range(seats)] * 5:
        players = [follower if place == seat else others for place in range(seats)]
        lost.append(np.mean(play_rounds(steps, players, deals // (5 * seats), rng) == seat))
    return float(np.mean(lost))


if __name__ == "__main__":
    for name in sys.argv[1:] or (*ROUNDS, *MATCHES):
        for cells in (matches if name.endswith("-match") else rounds)([name]):
            print("|", " | ".join(cells), "|", flush=True)
