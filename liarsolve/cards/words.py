"""A card in words: its terms, a sentence for each cell, and a worked example.

The words say all that the card plays, and leave out whatever it never needs.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from liarsolve.cards.cells import (
    FROM_PAR,
    HALVES,
    KINDS_OF_BID,
    Cell,
    Cells,
    Condition,
    Move,
    Part,
    Scope,
    all_hold,
    parts_of,
)
from liarsolve.cards.spots import REPLIES, Guard, Spots, guards_of, spots_of
from liarsolve.cards.terms import (
    NO_BID,
    SWITCH,
    best_face_in_words,
    holding_in_words,
    par,
    wilds_too,
)
from liarsolve.game.bids import CALL, ENS, SUM, Action, Bid
from liarsolve.game.hands import Hand, ways
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import face_in_words, in_words, show_hand
from liarsolve.policies.cup_odds import plain_odds

HEADINGS: dict[Part, str] = {
    "opening": "To open",
    "reply": "Facing a bid",
    "sum opening": "To open the sum round",
    "sum reply": "Facing a sum",
}
BEST_RAISE = "the lowest raise on your best face"
GUARDS: dict[Guard, str] = {
    "surely false": "Before all else, call a bid that cannot be true.",
    "surely true": "Skip any line that would call a bid that must be true.",
    "no such opening": "If you may not open with that count, take the nearest that you may.",
    "no such reply": "If your move is not allowed, make the lowest raise or, with none, call.",
}
_SHARES = {Fraction(1, 2): "half", Fraction(1, 3): "a third", Fraction(1, 6): "a sixth"}


class CellRow(NamedTuple):
    """One cell: its part, what must hold, and the move. A part's first row that fits is played."""

    part: str
    when: str
    move: str


class Example(NamedTuple):
    hand: Hand
    facing: Bid
    working: str
    """The counting, in sentences."""
    action: Action


