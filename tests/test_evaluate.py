import math
import re
import shlex
from functools import cache
from itertools import count
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import made_up_policy
from naive_solver import Table, judge, small_tables

import liarsolve as ls
from liarsolve.budget import Budget
from liarsolve.evaluation import transcripts
from liarsolve.game.presets import PRESETS

SMALL = ls.Rules.preset("chuiniu", sides=3)


@cache
def rough(rules, dice):
    return ls.solve(rules, dice, max_iterations=30, threads=1)


def evaluate(rules, dice, policy, **options):
    return ls.evaluate(rules, dice, policy, against=rough(rules, dice), **options)


def in_seat(seat, seats, policy, others):
    return lambda hand, bids: (policy if len(bids) % seats == seat else others)(hand, bids)


def same(found, expected):
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-10)


def uniform(rules, dice):
    @cache
    def policy(hand, history):
        legal = ls.Round(rules, dice, history=history).legal
        return dict.fromkeys(legal, 1 / len(legal))

    return policy


@settings(max_examples=20)
@given(small_tables(most_bids=9), st.integers(0, 99), st.sampled_from([None, 1]))
def test_every_figure_is_that_of_a_walk_of_the_whole_tree(table, seed, recall):
    table = Table(table.rules, table.dice)
    policy, seats = made_up_policy(table, seed, recall), table.seats
    found = evaluate(table.rules, table.dice, policy, last_bid_only=recall == 1, leaks=10**6)
    values, best = judge(table, policy)
    assert not found.is_lower_bound
    same(found.gains, best - values)
    same([*found.exploitability_bounds, found.estimate.value], [best.mean()] * 3)
    for seat in range(seats):
        same(sum(leak.loss for leak in found.leaks if leak.seat == seat), found.gains[seat])
    seat = seed % seats
    met = judge(table, in_seat(seat, seats, policy, found.solution.strategy))[0]
    same(found.results[seat].value, met[seat])
    countered = judge(table, in_seat(seat, seats, found.best_response.strategy, policy))[0]
    same(countered[seat], best[seat])


@pytest.mark.parametrize("preset", PRESETS)
def test_a_solution_measures_as_its_certificate_says(preset):
    rules, dice = ls.Rules.preset(preset, sides=3, min_count=2), (2, 1)
    solution = rough(rules, dice)
    for policy in solution.strategy, lambda hand, history: solution.strategy(hand, history):
        found = evaluate(rules, dice, policy)
        assert not found.is_lower_bound
        same([found.exploitability, *found.gains], [solution.exploitability, *solution.gains])
        same([result.value for result in found.results.values()], solution.values)


@pytest.mark.parametrize("dice", [(2, 1), (1, 1, 2)])
def test_a_policy_for_one_seat_is_asked_about_no_other(dice):
    rules = SMALL.replace(sides=2, wild=None)
    table = Table(rules, dice)
    policy = made_up_policy(table, 1)
    found = evaluate(rules, dice, in_seat(1, len(dice), policy, None), seat=1, leaks=10**6)
    values, best = judge(table, in_seat(1, len(dice), policy, found.solution.strategy))
    same([found.versus, *found.gains], [values[1], *(best - values)])
    same(sum(leak.loss for leak in found.leaks), found.gains[1])


@pytest.mark.parametrize("recall", [None, 1])
@pytest.mark.parametrize("dice", [(2, 1), (1, 1, 1)])
def test_a_search_cut_short_anywhere_gives_true_bounds(dice, recall, monkeypatch):
    rules = SMALL.replace(sum_round=False)
    table = Table(rules, dice)
    policy = made_up_policy(table, 3, recall)
    values, best = judge(table, policy)
    full = evaluate(rules, dice, policy, leaks=10**6)
    losses = {leak.history: leak.loss for leak in full.leaks}
    clock, outcomes = count(), set()
    monkeypatch.setattr(Budget, "now", staticmethod(lambda: next(clock)))
    for ticks in 1, 30, 100, 300, 1000, 10**7:
        found = evaluate(rules, dice, policy, max_seconds=ticks, last_bid_only=recall == 1)
        outcomes.add(found.is_lower_bound)
        pairs = [
            (found.exploitability_bounds, best.mean()),
            *zip(found.gain_bounds, best - values, strict=True),
            *zip(found.value_bounds, values, strict=True),
            *((found.results[s].bounds, full.results[s].value) for s in full.results),
        ]
        assert all(low - 1e-10 <= truth <= high + 1e-10 for (low, high), truth in pairs)
        assert found.is_lower_bound or abs(found.exploitability - best.mean()) < 1e-10
        in_hand = zip(found.best_bounds, found.value_bounds, strict=True)
        assert all(counter[0] >= copy[0] - 1e-10 for counter, copy in in_hand)
        if len(dice) == 2:
            assert (
                found.exploitability >= -fmean(r.bounds[1] for r in found.results.values()) - 1e-10
            )
        assert all(leak.loss <= losses[leak.history] + 1e-10 for leak in found.leaks)
        earned = judge(table, in_seat(0, len(dice), found.best_response.strategy, policy))[0][0]
        assert earned >= found.best_bounds[0][0] - 1e-10
    assert outcomes == {True, False}


