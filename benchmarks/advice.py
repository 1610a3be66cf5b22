"""Whether advice is safe with two seats, how it fares among model players, and how long it takes.

python benchmarks/advice.py safety
python benchmarks/advice.py panel RULES DICE [ROUNDS] [SOLUTION.liar]
python benchmarks/advice.py clock

Time limits are kept in processor time here, so that a busy machine gives the same figures.
"""

import math
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

import liarsolve as ls
from liarsolve.advice import adviser, preparation
from liarsolve.advice.lookahead import Deals
from liarsolve.advice.opponents import Opponent
from liarsolve.arrays import Float64, Int64
from liarsolve.budget import Budget
from liarsolve.game.hands import Hand, all_hands, ways
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.game.limits import MAX_SEATS
from liarsolve.game.notation import read_dice
from liarsolve.policies.cup_odds import cup_odds
from liarsolve.policies.fallback import fallback_moves
from liarsolve.policies.losses import losses
from liarsolve.policies.panel import HELD_OUT, PANEL
from liarsolve.policies.policy import PurePolicy

Plays = Callable[[Hand, tuple[ls.Bid, ...]], dict[ls.Action, float]]

SMALL = [("openspiel", (1, 1), 4), ("liarsdice", (1, 1), 4), ("liarsdice", (2, 1), 3)]
DEALS = 3000  # to judge one move


def following(advise: Callable[..., ls.Advice]) -> Plays:
    return cache(lambda hand, bids: {row.action: row.frequency for row in advise(hand, bids)})


def safety() -> Iterator[str]:
    """By a best response over the whole tree, and earnings over every deal."""
    for name, dice, sides in SMALL:
        solution = ls.solve(rules := ls.Rules.preset(name, sides=sides), dice, threads=1)
        advice = following(partial(solution.advise, max_seconds=60))
        found = ls.evaluate(rules, dice, advice, against=solution, leaks=0, max_seconds=3600)
        assert not found.is_lower_bound
        yield f"{rules.title} {dice}: stored, then advice"
        yield f"  exploitability {solution.exploitability:.4f} {found.exploitability:.4f}"
        for label, names in ("threshold", ["threshold"]), ("held out", HELD_OUT):
            rivals = [ls.baseline(rival, rules, dice) for rival in names]
            earned = [
                np.mean([earnings(ls.Round(rules, dice), play, rival) for rival in rivals])
                for play in (cache(solution.strategy), advice)
            ]
            yield f"  earns from {label} {earned[0]:.3f} {earned[1]:.3f}"


def earnings(start: ls.Round, play: Plays, rival: Plays) -> float:
    """The mean over both seats."""

    def value(now: ls.Round, hands: tuple[Hand, Hand], me: int) -> float:
        if now.call:
            return -1 if now.showdown(hands).loser == me else 1
        mix = (play if now.turn == me else rival)(hands[now.turn], now.history)
        return sum(p * value(now.play(action), hands, me) for action, p in mix.items() if p)

    first, second = (all_hands(start.rules.sides, cup) for cup in start.dice)
    deals = [(a, b) for a in first for b in second]
    values = [value(start, deal, 0) + value(start, deal, 1) for deal in deals]
    return float(np.average(values, weights=[ways(a) * ways(b) for a, b in deals])) / 2


