"""Hands as a player thinks of them, "I have three fives", and a round's tally pooled that way."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array
from liarsolve.game import Rules
from liarsolve.game.bids import ENS, SUM, Action, Bid, bid_flag, following
from liarsolve.game.hands import Hand, all_hands, best_face, ens_faces, is_staircase, share
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import face_in_words
from liarsolve.policies.cup_odds import cup_odds
from liarsolve.solutions.spot import Profile
from liarsolve.solutions.tally import SeatAction

RARE = 0.01  # of the likeliest hand's arrivals at a spot: below this, a hand's play is mostly noise


class Holding(NamedTuple):
    """A kind of hand: how many it holds of its best face, and whether it is a trappe."""

    held: int
    trappe: bool = False

    def __str__(self) -> str:
        return "trappe" if self.trappe else f"holds {self.held}"


class Band(NamedTuple):
    """The hands of one strength."""

    label: str
    blocks: dict[int, list[Hand]]
    """By best face."""


class Opening(NamedTuple):
    """An opening bid, with its face told by what it is to the hand."""

    number: int
    face: str

    def __str__(self) -> str:
        return f"sum {self.number}" if self.face == "sum" else f"{self.number} {self.face}"


class Situation(NamedTuple):
    """A cup of so many dice that faces a bid, and adds `matching` to it."""

    dice: int
    facing: Bid
    matching: int


@dataclass
class PooledPlay:
    """What hands of one kind do. Each field is summed over the times that they act in a round."""

    actions: dict[Action, float] = field(default_factory=lambda: defaultdict(float))
    odds: float = 0.0
    """The plain odds of the bid faced."""

    @property
    def reach(self) -> float:
        return sum(self.actions.values())


def main_face(ladder: Ladder, hand: Hand) -> int:
    """The hand's best face, or SUM in a sum round."""
    return SUM if ladder.sum_round else best_face(ladder.rules, hand)


def holding(ladder: Ladder, hand: Hand) -> Holding:
    """The hand's kind. In a sum round, it holds its pips."""
    trappe = is_staircase(ladder.rules, hand) and not ladder.sum_round
    return Holding(share(ladder.rules, hand, main_face(ladder, hand)), trappe)


def opening_hands(ladder: Ladder) -> dict[Holding, list[Hand]]:
    """The opener's hands of each kind."""
    kinds = defaultdict(list)
    for hand in all_hands(ladder.rules.sides, ladder.dice[0]):
        kinds[holding(ladder, hand)].append(hand)
    return dict(kinds)


def bands(rules: Rules, hands: tuple[Hand, ...]) -> list[Band]:
    """Strongest first. A cup of one die needs no grouping, so its hands share a band."""
    if len(hands[0]) == 1:
        return [Band("", {hand[0]: [hand] for hand in hands})]

    def shape(hand: Hand) -> tuple[int, list[int], Hand]:
        plain = sorted((hand.count(face) for face in set(hand) - {rules.wild}), reverse=True)
        return -hand.count(rules.wild), [-count for count in plain], hand

    groups: dict[Holding, dict[int, list[Hand]]] = defaultdict(lambda: defaultdict(list))
    for hand in sorted(hands, key=shape):
        face = best_face(rules, hand)
        groups[Holding(share(rules, hand, face), is_staircase(rules, hand))][face].append(hand)
    return [
        Band(str(kind), dict(sorted(blocks.items())))
        for kind, blocks in sorted(groups.items(), reverse=True)
    ]


def openings(profile: Profile) -> Iterator[tuple[Hand, Bid, float]]:
    """Each hand's opening bids, with the share of rounds that begin so."""
    start = profile.spot()
    for bid, chances in start.policy.items():
        assert isinstance(bid, Bid)
        for place in np.flatnonzero(chances):
            yield start.hands[place], bid, float(chances[place] * start.reach[0, place])


def opening(ladder: Ladder, hand: Hand, bid: Bid) -> Opening:
    """The bid as its maker sees it. Any face that ties for the most is a best face."""
    rules = ladder.rules
    if bid.face not in ens_faces(rules):
        return Opening(bid.count, face_name(ladder, bid.face))
    best = share(rules, hand, bid.face) == holding(ladder, hand).held
    return Opening(bid.count, ("of its best face" if best else "of another face") + bid_flag(bid))


def replies(ladder: Ladder, made: Mapping[SeatAction, Array]) -> dict[Situation, PooledPlay]:
    """The answers to each bid in a tally, in rank order. Seats with equal cups are pooled."""
    pooled: dict[Situation, PooledPlay] = defaultdict(PooledPlay)
    for taken, often in made.items():
        if taken.facing is None:
            continue
        seen, number = cup_odds(ladder, taken.seat), ladder.index[taken.facing]
        matching = seen.held[seen.claim_of[number]]
        reach = np.bincount(matching, often)
        odds = np.bincount(matching, often * seen.odds[number])
        for held in np.flatnonzero(reach).tolist():
            play = pooled[Situation(ladder.dice[taken.seat], following(taken.facing, None), held)]
            play.actions[taken.action] += float(reach[held])
            play.odds += float(odds[held])
    order = sorted(pooled, key=lambda at: (-at.dice, ladder.index[at.facing], at.matching))
    return {at: pooled[at] for at in order}


def proving_false(ladder: Ladder, dice: int, bid: Bid) -> set[int]:
    """The numbers of matching dice with which any cup of this size proves the bid false."""
    seen, number = cup_odds(ladder, ladder.dice.index(dice)), ladder.index[bid]
    matching = seen.held[seen.claim_of[number]]
    return set(matching.tolist()) - set(matching[seen.true_rolls[number] > 0].tolist())


def face_name(ladder: Ladder, face: int) -> str:
    """What a bid is on: "threes", "ens" or "sum"."""
    return {ENS: "ens", SUM: "sum"}.get(face) or face_in_words(ladder.rules, face)
