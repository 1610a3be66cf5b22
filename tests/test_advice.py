"""Advice from a solution, beside a twin that lists every roll and asks only `strategy`."""

import json
import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product
from math import prod
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from naive_game import any_rules, table_count

import liarsolve as ls
from liarsolve.advice import adviser, stored_play
from liarsolve.game.presets import PRESETS
from liarsolve.matches.solve import match_payoffs
from liarsolve.solutions.limits import read_limits
from liarsolve.solutions.run import solve_round
from liarsolve.solutions.solved import profile_of

BRIEFLY = 0.01  # what is promised of every answer must hold however short the re-solve


@cache
def solved(name, dice, iterations=300, **house):
    return ls.solve(
        ls.Rules.preset(name, **house), dice, target=1e-3, max_iterations=iterations, threads=1
    )


@cache
def unmended(name, dice, **house):
    """With many dominated moves to redirect, as a large round has and a small one seldom does."""
    with mock.patch("liarsolve.solutions.sound.mended", lambda game, plans, *_: plans):
        return solved.__wrapped__(name, dice, 20, **house)


def rolls(rules, cup):
    return Counter(tuple(sorted(roll)) for roll in product(range(1, rules.sides + 1), repeat=cup))


def deals(solution, hand, history):
    """The chance of each deal, given one's hand and the others' bids."""
    dice, me = solution.dice, len(history) % len(solution.dice)
    cups = [
        {hand: 1} if seat == me else rolls(solution.rules, cup) for seat, cup in enumerate(dice)
    ]
    for turn, bid in enumerate(history):
        if (seat := turn % len(dice)) != me:
            said = history[:turn]
            cups[seat] = {h: n * solution.strategy(h, said)[bid] for h, n in cups[seat].items()}
    return from_cups(cups)


def from_cups(cups):
    total = prod(sum(cup.values()) for cup in cups)
    return {
        deal: prod(cup[hand] for cup, hand in zip(cups, deal, strict=True)) / total
        for deal in product(*cups)
    }


def best_play(solution, now, me, chances):
    if now.call:
        won = 1 / (len(now.dice) - 1)
        return sum(p * (-1 if now.showdown(d).loser == me else won) for d, p in chances.items())
    if now.turn == me:
        return max(best_play(solution, now.play(action), me, chances) for action in now.legal)
    mixes = {hand: solution.strategy(hand, now.history) for hand in {d[now.turn] for d in chances}}
    total = 0
    for action in now.legal:
        left = {d: p * q for d, p in chances.items() if p and (q := mixes[d[now.turn]][action])}
        total += best_play(solution, now.play(action), me, left) if left else 0
    return total


def chance_true(rules, chances, bid):
    return sum(
        p for d, p in chances.items() if table_count(rules, d, bid.face, bid.zhai) >= bid.count
    )


def self_play(solution, rng):
    """Each (round, hand) at which somebody had to speak."""
    now = ls.Round(solution.rules, solution.dice)
    hands = now.roll(rng)
    while not now.call:
        yield now, hands[now.turn]
        mix = solution.strategy(hands[now.turn], now.history)
        now = now.play(rng.choices(list(mix), list(mix.values()))[0])


def random_bids(rules, dice, rng):
    now = ls.Round(rules, dice)
    for _ in range(rng.randint(1, 4)):
        if bids := [action for action in now.legal if isinstance(action, ls.Bid)]:
            now = now.play(rng.choice(bids[: rng.choice([3, 10, None])]))
    return now