def test_a_tree_too_large_gives_a_lower_bound_and_a_dealt_result(monkeypatch):
    monkeypatch.setattr("liarsolve.evaluation.versus.MAX_DEALS", 2000)
    rules, dice = SMALL, (3, 3)
    policy = uniform(rules, dice)
    batched = lambda hands, history: [policy(None, history)] * len(hands)  # noqa: E731
    exact = evaluate(rules, dice, batched, batched=True, last_bid_only=True, seat=0, leaks=0)
    found = evaluate(rules, dice, batched, batched=True, max_memory="3MB", seat=0)
    assert found.is_lower_bound and "at least" in repr(found) and not exact.is_lower_bound
    assert (found.stop_reason, exact.stop_reason) == ("memory", "exact")
    assert 0.2 < found.exploitability <= exact.exploitability <= found.exploitability_bounds[1]
    assert 0.8 * exact.exploitability < found.estimate.value
    assert found.estimate.value <= exact.exploitability + 4 * found.estimate.error
    assert abs(found.versus - exact.versus) <= 4 * found.results[0].error < 0.3


def test_dealt_rounds_follow_the_seed_and_agree_with_the_exact_result(monkeypatch):
    policy = made_up_policy(Table(SMALL, (2, 1)), 5)
    exact = evaluate(SMALL, (2, 1), policy, seat=0).versus
    monkeypatch.setattr("liarsolve.evaluation.tree_search.TreeSearch.close", lambda self: None)
    monkeypatch.setattr("liarsolve.evaluation.approximate.ApproximateResponse.run", lambda *_: None)
    monkeypatch.setattr("liarsolve.evaluation.versus.MAX_DEALS", 2000)
    dealt = [evaluate(SMALL, (2, 1), policy, seat=0, seed=s).results[0] for s in (0, 0, 1)]
    assert dealt[0] == dealt[1] != dealt[2] and dealt[0].deals == 2000
    assert abs(dealt[0].value - exact) < 4 * dealt[0].error < 0.1


def test_batches_and_text_give_the_same_figures():
    policy = made_up_policy(Table(SMALL, (2, 1)), 2)

    def by_action(hands, history):
        rows = [policy(hand, history) for hand in hands]
        return {str(action): np.float32([row[action] for row in rows]) for action in rows[0]}

    expected = evaluate(SMALL, (2, 1), policy).gains
    for batch in by_action, lambda hands, history: [policy(hand, history) for hand in hands]:
        same(evaluate(SMALL, (2, 1), batch, batched=True).gains, expected)
    with pytest.raises(ls.InputError, match=r"at the opening.*each of the 6 hands"):
        evaluate(SMALL, (2, 1), lambda hands, history: ["1x2"], batched=True)
    for row in [1, 1, math.nan, 1, 1, 1], [1, 1, 0.5, 1, 1, 1]:
        with pytest.raises(ls.InputError, match="hand 1 3 at the opening"):
            evaluate(SMALL, (2, 1), lambda *_, row=row: {"1x2": np.array(row)}, batched=True)


