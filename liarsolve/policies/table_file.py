"""Reading the play that a strategy table lists, whether we exported it or someone wrote it."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from typing import NamedTuple, TypeAlias

from liarsolve.errors import FileError, InputError, quote
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import read_hand, read_history, show_history
from liarsolve.policies.answers import SLACK, Turn
from liarsolve.policies.spreadsheet import MISSING, Spreadsheet

Table: TypeAlias = dict[tuple[int, ...], dict[Hand, dict[int, float]]]
"""Probabilities by history, hand and action, with actions as their numbers."""

COLUMNS = "history", "hand", "action", "probability"
_TOTALS = "total", "totals", "sum", "grand total"
_MOST_FAULTS = 100  # a table for another round may have millions
_TWO_DECIMALS = 0.005
_MOST_COARSE_ROUNDING = 0.02
_NUMBER = re.compile(
    r"\+?((?:[0-9]{1,9}[.,]?|[0-9]{0,9}[.,][0-9]{1,40})(?:e[-+]?[0-9]{1,2})?) ?(%?)"
)
_FRACTION = re.compile("([0-9]{1,9}) ?/ ?([1-9][0-9]{0,8})")


class _Cell(NamedTuple):
    line: int
    chance: float
    rounding: float


@dataclass
class _Decision:
    """The rows of one hand at one history, the first of them on `line`."""

    turn: Turn
    line: int
    played: dict[int, _Cell] = field(default_factory=dict)
    zeros: list[_Cell] = field(default_factory=list)

    @property
    def total(self) -> float:
        return sum(cell.chance for cell in self.played.values())

    def add(self, action: str, cell: _Cell) -> None:
        if not cell.chance:  # its action need not be legal
            self.zeros.append(cell)
        elif (first := self.played.setdefault(self.turn.number(action), cell)) is not cell:
            raise InputError(f"It repeats line {first.line}. Keep one of them.")

    def rounding(self, unit: int) -> float:
        """How far rounding may have moved the sum."""
        zeros = [cell.rounding / unit for cell in self.zeros if self.total < unit]
        played = [cell.rounding / unit for cell in self.played.values()]
        # Two decimals explain any miss that they can. A bare 0 or a 0.2 is more likely meant.
        fine = sum(min(step, _TWO_DECIMALS) for step in played)
        fine += sum(step for step in zeros if step <= _TWO_DECIMALS)
        return max(min(fine, 0.5), min(sum(zeros + played), _MOST_COARSE_ROUNDING))


def read_table(path: str | os.PathLike[str], ladder: Ladder) -> Table:
    """Every decision that the file lists. An error names the line."""
    rules, dice = ladder.rules, ladder.dice

    @cache
    def turn_after(text: str) -> Turn:
        return Turn(ladder, tuple(ladder.index[bid] for bid in read_history(rules, dice, text)))

    @cache
    def hand_of(text: str, seat: int) -> Hand:
        return read_hand(rules, text, dice[seat])

    sheet = Spreadsheet(path, COLUMNS, "strategy table")
    decisions: dict[tuple[tuple[int, ...], Hand], _Decision] = {}
    above, hand_above = turn_after(""), ""  # what a merged cell would stand for
    for line, row in sheet:
        if len(sheet.faults) >= _MOST_FAULTS:
            sheet.check("There may be more. Check that the table is for these rules and dice.")
        bids, faces, action, probability = ("" if cell in MISSING else cell for cell in row)
        # A blank row, a note, an unreached hand, or a spreadsheet's total or units
        if action in ("", "-") and (probability in ("", "-") or bids in _TOTALS):
            with suppress(InputError):
                above, hand_above = turn_after(bids) if bids else above, ""
            continue
        with sheet.at(line):
            if not action and _read_chance(probability)[0]:
                raise InputError("It has a probability but no action. Name a bid or the call.")
            if not bids and above.history:
                raise InputError(
                    f"Its history is blank, which could be the opening, or "
                    f"[{show_history(above.bids)}] from above, as merged cells are saved. "
                    "Write [] for the opening, and any other history in each of its rows."
                )
            turn, cell = turn_after(bids), _Cell(line, *_read_chance(probability))
            faces = faces or (hand_above if turn.history == above.history else "")
            above, hand_above = turn, faces
            key = turn.history, hand_of(faces, turn.seat)
            decisions.setdefault(key, _Decision(turn, line)).add(action, cell)
    sheet.check()
    if not decisions:
        raise FileError(f"{path} has no rows of play under its header.")

    # Percentages may lack their sign, if all of them do.
    unit = 100 if min(decision.total for decision in decisions.values()) > 50 else 1
    table: Table = defaultdict(dict)
    for (history, hand), decision in decisions.items():
        mix = {ladder.actions[action]: c.chance / unit for action, c in decision.played.items()}
        with sheet.at(decision.line):
            table[history][hand] = decision.turn.read(hand, mix, SLACK + decision.rounding(unit))
        if len(sheet.faults) >= _MOST_FAULTS:
            break
    sheet.check()
    return dict(table)


def _read_chance(text: str) -> tuple[float, float]:
    """A probability, and how far rounding to its last digit may have moved it."""
    if match := _FRACTION.fullmatch(text):
        return int(match[1]) / int(match[2]), 0
    if match := _NUMBER.fullmatch(text):
        number = Decimal(match[1].replace(",", ".")).scaleb(-2 if match[2] else 0)
        return float(number), 0.5 * 10 ** int(number.as_tuple().exponent)
    given = quote(text) if text else "(it is missing)"
    raise InputError(f"Cannot read the probability {given}. Write 0.25, 25% or 1/4.")
