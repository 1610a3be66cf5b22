"""Files of the first release, which every later one must open. Never write them again.

A new version of a format gets a new folder beside them.
"""

import json
import shutil
from pathlib import Path

import pytest

import liarsolve as ls
from liarsolve.matches import directory
from liarsolve.solutions import cache
from liarsolve.solutions.storage import file

STORED = Path(__file__).parent / "stored"
FIRST = STORED / "1"
FIGURES = json.loads((FIRST / "figures.json").read_text())
SOLUTIONS = pytest.mark.parametrize("name", FIGURES["solutions"])
TINY = ls.Rules.preset("chuiniu", sides=2), (2, 1)


def close(figures):
    return pytest.approx(figures, abs=1e-10)


def test_each_version_of_a_format_has_stored_files():
    latest = max(file.FORMAT.version, directory.FORMAT.version)
    assert all((STORED / str(version)).is_dir() for version in range(1, latest + 1))


@SOLUTIONS
def test_a_solution_opens_whole_and_verifies(name):
    solution, known = ls.load(FIRST / name), FIGURES["solutions"][name]
    assert (solution.rules.title, list(solution.dice)) == (known["title"], known["dice"])
    assert (solution.goal, solution.locked) == (known["goal"], known["locked"])
    assert solution.checksum == known["checksum"] and solution.trace
    proof = solution.verify()
    assert proof.values + proof.gains == close(known["values"] + known["gains"])
    for hand, history, mix in known["plays"]:
        assert {a: p for a, p in solution.strategy(hand, history).to_dict().items() if p} == mix


@SOLUTIONS
def test_a_solution_resumes(name):
    old = ls.load(FIRST / name)
    new = ls.solve(old.rules, old.dice, target=0.9 * old.exploitability, resume=old, threads=1)
    assert new.verify().exploitability < old.exploitability
    assert (new.goal, new.locked) == (old.goal, old.locked)


def test_a_match_directory_is_read_and_resumed(tmp_path, monkeypatch):
    folder = shutil.copytree(FIRST / "match", tmp_path / "match")

    def solve():
        return ls.solve_match(
            ls.Rules.preset("dudo", sides=2), "2v2", target=0.02, directory=folder
        )

    with monkeypatch.context() as patch:
        patch.delattr("liarsolve.matches.scheduler.work")
        match = solve()
    assert list(map(str, match.positions)) == list(FIGURES["match"])
    for position, known in FIGURES["match"].items():
        figures = match.figures(position)
        assert figures.chances + figures.gains == close(known["chances"] + known["gains"])
        assert match.round(position).verify().values == close(figures.round_values)

    for path in folder.glob("2v2-*"):
        path.unlink()
    resumed, (low, high) = solve(), match.bounds()
    assert resumed.figures("2v1") == match.figures("2v1") and resumed.converged
    assert resumed.bounds()[0] <= high and low <= resumed.bounds()[1]


def test_a_cache_entry_is_found(monkeypatch):
    monkeypatch.setenv("LIARSOLVE_CACHE", str(FIRST / "cache"))
    assert cache.find(*TINY).checksum == FIGURES["cache"]


def test_a_rules_file_reads(tmp_path):
    rules = ls.Rules.preset("perudo", exact="regain", wild=None, sides=8)
    assert ls.Round(FIRST / "rules.toml", "1v1").rules == rules
    # Its comments list every option of that release at its value, ready to be uncommented.
    lines = (FIRST / "rules.toml").read_text().splitlines()
    spelled = [line.removeprefix("# ") for line in lines if " = " in line]
    (tmp_path / "all.toml").write_text("\n".join(spelled))
    assert len(spelled) == 22 and ls.Round(tmp_path / "all.toml", "1v1").rules == rules


def test_an_exported_table_reads_back():
    measured = ls.evaluate(*TINY, FIRST / "table.csv", default="call")
    assert measured.gains == close(FIGURES["table"])
