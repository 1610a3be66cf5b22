"""Advice off the path: safe with two seats, sober with more, and best against given opponents."""

import json
import math
import random
from functools import cache

import numpy as np
import pytest
from test_advice import deals, from_cups, rolls, solved, unmended

import liarsolve as ls
from liarsolve.advice import adviser, preparation, resolving
from liarsolve.advice.advice import RISK
from liarsolve.advice.lookahead import look_ahead
from liarsolve.budget import Budget
from liarsolve.game.ladder import ladder
from liarsolve.policies.cup_odds import cup_odds
from liarsolve.policies.fallback import fallback_moves
from liarsolve.solutions.policy import PlanPolicy
from liarsolve.solutions.solved import profile_of

AMPLE = {"max_seconds": 600}


@pytest.fixture
def hasty(monkeypatch):
    """The first pass of each look ahead only, as when time is short."""

    def first_pass(question, target, budget):
        return look_ahead(question, math.inf, budget)

    monkeypatch.setattr(adviser, "look_ahead", first_pass)


@pytest.fixture
def unsolved(monkeypatch):
    monkeypatch.setattr(preparation, "round_in_time", lambda *_: None)


def followed(solution):
    @cache
    def policy(hand, history):
        return {row.action: row.frequency for row in solution.advise(hand, history, **AMPLE)}

    return policy


@pytest.mark.parametrize(
    ("solve", "name", "dice", "sides", "plans"),
    [
        (solved, "openspiel", (1, 1), 4, 2),  # as when time is short
        (solved, "dudo", (2, 1), 2, resolving.MOST_PLANS),
        (unmended, "chuiniu", (2, 1), 2, 5),
    ],
)
def test_following_advice_everywhere_is_about_as_safe_as_the_solution(
    solve, name, dice, sides, plans, hasty, monkeypatch
):
    monkeypatch.setattr(resolving, "MOST_PLANS", plans)
    solution = solve(name, dice, sides=sides)
    found = ls.evaluate(
        solution.rules, dice, followed(solution), against=solution, leaks=0, **AMPLE
    )
    assert not found.is_lower_bound
    assert found.exploitability <= solution.exploitability + RISK


def test_a_re_solve_takes_more_from_a_person_and_concedes_no_more_than_its_ceilings():
    solution = solved("liarsdice", (2, 1))
    profile, limits = profile_of(solution), resolving.Limits(0.02)
    gains = []
    for face in range(1, 7):  # which of them the plan answers poorly differs by equilibrium
        line = (profile.ladder.index[ls.Bid(1, face)],)
        stored, again = (
            resolving.safe_mix(solution, line, departure, limits, Budget(600, math.inf))
            for departure in (1, 0)
        )
        before, after = (resolving._conceded(profile, 1, line, s.lines) for s in (stored, again))
        person = resolving.Opponent(profile.ladder, 0).chances(line).sum(axis=0)
        gains.append(person @ (before - after)[: len(person)])
        assert (after <= before + stored.slack + 1e-6)[: len(person)].all()
        assert again.error <= 0.02
    assert min(gains) > -1e-6 and max(gains) > 0.03


@pytest.mark.parametrize("history", ["2x2", "2x3", "1x2, 2x2, 3x2", "1x1, 1x3, 2x1"])
def test_what_a_re_solve_concedes_is_what_a_best_reply_takes_from_the_strategy(history):
    solution = unmended("chuiniu", (2, 2), sides=3)
    profile, now = profile_of(solution), ls.Round(solution.rules, (2, 2), history=history)
    line, spot = tuple(profile.ladder.index[bid] for bid in now.history), profile.spot(history)
    reach, hands = profile.game.priors[1], list(rolls(now.rules, 2))
    played = resolving.Line(profile.plans[1], spot.nodes[1], reach)
    plays = PlanPolicy(profile, 1)
    for hand, conceded in zip(
        hands, resolving._conceded(profile, 1, line, (played,)), strict=False
    ):
        chances = {(hand, own): p for own, p in zip(hands, reach, strict=False)}
        assert conceded == pytest.approx(best_reply([None, plays], now, 0, chances))


