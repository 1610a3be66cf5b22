"""A round's tally, pooled by kind of hand as a player would pool it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from liarsolve.cards.sheet.cheat_sheet import best_face
from liarsolve.game.bids import CALL, ENS, SUM, Action, Bid, bid_flag, following
from liarsolve.game.hands import Hand, ens_faces, is_staircase, share
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import face_in_words
from liarsolve.policies.outlook import outlook
from liarsolve.solutions.solution import Solution, profile_of
from liarsolve.solutions.tally import tally


@dataclass
class Habit:
    """What hands of one kind do. Each field is summed over the times that they act in a round."""

    actions: dict[Action, float] = field(default_factory=lambda: defaultdict(float))
    true: float = 0.0
    """The plain odds of the bid faced."""
    wrong_calls: float = 0.0

    @property
    def reach(self) -> float:
        return sum(self.actions.values())

    @property
    def calls(self) -> float:
        return self.actions.get(CALL, 0.0)


class Situation(NamedTuple):
    dice: int
    facing: Bid
    matching: int


class Holding(NamedTuple):
    """A kind of hand: how many it holds of its best face, and whether it is a trappe."""

    held: int
    trappe: bool = False

    def __str__(self) -> str:
        return "trappe" if self.trappe else f"holds {self.held}"


class Opening(NamedTuple):
    """An opening bid, with its face told by what it is to the hand."""

    number: int
    face: str

    def __str__(self) -> str:
        return f"sum {self.number}" if self.face == "sum" else f"{self.number} {self.face}"


BEST, OTHER = "of its best face", "of another face"


def replies(solution: Solution) -> dict[Situation, Habit]:
    """The answers to each bid, in rank order. Seats with equal cups are pooled."""
    steps, counted = profile_of(solution).ladder, tally(solution)
    habits: dict[Situation, Habit] = defaultdict(Habit)
    for move, made in counted.made.items():
        if move.facing is None:
            continue
        view, number = outlook(steps, move.seat), steps.index[move.facing]
        lost = counted.lost[move] if move.action is CALL else 0 * made
        matching = view.held[view.claim_of[number]]
        sums = [np.bincount(matching, part) for part in (made, made * view.odds[number], lost)]
        for held in np.flatnonzero(sums[0]).tolist():
            habit = habits[Situation(steps.dice[move.seat], following(move.facing, None), held)]
            habit.actions[move.action] += float(sums[0][held])
            habit.true += float(sums[1][held])
            habit.wrong_calls += float(sums[2][held])
    order = sorted(habits, key=lambda at: (-at.dice, steps.index[at.facing], at.matching))
    return {at: habits[at] for at in order}


def openings(solution: Solution) -> Iterator[tuple[Hand, Bid, float]]:
    """Each hand's opening bids, with the share of rounds that begin so."""
    start = profile_of(solution).spot()
    for bid, chances in start.policy.items():
        assert isinstance(bid, Bid)
        for place in np.flatnonzero(chances):
            yield start.hands[place], bid, float(chances[place] * start.reach[0, place])


def main_face(steps: Ladder, hand: Hand) -> int:
    """The face that the hand holds most, the highest of equals."""
    return SUM if steps.sum_round else best_face(steps.rules, hand)


def holding(steps: Ladder, hand: Hand) -> Holding:
    """The hand's kind. In a sum round, it holds its pips."""
    trappe = is_staircase(steps.rules, hand) and not steps.sum_round
    return Holding(share(steps.rules, hand, main_face(steps, hand)), trappe)


def opening(steps: Ladder, hand: Hand, bid: Bid) -> Opening:
    """The bid as its maker sees it. Any face that ties for the most is a best face."""
    rules = steps.rules
    if bid.face not in ens_faces(rules):
        return Opening(bid.count, face_name(steps, bid.face))
    best = share(rules, hand, bid.face) == holding(steps, hand).held
    return Opening(bid.count, (BEST if best else OTHER) + bid_flag(bid))


def face_name(steps: Ladder, face: int) -> str:
    """What a bid is on: "threes", "ens" or "sum"."""
    return {ENS: "ens", SUM: "sum"}.get(face) or face_in_words(steps.rules, face)
