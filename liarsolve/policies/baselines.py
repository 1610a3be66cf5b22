"""Players that see only the plain odds: the rules of thumb, and the panel's models of people.

To add one, write a `Heuristic` and name it in `RULES_OF_THUMB`. It then works wherever a policy
does, at any table.
"""

from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Protocol

import numpy as np

from liarsolve.arrays import Bool, Float64, Int64
from liarsolve.errors import InputError, quote, suggest
from liarsolve.game import RulesLike, as_rules
from liarsolve.game.bids import ENS, Action
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import ladder
from liarsolve.game.limits import MAX_HANDS
from liarsolve.game.notation import (
    DiceLike,
    HandLike,
    HistoryLike,
    read_dice,
    read_hand,
    read_history,
)
from liarsolve.game.solvable import count_hands
from liarsolve.policies.cup_odds import OPENING, CupOdds, cup_odds
from liarsolve.policies.panel import PANEL
from liarsolve.policies.policy import LastBidPolicy, Mix, as_mix, spoken, surely

_FEW_DICE = 60  # up to here, all of a cup's hands cost little more than one


class Heuristic(Protocol):
    """A way to play from the hand and the last bid, at any table."""

    def chances(self, view: CupOdds, last: int) -> Float64:
        """By [action, hand]: how it answers the bid numbered `last`, or OPENING."""


@dataclass(frozen=True)
class Threshold:
    """Calls a bid whose plain odds are below the line, and otherwise makes the likeliest raise."""

    line: Fraction = Fraction(1, 2)

    def chances(self, view: CupOdds, last: int) -> Float64:
        moves = _likeliest_raises(view, last)
        if last != OPENING:
            true_rolls = view.true_rolls[last] * self.line.denominator
            doubts = true_rolls < self.line.numerator * view.all_rolls
            moves = np.where(doubts, len(view.ladder.bids), moves)
        return surely(view.ladder, moves)


class Expected:
    """Calls a bid above the expected count, and otherwise bids that count of its best face."""

    def chances(self, view: CupOdds, last: int) -> Float64:
        moves = _expected_raises(view, last, otherwise=_likeliest_raises(view, last))
        if last != OPENING:
            moves = np.where(_within_expected(view)[last], moves, len(view.ladder.bids))
        return surely(view.ladder, moves)


class Honest:
    """Bids the expected count of its best face, and calls when every raise is above that."""

    def chances(self, view: CupOdds, last: int) -> Float64:
        calls = np.full(len(view.hands), len(view.ladder.bids))
        otherwise = _likeliest_raises(view, last) if last == OPENING else calls
        return surely(view.ladder, _expected_raises(view, last, otherwise))


RULES_OF_THUMB: dict[str, Heuristic] = {
    "threshold": Threshold(),
    "expected": Expected(),
    "honest": Honest(),
}
BASELINES: dict[str, Heuristic] = {**RULES_OF_THUMB, **PANEL}


class Baseline(LastBidPolicy):
    """A heuristic at one table. It reads nothing into anyone's bids."""

    def __init__(self, name: str, rules: RulesLike, dice: DiceLike, traits: Heuristic) -> None:
        super().__init__(ladder(as_rules(rules), read_dice(dice)))
        self.name, self.traits = name, traits
        self._views: dict[Hand, tuple[CupOdds, int]] = {}
        self._answers: dict[tuple[CupOdds, int], Mix] = {}

    def chances(self, seat: int, last: int) -> Float64:
        return self.traits.chances(cup_odds(self.ladder, seat), last)

    def __call__(self, hand: HandLike, history: HistoryLike = ()) -> dict[Action, float]:
        """One hand's probabilities, even where a cup has too many hands to list."""
        bids = read_history(self.rules, self.dice, history)
        seat, last = len(bids) % len(self.dice), bids[-1] if bids else None
        view, column = self._view(seat, read_hand(self.rules, hand, self.dice[seat]))
        key = view, self.ladder.index[last] if last else OPENING
        if key not in self._answers:
            self._answers[key] = as_mix(self.traits.chances(*key))
        return spoken(self.ladder, self._answers[key], column, last)

    def __repr__(self) -> str:
        return f"<Baseline {self.name}>"

    def _view(self, seat: int, hand: Hand) -> tuple[CupOdds, int]:
        """Odds that cover this hand, and the hand's place in them."""
        if hand not in self._views:
            small = count_hands(self.rules, len(hand)) <= MAX_HANDS and sum(self.dice) <= _FEW_DICE
            view = cup_odds(self.ladder, seat) if small else CupOdds(self.ladder, seat, (hand,))
            self._views[hand] = view, view.hands.index(hand)
        return self._views[hand]


def baseline(name: str, rules: RulesLike, dice: DiceLike, *, threshold: float = 0.5) -> Baseline:
    """A rule of thumb, or a model of a person, as a policy for this round.

    "threshold" calls a bid whose plain odds are below `threshold`, and otherwise makes the raise
    most likely to be true. "expected" calls a bid above the expected count, and otherwise bids the
    expected count of its best face, or failing that the likeliest raise. "honest" bids in the same
    way, but calls when every raise is above the expected count.

    The models are "timid", "steady", "bold", "bluffer", "loose", "trusting", "erratic" and "sharp".
    """
    key = name.strip().lower() if isinstance(name, str) else name
    if not isinstance(key, str) or key not in BASELINES:
        raise InputError(f"There is no baseline called {quote(name)}. {suggest(key, BASELINES)}")
    if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
        raise InputError(f"threshold must be a chance from 0 to 1, not {quote(threshold)}.")
    if key == "threshold":
        line = Fraction(float(threshold)).limit_denominator(10**9)  # so that 1 / 3 is a third
        return Baseline(key, rules, dice, Threshold(line))
    return Baseline(key, rules, dice, BASELINES[key])


def _likeliest_raises(view: CupOdds, last: int) -> Int64:
    """By hand: the raise most likely to be true, the lowest of equals. With none left, the call."""
    raises = view.raises(last)
    if not len(raises):
        return np.full(len(view.hands), len(view.ladder.bids))
    likeliest: Int64 = raises[view.true_rolls[raises].argmax(axis=0)]
    return likeliest


def _within_expected(view: CupOdds) -> Bool:
    """By [bid, hand]: whether the count is at most what the hand expects of that face."""
    expected = (view.expected_rolls // view.all_rolls).astype(np.int64)
    within: Bool = view.counts[:, None] <= expected[view.claim_of]
    return within


def _expected_raises(view: CupOdds, last: int, otherwise: Int64) -> Int64:
    """By hand: the highest raise within the expected count, on the face that expects most."""
    downwards = view.raises(last)[::-1]  # so that the highest of equals is taken
    if not len(downwards):
        return otherwise
    means, within = view.expected_rolls, _within_expected(view)[downwards]
    merit = np.unique(means, return_inverse=True)[1].reshape(means.shape)
    # Ens always expects the most, and would be the only bid ever made.
    merit += means.size * np.c_[[face != ENS for face, _ in view.claims]]
    merit = merit[view.claim_of] * (view.ladder.top + 1) + view.counts[:, None]
    best = downwards[np.where(within, merit[downwards], -1).argmax(axis=0)]
    return np.where(within.any(axis=0), best, otherwise)
