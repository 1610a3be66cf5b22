"""The referee."""

import copy
import random
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Protocol

from liarsolve.errors import IllegalMoveError, InputError, LimitError, NotationError, quote
from liarsolve.game.bids import CALL, Action, Bid, Call
from liarsolve.game.flags import read_flag
from liarsolve.game.hands import Hand, true_count
from liarsolve.game.ladder import ladder
from liarsolve.game.notation import (
    ActionLike,
    DiceLike,
    HandLike,
    HistoryLike,
    check_bid,
    read_action,
    read_dice,
    read_hand,
    read_history,
)
from liarsolve.game.rules import Rules
from liarsolve.game.rules_file import RulesLike, as_rules
from liarsolve.game.verdict import Verdict, full_lives, verdict


class RandomSource(Protocol):
    """A `random.Random` or a NumPy generator."""

    def random(self) -> float: ...


def as_random(rng: RandomSource | int | None) -> RandomSource:
    """A source of chance from itself, from a seed, or fresh."""
    if rng is None or isinstance(rng, int | Integral):
        return random.Random(rng if rng is None else int(rng))
    if not hasattr(rng, "random"):
        raise InputError(f"rng must be a seed or a random generator, not {quote(rng)}.")
    return rng


@dataclass(frozen=True)
class Showdown:
    """How a round ended. Once the match is over, `next` is None and `winners` lists who won."""

    count: int
    loser: int
    next: "Round | None"
    dice: tuple[int, ...]
    winners: tuple[int, ...]
    lives: tuple[int, ...] = ()


