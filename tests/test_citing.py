"""A citation's command gives the result again, or the citation says that it cannot."""

import dataclasses
import re
import shlex
from pathlib import Path

import pytest

import liarsolve as ls
from liarsolve.reports import citation

RULES = ls.Rules.preset("bluff", sides=4, wild=None, exact="bidder")


def cited(cli, solution, tmp_path):
    solution.save(tmp_path / "a.liar")
    return cli("cite", tmp_path / "a.liar", "--json").json


@pytest.mark.parametrize(
    "dice, limits",
    [
        ("2v2", {"target": 0.0123456789, "threads": 1}),
        ("2v2", {"target": 1e-6, "max_iterations": 37}),
        ("1v1v1", {"target": 0.03, "max_seconds": 600}),
    ],
)
def test_the_command_gives_the_same_checksum(cli, tmp_path, dice, limits):
    solution = ls.solve(RULES, dice, **limits)
    found = cited(cli, solution, tmp_path)
    assert found["reproducible"] and f"`{found['command']}` reproduces it" in solution.cite()
    assert cli(*shlex.split(found["command"])[1:], "--out", tmp_path / "b.liar").status == 0
    assert ls.load(tmp_path / "b.liar").checksum in found["method"]


@pytest.mark.parametrize("first", [{"target": 0.1}, {"max_iterations": 7}, {"max_seconds": 0.001}])
def test_a_resumed_solve_is_not_called_reproducible(cli, tmp_path, first):
    solution = ls.solve(RULES, "2v2", target=0.01, resume=ls.solve(RULES, "2v2", **first))
    found = cited(cli, solution, tmp_path)
    assert not found["reproducible"] and "resumed" in found["method"]
    again = cli(*shlex.split(found["command"])[1:], "--json").json
    assert again["exploitability"] <= 1.01 * solution.exploitability


@pytest.mark.parametrize("reason", ["time", "memory", "interrupted"])
def test_nor_is_one_that_was_cut_short(reason):
    text = dataclasses.replace(ls.solve(RULES, "1v1", target=0.1), stop_reason=reason).cite()
    assert "no command gives" in text and reason in text and "reproduces" not in text


def test_nor_is_one_that_the_cache_had_solved_further():
    tight = ls.solve(RULES, "2v2", target=0.005, cache=True)
    assert "reused" in ls.solve(tight.rules, tight.dice, target=0.1, cache=True).cite()


def test_a_check_finds_what_the_file_does_not_record(cli, tmp_path):
    solution = ls.solve(RULES, "2v2", target=0.02)
    assert "reproduces it" in solution.cite(check=True)
    other = ls.solve(RULES, "2v2", max_iterations=3)
    changed = dataclasses.replace(
        solution, _snapshots=other._snapshots, _certificate=other._certificate
    )
    changed.save(tmp_path / "a.liar")
    assert "a fresh run found others" in cli("cite", tmp_path / "a.liar", "--check").out


def test_the_citation_file_agrees_with_the_command(cli):
    text = (Path(__file__).parent.parent / "CITATION.cff").read_text(encoding="utf-8")
    fields = dict(re.findall(r'(\w+): "?(.+?)"?\n', text))
    assert (fields["title"], fields["name"]) == (citation.TITLE, citation.AUTHOR)
    assert fields["version"] == ls.__version__
    assert all(fields[key] in cli("cite").out for key in ("title", "name", "version"))
