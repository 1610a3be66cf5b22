"""`liarsolve play`, with typed lines."""

import csv
import io
import re
from dataclasses import replace
from itertools import cycle

import pytest

import liarsolve as ls
from liarsolve.advice.sparring import Sparring
from liarsolve.game.presets import PRESETS
from liarsolve.policies.panel import PANEL
from liarsolve.solutions.limits import read_limits

SMALL = "--rule", "sides=3", "--target", 0.05, "--max-seconds", 600


@pytest.fixture
def play(cli, monkeypatch):
    def run(typed, *args):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return cli("play", *args, *SMALL)

    return run


def calling(*openings):
    """Call whenever possible, or else open with one of these."""
    return "".join(f"call\n{bid}\n" for bid, _ in zip(cycle(openings), range(60)))


@pytest.mark.parametrize("name", PRESETS)
def test_a_whole_match_in_every_preset(play, name):
    outcome = play(calling("2x2", "sum 3", "3x2"), name, "2v1", "--seed", 1)
    assert outcome.status == 0
    assert re.search("You (win|lose) the match.\n\nWhat your moves cost", outcome.out)


@pytest.mark.parametrize("name", ["taenkeboks", "chuiniu"])
@pytest.mark.parametrize("seed", range(3))
def test_the_last_die_decides_as_the_rules_say(play, name, seed):
    out = play(calling("2x2", "sum 3"), name, "1v1v1", "--seed", seed).out
    emptied = bool(re.search("You are (safe|out)", out))
    assert "You left" not in out
    assert ("You win the match" in out) == (emptied == (name == "taenkeboks"))


def test_a_seed_rolls_the_same_dice_however_the_bidding_goes():
    def second_round(seed, bids):
        table = Sparring(ls.Round("chuiniu", (2, 2), history=bids), seed, read_limits(0.5))
        table.deal()
        first = table.hands
        table.reply()
        table.round = ls.Round("chuiniu", (2, 2))
        table.deal()
        return first, table.hands

    assert second_round(1, "") == second_round(1, "1x2, 2x2") != second_round(2, "")
    assert len(set(second_round(1, ""))) == 2


def test_a_match_prints_the_seed_that_replays_it(play):
    out = play("", "chuiniu", "2v2").out
    again = play("", "chuiniu", "2v2", "--seed", re.search(r"seed (\d+)", out)[1]).out
    assert again == out and "Your hand" in out


def test_slips_cost_nothing_and_leaving_still_reviews(play):
    typed = "\nthree\n3x9\n99x2\nexact\nhint\nrules\n\x1b[2J\n4x3\nquit\n"
    outcome = play(typed, "chuiniu", "2v2", "--seed", 1, "--json")
    assert [move["played"]["action"] for move in outcome.json["moves"]] == ["4x3"]
    assert outcome.json["won"] is None
    for said in "lowest bid", "Cannot read", "no face 9", "highest count", "frequency", "You left":
        assert said in outcome.err
    assert "\x1b" not in outcome.err


def test_ctrl_c_reviews_the_moves_so_far(cli, monkeypatch):
    lines = ["4x3"]

    def typing(_):
        if not lines:
            raise KeyboardInterrupt
        return lines.pop()

    monkeypatch.setattr("builtins.input", typing)
    outcome = cli("play", "chuiniu", "2v2", "--seed", 1, *SMALL)
    assert outcome.status == 130
    assert "What your moves cost" in outcome.out


def test_calling_what_ones_own_hand_shows_costs_the_difference():
    table = Sparring(ls.Round("chuiniu", (2, 2), opener=1, history="1x6"), 0, read_limits(0.05))
    table.deal()
    table.hands = (6, 6), (2, 3)
    table.play("liar")
    [move] = table.moves
    assert move.advice["call"].value == pytest.approx(-1)
    assert move.cost == pytest.approx(1 + move.advice.best.value) and move.cost > 1
    assert table.lift().loser == 0 and table.round.dice == (1, 2)


@pytest.mark.parametrize(
    ("name", "dice", "history"),
    [
        ("taenkeboks", (1, 2, 1), "2x2"),
        ("taenkeboks", (1, 1, 1, 1), "2x2, 2x3"),
        ("liarsdice", (2, 2), ""),
        ("liarsdice", (2, 1), "1x1"),
    ],
)
def test_the_hint_is_what_advise_says_and_following_it_costs_nothing(
    name, dice, history, monkeypatch
):
    monkeypatch.setattr("liarsolve.advice.adviser.THINKING", 60)
    rules = ls.Rules.preset(name, sides=3)
    opener = -len(history.split(",")) % len(dice) if history else 0
    start = ls.Round(rules, dice, opener, history=history)
    table = Sparring(start, 0, read_limits(0.05, 600))
    table.deal()
    hint = table.advice()
    asked = ls.advise(rules, start, table.hands[0], goal="match", target=0.05, max_seconds=600)
    assert hint.to_dict() == asked.to_dict()
    for row in hint:
        table.round = start
        table.play(row.action)
        cost = table.moves[-1].cost
        assert cost == (0 if row.frequency >= 0.005 else max(hint.best.value - row.value, 0))
    assert hint.best.frequency >= 0.005


