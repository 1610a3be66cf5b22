"""Play after bids that no solver makes: the fallback, the mends, and the batch that reads both."""

import dataclasses
import functools
import itertools
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from naive_solver import assert_certified, small_tables
from test_certificate import as_if_large, solve

import liarsolve as ls
from liarsolve.solutions import run
from liarsolve.solutions.solved import profile_of
from liarsolve.solutions.storage.old_versions import made_sound
from liarsolve.solver.certify.certificate import certify
from liarsolve.solver.model.dominated import UNCHECKED
from liarsolve.solver.model.game import round_payoffs

SMALL = ls.Rules.preset("chuiniu", sides=3)


@pytest.fixture(scope="module")
def duel():
    return ls.solve("chuiniu", "5v5")


@pytest.fixture(scope="module")
def trio():
    return ls.solve("taenkeboks", "4v4v4", target=0.02)


def random_history(rng, rules, dice, most, choice=8):
    """Some bids, each among the lowest that are legal."""
    table, history = ls.Round(rules, dice), []
    for _ in range(most):
        if not (raises := [bid for bid in table.legal if isinstance(bid, ls.Bid)][:choice]):
            break
        history.append(rng.choice(raises))
        table = table.play(history[-1])
    return history, [rng.randint(1, rules.sides) for _ in range(dice[len(history) % len(dice)])]


@functools.cache
def taenkeboks(dice):
    return ls.solve("taenkeboks", dice)


def test_six_full_cups_reach_the_default_target_while_their_tree_is_small():
    # A tree that grows in every round comes within 0.0053, and then rises for a long time.
    solution = taenkeboks("4v4v4v4v4v4")
    assert solution.converged and solution.iterations <= 100


@pytest.mark.parametrize(
    ("dice", "history", "hand"), [("4v4v4v4v4v4", "2x3", "1245"), ("4v4v4", "6x2", "1234")]
)
def test_taenkeboks_calls_no_sure_bid(dice, history, hand):
    assert taenkeboks(dice).strategy(hand, history)[ls.CALL] == 0


@pytest.mark.parametrize(("history", "hand"), [("6x3", "33333"), ("3x6, 4x6, 5x1", "11111")])
def test_chuiniu_calls_no_sure_bid(duel, history, hand):
    assert duel.strategy(hand, history)[ls.CALL] == 0


def test_a_hand_that_proves_the_bid_never_errs(duel, trio):
    assert trio.strategy("1234", "5x5, 5x6")[ls.CALL] == 0
    assert duel.strategy("11111", "4x4, 4x6, 5x1")[ls.CALL] == 0
    assert duel.strategy("25566", "4x6, 5x4, 6x3")[ls.CALL] == 1


def dominated_moves(table, seat, hand, last):
    """By listing deals: the moves that a call always beats, or that are the very worst."""
    payoffs = round_payoffs(table.rules, table.dice) if table.payoffs is None else table.payoffs
    worst, best = payoffs[:, :, seat].min(), payoffs[:, :, seat].max()
    pay = {call: table.pay(seat, last, seat, call).take(hand, seat) for call in table.calls}
    legal = set(table.legal(seat, last))
    if sure := [call for call in table.calls if (pay[call] == best).all()]:
        return legal - {sure[0]}
    hopeless = {call for call in table.calls if (pay[call] == worst).all()}
    return hopeless - {ls.CALL} if hopeless == legal else hopeless


@settings(max_examples=40)
@given(small_tables(), st.sampled_from([1, 30]), st.integers(0, 99))
def test_no_dominated_move_is_made_at_any_history(table, iterations, seed):
    with as_if_large():
        solution, rng = solve(table, iterations), random.Random(seed)
    for _ in range(20):
        history, _ = random_history(rng, table.rules, table.dice, rng.randint(1, 5), 4)
        seat = len(history) % table.seats
        for number, hand in enumerate(table.hands[seat]):
            mix = solution.strategy(hand, history)
            assert not any(mix[a] for a in dominated_moves(table, seat, number, history[-1]))


@pytest.mark.parametrize("dice", ["3v1v2v1", "1v1v2v1"])
def test_a_round_of_a_match_leans_on_no_hopeless_call(dice):
    """Where a seat prefers one loser to another, such a call deters until it is overruled."""
    solution = ls.solve_match("taenkeboks", "4v4v4v4").round(dice)
    assert solution.stop_reason == "target" and solution.exploitability <= solution.target


def test_an_old_round_that_leans_on_one_keeps_its_certificate(monkeypatch):
    monkeypatch.setattr(run, "dominated_moves", lambda ladder, game: UNCHECKED)
    old = ls.solve_match("taenkeboks", "4v4v4v4").round("3v1v2v1")
    assert made_sound(old).exploitability == old.exploitability <= old.target


def test_blunders_are_rare_after_random_low_bids(duel):
    rng, blunders = random.Random(0), []
    for _ in range(300):
        history, hand = random_history(rng, duel.rules, duel.dice, rng.randint(1, 6))
        odds, mix = ls.odds_table(duel.rules, hand, others=[5]), duel.strategy(hand, history)
        way_out = max(odds[bid] for bid in mix if bid != ls.CALL)
        blunders.append(mix[ls.CALL] * (odds[history[-1]] >= 0.85 and way_out >= 0.6))
        blunders[-1] += (1 - mix[ls.CALL]) * (odds[history[-1]] == 0)
    assert np.mean(blunders) < 0.01