class Wording:
    def __init__(self, scope: Scope, cells: Cells) -> None:
        self.scope, self.rules, self.cells = scope, scope.rules, cells
        self._asked = {c.clue for part in cells.values() for cell in part for c in cell.conditions}

    def terms(self) -> list[str]:
        """What a reader must know first."""
        rules, terms = self.rules, list[str]()
        if "reply" in self.cells:
            terms.append(best_face_in_words(rules))
            terms.append(
                "What a bid needs from the others is its count minus what you hold of its "
                f"face{wilds_too(rules)}."
            )
            terms += holding_in_words(rules)
            moves = {cell.move.kind for cell in self.cells["reply"]}
            if "switch" in moves or "switch need" in self._asked:
                terms.append(SWITCH)
            if self.scope.fixed_par("reply") is None:
                terms.append(self._par_in_words())
        if "sum reply" in self.cells:
            terms.append("A sum needs its number minus your die.")
            if self.scope.fixed_par("sum reply") is None:
                mean = (rules.sides + 1) / 2
                terms.append(f"Par for a sum is {mean:g} for each other die, rounded up in all.")
        return terms

    def rows(self, part: Part) -> list[CellRow]:
        return [
            CellRow(HEADINGS[part], self._when(part, cell), self._move(part, cell.move))
            for cell in self.cells[part]
        ]

    def sentences(self, part: Part) -> Iterator[str]:
        """One for each cell."""
        for place, (heading, when, move) in enumerate(self.rows(part)):
            lead = "Otherwise" if place else f"{heading},"
            if move == f"make {BEST_RAISE}":
                when = when.replace(BEST_RAISE, "that raise")
            yield f"{lead} {move} if {when}." if when else f"{lead} {move}."

    def guards(self) -> list[str]:
        """The rules that stand above the cells, where these do not imply them."""
        needed = guards_of(self.scope, self.cells)
        return [sentence for guard, sentence in GUARDS.items() if guard in needed]

    def example(self, ladder: Ladder) -> Example:
        """The second seat's reply at a close spot, which passes over as many lines as can be."""
        spots = spots_of(self.scope, ladder, 1)
        _, part = parts_of(spots.ladder)
        own, moves = spots.terms, spots.moves(self.cells)
        bids, openings = ladder.bids, ladder.openings
        lines_passed = np.zeros(own.held.shape, int)
        for place, cell in reversed([*enumerate(self.cells[part])]):
            if cell.conditions:
                lines_passed[all_hold(cell.conditions, spots.clues[REPLIES])] = place + 1
        forbidden = np.take_along_axis(spots.forbidden, moves[..., None], axis=2)[REPLIES, :, 0]
        odds = plain_odds(spots.ladder, own.seat)
        plain = np.array([bid in openings and bid.face != self.rules.wild for bid in bids])
        plain &= [not bid.zhai for bid in bids]
        tests = [  # the last counts most
            np.broadcast_to([ways(hand) for hand in own.hands], odds.shape),
            np.broadcast_to([self.rules.wild in hand for hand in own.hands], odds.shape),
            -np.abs(odds - 0.5).round(3),
            np.array([own.best(last)[0] != bid.face for last, bid in enumerate(bids)]),
            lines_passed,
            (odds > 0) & (odds < 1) & ~forbidden,
            np.broadcast_to(plain[:, None], odds.shape),
        ]
        last, hand = divmod(int(np.lexsort([t.ravel() for t in tests])[-1]), len(own.hands))
        action = spots.ladder.actions[spots.actions[last, hand, moves[last, hand]]]
        return Example(own.hands[hand], bids[last], self._working(spots, last, hand), action)

    def say(self, action: Action) -> str:
        """A bid as a player would: "five threes", "4 ens"."""
        if isinstance(action, Bid) and action.face == ENS:
            return str(action)
        return in_words(self.rules, action)

    def example_in_words(self, example: Example) -> str:
        hand, facing, working, action = example
        move = "call" if action is CALL else f"say {self.say(action)}"
        return (
            f"For example, you have {show_hand(self.rules, hand)} and the bid is "
            f"{self.say(facing)}. "
            f"{working} So you {move}."
        )

    def _working(self, spots: Spots, last: int, hand: int) -> str:
        own, bids = spots.terms, spots.ladder.bids
        bid, (_, part) = bids[last], parts_of(spots.ladder)
        steps = []
        if self.scope.fixed_par(part) is None:
            usual = par(spots.ladder.rules, own.unseen, bid.face, bid.zhai)
            steps.append(f"With {_dice(own.unseen)} unseen, par is {usual}.")
        if bid.face == SUM:
            return " ".join([*steps, f"The sum needs {own.needs[last, hand]}."])
        face, held = (int(each[hand]) for each in own.best(last))
        steps.append(f"You hold {own.held[last, hand]} of it, so it needs {own.needs[last, hand]}.")
        steps.append(f"Your best face is {face_in_words(self.rules, face)}, and you hold {held}.")
        raises = {
            "raise need": ("The lowest raise on it", own.raises(last).get(face, [NO_BID])[0]),
            "switch need": ("The switch", own.switch(last)[hand]),
        }
        for clue, (name, number) in raises.items():
            if clue in self._asked and number != NO_BID:
                needs = own.needs[number, hand]
                steps.append(f"{name} is {self.say(bids[number])}, which needs {needs}.")
        return " ".join(steps)

    def _par_in_words(self) -> str:
        rules, face = self.rules, Fraction(1, self.rules.sides)
        usual = face if rules.wild is None else 2 * face
        text = f"Par is {_SHARES.get(usual, usual)} of the dice that you cannot see"
        palifico = any(in_force.wild != rules.wild for in_force, _ in self.scope.rounds)
        unwild = {
            f"for a bid on {face_in_words(rules, rules.wild or 1)}": rules.wild in rules.faces,
            "in zhai": rules.has_zhai,
            "in palifico": palifico,
        }
        if cases := [case for case, arises in unwild.items() if arises]:
            text += f" ({_SHARES.get(face, face)} {' or '.join(cases)})"
        return f"{text}, to the nearest whole number, with halves up."

    def _when(self, part: Part, cell: Cell) -> str:
        when = " and ".join(self._condition(part, condition) for condition in cell.conditions)
        if Condition("ens", 1) in cell.conditions:  # which has no face of its own
            return when.replace("the bid's face", "your best face")
        return when

    def _condition(self, part: Part, condition: Condition) -> str:
        clue, number, or_more = condition
        if condition in KINDS_OF_BID:
            if clue == "ens":
                return "the bid is ens" if or_more else "the bid names a face"
            wilds = f"the bid is on wild {face_in_words(self.rules, self.rules.wild or 1)}"
            return f"{wilds} or zhai" if self.rules.has_zhai else wilds
        amount = str(number)
        if clue in FROM_PAR and self.scope.fixed_par(part) is None:
            amount = _from_par(number)
        amount += " or more" if or_more else " or less"
        if part.startswith("sum"):
            return f"the sum needs {amount}" if clue == "need" else f"your die is {amount}"
        if clue in ("held", "best held"):
            amount = "none" if (number, or_more) == (0, False) else amount.replace("less", "fewer")
        or_none = " (or there is none)" if or_more else ""
        return {
            "need": f"the bid needs {amount}",
            "count": f"the bid's count is {amount}",
            "held": f"you hold {amount} of the bid's face",
            "best held": f"you hold {amount} of your best face",
            "raise need": f"{BEST_RAISE} needs {amount}{or_none}",
            "switch need": f"the switch needs {amount}{or_none}",
            "unseen": f"the dice in other cups number {amount.replace('less', 'fewer')}",
        }[clue]

    def _move(self, part: Part, move: Move) -> str:
        if part.endswith("opening"):
            return self._opening(part, move)
        more = ("one", "two")[move.extra]
        if part == "sum reply" and move.kind == "same":
            return f"add {more} to the sum"
        same = "the same face (after ens, of ens)" if self.rules.faceless else "the same face"
        return {
            "call": "call",
            "exact": "say exact",
            "best": f"bid one above {BEST_RAISE}" if move.extra else f"make {BEST_RAISE}",
            "same": f"bid {more} more of {same}",
            "switch": "switch",
            "ens": "make the lowest raise on ens",
            "wild": f"make the lowest raise on {face_in_words(self.rules, self.rules.wild or 1)}",
        }[move.kind]

    def _opening(self, part: Part, move: Move) -> str:
        fixed = self.scope.fixed_par(part)
        amount = _from_par(move.extra) if fixed is None else str(fixed + move.extra)
        if move.base == "par":
            return f"bid {amount} ens" if move.kind == "ens" else f"bid {amount} of your best face"
        if move.base in HALVES:
            text = f"bid as many ens as half the dice on the table (rounded {move.base[5:]})"
            amount = str(move.extra)
        elif part == "sum opening":
            text = "bid your die"
        elif move.kind == "ens":
            text = "bid as many ens as you hold of your best face"
        else:
            text = "bid as many of your best face as you hold"
        if amount == "0":
            return text
        return f"{text}, minus {amount[1:]}" if amount[0] == "-" else f"{text}, plus {amount}"


def _from_par(above: int) -> str:
    if not above:
        return "par"
    return f"par + {above}" if above > 0 else f"par - {-above}"


def _dice(number: int) -> str:
    return "1 die" if number == 1 else f"{number} dice"
