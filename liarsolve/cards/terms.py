"""The terms that cards and cheat sheets share: in words, and for every hand of a cup at once.

Your *best face* is the one that you hold most: the highest of equals, and never the wild face.
What a bid *needs* is its count less what you hold of it.
A *switch* is the lowest raise on the best of the other faces.
*Par* is what the dice that you cannot see add to a face on average.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from liarsolve.arrays import Array
from liarsolve.game import Rules
from liarsolve.game.bids import SUM
from liarsolve.game.hands import counting_faces, ens_faces, share
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import face_in_words
from liarsolve.policies.cup_odds import OPENING, cup_odds

NO_BID = -1
SWITCH = "To switch, make the lowest raise on your best face among the others that you may bid."


def best_face_in_words(rules: Rules) -> str:
    never = "" if rules.wild is None else f"never {face_in_words(rules, rules.wild)}, and "
    return (
        f"Your best face is the face that you hold most of{wilds_too(rules)}: "
        f"{never}the highest in a tie."
    )


def wilds_too(rules: Rules) -> str:
    return "" if rules.wild is None else f" (wild {face_in_words(rules, rules.wild)} count)"


def holding_in_words(rules: Rules) -> list[str]:
    """What else these rules change about what a hand holds."""
    sentences = {
        "A trappe is a cup that runs from 1 (just 1, or 1 2, or 1 2 3 ...), and holds one more "
        "than its dice, of every face.": rules.trappe,
        "A full cup holds what it would count in a showdown.": rules.special_cups,
        "A bid of ens (alike) names no face, and you hold as many of it as of your best "
        "face.": rules.faceless,
        "Enter or leave zhai only if you must. Facing zhai, count no wilds at all.": rules.has_zhai,
        "In palifico nothing is wild, and any face may be your best.": rules.palifico,
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def par(rules: Rules, unseen: int, face: int, zhai: bool = False) -> int:
    """What so many dice add to a face on average, to the nearest whole and halves up."""
    if face == SUM:
        return (unseen * (rules.sides + 1) + 1) // 2
    return (2 * unseen * len(counting_faces(rules, face, zhai)) + rules.sides) // (2 * rules.sides)


class Terms:
    """One seat's. Bids go by number, and hands in the order of `all_hands`. Get it from `terms`."""

    def __init__(self, ladder: Ladder, seat: int) -> None:
        self.ladder, self.seat = ladder, seat
        self._odds = odds = cup_odds(ladder, seat)
        self.hands, self.unseen = odds.hands, sum(odds.others)
        self.held = odds.held[odds.claim_of]
        self.needs = odds.counts[:, None] - self.held
        self.surely_true = odds.true_rolls == odds.all_rolls
        self.surely_false = odds.true_rolls == 0
        """All four by [bid, hand]."""
        self._switches: dict[tuple[int, bool], Array] = {}
        self._shares = {
            (face, zhai): np.array([share(ladder.rules, hand, face, zhai) for hand in self.hands])
            for face in (SUM, *ens_faces(ladder.rules))
            for zhai in (False, True)
        }

    def raises(self, last: int) -> dict[int, list[int]]:
        """The legal bids by face, lowest first. None enters or leaves zhai unless its face must."""
        bids, zhai = self.ladder.bids, self._in_zhai(last)
        by_claim: dict[tuple[int, bool], list[int]] = {}
        for number in self._odds.raises(last).tolist():
            by_claim.setdefault((bids[number].face, bids[number].zhai), []).append(number)
        return {face: by_claim.get((face, zhai), found) for (face, _), found in by_claim.items()}

    def best(self, last: int) -> tuple[Array, Array]:
        """By hand: the best face, and what is held of it. In a sum round, SUM and the die."""
        return self._best_of([SUM] if self.ladder.sum_round else ens_faces(self.ladder.rules), last)

    def switch(self, last: int, *, up: bool = False) -> Array:
        """By hand: the switch, or NO_BID. `up` allows only the faces that keep the count."""
        if (last, up) not in self._switches:
            self._switches[last, up] = self._find_switch(last, up)
        return self._switches[last, up]

    def _find_switch(self, last: int, up: bool) -> Array:
        bids, faces = self.ladder.bids, set(ens_faces(self.ladder.rules))
        lowest = {
            face: raises[0]
            for face, raises in self.raises(last).items()
            if face in faces - {bids[last].face}
            if not up or bids[raises[0]].count == bids[last].count
        }
        if not lowest:
            return np.full(len(self.hands), NO_BID)
        return np.array([lowest[face] for face in self._best_of([*lowest], last)[0].tolist()])

    def _best_of(self, faces: Sequence[int], last: int) -> tuple[Array, Array]:
        faces = sorted(faces, reverse=True)  # the first of equals is taken
        held = np.array([self._shares[face, self._in_zhai(last)] for face in faces])
        return np.take(faces, held.argmax(axis=0)), held.max(axis=0)

    def _in_zhai(self, last: int) -> bool:
        return last != OPENING and self.ladder.bids[last].zhai


def terms(ladder: Ladder, seat: int) -> Terms:
    """Seats with equal cups share theirs."""
    return _terms(ladder, ladder.dice.index(ladder.dice[seat]))


_terms = lru_cache(maxsize=256)(Terms)
