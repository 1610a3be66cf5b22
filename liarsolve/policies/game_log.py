"""Reading a log of games in CSV, with a row for each move. See docs/fitting.md."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise, zip_longest
from typing import NamedTuple

from liarsolve.errors import FileError, InputError, LimitError, quote, suggest, warn
from liarsolve.game import Rules
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.game.limits import MAX_BIDS, MAX_HANDS
from liarsolve.game.notation import read_action, read_dice, read_hand, show_dice
from liarsolve.game.phrases import is_call
from liarsolve.game.round import Round
from liarsolve.game.solvable import count_hands
from liarsolve.policies.cup_odds import OPENING
from liarsolve.policies.spreadsheet import MISSING, Spreadsheet, tidy_cell

COLUMNS = "round", "dice", "player", "move", "hand"
PALIFICO = "palifico"
UNFINISHED = "unfinished"
"""In place of a move, it ends a round that has no call."""

_UNSEEN = MISSING | {"?", "-", "[]"}


class Part(NamedTuple):
    """What one player did in one round."""

    ladder: Ladder
    seat: int
    hand: Hand | None
    moves: list[tuple[int, int]]  # the last bid's number, or OPENING, and the action's


class Row(NamedTuple):
    """A row's line and its cells, each empty if it has no value."""

    line: int
    label: str
    dice: str
    player: str
    move: str
    hand: str

    @property
    def ends_round(self) -> bool:
        return self.move == UNFINISHED or is_call(self.move)


@dataclass
class _Written:
    """The rows of one round, before the referee has seen them."""

    rows: list[Row] = field(default_factory=list)
    label: str = ""
    ended: bool = False
    faults: dict[int, str] = field(default_factory=dict)  # in where it begins or ends

    def add(self, row: Row) -> None:
        self.rows.append(row)
        self.label = self.label or row.label
        self.ended = self.ended or row.ends_round

    def __str__(self) -> str:
        if self.label:
            return f"round {quote(self.label)}"
        return f"the round that begins on line {self.rows[0].line}"

    def ends_before(self, row: Row) -> bool:
        """Whether the row begins the next round, as far as its own cells show."""
        if row.label and row.label != self.label:
            return self.ended or bool(self.label)
        if not self.ended or row.move == UNFINISHED:
            return False
        if row.label:  # two matches that share a log may take the same number
            return bool(row.dice and row.move) and not row.ends_round
        if row.move or not row.player:
            return True
        first, *rest = self.rows
        return bool(row.dice) and not (row.dice == first.dice and any(r.dice for r in rest))


class _Referee:
    """A round, as far as its rows have been played."""

    def __init__(self, rules: Rules, dice: str) -> None:
        if not dice:
            raise InputError("A round's first row needs its dice, opener first: 5v5v4.")
        self.round = self.start = _read_start(rules, dice)
        self.names: list[str] = []
        self.hands: dict[str, Hand] = {}
        self._given_up = False

    def enter(self, row: Row) -> None:
        if row.dice and _read_start(self.start.rules, row.dice) != self.start:
            raise InputError(
                f"The dice were {show_dice(self.start.dice)} earlier in this round. Give every "
                "row the same, opener first, or leave them blank."
            )
        if row.move == UNFINISHED:
            self._given_up = True
        elif row.move:
            self._move(row.player, row.move)
        if row.hand:
            self._show(row.player, row.hand)

    def parts(self) -> Iterator[tuple[str, Part]]:
        played = self.round
        bids = ladder(played.in_force, played.cups)
        said = [bids.index[move] for move in (*played.history, played.call) if move]
        moves = list(pairwise([OPENING, *said]))
        for seat, name in enumerate(self.names):
            yield name, Part(bids, seat, self.hands.get(name), moves[seat :: len(played.cups)])

    def _move(self, name: str, move: str) -> None:
        if self.round.call or self._given_up:
            end = "has been called" if self.round.call else "was left unfinished"
            raise InputError(f"The round {end}. Give the next one a number of its own.")
        seat = self.round.turn
        if seat == len(self.names):
            if name in self.names:
                raise InputError(
                    f"{quote(name)} comes again, but with dice {show_dice(self.start.dice)} it is "
                    "the turn of a player who has not spoken. Check the dice and the rows' order."
                )
            self.names.append(name)
            if name in self.hands:  # shown before their seat was known
                read_hand(self.start.rules, self.hands[name], self.start.dice[seat])
        if name != self.names[seat]:
            raise InputError(f"It is the turn of {quote(self.names[seat])}, not {quote(name)}.")
        self.round = self.round.play(move)

    def _show(self, name: str, hand: str) -> None:
        if name not in self.names and len(self.names) == len(self.start.dice):
            raise InputError(f"{quote(name)} is not in this round. {suggest(name, self.names)}")
        cup = self.start.dice[self.names.index(name)] if name in self.names else None
        shown = read_hand(self.start.rules, hand, cup)
        if self.hands.setdefault(name, shown) != shown:
            raise InputError(f"{quote(name)} had another hand earlier in this round.")


def read_log(
    path: str | os.PathLike[str], rules: Rules, *, skip_bad: bool = False
) -> dict[str, list[Part]]:
    """Each player's rounds. An error lists every bad line.

    With `skip_bad`, a warning does, and their rounds are left out.
    """
    sheet = open_log(path)
    players = defaultdict(list)
    bad, between = [], dict[int, str]()
    for written in _rounds(read_rows(sheet)):
        if referee := _play(sheet, rules, written):
            for name, part in referee.parts():
                players[name].append(part)
        else:
            bad.append(str(written))
        between |= written.faults
    sheet.faults = between | sheet.faults
    if not players:
        sheet.check()
        raise FileError(f"{path} has no moves under its header.")
    if not skip_bad:
        sheet.check("Mend these lines, or leave their rounds out: fit's --skip-bad, skip_bad=True.")
    if sheet.faults:
        faults = [sheet.describe(line) for line in sorted(sheet.faults)]
        warn("\n".join([*faults, f"Left out: {', '.join(bad)}."]))
    return dict(players)