def test_a_batch_may_be_a_matrix_and_its_hands_an_array():
    policy, actions = made_up_policy(Table(SMALL, (2, 1)), 2), rough(SMALL, (2, 1)).actions

    def matrix(hands, history):
        assert hands.shape == ((6, 2), (3, 1))[len(history) % 2]
        rows = [policy(tuple(hand), history) for hand in hands.tolist()]
        return np.float32([[row.get(action, 0) for action in actions] for row in rows])

    expected = evaluate(SMALL, (2, 1), policy).gains
    same(evaluate(SMALL, (2, 1), matrix, batched="array").gains, expected)
    matrix.batched = "array"
    same(evaluate(SMALL, (2, 1), matrix).gains, expected)
    with pytest.raises(ls.InputError, match=r"shape \(10, 6\) at the opening. Give \(6, 10\)"):
        evaluate(SMALL, (2, 1), lambda *given: matrix(*given).T, batched="array")
    with pytest.raises(ls.InputError, match=r"hand 1 1 at the opening .* must bid"):
        evaluate(SMALL, (2, 1), lambda *_: np.full((6, 10), 0.1), batched=True)
    with pytest.raises(ls.InputError, match="batched must be"):
        evaluate(SMALL, (2, 1), matrix, batched="numpy")


def test_a_solution_among_strangers_is_measured_as_its_strategy_plays():
    rules, dice = SMALL.replace(sum_round=False), (1, 1, 1)
    table, theirs = Table(rules, dice), ls.solve(rules, dice, max_iterations=5, seed=1, threads=1)
    found = evaluate(rules, dice, theirs, seat=1)
    values, best = judge(table, in_seat(1, 3, theirs.strategy, found.solution.strategy))
    same([found.versus, *found.gains], [values[1], *(best - values)])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"1x1": 1}, "1x1 cannot follow 1x2"),
        ({"call": math.nan}, "'call' is nan"),
        ({"call": math.inf}, "'call' is inf"),
        ({"call": -0.5, "2x2": 1.5}, "'call' is -0.5"),
        ({"call": "1"}, "Give a number"),
        ({"call": 0.5, "2x2": 0.4}, "sum to 0.9"),
        ({}, "sum to 0"),
        ({"2x2": 0.5, "two twos": 0.5}, "2x2 twice"),
        ({"exact": 1}, "no exact call"),
        ({7: 1}, "Cannot read"),
        (None, "not None"),
    ],
)
def test_a_faulty_answer_is_named_with_its_hand_and_history(answer, cause):
    def policy(hand, history):
        if (hand, history) == ((3,), (ls.Bid(1, 2),)):
            return answer
        return {"call": 1, "1x1": 0} if history else "1x2"

    with pytest.raises(ls.InputError, match=f"hand 3 after 1x2 .*{cause}"):
        evaluate(SMALL, (2, 1), policy)


def test_a_false_promise_of_last_bid_only_is_caught():
    with pytest.raises(ls.InputError, match="more than the last bid matters"):
        evaluate(SMALL, (2, 1), made_up_policy(Table(SMALL, (2, 1)), 0), last_bid_only=True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seat": 2}, "seat must be"),
        ({"seat": True}, "seat must be"),
        ({"seed": -1}, "seed must be"),
        ({"default": "cal"}, "Did you mean call"),
        ({"max_seconds": 0}, "max_seconds"),
        ({"policy": 5}, "A policy is"),
        ({"policy": "treshold"}, "Did you mean threshold"),
        ({"policy": lambda hand, history: "call"}, "hand 1 1 at the opening .* must bid"),
        ({"dice": (1, 2)}, "The solution is for"),
    ],
)
def test_bad_arguments(options, cause):
    usual = {"dice": (2, 1), "policy": "honest", "against": rough(SMALL, (2, 1))}
    with pytest.raises(ls.LiarsolveError, match=cause):
        ls.evaluate(SMALL, **usual | options)


@pytest.mark.parametrize("dice", [(2, 1), (2, 1, 1)])
def test_the_counter_calls_no_bid_that_its_hand_proves_even_where_the_policy_never_comes(dice):
    counter = evaluate(SMALL, dice, "honest").best_response
    for history in ["1x1", "1x2", "1x3"], ["1x1", "1x2", "2x3"]:
        bids = history[-len(dice) :]
        assert counter.strategy("3 3", bids)[ls.CALL] == 0


def test_a_counter_strategy_too_large_to_store_says_so(monkeypatch):
    monkeypatch.setattr(transcripts, "MAX_HISTORIES", 2)
    assert evaluate(SMALL, (2, 2), "threshold").best_response.stop_reason == "memory"


