"""A log of games in CSV, with a row for each move. See docs/advice.md."""

import csv
import io
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import cycle, pairwise
from typing import NamedTuple

from liarsolve.errors import FileError, InputError, LimitError, quote, suggest
from liarsolve.files import atomic_write, check_target, decode, read_at_most
from liarsolve.game import Rules
from liarsolve.game.bids import Action
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.game.limits import MAX_BIDS, MAX_CSV_BYTES, MAX_HANDS
from liarsolve.game.notation import read_dice, read_hand, show_dice, show_hand
from liarsolve.game.round import Round
from liarsolve.game.solvable import count_hands
from liarsolve.policies.outlook import OPENING
from liarsolve.policies.spreadsheet import MISSING, Spreadsheet

COLUMNS = "round", "dice", "player", "move", "hand"
PALIFICO = "palifico"
_UNSEEN = MISSING | {"?", "-", "[]"}


class Part(NamedTuple):
    """What one player did in one round."""

    ladder: Ladder
    seat: int
    hand: Hand | None
    moves: list[tuple[int, int]]  # the last bid's number, or OPENING, and the action's


class _Record:
    """A round, as far as its rows have been read."""

    def __init__(self, rules: Rules, label: str, dice: str) -> None:
        if not dice:
            raise InputError("A round's first row needs its dice, opener first: 5v5v4.")
        self.label, self.start = label, _read_start(rules, dice)
        self.round, self.names, self.hands = self.start, list[str](), dict[str, Hand]()

    def ends_before(self, label: str, *, opens: bool) -> bool:
        """Whether a row begins the next round. After a call, so may one with no label."""
        if not self.round.call:
            if label and self.label and label != self.label:
                raise InputError(
                    f"Round {quote(label)} begins, but round {quote(self.label)} has no call. "
                    "Add the call, or correct the number."
                )
            self.label = self.label or label
            return False
        return label != self.label if label else opens

    def enter(self, dice: str, name: str, move: str, hand: str) -> None:
        if dice and _read_start(self.start.rules, dice) != self.start:
            raise InputError(
                f"The dice were {show_dice(self.start.dice)} earlier in this round. Give every "
                "row the same, opener first, or leave them blank."
            )
        if move:
            self._move(name, move)
        if hand not in _UNSEEN:
            self._show(name, hand)

    def parts(self) -> Iterator[tuple[str, Part]]:
        steps = ladder(self.round.in_force, self.round.cups)
        said = [steps.index[move] for move in _moves(self.round)]
        moves = list(pairwise([OPENING, *said]))
        for seat, name in enumerate(self.names):
            yield name, Part(steps, seat, self.hands.get(name), moves[seat :: len(steps.dice)])

    def _move(self, name: str, move: str) -> None:
        if self.round.call:
            raise InputError("The round has been called. Give the next one a number of its own.")
        if self.round.turn == len(self.names):
            if name in self.names:
                raise InputError(
                    f"{quote(name)} comes again, but with dice {show_dice(self.start.dice)} it is "
                    "the turn of a player who has not spoken. Check the dice and the rows' order."
                )
            self.names.append(name)
            if name in self.hands:  # shown before their seat was known
                read_hand(self.start.rules, self.hands[name], self.start.dice[self.round.turn])
        if name != (due := self.names[self.round.turn]):
            raise InputError(f"It is the turn of {quote(due)}, not {quote(name)}.")
        self.round = self.round.play(move)

    def _show(self, name: str, hand: str) -> None:
        if name not in self.names and len(self.names) == len(self.start.dice):
            raise InputError(f"{quote(name)} is not in this round. {suggest(name, self.names)}")
        cup = self.start.dice[self.names.index(name)] if name in self.names else None
        shown = read_hand(self.start.rules, hand, cup)
        if self.hands.setdefault(name, shown) != shown:
            raise InputError(f"{quote(name)} had another hand earlier in this round.")


def read_log(path: str | os.PathLike[str], rules: Rules) -> dict[str, list[Part]]:
    """Each player's rounds. An error names the line."""
    sheet = Spreadsheet(path, COLUMNS, "game log", verbatim=["player"])
    records: list[_Record] = []
    spellings: dict[str, str] = {}
    for line, (label, dice, player, move, hand) in sheet:
        label, dice, move = ("" if cell in MISSING else cell for cell in (label, dice, move))
        if not (dice or move) and hand in _UNSEEN:  # a blank row or a note
            continue
        with sheet.at(line):
            if not player and (move or hand not in _UNSEEN):
                raise InputError("It names no player.")
            if not records or records[-1].ends_before(label, opens=bool(move or not player)):
                records.append(_Record(rules, label, dice))
            name = " ".join(player.split())
            records[-1].enter(dice, spellings.setdefault(name.casefold(), name), move, hand)
    players = defaultdict(list)
    for record in records:
        for name, part in record.parts():
            players[name].append(part)
    if not players:
        raise FileError(f"{path} has no moves under its header.")
    return dict(players)


@lru_cache(maxsize=256)
def _read_start(rules: Rules, dice: str) -> Round:
    cups = read_dice(dice.removesuffix(PALIFICO))
    if count_hands(rules, max(cups)) > MAX_HANDS or sum(cups) * len(rules.faces) > MAX_BIDS:
        raise LimitError(
            f"A log's rounds may have {MAX_BIDS} bids, and {MAX_HANDS} hands to a cup (six "
            "ordinary dice). Leave this one out."
        )
    return Round(rules, cups, palifico=dice.endswith(PALIFICO))


def _moves(played: Round) -> list[Action]:
    return [*played.history, *filter(None, [played.call])]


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
        rows = io.StringIO()
        csv.writer(rows).writerows(
            (self._number, dice, names[seat], move, f"[{show_hand(played.rules, hands[seat])}]")
            for seat, move in zip(cycle(played.seats), _moves(played))
        )
        self._lines += rows.getvalue().splitlines()
        with atomic_write(self._path) as file:
            file.writelines(f"{line}\n" for line in self._lines)
