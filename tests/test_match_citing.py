"""A match's citation states its figures, and a command that gives them again."""

import re
import shlex

import pytest

import liarsolve as ls

SMALL = ls.Rules.preset("chuiniu", sides=2)


def run_cited_command(cli, match):
    return cli(*shlex.split(re.search("`liarsolve (.+)`", match.cite())[1]), "--json").json


def test_shipped_figures_are_cited_with_their_bounds(cli):
    match = ls.solve_match("chuiniu", "5v5")
    bibtex, method = match.cite().split("\n\n")
    assert bibtex.startswith("@misc{liarsolve,") and match.version in bibtex
    low, high = map(float, re.search(r"lies in ([\d.]+) to ([\d.]+)", method).groups())
    assert 0 <= match.bounds()[0] - low < 1e-5 and 0 <= high - match.bounds()[1] < 1e-5
    again = run_cited_command(cli, match)
    assert again["shipped"] and again["bounds"] == list(match.bounds())
    assert cli("match", "chuiniu", "5v5", "--cite").out.strip() == match.cite()
    found = cli("match", "chuiniu", "5v5", "--cite", "--json").json
    assert (found["bibtex"], found["method"]) == (bibtex, method) and found["command"] in method


@pytest.mark.parametrize(
    ("rules", "dice"),
    [
        (SMALL, "2v1v1"),
        (SMALL.replace(lives=2), "1v2 lives 2v1"),
        (ls.Rules.preset("perudo", sides=2), "1v2v2 palifico"),
    ],
)
def test_the_cited_command_solves_the_same_match(cli, rules, dice):
    match = ls.solve_match(rules, dice, target=0.03, threads=1)
    assert "solves the match again" in match.cite()
    assert ("another equilibrium may differ" in match.cite()) == (len(match.dice) > 2)
    again = run_cited_command(cli, match)
    assert again["target"] == 0.03 and again["chances"] == pytest.approx(match.chances(), abs=1e-9)


def test_a_missed_target_is_stated():
    match = ls.solve_match(SMALL.replace(sides=4), "2v1", target=1e-6, max_round_seconds=0.001)
    assert not match.converged and "short of the target 1e-06" in match.cite()
