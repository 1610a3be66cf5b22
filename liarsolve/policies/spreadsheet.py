"""The cells of a table in CSV, however a spreadsheet or an editor has saved it."""

import csv
import io
import os
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from liarsolve.errors import FileError, InputError
from liarsolve.files import decode, explain, read_at_most
from liarsolve.game.limits import MAX_CSV_BYTES

MISSING = frozenset(("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"))
"""A cell with no value, as R, pandas, databases and spreadsheets write it."""


class Spreadsheet:
    """A CSV file whose header names `columns`. Messages call it a `kind`: "strategy table".

    Cells come in lower case, except in the `verbatim` columns.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        columns: Sequence[str],
        kind: str,
        verbatim: Sequence[str] = (),
    ) -> None:
        self._path, self._columns, self._kind, self._verbatim = path, columns, kind, verbatim
        self._data = _read(path)

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        """Each row below the header: its line, and its cells in the order of `columns`."""
        lines = io.StringIO(decode(self._data), newline=None).readlines()
        start, delimiter, names = self._find_header(lines)
        places = [(names.index(column), column in self._verbatim) for column in self._columns]
        rows = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
        try:
            for row in rows:
                line, cells = start + rows.line_num, [_tidy(cell) for cell in row]
                if any(cells[len(names) :]):
                    advice = f"Put quotes around any that holds {delimiter!r}."
                    raise self._fault(line, f"It has more cells than the header. {advice}")
                cells += [""] * (len(names) - len(cells))
                picked = [cells[at] if verbatim else cells[at].lower() for at, verbatim in places]
                if _column_name(picked[0]) != self._columns[0]:  # not the header again
                    yield line, picked
        except csv.Error as error:
            raise self._fault(start + rows.line_num, f"{error}. Check its quotes.") from None

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Blame this line for any InputError in the block."""
        try:
            yield
        except InputError as error:
            raise self._fault(line, explain(error, self._data)) from None

    def _fault(self, line: int, message: str) -> FileError:
        return FileError(f"{self._path}, line {line}: {message}")

    def _find_header(self, lines: list[str]) -> tuple[int, str, list[str]]:
        """The header's line, the delimiter and the columns' names. Titles may stand above it."""
        columns = missing = list(self._columns)
        for number, line in enumerate(lines[:100], 1):
            for delimiter in ",;\t|":
                rows = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
                names = [_column_name(_tidy(cell)) for cell in next(rows, [])]
                missing = min(missing, [name for name in columns if name not in names], key=len)
                if not missing:
                    if twice := [column for column in columns if names.count(column) > 1]:
                        raise self._fault(number, f"Two columns are called {twice[0]}.")
                    return number, delimiter, names
        raise FileError(
            f"{self._path} has no column called {missing[0]}. A {self._kind} is a CSV file whose "
            f"header names {', '.join(columns)}."
        )


def _column_name(cell: str) -> str:
    return cell.lower().rstrip("(%): ")


def _tidy(cell: str) -> str:
    # A leading apostrophe is how a spreadsheet is told to keep text as text.
    return unicodedata.normalize("NFKC", cell).strip().lstrip("'\ufeff")


def _read(path: str | os.PathLike[str]) -> bytes:
    try:
        data = read_at_most(path, MAX_CSV_BYTES)
    except (OSError, ValueError) as error:
        raise FileError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error
    if data is None:
        most = MAX_CSV_BYTES // 10**6
        raise FileError(f"{path} is over {most} MB. Leave out some rows.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise FileError(f"{path} is a workbook or an archive. Save the table as CSV.")
    return data