@pytest.mark.parametrize(
    ("name", "dice", "house"),
    [
        ("chuiniu", (2, 1), {"sides": 3}),
        ("chuiniu", (1, 2), {"sides": 3, "order": "both"}),
        ("perudo", (1, 2), {"sides": 3, "exact": "regain"}),
        ("dahua", (2, 2), {"sides": 2}),
        ("taenkeboks", (1, 2, 1), {"sides": 3, "min_count": 5}),
    ],
)
@pytest.mark.parametrize("solve", [solved, unmended])
def test_on_the_path_every_figure_is_the_twins(solve, name, dice, house):
    solution, rng = solve(name, dice, **house), random.Random(1)
    points = {point for _ in range(5) for point in self_play(solution, rng)}
    asked = [(now, hand, solution.advise(hand, now.history)) for now, hand in points]
    assert sum(advice.on_path for *_, advice in asked) > len(asked) / 2
    for now, hand, advice in (each for each in asked if each[2].on_path):
        chances = deals(solution, hand, now.history)
        others = [cup for seat, cup in enumerate(dice) if seat != now.turn]
        assert {row.action for row in advice} == set(now.legal)
        for row in advice:
            bid = row.action if isinstance(row.action, ls.Bid) else now.last
            exactly, given = row.action is ls.EXACT, chance_true(now.rules, chances, bid)
            given -= exactly * chance_true(now.rules, chances, replace(bid, count=bid.count + 1))
            assert row.odds == ls.odds(now.rules, bid, hand, others=others, exactly=exactly)
            assert row.odds_given_bids == pytest.approx(given)
            worth = best_play(solution, now.play(row.action), now.turn, chances)
            assert row.value == pytest.approx(worth, abs=1e-9)
        for seat, belief in advice.beliefs.items():
            for held, chance in belief.items():
                assert chance == pytest.approx(
                    sum(p for d, p in chances.items() if d[seat] == held)
                )
        if not now.history or 0 < plain_odds(now, hand) < 1:
            mix = {row.action: row.frequency for row in advice}
            stored = dict(solution.strategy(hand, now.history))
            assert mix == pytest.approx(stored, abs=0.01 if now.rules.exact else 1e-12)


def plain_odds(now, hand):
    others = [cup for seat, cup in enumerate(now.dice) if seat != now.turn]
    return ls.odds(now.rules, now.last, hand, others=others)


def check_sense(solution, now, hand):
    advice = solution.advise(hand, now.history, max_seconds=BRIEFLY)
    frequencies = [row.frequency for row in advice]
    assert sum(frequencies) == pytest.approx(1)
    assert frequencies == sorted(frequencies, reverse=True)
    assert all(abs(row.value) < 1 + 1e-9 and 0 <= row.odds_given_bids <= 1 for row in advice)
    true = plain_odds(now, hand)
    if true == 0:
        assert advice["call"].frequency == 1
    if true == 1 and isinstance(now.legal[0], ls.Bid):
        assert advice["call"].frequency == 0
    if now.rules.exact:
        exact = advice["exact"]
        assert exact.odds == ls.odds(now.rules, now.last, hand, others=now.others, exactly=True)
        assert exact.odds or not exact.frequency
    assert (
        all(row.odds in (0, 1) or 0 < row.odds_given_bids < 1 for row in advice) or advice.on_path
    )
    json.dumps(advice.to_dict(), allow_nan=False)


@pytest.mark.parametrize("name", PRESETS)
def test_a_proved_bid_is_called_just_if_it_is_false(name):
    solution, rng, seen = solved(name, (3, 2), 30), random.Random(name), Counter()
    while min(seen[0], seen[1]) < 4:
        now = random_bids(solution.rules, solution.dice, rng)
        hands, wanted = list(rolls(now.rules, now.dice[now.turn])), int(seen[1] < seen[0])
        if proving := [hand for hand in hands if plain_odds(now, hand) == wanted]:
            check_sense(solution, now, rng.choice(proving))
            seen[wanted] += 1


@settings(max_examples=30)
@given(any_rules(), st.sampled_from([(1, 1), (2, 1), (2, 2)]), st.integers())
def test_advice_makes_sense_under_any_rules(rules, dice, seed):
    solution, rng = ls.solve(rules, dice, max_iterations=20), random.Random(seed)
    for _ in range(3):
        now = random_bids(rules, dice, rng)
        check_sense(solution, now, now.roll(rng)[now.turn])


def test_a_lost_hand_still_raises_rather_than_call_what_it_sees():
    advice = solved("chuiniu", (2, 2)).advise("5 5", "1x2, 2x5")
    assert advice["call"].frequency == 0
    assert solved("chuiniu", (2, 2)).advise("6 6", "4x6")[0].action is ls.CALL


