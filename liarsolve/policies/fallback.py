"""What a stored strategy plays where its plan has nothing to say.

It is the best reply, from the hand and the last bid alone, to a table of ordinary players. It
allows for what their bids say about their cups, for how often a raise is called, and for the bid
that it will face if the bidding comes round again.

These moves are part of a solution and of its checksum. So the arithmetic has one result on every
processor: it keeps to + - * / and sqrt, and to our own dot products.
"""

from functools import lru_cache, reduce

import numpy as np

from liarsolve.arrays import Float64, Int16, Int64
from liarsolve.game.hands import ways
from liarsolve.game.ladder import Ladder
from liarsolve.policies.blunders import needless_calls
from liarsolve.policies.cup_odds import OPENING, CupOdds, cup_odds
from liarsolve.policies.rough_odds import coarse_dot, dot, rough_tails

# The ordinary player, tuned on the panel without its held-out players.
_DOUBT = 0.42  # the plain odds at which they call half the time
_WAVER = 0.5  # the span of odds over which they go from always calling to never
_SURPRISE = 0.01  # the least chance that they call, and that they raise
_STRIDE = 8  # a raise that skips this many others is an eighth as tempting
_KEENNESS = 0.7  # how much they favour a face that they hold
_LAPS = 3  # of bidding, to find which bids come up

_HOPELESS = 1e-4  # a bid that no hand gives better odds is never weighed, unless it is the lowest


class _Ordinary:
    """How an ordinary player bids with one cup. A last bid's axis ends with the opening."""

    def __init__(self, view: CupOdds) -> None:
        bids = len(view.ladder.bids)
        self.tails = rough_tails(view)
        self.odds = odds = self.tails[view.claim_of, view.counts]
        rolls = view.ladder.rules.sides ** len(view.hands[0])
        prior = np.array([[ways(hand) / rolls] for hand in view.hands])
        means = reduce(np.add, self.tails.swapaxes(0, 1))
        lean = means - dot(means, prior)  # [claim, hand]: what it adds above an average hand

        near = np.zeros((bids + 1, bids))
        for last in range(OPENING, bids):
            raises = view.raises(last)
            near[last, raises] = 1 / (_STRIDE + np.arange(len(raises))) ** 3
        keen = _KEENNESS * lean[view.claim_of]
        appeal = (odds * odds + 1e-6) * (keen + np.sqrt(1 + keen * keen))
        choice = dot(near, appeal)
        calls = np.clip(0.5 + (_DOUBT - odds) / _WAVER, _SURPRISE, 1 - _SURPRISE)
        calls[choice[:bids] == 0] = 1
        goes_on = _ratio(prior.T * np.vstack([1 - calls, np.ones(len(prior))]), choice)

        self.calls: Float64 = dot(calls, prior)
        """By [bid, 1]: how often they call it."""
        self.raises: Float64 = near * coarse_dot(goes_on, appeal.T)
        """By [last, bid]: how often they make that raise."""
        self.tells: Float64 = np.hstack(
            [near * coarse_dot(goes_on * row, appeal.T) for row in lean]
        )
        """By [last, claim and bid]: `raises` times the mean lean of the hands that do so."""


def fallback_moves(ladder: Ladder, seat: int) -> Int16:
    """By [last bid, hand]: the number of the action to take. The final row is the opening."""
    return _moves(ladder, ladder.dice[seat:] + ladder.dice[:seat])


@lru_cache(maxsize=64)
def _moves(ladder: Ladder, cups: tuple[int, ...]) -> Int16:
    """The moves of the first of these cups, worked out from the top of the ladder down."""
    view, call = cup_odds(ladder, ladder.dice.index(cups[0])), len(ladder.bids)
    me, *others = (_ordinary(ladder, cup) for cup in cups)
    shifts = _shifts(me, others)
    needless = needless_calls(view, me.odds)  # exact ens odds take seconds at a large table
    comes_back = reduce(coarse_dot, (other.raises[:call] for other in others))

    def believed(bids: Int64, last: int) -> Float64:
        """By [bid, hand]: the odds, once the bidding up to `last` has shifted each count."""
        claims, plain = view.claim_of[bids], me.odds[bids]
        needed = np.clip(view.counts[bids] - shifts[claims, last], 0, ladder.top)
        below = np.minimum(needed.astype(np.int64), ladder.top - 1)
        low, high = me.tails[claims, below], me.tails[claims, below + 1]
        shifted = low + (high - low) * (needed - below)[:, None]
        odds: Float64 = np.where((plain == 0) | (plain == 1), plain, shifted)
        return odds

    moves = np.full((call + 1, len(view.hands)), call, np.int16)
    later = np.zeros(me.odds.shape)  # [bid, hand]: the chance to pass it on, and lose all the same
    hopeful = me.odds.max(axis=1) > _HOPELESS
    for last in range(call - 1, OPENING - 1, -1):
        risk = np.inf if last == OPENING else believed(np.array([last]), last)[0]
        if len(raises := view.raises(last)):
            raises = raises[hopeful[raises] | (raises == raises[0])]
            risks = others[0].calls[raises] * (1 - believed(raises, last)) + later[raises]
            calls = risk <= risks.min(axis=0)
            if last != OPENING:  # whatever the model says
                calls &= ~needless[last]
            moves[last] = np.where(calls, call, raises[risks.argmin(axis=0)])
            risk = np.where(calls, risk, risks.min(axis=0))
        if last > 0:
            later[:last] += comes_back[:last, last, None] * risk
    moves.flags.writeable = False
    return moves


@lru_cache(maxsize=8)
def _ordinary(ladder: Ladder, cup: int) -> _Ordinary:
    return _Ordinary(cup_odds(ladder, ladder.dice.index(cup)))


def _shifts(me: _Ordinary, others: list[_Ordinary]) -> Float64:
    """By [claim, last]: how far the others' cups are above average, when that bid comes to me."""
    flow = np.zeros((1, len(me.raises)))  # how often each bid is the last, if any seat may open
    flow[0, OPENING] = 1
    for player in _LAPS * [*others, me]:
        flow[:, :OPENING] = dot(flow, player.raises)
    leans = np.zeros((len(me.tails), flow.size))
    for player in others:
        told = dot(flow, player.tells).reshape(len(leans), -1)
        leans[:, :OPENING] = dot(leans, player.raises) + told
        flow[:, :OPENING] = dot(flow, player.raises)
    return _ratio(leans, flow)


def _ratio(top: Float64, bottom: Float64) -> Float64:
    """`top / bottom`, and 0 where the bottom is."""
    ratio: Float64 = np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)
    return ratio
