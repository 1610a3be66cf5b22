"""The cells of a table in CSV, however a spreadsheet or an editor has saved it."""

import csv
import io
import os
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from liarsolve.errors import FileError, InputError
from liarsolve.files import decode, read_at_most
from liarsolve.game.limits import MAX_CSV_BYTES

MISSING = frozenset(("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"))
"""A cell with no value, as R, pandas, databases and spreadsheets write it."""

_UNCLOSED = 'A quote (") opens here and does not close in this row. Close it, or remove it.'


class Spreadsheet:
    """A CSV file whose header names `columns`. Messages call it a `kind`: "strategy table".

    Cells come in lower case, except in the `verbatim` columns. What is wrong with a row goes into
    `faults`, by line, so that `check` can list every bad line at once.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        columns: Sequence[str],
        kind: str,
        verbatim: Sequence[str] = (),
    ) -> None:
        self._path, self._columns, self._kind, self._verbatim = path, columns, kind, verbatim
        self.lines = io.StringIO(_read(path), newline="").readlines()
        self.faults: dict[int, str] = {}
        self._header_line, self.delimiter, self.header = self._find_header()

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        """Each row below the header: its line, and its cells in the order of `columns`."""
        width, columns = len(self.header), list(self._columns)
        places = [(self.header.index(column), column in self._verbatim) for column in columns]
        for line, row in self._rows():
            cells = [tidy_cell(cell) for cell in row]
            if any(cells[width:]):
                advice = f"Put quotes around any that holds {self.delimiter!r}."
                self.faults.setdefault(line, f"It has more cells than the header. {advice}")
            cells += [""] * (width - len(cells))
            picked = [cells[at] if verbatim else cells[at].lower() for at, verbatim in places]
            if line > self._header_line and _column_name(picked[0]) != columns[0]:  # not a header
                yield line, picked

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """End the block at an InputError, and note that as this line's fault."""
        try:
            yield
        except InputError as error:
            self.faults.setdefault(line, str(error))

    def check(self, advice: str = "") -> None:
        """Refuse the file if it has faults, with a line of the message for each."""
        if self.faults:
            lines = [self.describe(line) for line in sorted(self.faults)]
            raise FileError("\n".join([*lines, advice]).rstrip())

    def describe(self, line: int) -> str:
        """A line's fault, and where it is."""
        return f"{self._path}, line {line}: {self.faults[line]}"

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """The header and each row after it, with its first line. No quote swallows a row."""
        lines, start = [*self.lines, "\n"], self._header_line - 1  # an open quote takes that in
        while start < len(self.lines):
            rows = self._parse(lines[number] for number in range(start, len(lines)))
            first = start
            try:
                for row in rows:
                    end = first + rows.line_num
                    if end > start + 1 and not self._is_one_row(lines[start:end]):
                        break
                    if start < len(self.lines):
                        yield start + 1, row
                    start = end
                else:
                    return
            except csv.Error:  # the cell has outgrown the reader's limit
                pass
            long = len(lines[start]) > csv.field_size_limit()
            self.faults[start + 1] = "It is too long to be a row." if long else _UNCLOSED
            yield start + 1, self._split(lines[start], self.delimiter)
            start += 1

    def _is_one_row(self, lines: list[str]) -> bool:
        """Whether these lines are a row with a break in a cell, and not rows caught in a quote."""
        if sum(line.count(self.delimiter) >= len(self.header) - 1 for line in lines) > 1:
            return False  # two stray quotes can pair up
        try:
            next(self._parse(iter(lines), strict=True))
        except csv.Error:
            return False
        return True

    def _parse(self, lines: Iterator[str], *, strict: bool = False) -> Any:
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=strict)

    @staticmethod
    def _split(line: str, delimiter: str) -> list[str]:
        return next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])

    def _find_header(self) -> tuple[int, str, list[str]]:
        """The header's line, the delimiter and the columns' names. Titles may stand above it."""
        columns = missing = list(self._columns)
        for number, line in enumerate(self.lines[:100], 1):
            for delimiter in ",;\t|":
                names = [_column_name(tidy_cell(cell)) for cell in self._split(line, delimiter)]
                missing = min(missing, [name for name in columns if name not in names], key=len)
                if not missing:
                    if twice := [column for column in columns if names.count(column) > 1]:
                        self.faults[number] = f"Two columns are called {twice[0]}."
                    self.check()
                    return number, delimiter, names
        raise FileError(
            f"{self._path} has no column called {missing[0]}, so it is not a {self._kind}. That "
            f"is a CSV file, saved as UTF-8, whose header names {', '.join(columns)}."
        )


def tidy_cell(cell: str) -> str:
    """A cell without its padding, full-width forms, or the apostrophe that keeps text as text."""
    return unicodedata.normalize("NFKC", cell).strip().lstrip("'\ufeff")


def _column_name(cell: str) -> str:
    return cell.lower().rstrip("(%): ")


def _read(path: str | os.PathLike[str]) -> str:
    try:
        data = read_at_most(path, MAX_CSV_BYTES)
    except (OSError, ValueError) as error:
        raise FileError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error
    if data is None:
        most = MAX_CSV_BYTES // 10**6
        raise FileError(f"{path} is over {most} MB. Leave out some rows.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise FileError(f"{path} is a workbook or an archive. Save the table as CSV.")
    try:
        return decode(data)
    except InputError as error:
        raise FileError(f"{path}: {error}") from None
