"""What a card's player counts, and what each of its moves comes to, for all spots of a round.

Counts are taken above par, the dice to expect in the unseen cups, so that one card fits any table.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array
from liarsolve.game import Rules
from liarsolve.game.bids import CALL, ENS, EXACT, SUM, Bid
from liarsolve.game.hands import all_hands, counting_faces, ens_faces, top_share, true_count
from liarsolve.game.ladder import Ladder

CLUES = {
    "need": range(-3, 5),  # the bid's count, less what I hold of it, above par
    "switch": range(-3, 5),  # the same for a switch
    "count": range(-1, 7),  # the bid's count above par
    "held": range(7),  # what I hold of the bid's face
    "best": range(7),  # what I hold of the face that I would switch to, or open
    "face": range(1, 7),  # the bid's face, or the one that I would open
    "wilds": range(4),
    "unseen": range(1, 8),
}
"""What a card may ask about. A value past either end of its range counts as that end."""

PARTS = {
    "opening": ("best", "face", "wilds", "unseen"),
    "reply": tuple(CLUES),
    "ens": ("need", "count", "held", "wilds", "unseen"),
    "sum opening": ("held",),
    "sum reply": ("need", "held"),
}
"""The parts of a card, each with the clues that it can use."""


class Move(NamedTuple):
    """A call, or a choice of face. `extra` counts from its lowest raise, or to open from par."""

    kind: str
    extra: int = 0


@cache
def moves_of(rules: Rules, part: str) -> tuple[Move, ...]:
    """What a part may say, plainest first. A palifico round has the same list as its match."""
    if part == "sum opening":
        return tuple(Move("sum", extra) for extra in range(-3, 3))
    if part == "opening":
        kinds = "best", "bluff", *["ens"] * rules.faceless
        return tuple(Move(kind, extra) for kind in kinds for extra in range(-1, 5))
    moves = [Move("same"), Move("call"), Move("same", 1)]
    if part != "sum reply":
        moves += [Move("best"), Move("best", 1), Move("bluff"), Move("lowest"), Move("wild")]
        moves += [Move("ens")] * (rules.faceless and part != "ens")
    return (*moves, Move("exact"))


def parts_of(steps: Ladder) -> list[str]:
    """The part that answers each bid, and then the one that opens."""
    if steps.sum_round:
        return [*["sum reply"] * len(steps.bids), "sum opening"]
    return [*("ens" if bid.face == ENS else "reply" for bid in steps.bids), "opening"]


def par(rules: Rules, unseen: int, face: int, zhai: bool = False) -> int:
    """What so many dice add to a face on average, to the nearest whole and halves up."""
    if face == SUM:
        return (unseen * (rules.sides + 1) + 1) // 2
    return (2 * unseen * len(counting_faces(rules, face, zhai)) + rules.sides) // (2 * rules.sides)


class View:
    """One seat's. Spots run over [last bid, hand], and the final row, -1, holds the openings."""

    def __init__(self, steps: Ladder, seat: int) -> None:
        self.steps, self.seat, rules = steps, seat, steps.rules
        self.hands = all_hands(rules.sides, steps.dice[seat])
        others = steps.dice[:seat] + steps.dice[seat + 1 :]
        self._unseen = sum(others)
        self._most = sum(rules.sides if steps.sum_round else top_share(rules, n) for n in others)
        self._wilds = np.array([hand.count(rules.wild or 0) for hand in self.hands])
        claims = {(bid.face, bid.zhai): bid for bid in steps.bids}
        shares = {c: [true_count(rules, [h], b) for h in self.hands] for c, b in claims.items()}
        self.held = np.array([shares[bid.face, bid.zhai] for bid in steps.bids])
        """By [bid, hand]."""
        asked = np.array([b.count - par(rules, self._unseen, b.face, b.zhai) for b in steps.bids])
        self._asked, self._needs = asked, asked[:, None] - self.held

        lasts = *steps.bids, None
        self.parts = np.array(parts_of(steps))
        widest = max(len(moves_of(rules, part)) for part in self.parts)
        self.clues = np.zeros((len(lasts), len(self.hands), len(CLUES)), np.int8)
        """By [last bid, hand, clue], as places in the clue's range."""
        self.actions = np.zeros((len(lasts), len(self.hands), widest), np.int16)
        """By [last bid, hand, move]."""
        for row, last in enumerate(lasts):
            self._fill(row, last)

    def _fill(self, row: int, last: Bid | None) -> None:
        steps, every = self.steps, np.arange(len(self.hands))
        raises = _raises(steps, self.seat, last)
        faces = [f for f in reversed(ens_faces(steps.rules)) if f in raises]
        faces = [face for face in faces if not last or face != last.face]
        choices = dict.fromkeys(("same", "sum"), last.face if last else SUM)
        choices |= {"ens": ENS, "wild": steps.rules.wild or 0}
        chosen = {kind: np.full(len(every), face) for kind, face in choices.items()}
        clues: dict[str, Array | int] = {"wilds": self._wilds, "unseen": self._unseen}
        clues["switch"] = CLUES["switch"][-1]
        if faces:
            lowest = np.array([raises[face][0] for face in faces])
            best, worst = self.held[lowest].argmax(axis=0), self.held[lowest].argmin(axis=0)
            chosen |= {"best": np.take(faces, best), "bluff": np.take(faces, worst)}
            clues |= {"switch": self._needs[lowest[best], every], "face": chosen["best"]}
            clues |= {"best": self.held[lowest[best], every]}
        clues["held"] = self.held[row if last else 0]
        if last:
            clues |= {"need": self._needs[row], "count": self._asked[row], "face": last.face}
        for place, (name, span) in enumerate(CLUES.items()):
            self.clues[row, :, place] = np.clip(clues.get(name, 0), span[0], span[-1]) - span[0]

        actions, call = self.actions[row], steps.index[CALL]
        actions[:] = steps.index[steps.legal(self.seat, last)[0]]
        for move, taken in zip(moves_of(steps.rules, self.parts[row]), actions.T, strict=False):
            for face, bids in raises.items() if move.kind in chosen else ():
                np.copyto(taken, self._pick(bids, move, last), where=chosen[move.kind] == face)
            if move.kind in ("call", "exact"):
                taken[:] = call if move.kind == "call" else steps.index.get(EXACT, call)
        if last:  # whatever the cell says, no call of a proved bid, and no raise of a hopeless one
            short = last.count - self.held[row]
            np.copyto(actions, actions[:, :1], where=(short <= 0)[:, None] & (actions == call))
            actions[short > self._most] = call

    def _pick(self, bids: Sequence[int], move: Move, last: Bid | None) -> Array:
        """The move's bid among these on one face, or the nearest that there is."""
        place = np.array(move.extra)
        if last is None:
            place = place + self.held[0] * (move.kind == "sum") - self._asked[bids[0]]
        return np.take(np.array(bids, np.int16), place, mode="clip")


def _raises(steps: Ladder, seat: int, last: Bid | None) -> Mapping[int, Sequence[int]]:
    """The numbers of the legal bids by face, neither entering nor leaving zhai if they need not."""
    zhai, found = bool(last and last.zhai), dict[tuple[int, bool], list[int]]()
    for bid in steps.legal(seat, last):
        if isinstance(bid, Bid):
            found.setdefault((bid.face, bid.zhai), []).append(steps.index[bid])
    return {face: found.get((face, zhai), bids) for (face, _), bids in found.items()}


def view_of(steps: Ladder, seat: int) -> View:
    """Seats with equal cups share a view."""
    return _view(steps, steps.dice.index(steps.dice[seat]))


_view = lru_cache(maxsize=256)(View)
