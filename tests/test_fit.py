import math
import random

import numpy as np
import pytest

import liarsolve as ls
from liarsolve.evaluation.fitting.likelihood import Likelihood
from liarsolve.game.hands import all_hands, ways
from liarsolve.game.presets import PRESETS
from liarsolve.policies.game_log import read_log
from liarsolve.policies.log_writer import LogWriter
from liarsolve.policies.outlook import outlook

RULES = ls.Rules.preset("chuiniu")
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
    assert f"{plain.style.opens:.1f}" in str(plain)


def test_two_rounds_leave_a_model_near_the_panel(tmp_path):
    told = ls.fit(RULES, write(tmp_path, CLEAN))["Bo"].at("5v5")
    assert (
        told("2 2 3 4 6", "7x5")[ls.CALL] > 0.9 and told("1 1 5 5 5", "2x5").get(ls.CALL, 0) < 0.1
    )


def test_the_likelihood_is_the_product_of_the_models_chances_summed_over_hidden_hands(tmp_path):
    parts = [part for own in read_log(write(tmp_path, CLEAN), RULES).values() for part in own]
    likelihood = Likelihood(parts, np.random.default_rng(0))
    weights = likelihood.maximise(np.ones(len(parts))) / 5
    for part, found in zip(parts, likelihood.logs(weights), strict=True):
        view, habits = outlook(part.ladder, part.seat), likelihood.habits(weights)
        by_hand = math.prod(habits.chances(view, last)[action] for last, action in part.moves)
        held = [hand == part.hand if part.hand else ways(hand) for hand in view.hands]
        assert found == pytest.approx(np.log(np.average(by_hand, weights=held)), abs=1e-4)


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


def test_a_written_log_reads_back_with_its_palifico_and_its_empty_seats(tmp_path):
    start = ls.Round("perudo", (2, 0, 1, 2), 2, palifico=True)
    path = play(tmp_path / "log.csv", start, ["timid", "", "bold", "loose"], 3)
    first = read_log(path, start.rules)["bold"]
    assert [(p.ladder.rules, p.ladder.dice, p.seat) for p in first] == [
        (start.in_force, (1, 2, 2), 0)
    ] * 3
