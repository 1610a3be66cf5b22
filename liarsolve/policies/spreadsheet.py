"""The cells of a strategy table in CSV, however a spreadsheet or an editor has saved it."""

import csv
import io
import os
import unicodedata
from collections.abc import Iterator, Sequence

from liarsolve.errors import FileError
from liarsolve.files import decode, read_at_most
from liarsolve.game.limits import MAX_CSV_BYTES


def records(
    path: str | os.PathLike[str], columns: Sequence[str]
) -> Iterator[tuple[int, list[str]]]:
    """Each row below the header: its line, and its cells in the order of `columns`."""
    lines = io.StringIO(_read_text(path), newline=None).readlines()
    start, delimiter, names = _find_header(path, lines, columns)
    places = [names.index(column) for column in columns]
    rows = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    try:
        for row in rows:
            line, cells = start + rows.line_num, [_tidy(cell) for cell in row]
            if any(cells[len(names) :]):
                raise FileError(
                    f"{path}, line {line}: It has more cells than the header. "
                    f"Put quotes around any that holds {delimiter!r}."
                )
            picked = [cells[place] if place < len(cells) else "" for place in places]
            if _column_name(picked[0]) != columns[0]:  # not the header again
                yield line, picked
    except csv.Error as error:
        raise FileError(
            f"{path}, line {start + rows.line_num}: {error}. Check its quotes."
        ) from None


def _find_header(
    path: object, lines: list[str], columns: Sequence[str]
) -> tuple[int, str, list[str]]:
    """The header's line, the delimiter and the columns' names. Titles may stand above it."""
    missing = list(columns)
    for number, line in enumerate(lines[:100], 1):
        for delimiter in ",;\t|":
            row = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            names = [_column_name(_tidy(cell)) for cell in row]
            missing = min(missing, [column for column in columns if column not in names], key=len)
            if not missing:
                if twice := [column for column in columns if names.count(column) > 1]:
                    raise FileError(f"{path}, line {number}: Two columns are called {twice[0]}.")
                return number, delimiter, names
    raise FileError(
        f"{path} has no column called {missing[0]}. A strategy table is a CSV file whose header "
        f"names {', '.join(columns)}."
    )


def _column_name(cell: str) -> str:
    return cell.rstrip("(%): ")


def _tidy(cell: str) -> str:
    # A leading apostrophe is how a spreadsheet is told to keep text as text.
    return unicodedata.normalize("NFKC", cell).strip().lstrip("'\ufeff").lower()


def _read_text(path: str | os.PathLike[str]) -> str:
    try:
        data = read_at_most(path, MAX_CSV_BYTES)
    except (OSError, ValueError) as error:
        raise FileError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error
    if data is None:
        most = MAX_CSV_BYTES // 10**6
        raise FileError(f"{path} is over {most} MB. Leave out its rarest histories.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise FileError(f"{path} is a workbook or an archive. Save the table as CSV.")
    return decode(data)
