"""Slow, obvious twins of the solver: every roll, every history, and the linear program.

They know the rules from naive_game, and a solution only through `strategy(hand, history)`.
"""

import contextlib
from collections import Counter
from functools import cache
from itertools import product
from unittest import mock

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from naive_game import any_rules, legal_bids, table_count
from scipy.optimize import linprog
from scipy.sparse import block_array, coo_array

import liarsolve as ls


class Table:
    """One round. `payoffs` is by [call, bidder, seat, margin], with margin 0 in the middle."""

    def __init__(self, rules, dice, payoffs=None):
        self.rules, self.dice, self.payoffs, self.seats = rules, dice, payoffs, len(dice)
        self.calls = [ls.CALL, ls.EXACT] if rules.exact else [ls.CALL]
        self.hands, self.priors = [], []
        for cup in dice:
            rolls = product(range(1, rules.sides + 1), repeat=cup)
            seen = Counter(tuple(sorted(roll)) for roll in rolls)
            self.hands.append(sorted(seen))
            self.priors.append(np.array([seen[hand] / seen.total() for hand in sorted(seen)]))
        self.legal, self.counts, self.pay = cache(self.legal), cache(self.counts), cache(self.pay)

    def __repr__(self):
        return f"Table({self.rules!r}, {self.dice}, {self.payoffs!r})"

    def legal(self, seat, last):
        bids = legal_bids(self.rules, self.dice, seat, last)
        bids = sorted(bids, key=lambda bid: (bid.count, bid.face, bid.zhai))
        return bids + (self.calls if last else [])

    def counts(self, face, zhai):
        """The true count for every deal, with an axis for each seat."""
        counts = [table_count(self.rules, deal, face, zhai) for deal in product(*self.hands)]
        return np.reshape(counts, [len(hands) for hands in self.hands])

    def pay(self, seat, bid, caller, call):
        """The seat's payoff for every deal."""
        margin, bidder = self.counts(bid.face, bid.zhai) - bid.count, (caller - 1) % self.seats
        if self.payoffs is not None:
            stakes = self.payoffs[self.calls.index(call), bidder, seat]
            return stakes[np.clip(margin + len(stakes) // 2, 0, len(stakes) - 1)]
        caller_is_right = margin == 0 if call == ls.EXACT else margin < 0
        loser = np.where(caller_is_right, bidder, caller)
        return np.where(loser == seat, -1, 1 / (self.seats - 1))

    def by_hand(self, seat, by_deal, reach):
        """Sum out the other seats' hands, weighted by their reach."""
        for other in reversed(range(self.seats)):
            if other != seat:
                by_deal = np.moveaxis(by_deal, other, -1) @ reach[other]
        return by_deal


def judge(table, strategy, locked=()):
    """Each seat's value, and the value of its best response, which obeys at `locked` histories."""

    @cache
    def policy(history):
        seat = len(history) % table.seats
        legal = table.legal(seat, history[-1] if history else None)
        answers = [strategy(hand, history) for hand in table.hands[seat]]
        assert all(set(answer) == set(legal) for answer in answers)
        rows = np.array([[answer[action] for answer in answers] for action in legal])
        assert (rows >= 0).all() and (rows.sum(axis=0) == 1).all()
        return dict(zip(legal, rows, strict=True))

    def worth(seat, deviates, history, reach):
        actor = len(history) % table.seats

        def after(action, reach):
            if action in table.calls:
                return table.by_hand(seat, table.pay(seat, history[-1], actor, action), reach)
            return worth(seat, deviates, (*history, action), reach)

        if actor != seat:
            rows = {action: reach[actor] * row for action, row in policy(history).items()}
            return sum(after(a, {**reach, actor: row}) for a, row in rows.items() if row.any())
        if deviates and history not in locked:
            legal = table.legal(seat, history[-1] if history else None)
            return np.max([after(action, reach) for action in legal], axis=0)
        return sum(row * after(a, reach) for a, row in policy(history).items() if row.any())

    priors = dict(enumerate(table.priors))
    return [
        np.array([priors[seat] @ worth(seat, deviates, (), priors) for seat in priors])
        for deviates in (False, True)
    ]


def assert_certified(solution, table=None, locked=()):
    """The solution's figures are those of its `strategy`."""
    values, best = judge(table or Table(solution.rules, solution.dice), solution.strategy, locked)
    np.testing.assert_allclose(solution.values, values, rtol=0, atol=1e-12)
    np.testing.assert_allclose(solution.gains, best - values, rtol=0, atol=1e-12)
    assert abs(solution.exploitability - (best - values).mean()) < 1e-12
    if len(values) == 2:
        np.testing.assert_allclose(solution.bounds, (-best[1], best[0]), rtol=0, atol=1e-12)
    else:
        assert solution.bounds is None


def linear_program(table):
    """The opener's value in a round of two, from the sequence form (von Stengel 1996)."""
    sizes = [len(hands) for hands in table.hands]
    # Sequence 0 and constraint 0 say that the empty sequence has weight 1.
    sequences, constraints = [1, 1], [1, 1]
    flows, stakes = [[(0, 0, 1.0)], [(0, 0, 1.0)]], []

    def visit(history, latest):
        seat = len(history) % 2
        rules = constraints[seat] + np.arange(sizes[seat])
        constraints[seat] += sizes[seat]
        flows[seat] += zip(rules, latest[seat], [-1.0] * sizes[seat], strict=True)
        for action in table.legal(seat, history[-1] if history else None):
            now = {**latest, seat: sequences[seat] + np.arange(sizes[seat])}
            sequences[seat] += sizes[seat]
            flows[seat] += zip(rules, now[seat], [1.0] * sizes[seat], strict=True)
            if action in table.calls:
                pay = table.pay(0, history[-1], seat, action) * np.outer(*table.priors)
                stakes.extend((now[0][i], now[1][j], pay[i, j]) for i, j in np.ndindex(*sizes))
            else:
                visit((*history, action), now)

    def matrix(entries, shape):
        rows, columns, values = zip(*entries, strict=True)
        return coo_array((values, (rows, columns)), shape)

    visit((), {seat: np.zeros(sizes[seat], int) for seat in (0, 1)})
    own, theirs = (matrix(flows[s], (constraints[s], sequences[s])) for s in (0, 1))
    # Over the opener's plan x and the other's duals q: maximise q[0], with F'q <= A'x and Ex = e.
    result = linprog(
        -np.eye(1, sequences[0] + constraints[1], sequences[0])[0],
        A_ub=block_array([[-matrix(stakes, sequences).T, theirs.T]]),
        b_ub=np.zeros(sequences[1]),
        A_eq=block_array([[own, coo_array((constraints[0], constraints[1]))]]),
        b_eq=np.eye(1, constraints[0])[0],
        bounds=[(0, None)] * sequences[0] + [(None, None)] * constraints[1],
        method="highs",
    )
    assert result.success
    return -result.fun


def random_payoffs(rules, dice, seed, *, monotone):
    """Zero-sum payoffs. If `monotone`, a higher true count never hurts a called bidder."""
    seats = np.arange(len(dice))
    shape = 2 if rules.exact else 1, len(dice), len(dice), 2 * max(dice) + 1
    payoffs = np.random.default_rng(seed).uniform(-1, 1, shape)
    payoffs -= payoffs.mean(axis=2, keepdims=True)
    if monotone:
        order = payoffs[0, seats, seats].argsort()
        payoffs[0] = np.take_along_axis(payoffs[0], order[:, None], axis=2)
    return payoffs


@st.composite
def small_tables(draw, seats=(2, 2, 3, 3, 4), most_bids=18):
    """Any rules, with or without exact calls, played for a round or for arbitrary payoffs."""
    rules = draw(any_rules()).replace(exact=draw(st.sampled_from([None, "bidder"])))
    players = draw(st.sampled_from(seats))
    dice = tuple(draw(st.integers(1, 3 if players == 2 else 2)) for _ in range(players))
    assume(0 < len(legal_bids(rules, dice, 0, None)) <= most_bids)
    if draw(st.booleans()):
        return Table(rules, dice)
    seed, monotone = draw(st.integers(0, 999)), draw(st.booleans())
    return Table(rules, dice, random_payoffs(rules, dice, seed, monotone=monotone))


@contextlib.contextmanager
def closed_early():
    """Grow a tree for even a tiny round of two seats, and close its game in the third round."""
    with (
        mock.patch("liarsolve.solver.train.search.is_small", lambda game: False),
        mock.patch.multiple("liarsolve.solver.train.duel", OPEN_ROUNDS=2, OPEN_PROGRESS=0),
    ):
        yield
