"""`sweep` and `publish` against textbook CFR with discounted regrets, on whole trees."""

from types import SimpleNamespace

import numpy as np
import pytest
from naive_solver import Table

import liarsolve as ls
from liarsolve.arrays import aligned
from liarsolve.game.ladder import ladder
from liarsolve.solver.model.dominated import UNCHECKED
from liarsolve.solver.model.game import compile_game
from liarsolve.solver.model.tree import linked, outline
from liarsolve.solver.model.workspace import PROBABILITY_ONE, new_workspace
from liarsolve.solver.train.calls import Windfalls
from liarsolve.solver.train.cfr import PASS, Regrets, publish, sweep
from liarsolve.solver.train.whole_tree import SmallSweeper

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
        self.predicted_regret = dict(self.regret)

    def policy(self, history, sums):
        rows = np.array([sums[child] for child in self.children[history]]).clip(0)
        return rows / rows.sum(axis=0)

    def sweep(self, seat, decay, negative_discount, weight, history, reach):
        table, actor = self.table, len(history) % self.table.seats
        if history not in self.children:
            pay = table.pay(seat, history[-2], (actor - 1) % table.seats, history[-1])
            return table.by_hand(seat, pay, reach)
        children, policy, values = (
            self.children[history],
            self.policy(history, self.predicted_regret),
            [],
        )
        for child, row in zip(children, policy, strict=True):
            after = {**reach, actor: reach[actor] * row}
            if not after[actor].any() and actor != seat:
                continue  # the usual pruning, so nothing below is discounted either
            values.append(self.sweep(seat, decay, negative_discount, weight, child, after))
            if actor != seat:
                self.average[child] += weight * after[actor]
        if actor != seat:
            return sum(values)
        value = (policy * values).sum(axis=0)
        for child, worth in zip(children, values, strict=True):
            regret = self.regret[child] + worth - value
            self.regret[child] = self.predicted_regret[child] = regret * np.where(
                regret > 0, decay, negative_discount
            )
            if self.optimistic:
                self.predicted_regret[child] = (self.regret[child] + worth - value).clip(0)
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
        spent = np.zeros((self.table.seats, 1), np.int64)
        predicted_regret = rows[0].copy() if self.optimistic else rows[0]
        dormant = np.zeros(len(parents), np.bool_)
        fees = np.zeros((*game.legal[:, 0].shape, game.priors.shape[1]), np.float32)
        branch = np.full(len(parents), -1)
        return tree, Regrets(
            rows[0],
            predicted_regret,
            self.optimistic,
            rows[1],
            dormant,
            fees,
            Windfalls.of(game, UNCHECKED),
            branch,
            rows[2],
            spent,
        )

    def assert_equals(self, array, sums, tolerance):
        for node, history in enumerate(self.histories[1:], 1):
            expected = sums[history]
            np.testing.assert_allclose(array[node, : len(expected)], expected, atol=tolerance)


@pytest.mark.parametrize(("game", "dice"), GAMES, ids=repr)
@pytest.mark.parametrize(("optimistic", "negative_discount"), [(False, 0), (False, 0.6), (True, 0)])
def test_a_sweep_for_each_seat(game, dice, optimistic, negative_discount):
    book, game = Textbook(Table(game, dice), optimistic), compile_game(game, dice).single()
    tree, regrets = book.as_arrays(game)
    passes = [(seat, 0.9, negative_discount, 0.7) for seat in range(len(dice))] * 2
    sweep(game, tree, regrets, new_workspace(game), np.array([0]), False, awake(passes))
    for one in passes:
        book.sweep(*one, (), dict(enumerate(book.table.priors)))
    book.assert_equals(regrets.regret, book.regret, 1e-5)
    book.assert_equals(regrets.predicted_regret, book.predicted_regret, 1e-5)
    book.assert_equals(regrets.average, book.average, 1e-5)


def test_the_narrow_sweep_does_the_same_sums():
    book, game = Textbook(Table(*GAMES[0])), compile_game(*GAMES[0]).single()
    tree, regrets = book.as_arrays(game)
    store = SimpleNamespace(
        tree=tree, regrets=regrets, used=len(tree.parent), outline=outline(tree)
    )
    passes = [(0, 0.9, 0, 0.7), (1, 0.8, 0, 0.6)]
    SmallSweeper(game, store, None).run(awake(passes))
    for one in passes:
        book.sweep(*one, (), dict(enumerate(book.table.priors)))
    book.assert_equals(regrets.regret, book.regret, 1e-5)
    book.assert_equals(regrets.average, book.average, 1e-5)


@pytest.mark.parametrize(("game", "dice"), GAMES, ids=repr)
def test_publish_rounds_the_average_to_parts_that_sum_to_one(game, dice):
    book, game = Textbook(Table(game, dice)), compile_game(game, dice)
    tree, regrets = book.as_arrays(game)
    inner = np.flatnonzero(tree.first != -1)
    weights, width = aligned(regrets.regret.shape, np.uint16), game.priors.shape[1]
    inertia, scratch = np.zeros(len(weights), np.float32), aligned((4, width), np.float32)
    publish(tree, regrets, inner, np.full(len(inner), width), 1e-9, weights, inertia, scratch)
    parts = {
        child: row * PROBABILITY_ONE
        for history, children in book.children.items()
        for child, row in zip(children, book.policy(history, book.average), strict=True)
    }
    book.assert_equals(weights, parts, 1.01)
    for node in inner:
        assert (weights[tree.parent == node].sum(axis=0) == PROBABILITY_ONE).all()
