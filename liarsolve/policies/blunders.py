"""The moves that a hand should never make, judged from its cup and the last bid alone.

A move is *dominated* if the hand proves that it ends the round as badly as can be, or that a call
ends it as well as can be. A *blunder* is such a move, or the call of a likely bid while a raise is
as likely as not. Masks are by [last bid, kind, hand], with the kinds of `Dominated`.
"""

import numpy as np

from liarsolve.arrays import Array, Bool, Float64, Int64, padded
from liarsolve.game.ladder import Ladder
from liarsolve.policies.cup_odds import CupOdds, cup_odds
from liarsolve.solver.model.dominated import KINDS, RAISE, Dominated

PLAIN_CALL = 0
LIKELY_BID, LIKELY_RAISE = 0.75, 0.5  # plain odds
_SAME_PAYOFF = 1e-9


def dominated(view: CupOdds, payoffs: Array, seat: int) -> Bool:
    """The dominated moves, for payoffs as `round_payoffs`. Some legal move is always left."""
    calls = len(payoffs)
    worst, best = payoffs[:, :, seat].min(), payoffs[:, :, seat].max()
    barred = np.zeros((len(view.counts), KINDS, len(view.hands)), np.bool_)
    if best - worst < _SAME_PAYOFF:
        return barred
    possible = _possible_margins(view, payoffs.shape[-1] // 2)
    by_call = payoffs[:, seat - 1, seat]
    for call, pay in enumerate(by_call):
        barred[:, call] = ~possible[:, pay > worst + _SAME_PAYOFF].any(axis=1)
    no_raise = np.array([not len(view.raises(last)) for last in range(len(barred))])
    barred[:, PLAIN_CALL] &= ~(barred[:, :calls].all(axis=1) & no_raise[:, None])

    others = np.array([*range(calls), RAISE])
    for call in reversed(range(calls)):  # of two sure calls, the plain one stays
        sure = ~possible[:, by_call[call] < best - _SAME_PAYOFF].any(axis=1)
        barred[:, others] |= np.expand_dims(sure, 1)
        barred[:, call] &= ~sure
    return barred


def blunders(view: CupOdds, payoffs: Array, seat: int) -> Bool:
    """The dominated moves, and the calls that throw away a safe way out."""
    barred = dominated(view, payoffs, seat)
    barred[:, PLAIN_CALL] |= needless_calls(view, view.odds) & ~barred[:, RAISE]
    return barred


def needless_calls(view: CupOdds, odds: Float64) -> Bool:
    """By [last bid, hand], as the `odds` are: whether that bid is likely, and so is some raise."""
    needless = np.zeros(odds.shape, np.bool_)
    for last, row in enumerate(odds):
        if len(raises := view.raises(last)):
            needless[last] = (row >= LIKELY_BID) & (odds[raises].max(axis=0) >= LIKELY_RAISE)
    return needless


def safest_raise(view: CupOdds, last: int, safe: float) -> Int64:
    """By hand: the highest raise with `safe` odds, or else the likeliest."""
    raises = view.raises(last)
    odds: Float64 = view.odds[raises]
    highest = np.where(odds >= safe, raises[:, None], -1).max(axis=0)
    moves: Int64 = np.where(highest >= 0, highest, raises[odds.argmax(axis=0)])
    return moves


def dominated_table(ladder: Ladder, payoffs: Array) -> Dominated:
    """Every seat's dominated moves, each with the move that takes their place."""
    views, bids = [cup_odds(ladder, seat) for seat in range(len(ladder.dice))], len(ladder.bids)
    width = padded(max(len(view.hands) for view in views))
    barred = np.zeros((len(views), bids, KINDS, width), np.uint8)
    instead = np.zeros((len(views), bids, width), np.int16)
    for seat, view in enumerate(views):
        mask, hands = dominated(view, payoffs, seat), len(view.hands)
        barred[seat, ..., :hands] = mask
        for last in np.flatnonzero(mask.any(axis=(1, 2))).tolist():
            move = bids + mask[last, PLAIN_CALL].astype(np.int64)  # the first call that is left
            if len(view.raises(last)):
                raising = mask[last, PLAIN_CALL] & ~mask[last, RAISE]
                move = np.where(raising, safest_raise(view, last, safe=1), move)
            instead[seat, last, :hands] = move * mask[last].any(axis=0)
    return Dominated.of(barred, instead)


def _possible_margins(view: CupOdds, widest: int) -> Bool:
    """By [bid, margin, hand]: whether some roll makes the true count that far above the bid's.

    Margins run from -`widest` to `widest`, which stand for all beyond them too.
    """
    beyond = view.ladder.top + 1  # the count that no roll reaches
    reaching = np.zeros((len(view.claims), beyond + 1, len(view.hands)), object)
    reaching[:, :beyond] = [view.reaching(claim) for claim in view.claims]
    edges = np.clip(view.counts[:, None] + np.arange(-widest, widest + 2), 0, beyond)
    edges[:, 0], edges[:, -1] = 0, beyond
    rolls = reaching[view.claim_of[:, None], edges]
    possible: Bool = rolls[:, :-1] != rolls[:, 1:]
    return possible