@pytest.mark.parametrize(
    ("name", "hand", "history", "action"),
    [
        ("threshold", "1 4 4 5 6", "5x4", "5x5"),  # 5x4 has 131/243; 5x5 ties with 6x4
        ("threshold", "1 4 4 5 6", "6x4", "call"),
        ("threshold", "2 2 4 4 4", "", "1x2"),
        ("expected", "1 4 4 5 6", "", "4x4"),  # three and 5/3
        ("expected", "1 4 4 5 6", "5x4", "call"),
        ("expected", "1 4 4 5 6", "4x4", "4x5"),
        ("honest", "1 4 4 5 6", "4x4", "call"),
    ],
)
def test_baselines(name, hand, history, action):
    assert list(map(str, ls.baseline(name, "chuiniu", "5v5")(hand, history))) == [action]


@pytest.mark.parametrize("name", ["threshold", "expected", "honest"])
@pytest.mark.parametrize("preset", PRESETS)
def test_baselines_play_every_preset_and_recall_only_the_last_bid(preset, name):
    rules, dice = ls.Rules.preset(preset, sides=3), (2, 1)
    policy = ls.baseline(name, rules, dice)
    plain = evaluate(rules, dice, lambda hand, history: policy(hand, history))
    same(evaluate(rules, dice, policy).gains, plain.gains)
    assert not plain.is_lower_bound


def test_the_command(cli, tmp_path):
    out = tmp_path / "counter.liar"
    command = "evaluate", "chuiniu", "2v1", "threshold", "--rule", "sides=3", "--threshold", 0.3
    expected = evaluate(SMALL, (2, 1), ls.baseline("threshold", SMALL, (2, 1), threshold=0.3))
    assert cli(*command, "--json").json["gains"] == pytest.approx(expected.gains)
    assert f"{expected.exploitability:.5f}, exact" in cli(*command, "--out", out).out
    assert ls.load(out).verify() and ls.load(out).checksum == expected.best_response.checksum
    hurried = cli(*command, "--max-seconds", 1e-6).out
    assert "a lower bound" in hurried and "Time ran out" in hurried
    assert cli("evaluate", "chuiniu", "2v1", out, "--rule", "sides=3", "--out", out).status == 2


def test_with_wide_bounds_the_estimate_comes_first(cli, monkeypatch):
    monkeypatch.setattr("liarsolve.evaluation.versus.MAX_DEALS", 2000)
    monkeypatch.setattr(Budget, "now", staticmethod(count().__next__))
    command = "evaluate", "chuiniu", "2v1v1", "erratic", "--rule", "sides=3", "--max-seconds", 2000
    shown, first = cli(*command, "--cite", "--json").json, cli(*command).out.splitlines()[1:5]
    (low, high), estimate = shown["exploitability_bounds"], shown["estimate"]
    assert shown["stop_reason"] == "time" and low < estimate["value"] < high
    assert f"Exploitability: about {estimate['value']:.3f} ± {estimate['error']:.3f}" in first[0]
    assert "certain bounds" in first[2] and "Time ran out" in first[3]
    assert re.search(rf"wins {estimate['value']:.4f} .* lies in .*time ran out", shown["method"])


@pytest.mark.parametrize(
    ("policy", "options"),
    [
        ("honest", {}),
        (ls.baseline("bold", SMALL, (2, 1)), {"seed": 3, "max_seconds": None}),
        (ls.baseline("threshold", SMALL, (2, 1), threshold=1 / 3), {"max_memory": "1GB"}),
        ("my table.csv", {"default": "timid"}),
    ],
)
def test_a_citation_has_the_command_that_gives_its_figure(
    policy, options, cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my table.csv").write_text("history,hand,action,probability\n[],2 3,2x3,1\n")
    found = evaluate(SMALL, (2, 1), policy, **options)
    entry, method = found.cite().split("\n\n")
    assert entry == found.solution.cite().split("\n\n")[0]
    assert f"exploitability is {found.exploitability:.4f} (exact" in method
    assert f"earns {found.versus:.4f} a round" in method and found.solution.checksum in method
    command = shlex.split(re.search("`liarsolve (evaluate .*)` reproduces", method)[1])
    assert cli(*command, "--json").json["gains"] == pytest.approx(found.gains)
    assert cli(*command, "--cite").out.startswith(entry)


def test_a_function_is_cited_without_a_command():
    assert (
        "no command measures it"
        in evaluate(SMALL, (2, 1), lambda hand, bids: "call" if bids else "1x2").cite()
    )