def test_a_hand_that_has_left_the_advice_plays_against_people():
    advice = solved("chuiniu", (2, 2)).advise("2 3", "3x6, 4x2", **AMPLE)
    assert (advice.source, advice[0].action) == ("people", ls.CALL)


def test_a_long_shot_is_not_advised_while_a_safe_raise_is_there(unsolved, hasty):
    history = "2x3, 3x3, 3x5, 4x3, 4x6"
    advice = ls.advise("taenkeboks", "4v4v4v4", "2456", history, **AMPLE)
    assert advice.source == "people" and advice["9 ens"].frequency == 0
    assert all(row.odds >= 0.5 and row.action is not ls.CALL for row in advice if row.frequency)


def test_a_mechanical_climb_says_little(unsolved, hasty):
    history = [f"{count}x3" for count in range(2, 10)]
    call = ls.advise("taenkeboks", "4v4v4v4", "1335", history, **AMPLE)["call"]
    assert call.odds == pytest.approx(0.216, abs=0.001)
    assert call.odds < call.odds_given_bids < 0.55


def test_advice_that_rests_on_reading_the_bids_is_called_fragile(unsolved):
    doubtful = ls.advise("liarsdice", "2v2v2", "2 3", "2x5, 3x5", **AMPLE)
    plain = ls.advise("liarsdice", "2v2v2", "2 3", "6x5", **AMPLE)
    assert doubtful.fragile and "Fragile" in doubtful.note
    assert not plain.fragile and "Fragile" not in plain.note


def remembering(rules, dice):
    """A mixed policy in which every earlier bid matters."""

    @cache
    def policy(hand, history):
        legal, rng = ls.Round(rules, dice, history=history).legal, random.Random(f"{hand}{history}")
        weights = {action: rng.random() ** 3 for action in legal}
        return {action: weight / sum(weights.values()) for action, weight in weights.items()}

    return policy


def best_reply(policies, now, me, chances):
    if now.call:
        won = 1 / (len(now.dice) - 1)
        return sum(p * (-1 if now.showdown(d).loser == me else won) for d, p in chances.items())
    if now.turn == me:
        return max(best_reply(policies, now.play(action), me, chances) for action in now.legal)
    total = 0
    for action in now.legal:
        said = {d: policies[now.turn](d[now.turn], now.history).get(action, 0) for d in chances}
        left = {d: p * said[d] for d, p in chances.items() if said[d]}
        total += best_reply(policies, now.play(action), me, left) if left else 0
    return total


@pytest.mark.parametrize(
    ("name", "dice", "house", "history"),
    [
        ("liarsdice", (2, 1), {"sides": 3}, "1x2"),
        ("perudo", (1, 2), {"sides": 3, "exact": "regain"}, ""),
        ("taenkeboks", (1, 2, 1), {"sides": 3, "min_count": 5}, "5x2"),
    ],
)
def test_against_given_opponents_the_values_are_the_best_replys(name, dice, house, history):
    now = ls.Round(rules := ls.Rules.preset(name, **house), dice, history=history)
    policies = [*[remembering(rules, dice)] * 2, ls.baseline("bluffer", rules, dice)][: len(dice)]
    hand = (2, 3)[: dice[now.turn]]
    cups = [{hand: 1} if seat == now.turn else rolls(rules, cup) for seat, cup in enumerate(dice)]
    if history:
        cups[0] = {h: n * policies[0](h, ())[now.last] for h, n in cups[0].items()}
    advice = ls.advise(rules, now, hand, against=policies, **AMPLE)
    assert advice.source == "against" and advice[0].value == pytest.approx(advice.best.value)
    for row in advice:
        worth = best_reply(policies, now.play(row.action), now.turn, from_cups(cups))
        assert row.value == pytest.approx(worth, abs=0.005 if row.frequency else 0.03)


def test_against_a_solution_the_beliefs_are_its_own():
    solution = solved("chuiniu", (2, 1), sides=3)
    bid = solution.advise("2 3")[0].action
    advice = ls.advise(solution.rules, (2, 1), "2", [bid], against=solution, **AMPLE)
    for (cup, _), chance in deals(solution, (2,), (bid,)).items():
        assert advice.beliefs[0][cup] == pytest.approx(chance)


