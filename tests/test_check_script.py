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


@pytest.mark.parametrize(("sides", "dice"), [(3, (2, 1)), (2, (2, 1, 1))])
def test_strategy_passes(sides, dice):
    assert disagreements([], [(ls.Rules(sides=sides), dice)]) == [False]


@pytest.mark.parametrize("name", ["1/duel", "2/duel", "2/company", "3/duel", "3/company"])
def test_each_version_of_the_format_is_read(name):
    assert disagreements([Path(__file__).parent / "stored" / f"{name}.liar"]) == [False, False]


def test_an_illegal_fallback_or_a_later_format_is_refused(solved, tmp_path):
    forgery = Forgery(solved("chuiniu", "2v1"))
    forgery.arrays["fallback"][1, 3, 0] = 3
    with pytest.raises(ValueError, match="fallback makes an illegal move"):
        measure([forgery.write(tmp_path / "fallback.liar")], games=())
    forgery.header["format_version"] += 1
    with pytest.raises(ValueError, match="later version"):
        measure([forgery.write(tmp_path / "later.liar")], games=())


def test_a_forged_gain_or_value_fails(solved, tmp_path):
    forgery = Forgery(solved("chuiniu", "2v1"))
    forgery.header["gains"][1] -= 1e-6
    assert disagreements([forgery.write(tmp_path / "gain.liar")]) == [True, False]
    forgery.header["values"][0] += 0.05
    assert disagreements([forgery.write(tmp_path / "value.liar")]) == [True, True]


@pytest.mark.parametrize("rules", ["perudo", ls.Rules.preset("liarsdice", count_rises=True)])
def test_rules_that_it_does_not_know_are_refused(solved, rules):
    with pytest.raises(ValueError, match="only the rules"):
        measure([solved(rules, "1v1")], games=())


def test_the_command_runs_without_liarsolve(solved):
    code = (
        "import runpy, sys; sys.modules['liarsolve'] = sys.modules['numba'] = None; "
        "runpy.run_path(sys.argv.pop(1), run_name='__main__')"
    )
    args = SCRIPT, solved("taenkeboks", "1v1"), "--rolls", "10000"
    out = subprocess.check_output([sys.executable, "-c", code, *args], text=True)
    assert out.count("taenkeboks 1v1") == 2
