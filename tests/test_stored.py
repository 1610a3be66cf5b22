"""Files of earlier releases, which every later one must open. Never write them again.

A new version of a format gets a new folder beside them.
"""

import json
import shutil
import warnings
from pathlib import Path

import pytest
from forgery import Forgery
from naive_solver import assert_certified

import liarsolve as ls
from liarsolve.matches import directory
from liarsolve.solutions import cache
from liarsolve.solutions.solved import profile_of
from liarsolve.solutions.storage import writing
from liarsolve.solutions.storage.old_versions import made_sound

STORED = Path(__file__).parent / "stored"
FIRST = STORED / "1"
FIGURES = json.loads((FIRST / "figures.json").read_text())
SOLUTIONS = pytest.mark.parametrize("name", FIGURES["solutions"])
LATER = {
    f"{version}/{name}": known
    for version in "23"
    for name, known in json.loads((STORED / version / "figures.json").read_text()).items()
}
TINY = ls.Rules.preset("chuiniu", sides=2), (2, 1)


def close(figures):
    return pytest.approx(figures, abs=1e-10)


def test_each_version_of_a_format_has_stored_files():
    latest = max(writing.FORMAT.version, directory.FORMAT.version)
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
        (stored,) = folder.glob(f"*-{figures.checksum[:20]}.liar")
        assert ls.load(stored).verify().values == close(figures.round_values)
        assert match.round(position).checksum == made_sound(ls.load(stored)).checksum

    for path in folder.glob("2v2-*"):
        path.unlink()
    resumed, (low, high) = solve(), match.bounds()
    assert resumed.figures("2v1") == match.figures("2v1") and resumed.converged
    assert resumed.bounds()[0] <= high and low <= resumed.bounds()[1]


def test_a_cache_entry_is_found(monkeypatch):
    monkeypatch.setenv("LIARSOLVE_CACHE", str(FIRST / "cache"))
    (entry,) = map(ls.load, cache.files(cache.ROUNDS))
    assert entry.checksum == FIGURES["cache"]
    assert cache.find(*TINY).checksum == made_sound(entry).checksum
    assert cache.find(TINY[0].replace(sum_round=False), TINY[1]).iterations == entry.iterations


SHORT = FIRST / "short"  # written on x86 without AVX-512, where a sure action was one part short


@pytest.mark.parametrize("name", ["duel", "company", "locked", "narrow"])
def test_a_short_solution_is_repaired_and_certified_again(name, tmp_path):
    with pytest.warns(ls.LiarsolveWarning, match="repaired") as said:
        solution = ls.load(SHORT / f"{name}.liar")
    stored = Forgery(SHORT / f"{name}.liar")
    assert len(said) == 1 and solution.exploitability != stored.header["exploitability"]
    assert solution.exploitability == pytest.approx(stored.header["exploitability"], abs=2e-4)
    assert_certified(solution, locked={()} if solution.locked else set())
    solution.save(tmp_path / "whole.liar")
    with warnings.catch_warnings(action="error"):
        assert ls.load(tmp_path / "whole.liar").checksum == solution.checksum
    for key, rows in Forgery(tmp_path / "whole.liar").arrays.items():
        assert abs(rows - stored.arrays[key].astype(float)).max() <= key.endswith("weights")


def test_a_short_solution_resumes_with_its_lock():
    with pytest.warns(ls.LiarsolveWarning):
        old = ls.load(SHORT / "locked.liar")
    new = ls.solve(old.rules, old.dice, target=0.002, resume=old, lock={"opening": "honest"})
    assert new.converged and new.locked


@pytest.mark.parametrize("damage", ["two parts", "a later format", "the seal"])
def test_any_other_damage_is_still_refused(damage, tmp_path):
    stored = Forgery(SHORT / "duel.liar")
    weights = stored.arrays["plan0/weights"]
    if damage == "a later format":
        stored.header |= {"format_version": 2, "fallback": None}
    else:
        weights.flat[weights.argmax()] -= 1
    with pytest.raises(ls.FileError, match=r"sum to 1|checksum"):
        ls.load(stored.write(tmp_path / "worse.liar", reseal=damage != "the seal"))


def test_a_short_cache_entry_is_repaired_and_used(cache_folder, cli, monkeypatch):
    shutil.copytree(SHORT / "cache", cache_folder, dirs_exist_ok=True)
    monkeypatch.delattr("liarsolve.solutions.cache.solve_round")
    command = "solve", "chuiniu", "2v1", "--rule", "sides=2", "--target", "0.02"
    assert cli(*command).err.count("repaired") == 1


def test_a_short_match_directory_is_not_solved_again(tmp_path, cli, monkeypatch):
    folder = shutil.copytree(SHORT / "match", tmp_path / "match")
    monkeypatch.delattr("liarsolve.matches.job.solve_round")
    command = "match", "chuiniu", "2v1", "--rule", "sides=3", "--target", "0.02", "--no-cache"
    first, second = (cli(*command, "--directory", folder) for _ in range(2))
    assert (first.status, first.err.count("repaired"), second.err.count("repaired")) == (0, 1, 0)
    low, high = ls.solve_match(
        ls.Rules.preset("chuiniu", sides=3), "2v1", target=0.02, directory=folder
    ).bounds()
    assert low <= 23 / 27 <= high < low + 0.002


def test_a_first_format_cache_entry_gets_sound_play(cache_folder):
    shutil.copytree(FIRST / "cache", cache_folder, dirs_exist_ok=True)
    (old,) = map(ls.load, cache.files(cache.ROUNDS))
    new = ls.solve(*TINY, target=old.exploitability + 1e-9, cache=True)
    assert new.iterations == old.iterations and profile_of(new).fallback
    assert cache.find(*TINY).checksum == new.checksum


@pytest.mark.parametrize("name", LATER)
def test_a_solution_of_a_later_format_plays_as_it_did(name):
    solution, known = ls.load(STORED / name), LATER[name]
    assert (solution.checksum, solution.seed) == (known["checksum"], known["seed"])
    assert solution.verify().gains == close(known["gains"])
    for hand, history, mix in known["plays"]:
        assert {a: p for a, p in solution.strategy(hand, history).to_dict().items() if p} == mix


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
