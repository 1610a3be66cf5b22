"""How often stored strategies lose among the model players, and how often they blunder.

python benchmarks/panel.py [--rounds DIR] [TABLE...]

A TABLE is a game and its cups, such as perudo-5v4v3. Default solves and their figures are kept in
--rounds, so a run goes on where the last one stopped; empty that folder when the solver changes.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np

import liarsolve as ls
from liarsolve.game.hands import ways
from liarsolve.game.ladder import ladder
from liarsolve.policies.cup_odds import OPENING, cup_odds
from liarsolve.policies.panel import HELD_OUT, PANEL, SPAN

BUILD = Path(__file__).parent.parent / "build"
CUPS = {
    "taenkeboks": "4v4 2v4 4v4v4 4v4v4v4 4v4v4v4v4 4v4v4v4v4v4 2v4v3 3v1v4v2v2",
    "chuiniu": "5v5 5v3 5v5v5 5v5v5v5 5v5v5v5v5 5v5v5v5v5v5 3v5v2 4v2v5v1v3",
    "perudo": "2v2 3v4 5v5v5 5v5v5v5 5v5v5v5v5 5v5v5v5v5v5 2v3v4 5v4v3v2",
}
TABLES = [f"{game}-{dice}" for game, cups in CUPS.items() for dice in cups.split()]
COLUMNS = (
    "round",
    *(f"{name}†" if name in HELD_OUT else name for name in PANEL),
    "±",
    "bad calls",
    "bad raises",
)
ROUNDS, HISTORIES = 6000, 1200
LIMIT = 0.9  # of a fair share, with three seats or more


def measure(
    tables: Sequence[str] = TABLES, kept: Path = BUILD / "panel"
) -> Iterator[tuple[str, ...]]:
    kept.mkdir(parents=True, exist_ok=True)
    for table in tables:
        file = kept / f"{table}.liar"
        if not file.exists():
            ls.solve(*table.split("-")).save(file)
        yield row(table.replace("-", " "), ls.load(file), kept)


def row(title: str, solution: ls.Solution, kept: Path) -> tuple[str, ...]:
    """Losses and their largest standard error as multiples of a fair share. Misses are bold."""
    file = kept / f"{solution.checksum[:16]}-{ROUNDS}.json"
    if not file.exists():
        found = solution.against_panel(rounds=ROUNDS).to_dict() | {"blunders": blunders(solution)}
        file.with_suffix(".part").write_text(json.dumps(found))
        file.with_suffix(".part").replace(file)
    found, seats = json.loads(file.read_text()), len(solution.dice)
    shares = [share * seats for share in found["shares"].values()]
    return (
        title + ("" if solution.converged else f", solved to {solution.exploitability:.4f}"),
        *(f"**{x:.2f}**" if seats > 2 and x > LIMIT else f"{x:.2f}" for x in shares),
        f"{max(found['errors'].values()) * seats:.2f}",
        *(f"{rate:.2%}" for rate in found["blunders"]),
    )


def blunders(solution: ls.Solution) -> list[float]:
    """How often it makes each blunder when it could, after one to six random low bids.

    One is to call a bid that is 85% true while some raise is 60% true. The other is to raise over a
    bid that the hand proves false. No low bid is such, so there the last bid is any legal one.
    """
    steps = ladder(solution.rules, solution.dice)
    rng, made, could = np.random.default_rng(0), np.zeros(2), np.zeros(2)
    for _, length, overbid in product(range(HISTORIES // 6), range(1, 7), (0, 1)):
        history, view = [OPENING], cup_odds(steps, 0)
        while len(history) <= length and len(raises := view.raises(history[-1])):
            history.append(
                rng.choice(raises if overbid and len(history) == length else raises[:SPAN])
            )
            view = cup_odds(steps, (len(history) - 1) % len(steps.dice))
        odds, way_out = view.odds[history[-1]], view.odds[view.raises(history[-1])] >= 0.6
        hands = np.flatnonzero(odds == 0 if overbid else (odds >= 0.85) & way_out.any(axis=0))
        faces = np.array(view.hands)[hands]
        chances = solution.probabilities(faces, np.tile(history[1:], (len(hands), 1)))
        wrong = (
            chances[:, : len(steps.bids)].sum(axis=1) if overbid else chances[:, len(steps.bids)]
        )
        rolls = np.array([ways(view.hands[hand]) for hand in hands])
        prior = rolls / steps.rules.sides ** len(view.hands[0])
        made[overbid] += prior @ wrong
        could[overbid] += prior.sum()
    return list(made / could)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="*", metavar="TABLE", default=TABLES)
    parser.add_argument("--rounds", type=Path, default=BUILD / "panel", metavar="DIR")
    asked = parser.parse_args()
    print("|", " | ".join(COLUMNS), "|\n" + "| --- " * len(COLUMNS) + "|")
    for cells in measure(asked.tables, asked.rounds):
        print("|", " | ".join(cells), "|", flush=True)
