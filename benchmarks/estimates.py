"""How much of a policy's true exploitability `estimate` finds.

python benchmarks/estimates.py [--seconds 60] [--solution FILE.liar] [NAME ...]

A name is a baseline or "card", perhaps with "noisy-" before it, or else "recall", "rough" or
"crowd". Each policy is a plain function of one hand, with no `last_bid_only`. Time is counted in
CPU seconds, so that a busy machine gives the same figures. Memory is the process's peak so far.
"""

import argparse
import random
import resource
import time
from functools import cache, partial

import numpy as np

import liarsolve as ls
from liarsolve.budget import Budget
from liarsolve.evaluation.as_policy import as_policy
from liarsolve.evaluation.ceilings import turns
from liarsolve.evaluation.tree_search import TreeSearch
from liarsolve.game.ladder import ladder
from liarsolve.policies.policy import LastBidPolicy
from liarsolve.policies.simulator import play_rounds
from liarsolve.solver.model.game import compile_game

RULES, DICE = "chuiniu", (5, 5)
NOISE, TRUTH_SECONDS = 0.1, 8
TRUTH = {"threshold": 0.9638, "expected": 0.7755, "honest": 0.7028, "card": None}  # baselines.py
CARD = ("s++++", "ss+++", "ss+++", "sscc+", "ssccc")  # switch, one more or call


def card(hand, history):
    """A small card: its rows are what the bid needs, and its columns what a switch would."""

    def held(face):
        return sum(die in (1, face) for die in hand)

    last = history[-1] if history else None
    face = max((f for f in range(2, 7) if not last or f != last.face), key=lambda f: (held(f), f))
    if not last:
        return {ls.Bid(3 if held(face) in (2, 3) else 4, face): 1.0}
    switch = ls.Bid(last.count + (face < last.face), face)
    row, column = (min(max(bid.count - held(bid.face), 0), 4) for bid in (last, switch))
    move = {"s": switch, "+": ls.Bid(last.count + 1, last.face)}.get(CARD[row][column], ls.CALL)
    return {move if move in legal(last) else ls.CALL: 1.0}


@cache
def legal(last):
    return ls.Round(RULES, DICE, history=[last] if last else []).legal


def plain(name):
    """The policy as a bare function, which plays at random one time in ten if it is "noisy"."""
    base = name.removeprefix("noisy-")
    policy = card if base == "card" else ls.baseline(base, RULES, DICE)

    def noisy(hand, history):
        actions = legal(history[-1] if history else None)
        mix = dict.fromkeys(actions, NOISE / len(actions))
        for action, chance in policy(hand, history).items():
            mix[action] += (1 - NOISE) * chance
        return mix

    return noisy if base != name else lambda hand, history: policy(hand, history)


def measure(name, rules, dice, policy, truth, **options):
    began = time.process_time()
    found = ls.evaluate(rules, dice, policy, **options)
    estimate, peak = found.estimate, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    share = f"truth at most {truth:.3f}, found {estimate.value / truth:.0%} | " if truth else ""
    print(
        f"{name} | estimate {estimate.value:.3f} ± {estimate.error:.3f} | {share}lower bound "
        f"{found.exploitability:.3f} | loses to the solution {-found.versus:.3f} | "
        f"{time.process_time() - began:.1f} s, {peak:.2f} GB",
        flush=True,
    )
    return found


def most_to_find(name):
    """An upper bound on the truth, from a search that knows only the last bid to matter."""
    base, steps = name.removeprefix("noisy-"), ladder(ls.Rules.preset(RULES), DICE)
    game, budget = compile_game(steps.rules, DICE), Budget(TRUTH_SECONDS, 4e8)
    asked = as_policy(steps, plain(base), last_bid_only=True)
    noise, histories = (0 if base == name else NOISE), turns(game)

    class Noisy(LastBidPolicy):
        def chances(self, seat, last):
            allowed, meant = game.legal[seat, last, :, None], asked.matrix(histories[last, seat])
            return (1 - noise) * meant + noise * allowed / allowed.sum()

    searches = [TreeSearch(game, [Noisy(steps)] * 2, s, budget) for s in (0, 1)]
    for search, part in zip(searches, (0.5, 1), strict=True):
        with budget.share(part):
            search.close()
    return sum(search.bounds(search.free)[1] for search in searches) / 2


def full_size(name, solution, seconds):
    truth = TRUTH.get(name) or most_to_find(name)
    measure(name, RULES, DICE, plain(name), truth, against=solution, max_seconds=seconds)


def recall(solution, seconds):
    """Small games, cut off at a quarter of the time that the exact figure takes."""
    for sides, dice in (3, (2, 2)), (4, (2, 2)), (3, (2, 1, 1)):
        rules = ls.Rules.preset(RULES, sides=sides)
        usual, against = ls.baseline("steady", rules, dice), ls.solve(rules, dice, threads=1)

        def moody(hand, history, usual=usual, rules=rules, dice=dice):
            """Half the time it follows a whim, which depends on the hand and on every bid."""
            actions = ls.Round(rules, dice, history=history).legal
            whim = random.Random(f"{hand} {history}").choice(actions[:3] + actions[-1:])
            mix = {action: chance / 2 for action, chance in usual(hand, history).items()}
            return mix | {whim: mix.get(whim, 0) + 0.5}

        name, began = f"recall, {sides} sides {dice}", time.process_time()
        whole = measure(name, rules, dice, moody, 0, against=against, leaks=0, max_seconds=seconds)
        truth, short = whole.exploitability_bounds[1], (time.process_time() - began) / 4
        measure("  cut short", rules, dice, moody, truth, against=against, max_seconds=short)


def rough(solution, seconds):
    """Full recall at full size: an unfinished solve, whose certificate gives the truth."""
    early = ls.solve(RULES, DICE, max_iterations=100, threads=1)

    def policy(hand, history):
        return early.strategy(hand, history)

    truth = early.exploitability
    measure("rough", RULES, DICE, policy, truth, against=solution, max_seconds=seconds)


def crowd(solution, seconds):
    """Four seats of Perudo, where copying the policy loses a quarter of the rounds."""
    rules, dice = ls.Rules.preset("perudo"), (5, 5, 5, 5)
    steps, against = ladder(rules, dice), ls.solve(rules, dice, max_iterations=100, threads=1)
    for name in "timid", "trusting":
        found = measure(name, rules, dice, name, 0, against=against, max_seconds=seconds)
        theirs = ls.baseline(name, rules, dice)
        ours, rng = as_policy(steps, found.best_response), np.random.default_rng(0)
        tables = ([ours if s == seat else theirs for s in range(4)] for seat in range(4))
        lost = [play_rounds(table, 2500, rng) == seat for seat, table in enumerate(tables)]
        print(
            f"  the counter loses {(1 - 3 * found.estimate.value) / 4:.1%} of rounds, and as "
            f"best_response {np.mean(lost):.1%}"
        )


if __name__ == "__main__":
    others = {"recall": recall, "rough": rough, "crowd": crowd}
    names = [*TRUTH, *(f"noisy-{name}" for name in TRUTH), *others]
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", default=names)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--solution")
    given = parser.parse_args()
    Budget.now = staticmethod(time.process_time)
    solution = ls.load(given.solution) if given.solution else ls.solve(RULES, DICE)
    for name in given.names:
        others.get(name, partial(full_size, name))(solution, given.seconds)
