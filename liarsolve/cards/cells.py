"""What a card is made of: for each part a list of cells, of which the first that fits is played."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from liarsolve.arrays import Array
from liarsolve.cards.terms import par
from liarsolve.game import Rules
from liarsolve.game.bids import ENS, SUM
from liarsolve.game.ladder import Ladder, is_sum_round, ladder
from liarsolve.lazy import lazy

Part: TypeAlias = Literal["opening", "reply", "sum opening", "sum reply"]
PARTS: tuple[Part, ...] = ("opening", "reply", "sum opening", "sum reply")

Base: TypeAlias = Literal["par", "held", "half down", "half up"]
HALVES: tuple[Base, ...] = "half down", "half up"

CLUES = (
    "ens",  # 1 if the bid is ens
    "no wilds",  # 1 if the bid is on the wild face, or zhai
    "need",  # what the bid needs
    "held",  # what I hold of it
    "count",  # its count
    "raise need",  # what the lowest raise on my best face needs
    "best held",  # what I hold of my best face
    "switch need",
    "unseen",
)
"""The numbers that a card may ask about."""

FROM_PAR = "need", "count", "raise need", "switch need"
NO_RAISE = 99  # what a raise needs where the rules allow none


class Condition(NamedTuple):
    """A clue is `number` or more or, if not `or_more`, that or less."""

    clue: str
    number: int
    or_more: bool = True


KINDS_OF_BID = Condition("ens", 1), Condition("ens", 0, or_more=False), Condition("no wilds", 1)


class Move(NamedTuple):
    """A call, or the face to bid on.

    A raise is `extra` above the lowest on its face. An opening's count is `extra` above its `base`:
    par, par and what is held of the best face, or half the dice on the table, rounded down or up.
    """

    kind: Literal["call", "exact", "best", "same", "switch", "ens", "wild"]
    extra: int = 0
    base: Base = "par"


class Cell(NamedTuple):
    """One sentence of a card. The last of a part has no conditions."""

    conditions: tuple[Condition, ...]
    move: Move


Cells: TypeAlias = Mapping[Part, tuple[Cell, ...]]


def all_hold(conditions: Iterable[Condition], clues: Array) -> Array:
    """Whether they do, for clues by [..., clue]."""
    hold = np.ones(clues.shape[:-1], bool)
    for clue, number, or_more in conditions:
        values = clues[..., CLUES.index(clue)]
        hold &= values >= number if or_more else values <= number
    return hold


def parts_of(ladder: Ladder) -> tuple[Part, Part]:
    """The part that opens this round, and the one that replies."""
    return ("sum opening", "sum reply") if ladder.sum_round else ("opening", "reply")


@dataclass(frozen=True)
class Scope:
    """The rounds that one card is for, which settle what it may ask and say.

    A card uses at most three terms: best face, needs, and either switch or par. It speaks of par
    only if that differs between its rounds or its seats.
    """

    rules: Rules
    rounds: tuple[tuple[Rules, tuple[int, ...]], ...]
    """The rules in force and the cups of each."""

    @property
    def ladders(self) -> list[Ladder]:
        return [ladder(rules, dice) for rules, dice in self.rounds]

    @property
    def parts(self) -> list[Part]:
        return [part for part in PARTS if self._pars[part]]

    def fixed_par(self, part: Part) -> int | None:
        """Par for a plain bid, if it is the same wherever the part is used."""
        return min(self._pars[part]) if len(self._pars[part]) == 1 else None

    def clues(self, part: Part) -> list[str]:
        """Those that the part may ask about, apart from the kind of bid."""
        if part == "sum opening":
            return ["best held"]
        if part == "sum reply":
            return ["need", "held"]
        if part == "opening":
            return ["best held", "unseen"]
        clues = ["need", "held", "count", "raise need", "best held", "unseen"]
        return [*clues, "switch need"] if self._may_switch else clues

    def moves(self, part: Part) -> list[Move]:
        """What the part may say, plainest first."""
        if part == "sum opening":
            return [Move("best", extra, base="held") for extra in range(-3, 3)]
        if part == "opening":
            moves = [Move("best", extra) for extra in range(-1, 4)]
            moves += [Move("best", extra, base="held") for extra in range(-2, 2)]
            if self.rules.faceless:
                moves += [Move("ens", extra) for extra in range(5)]
                moves += [Move("ens", extra, base="held") for extra in range(-1, 2)]
            if self.rules.faceless and self.fixed_par(part) is None:
                moves += [Move("ens", extra, base) for base in HALVES for extra in range(-1, 2)]
            return moves
        if part == "sum reply":
            moves = [Move("same"), Move("call"), Move("same", 1)]
        else:
            moves = [Move("best"), Move("call"), Move("same"), Move("best", 1)]
            if self._may_switch:
                moves.append(Move("switch"))
            if self.rules.faceless:
                moves.append(Move("ens"))
            if self.rules.wild in self.rules.faces:
                moves.append(Move("wild"))
        if self.rules.exact:
            moves.append(Move("exact"))
        return moves

    def raises(self, part: Part) -> list[Move]:
        """Those of its moves that are bids."""
        return [move for move in self.moves(part) if move.kind not in ("call", "exact")]

    @property
    def _may_switch(self) -> bool:
        return all(len(pars) <= 1 for pars in self._pars.values())

    @lazy
    def _pars(self) -> dict[Part, set[int]]:
        plain, sums = set[int](), set[int]()
        for rules, dice in self.rounds:
            pars, face = (sums, SUM) if is_sum_round(rules, dice) else (plain, ENS)
            pars.update(par(rules, sum(dice) - cup, face) for cup in dice)
        return {"opening": plain, "reply": plain, "sum opening": sums, "sum reply": sums}