def test_a_lower_floors_pass_is_never_called():
    # It stands for every low opening. Its hopeless calls became low raises, which were called too.
    solution = ls.solve("perudo", "4v4v1")
    assert solution._snapshots[0].state["floor"] > 0
    assert solution.strategy("2", "1x2, 2x2")[ls.CALL] == 0
    assert solution.against_panel(rounds=3000).to_dict()["shares"]["timid"] < 1 / 3


def test_a_crowds_opener_does_not_flee_to_a_bid_that_is_likelier_false():
    # Of fifteen dice, five of a face are 60% true and six are 38%.
    solution = ls.solve("chuiniu", "4v2v5v1v3")
    assert solution.converged
    for hand in itertools.combinations_with_replacement(range(1, 7), 4):
        assert max(bid.count for bid, chance in solution.strategy(hand).items() if chance) <= 5


@settings(max_examples=30)
@given(small_tables(), st.sampled_from([1, 20, 60]))
def test_mending_helps_no_best_response(table, iterations):
    with as_if_large(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "mend", lambda ladder, game, trained, go_on: trained)
        patch.setattr(run, "dominated_moves", lambda ladder, game: UNCHECKED)
        raw = dataclasses.replace(solve(table, iterations), _fallback=None)
    sound = made_sound(raw)
    assert_certified(sound, table)
    profile, before = profile_of(sound), np.add(raw.values, raw.gains) + 1e-9
    plans = [snapshot.plan._replace(dominated=UNCHECKED) for snapshot in sound._snapshots]
    mended = certify(profile.game, [plans[seat % len(plans)] for seat in range(table.seats)])
    assert (np.add(mended.values, mended.gains) <= before).all()
    if table.seats == 2:  # where a dominated move can only have helped the other seat
        assert (np.add(sound.values, sound.gains) <= before).all()
    else:
        assert mended.values == pytest.approx(raw.values, abs=1e-12)


def padded(rows):
    width = max(map(len, rows))
    return np.array([[*row, *[-1] * (width - len(row))] for row in rows])


@settings(max_examples=60)
@given(small_tables(), st.sampled_from([None, False, True]), st.integers(0, 99))
def test_a_batch_is_the_strategy_row_by_row(table, tree_first, seed):
    with as_if_large():
        solution, rng = solve(table, 30), random.Random(seed)
    fallback = None if tree_first is None else solution._fallback._replace(tree_first=tree_first)
    solution = dataclasses.replace(solution, _fallback=fallback)
    index = profile_of(solution).ladder.index
    spots = [random_history(rng, table.rules, table.dice, rng.randint(0, 5), 4) for _ in range(60)]
    histories = padded([[index[bid] for bid in history] for history, _ in spots])
    batch = solution.probabilities(padded([hand for _, hand in spots]), histories)
    for row, (history, hand) in zip(batch, spots, strict=True):
        mix, spot = solution.strategy(hand, history), profile_of(solution).spot(history)
        assert {n: p for n, p in enumerate(row) if p} == {index[a]: p for a, p in mix.items() if p}
        held = spot.hands.index(tuple(sorted(hand)))
        assert list(mix) == list(spot.legal)
        assert mix == dict.fromkeys(mix, 0) | {a: rows[held] for a, rows in spot.policy.items()}


@pytest.mark.parametrize(
    ("hands", "histories", "cause"),
    [
        ([[1, 2], [1, 4]], [[-1], [-1]], "Row 1"),
        ([[1, -1]], [[-1]], "Row 0"),
        ([[1, 2]], [[4, 3]], "Row 0"),
        ([[1, 2]], [[-1, 3]], "then only -1"),
        ([[1, 2]], [[9]], "bids from 0 to 8"),
        ([[1, 2]], [[-1], [-1]], "Pair them"),
        ([[1.5, 2]], [[-1]], "whole numbers"),
        ([[1, 2], [1]], [[-1], [0]], "differ in length"),
        ([1, 2], [[-1]], "a row for each"),
    ],
)
def test_a_bad_batch_is_refused(hands, histories, cause):
    with pytest.raises(ls.InputError, match=cause):
        ls.solve(SMALL, "2v1", max_iterations=5).probabilities(hands, histories)


@pytest.mark.parametrize("rng", [np.random.default_rng(0), random.Random(0)])
def test_samples_follow_the_strategy(rng):
    solution = ls.solve(SMALL, "2v1", max_iterations=2)
    mix, drawn = solution.strategy("12"), [solution.sample("12", (), rng) for _ in range(1500)]
    assert max(mix.values()) < 0.9 and all(mix[action] for action in drawn)
    assert [drawn.count(a) / 1500 for a in mix] == pytest.approx(list(mix.values()), abs=0.04)
    assert solution.sample("12", rng=5) == solution.sample("12", rng=5)


@pytest.mark.parametrize("dice", ["2v1", "3v3", "2v1v2"])
def test_a_seed_is_repeatable_and_starts_elsewhere(dice, cli):
    usual, other = (ls.solve(SMALL, dice, seed=seed, threads=1, cache=True) for seed in (0, 3))
    assert other.converged and other.checksum != usual.checksum
    assert ls.solve(SMALL, dice, seed=3, threads=2).checksum == other.checksum
    assert "--seed 3" in other.cite(check=True)
    assert (
        cli("solve", "chuiniu", dice, "--rule", "sides=3", "--seed", 3, "--json").json["seed"] == 3
    )


def test_a_resume_is_never_worse_than_its_start():
    first = ls.solve(SMALL, "2v1", lock={"opening": "honest"}, max_iterations=1)
    again = ls.solve(SMALL, "2v1", resume=first, max_iterations=1)
    assert again.exploitability <= first.exploitability + 1e-6
