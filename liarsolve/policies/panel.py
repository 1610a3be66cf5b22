"""Model players of people. They are invented, not fitted to anyone's games."""

from dataclasses import dataclass

import numpy as np

from liarsolve.arrays import Float64, Int64
from liarsolve.game.bids import ENS
from liarsolve.policies.cup_odds import OPENING, CupOdds

SPAN = 6  # how many raises a person weighs at once
LOW_OPENING = 2


@dataclass(frozen=True)
class Traits:
    """A way to play, from the hand and the last bid. Every trait is a chance from 0 to 1.

    With the defaults it opens two of its best face, calls below 40%, and otherwise makes the
    likeliest of the next six raises. It never calls exact.
    """

    doubt: float = 0.4
    """It calls a bid whose plain odds are below this."""
    waver: float = 0.0
    """How far that line moves from turn to turn: the scale of a logistic noise."""
    jump: float = 0.0
    """How often it bids its best face as high as it dares."""
    daring: float = 0.5
    """A jump goes to the highest count whose plain odds are at least this."""
    follow: float = 0.0
    """How often, when it does not jump, it just says one more of the same face."""
    bluff: float = 0.0
    """How often it swaps the bid it meant for any of six neighbours, whatever it holds."""

    def chances(self, view: CupOdds, last: int) -> Float64:
        """By [action, hand]: how it answers the bid numbered `last`, or OPENING."""
        ladder, raises = view.ladder, view.raises(last)
        chances = np.zeros((len(ladder.actions), len(view.hands)))
        calls = self._calls(view, last) if len(raises) else np.ones(len(view.hands))
        chances[len(ladder.bids)] = calls
        if len(raises):
            chances[raises] = (1 - calls) * self._bids(view, last, raises)
        return chances

    def _calls(self, view: CupOdds, last: int) -> Float64:
        if last == OPENING:
            return np.zeros(len(view.hands))
        odds: Float64 = view.odds[last]
        if not self.waver:
            return np.where(odds < self.doubt, 1.0, 0.0)
        calls = 0.5 + 0.5 * np.tanh((self.doubt - odds) / (2 * self.waver))
        return np.where((odds == 0) | (odds == 1), 1 - odds, calls)  # nobody wavers over a proof

    def _bids(self, view: CupOdds, last: int, raises: Int64) -> Float64:
        """By [raise, hand], given that it does not call."""
        odds, hands = view.odds[raises], np.arange(len(view.hands))
        on_best = view.claim_of[raises, None] == _best_claims(view)
        step = odds[:SPAN].argmax(axis=0)
        if last == OPENING:
            low = on_best & (view.counts[raises, None] >= min(LOW_OPENING, view.ladder.top))
            step = same = np.where(low.any(axis=0), low.argmax(axis=0), step)
        else:
            more = np.flatnonzero(view.claim_of[raises] == view.claim_of[last])
            same = np.full_like(step, more[0]) if len(more) else step
        dared = on_best & (odds >= self.daring)
        leap = np.where(dared.any(axis=0), len(raises) - 1 - dared[::-1].argmax(axis=0), step)

        bids, span, stays = np.zeros(odds.shape), min(SPAN, len(raises)), 1 - self.jump
        ways = (leap, self.jump), (same, stays * self.follow), (step, stays * (1 - self.follow))
        for meant, often in ways:
            bids[meant, hands] += often * (1 - self.bluff)
            neighbours = np.maximum(meant, span - 1) - np.arange(span)[:, None]
            bids[neighbours, hands] += often * self.bluff / span
        return bids


def _best_claims(view: CupOdds) -> Int64:
    """By hand: the ordinary face that it holds most of, the lowest of equals."""
    odd = [zhai or face in (ENS, view.ladder.rules.wild) for face, zhai in view.claims]
    by_face = np.argsort([face for face, _ in view.claims], kind="stable")
    best: Int64 = by_face[np.where(np.c_[odd], -1, view.held)[by_face].argmax(axis=0)]
    return best


PANEL = {
    "timid": Traits(),
    "steady": Traits(doubt=0.35, waver=0.05, jump=0.3, daring=0.8, follow=0.2, bluff=0.1),
    "bold": Traits(doubt=0.35, waver=0.05, jump=0.8, daring=0.5, bluff=0.05),
    "bluffer": Traits(doubt=0.4, waver=0.06, jump=0.25, daring=0.65, bluff=0.45),
    "loose": Traits(doubt=0.6, waver=0.08, jump=0.15, daring=0.75, bluff=0.1),
    "trusting": Traits(doubt=0.22, waver=0.05, jump=0.1, daring=0.6, follow=0.5, bluff=0.1),
    "erratic": Traits(doubt=0.45, waver=0.15, jump=0.4, daring=0.4, follow=0.2, bluff=0.3),
    "sharp": Traits(doubt=0.48, waver=0.03, jump=0.6, daring=0.7, bluff=0.2),
}

HELD_OUT = ("trusting", "erratic", "sharp")
"""Nothing is tuned on these, so they show how a strategy does against strangers."""
