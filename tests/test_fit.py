import math
import random
import re

import numpy as np
import pytest

import liarsolve as ls
from liarsolve.evaluation.as_policy import look_up
from liarsolve.evaluation.fitting.likelihood import Likelihood
from liarsolve.evaluation.fitting.logit import CUES, Logit, split
from liarsolve.game.hands import all_hands, ways
from liarsolve.game.ladder import ladder
from liarsolve.game.presets import PRESETS
from liarsolve.policies.cup_odds import cup_odds
from liarsolve.policies.game_log import read_log
from liarsolve.policies.log_writer import LogWriter

RULES = ls.Rules.preset("chuiniu")
WITH_EXACT = RULES.replace(exact="regain")
HEADER = "round,dice,player,move,hand\n"
CLEAN = "1,2v1,Anna,1x3,1 3\n1,,Bo,2x5,\n1,,Anna,call,\n2,2v2,Bo,2x6,6 6\n2,,Anna,call,4 5\n"


def play(path, start, players, rounds):
    rng, log = random.Random(0), LogWriter(path)
    for _ in range(rounds):
        game, hands = start, start.roll(rng)
        while not game.call:
            policy = ls.baseline(players[game.turn], game.in_force, game.cups)
            mix = policy(hands[game.turn], game.history)
            game = game.play(*rng.choices(list(mix), list(mix.values())))
        log.add(game, hands, players)
    return path


