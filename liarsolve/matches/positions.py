"""The positions of a match, and which lead to which."""

import itertools
import math
import re
import time
from collections.abc import Container, Iterable
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from liarsolve.errors import InputError, LimitError, NotationError, quote
from liarsolve.game import Rules
from liarsolve.game.bids import CALL, EXACT
from liarsolve.game.limits import MAX_POSITIONS
from liarsolve.game.notation import DiceLike, read_dice, show_dice
from liarsolve.game.round import Round
from liarsolve.game.solvable import check_size
from liarsolve.game.verdict import full_lives

_WITH_LIVES = re.compile(r"(?is)(.{1,400}?)(?:with )?lives[ :=]*([^l]+)")


class Position(tuple[int, ...]):
    """The cups before a round, opener first. It equals the plain tuple, if that says it all.

    As text, "1v3*v2 palifico" is a palifico round. The star marks a player who has had theirs and
    won a die back; a player with one die needs none. In "5v5 lives 2v1" the opener has two lives
    left; `lives` is empty until somebody has lost one.
    """

    palifico: bool
    had_palifico: tuple[int, ...]
    lives: tuple[int, ...] = ()

    def __new__(
        cls,
        cups: Iterable[int],
        palifico: bool = False,
        had_palifico: Iterable[int] = (),
        lives: Iterable[int] = (),
    ) -> "Position":
        self = super().__new__(cls, cups)
        self.palifico = palifico
        self.had_palifico = tuple(sorted(seat for seat in had_palifico if self[seat] > 1))
        self.lives = tuple(lives)
        return self

    @property
    def dice(self) -> tuple[int, ...]:
        return tuple(self)

    def round(self, rules: Rules) -> Round:
        """The referee's round for this position."""
        return Round(
            rules,
            self.dice,
            palifico=self.palifico,
            had_palifico=self.had_palifico,
            lives=self.lives,
        )

    def at_stake(self, rules: Rules) -> tuple[int, ...]:
        """What each seat has left to lose: its lives, or else its dice."""
        return self.lives or full_lives(rules, self.dice) or self.dice

    @property
    def _identity(self) -> tuple[Any, ...]:
        marks = self.palifico, self.had_palifico, self.lives
        return (self.dice, *marks) if any(marks) else self.dice

    def __eq__(self, other: object) -> bool:
        return self._identity == (other._identity if isinstance(other, Position) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._identity)

    def __str__(self) -> str:
        cups = (
            f"{cup}*" if seat in self.had_palifico else str(cup) for seat, cup in enumerate(self)
        )
        text = "v".join(cups)
        if self.palifico:
            text += " palifico"
        if self.lives:
            text += f" lives {show_dice(self.lives)}"
        return text

    def __repr__(self) -> str:
        return repr(self.dice) if self == self.dice else repr(str(self))


PositionLike: TypeAlias = DiceLike | Round


class Ending(NamedTuple):
    """Where a call leads."""

    loser: int
    next: Position | None
    seats: tuple[int, ...]
    """Who takes each place in `next`."""
    safe: tuple[int, ...]
    """The seats that have won the match already."""


def read_position(rules: Rules, position: PositionLike) -> Position:
    """A position from cups, from its text, or from the referee's round."""
    if isinstance(position, Round):
        if position.rules != rules:
            raise InputError(f"That round is of {position.rules.title}, not of {rules.title}.")
        return _position(position)
    if isinstance(position, str) and (named := _WITH_LIVES.fullmatch(position)):
        at = read_position(rules, named[1])
        return _position(Round(rules, at.dice, palifico=at.palifico, lives=named[2]))
    if isinstance(position, str):
        cups, palifico = re.subn(r"(?i)palifico\s*$", "", position)
        dice = read_dice(cups.replace("*", ""))
        stars = re.findall(r"\d+\s?(\*?)", cups)
        if len(stars) != len(dice) or stars.count("*") != cups.count("*"):
            raise NotationError(f"Cannot read the position {quote(position)}. Write 1v3*v2.")
        position = Position(dice, bool(palifico), [i for i, star in enumerate(stars) if star])
    elif not isinstance(position, Position):
        position = Position(read_dice(position))
    if position.palifico and 1 not in position:
        raise InputError(f"{position} cannot be: in palifico, someone is down to one die.")
    return _position(position.round(rules))


