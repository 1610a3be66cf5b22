"""Showing a long job on standard error: a bar on a terminal, and now and then a line elsewhere."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias

_LOG_SECONDS = 10  # between lines, where there is no terminal to redraw
_FIRST_LINE_SECONDS = 4
_TICK_SECONDS = 0.25

Report: TypeAlias = Callable[[float, str], None]
"""Told the share of a job that is done, and what it is doing now."""


class Bar:
    """Get one from `progress_bar`."""

    def __init__(self, title: str, first_line: float) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
        from rich.table import Column

        self._console = Console(stderr=True, markup=False, highlight=False)
        self._live = self._console.is_terminal or self._console.is_jupyter
        # Rich would cut a cell with an ellipsis, which not every terminal can show.
        timer = TimeElapsedColumn(Column(no_wrap=True, overflow="crop"))
        cell = Column(no_wrap=True, overflow="crop")
        text = TextColumn("{task.description}", markup=False, table_column=cell)
        columns = BarColumn(bar_width=16), timer, text
        self.display = Progress(
            *columns, console=self._console, transient=True, disable=not self._live
        )
        self._task = self.display.add_task(_inert(title), total=None)  # pulses at first
        self._title, self._due = title, first_line

    def show(self, done: float | None, line: str, seconds: float) -> None:
        """Tell of a job that has run for `seconds`, with a share of it `done` if that is known."""
        total = None if done is None else 1
        self.display.update(self._task, total=total, completed=done, description=_inert(line))
        if not self._live and seconds >= self._due:
            self._due = seconds + _LOG_SECONDS
            self.say(f"{self._title}, {seconds:.0f} s: {line}")

    def say(self, line: str) -> None:
        self._console.print(_inert(line), soft_wrap=True)


def _inert(text: str) -> str:
    """With control characters spelt out, as a file's name may have them."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


@contextmanager
def progress_bar(title: str, *, first_line: float = _LOG_SECONDS) -> Iterator[Bar]:
    """A bar that goes when the block ends. With no terminal, it is silent for `first_line` s."""
    bar = Bar(title, first_line)
    with bar.display:
        yield bar


@contextmanager
def working(
    title: str, line: str, *, shown: bool = True, seconds: float | None = None
) -> Iterator[Report]:
    """A bar that goes on by the clock, however seldom the job reports, and even if it never does.

    Until the job reports, the bar has `line`, and fills over the job's time limit of `seconds`.
    """
    if not shown:
        yield lambda done, line: None
        return
    began, over = time.monotonic(), threading.Event()
    latest: tuple[float | None, str] = None, line

    def report(done: float, line: str) -> None:
        nonlocal latest
        latest = done, line

    def tick() -> None:
        with suppress(OSError):  # nobody is reading
            while not over.wait(_TICK_SECONDS):
                (done, doing), spent = latest, time.monotonic() - began
                if done is None and seconds:
                    done = min(spent / seconds, 0.99)
                bar.show(done, doing, spent)

    with progress_bar(title, first_line=_FIRST_LINE_SECONDS) as bar:
        clock = threading.Thread(target=tick, daemon=True)
        clock.start()
        try:
            yield report
        finally:
            over.set()
            clock.join()
