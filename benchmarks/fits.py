"""How much of the gain from knowing a player is had from a model fitted to 200 of their rounds.

python benchmarks/fits.py [--rounds 200] [--shown 1] [--solution FILE.liar] [NAME ...]

The player meets the panel at chuiniu 5v5, opening every other round. A gain is what a counter wins
from the true player, less what the solution does. One counter knows the model, another the truth.
"""

import argparse
import math
import random
import tempfile
from pathlib import Path

import numpy as np
from estimates import DICE, RULES, legal, plain

import liarsolve as ls
from liarsolve.budget import Budget
from liarsolve.evaluation.as_policy import as_policy, look_up
from liarsolve.evaluation.counter import CounterPolicy
from liarsolve.evaluation.opponent_model import OpponentModel
from liarsolve.evaluation.tree_search import TreeSearch
from liarsolve.evaluation.versus import find_result, mean_result
from liarsolve.policies.log_writer import LogWriter
from liarsolve.policies.panel import PANEL
from liarsolve.solutions.solved import profile_of

DEALS = 1500  # in each seat
ADVISED = 60  # rounds


def gambler(hand, history):
    """Counts on two from the other cup, and likes small raises on what it holds."""

    def short(bid):
        return bid.count - sum(die in (1, bid.face) for die in hand) + (bid.face == 1)

    last = history[-1] if history else None
    raises = [bid for bid in legal(last) if bid != ls.CALL][:12]
    appeal = {bid: math.exp(-1.5 * abs(short(bid) - 1) - n / 4) for n, bid in enumerate(raises)}
    call = 0 if not last else 1 if not raises else 1 / (1 + math.exp(2.5 * (2.4 - short(last))))
    bids = {bid: (1 - call) * weight / sum(appeal.values()) for bid, weight in appeal.items()}
    return bids | {ls.CALL: call}


def fitted(policy, rounds, shown):
    rng, panel = random.Random(0), [ls.baseline(name, RULES, DICE) for name in PANEL]
    with tempfile.TemporaryDirectory() as folder:
        log = LogWriter(path := Path(folder, "games.csv"))
        for number in range(rounds):
            game, players = ls.Round(RULES, DICE, number % 2), (policy, rng.choice(panel))
            hands = game.roll(rng)
            while not game.call:
                mix = players[game.turn](hands[game.turn], game.history)
                game = game.play(*rng.choices(list(mix), list(mix.values())))
            log.add(game, hands if rng.random() < shown else [(), ()], ["player", "panel"])
        return look_up(game.rules, f"{path}:player")


def winnings(solution, truth, known):
    """What a counter to `known`, or else the solution, wins from `truth` in a round."""
    game, budget, won = profile_of(solution).game, Budget(math.inf, math.inf), []
    for seat in 0, 1:
        rng, players = np.random.default_rng(seat), [truth, truth]
        players[seat] = as_policy(truth.ladder, solution)
        if known:
            model = OpponentModel(game, [known, known], budget)
            model.ask_each_bid()
            players[seat] = CounterPolicy(model, seat, 0, budget, rng)
        won.append(find_result(TreeSearch(game, players, None, budget), seat, budget, rng, DEALS))
    return mean_result(won).value


def shortfall(policy, truth, model):
    """What advice against the model gives up a round, by its values against the truth."""

    def quick(hands, history):
        return truth.matrix(tuple(truth.ladder.index[bid] for bid in history)).T

    quick.batched = quick.last_bid_only = True
    rng, lost = random.Random(1), 0.0
    for number in range(ADVISED):
        game = ls.Round(RULES, DICE)
        hands = game.roll(rng)
        while not game.call:
            hand = hands[game.turn]
            if game.turn == number % 2:
                told, true = (
                    ls.advise(RULES, game, hand, against=p, max_seconds=1) for p in (model, quick)
                )
                lost += true.best.value - true[told.best.action].value
                game = game.play(told.best.action)
            else:
                mix = policy(hand, game.history)
                game = game.play(*rng.choices(list(mix), list(mix.values())))
    return lost / ADVISED


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", default=["gambler", "card", "threshold", "expected"])
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--shown", type=float, default=1, help="the share of hands in the log")
    parser.add_argument("--solution")
    given = parser.parse_args()
    solution = ls.load(given.solution) if given.solution else ls.solve(RULES, DICE)
    table = profile_of(solution).ladder
    for name in given.names:
        policy = gambler if name == "gambler" else plain(name)
        policy.last_bid_only = True
        fitted_model = fitted(policy, given.rounds, given.shown)
        truth, model = as_policy(table, policy), as_policy(table, fitted_model)
        usual, fit, best = (winnings(solution, truth, known) for known in (None, model, truth))
        print(
            f"{name} | solution {usual:.2f} | against the model {fit:.2f} | against the truth "
            f"{best:.2f} | {(fit - usual) / (best - usual):.0%} of the gain, and by advise "
            f"{1 - shortfall(policy, truth, fitted_model) / (best - usual):.0%}",
            flush=True,
        )
