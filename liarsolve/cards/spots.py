"""What each clue and each move of a card comes to, at every spot of a round."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Literal, TypeAlias, get_args

import numpy as np

from liarsolve.arrays import Array
from liarsolve.cards.cells import CLUES, NO_RAISE, Cells, Move, Scope, all_hold, parts_of
from liarsolve.cards.terms import NO_BID, par, terms
from liarsolve.game.bids import CALL, ENS, EXACT, SUM
from liarsolve.game.ladder import Ladder
from liarsolve.policies.cup_odds import OPENING

REPLIES = slice(0, OPENING)

Guard: TypeAlias = Literal["surely false", "surely true", "no such opening", "no such reply"]
"""A rule that every card follows: it calls a bid that is surely false, skips a call of one that is
surely true, and makes a legal move. A card says only those that its cells do not imply."""
GUARDS: tuple[Guard, ...] = get_args(Guard)


class Spots:
    """One seat's, by [last bid, hand]. The final row, OPENING, holds the openings."""

    def __init__(self, scope: Scope, ladder: Ladder, seat: int) -> None:
        self.scope, self.ladder, self.terms = scope, ladder, terms(ladder, seat)
        opening, reply = parts_of(ladder)
        self.rows = {opening: slice(OPENING, None), reply: REPLIES}
        """The rows that each part answers."""
        self._pars = np.zeros(len(ladder.bids), int)
        if scope.fixed_par(reply) is None:
            unseen = self.terms.unseen
            self._pars[:] = [par(ladder.rules, unseen, bid.face, bid.zhai) for bid in ladder.bids]

        openings, replies = scope.moves(opening), scope.moves(reply)
        shape = len(ladder.bids) + 1, len(self.terms.hands)
        self.clues = np.zeros((*shape, len(CLUES)), np.int16)
        """By [last bid, hand, clue]."""
        self.actions = np.zeros((*shape, max(len(openings), len(replies))), np.int16)
        """By [last bid, hand, move]: the number of a legal action."""
        self.forbidden = np.zeros(self.actions.shape, bool)
        """By [last bid, hand, move]: whether the rules forbid it, so that another stands in."""
        self._fill_openings(openings)
        for last in range(len(ladder.bids)):
            self._fill_replies(last, replies)

    def moves(self, cells: Cells, guards: Collection[Guard] = GUARDS) -> Array:
        """By [last bid, hand]: the number of the card's move."""
        moves = np.zeros(self.actions.shape[:2], np.int64)
        for part, rows in self.rows.items():
            known = self.scope.moves(part)
            for cell in reversed(cells[part]):
                fits = all_hold(cell.conditions, self.clues[rows])
                if "surely true" in guards and cell.move.kind == "call":
                    fits &= ~self.terms.surely_true
                moves[rows][fits] = known.index(cell.move)
            if "surely false" in guards and rows == REPLIES:
                moves[rows][self.terms.surely_false] = known.index(Move("call"))
        return moves

    def guards(self, cells: Cells) -> set[Guard]:
        """Those that settle some spot which the cells do not."""
        moves = self.moves(cells)
        forbidden = np.take_along_axis(self.forbidden, moves[..., None], axis=2)
        needed: dict[Guard, bool] = {
            "surely false": (self.moves(cells, ["surely true"]) != moves).any(),
            "surely true": (self.moves(cells, ["surely false"]) != moves).any(),
            "no such opening": bool(forbidden[OPENING].any()),
            "no such reply": bool(forbidden[REPLIES].any()),
        }
        return {guard for guard in GUARDS if needed[guard]}

    def actions_of(self, moves: Array) -> Array:
        """By [last bid, hand], for moves by the same."""
        return np.take_along_axis(self.actions, moves[..., None], axis=2)[..., 0]

    def _fill_openings(self, moves: Sequence[Move]) -> None:
        """A count that may not open gives way to the nearest that may."""
        ladder, own = self.ladder, self.terms
        _, best_held = own.best(OPENING)
        self._set(OPENING, {"best held": best_held, "unseen": own.unseen})
        usual = par(ladder.rules, own.unseen, SUM if ladder.sum_round else ENS)
        table = np.full(len(own.hands), sum(ladder.dice))
        bases = {
            "par": np.full(len(own.hands), usual),
            "held": best_held + usual,
            "half down": table // 2,
            "half up": (table + 1) // 2,
        }
        for number, move in enumerate(moves):
            counts = bases[move.base] + move.extra
            for face, bids in own.raises(OPENING).items():
                hands = self._faces(move, OPENING) == face
                places = counts[hands] - ladder.bids[bids[0]].count
                self.actions[OPENING, hands, number] = np.take(bids, places, mode="clip")
                self.forbidden[OPENING, hands, number] = (places < 0) | (places >= len(bids))

    def _fill_replies(self, last: int, moves: Sequence[Move]) -> None:
        """A move that is not allowed gives way to the lowest raise or, with none left, the call."""
        ladder, own, bid = self.ladder, self.terms, self.ladder.bids[last]
        raises = own.raises(last)

        def actions(move: Move) -> Array:
            if move.kind == "switch":
                return own.switch(last)
            found = np.full(len(own.hands), NO_BID)
            if move.kind in ("call", "exact"):
                found[:] = ladder.index.get(CALL if move.kind == "call" else EXACT, NO_BID)
                return found
            faces = self._faces(move, last)
            for face, bids in raises.items():
                if move.extra < len(bids):
                    found[faces == face] = bids[move.extra]
            return found

        clues = {
            "ens": bid.face == ENS,
            "no wilds": bid.zhai or bid.face == ladder.rules.wild,
            "need": own.needs[last] - self._pars[last],
            "held": own.held[last],
            "count": bid.count - self._pars[last],
            "raise need": self._needs(actions(Move("best"))),
            "best held": own.best(last)[1],
            "switch need": self._needs(own.switch(last)),
            "unseen": own.unseen,
        }
        self._set(last, clues)
        lowest = ladder.index[ladder.legal(own.seat, bid)[0]]
        for number, found in enumerate(map(actions, moves)):
            self.forbidden[last, :, number] = found == NO_BID
            self.actions[last, :, number] = np.where(found == NO_BID, lowest, found)

    def _faces(self, move: Move, last: int) -> Array:
        """By hand: the face that the move bids on."""
        if move.kind == "best":
            return self.terms.best(last)[0]
        faces = {"same": self.ladder.bids[last].face, "ens": ENS, "wild": self.scope.rules.wild}
        return np.full(len(self.terms.hands), faces[move.kind])

    def _needs(self, bids: Array) -> Array:
        needs = self.terms.needs[bids, np.arange(len(bids))] - self._pars[bids]
        return np.where(bids == NO_BID, NO_RAISE, needs)

    def _set(self, last: int, clues: Mapping[str, Array | int]) -> None:
        for name, values in clues.items():
            self.clues[last, :, CLUES.index(name)] = values


def spots_of(scope: Scope, ladder: Ladder, seat: int) -> Spots:
    """Seats with equal cups share theirs."""
    return _spots(scope, ladder, ladder.dice.index(ladder.dice[seat]))


def guards_of(scope: Scope, cells: Cells) -> set[Guard]:
    """Those that the cells need in any round and seat."""
    seats = (spots for ladder in scope.ladders for spots in _every_cup(scope, ladder))
    return {guard for spots in seats for guard in spots.guards(cells)}


def actions_by_seat(scope: Scope, cells: Cells, ladder: Ladder) -> list[Array]:
    """What a `PurePolicy` needs to follow the cells in this round."""
    seats = (spots_of(scope, ladder, seat) for seat in range(len(ladder.dice)))
    return [spots.actions_of(spots.moves(cells)) for spots in seats]


def _every_cup(scope: Scope, ladder: Ladder) -> set[Spots]:
    return {spots_of(scope, ladder, seat) for seat in range(len(ladder.dice))}


_spots = lru_cache(maxsize=256)(Spots)