def panel(name: str, cups: str, rounds: str = "96", file: str = "") -> Iterator[str]:
    """The share of rounds lost by one seat, moving round a table of each model player in turn.

    Advice is too slow to average the luck out. Its share is the fallback's, plus the sum over its
    moves of what each changes in the chance to lose, were the fallback to play on. That is exact in
    the mean, and each term is taken over thousands of deals.
    """
    rules, dice = ls.Rules.preset(name), read_dice(cups)
    steps, rng = ladder(rules, dice), np.random.default_rng(0)
    fallback = PurePolicy(steps, [fallback_moves(steps, seat) for seat in range(len(dice))])
    plain = losses(steps, fallback, 6000).shares
    shares = {"fair": dict.fromkeys(PANEL, 1 / len(dice)), "fallback": plain}
    advise: Callable[..., ls.Advice] = partial(ls.advise, rules, dice)
    if len(dice) <= MAX_SEATS:
        solution = ls.load(file) if file else ls.solve(rules, dice)
        advise = partial(adviser.advise_from, solution, threads=1)
        shares["stored"] = solution.against_panel(rounds=1200).shares
    changes: dict[str, list[float]] = {rival: [] for rival in PANEL}
    for rival, found in changes.items():
        for _ in range(int(rounds) // len(PANEL)):
            found.append(change(steps, advise, rival, int(rng.integers(len(dice))), rng))
    for label, names in ("all", list(PANEL)), ("held out", HELD_OUT):
        known = " ".join(f"{k} {np.mean([v[n] for n in names]):.3f}" for k, v in shares.items())
        mean = np.mean([plain[n] + np.mean(changes[n]) for n in names])
        error = math.sqrt(sum(np.var(changes[n], ddof=1) / len(changes[n]) for n in names))
        yield f"{name} {cups}, {label}: {known} advice {mean:.3f} ± {error / len(names):.3f}"


def change(
    steps: Ladder, advise: Callable[..., ls.Advice], rival: str, me: int, rng: np.random.Generator
) -> float:
    """Play one round by the advice, and sum what its moves add to the chance of losing."""
    now, plays = ls.Round(steps.rules, steps.dice), ls.baseline(rival, steps.rules, steps.dice)
    hands, total = now.roll(rng), 0.0
    while not now.call:
        if now.turn == me:
            mix = following(advise)(hands[me], now.history)
            added = added_risk(steps, rival, hands[me], tuple(steps.index[b] for b in now.history))
            total += sum(p * added(steps.index[action]) for action, p in mix.items() if p > 1e-4)
        else:
            mix = plays(hands[now.turn], now.history)
        now = now.play(list(mix)[rng.choice(len(mix), p=list(mix.values()))])
    return total


def added_risk(
    steps: Ladder, rival: str, hand: Hand, history: tuple[int, ...]
) -> Callable[[int], float]:
    seats, me, call = len(steps.dice), len(history) % len(steps.dice), len(steps.bids)
    policy = ls.baseline(rival, steps.rules, steps.dice)
    cups = {s: Opponent(steps, s, policy).chances(history) for s in range(seats) if s != me}
    deals, view = Deals(cup_odds(steps, me), hand, cups, DEALS), cup_odds(steps, me)
    moves = fallback_moves(steps, me)[:, view.hands.index(hand)]

    def after(seat: int, last: int, action: int) -> Float64:
        if action < call:
            return facing((seat + 1) % seats, action)
        return 1.0 * ((seat - (deals.margins(last) < 0)) % seats == me)

    @cache
    def facing(seat: int, last: int) -> Float64:
        if seat == me:
            return after(seat, last, moves[last])
        actions, chances = answers(steps, rival, steps.dice[seat], last)
        outcomes = [after(seat, last, action) for action in actions.tolist()]
        risk: Float64 = (chances[:, deals.secrets[seat]] * outcomes).sum(axis=0)
        return risk

    last = (-1, *history)[-1]
    return lambda action: (after(me, last, action) - after(me, last, moves[last])) @ deals.weights


@cache
def answers(steps: Ladder, rival: str, cup: int, last: int) -> tuple[Int64, Float64]:
    chances = PANEL[rival].chances(cup_odds(steps, steps.dice.index(cup)), last)
    taken = np.flatnonzero(chances.any(axis=1))
    return taken, chances[taken]


def clock() -> Iterator[str]:
    """The first question at each table, with the solver loaded and nothing in the cache."""
    preparation.load_kernels()
    for name, dice in [
        ("chuiniu", (5, 5)),
        ("taenkeboks", (4,) * 4),
        ("taenkeboks", (4,) * 6),
        ("perudo", (5,) * 6),
        ("taenkeboks", (4, 3, 4, 2, 4, 1, 4, 3, 4, 4)),
        ("perudo", (5,) * 10),
    ]:
        for asked in "first", "again":
            began, hand = time.process_time(), range(2, 2 + dice[2 % len(dice)])
            advice = ls.advise(
                name, dice, list(hand), "2x3, 3x5", max_seconds=1, threads=1, cache=False
            )
            spent = time.process_time() - began
            yield f"{name} {dice}, {asked}: {spent:.2f} s, {advice.source}"


if __name__ == "__main__":
    time.monotonic = Budget.now = time.process_time  # type: ignore[method-assign]
    jobs: dict[str, Callable[..., Iterator[str]]] = {
        "safety": safety,
        "panel": panel,
        "clock": clock,
    }
    for line in jobs[sys.argv[1]](*sys.argv[2:]):
        print(line, flush=True)
