"""Reading the play that a strategy table lists, whether we exported it or someone wrote it."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cache
from typing import NamedTuple, TypeAlias

from liarsolve.errors import FileError, InputError, quote
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import read_hand, read_history
from liarsolve.policies.answers import SLACK, Turn
from liarsolve.policies.spreadsheet import records

Table: TypeAlias = dict[tuple[int, ...], dict[Hand, dict[int, float]]]
"""Probabilities by history, hand and action, with actions as their numbers."""

COLUMNS = "history", "hand", "action", "probability"
_MOST_ROUNDING = 0.02
_NUMBER = re.compile(
    r"\+?((?:[0-9]{1,9}[.,]?|[0-9]{0,9}[.,][0-9]{1,40})(?:e[-+]?[0-9]{1,2})?) ?(%?)"
)
_FRACTION = re.compile("([0-9]{1,9}) ?/ ?([1-9][0-9]{0,8})")


class _Cell(NamedTuple):
    line: int
    chance: float
    rounding: float


def read_table(path: str | os.PathLike[str], ladder: Ladder) -> Table:
    """Every decision that the file lists. An error names the line."""
    rules, dice = ladder.rules, ladder.dice

    @cache
    def turn_after(text: str) -> Turn:
        return Turn(ladder, tuple(ladder.index[bid] for bid in read_history(rules, dice, text)))

    @cache
    def hand_of(text: str, seat: int) -> Hand:
        return read_hand(rules, text, dice[seat])

    decisions: dict[tuple[tuple[int, ...], Hand], tuple[int, Turn, dict[int, _Cell]]] = {}
    for line, (bids, faces, action, probability) in records(path, COLUMNS):
        if not action and not probability:  # a blank row, a note or an unreached hand
            continue
        with _at(path, line):
            turn, cell = turn_after(bids), _Cell(line, *_read_chance(probability))
            hand = hand_of(faces, turn.seat)
            *_, cells = decisions.setdefault((turn.history, hand), (line, turn, {}))
            if cell.chance and (first := cells.setdefault(turn.number(action), cell)) is not cell:
                raise InputError(f"It repeats line {first.line}. Keep one of them.")
    if not decisions:
        raise FileError(f"{path} has no rows of play under its header.")

    # Percentages may lack their sign, if all of them do.
    totals = (sum(cell.chance for cell in cells.values()) for *_, cells in decisions.values())
    unit = 100 if min(totals) > 50 else 1
    table: Table = defaultdict(dict)
    for (history, hand), (line, turn, cells) in decisions.items():
        mix = {ladder.actions[number]: cell.chance / unit for number, cell in cells.items()}
        rounding = min(sum(cell.rounding for cell in cells.values()) / unit, _MOST_ROUNDING)
        with _at(path, line):
            table[history][hand] = turn.read(hand, mix, SLACK + rounding)
    return dict(table)


@contextmanager
def _at(path: object, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise FileError(f"{path}, line {line}: {error}") from None


def _read_chance(text: str) -> tuple[float, float]:
    """A probability, and how far rounding to its last digit may have moved it."""
    if match := _FRACTION.fullmatch(text):
        return int(match[1]) / int(match[2]), 0
    if match := _NUMBER.fullmatch(text):
        number = Decimal(match[1].replace(",", ".")).scaleb(-2 if match[2] else 0)
        return float(number), 0.5 * 10 ** int(number.as_tuple().exponent)
    raise InputError(f"Cannot read the probability {quote(text)}. Write 0.25, 25% or 1/4.")
