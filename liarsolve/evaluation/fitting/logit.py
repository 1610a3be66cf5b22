"""A model of one person: a conditional logit, in which each cue of a move draws them to it.

A turn is two choices, whether to call and then what to bid. In each, an option's chance grows with
the exponential of its weighted cues. No cue names a table, so the same weights play at any.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from liarsolve.arrays import Array, Float64
from liarsolve.game.bids import ENS
from liarsolve.policies.cup_odds import OPENING, CupOdds
from liarsolve.policies.panel import SPAN

Choice: TypeAlias = Literal["call", "open", "raise"]
CUES: dict[Choice, int] = {"call": 10, "open": 33, "raise": 33}
"""How many each kind of choice has."""
ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Logit:
    """A `Heuristic`, with a weight for each cue of each kind of choice."""

    weights: Mapping[Choice, Float64]

    def chances(self, view: CupOdds, last: int, hands: Array | slice = ALL) -> Float64:
        """By [action, hand]: how it answers the bid numbered `last`, or OPENING."""
        call, raises = len(view.ladder.bids), view.raises(last)
        chances = np.zeros((len(view.ladder.actions), len(view.odds[0, hands])))
        if not len(raises):
            chances[call] = 1
        elif last == OPENING:
            chances[raises] = self._choose("open", bid_cues(view, last, hands))
        else:
            goes_on, *chances[call:] = self._choose("call", call_cues(view, last, hands))
            chances[raises] = goes_on * self._choose("raise", bid_cues(view, last, hands))
        return chances

    def _choose(self, choice: Choice, cues: Array) -> Float64:
        appeal = np.einsum("c,coh->oh", self.weights[choice], cues)
        odds: Float64 = np.exp(appeal - appeal.max(axis=0))
        return np.asarray(odds / odds.sum(axis=0))


def split(weights: Array) -> dict[Choice, Array]:
    """One vector of all the weights, by kind of choice."""
    return dict(zip(CUES, np.split(weights, np.cumsum([*CUES.values()])[:-1]), strict=True))


def call_cues(view: CupOdds, last: int, hands: Array | slice = ALL) -> Array:
    """By [cue, option, hand]. The options are to raise, and then each of the calls."""
    raises, odds = view.raises(last), view.odds[:, hands]
    true, safest = odds[last], odds[raises].max(axis=0)
    surplus = view.counts[:, None] - _expected(view, hands)
    # People's lines are sharp, so the odds are stretched until a modest weight can draw one.
    doubts = [2, 20 * (true - 0.4), 8 * (safest - 0.5), surplus[last], 2 * (surplus[last] > 0)]
    doubts += [2 * (surplus[raises] > 0).all(axis=0), 2 * (true < 0.5), 2 * (true == 1)]
    cues = np.zeros((len(doubts) + 2, 1 + len(view.ladder.calls), len(true)), np.float32)
    cues[:-2, 1] = _stacked(doubts, true.shape)
    cues[-2, 2:], cues[-1, 2:] = 2, 8 * true * (1 - true)  # the exact call
    return cues


def bid_cues(view: CupOdds, last: int, hands: Array | slice = ALL) -> Array:
    """By [cue, raise, hand]."""
    raises, wild = view.raises(last), view.ladder.rules.wild
    claims, count = view.claim_of[raises], view.counts[raises, None]
    face, zhai = (np.array(column)[claims, None] for column in zip(*view.claims, strict=True))
    odds, held = view.odds[raises][:, hands], view.held[claims][:, hands]
    surplus, rank = count - _expected(view, hands)[raises], np.arange(len(raises))[:, None]

    def first_best(merit: Array) -> Array:
        return np.asarray(rank == merit.argmax(axis=0))

    def most(merit: Array) -> Array:
        return np.asarray(merit == merit.max(axis=0))

    cheapest = np.zeros(rank.shape, bool)  # on its face
    cheapest[np.unique(claims, return_index=True)[1]] = True
    same = claims[:, None] == (OPENING if last == OPENING else view.claim_of[last])
    plain = (face != ENS) & (face != wild) & ~zhai
    strength = np.where(plain, held, -1)
    best, highest, lowest = (most(strength + lean * face / 100) for lean in (0, 1, -1))
    switch = most(np.where(same, -2, strength + face / 100))
    fair = (surplus <= 0) & (surplus > -1)  # the expected count, rounded down
    cues = [
        *(4 * odds, np.log(odds + 0.01), odds >= 0.5, odds == 1),
        *(first_best(odds), first_best(np.where(rank < SPAN, odds, -1)), most(odds)),
        *(rank == 0, rank < SPAN, np.log1p(rank), cheapest, same, same & cheapest),
        *(face == wild, face == ENS, zhai, face / 3, held, held == 0),
        *(best, highest, lowest, best & cheapest, highest & cheapest, switch & cheapest),
        *(np.minimum(abs(surplus), 4), fair, best & fair, abs(surplus) <= 0.5),
        *(count == held, count == held + 1, count == 2, count == 3),
    ]
    return _stacked(cues, odds.shape)


def _stacked(cues: Sequence[ArrayLike], shape: tuple[int, ...]) -> Array:
    stack = np.empty((len(cues), *shape), np.float32)
    for number, cue in enumerate(cues):
        stack[number] = cue
    return stack


def _expected(view: CupOdds, hands: Array | slice) -> Float64:
    """By [bid, hand]: the count that the hand expects of the bid's face."""
    means = (view.expected_rolls[:, hands] / view.all_rolls).astype(np.float64)
    return np.asarray(means[view.claim_of])
