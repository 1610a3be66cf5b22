"""benchmarks/check.py agrees with honest files, and only with those."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from forgery import Forgery

import liarsolve as ls

SCRIPT = Path(__file__).parents[1] / "benchmarks" / "check.py"
measure = runpy.run_path(SCRIPT)["measure"]


def disagreements(files, games=()):
    return ["DISAGREES" in found for _, _, found in measure(files, games, rolls=50_000)]


@pytest.fixture
def solved(tmp_path):
    def solve(rules, dice):
        ls.solve(rules, dice, max_iterations=100, checkpoint=tmp_path / "round.liar")
        return tmp_path / "round.liar"

    return solve


@pytest.mark.parametrize(
    "game", ["chuiniu 3v2", "chuiniu 1v1v1", "taenkeboks 2v3", "taenkeboks 2v1v2"]
)
def test_an_honest_file_passes(solved, game):
    assert disagreements([solved(*game.split())]) == [False, False]


def test_strategy_passes():
    assert disagreements([], [(ls.Rules(sides=3), (2, 1))]) == [False]


def test_a_forged_gain_or_value_fails(solved, tmp_path):
    forgery = Forgery(solved("chuiniu", "2v1"))
    forgery.header["gains"][1] -= 1e-6
    assert disagreements([forgery.write(tmp_path / "gain.liar")]) == [True, False]
    forgery.header["values"][0] += 0.05
    assert disagreements([forgery.write(tmp_path / "value.liar")]) == [True, True]


def test_rules_that_it_does_not_know_are_refused(solved):
    with pytest.raises(ValueError, match="only the rules"):
        measure([solved("perudo", "1v1")], games=())


def test_the_command_runs_without_liarsolve(solved):
    code = (
        "import runpy, sys; sys.modules['liarsolve'] = sys.modules['numba'] = None; "
        "runpy.run_path(sys.argv.pop(1), run_name='__main__')"
    )
    args = SCRIPT, solved("taenkeboks", "1v1"), "--rolls", "10000"
    out = subprocess.check_output([sys.executable, "-c", code, *args], text=True)
    assert out.count("taenkeboks 1v1") == 2
