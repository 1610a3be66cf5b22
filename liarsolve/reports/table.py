"""The one table that odds, strategies and matches are all shown and exported through."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar, overload

from liarsolve.errors import LiarsolveError
from liarsolve.reports.formats.text import text_preview
from liarsolve.reports.formats.web import html_preview
from liarsolve.reports.formats.writers import export_table
from liarsolve.solutions.wording import show_bounds

R = TypeVar("R", bound=tuple[Any, ...])


@dataclass(frozen=True)
class Column:
    """How one field of the rows is written. A field that is None is left blank.

    No writer may be a lambda, as tables are pickled.
    """

    name: str
    show: Callable[[Any], str] = str
    """As a reader sees it."""
    plain: Callable[[Any], Any] = str
    """As JSON holds it."""
    figure: bool = False
    bracketed: bool = False
    """Whether CSV puts it in brackets, lest a spreadsheet take 1 2 3 or 1/6 for a date."""
    printed: bool = True
    """Whether a page has room for it."""


def figures(name: str, show: Callable[[Any], str] = "{:z.4f}".format) -> Column:
    """A column of numbers, which only a page rounds."""
    return Column(name, show, float, figure=True)


def bound_columns() -> tuple[Column, Column]:
    """The ends of an interval, which a page rounds outwards."""
    return figures("low", partial(_show_end, 0)), figures("high", partial(_show_end, -1))


def _show_end(end: int, bound: float) -> str:
    return show_bounds((bound, bound)).split()[end]


@dataclass(frozen=True, repr=False)
class Table(Sequence[R], Generic[R]):
    """A sequence of rows, with the notes that must travel with them."""

    title: str
    notes: tuple[str, ...]
    _columns: tuple[Column, ...]
    rows: Sequence[R]
    facts: Mapping[str, Any] = field(default_factory=dict)
    """What the notes say, for programs."""
    footnotes: bool = False
    """Whether CSV puts the notes under the rows, for people, and not in a column."""

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[R]: ...
    def __getitem__(self, index: int | slice) -> R | Sequence[R]:
        return self.rows[index]

    def __iter__(self) -> Iterator[R]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Table {self.title}: {len(self)} rows>"

    def __str__(self) -> str:
        return text_preview(self)

    def _repr_html_(self) -> str:
        return html_preview(self)

    @property
    def columns(self) -> list[str]:
        """The names of a row's fields."""
        return [column.name for column in self._columns]

    def _cells(self, writers: Sequence[Callable[[Any], Any]], blank: Any) -> Iterator[list[Any]]:
        """Each row through a writer for each column."""
        above: Sequence[Any] = [None] * len(writers)
        cells = [blank] * len(writers)
        for row in self.rows:
            # Most of a row repeats the one above, and need not be written again.
            cells = [
                cell if value is before else blank if value is None else write(value)
                for value, before, cell, write in zip(row, above, cells, writers, strict=True)
            ]
            above = row
            yield cells

    def records(self) -> Iterator[dict[str, Any]]:
        """Each row by column name, ready for JSON."""
        names, rows = self.columns, self._cells([column.plain for column in self._columns], None)
        return (dict(zip(names, row, strict=True)) for row in rows)

    def _about(self) -> dict[str, Any]:
        """Everything but the rows, ready for JSON."""
        return {"title": self.title, **self.facts, "notes": list(self.notes)}

    def to_dict(self) -> dict[str, Any]:
        """What a JSON export holds."""
        return self._about() | {"rows": list(self.records())}

    def to_pandas(self) -> Any:
        """A DataFrame with hands and bids as text, and the notes in its `attrs`."""
        try:
            import pandas
        except ImportError:
            raise LiarsolveError("to_pandas needs pandas. Run: pip install pandas") from None
        writers = [column.plain if column.figure else column.show for column in self._columns]
        frame = pandas.DataFrame(list(self._cells(writers, None)), columns=self.columns)
        frame.attrs.update(self._about())
        return frame

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write the table in the format that the path's extension names."""
        export_table(self, path)
