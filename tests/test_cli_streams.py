"""Every command survives a narrow terminal, an old console, a closed pipe and odd text."""

import contextlib
import io
import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from interface import commands

import liarsolve as ls
from liarsolve.cli import main

# Beyond cp1252, Rich markup, an emoji code and a terminal's escape code.
ODD = "æ吹[red]:smile:\x1b[2J" if os.name == "posix" else "æ吹[red]"
SMALL = "--rule sides=3 --target 0.05"
CALLS = {
    "rules": "",
    "odds": "tænkeboks --hand 13 --others 2 --out ODD.csv",
    "solve": f"吹牛 2v1 {SMALL} --out ODD.liar",
    "verify": "ODD.liar",
    "export": "ODD.liar --depth 0 --out ODD.csv",
    "chart": "ODD.liar --kind error --out ODD.svg",
    "summary": "ODD.liar --out ODD.csv",
    "card": "ODD.liar --cells 4 --out ODD.svg",
    "advise": f"吹牛 2v1 {SMALL} --hand 3 --history 1个3",
    "play": f"吹牛 2v1 {SMALL} --seed 1",
    "match": f"吹牛 2v1 {SMALL} --recompute --out ODD.csv",
    "evaluate": "吹牛 2v1 honest --rule sides=3 --against ODD.liar",
    "exploit": "吹牛 1v1 honest --rule sides=3 --risk 0.1 --chart ODD.svg",
    "fit": "吹牛 ODD.log.csv --rule sides=3",
    "exact": "吹牛 1v1 --rule sides=3",
    "cite": "ODD.liar --out ODD.tex",
    "cache list": "",
    "cache clear": "",
}
LOG = "round,dice,player,move,hand\n1,2v1,Søren,1x2,2 3\n1,2v1,吹[red],call,3\n"
every_command = pytest.mark.parametrize("name", commands())


class Console(io.TextIOWrapper):
    """A terminal that, like a real one, raises on a character that it lacks."""

    def __init__(self, encoding="utf-8", typed=b""):
        super().__init__(io.BytesIO(typed), encoding, write_through=True)

    def isatty(self):
        return True

    @property
    def shown(self):
        return self.buffer.getvalue().decode(self.encoding)


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    path = tmp_path_factory.mktemp("solved") / "round.liar"
    ls.solve(ls.Rules.preset("chuiniu", sides=3), "2v1", target=0.05).save(path)
    return path


@pytest.fixture
def run(solved, briefly_fitted, tmp_path, monkeypatch):
    """Run a command on the given streams, and return its status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LIARSOLVE_CACHE", ODD)
    monkeypatch.setattr("liarsolve.solver.train.counter.ROUNDS", 20)
    shutil.copy(solved, f"{ODD}.liar")
    (tmp_path / f"{ODD}.log.csv").write_text(LOG, encoding="utf-8")

    def run(name, out, err, *more):
        typed = f"{ODD}\nhint\nrules\ncall\n3x3\nquit\n".encode()
        args = [*name.split(), *CALLS[name].replace("ODD", ODD).split(), *more]
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), "ascii"))
            patch.setattr(sys, "stdout", out)
            patch.setattr(sys, "stderr", err)
            main(args)
        return stop.value.code or 0

    return run


@every_command
@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_narrow_console_that_is_not_utf8(run, monkeypatch, name, encoding):
    monkeypatch.setenv("COLUMNS", "24")
    out, err = Console(encoding), Console(encoding)
    assert run(name, out, err) == 0
    assert out.shown or "Saved" in err.shown
    assert "\x1b" not in out.shown and "\x1b[2J" not in err.shown
    if name != "cite":  # which is for pasting
        assert [line for line in out.shown.splitlines() if len(line) > 24 and " " in line[2:]] == []


@pytest.mark.parametrize("name", ["odds", "advise", "match", "evaluate"])
def test_a_narrow_terminal_loses_no_figure(run, monkeypatch, name):
    def figures(columns):
        monkeypatch.setenv("COLUMNS", columns)
        run(name, out := Console(), Console())
        untimed = re.sub(r"took\s+\S+", "", out.shown)
        return re.findall(r"-?\d+\.\d+|\d+%", untimed)

    assert figures("24") == figures("200") != []


@every_command
def test_json_is_all_that_is_printed(run, name):
    out = Console("ascii")
    assert run(name, out, Console(), "--json") == 0
    assert isinstance(json.loads(out.shown), dict)


@every_command
def test_a_closed_pipe_is_quiet_and_the_file_is_written(run, name):
    reader, writer = os.pipe()
    os.close(reader)
    err = Console()
    with contextlib.suppress(BrokenPipeError), open(writer, "w") as out:
        status = run(name, out, err, "--json")
    assert status == 1 and "Error" not in err.shown
    for file in re.findall(r"--(?:out|chart) ODD(\S+)", CALLS[name]):
        assert os.path.getsize(ODD + file)


@every_command
@pytest.mark.parametrize("mistake", [f"--{ODD}", f"{ODD} {ODD} {ODD}"], ids=["flag", "arguments"])
def test_a_mistake_is_shown_as_text(run, name, mistake):
    out, err = Console(), Console()
    assert run(name, out, err, *mistake.split()) == 2
    assert out.shown == "" and "[red]" in err.shown and "\x1b" not in err.shown


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux")
@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("rules >&-", 0, ""),
        ("rules >/dev/full", 2, "Error: .*No space left on device\n"),
        ("rules nonsense 2>/dev/full", 2, ""),
        ("rules", 1, ""),
        ("--help", 1, ""),
    ],
)
def test_a_real_process_whose_output_goes_nowhere(line, status, said):
    reader, writer = os.pipe()
    os.close(reader)
    command = ["sh", "-c", f'"$0" -m liarsolve {line}', sys.executable]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert done.returncode == status and re.fullmatch(said, done.stderr)