def open_log(path: str | os.PathLike[str]) -> Spreadsheet:
    return Spreadsheet(path, COLUMNS, "log", verbatim=["player"])


def read_rows(sheet: Spreadsheet) -> Iterator[Row]:
    """The rows that tell of play, or have a fault, with each name as it was first spelt."""
    spellings: dict[str, str] = {}
    for line, (label, dice, player, move, hand) in sheet:
        label, dice, move = ("" if cell in MISSING else cell for cell in (label, dice, move))
        if hand in _UNSEEN:
            hand = ""
        if dice or move or hand or line in sheet.faults:
            name = spellings.setdefault(name_key(player), " ".join(player.split()))
            yield Row(line, label, dice, name, move, hand)


def is_under_way(rows: Iterable[Row]) -> bool:
    """Whether the last round of these rows has yet to end."""
    rounds = _rounds(rows)
    return bool(rounds) and not rounds[-1].ended


def name_key(name: str) -> str:
    """What all the spellings of a player's name share."""
    return " ".join(tidy_cell(name).split()).casefold()


def _rounds(rows: Iterable[Row]) -> list[_Written]:
    rounds: list[_Written] = []
    for row in rows:
        if not rounds:
            rounds.append(_Written())
        elif rounds[-1].ends_before(row):
            rounds.append(_Written())
            _check_ending(rounds, row)
        rounds[-1].add(row)
    _place_loose_hands(rounds)
    return rounds


def _check_ending(rounds: Sequence[_Written], row: Row) -> None:
    """`row` begins the last of these rounds, so the one before should have had its call."""
    before = rounds[-2]
    if before.ended:
        return
    before.faults[row.line] = (
        f"Round {quote(row.label)} begins, but round {quote(before.label)} has no call. Add the "
        f"call or a row with the move {UNFINISHED}, or correct the number."
    )
    if len(rounds) > 2 and rounds[-3].label == row.label and not rounds[-3].ended:
        rounds[-1].faults = before.faults  # a slip in one label has cut a round in three


def _place_loose_hands(rounds: Sequence[_Written]) -> None:
    """Settle the hands with no label between a call and the next round, as the log does elsewhere.

    They come as the last rows of the earlier round.
    """
    hands_first = any(_is_loose(written.rows[0]) for written in rounds)
    hands_last, unsettled = False, []
    for before, after in zip_longest(rounds, rounds[1:]):
        loose = _loose_hands(before)
        if not loose:
            continue
        if after is None or _is_settled(before, loose, after):
            hands_last = True
        else:
            unsettled.append((before, loose, after))
    for before, loose, after in unsettled:
        if hands_first == hands_last:
            before.faults[loose[0].line] = after.faults[loose[0].line] = (
                "This hand could belong to the round above or to the one below. Give its row "
                "the round's number, and that round's first row too."
            )
        elif hands_first:
            del before.rows[-len(loose) :]
            after.rows[:0] = loose


def _is_loose(row: Row) -> bool:
    return bool(row.hand) and not row.move and not row.label


def _loose_hands(written: _Written) -> list[Row]:
    start = len(written.rows)
    while written.ended and _is_loose(written.rows[start - 1]):
        start -= 1
    return written.rows[start:]


def _is_settled(before: _Written, loose: Sequence[Row], after: _Written) -> bool:
    """Whether the cells show that these hands end the round before."""
    first = after.rows[0]
    if not first.move:  # the next round has its own heading
        return True
    if loose[-1].dice and loose[-1].dice != first.dice:
        return True
    # A label on a round's first row alone stands for the rows below it, as a merged cell does.
    return bool(first.label) and not any(row.label for row in before.rows[1:])


def _play(sheet: Spreadsheet, rules: Rules, written: _Written) -> _Referee | None:
    """The round played out, or None if it has faults. Those of its rows go into the sheet."""
    referee, sound = None, True
    # Hands may stand above the row that has the dice.
    dice = next((row.dice for row in written.rows if row.dice or row.move), "")
    for row in written.rows:
        with sheet.at(row.line):
            if not row.player and (row.hand or row.move not in ("", UNFINISHED)):
                raise InputError("It names no player.")
            if sound:
                referee = referee or _Referee(rules, dice)
                referee.enter(row)
            else:
                _check_alone(rules, row)
        sound = sound and row.line not in sheet.faults
    return referee if sound and not written.faults else None


def _check_alone(rules: Rules, row: Row) -> None:
    """After a fault nobody knows how the round stands, but a cell must still be readable."""
    if row.dice:
        _read_start(rules, row.dice)
    if row.move not in ("", UNFINISHED):
        read_action(rules, row.move)
    if row.hand and rules.sides < 10:  # on larger dice, the cup's size says how to read it
        read_hand(rules, row.hand)


@lru_cache(maxsize=256)
def _read_start(rules: Rules, dice: str) -> Round:
    cups = read_dice(dice.removesuffix(PALIFICO))
    if count_hands(rules, max(cups)) > MAX_HANDS or sum(cups) * len(rules.faces) > MAX_BIDS:
        raise LimitError(
            f"A log's rounds may have {MAX_BIDS} bids, and {MAX_HANDS} hands to a cup (six "
            "ordinary dice). Leave this one out."
        )
    return Round(rules, cups, palifico=dice.endswith(PALIFICO))
