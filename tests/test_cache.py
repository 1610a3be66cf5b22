"""The user's cache of solved rounds."""

import io

import numpy as np
import pytest

import liarsolve as ls
from liarsolve.solutions import cache
from liarsolve.solutions.limits import read_limits
from liarsolve.solver.model.game import round_payoffs

RULES, DICE = ls.Rules.preset("chuiniu", sides=3), (2, 1)


@pytest.fixture
def solves(monkeypatch):
    """For each solve that the cache starts, the solution that it goes on from."""
    started, solve_round = [], cache.solve_round

    def spy(*args, **options):
        started.append(options["earlier"])
        return solve_round(*args, **options)

    monkeypatch.setattr(cache, "solve_round", spy)
    return started


def cached(target=0.02, rules=RULES, dice=DICE, **options):
    return ls.solve(rules, dice, target=target, cache=True, **options)


def test_a_round_is_reused_when_accurate_enough_and_otherwise_resumed(solves):
    rough = cached(0.2)
    again = cached(0.3)
    assert solves == [None] and again.checksum == rough.checksum and again.target == 0.3
    fine = cached(rough.exploitability / 2)
    assert solves[1].checksum == rough.checksum and fine.exploitability < rough.exploitability
    assert cached(0.2).checksum == fine.checksum and len(solves) == 2


def test_a_worse_round_never_replaces_a_better():
    fine = cached(0.005)
    cache.store(ls.solve(RULES, DICE, target=0.3))
    assert cache.find(RULES, DICE).checksum == fine.checksum
    hurried = cached(1e-12, max_iterations=1)
    assert hurried.exploitability <= fine.exploitability and not hurried.converged


def test_the_key_is_rules_dice_and_payoffs(solves):
    halved, limits = round_payoffs(RULES, DICE) / 2, read_limits(0.02)
    cached(), cached(dice=(1, 2)), cached(rules=RULES.replace(wild=None))
    assert cache.cached_round(RULES, DICE, limits, payoffs=halved).goal == "match"
    assert solves == [None] * 4
    found = cache.cached_round(RULES, DICE, limits, payoffs=np.nextafter(halved, 1))
    renamed = ls.Rules(name="dudo", sides=3)
    assert found.goal == "match" and cached(rules=renamed).rules.name == "dudo"
    assert len(solves) == 4


@pytest.mark.filterwarnings("ignore:The cached round will be solved again")
def test_a_damaged_or_misplaced_entry_is_solved_again(cli, solves):
    cached(), cached(dice=(1, 2))
    other, path = cache.files(cache.ROUNDS)
    path.write_bytes(other.read_bytes())
    assert cached().dice == DICE
    path.write_bytes(path.read_bytes()[:200])
    assert "(damaged)" in cli("cache", "list").out
    assert cached().converged and cached().converged and solves == [None] * 4


def test_an_interrupted_round_is_kept():
    def interrupt(now):
        if now.iterations > 5:
            raise KeyboardInterrupt

    with pytest.raises(ls.Interrupted) as stop:
        cached(1e-9, progress=interrupt)
    assert cache.find(RULES, DICE).checksum == stop.value.solution.checksum


def test_a_cache_that_cannot_be_written_breaks_nothing(cli, monkeypatch):
    monkeypatch.setenv("LIARSOLVE_CACHE", f"{__file__}/cache")
    assert cached().converged
    assert ls.solve_match(RULES, DICE, target=0.02, cache=True).round().converged
    assert cli("cache", "list", "--json").json["rounds"] == []
    assert cli("cache", "clear", "--json").json["deleted"] == 0


def test_a_match_and_single_rounds_share_the_cache(solves):
    alone = cached(0.01)
    match = ls.solve_match(RULES, DICE, target=0.02, cache=True)
    assert match.figures().checksum == alone.checksum
    assert cached(dice=(1, 2)).checksum == match.figures((1, 2)).checksum and solves == [None]


def test_the_commands_fill_list_and_clear_it(cli, cache_folder, tmp_path, solves):
    game = "chuiniu", "2v1", "--rule", "sides=3", "--target", 0.02
    ls.solve(RULES, DICE, target=0.02)
    cli("solve", *game, "--no-cache"), cli("match", *game, "--no-cache")
    assert not list(cache_folder.iterdir())

    assert "cache" not in cli("solve", *game).err
    assert cli("solve", *game, "--out", tmp_path / "round.liar").status == 0
    assert solves == [None] and ls.load(tmp_path / "round.liar").converged
    (entry,) = cli("cache", "list", "--json").json["rounds"]
    assert (entry["title"], entry["dice"]) == ("chuiniu (sides=3)", [2, 1])

    cli("match", *game)
    notes = cache_folder / cache.ROUNDS / "mine.liar"
    notes.touch()
    assert cli("cache", "clear", "--json").json["deleted"] == 3 + 2 * 3
    assert [path for path in cache_folder.rglob("*") if path.is_file()] == [notes]


@pytest.mark.parametrize("command", ["play", "chart"])
def test_play_and_chart_can_leave_it_out(cli, cache_folder, monkeypatch, command):
    def fills(*flags):
        monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
        assert cli(command, "chuiniu", "2v1", "--rule", "sides=2", "--json", *flags).status == 0
        return any(cache_folder.iterdir())

    assert not fills("--no-cache") and fills()
