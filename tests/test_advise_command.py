"""`ls.advise` and `liarsolve advise`: the cache, the match, and what is printed."""

import dataclasses

import pytest

import liarsolve as ls
from liarsolve.advice import preparation
from liarsolve.game.presets import PRESETS
from liarsolve.solutions import cache

ROUGHLY = {"target": 0.05, "max_seconds": 600}


def test_a_good_enough_round_is_not_solved_again(monkeypatch):
    first = ls.advise("chuiniu", "2v2", "3 5", **ROUGHLY)
    monkeypatch.delattr(cache, "solve_round")
    assert ls.advise("chuiniu", "2v2", "3 5", **ROUGHLY) == first
    assert first.exploitability <= 0.05


def test_each_call_goes_on_from_the_cached_round(monkeypatch):
    def briefly(rules, dice, limits, **options):
        assert limits.seconds < 600 - 1, "time is kept back for the answer"
        return cache.cached_round(
            rules, dice, dataclasses.replace(limits, iterations=40), **options
        )

    monkeypatch.setattr(preparation, "cached_round", briefly)
    asked = [ls.advise("chuiniu", "2v2", "3 5", target=1e-6, max_seconds=600) for _ in range(3)]
    assert asked[0].exploitability > asked[1].exploitability > asked[2].exploitability


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize("goal", ["round", "match"])
def test_every_preset(name, goal):
    now = ls.Round(ls.Rules.preset(name, sides=3), (2, 1))
    now = now.play(now.legal[0])
    advice = ls.advise(now.rules, now, "2", goal=goal, **ROUGHLY)
    assert (advice.goal, advice.goal_met, advice.history) == (goal, True, now.history)
    assert advice.sample(0) in now.legal


def test_four_players():
    advice = ls.advise("taenkeboks", "1v1v1v1", "6", ["3 ens", "3x6"], **ROUGHLY)
    assert (advice.seat, list(advice.beliefs)) == (2, [0, 1, 3])
    assert advice.beliefs[3].expected[6] == pytest.approx(1 / 6)


def test_the_match_has_other_stakes_than_the_round():
    # The call wins the round for sure, but may take only one of the two dice.
    rules = ls.Rules.preset("dudo", sides=3)
    values = {
        goal: ls.advise(rules, "2v2", "2 2", "3x3", goal=goal, **ROUGHLY)["call"].value
        for goal in ("round", "match")
    }
    assert values["round"] == pytest.approx(1)
    assert 0 < values["match"] < 0.95


def test_a_palifico_position_is_played_by_its_rules():
    rules = ls.Rules.preset("perudo", sides=3)
    advice = ls.advise(rules, "1v2v2 palifico", "1 1", "2x3", **ROUGHLY)
    assert {row.action.face for row in advice if row.action is not ls.CALL} == {3}
    assert advice["call"].odds == ls.odds(rules.in_palifico, "2x3", "1 1", others=[1, 2])


def test_without_the_later_rounds_it_says_that_it_plays_for_the_round(monkeypatch):
    def too_slow(*_, **__):
        raise ls.LimitError

    monkeypatch.setattr(preparation, "match_payoffs", too_slow)
    advice = ls.advise("dudo", "2v1", "3 5", goal="match", **ROUGHLY)
    assert (advice.goal, advice.goal_met) == ("round", False)
    assert "plays for the round" in advice.note


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["5v5", "--hand", "1234"], "this cup holds 5"),
        (["5v5", "--hand", "12345", "--history", "3x7"], "no face 7"),
        (["5v5", "--hand", "12345", "--goal", "fun"], "'round' or 'match'"),
        (["5v5", "--hand", "12345", "--max-seconds", "nan"], "max_seconds"),
        (["9v9", "--hand", "123456123"], "too large"),
        (["5", "--hand", "12345"], "at least 2 cups"),
    ],
)
def test_bad_input_is_refused_before_solving(cli, monkeypatch, args, cause):
    monkeypatch.delattr(preparation, "cached_round")
    outcome = cli("advise", "chuiniu", *args)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err


def test_the_command_prints_what_the_library_gives(cli):
    args = "advise", "chuiniu", "2v2", "--hand", "23", "--history", "4x6", "--target", 0.05
    lines = [" ".join(line.split()) for line in cli(*args).out.splitlines()]
    assert lines[:2] == ["chuiniu 2v2, for the round", "Seat 1 holds 2 3, after 4x6."]
    assert "call 100% +1.00 0% 0%" in lines
    assert any(line.startswith("Off the equilibrium path") for line in lines)
    shown = cli(*args, "--json").json
    assert shown == ls.advise("chuiniu", "2v2", "23", "4x6", target=0.05).to_dict()
    assert shown["actions"][0]["action"] == "call"


@pytest.mark.parametrize("goal", ["round", "match"])
def test_without_the_cache_nothing_is_written(cli, cache_folder, goal):
    ask = "advise", "chuiniu", "2v1v1", "--rule", "sides=2", "--hand", "12", "--goal", goal
    assert cli(*ask, "--target", 0.1, "--no-cache", "--json").json["goal"] == goal
    assert not list(cache_folder.iterdir())
    cli(*ask, "--target", 0.1)
    assert list(cache_folder.rglob("*.liar"))


def test_a_shortlist_takes_a_number_of_rows():
    advice = ls.advise("chuiniu", "2v1", "1 2", target=0.1)
    assert len(advice.shortlist(len(advice))) == len(advice)
    with pytest.raises(ls.InputError, match="rows must be"):
        advice.shortlist("all")
