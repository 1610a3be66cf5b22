"""How long `fit` and its descriptions take, and how often their ranges hold the truth.

python benchmarks/fit_ranges.py speed
python benchmarks/fit_ranges.py ranges [--logs 3]

Both use chuiniu 5v5. The truth is from 10,000 rounds among copies of the player.
"""

import argparse
import itertools
import tempfile
import time
from pathlib import Path

import numpy as np

import liarsolve as ls
from liarsolve.evaluation.fitting.panel_prior import dealt_parts
from liarsolve.game.ladder import ladder
from liarsolve.policies.baselines import BASELINES
from liarsolve.policies.cup_odds import OPENING, cup_odds
from liarsolve.policies.simulator import Rounds

TABLE = ladder(ls.Rules.preset("chuiniu"), (5, 5))
FIGURES = "opens", "bluff_rate", "calls_below"


def play(names, rounds, seed):
    """Each round's parts. The first player opens every other round."""
    table = Rounds(TABLE, rounds, np.random.default_rng(seed))
    players = [ls.baseline(name, TABLE.rules, TABLE.dice) for name in names]
    return dealt_parts(
        table, lambda: table.draw_among(players, (np.arange(rounds) + table.seat) % 2)
    )


def write_log(path, names, rounds, seed=0, shown=False):
    rows = []
    for deal, part in zip(*play(names, rounds, seed), strict=True):
        hand = " ".join(map(str, part.hand)) if shown else ""
        for _, move in part.moves:
            row = f"{deal},5v5,{'AB'[(deal + part.seat) % 2]},{TABLE.actions[move]},{hand}\n"
            rows.append((deal, move, row))
    path.write_text("round,dice,player,move,hand\n" + "".join(row for *_, row in sorted(rows)))
    return path


def truth(name, rounds=10_000):
    view, opens, bid, faced = cup_odds(TABLE, 0), [], [], []
    numbers = {hand: number for number, hand in enumerate(view.hands)}
    for part in play([name, name], rounds, seed=99)[1]:
        odds = view.odds[:, numbers[part.hand]]
        opens += [view.counts[move] for last, move in part.moves if last == OPENING]
        faced += [odds[last] for last, _ in part.moves if last != OPENING]
        bid += [odds[move] for _, move in part.moves if move < len(odds)]
    levels, times = np.unique(faced, return_counts=True)
    line = np.interp(rounds, times.cumsum(), (levels + np.append(levels[1:], 1)) / 2)
    return np.mean(opens), np.mean(np.array(bid) < 0.5), line


def ranges(path, logs):
    truths = {name: truth(name) for name in BASELINES}
    for rounds, shown in itertools.product((20, 200), (False, True)):
        held = []
        for seed, names in enumerate(logs * list(zip(truths, np.roll([*truths], 4), strict=True))):
            models = ls.fit(TABLE.rules, write_log(path, names, rounds, seed, shown))
            ends = [getattr(models["A"].style, f"{figure}_range") for figure in FIGURES]
            low, high = np.transpose(ends) * [10, 100, 100]  # as they are printed
            true = np.multiply(truths[names[0]], [10, 100, 100])
            held.append((np.floor(low) <= true) & (true <= np.ceil(high)))
        found = ", ".join(f"{f} {n}" for f, n in zip(FIGURES, np.sum(held, axis=0), strict=True))
        print(f"{rounds} rounds, hands shown: {shown} | of {len(held)}: {found}", flush=True)


def speed(path):
    nine = "round,dice,player,move,hand\n"
    for moves in 12, 10:
        said = [*(f"{5 + n}x{2 + n % 5}" for n in range(moves - 1)), "call"]
        nine += "".join(f"{moves},{'v'.join('5' * 9)},P{n % 9},{m},\n" for n, m in enumerate(said))
    for rounds in 200, 2000, None:
        if rounds:
            write_log(path, ["steady", "bluffer"], rounds)
        else:
            path.write_text(nine)
        began = time.process_time()
        [str(model) for model in ls.fit(TABLE.rules, path).values()]
        log = f"{rounds} rounds" if rounds else "22 moves at nine seats"
        print(f"{log} | {time.process_time() - began:.1f} s of CPU time", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("what", choices=["speed", "ranges"])
    parser.add_argument("--logs", type=int, default=3, help="of each player")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if given.what == "speed":
            speed(Path(folder, "games.csv"))
        else:
            ranges(Path(folder, "games.csv"), given.logs)
