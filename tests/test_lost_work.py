"""No slip, full disk or early stop costs a user a file or a solve."""

import errno
import os
import re
import subprocess
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path

import pytest
import typer
from forgery import Forgery

import liarsolve as ls
from liarsolve.cli import app
from liarsolve.cli.command import OUTPUTS
from liarsolve.cli.output import plain_warnings
from liarsolve.errors import LiarsolveWarning
from liarsolve.solutions import cache, run
from liarsolve.solutions.checkpoint import Checkpoint

RULES, DICE = ls.Rules.preset("chuiniu", sides=3), (2, 1)
GAME = "chuiniu", "2v1", "--rule", "sides=3"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Work in an empty folder, with a checkpoint at once."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(run, "CHECKPOINT_SECONDS", 0)
    return tmp_path


def interrupted(dice=DICE, **options):
    def interrupt(now):
        if now.iterations > 5:
            raise KeyboardInterrupt

    with pytest.raises(ls.Interrupted) as stop:
        ls.solve(RULES, dice, target=1e-9, progress=interrupt, checkpoint="a.liar", **options)
    return stop.value.solution


@pytest.mark.parametrize(
    "line",
    [
        "solve mine.toml 1v1 --out mine.toml",
        "solve ./mine.toml 1v1 --resume --out link",
        "solve chuiniu 1v1 --lock mine.toml --out mine.toml",
        "evaluate mine.toml 1v1 honest --out mine.toml",
        "evaluate chuiniu 1v1 link --out mine.toml",
        "odds mine.toml --unseen 3 --out link.csv",
        "match mine.toml 1v1 --out link.csv",
        "match mine.toml 1v1 --explorer link",
        "export link.csv --out link.csv",
        "cite link.csv --out link.csv",
        "chart mine.toml 1v1 --out link.png",
        "card mine.toml 1v1 --out link.png",
        "summary link.csv --out link.csv",
        "solve ~/mine.toml 1v1 --out sub/../mine.toml",
        "solve mine.toml 1v1 --out hard",
        "evaluate chuiniu 1v1 mine.toml:A/B --out link",
        "evaluate chuiniu 1v1 honest --against link --out ~/mine.toml",
        "exploit chuiniu 1v1 honest hard:Anna --out mine.toml",
        "exploit mine.toml 1v1 honest --chart link.png",
    ],
)
def test_no_command_writes_over_its_input(cli, folder, line, monkeypatch):
    monkeypatch.setenv("HOME", str(folder))
    (folder / "mine.toml").write_text('preset = "chuiniu"')
    (folder / "hard").hardlink_to("mine.toml")
    for name in "link", "link.csv", "link.png":
        (folder / name).symlink_to("mine.toml")
    status, _, err = cli(*line.split())
    assert status == 2 and "which is being read" in err
    assert (folder / "mine.toml").read_text() == 'preset = "chuiniu"'


def test_every_option_that_names_a_file_is_known_as_an_output_or_not():
    commands = typer.main.get_command(app).commands.values()
    paths = {p.name for c in commands for p in c.params if getattr(p, "metavar", "") == "FILE"}
    assert paths - {"file", "against", "log"} == set(OUTPUTS)


def test_two_outputs_need_two_files(cli, folder):
    (folder / "a.png").symlink_to("a.liar")
    status, _, err = cli("exploit", *GAME, "honest", "--out", "a.liar", "--chart", "a.png")
    assert status == 2 and "both land" in err


@pytest.mark.parametrize("spell", [str, Path, "./{}".format, "link-{}".format, Checkpoint])
@pytest.mark.parametrize("target", ["mine.toml", "lock.csv"])
@pytest.mark.parametrize("lock", ["lock.csv", [{"2x2": "call"}, Path("lock.csv")]])
def test_no_solve_writes_over_its_rules_or_its_lock(folder, lock, target, spell):
    ls.solve(RULES, DICE, max_iterations=1).export("lock.csv", depth=0)
    (folder / "mine.toml").write_text('preset = "chuiniu"\nsides = 3')
    (folder / f"link-{target}").symlink_to(target)
    before = (folder / target).read_bytes()
    with pytest.raises(ls.InputError, match="which is being read"):
        ls.solve("mine.toml", DICE, lock=lock, checkpoint=spell(target))
    assert (folder / target).read_bytes() == before


