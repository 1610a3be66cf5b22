"""A log of games in CSV, with a row for each move. See docs/measuring.md."""

import csv
import io
import os
from collections.abc import Sequence
from itertools import cycle

from liarsolve.errors import FileError
from liarsolve.files import atomic_write, check_target, decode, read_at_most
from liarsolve.game.hands import Hand
from liarsolve.game.limits import MAX_CSV_BYTES
from liarsolve.game.notation import show_dice, show_hand
from liarsolve.game.round import Round

COLUMNS = "round", "dice", "player", "move", "hand"
PALIFICO = "palifico"


class LogWriter:
    """Adds rounds to a log, which it starts if there is none. A file of another form is refused."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path, header = path, ",".join(COLUMNS)
        data = read_at_most(path, MAX_CSV_BYTES) if check_target(path).exists() else b""
        self._lines = decode(data or b"").splitlines() or [header]
        if data is None or self._lines[0] != header:
            raise FileError(f"{path} is not a log that begins {header}. Choose another file.")
        labels = (line.partition(",")[0] for line in self._lines)
        self._number = max((int(n) for n in labels if n.isdecimal() and len(n) < 10), default=0)

    def add(self, played: Round, hands: Sequence[Hand], names: Sequence[str]) -> None:
        """Write a round's moves. `hands` and `names` go by seat, as `played.dice` does."""
        self._number += 1
        dice = show_dice(played.cups) + f" {PALIFICO}" * played.palifico
        moves = [*played.history, *filter(None, [played.call])]
        rows = io.StringIO()
        csv.writer(rows).writerows(
            (self._number, dice, names[seat], move, f"[{show_hand(played.rules, hands[seat])}]")
            for seat, move in zip(cycle(played.seats), moves)
        )
        self._lines += rows.getvalue().splitlines()
        with atomic_write(self._path) as file:
            file.writelines(f"{line}\n" for line in self._lines)
