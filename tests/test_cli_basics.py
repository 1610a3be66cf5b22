"""The help, and the commands that need no solver."""

import subprocess
import sys

import pytest

import liarsolve as ls


def test_version(cli):
    assert cli("--version").out == f"liarsolve {ls.__version__}\n"


def test_the_help_cuts_no_summary_short(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert cli() == cli("--help") == cli("-h")
    assert "odds  " in cli().out and "..." not in cli().out.partition("Commands:")[2]


def test_odds_load_no_heavy_library():
    command = ["-X", "importtime", "-m", "liarsolve", "odds", "chuiniu", "3x3", "--others", "5"]
    log = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True)
    loaded = {line.split()[-1] for line in log.stderr.splitlines()}
    assert "typer" in loaded and not loaded & {"numpy", "numba", "scipy", "matplotlib"}


def test_rules_in_words_as_json_and_as_a_file(cli, tmp_path):
    assert "dahua" in cli("rules").out
    assert "No face is wild" in cli("rules", "Snyd", "--rule", "wild=none").out
    path = tmp_path / "ours.toml"
    path.write_text(cli("rules", "perudo", "--rule", "exact=on", "--toml").out)
    expected = ls.Rules.preset("perudo", exact="regain", sides=8)
    assert cli("rules", path, "--rule", "sides=8", "--json").json == expected.to_dict()


def test_one_bid(cli):
    question = "odds", "taenkeboks", "fem treere", "--hand", "1 2 3 3", "--others", "4,4"
    assert "At least five threes (5x3): 80.49% = 5281/6561" in cli(*question).out
    answer = cli(*question, "--json").json
    assert (answer["bid"], answer["fraction"], answer["others"]) == ("5x3", "5281/6561", [4, 4])
    exactly = cli("odds", "chuiniu", "9x6", "--unseen", 25, "--exactly", "--json").json
    assert exactly["fraction"] == "133888409600/847288609443"


def test_every_bid_and_every_count(cli):
    lines = cli("odds", "taenkeboks", "--hand", "4", "--others", "1").out.splitlines()
    assert lines[1].split() == ["at", "least", "ens", "x2", "x3", "x4", "x5", "x6"]
    assert lines[3].split() == ["3", "16.67%", "0%", "0%", "16.67%", "0%", "0%"]
    rows = cli("odds", "chuiniu", "1x6", "--unseen", 2, "--distribution", "--json").json["bids"]
    assert [row["fraction"] for row in rows] == ["4/9", "4/9", "1/9"]


def test_a_chance_is_never_rounded_to_a_certainty(cli):
    assert ">99.99%" in cli("odds", "chuiniu", "1x6", "--unseen", 30).out
    assert "<0.01%" in cli("odds", "chuiniu", "30x6", "--unseen", 30).out


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("rules [/red]\x1b[2J.toml", r"[/red]\x1b[2J.toml"),
        ("rules chuiniu --rule wild", "KEY=VALUE"),
        ("rules chuiniu --rule wild=1 --rule wild=2", "twice"),
        ("rules --toml", "Name the preset"),
        ("odds chuiniu 3x7 --others 5", "no face 7"),
        ("odds chuiniu 3x3", "--others 4,4"),
        ("odds chuiniu 3x3 --others 5 --unseen 5", "either"),
        ("odds taenkeboks 3x3 --unseen 8", "List each cup"),
        ("odds chuiniu 3x3 --unseen many", "--unseen"),
        ("odds", "Try 'liarsolve odds --help'"),
        ("cache", "Try 'liarsolve cache --help'"),
        ("slove", "No such command"),
        ("export round.liar", "--out table.csv"),
        ("cite --check", "Name its file"),
        ("solve chuiniu 5v5 --out table.csv", "liarsolve export round.liar --out table.csv"),
        ("solve chuiniu 5v5 --out ~nobody-at-all/round.liar --resume", "no folder"),
        ("solve chuiniu 5v5 --out range.png", "liarsolve chart round.liar --out range.png"),
        ("odds chuiniu 3x3 --unseen -1", "unseen dice must be 0 or more"),
        ("evaluate chuiniu 5v5 honest --out counter.JSON", "saves a solution file"),
    ],
)
def test_bad_input_exits_with_2(cli, args, message):
    status, out, err = cli(*args.split())
    assert (status, out) == (2, "")
    assert message in err
