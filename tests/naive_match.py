"""A whole match by brute force: every roll and bid of every round, in seats that never move.

It reads a Rules' options and asks for strategies, and shares no code with the product.
"""

from collections import Counter
from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
from naive_game import legal_bids, table_count
from scipy.optimize import linprog

import liarsolve as ls


class State(NamedTuple):
    dice: tuple
    opener: int = 0
    palifico: bool = False
    had: frozenset = frozenset()
    lost: tuple = ()  # lives, by seat


class Over(NamedTuple):
    winners: frozenset


def turn_order(state):
    seats = len(state.dice)
    around = [(state.opener + step) % seats for step in range(seats)]
    return [seat for seat in around if state.dice[seat]]


def follow(rules, state, bidder, caller, call, margin):
    """The next State, or Over."""
    dice, live = list(state.dice), turn_order(state)
    right = margin == 0 if call == ls.EXACT else margin < 0
    winner, loser = (caller, bidder) if right else (bidder, caller)
    if rules.lives:
        return follow_with_lives(rules, state, caller, winner, loser, call)
    if rules.penalty is None:
        return Over(frozenset(live) - {loser})
    if call == ls.EXACT and right and rules.exact == "regain":
        dice[caller] += dice[caller] < rules.start_dice
        droppers = []
    elif call == ls.EXACT:
        droppers = set(live) - {caller} if right and rules.exact == "others" else [loser]
    elif rules.penalty == "winners":
        droppers = set(live) - {loser}
    elif rules.penalty == "difference":
        droppers = [loser] * abs(margin) or set(live) - {bidder}
    elif rules.penalty == "difference_or_one":
        droppers = [loser] * max(abs(margin), 1)
    else:
        droppers = [loser]
    for seat in droppers:
        dice[seat] = max(dice[seat] - 1, 0)
    left = {seat for seat, cup in enumerate(dice) if cup}
    if len(left) == 1:
        safe = set(range(len(dice))) - left
        return Over(frozenset(safe if rules.penalty == "winners" else left))
    opener = next_opener(rules, dice, caller, winner, loser, call)
    if not rules.palifico:
        return State(tuple(dice), opener)
    had = state.had | {seat for seat in live if state.dice[seat] == 1}
    fresh = {seat for seat in left if dice[seat] == 1} - had
    return State(tuple(dice), opener, bool(fresh) and len(left) > 2, had | fresh)


def next_opener(rules, dice, caller, winner, loser, call):
    seat = {"loser": loser, "winner": winner, "after_loser": loser + 1}[rules.opens]
    return turn_order(State(tuple(dice), caller if call == ls.EXACT else seat))[0]


def follow_with_lives(rules, state, caller, winner, loser, call):
    lost = list(state.lost or [0] * len(state.dice))
    prize = rules.exact if call == ls.EXACT and winner == caller else None
    if prize == "regain":
        lost[caller] = max(lost[caller] - 1, 0)
    else:
        for seat in set(turn_order(state)) - {caller} if prize == "others" else [loser]:
            lost[seat] += 1
    dice = tuple(cup * (n < rules.lives) for cup, n in zip(state.dice, lost, strict=True))
    left = frozenset(seat for seat, cup in enumerate(dice) if cup)
    if len(left) == 1:
        return Over(left)
    opener = next_opener(rules, dice, caller, winner, loser, call)
    return State(dice, opener, lost=tuple(lost) if any(lost) else ())


@cache
def rolls(sides, cup):
    seen = Counter(tuple(sorted(roll)) for roll in product(range(1, sides + 1), repeat=cup))
    return {hand: ways / sides**cup for hand, ways in seen.items()}


class Table:
    """One round of the match. A deal holds a hand for each place in the turn order."""

    def __init__(self, rules, state):
        self.match_rules, self.state, self.seats = rules, state, turn_order(state)
        palifico = {"wild": None, "fixed_face": True, "exact": None}
        self.rules = rules.replace(**palifico) if state.palifico else rules
        self.cups = [state.dice[seat] for seat in self.seats]
        self.hands = [rolls(rules.sides, cup) for cup in self.cups]
        self.deals = {
            deal: prod(hands[hand] for hands, hand in zip(self.hands, deal, strict=True))
            for deal in product(*self.hands)
        }
        self.moves, self.end = cache(self.moves), cache(self.end)

    def moves(self, place, last):
        calls = [] if last is None else [ls.CALL] + [ls.EXACT] * bool(self.rules.exact)
        return [*legal_bids(self.rules, self.cups, place, last), *calls]

    def end(self, deal, place, last, call):
        margin = table_count(self.rules, deal, last.face, last.zhai) - last.count
        bidder, caller = self.seats[place - 1], self.seats[place]
        return follow(self.match_rules, self.state, bidder, caller, call, margin)


