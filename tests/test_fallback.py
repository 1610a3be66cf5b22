"""The moves that stored strategies make at free histories."""

import hashlib
from fractions import Fraction

import numpy as np
import pytest
from test_panel import TABLES

import liarsolve as ls
from liarsolve.game.ladder import ladder
from liarsolve.policies.cup_odds import cup_odds
from liarsolve.policies.fallback import fallback_moves
from liarsolve.policies.losses import losses
from liarsolve.policies.policy import PurePolicy
from liarsolve.policies.rough_odds import coarse_dot, dot, rough_tails

ENS_TABLES = [
    ladder(ls.Rules.preset("taenkeboks", sides=sides), dice)
    for sides in (2, 3, 6)
    for dice in [(1, 2), (2, 2), (3, 3), (4, 3, 2), (4, 4, 4, 4)]
]


@pytest.mark.parametrize("steps", [*TABLES, *ENS_TABLES])
def test_every_move_is_legal_and_none_is_a_blunder(steps):
    call = len(steps.bids)
    for seat in range(len(steps.dice)):
        moves, view = fallback_moves(steps, seat), cup_odds(steps, seat)
        assert moves.shape == (call + 1, len(view.hands))
        assert np.isin(moves[-1], view.raises(-1)).all()
        for last, odds in enumerate(view.odds):
            raises, calls = view.raises(last), moves[last] == call
            assert np.isin(moves[last], [*raises, call]).all()
            assert calls[odds == 0].all()
            assert not (calls & (odds >= 0.85) & (view.odds[raises] >= 0.6).any(axis=0)).any()


@pytest.mark.parametrize(
    ("name", "dice", "digest"),
    [
        ("taenkeboks", (4, 4, 4, 4, 4, 4), "474ccc3318b854c6"),
        ("taenkeboks", (3, 1, 4, 2), "00125f26f535e810"),
        ("chuiniu", (5, 5), "b85cc26d4be3868f"),
        ("chuiniu", (1, 1, 1), "0edd0960c19e9a7f"),
        ("perudo", (5, 2, 4), "1e6ca92011050f02"),
        ("palifico", (1, 3, 2), "ca4eb173e70b169a"),
        ("dahua", (3, 3, 3), "29da531ea3f98b17"),
    ],
)
def test_the_moves_are_the_same_on_every_processor(name, dice, digest):
    """A change here changes the checksum of every new solution."""
    steps = ladder(ls.Rules.preset(name), dice)
    moves = np.hstack([fallback_moves(steps, seat) for seat in range(len(dice))])
    assert hashlib.sha256(moves.astype("<i2").tobytes()).hexdigest()[:16] == digest


def test_it_beats_every_model_player():
    steps = ladder(ls.Rules.preset("taenkeboks"), (4, 4, 4))
    found = losses(
        steps, PurePolicy(steps, [fallback_moves(steps, seat) for seat in range(len(steps.dice))])
    )
    assert found.shares[found.worst] < 0.9 * found.fair and found.mean < 0.65 * found.fair


@pytest.mark.parametrize(
    ("house", "dice", "error"),
    [({"trappe": False}, (3, 4, 2), 1e-11), ({}, (4, 4, 4), 0.012), ({}, (2, 2), 0.05)],
)
def test_rough_odds_are_near_the_exact_ones(house, dice, error):
    view = cup_odds(ladder(ls.Rules.preset("taenkeboks", **house), dice), 0)
    rough, named = rough_tails(view)[view.claim_of, view.counts], view.claim_of > 0
    assert np.abs(rough - view.odds).max() < error and (rough[named] == view.odds[named]).all()


def test_a_coarse_product_does_not_depend_on_the_order_of_its_sums():
    rng = np.random.default_rng(0)
    left, right = 1 - rng.random((5, 511)) / 100, rng.random((511, 4)) * [1, -1e-9, 0, 1e9]
    product, order = coarse_dot(left, right), rng.permutation(511)
    assert (product == coarse_dot(left[:, order], right[order])).all()
    assert product == pytest.approx(dot(left, right), rel=1e-6, abs=0)
    exact = sum(Fraction(a) * Fraction(b) for a, b in zip(left[0], right[:, 0], strict=True))
    assert dot(left, right)[0, 0] == pytest.approx(float(exact), rel=1e-13)
