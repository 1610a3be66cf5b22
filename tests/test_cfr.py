"""The sweeps and `publish` against textbook CFR."""

import random
from types import SimpleNamespace

import numpy as np
import pytest
from naive_cfr import ClosedTextbook, Textbook, awake
from naive_solver import Table

import liarsolve as ls
from liarsolve.arrays import aligned
from liarsolve.game.ladder import ladder
from liarsolve.solver.model.game import compile_game
from liarsolve.solver.model.tree import outline
from liarsolve.solver.model.workspace import PROBABILITY_ONE, new_workspace
from liarsolve.solver.train.cfr import publish, sweep
from liarsolve.solver.train.closed_cfr import Closed, closed_sweep
from liarsolve.solver.train.whole_tree import SmallSweeper

rules = ls.Rules.preset
GAMES = [
    (rules("chuiniu", sides=2, exact=True), (2, 1)),
    (rules("taenkeboks", sides=3, min_count=5), (1, 1, 1)),
]


@pytest.mark.parametrize(("game", "dice"), GAMES, ids=repr)
@pytest.mark.parametrize(("optimism", "negative_discount"), [(0.0, 0), (0.0, 0.6), (2.5, 0)])
def test_a_sweep_for_each_seat(game, dice, optimism, negative_discount):
    book, game = Textbook(Table(game, dice), optimism), compile_game(game, dice).single()
    tree, regrets = book.as_arrays(game)
    passes = [(seat, 0.9, negative_discount, 0.7) for seat in range(len(dice))] * 2
    sweep(game, tree, regrets, new_workspace(game), np.array([0]), False, awake(passes))
    for one in passes:
        book.sweep(*one, (), dict(enumerate(book.table.priors)))
    book.assert_equals(regrets.regret, book.regret, 1e-5)
    book.assert_equals(regrets.predicted_regret, book.predicted_regret, 1e-5)
    book.assert_equals(regrets.average, book.average, 1e-5)


@pytest.mark.parametrize(
    ("game", "dice"),
    [
        GAMES[0],
        (rules("taenkeboks", sides=3, min_count=3), (1, 2)),
        (rules("dudo", sides=3), (2, 1)),
    ],
    ids=repr,
)
@pytest.mark.parametrize("hero", [0, 1])
@pytest.mark.parametrize("seat", [0, 1])
def test_a_closed_sweep_values_borrowers_and_wakes_the_best_sleepers(game, dice, hero, seat):
    book, index = (
        ClosedTextbook(Table(game, dice), hero, random.Random(2)),
        ladder(game, dice).index,
    )
    game, held, bar = compile_game(game, dice).single(), len(book.histories), 1e-7
    tree, regrets = book.as_arrays(game, spare=2 * len(book.answers))
    answers = np.full((len(tree.parent), len(game.counts)), -1, np.int16)
    for bid, owner in book.answers.items():
        answers[book.histories.index(bid[:-1]), index[bid[-1]]] = index[owner[-1]] if owner else -1
    spare = np.arange(held, len(tree.parent))
    closed = Closed(hero, answers, spare, np.array([[0, len(spare)]]))
    one = seat, 0.9, 0.6, 0.7
    closed_sweep(
        closed, game, tree, regrets, new_workspace(game), np.array([0]), False, awake([one], bar)
    )
    book.closed_sweep(*one)
    assert any(book.answers.values()) and bool(book.gains) == (seat != hero)
    book.assert_equals(regrets.regret, book.regret, 1e-5)
    book.assert_equals(regrets.average, book.average, 1e-5)

    for turn in {move[:-1] for move in book.gains}:
        best = np.max([gain for move, gain in book.gains.items() if move[:-1] == turn], axis=0)
        woken = regrets.regret[spare[tree.parent[spare] == book.histories.index(turn)]]
        found = woken[:, : len(best)].max(axis=0, initial=0)
        np.testing.assert_allclose(found, 0.9 * best.clip(0), atol=1e-5)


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