@lru_cache(maxsize=1024)
def endings(rules: Rules, position: Position) -> dict[tuple[int, int, int], Ending]:
    """Every way to end the round, by the (call, bidder, margin) that index its payoffs."""
    now, widest = position.round(rules), max(position)
    calls = (CALL, EXACT) if now.in_force.exact else (CALL,)
    found, by_verdict = {}, {}
    margins = range(2 * widest + 1)
    for call, bidder, margin in itertools.product(range(len(calls)), range(len(position)), margins):
        ending = bidder, calls[call], margin - widest
        verdict = now.verdict(*ending)
        if verdict not in by_verdict:
            if then := now.after(*ending):
                out = tuple(seat for seat, cup in enumerate(then.dice) if not cup)
                safe = out if rules.drops == "winners" else ()
                by_verdict[verdict] = Ending(verdict.loser, _position(then), then.seats, safe)
            else:
                by_verdict[verdict] = Ending(verdict.loser, None, (), verdict.winners)
        found[call, bidder, margin] = by_verdict[verdict]
    return found


def successors(rules: Rules, position: Position) -> set[Position]:
    """The positions that can come next."""
    return {ending.next for ending in endings(rules, position).values() if ending.next}


def reachable(
    rules: Rules,
    starts: Iterable[Position],
    known: Container[Position] = (),
    deadline: float = math.inf,
) -> dict[Position, set[Position]]:
    """The starts and all that can follow them, smallest first, each with its successors.

    The search stops at `known` positions. Past the monotonic `deadline` it raises TimeoutError.
    """
    graph, waiting = {}, list(starts)
    while waiting:
        if (position := waiting.pop()) not in graph and position not in known:
            if time.monotonic() > deadline:
                raise TimeoutError
            graph[position] = successors(rules, position)
            waiting += graph[position]
    order = sorted(
        graph, key=lambda position: (len(position), sum(position.at_stake(rules)), str(position))
    )
    return {position: graph[position] for position in order}


def covered(
    rules: Rules, start: Position, deadline: float = math.inf
) -> dict[Position, set[Position]]:
    """`reachable` from the start and, with two players, from every pair of cups or lives in it."""
    starts = [start]
    if len(start) == 2 and rules.drops is not None:
        pairs = itertools.product(*(range(1, held + 1) for held in start.at_stake(rules)))
        starts = []
        for pair, opener in itertools.product(pairs, (0, 1)):
            if rules.lives:
                starts.append(_position(Round(rules, start.dice, opener, lives=pair)))
            else:
                starts.append(_position(Round(rules, pair, opener)))
    return reachable(rules, starts, deadline=deadline)


def check_match(rules: Rules, start: Position) -> None:
    """Refuse a match that is too large to solve, before its positions are listed."""
    regains = rules.exact == "regain" and rules.penalty is not None and not rules.lives
    cups = tuple(max(cup, rules.start_dice) for cup in start) if regains else start.dice
    check_size(rules, cups)
    # The states that one player can be in.
    if rules.lives:
        states = rules.lives if rules.exact == "regain" else max(start.at_stake(rules))
    elif regains and rules.palifico and len(cups) > 2:
        states = 2 * max(cups) - 1  # any cup of two dice or more may have had its palifico
    else:
        states = max(cups)
    if rules.drops is not None and states ** len(cups) > MAX_POSITIONS:
        raise LimitError(
            f"A match from {start} may have over {MAX_POSITIONS:,} positions, too many to solve. "
            f"Start with fewer players or {'lives' if rules.lives else 'dice'}."
        )


def round_decides(rules: Rules, position: Position) -> bool:
    """Whether there is nothing to play for but not to lose the round."""
    ends = set(endings(rules, position).values())
    if len({ending.loser for ending in ends}) < len(ends):
        return False
    return len(position) == 2 or all(
        len(ending.safe) == len(position) - 1 and ending.loser not in ending.safe for ending in ends
    )


def _position(now: Round) -> Position:
    had = [place for place, seat in enumerate(now.seats) if seat in now.had_palifico]
    if now.lives == full_lives(now.rules, now.dice):
        return Position(now.cups, now.palifico, had)
    return Position(now.cups, now.palifico, had, [now.lives[seat] for seat in now.seats])
