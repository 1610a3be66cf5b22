"""The usual rules of thumb and the panel's model players, as policies."""

from fractions import Fraction
from numbers import Real

import numpy as np

from liarsolve.arrays import Float64, Int64
from liarsolve.errors import InputError, quote, suggest
from liarsolve.game import RulesLike, as_rules
from liarsolve.game.bids import ENS, Action, Bid, following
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
from liarsolve.policies.outlook import OPENING, Outlook, outlook
from liarsolve.policies.panel import PANEL, Manner

RULES_OF_THUMB = ("threshold", "expected", "honest")
BASELINES = (*RULES_OF_THUMB, *PANEL)

_FEW_DICE = 60  # up to here, all of a cup's hands cost little more than one


class Baseline:
    """A simple player. It sees the plain odds, and reads nothing into anyone's bids.

    With `traits` it plays as they say, and `name` is only a label.
    """

    last_bid_only = True

    def __init__(
        self,
        name: str,
        rules: RulesLike,
        dice: DiceLike,
        threshold: float = 0.5,
        traits: Manner | None = None,
    ) -> None:
        self.name, self.rules, self.dice = name, as_rules(rules), read_dice(dice)
        self.threshold = Fraction(threshold).limit_denominator(10**9)  # so that 1 / 3 is a third
        self.traits = traits or PANEL.get(name)
        self._ladder = ladder(self.rules, self.dice)
        self._views: dict[Hand, tuple[Outlook, int]] = {}
        self._answers: dict[tuple[Outlook, int], tuple[list[Action], Float64]] = {}

    def __call__(self, hand: HandLike, history: HistoryLike = ()) -> dict[Action, float]:
        bids = read_history(self.rules, self.dice, history)
        seat = len(bids) % len(self.dice)
        view, column = self._view(seat, read_hand(self.rules, hand, self.dice[seat]))
        actions, chances = self._answer(view, bids[-1] if bids else None)
        return {a: p for a, p in zip(actions, chances[:, column].tolist(), strict=True) if p}

    def __repr__(self) -> str:
        return f"<Baseline {self.name}>"

    def chances(self, seat: int, last: int) -> Float64:
        """By [action, hand]: how the seat answers the bid numbered `last`, which is -1 to open."""
        return self._chances(outlook(self._ladder, seat), last)

    def _view(self, seat: int, hand: Hand) -> tuple[Outlook, int]:
        """An outlook that has this hand, and the hand's place in it."""
        if hand not in self._views:
            small = count_hands(self.rules, len(hand)) <= MAX_HANDS and sum(self.dice) <= _FEW_DICE
            view = outlook(self._ladder, seat) if small else Outlook(self._ladder, seat, (hand,))
            self._views[hand] = view, view.hands.index(hand)
        return self._views[hand]

    def _answer(self, view: Outlook, last: Bid | None) -> tuple[list[Action], Float64]:
        """The actions that some hand takes, and their chances."""
        key = view, self._ladder.index[last] if last else OPENING
        if key not in self._answers:
            chances = self._chances(*key)
            taken = np.flatnonzero(chances.any(axis=1))
            actions = [self._ladder.actions[number] for number in taken]
            spoken = [following(a, last) if isinstance(a, Bid) else a for a in actions]
            self._answers[key] = spoken, chances[taken]
        return self._answers[key]

    def _chances(self, view: Outlook, last: int) -> Float64:
        if self.traits:
            return self.traits.chances(view, last)
        chances = np.zeros((len(self._ladder.actions), len(view.hands)))
        chances[self._moves(view, last), np.arange(len(view.hands))] = 1
        return chances

    def _moves(self, view: Outlook, last: int) -> Int64:
        """By hand: the action of a rule of thumb."""
        raises, call, opens = view.raises(last), len(self._ladder.bids), last == OPENING
        if not len(raises):
            return np.full(len(view.hands), call)
        likeliest = raises[view.true_rolls[raises].argmax(axis=0)]  # the lowest of equals
        if self.name == "threshold":
            line = self.threshold * view.all_rolls
            doubts = view.true_rolls[last] * line.denominator < line.numerator
            return np.where(doubts & (not opens), call, likeliest)

        means = view.expected_rolls
        sound = view.counts[:, None] <= (means // view.all_rolls).astype(np.int64)[view.claim_of]
        merit = np.unique(means, return_inverse=True)[1].reshape(means.shape)
        # Ens always expects the most, and would be the only bid ever made.
        merit += means.size * np.c_[[face != ENS for face, _ in view.claims]]
        merit = merit[view.claim_of] * (self._ladder.top + 1) + view.counts[:, None]
        downwards = raises[::-1]  # the highest of equals
        best = downwards[np.where(sound, merit, -1)[downwards].argmax(axis=0)]
        failing = call if self.name == "honest" and not opens else likeliest
        moves = np.where(sound[raises].any(axis=0), best, failing)
        return np.where(sound[last] | opens | (self.name == "honest"), moves, call)


def baseline(name: str, rules: RulesLike, dice: DiceLike, *, threshold: float = 0.5) -> Baseline:
    """A rule of thumb, or a model of a person, as a policy for this round.

    "threshold" calls a bid whose plain odds are below `threshold`, and otherwise makes the raise
    most likely to be true. "expected" calls a bid above the expected count, and otherwise bids the
    expected count of its best face, or failing that the likeliest raise. "honest" bids in the same
    way, but calls when every raise is above the expected count.

    The models are "timid", "steady", "bold", "bluffer", "loose", "trusting", "erratic" and "sharp".
    """
    key = name.strip().lower() if isinstance(name, str) else name
    if key not in BASELINES:
        raise InputError(f"There is no baseline called {quote(name)}. {suggest(key, BASELINES)}")
    if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
        raise InputError(f"threshold must be a chance from 0 to 1, not {quote(threshold)}.")
    return Baseline(key, rules, dice, float(threshold))