def test_an_odd_bid_is_flagged_and_is_evidence_for_its_face():
    solution = solved("chuiniu", (2, 2))
    before = dict(solution.strategy("2 3", "4x5"))
    advice = solution.advise("2 3", "4x5")
    assert not advice.on_path
    assert "opens 4x5" in advice.note and "safe re-solve" in advice.note
    assert advice.exploitability == solution.exploitability
    assert list(advice.beliefs) == [0]
    belief = advice.beliefs[0]
    assert len(belief) == 21 and min(belief.values()) > 0
    assert sum(belief.values()) == pytest.approx(1)
    assert belief.expected[5] > 1 / 3 > belief.expected[4]
    assert dict(solution.strategy("2 3", "4x5")) == before


def test_a_hand_that_never_comes_this_way_is_off_the_path():
    solution = solved("openspiel", (1, 1), 2000)
    lines = (
        (hand, (first, second))
        for hand in range(1, 7)
        for first, mine in solution.strategy(hand).items()
        for second in solution.strategy(1, [first])
        if mine < stored_play.RARE_HAND
        and second is not ls.CALL
        and profile_of(solution).spot([first, second]).chance > 0.01
    )
    assert "with this hand" in solution.advise(*next(lines)).off_path_reason


@pytest.mark.parametrize("dice", [(2, 2), (2, 1, 1)])
def test_unsettled_play_is_flagged_and_with_more_seats_replaced(dice):
    solution, rng = solved("chuiniu", dice, 1), random.Random(2)
    points = [point for _ in range(20) for point in self_play(solution, rng) if point[0].history]
    answers = [solution.advise(hand, now.history, max_seconds=BRIEFLY) for now, hand in points]
    assert any("not settled" in advice.note for advice in answers)
    for advice in (advice for advice in answers if advice.on_path):
        regret = max(row.value for row in advice) - sum(row.frequency * row.value for row in advice)
        assert advice.fragile == (regret > adviser.SLACK)
        assert len(dice) == 2 or not advice.fragile


@pytest.mark.parametrize("history", ["4x2", "1x2, 4x2", "1x2, 1x3, 4x2"])
def test_off_the_path_the_stakes_are_those_of_the_players_seat(history, monkeypatch):
    monkeypatch.setattr(stored_play, "RARE_BID", 2)  # every bid is odd
    rules, dice = ls.Rules.preset("dudo", sides=3), (1, 2, 2)
    payoffs = match_payoffs(rules, dice, max_seconds=600)
    solution = solve_round(rules, dice, read_limits(0.01), payoffs=payoffs)
    now = ls.Round(rules, dice, history=history)
    me, hand = now.turn, (1, 2)[: dice[now.turn]]
    advice = solution.advise(hand, history, max_seconds=600)
    assert not advice.on_path and advice.goal == "match"
    chances = from_cups([advice.beliefs.get(seat, {hand: 1}) for seat in range(3)])
    margins = {deal: np.clip(table_count(rules, deal, 2) - 4, -2, 2) for deal in chances}
    worth = sum(p * payoffs[0, me - 1, me, margins[deal] + 2] for deal, p in chances.items())
    assert advice["call"].value == pytest.approx(worth)
    assert advice["call"].odds_given_bids == pytest.approx(chance_true(rules, chances, now.last))


def test_a_sample_follows_the_frequencies():
    solution = solved("chuiniu", (2, 2))
    advice = min(map(solution.advise, rolls(solution.rules, 2)), key=lambda a: a[0].frequency)
    rng = np.random.default_rng(0)
    drawn = Counter(advice.sample(rng) for _ in range(4000))
    assert len(drawn) > 1
    for row in advice:
        assert drawn[row.action] / 4000 == pytest.approx(row.frequency, abs=0.03)
        assert row.frequency or not drawn[row.action]
    assert advice.sample(7) == advice.sample(random.Random(7))


@pytest.mark.parametrize(
    ("hand", "history", "options", "cause"),
    [
        ("1 2 3", "", {}, "this cup holds 2"),
        ("1 2", "2x3, 1x3", {}, "cannot follow"),
        ("1 2", "2x3, call", {}, "ends the round"),
        ("1 2", "2x3", {"max_seconds": 0}, "max_seconds"),
    ],
)
def test_bad_questions(hand, history, options, cause):
    with pytest.raises(ls.InputError, match=cause):
        solved("chuiniu", (2, 2)).advise(hand, history, **options)
