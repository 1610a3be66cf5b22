"""Showing a long job on standard error: a bar on a terminal, and now and then a line elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager

_LOG_SECONDS = 10  # between lines, where there is no terminal to redraw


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
        self._task = self.display.add_task(title, total=1)
        self._title, self._due = title, first_line

    def show(self, done: float, line: str, seconds: float) -> None:
        """Tell of a job that has run for `seconds`, with a share of it `done`."""
        self.display.update(self._task, completed=done, description=line)
        if not self._live and seconds >= self._due:
            self._due = seconds + _LOG_SECONDS
            self.say(f"{self._title}, {seconds:.0f} s: {line}")

    def say(self, line: str) -> None:
        self._console.print(line, soft_wrap=True)


@contextmanager
def progress_bar(title: str, *, first_line: float = _LOG_SECONDS) -> Iterator[Bar]:
    """A bar that goes when the block ends. With no terminal, it is silent for `first_line` s."""
    bar = Bar(title, first_line)
    with bar.display:
        yield bar