def test_a_bid_that_the_opponent_never_makes_is_flagged():
    advice = ls.advise("liarsdice", "2v1", "3", "3x5", against="timid", **AMPLE)
    assert advice.fragile and advice[0].action is ls.CALL


@pytest.mark.parametrize("history", ["", "1x2"])
def test_a_policy_too_slow_to_ask_gives_the_fallback(monkeypatch, history):
    clock = [0.0]

    def slow(hand, bids):
        clock[0] += 400
        return "call" if bids else "1x2"

    monkeypatch.setattr(Budget, "now", staticmethod(lambda: clock[0]))
    advice = ls.advise("liarsdice", "2v2", "2 3", history, against=slow, **AMPLE)
    assert (advice.source, clock[0]) == ("fallback", 800) and "fallback" in advice.note
    this_round = ladder(advice.rules, advice.dice)
    last = this_round.index[advice.history[-1]] if history else -1
    move = fallback_moves(this_round, advice.seat)[
        last, cup_odds(this_round, 0).hands.index((2, 3))
    ]
    assert (advice[0].action, advice[0].frequency) == (this_round.actions[move], 1)


@pytest.mark.parametrize("goal", ["round", "match"])
@pytest.mark.parametrize("dice", [(2,) * 7, (2, 1) * 5])
def test_seven_to_ten_players_get_labelled_advice(dice, goal, hasty):
    advice = ls.advise("taenkeboks", dice, "2 3", "2x3, 3x3", goal=goal, max_seconds=1)
    assert advice.source in ("people", "fallback") and "does not take a table" in advice.note
    assert advice["call"].frequency == 0 and advice.goal == "round"
    assert json.loads(json.dumps(advice.to_dict(), allow_nan=False))["exploitability"] is None


def test_eleven_players_are_refused():
    with pytest.raises(ls.LimitError, match="up to 10 seats"):
        ls.advise("chuiniu", (1,) * 11, "3")


def test_with_no_time_to_solve_nothing_is_solved(monkeypatch):
    monkeypatch.delattr(preparation, "cached_round")
    advice = ls.advise("perudo", (5,) * 4, "12345", "2x3", max_seconds=0.2)
    assert "could not be solved in time" in advice.note and advice["call"].frequency == 0


def test_more_rolls_than_a_machine_integer_holds():
    rules = ls.Rules.preset("liarsdice", sides=2)
    advice = ls.solve(rules, (68, 68), max_iterations=1).advise([2] * 68, "135x1", max_seconds=0.2)
    assert not advice.on_path and advice[0].action is ls.CALL
    assert np.isclose(sum(advice.beliefs[0].values()), 1)


def test_the_exact_call_has_the_odds_of_the_exact_count():
    rules = ls.Rules.preset("perudo", exact="regain")
    advice = ls.advise(rules, "2v2", "14", "2x4", against="bluffer", **AMPLE)
    no_more = sum(p for cup, p in advice.beliefs[0].items() if not {1, 4} & set(cup))
    assert (advice["call"].odds, advice["exact"].odds * 9) == (1, 4)
    assert advice["exact"].odds_given_bids == pytest.approx(no_more)


@pytest.mark.parametrize("key", [None, 1.5, ["call"]])
def test_a_row_is_asked_for_by_action_or_number(key):
    with pytest.raises(ls.InputError, match="an action or a row's number"):
        solved("chuiniu", (2, 2)).advise("2 3")[key]


def test_the_flag_takes_one_policy_or_one_for_each_seat(cli):
    ask = "advise", "liarsdice", "1v2v1", "--hand", "23", "--history", "2x5", "--json"
    ask += "--max-seconds", 600
    wanted = ls.advise("liarsdice", "1v2v1", "23", "2x5", against=["bold", None, "timid"], **AMPLE)
    assert cli(*ask, "--against", "bold, -, timid").json == wanted.to_dict()
    repeated = "--against", "Bold", "--against", "-", "--against", "timid"
    assert cli(*ask, *repeated).json == wanted.to_dict() != cli(*ask, "--against", "bold").json
    for typed, cause in ("bold,timid", "2 policies for 3 seats"), ("timd", "timid"):
        refused = cli(*ask, "--against", typed)
        assert refused.status == 2 and cause in refused.err
