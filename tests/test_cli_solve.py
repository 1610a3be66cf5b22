"""`liarsolve solve`, and the commands that read its file."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest
from forgery import Forgery

import liarsolve as ls

SMALL = "chuiniu", "2v2", "--rule", "sides=3"
# The real command, but with checkpoints at once, and Ctrl-C live even under a runner that masks it.
COMMAND = """
import signal, liarsolve.cli, liarsolve.solutions.run
signal.signal(signal.SIGINT, signal.default_int_handler)
liarsolve.solutions.run.CHECKPOINT_SECONDS = 0.2
liarsolve.cli.main()
"""


def test_solve_then_verify(cli, tmp_path):
    file = tmp_path / "round.liar"
    solved = cli("solve", *SMALL, "--target", 0.001, "--out", file)
    low, high = map(float, re.search(r"value: (\S+) to (\S+)", solved.out).groups())
    assert low <= 7 / 81 <= high and high - low < 0.00203
    low, high = map(float, re.search(r"round: (\S+) to (\S+)", solved.out).groups())
    assert low <= 44 / 81 <= high and high - low < 0.00103
    assert solved.status == 0 and "target was reached" in solved.out and "Saved" in solved.err

    assert cli("verify", file) == (0, f"{solved.out}The certificate holds.\n", "")
    loaded = ls.load(file)
    expected = {"verified": True, **loaded.to_dict(), "checksum": loaded.checksum}
    assert cli("verify", file, "--json").json == expected


def test_it_says_when_it_used_the_cache(cli):
    def says_so(*flags):
        return "round in the cache" in cli("solve", *SMALL, *flags).err

    assert not says_so("--target", 0.1)
    assert says_so("--target", 0.1) and says_so("--target", 0.001)
    assert not says_so("--no-cache") and not says_so("--quiet")


def test_a_solution_as_json_and_in_a_paper(cli, tmp_path):
    file, table = tmp_path / "round.liar", tmp_path / "table.json"
    cli("solve", *SMALL, "--out", file)
    rows = cli("export", file, "--depth", 0, "--min-reach", 0, "--out", table, "--json").json
    assert rows == json.loads(table.read_text()) and rows["depth"] == 0
    assert cli("cite", file, "--out", table).out == f"{ls.load(file).cite()}\n"
    assert json.loads(table.read_text()) == ls.value_table(ls.load(file)).to_dict()


def test_three_seats_get_no_bounds(cli):
    solve = "solve", "taenkeboks", "1v1v1", "--max-iterations", 20, "--quiet"
    result, text = cli(*solve, "--json").json, cli(*solve)
    assert (result["bounds"], len(result["gains"]), result["converged"]) == (None, 3, False)
    assert "worst seat" in text.out and "iterations ran out, short of the target" in text.out
    assert text.err == ""


@pytest.mark.parametrize(
    ("args", "fault"),
    [
        (["chuiniu", "9v9"], "too large"),
        (["chuiniu", "five"], "five"),
        ([*SMALL, "--target", "nan"], "target must be"),
        ([*SMALL, "--threads", 0], "threads must be"),
        ([*SMALL, "--max-memory", "lots"], "max_memory must be"),
        ([*SMALL, "--resume"], "not a solution file"),
    ],
)
def test_bad_input_overwrites_nothing(cli, tmp_path, args, fault):
    (tmp_path / "old").write_text("precious")
    status, out, err = cli("solve", *args, "--out", tmp_path / "old")
    assert (status, out) == (2, "") and fault in err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_the_file_is_checked_before_the_work(cli, tmp_path):
    assert "no folder" in cli("solve", "chuiniu", "5v5", "--out", tmp_path / "no" / "file").err
    assert "--out" in cli("solve", "chuiniu", "5v5", "--resume").err


def test_resume_starts_afresh_without_a_file_but_takes_no_other_round(cli, tmp_path):
    file = tmp_path / "round.liar"
    assert cli("solve", *SMALL, "--out", file, "--resume", "--json").json["converged"]
    before = file.read_bytes()
    status, _, err = cli("solve", "chuiniu", "2v2", "--out", file, "--resume")
    assert status == 2 and "Cannot resume" in err and file.read_bytes() == before


def test_verify_fails_a_forged_or_missing_file(cli, tmp_path):
    file = tmp_path / "round.liar"
    assert cli("verify", file).status == 2
    cli("solve", *SMALL, "--out", file)
    forgery = Forgery(file)
    forgery.header["values"][1] += 1e-6
    status, out, err = cli("verify", forgery.write(file), "--json")
    assert (status, out) == (2, "") and "does not hold" in err


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_stopped_command_goes_on_from_its_file(cli, tmp_path, name):
    file = tmp_path / "round.liar"
    args = ["solve", "chuiniu", "3v3", "--target", "1e-9", "--out", str(file), "--json"]
    cli(*args[:3], "--max-iterations", 1)  # warms the cache
    command = [sys.executable, "-c", COMMAND, *args]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            while process.poll() is None and not (file.exists() and ls.load(file).iterations):
                time.sleep(0.05)
            process.send_signal(getattr(signal, name))
            out, err = process.communicate(timeout=60)
        finally:
            process.kill()
    kept = ls.load(file)
    kept.verify()
    assert kept.stop_reason == "interrupted" and b"Traceback" not in err
    if name == "SIGINT":
        assert (process.returncode, json.loads(out)) == (130, kept.to_dict())
        assert b"--resume" in err

    resumed = cli(*args, "--resume", "--target", 0.9 * kept.exploitability).json
    assert resumed["converged"] and resumed["seconds"] > kept.seconds
    assert ls.load(file).to_dict() == resumed
    assert ls.load(file).trace[: len(kept.trace)] == kept.trace