def fixed_point(start, round_worth, guess=lambda _: 0.0, tolerance=1e-7):
    """The start's worth, where `round_worth(state, worth_of)` needs that of later states.

    There is only one fixed point, so a good `guess` saves sweeps and a bad one does no harm.
    """
    worth, path, fresh, looped = {}, set(), set(), False

    def worth_of(state):
        nonlocal looped
        looped |= state in path
        if state not in fresh:
            fresh.add(state)
            path.add(state)
            worth[state] = round_worth(state, worth_of)
            path.remove(state)
        return worth[state] if state in worth else guess(state)

    while True:
        before = dict(worth)
        fresh.clear()
        worth_of(start)
        if not looped or all(abs(worth[s] - before.get(s, 9)) < tolerance for s in worth):
            return worth[start]


def chance(rules, start, strategy, seat, deviates, **sweeping):
    """The seat's chance under `strategy(state, hand, history)`, or at its best against it."""
    table_of = cache(lambda state: Table(rules, state))

    def round_worth(state, worth_of):
        table = table_of(state)
        if seat not in table.seats:
            return float(rules.penalty == "winners" and not rules.lives)
        me = table.seats.index(seat)

        def worth(end):
            return float(seat in end.winners) if isinstance(end, Over) else worth_of(end)

        def walk(history, deals):
            """In all these deals the seat holds the same hand."""
            place, last = len(history) % len(table.seats), history[-1] if history else None
            free, values = deviates and place == me, []
            for move in table.moves(place, last):
                then = {
                    deal: weight * p
                    for deal, weight in deals.items()
                    if (p := 1 if free else strategy(state, deal[place], history)[move])
                }
                if isinstance(move, ls.Bid):
                    values.append(walk((*history, move), then) if then else 0)
                else:
                    ends = (w * worth(table.end(d, place, last, move)) for d, w in then.items())
                    values.append(sum(ends))
            return max(values) if free else sum(values)

        return sum(
            walk((), {deal: weight for deal, weight in table.deals.items() if deal[me] == hand})
            for hand in table.hands[me]
        )

    return fixed_point(start, round_worth, **sweeping)


def true_chance(rules, start):
    """Seat 0's chance in a two-player match, by a sequence-form linear program for each round."""

    def round_worth(state, worth_of):
        table = Table(rules, state)
        sequences, choices, payoff = [{None: 0}, {None: 0}], [[], []], Counter()

        def walk(history, latest):
            place, last = len(history) % 2, history[-1] if history else None
            moves = table.moves(place, last)
            for hand in table.hands[place]:
                for move in moves:
                    sequences[place][hand, (*history, move)] = len(sequences[place])
                before = latest[place] and (hand, latest[place])
                choices[place].append((before, [(hand, (*history, move)) for move in moves]))
            for move in moves:
                said = [(*history, move) if p == place else latest[p] for p in (0, 1)]
                if isinstance(move, ls.Bid):
                    walk((*history, move), said)
                    continue
                for deal, weight in table.deals.items():
                    end = table.end(deal, place, last, move)
                    won = float(0 in end.winners) if isinstance(end, Over) else worth_of(end)
                    cell = tuple(sequences[p][deal[p], said[p]] for p in (0, 1))
                    payoff[cell] += weight * (won if state.opener == 0 else 1 - won)

        def flow(place):
            rows = np.zeros((1 + len(choices[place]), len(sequences[place])))
            rows[0, 0] = 1
            for row, (before, options) in zip(rows[1:], choices[place], strict=True):
                row[sequences[place][before]] = -1
                row[[sequences[place][option] for option in options]] = 1
            return rows

        walk((), [None, None])
        mine, theirs = flow(0), flow(1)
        pay = np.zeros((mine.shape[1], theirs.shape[1]))
        for cell, amount in payoff.items():
            pay[cell] = amount
        plans, prices = len(pay), len(theirs)
        best = linprog(
            -np.eye(1, plans + prices, plans)[0],
            A_ub=np.hstack([-pay.T, theirs.T]),
            b_ub=np.zeros(pay.shape[1]),
            A_eq=np.hstack([mine, np.zeros((len(mine), prices))]),
            b_eq=np.eye(1, len(mine))[0],
            bounds=[(0, None)] * plans + [(None, None)] * prices,
        )
        return -best.fun if state.opener == 0 else 1 + best.fun

    return fixed_point(start, round_worth)