def test_a_move_that_the_hint_passes_over_is_not_what_the_review_measures_by():
    advice = ls.advise("liarsdice", "2v2", "2 3", "2x5", against="timid", max_seconds=600)
    top, other = advice[:2]
    rows = replace(top, frequency=1, value=-0.69), replace(other, frequency=0, value=-0.36)
    advice = replace(advice, choices=rows, source="people")
    assert advice.best == rows[0] and advice.cost(top.action) == advice.cost(other.action) == 0
    assert f"The value of {other.action} is higher" in advice.note


def test_the_solver_stands_in_where_a_rival_has_no_play(play, tmp_path):
    ls.solve(ls.Rules(sides=3), "2v2", target=0.05).save(tmp_path / "round.liar")
    (tmp_path / "bots.py").write_text("def reckless(hand, bids): return '9x3'")
    for rival, why in ("round.liar", "no play for"), ("bots.py:reckless", "highest count"):
        out = play(
            calling("2x2", "sum 3"), "chuiniu", "2v2", "--against", tmp_path / rival, "--seed", 1
        ).out
        assert re.search(f"The solver plays this round for .*{why}", out)
        assert re.search("You (win|lose) the match", out)


def test_a_model_is_not_logged_as_its_player(play, tmp_path):
    log = tmp_path / "games.csv"
    log.write_text("round,dice,player,move,hand\n1,1v1,Bo,sum 3,2\n1,,Anna,call,3\n")
    play(calling("sum 3"), "chuiniu", "1v1", "--against", f"{log}:anna", "--log", log)
    players = [row["player"] for row in csv.DictReader(log.read_text().splitlines())]
    assert set(players[2:]) == {"You", "Model of anna"}


def test_a_log_that_cannot_be_written_does_not_cost_the_match(cli, monkeypatch, tmp_path):
    log, lines = tmp_path / "games.csv", iter(calling("2x2", "sum 3").split("\n"))

    def typing(_):
        log.mkdir(exist_ok=True)  # which no one can open, as when Excel holds a file
        return next(lines)

    monkeypatch.setattr("builtins.input", typing)
    outcome = cli("play", "chuiniu", "2v2", "--seed", 1, "--log", log, *SMALL)
    assert outcome.status == 0 and re.search("You (win|lose) the match", outcome.out)
    [spare] = tmp_path.glob("games-*.csv")
    rounds = {row["round"] for row in csv.DictReader(spare.read_text().splitlines())}
    assert str(spare) in outcome.err and len(rounds) == outcome.out.count("Your hand")


def test_model_players_take_the_seats_named(play):
    out = play("", "chuiniu", "2v2v1", "--against", "Timid, solver", "--seed", 1, "--no-cache").out
    assert "You 2, Timid 2, Solver 1" in out
    mixed = play("", "chuiniu", "1v1v1", "--against", "panel", "--json").json["against"]
    assert len(set(mixed) & set(PANEL)) == 2


def test_each_rival_plays_its_own_way():
    start = ls.Round(ls.Rules(sides=3), (2, 2, 1), opener=1)
    table = Sparring(start, 0, read_limits(0.1), ["timid", "threshold"], cache=False)
    table.deal()
    table.hands = (2, 2), (3, 3), (3,)
    assert [str(table.reply()), str(table.reply())] == ["2x3", "3x3"]


def test_the_log_holds_every_finished_round(play, tmp_path):
    log, moves = tmp_path / "games.csv", []
    for seed in 1, 2:
        args = "chuiniu", "2v1v1", "--against", "bold", "--seed", seed, "--log", log
        out = play(calling("2x2", "sum 4"), *args).out
        moves += re.findall(r"^(You|Bold [AB]) (?:bids? .*\((.*)\)|calls?)\.$", out, re.MULTILINE)
    rows = list(csv.DictReader(log.read_text().splitlines()))
    assert moves and [(r["player"], r["move"]) for r in rows] == [
        (n, m or "call") for n, m in moves
    ]


@pytest.mark.parametrize(
    "args",
    [
        ["9v9"],
        ["2v2", "--players", 3],
        ["--players", 1],
        ["2v0"],
        ["--against", "timmid"],
        ["--against", "timid,bold"],
        ["--against", ""],
        ["--log", "no/such/folder.csv"],
    ],
)
def test_a_table_that_cannot_be_played(cli, args):
    outcome = cli("play", "chuiniu", *args)
    assert (outcome.status, outcome.out) == (2, "")
