"""The showdown kernels against a count over every deal."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from naive_solver import Table, random_payoffs, small_tables

import liarsolve as ls
from liarsolve.game.ladder import ladder
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.game import compile_game

rules = ls.Rules.preset


def assert_showdowns(table, rng, samples):
    game = compile_game(table.rules, table.dice, table.payoffs)
    evaluator, bids = Evaluator(game), ladder(table.rules, table.dice).bids
    for row, prior in zip(game.priors, table.priors, strict=True):
        np.testing.assert_allclose(row[: len(prior)], prior)
        assert not row[len(prior) :].any()
    for number in np.resize(rng.permutation(len(bids)), samples):
        bid, (seat, caller) = bids[number], rng.integers(table.seats, size=2).tolist()
        reach = game.priors * (rng.random(game.priors.shape) - 0.3).clip(0)
        rows = [row[: len(hands)] for row, hands in zip(reach, table.hands, strict=True)]
        true = table.counts(bid.face, bid.zhai) >= bid.count
        pairs = [(evaluator.chance(seat, int(number), reach), true)]
        pairs += [
            (
                evaluator.called(seat, caller, int(number), n, reach),
                table.pay(seat, bid, caller, call),
            )
            for n, call in enumerate(table.calls)
        ]
        for found, by_deal in pairs:
            expected = table.by_hand(seat, by_deal, rows)
            np.testing.assert_allclose(found[: len(expected)], expected, rtol=0, atol=1e-13)


@settings(max_examples=40)
@given(small_tables(most_bids=99), st.integers(0, 999))
def test_any_rules(table, seed):
    assert_showdowns(table, np.random.default_rng(seed), 12)


@pytest.mark.parametrize("by_margin", [False, True])
@pytest.mark.parametrize(
    ("game", "dice"),
    [
        pytest.param(rules("chuiniu"), (3, 2), id="several blocks of hands"),
        pytest.param(rules("taenkeboks"), (2, 3), id="ens"),
        pytest.param(rules("taenkeboks"), (2, 1, 2), id="ens, three seats"),
        pytest.param(rules("taenkeboks", sides=4), (2, 1, 2, 1), id="ens, four seats"),
        pytest.param(rules("chuiniu"), (1, 1, 1, 1), id="sum"),
        pytest.param(rules("chuiniu", sides=20), (1, 1), id="sum, shares past a block"),
        pytest.param(rules("chuiniu", sides=2), (17, 2), id="named, shares past a block"),
        pytest.param(rules("dahua", sides=20, high_opening=False), (1, 1), id="zhai, 39 claims"),
        pytest.param(rules("dahua", special_cups=True, start_dice=2), (2, 2), id="special cups"),
        pytest.param(rules("perudo", exact=True), (1, 2, 1), id="exact"),
    ],
)
def test_wide_rows_and_long_counts(game, dice, by_margin):
    payoffs = random_payoffs(game, dice, 0, monotone=False) if by_margin else None
    assert_showdowns(Table(game, dice, payoffs), np.random.default_rng(0), 40)