@dataclass(frozen=True, init=False)
class Round:
    """One round of a match, immutable. Seats keep their numbers, and an empty cup is skipped.

    `palifico` says that this is a palifico round. `had_palifico` lists the seats that cannot start
    another; a seat with one die is always among them. `lives` are those left, seat by seat, and
    empty if the rules have none.
    """

    rules: Rules
    dice: tuple[int, ...]
    opener: int
    history: tuple[Bid, ...]
    call: Call | None
    palifico: bool
    had_palifico: frozenset[int]
    lives: tuple[int, ...] = ()

    def __init__(
        self,
        rules: RulesLike,
        dice: DiceLike,
        opener: int = 0,
        *,
        history: HistoryLike = (),
        palifico: bool = False,
        had_palifico: Iterable[int] = (),
        lives: DiceLike | None = None,
    ) -> None:
        rules, cups = as_rules(rules), read_dice(dice, empty=True)
        live = [seat for seat, cup in enumerate(cups) if cup]
        opener = _read_seat("opener", opener, cups)
        palifico = read_flag("palifico", palifico)
        has_palifico = rules.palifico and len(live) > 2
        if palifico and not has_palifico:
            raise InputError("A palifico round needs palifico=true and three players or more.")
        listed = list(had_palifico) if isinstance(had_palifico, Iterable) else [None]
        if not all(isinstance(seat, int | Integral) and 0 <= seat < len(cups) for seat in listed):
            raise InputError(f"had_palifico must list seat numbers, not {quote(had_palifico)}.")
        # Only what can still matter is kept, so that equal positions compare equal.
        had = {seat for seat in live if has_palifico and (seat in listed or cups[seat] == 1)}
        vars(self).update(rules=rules, dice=cups, opener=opener, call=None)
        vars(self).update(palifico=palifico, had_palifico=frozenset(had))
        vars(self).update(lives=_read_lives(rules, cups, lives))
        vars(self).update(history=read_history(self.in_force, self.cups, history))

    @property
    def in_force(self) -> Rules:
        """The rules of this round alone, which differ from the match's in palifico."""
        return self.rules.in_palifico if self.palifico else self.rules

    @property
    def seats(self) -> tuple[int, ...]:
        """The seats that have dice, in turn order from the opener."""
        order = (*range(self.opener, len(self.dice)), *range(self.opener))
        return tuple(seat for seat in order if self.dice[seat])

    @property
    def cups(self) -> tuple[int, ...]:
        """The dice of `seats`: what `solve` and `advise` take."""
        return tuple(self.dice[seat] for seat in self.seats)

    @property
    def others(self) -> tuple[int, ...]:
        """The cups that the player in turn cannot see, in turn order: what `odds` takes."""
        cups, place = self.cups, self._place
        return cups[place + 1 :] + cups[:place]

    @property
    def turn(self) -> int:
        """The seat that speaks next, or that has called."""
        return self.seats[self._place]

    @property
    def last(self) -> Bid | None:
        """The bid to beat."""
        return self.history[-1] if self.history else None

    @property
    def legal(self) -> tuple[Action, ...]:
        """What the player in turn may say, in rank order. Nothing, after a call."""
        return () if self.call else ladder(self.in_force, self.cups).legal(self._place, self.last)

    def play(self, action: ActionLike) -> "Round":
        """The round after the player in turn says `action`."""
        if self.call:
            raise IllegalMoveError("The round has been called. Go on with showdown(hands).")
        move = read_action(self.in_force, action, self.last)
        played = copy.copy(self)
        if isinstance(move, Bid):
            check_bid(self.in_force, self.cups, self._place, self.last, move)
            vars(played).update(history=(*self.history, move))
        elif self.history:
            vars(played).update(call=move)
        else:
            raise IllegalMoveError("There is no bid to call. The opener must bid.")
        return played

    def roll(self, rng: RandomSource | int | None = None) -> tuple[Hand, ...]:
        """A fresh hand for every seat, from a seed, a `random.Random` or a NumPy generator."""
        source, sides = as_random(rng), self.rules.sides
        return tuple(
            tuple(sorted(1 + int(source.random() * sides) for _ in range(cup))) for cup in self.dice
        )

    def showdown(self, hands: Iterable[HandLike]) -> Showdown:
        """Lift the cups, given by seat. If nobody has called, the player in turn calls."""
        if self.last is None:
            raise IllegalMoveError("There is no bid to call. The opener must bid.")
        given = list(hands) if isinstance(hands, Iterable) and not isinstance(hands, str) else []
        cups = self.dice if len(given) == len(self.dice) else [cup for cup in self.dice if cup]
        if len(given) != len(cups):
            raise InputError(f"A showdown needs a list of {len(self.dice)} hands, one a seat.")
        shown = [read_hand(self.rules, hand, cup) for hand, cup in zip(given, cups, strict=True)]
        count = true_count(self.in_force, shown, self.last)
        ending = self.seats[self._place - 1], self.call or CALL, count - self.last.count
        result = self.verdict(*ending)
        then = self.after(*ending)
        return Showdown(count, result.loser, then, result.dice, result.winners, result.lives)

    def verdict(self, bidder: int, call: ActionLike, margin: int) -> Verdict:
        """What follows a call of `bidder`'s bid, if the true count is `margin` above the bid's."""
        ending = read_action(self.in_force, call)
        if isinstance(ending, Bid):
            raise IllegalMoveError(f"{ending} does not end a round. Give 'call' or 'exact'.")
        if not isinstance(margin, int | Integral):
            raise InputError(f"The margin must be a whole number, not {quote(margin)}.")
        seat = _read_seat("bidder", bidder, self.dice)
        return verdict(self.in_force, self.dice, seat, ending, int(margin), self.lives)

    def after(self, bidder: int, call: ActionLike, margin: int) -> "Round | None":
        """The round after that verdict, or None if it ends the match: see its `winners`."""
        result = self.verdict(bidder, call, margin)
        if result.winners:
            return None
        down_to_one = {seat for seat, cup in enumerate(result.dice) if cup == 1}
        players = len(result.dice) - result.dice.count(0)
        palifico = self.rules.palifico and players > 2 and not down_to_one <= self.had_palifico
        return Round(
            self.rules,
            result.dice,
            result.opener,
            palifico=palifico,
            had_palifico=self.had_palifico,
            lives=result.lives,
        )

    @property
    def _place(self) -> int:
        return len(self.history) % len(self.seats)


def _read_lives(rules: Rules, dice: tuple[int, ...], lives: DiceLike | None) -> tuple[int, ...]:
    full = full_lives(rules, dice)
    try:
        left = () if lives is None else read_dice(lives, empty=True, players=0)
    except (NotationError, LimitError):
        raise NotationError(f"Cannot read the lives {quote(lives)}. Write 2v1 or (2, 1).") from None
    if not left:
        return full
    if not full:
        raise InputError(f"{rules.title} has no lives. Set the rule, as in lives=3.")
    if len(left) != len(full) or not all(
        min(most, 1) <= some <= most for some, most in zip(left, full, strict=True)
    ):
        raise InputError(
            f"Each of the {len(dice)} seats needs 1 to {rules.lives} lives, or 0 with an empty "
            f"cup, not {quote(lives)}."
        )
    return left


def _read_seat(role: str, seat: object, dice: tuple[int, ...]) -> int:
    live = [seat for seat, cup in enumerate(dice) if cup]
    if not isinstance(seat, int | Integral) or seat not in live:
        raise InputError(f"The {role} must be a seat with dice, {live}, not {quote(seat)}.")
    return int(seat)
