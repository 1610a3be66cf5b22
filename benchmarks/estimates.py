"""How much of a policy's true exploitability `estimate` finds, and what its counters lose.

python benchmarks/estimates.py [--seconds 60] [--solution FILE.liar] [NAME ...]

Each policy is a plain function of one hand, with no `last_bid_only`. Time is counted in CPU
seconds, so that a busy machine gives the same figures, and memory is the process's peak so far.
"""

import argparse
import resource
import time
from functools import cache

import liarsolve as ls
from liarsolve.analysis.budget import Budget

RULES, DICE = "chuiniu", (5, 5)
NOISE = 0.1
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


def report(name, found, began, truth):
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    estimate = found.estimate
    print(
        f"{name} | estimate {estimate.value:.3f} ± {estimate.error:.3f} | lower bound "
        f"{found.exploitability:.3f} | loses to the solution {-found.versus:.3f} | {truth} | "
        f"{time.process_time() - began:.0f} s, {peak:.2f} GB",
        flush=True,
    )


def full_size(name, solution, seconds):
    began = time.process_time()
    found = ls.evaluate(RULES, DICE, plain(name), against=solution, max_seconds=seconds)
    report(name, found, began, f"at least {found.estimate.value:.0%} of 1, the most there can be")


def truth(name, solution, seconds):
    """With the hint, the search brackets the true figure."""
    options = {"against": solution, "max_seconds": seconds, "leaks": 0}
    found = ls.evaluate(RULES, DICE, plain(name), last_bid_only=True, **options)
    print("{} | truly {:.3f} to {:.3f}".format(name, *found.exploitability_bounds), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--solution")
    given = parser.parse_args()
    Budget.now = staticmethod(time.process_time)
    solution = ls.load(given.solution) if given.solution else ls.solve(RULES, DICE)
    for name in given.names:
        full_size(name, solution, given.seconds)