def write(tmp_path, rows):
    (path := tmp_path / "games.csv").write_text(HEADER + rows, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    path = tmp_path_factory.mktemp("logs") / "games.csv"
    for opener in 0, 1:
        play(path, ls.Round(RULES, "3v3", opener), ["threshold", "erratic"], 40)
    return path


@pytest.fixture(scope="module")
def players(log):
    return ls.fit(RULES, log)


def test_a_model_learns_its_player_and_plays_at_another_table(players):
    model, truth = players["threshold"].at("4v3"), ls.baseline("threshold", RULES, "4v3")
    rolls = np.array([ways(hand) for hand in all_hands(6, 4)]) / 6**4
    for last in -1, 3, 8, 13, 20, 27:
        assert (model.chances(0, last) * truth.chances(0, last)).sum(axis=0) @ rolls > 0.7


def test_the_description_and_the_prediction_tell_players_apart(players):
    plain, wild = players["threshold"], players["erratic"]
    assert plain.rounds == 80 and plain.style.dice == (3, 3)
    assert plain.style.opens < 1.2 < 1.6 < wild.style.opens
    assert plain.style.bluff_rate < wild.style.bluff_rate
    assert 0.3 < plain.style.calls_below < 0.7
    assert plain.prediction.model > 0.8 > 0.5 > wild.prediction.model > wild.prediction.panel
    assert "mean count of 1.0 to 1." in str(plain) and "against the odds" in str(plain)


def test_two_rounds_leave_a_model_near_the_panel(tmp_path):
    told = ls.fit(RULES, write(tmp_path, CLEAN))["Bo"].at("5v5")
    assert (
        told("2 2 3 4 6", "7x5")[ls.CALL] > 0.9 and told("1 1 5 5 5", "2x5").get(ls.CALL, 0) < 0.1
    )


def test_two_rounds_get_no_figures(tmp_path):
    model = ls.fit(RULES, write(tmp_path, CLEAN))["Bo"]
    assert str(model) == "Bo, from 2 rounds. It takes 20 to describe a player."
    style = model.to_dict()["style"]
    assert style["calls_below_range"] == style["bluff_rate_range"] == [0, 1]
    assert style["opens_range"] == [1, 3]


def test_ranges_hold_the_truth_and_narrow_with_more_rounds(players, log, tmp_path):
    rows = log.read_text().splitlines(keepends=True)[1:]
    few = ls.fit(RULES, write(tmp_path, "".join(r for r in rows if int(r.split(",")[0]) <= 20)))
    # The opening count is the one figure whose truth is a plain sum.
    view, chances = cup_odds(ladder(RULES, (3, 3)), 0), ls.baseline("erratic", RULES, "3v3").chances
    true = np.average(view.counts @ chances(0, -1)[:-1], weights=[*map(ways, view.hands)])
    (low, high), (wide_low, wide_high) = (m["erratic"].style.opens_range for m in (players, few))
    assert low < true < high and wide_low < true < wide_high
    assert high - low < 0.5 < (wide_high - wide_low) / 1.5


def test_no_bluff_rate_is_told_from_hidden_hands(log, tmp_path):
    (hidden := tmp_path / "hidden.csv").write_text(re.sub(r"\[.*\]", "", log.read_text()))
    model = ls.fit(RULES, hidden)["threshold"]
    assert model.style.bluff_rate_range == (0, 1) and "It takes 20 shown hands" in str(model)
    low, high = model.style.calls_below_range
    assert 0.2 < low < high < 0.7


@pytest.fixture
def mixed(tmp_path):
    """Parts with shown and hidden hands and repeated spots, their likelihood, and some weights."""
    log = read_log(write(tmp_path, CLEAN * 2 + "3,2v1,Bo,1x3,\n3,,Anna,exact,\n"), WITH_EXACT)
    parts, rng = [part for own in log.values() for part in own], np.random.default_rng(0)
    return parts, Likelihood(parts, rng), rng.normal(0, 0.3, sum(CUES.values()))


def test_the_likelihood_is_the_product_of_the_models_chances_summed_over_hidden_hands(mixed):
    parts, likelihood, weights = mixed
    for part, found in zip(parts, likelihood.logs(weights), strict=True):
        view, logit = cup_odds(part.ladder, part.seat), Logit(split(weights))
        by_hand = math.prod(logit.chances(view, last)[action] for last, action in part.moves)
        held = [hand == part.hand if part.hand else ways(hand) for hand in view.hands]
        assert found == pytest.approx(np.log(np.average(by_hand, weights=held)), abs=1e-4)


def test_slopes_and_information_are_the_likelihoods_derivatives(mixed):
    parts, likelihood, weights = mixed
    counts, steps = np.linspace(0, 2, len(parts)), 0.003 * np.eye(len(weights))

    def derivative(function):
        return np.array([function(weights + h) - function(weights - h) for h in steps]) / 0.006

    def slope(at):
        return likelihood.log_and_slope(at, counts)[1]

    assert pytest.approx(derivative(likelihood.logs), abs=0.01) == likelihood.scores(weights).T
    assert slope(weights) == pytest.approx(counts @ likelihood.scores(weights), abs=1e-4)
    assert likelihood.information(weights, counts) == pytest.approx(-derivative(slope), abs=0.03)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_model_is_a_policy_under_any_rules(players, preset):
    rules = ls.Rules.preset(preset, sides=2, **{"exact": "regain"} if preset == "perudo" else {})
    against = ls.solve(rules, "1v1", max_iterations=5, threads=1)
    model = players["erratic"]
    checked = model.at("1v1", rules).__call__  # whose every answer is checked
    found = [ls.evaluate(rules, "1v1", policy, against=against) for policy in (model, checked)]
    assert found[0].gains == pytest.approx(found[1].gains) and not found[0].is_lower_bound


def test_the_commands(cli, tmp_path):
    path = write(tmp_path, CLEAN)
    assert cli("fit", "chuiniu", path, "--json").json["Anna"]["moves"] == 3
    assert cli("evaluate", "chuiniu", "1v1", f"{path}:anna", "--json").json["exploitability"] > 0
    assert "Did you mean Anna" in cli("evaluate", "chuiniu", "1v1", f"{path}:Ana").err


def test_bad_rounds_are_refused_or_named_and_left_out(cli, tmp_path):
    path = write(tmp_path, CLEAN + "3,2v2,Anna,99x5,\n3,,Bo,call,\n")
    assert cli("fit", "chuiniu", path).status == 2
    outcome = cli("fit", "chuiniu", path, "--skip-bad", "--json")
    assert outcome.json["Anna"]["rounds"] == 2 and "Left out: round '3'" in outcome.err


@pytest.mark.parametrize(("written", "typed"), [("A/B", "a/b"), ("Ａｎｎａ", "Ａｎｎａ")])
def test_any_name_can_be_asked_for(tmp_path, written, typed):
    path = write(tmp_path, CLEAN.replace("Anna", written))
    assert look_up(RULES, f"{path}:{typed}").moves == 3


def test_a_written_log_reads_back_with_its_palifico_and_its_empty_seats(tmp_path):
    start = ls.Round("perudo", (2, 0, 1, 2), 2, palifico=True)
    path = play(tmp_path / "log.csv", start, ["timid", "", "bold", "loose"], 3)
    first = read_log(path, start.rules)["bold"]
    assert [(p.ladder.rules, p.ladder.dice, p.seat) for p in first] == [
        (start.in_force, (1, 2, 2), 0)
    ] * 3
