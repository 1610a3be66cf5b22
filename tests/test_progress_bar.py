"""The bar for jobs that report seldom, or never."""

import queue
import threading

import pytest

from liarsolve import progress_bar
from liarsolve.progress_bar import working


@pytest.fixture
def lines(monkeypatch):
    """What a log gets, with no pause between lines."""
    said = queue.Queue()
    monkeypatch.setattr(progress_bar.Bar, "say", lambda _, line: said.put(line))
    monkeypatch.setattr(progress_bar, "_FIRST_LINE_SECONDS", 0)
    monkeypatch.setattr(progress_bar, "_LOG_SECONDS", 0)
    monkeypatch.setattr(progress_bar, "_TICK_SECONDS", 0.001)
    return lambda: said.get(timeout=60)


def test_it_speaks_while_the_job_is_silent_and_then_repeats_its_report(lines):
    with working("Job", "starting", seconds=5) as report:
        assert lines().startswith("Job, ")
        assert lines().endswith(" s: starting")
        report(0.5, "half way")
        assert any(lines().endswith("half way") for _ in range(10_000))


def test_a_job_that_fails_stops_the_clock(lines):
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt), working("Job", "starting"):
        raise KeyboardInterrupt
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize("shown", [True, False])
def test_a_short_job_leaves_nothing_in_a_log(shown, capsys):
    with working("Job", "starting", shown=shown) as report:
        report(1, "done")
    assert capsys.readouterr() == ("", "")


def test_control_characters_are_shown_and_not_obeyed(capsys):
    with progress_bar.progress_bar("Job", first_line=0) as bar:
        bar.show(0.5, "\x1b[2J.svg", 1)
    assert capsys.readouterr().err == "Job, 1 s: \\x1b[2J.svg\n"
