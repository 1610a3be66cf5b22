"""Ctrl-C at awkward moments."""

import importlib
import os
import signal
import subprocess
import sys
import time

import pytest

import liarsolve as ls
from liarsolve.interrupts import careful_interrupts, interrupts_held
from liarsolve.solutions import run

RULES = ls.Rules.preset("chuiniu", sides=3)
GAME = "chuiniu", "2v1", "--rule", "sides=3"


@pytest.fixture(autouse=True)
def _python_handles_it():
    """Some runners mask the signal."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


def press(times=1):
    for _ in range(times):
        signal.raise_signal(signal.SIGINT)


def press_before(monkeypatch, owner, name, times=1):
    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: press(times) or original(*a, **k))


def test_an_import_is_finished_first(tmp_path, monkeypatch):
    (tmp_path / "slow.py").write_text("import signal; signal.raise_signal(2); whole = True")
    monkeypatch.syspath_prepend(tmp_path)
    with careful_interrupts(), pytest.raises(KeyboardInterrupt):
        importlib.import_module("slow")
        time.sleep(30)
    assert sys.modules.pop("slow").whole


def test_a_press_that_python_would_swallow_comes_again(capfd):
    class Doomed:
        def __del__(self):
            press()

    with careful_interrupts(), pytest.raises(KeyboardInterrupt):
        Doomed()
        time.sleep(30)
    assert capfd.readouterr().err == ""


def test_the_second_press_speaks_and_the_third_does_not_wait(capfd):
    steps = []
    with pytest.raises(KeyboardInterrupt), interrupts_held():
        for _ in range(3):
            press()
            steps.append(capfd.readouterr().err)
    assert len(steps) == 2 and steps[0] == "" and "Press Ctrl-C again" in steps[1]
    assert "not yet saved is lost" in capfd.readouterr().err


def test_a_handler_of_the_programs_own_stays():
    heard = []
    signal.signal(signal.SIGINT, lambda *_: heard.append(True))
    with interrupts_held():
        press()
        assert heard
    signal.signal(signal.SIGINT, signal.default_int_handler)


def test_a_second_press_still_saves(tmp_path, monkeypatch):
    press_before(monkeypatch, run.Search, "outcome")
    with pytest.raises(ls.Interrupted) as stop:
        ls.solve(RULES, "2v1", target=1e-9, checkpoint=tmp_path / "a", progress=lambda _: press())
    assert ls.load(tmp_path / "a").checksum == stop.value.solution.checksum


def test_a_press_while_saving_waits(cli, tmp_path, monkeypatch):
    press_before(monkeypatch, os, "fsync")
    status, out, err = cli("solve", *GAME, "--no-cache", "--out", tmp_path / "a")
    assert status == 130 and "target was reached" in out and "Saved" in err
    assert ls.load(tmp_path / "a").converged


@pytest.mark.parametrize("module", ["typer", "numpy.linalg", "llvmlite.binding"])
def test_the_command_ends_quietly_whatever_it_was_importing(module):
    code = f"""
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
class Press:
    def find_spec(self, name, *_):
        if name == {module!r}:
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Press())
runpy.run_module("liarsolve", run_name="__main__")
"""
    command = [sys.executable, "-c", code, "solve", "chuiniu", "5v5", "--quiet"]
    done = subprocess.run(command, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