@pytest.mark.parametrize("name", ["chuiniu", "2v1"])
def test_a_file_may_be_named_after_its_game(cli, name):
    assert [cli("solve", *GAME, "--out", name).status for _ in range(2)] == [0, 0]


def test_an_unfinished_solve_leaves_a_better_solution_alone(cli, folder):
    better = ls.solve(RULES, DICE, target=1e-4, checkpoint="a.liar")
    with pytest.warns(LiarsolveWarning, match="holds a better solution"):
        assert interrupted().exploitability > better.exploitability
    status, _, err = cli("solve", *GAME, "--max-iterations", 2, "--out", "a.liar")
    assert status == 0 and "holds a better solution" in err and "Saved" not in err
    assert ls.load("a.liar").checksum == better.checksum and len(os.listdir()) == 1


@pytest.mark.parametrize(
    "flags", ["", "--no-cache", "--seed 1", "--rule sum_round=false", "--lock opening=honest"]
)
def test_a_finished_solve_leaves_a_better_solution_alone(cli, folder, flags):
    line = "solve", *GAME, "--out", "a.liar"
    locks = flags.split() if "lock" in flags else []
    cli(*line, "--no-cache", "--target", 0.001, *locks)
    better = (folder / "a.liar").read_bytes()
    status, out, err = cli(*line, "--target", 0.1, *flags.split())
    assert status == 0 and "target was reached" in out
    assert "holds a better solution" in err and "Saved" not in err
    assert (folder / "a.liar").read_bytes() == better and os.listdir() == ["a.liar"]


def test_a_better_solution_that_arrives_meanwhile_stays():
    better = ls.solve(RULES, DICE, target=1e-4)
    with pytest.warns(LiarsolveWarning, match="holds a better solution"):
        ls.solve(RULES, DICE, checkpoint="a.liar", progress=lambda _: better.save("a.liar"))
    assert ls.load("a.liar").checksum == better.checksum


def test_a_file_of_a_later_liarsolve_stays(folder):
    ls.solve(RULES, DICE, target=0.1, checkpoint="a.liar")
    forged = Forgery(folder / "a.liar")
    forged.header["format_version"] += 1
    later = forged.write(folder / "a.liar").read_bytes()
    with pytest.warns(LiarsolveWarning, match="a-new.liar"):
        assert ls.solve(RULES, DICE, checkpoint="a.liar").checksum == ls.load("a-new.liar").checksum
    assert (folder / "a.liar").read_bytes() == later and len(os.listdir()) == 2


def test_it_replaces_a_worse_one_and_a_finished_solve_replaces_another_round():
    ls.solve(RULES, DICE, max_iterations=1, checkpoint="a.liar")
    assert interrupted().checksum == ls.load("a.liar").checksum
    other = ls.solve(RULES, (1, 2), checkpoint="a.liar")
    assert ls.load("a.liar").checksum == other.checksum and os.listdir() == ["a.liar"]


@pytest.mark.parametrize("other", ["dice", "rules", "locked", "unknown archive"])
def test_an_unfinished_solve_goes_beside_a_different_solution(folder, other):
    ls.solve(
        RULES.replace(wild=None) if other == "rules" else RULES,
        (1, 2) if other == "dice" else DICE,
        lock={"opening": "honest"} if other == "locked" else None,
        max_iterations=1,
        checkpoint="a.liar",
    )
    if other == "unknown archive":
        zipfile.ZipFile("a.liar", "w").close()
    before = (folder / "a.liar").read_bytes()
    for spare in "a-unfinished.liar", "a-unfinished2.liar":
        with pytest.warns(LiarsolveWarning, match=spare):
            assert interrupted().checksum == ls.load(spare).checksum
    assert (folder / "a.liar").read_bytes() == before


