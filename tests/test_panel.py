"""The model players, their odds, and the simulator that seats them."""

import dataclasses
import math
import random
from fractions import Fraction

import numpy as np
import pytest

import liarsolve as ls
from liarsolve.game.hands import all_hands
from liarsolve.game.ladder import ladder
from liarsolve.game.presets import PRESETS
from liarsolve.policies import simulator
from liarsolve.policies.baselines import BASELINES, Baseline
from liarsolve.policies.cup_odds import plain_odds
from liarsolve.policies.drawing import pick
from liarsolve.policies.losses import losses
from liarsolve.policies.panel import HELD_OUT, PANEL, Traits
from liarsolve.policies.policy import Policy

HOUSES = [
    ("chuiniu", {"order": "face"}),
    ("chuiniu", {"order": "both", "special_cups": True, "start_dice": 3}),
    ("chuiniu", {"wilds_off": "any"}),
    ("perudo", {"exact": "regain", "order": "either"}),
    ("taenkeboks", {"wild": None}),
]
TABLES = [
    pytest.param(ladder(rules, dice), id=f"{rules.title} {dice}")
    for name, house in [*((name, {}) for name in PRESETS), *HOUSES]
    for rules in [ls.Rules.preset(name, sides=4, **house)]
    for dice in [(1, 1), (2, 3, 1)]
]


def bids_of(actions):
    return [action for action in actions if isinstance(action, ls.Bid)]


def seen_by_seat_0(this_round):
    """Each hand's number, the hand, and its exact odds."""
    for number, hand in enumerate(all_hands(this_round.rules.sides, this_round.dice[0])):
        odds = {
            bid: ls.odds(this_round.rules, bid, hand, others=this_round.dice[1:])
            for bid in this_round.bids
        }
        yield number, hand, odds


@pytest.mark.parametrize("this_round", [*TABLES, ladder(ls.Rules.preset("taenkeboks"), (3, 4, 2))])
def test_plain_odds_are_the_exact_odds_rounded_once(this_round):
    for number, _, odds in seen_by_seat_0(this_round):
        assert plain_odds(this_round, 0)[:, number].tolist() == list(map(float, odds.values()))


def rule_of_thumb(name, this_round, hand, odds, last):
    def expected(bid):
        counts = ls.odds_distribution(
            this_round.rules, bid.face, hand, others=this_round.dice[1:], zhai=bid.zhai
        )
        return sum(count * chance for count, chance in counts.items())

    raises = bids_of(this_round.legal(0, last))
    likeliest = max(raises, key=odds.get, default=ls.CALL)
    if name == "threshold":
        return ls.CALL if last and odds[last] < Fraction(1, 2) else likeliest
    if name == "expected" and last and last.count > expected(last):
        return ls.CALL
    if sound := [bid for bid in raises if bid.count <= expected(bid)]:
        return max(sound[::-1], key=lambda bid: (bid.face != ls.ENS, expected(bid), bid.count))
    return ls.CALL if last and name == "honest" else likeliest


@pytest.mark.parametrize("name", ["threshold", "expected", "honest"])
@pytest.mark.parametrize("this_round", TABLES)
def test_rules_of_thumb_play_as_they_are_described(this_round, name):
    policy, rng = ls.baseline(name, this_round.rules, this_round.dice), random.Random(0)
    for number, hand, odds in seen_by_seat_0(this_round):
        for last in -1, rng.randrange(len(this_round.bids)):
            move = rule_of_thumb(
                name, this_round, hand, odds, this_round.bids[last] if last >= 0 else None
            )
            assert policy.chances(0, last)[this_round.index[move], number] == 1


@pytest.mark.parametrize("name", ["taenkeboks", "chuiniu", "perudo"])
def test_the_timid_climber(name):
    this_round = ladder(ls.Rules.preset(name), (2, 3, 2))
    timid = ls.baseline("timid", name, this_round.dice)
    chances = [timid.chances(0, last) for last in range(len(this_round.bids))]
    for number, hand, odds in seen_by_seat_0(this_round):
        best = 2 if name == "taenkeboks" and hand == (1, 2) else max(range(2, 7), key=hand.count)
        assert timid(hand) == {ls.Bid(2, best): 1}
        for last, answers in zip(this_round.bids, chances, strict=True):
            move = max(bids_of(this_round.legal(0, last))[:6], key=odds.get, default=ls.CALL)
            move = ls.CALL if odds[last] < Fraction(2, 5) else move
            assert answers[this_round.index[move], number] == 1


@pytest.mark.parametrize("this_round", TABLES)
def test_every_baseline_mixes_legal_actions_only(this_round):
    rng = random.Random(1)
    for name in BASELINES:
        policy = ls.baseline(name, this_round.rules, this_round.dice)
        for last in -1, len(this_round.bids) - 1, *rng.sample(range(len(this_round.bids)), 3):
            seat = rng.randrange(len(this_round.dice))
            legal = [
                this_round.index[a]
                for a in this_round.legal(seat, None if last < 0 else this_round.bids[last])
            ]
            chances = policy.chances(seat, last)
            assert chances.min() >= 0 and not np.delete(chances, legal, axis=0).any()
            assert chances.sum(axis=0) == pytest.approx(1)


