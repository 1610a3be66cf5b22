"""`sweep` and `publish` against textbook CFR with discounted regrets, on whole trees."""

from types import SimpleNamespace

import numpy as np
import pytest
from naive_solver import Table

import liarsolve as ls
from liarsolve.game.ladder import ladder
from liarsolve.lanes import aligned
from liarsolve.solver.cfr import PASS, Ledger, publish, sweep
from liarsolve.solver.desk import CERTAIN, new_desk
from liarsolve.solver.game import compile_game
from liarsolve.solver.narrow import NarrowSweeper
from liarsolve.solver.tree import linked, outline

rules = ls.Rules.preset
GAMES = [
    (rules("chuiniu", sides=2, exact=True), (2, 1)),
    (rules("taenkeboks", sides=3, min_count=5), (1, 1, 1)),
]


def awake(passes):
    return np.array([(*one, True) for one in passes], PASS)


class Textbook:
    """Random regrets and averages by history, over the hands of the seat that acted last."""

    def __init__(self, table, optimistic=False):
        self.optimistic = optimistic
        self.table, self.children, self.regret, self.average = table, {}, {}, {}
        rng, self.histories = np.random.default_rng(0), [()]
        for history in self.histories:  # which grows as we go
            if history and history[-1] in table.calls:
                continue
            seat = len(history) % table.seats
            legal = table.legal(seat, history[-1] if history else None)
            self.children[history] = [(*history, action) for action in legal]
            self.histories += self.children[history]
            for child in self.children[history]:
                self.regret[child], self.average[child] = rng.random((2, len(table.hands[seat])))
        self.leaning = dict(self.regret)

    def policy(self, history, sums):
        rows = np.array([sums[child] for child in self.children[history]]).clip(0)
        return rows / rows.sum(axis=0)

    def sweep(self, seat, decay, grudge, weight, history, reach):
        table, actor = self.table, len(history) % self.table.seats
        if history not in self.children:
            pay = table.pay(seat, history[-2], (actor - 1) % table.seats, history[-1])
            return table.by_hand(seat, pay, reach)
        children, policy, values = self.children[history], self.policy(history, self.leaning), []
        for child, row in zip(children, policy, strict=True):
            after = {**reach, actor: reach[actor] * row}
            if not after[actor].any() and actor != seat:
                continue  # the usual pruning, so nothing below is discounted either
            values.append(self.sweep(seat, decay, grudge, weight, child, after))
            if actor != seat:
                self.average[child] += weight * after[actor]
        if actor != seat:
            return sum(values)
        value = (policy * values).sum(axis=0)
        for child, worth in zip(children, values, strict=True):
            regret = self.regret[child] + worth - value
            self.regret[child] = self.leaning[child] = regret * np.where(regret > 0, decay, grudge)
            if self.optimistic:
                self.leaning[child] = (self.regret[child] + worth - value).clip(0)
        return value

    def as_arrays(self, game):
        index = ladder(self.table.rules, self.table.dice).index
        parents = [-1] + [self.histories.index(history[:-1]) for history in self.histories[1:]]
        actions = [-1] + [index[history[-1]] for history in self.histories[1:]]
        tree = linked(np.array(parents), np.array(actions), np.zeros(len(parents), np.int8))
        rows = [aligned((len(parents), game.priors.shape[1]), np.float32) for _ in range(3)]
        for array, sums in zip(rows, (self.regret, self.average), strict=False):
            for node, history in enumerate(self.histories[1:], 1):
                array[node, : len(sums[history])] = sums[history]
        work = np.zeros((self.table.seats, 1), np.int64)
        leaning = rows[0].copy() if self.optimistic else rows[0]
        dormant, fees = (
            np.zeros(len(parents), np.bool_),
            np.zeros_like(game.legal[:, 0], np.float32),
        )
        branch = np.full(len(parents), -1)
        return tree, Ledger(
            rows[0], leaning, self.optimistic, rows[1], dormant, fees, branch, rows[2], work
        )

    def assert_equals(self, array, sums, tolerance):
        for node, history in enumerate(self.histories[1:], 1):
            expected = sums[history]
            np.testing.assert_allclose(array[node, : len(expected)], expected, atol=tolerance)


@pytest.mark.parametrize(("game", "dice"), GAMES, ids=repr)
@pytest.mark.parametrize(("optimistic", "grudge"), [(False, 0), (False, 0.6), (True, 0)])
def test_a_sweep_for_each_seat(game, dice, optimistic, grudge):
    book, game = Textbook(Table(game, dice), optimistic), compile_game(game, dice).single()
    tree, ledger = book.as_arrays(game)
    passes = [(seat, 0.9, grudge, 0.7) for seat in range(len(dice))] * 2
    sweep(game, tree, ledger, new_desk(game), np.array([0]), False, awake(passes))
    for one in passes:
        book.sweep(*one, (), dict(enumerate(book.table.priors)))
    book.assert_equals(ledger.regret, book.regret, 1e-5)
    book.assert_equals(ledger.leaning, book.leaning, 1e-5)
    book.assert_equals(ledger.average, book.average, 1e-5)


def test_the_narrow_sweep_does_the_same_sums():
    book, game = Textbook(Table(*GAMES[0])), compile_game(*GAMES[0]).single()
    tree, ledger = book.as_arrays(game)
    store = SimpleNamespace(tree=tree, ledger=ledger, used=len(tree.parent), outline=outline(tree))
    passes = [(0, 0.9, 0, 0.7), (1, 0.8, 0, 0.6)]
    NarrowSweeper(game, store).run(awake(passes))
    for one in passes:
        book.sweep(*one, (), dict(enumerate(book.table.priors)))
    book.assert_equals(ledger.regret, book.regret, 1e-5)
    book.assert_equals(ledger.average, book.average, 1e-5)


@pytest.mark.parametrize(("game", "dice"), GAMES, ids=repr)
def test_publish_rounds_the_average_to_parts_that_sum_to_one(game, dice):
    book, game = Textbook(Table(game, dice)), compile_game(game, dice)
    tree, ledger = book.as_arrays(game)
    inner = np.flatnonzero(tree.first != -1)
    weights, width = aligned(ledger.regret.shape, np.uint16), game.priors.shape[1]
    inertia, scratch = np.zeros(len(weights), np.float32), aligned((4, width), np.float32)
    publish(tree, ledger, inner, np.full(len(inner), width), 1e-9, weights, inertia, scratch)
    parts = {
        child: row * CERTAIN
        for history, children in book.children.items()
        for child, row in zip(children, book.policy(history, book.average), strict=True)
    }
    book.assert_equals(weights, parts, 1.01)
    for node in inner:
        assert (weights[tree.parent == node].sum(axis=0) == CERTAIN).all()
