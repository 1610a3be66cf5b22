"""`liarsolve play`, with typed lines."""

import csv
import io
import re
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