def test_a_locked_solve_goes_on_in_its_own_file():
    options = {"lock": {"opening": "honest"}, "target": 1e-9, "checkpoint": "a.liar"}
    ls.solve(RULES, DICE, max_iterations=1, **options)
    further = ls.solve(RULES, DICE, max_iterations=15, resume="a.liar", **options)
    assert not further.converged and further.checksum == ls.load("a.liar").checksum
    assert os.listdir() == ["a.liar"]


@pytest.fixture
def full(monkeypatch, tmp_path_factory):
    """No room for a.liar, though there is elsewhere."""
    replace = os.replace

    def refuse(draft, target):
        if os.path.basename(target) == "a.liar":
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(draft, target)

    monkeypatch.setattr(os, "replace", refuse)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path_factory.mktemp("spare")))


@pytest.mark.parametrize(
    ("flags", "cached"),
    [("", True), ("--max-iterations 999", True), ("--no-cache", False), ("--lock =honest", False)],
)
def test_a_full_disk_still_gives_the_figures_and_keeps_the_round(cli, full, flags, cached):
    status, out, err = cli("solve", *GAME, "--out", "a.liar", *flags.split())
    assert status == 2 and "target was reached" in out and "Saved" not in err
    assert "a.liar: No space left" in err and err.count("The solve goes on") == 1
    assert ls.load(re.search(r"kept in .*?(\S+\.liar)", err)[1]).converged
    assert (cache.find(RULES, DICE) is not None) == cached and not os.listdir()


def test_the_library_hands_over_a_solution_that_it_cannot_save(full):
    with pytest.warns(LiarsolveWarning), pytest.raises(ls.FileError, match="No space") as error:
        ls.solve(RULES, DICE, checkpoint="a.liar")
    assert error.value.solution.converged


def test_running_out_of_memory_is_a_message(cli, monkeypatch):
    monkeypatch.setattr(run, "compile_game", lambda *_: bytes(2**62))
    status, _, err = cli("solve", *GAME)
    assert status == 2 and "memory ran out" in err and "--max-memory" in err


def test_a_damaged_cache_entry_is_reported(cli):
    cli("solve", *GAME)
    (entry,) = cache.files(cache.ROUNDS)
    entry.write_bytes(entry.read_bytes()[:200])
    assert cli("solve", *GAME).err.count(entry.name) == 1
    assert entry.name not in cli("solve", *GAME).err


def test_the_command_gives_each_warning_once_as_a_plain_line(capsys):
    with plain_warnings():
        for _ in range(2):
            warnings.simplefilter("always")
            warnings.warn("Mind the gap.", RuntimeWarning, stacklevel=1)
    assert capsys.readouterr().err == "Mind the gap.\n"


def test_a_full_disk_under_the_kernel_cache_is_named_and_stops_nothing(folder):
    (folder / "full.py").write_text(f"""
import os
from liarsolve.jit import kernel
def fsync(_):
    raise OSError({errno.ENOSPC}, "No space left on device")
os.fsync = fsync
@kernel
def double(number):
    return 2 * number
print(double(21))
""")
    done = subprocess.run(
        [sys.executable, "full.py"],
        env=os.environ | {"NUMBA_CACHE_DIR": str(folder / "kernels")},
        capture_output=True,
        text=True,
    )
    assert done.stdout == "42\n" and "No space left" in done.stderr
    assert f"cannot be kept in {folder / 'kernels'}" in done.stderr


def test_a_counter_replaces_another_but_no_solve(cli):
    solution = ls.solve(RULES, DICE, checkpoint="b.liar")
    status, _, err = cli("exploit", *GAME, "honest", "--out", "b.liar")
    assert status == 2 and "no counter" in err and ls.load("b.liar").checksum == solution.checksum
    for policy in "honest", "threshold":
        assert cli("exploit", *GAME, policy, "--out", "c.liar").status == 0
