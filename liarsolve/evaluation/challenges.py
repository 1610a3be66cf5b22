"""What the next seat's calls are worth to a bidder, for all bids at once."""

from functools import reduce

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from liarsolve.arrays import Array
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.game import FACELESS, Game


class Challenges:
    """For a `bidder` whose next seat calls with the chances `calls`, by [hand, bid, call]."""

    def __init__(self, game: Game, bidder: int, calls: Array) -> None:
        seats, span = len(game.widths), int(game.spans.max())
        self._game, self._evaluator, self._bidder = game, Evaluator(game), bidder
        self._next, *self._rest = ((bidder + step) % seats for step in range(1, seats))
        self._calls = np.zeros((*calls.shape[1:], game.priors.shape[1]), np.float32)
        self._calls[..., : len(calls)] = calls.transpose(1, 2, 0)
        # By [seat, claim, share, hand], and then by [bid, call, share, hand]:
        self._holds = (game.shares[:, :, None] == np.arange(span)[:, None]).astype(np.float32)
        self._callers = self._calls[:, :, None] * self._holds[self._next, game.claims, None]
        # By [bid, call, what the two of them hold, what the rest do]:
        counts = np.arange(2 * span - 1)[:, None] + np.arange(len(self._rest) * (span - 1) + 1)
        pay = game.pay[:, bidder, bidder]
        margins = pay.shape[-1] // 2 + counts - game.counts[:, None, None]
        self._pay = pay.take(margins, axis=1, mode="clip").swapaxes(0, 1)

    def above(self, last: int, beliefs: Array) -> Array:
        """By [bid above `last`, hand]: the value of being called, times its chance."""
        game, up, reach = self._game, last + 1, beliefs.astype(np.float32)
        claims, cups = game.claims[up:], [self._holds[seat] @ reach[seat] for seat in self._rest]
        rest = np.array([reduce(np.convolve, cup) for cup in zip(*cups, strict=True)])
        pay = (self._pay[up:] @ rest[claims, None, :, None])[..., 0]
        callers = self._callers[up:] @ reach[self._next]
        windows = sliding_window_view(pay, callers.shape[-1], axis=-1)
        by_share = np.einsum("bcst,bct->bs", windows, callers)
        values = np.take_along_axis(by_share, game.shares[self._bidder, claims], axis=1)
        faceless = up + np.flatnonzero(claims == FACELESS)  # which no sum of shares tells
        for bid in faceless.tolist():
            values[bid - up] = self.of(bid, beliefs, self._calls[bid])
        return values

    def of(self, bid: int, beliefs: Array, calls: Array) -> Array:
        """By hand: the same for one bid, if the calls have these chances by [call, hand]."""
        value, reach = np.zeros(beliefs.shape[1]), beliefs.copy()
        for call, row in enumerate(calls):
            reach[self._next, : len(row)] = beliefs[self._next, : len(row)] * row
            value += self._evaluator.called(self._bidder, self._next, bid, call, reach)
        return value
