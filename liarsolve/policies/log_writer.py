"""Adding rounds to a log of games, in the form that the file already has."""

import csv
import io
import os
import tempfile
from codecs import BOM_UTF8
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

from liarsolve.errors import FileError, warn
from liarsolve.files import check_target, inert
from liarsolve.game.hands import Hand
from liarsolve.game.limits import MAX_SPREADSHEET_ROWS
from liarsolve.game.notation import show_dice, show_hand
from liarsolve.game.round import Round
from liarsolve.policies.game_log import (
    COLUMNS,
    PALIFICO,
    UNFINISHED,
    is_under_way,
    open_log,
    read_rows,
)

_Rows = list[dict[str, object]]


class LogWriter:
    """Appends rounds to a log, which it starts if there is none. Another kind of file is refused.

    No later trouble with the file is an error. Rounds wait until it can be written, and `close`
    puts those still waiting in a file of their own.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path, self._waiting = check_target(path), list[_Rows]()
        self._continuation(self._path)

    def add(self, played: Round, hands: Sequence[Hand], names: Sequence[str]) -> None:
        """Write a round's moves. `hands` and `names` go by seat, as `played.dice` does."""
        dice = show_dice(played.cups)
        if played.palifico:
            dice += f" {PALIFICO}"
        rows: _Rows = []
        for seat, move in zip(cycle(played.seats), (*played.history, played.call or UNFINISHED)):
            hand = f"[{show_hand(played.rules, hands[seat])}]"
            rows.append({"dice": dice, "player": inert(names[seat]), "move": move, "hand": hand})
        self._waiting.append(rows)
        if (trouble := self._append(self._path)) and len(self._waiting) == 1:
            warn(f"{trouble}\nPlay on: the rounds are kept, and will be added when they can be.")

    def close(self) -> None:
        """Write the rounds that still wait: to the log, beside it, or in the temporary folder."""
        if not self._waiting or not self._append(self._path):
            return
        name = f"{self._path.stem[:40]}-{os.urandom(3).hex()}.csv"
        for spare in self._path.with_name(name), Path(tempfile.gettempdir(), name):
            if not self._append(spare):
                warn(f"{self._path} still takes no rounds, so those it lacks are in {spare}.")
                return
        warn(f"No file can be written. The rounds that {self._path} lacks:\n{self._new_log()}")

    def _append(self, path: Path) -> str | None:
        """Add the rounds that wait, or else say why not."""
        try:
            text = self._continuation(path)
            with open(path, "ab") as file:  # one write, which another match cannot split
                file.write(text.encode())
        except OSError as error:
            return f"Cannot write {path}: {error.strerror}. It may be open in Excel."
        except FileError as error:
            return str(error)
        self._waiting.clear()
        return None

    def _continuation(self, path: Path) -> str:
        """What must follow the file as it is now, since others may have added to it."""
        if not path.exists() or _is_blank(path):
            return self._new_log()
        sheet = open_log(path)
        written = list(read_rows(sheet))
        sheet.check("Nothing can be added to a log until its rows can be told apart.")
        numbers = [int(r.label) for r in written if r.label.isdecimal() and len(r.label) < 10]
        rows = self._numbered(max(numbers, default=0) + 1)
        if is_under_way(written):
            rows.insert(0, {"move": UNFINISHED})
        if len(sheet.lines) + len(rows) > MAX_SPREADSHEET_ROWS:
            raise FileError(
                f"{path} is full: Excel opens only {MAX_SPREADSHEET_ROWS:,} rows. Start another."
            )
        first, last = sheet.lines[0], sheet.lines[-1]
        newline = first[len(first.rstrip("\r\n")) :] or "\n"
        text = _csv(rows, sheet.header, sheet.delimiter, newline)
        return text if last.endswith(("\r", "\n")) else newline + text

    def _new_log(self) -> str:
        header: dict[str, object] = {column: column for column in COLUMNS}
        text = _csv([header, *self._numbered(1)], COLUMNS, ",", "\n")
        return text if text.isascii() else f"\ufeff{text}"  # which tells Excel that it is UTF-8

    def _numbered(self, first: int) -> _Rows:
        rounds = enumerate(self._waiting, first)
        return [row | {"round": number} for number, rows in rounds for row in rows]


def _is_blank(path: Path) -> bool:
    return path.stat().st_size < 100 and not path.read_bytes().removeprefix(BOM_UTF8).strip()


def _csv(rows: _Rows, header: Sequence[str], delimiter: str, newline: str) -> str:
    text = io.StringIO()
    csv.DictWriter(text, header, delimiter=delimiter, lineterminator=newline).writerows(rows)
    return text.getvalue()