@pytest.mark.parametrize(
    ("trait", "answer"),
    [
        ({}, {"2x5": 1}),
        ({"doubt": 1}, {"call": 1}),
        ({"jump": 0.25}, {"2x5": 0.75, "6x5": 0.25}),  # three more in ten dice: 70%; four: 44%
        ({"jump": 1, "daring": 0.4}, {"7x5": 1}),
        ({"follow": 1}, {"3x3": 1}),
        ({"bluff": 0.6}, dict.fromkeys(["2x4", "2x6", "3x1", "3x2", "3x3"], 0.1) | {"2x5": 0.5}),
    ],
)
def test_each_trait_does_what_it_says(trait, answer):
    player = Baseline("someone", "chuiniu", "5v5v5", traits=Traits(**trait))
    assert {str(a): p for a, p in player("2 4 5 5 5", "2x3").items()} == pytest.approx(answer)


def test_wavering_is_logistic_and_stops_at_a_proof():
    traits = dataclasses.replace(PANEL["timid"], waver=0.1)
    player = Baseline("someone", "chuiniu", "1v2", traits=traits)
    assert player("2 3", "1x4")[ls.CALL] == pytest.approx(1 / (1 + math.exp((1 / 3 - 0.4) / 0.1)))
    assert ls.CALL not in player("2 3", "1x2") and player("2 3", "2x4") == {ls.CALL: 1}


def test_the_panel_plays_at_tables_too_large_to_solve():
    assert len(PANEL) - len(HELD_OUT) >= 5 and set(HELD_OUT) < set(PANEL)
    assert ls.baseline("timid", "perudo", [5] * 10)("1 2 6 6 3", "40x2") == {ls.CALL: 1}
    assert ls.baseline("Timid", "perudo", "30v30")([4] * 30) == {ls.Bid(2, 4): 1}


@pytest.mark.parametrize("this_round", TABLES)
def test_the_simulator_agrees_with_the_referee(this_round):
    """Everyone plays at random, and each round is played again through `Round`."""
    rounds, seats = 40, len(this_round.dice)
    hands = simulator.deal(this_round, rounds, np.random.default_rng(5))
    games, rng = [ls.Round(this_round.rules, this_round.dice)] * rounds, random.Random(0)

    class AtRandom(Policy):
        mix = None

        def draw(self, held, histories, luck):
            going = [number for number, game in enumerate(games) if not game.call]
            assert held.tolist() == hands[histories.shape[1] % seats, going].tolist()
            actions = []
            for row, number in enumerate(going):
                assert (
                    tuple(this_round.bids[bid] for bid in histories[row]) == games[number].history
                )
                action = rng.choice(games[number].legal)
                games[number] = games[number].play(action)
                actions.append(this_round.index[action])
            return np.array(actions)

    losers = simulator.play_rounds([AtRandom(this_round)] * seats, rounds, np.random.default_rng(5))
    for game, dealt, loser in zip(games, hands.T, losers, strict=True):
        cups = [all_hands(4, cup)[hand] for cup, hand in zip(this_round.dice, dealt, strict=True)]
        assert game.showdown(cups).loser == loser


def test_hands_and_actions_come_as_often_as_they_should():
    rng = np.random.default_rng(0)
    dealt = simulator.deal(ladder(ls.Rules(sides=2), (2, 1)), 20_000, rng)
    assert np.bincount(dealt[0]) / 20_000 == pytest.approx([0.25, 0.5, 0.25], abs=0.015)
    luck = np.array([0, 0.24, 0.25, np.nextafter(1, 0)])
    assert pick(np.tile([0, 0.25, 0, 0.75, 0], (4, 1)), luck).tolist() == [1, 1, 3, 3]


def test_copying_the_others_loses_a_fair_share():
    this_round = ladder(ls.Rules.preset("perudo"), (3, 1, 2))
    copy = ls.baseline("bold", "perudo", this_round.dice)
    found = losses(this_round, copy, 18_000, names=["bold"])
    assert found.errors["bold"] == pytest.approx(math.sqrt(2 / 9 / 18_000), rel=0.1)
    assert found.mean == pytest.approx(found.fair, abs=3 * found.errors["bold"])
    assert (
        losses(this_round, copy, 100)
        == losses(this_round, copy, 100)
        != losses(this_round, copy, 100, seed=1)
    )


def test_a_solution_s_losses_match_rounds_played_by_the_referee():
    rules, dice, rng = ls.Rules.preset("perudo", sides=3), (2, 1, 1), random.Random(0)
    solution, rival = ls.solve(rules, dice, target=0.05), ls.baseline("loose", rules, dice)
    lost = 0
    for number in range(1500):
        game = ls.Round(rules, dice)
        hands = game.roll(rng)
        while not game.call:
            plays = solution.strategy if game.turn == number % 3 else rival
            mix = plays(hands[game.turn], game.history)
            game = game.play(*rng.choices(list(mix), list(mix.values())))
        lost += game.showdown(hands).loser == number % 3
    found = solution.against_panel(rounds=6000)
    assert found.shares["loose"] == pytest.approx(lost / 1500, abs=0.035)
    for bad in {"rounds": 0}, {"rounds": 1e3}, {"rounds": 10**9}, {"seed": -1}, {"seed": "x"}:
        with pytest.raises(ls.LiarsolveError):
            solution.against_panel(**bad)


def test_solve_reports_the_panel_from_three_seats(cli):
    small = "--rule", "sides=3", "--target", 0.05, "--no-cache"
    found = ls.solve(ls.Rules(sides=3), "2v1v1", target=0.05).against_panel()
    assert cli("solve", "chuiniu", "2v1v1", *small, "--json").json["panel"] == found.to_dict()
    assert f"loses {found.mean:.1%}" in cli("solve", "chuiniu", "2v1v1", *small).out
    assert "panel" not in cli("solve", "chuiniu", "2v1", *small, "--json").json
