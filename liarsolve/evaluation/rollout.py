"""What each action is worth if everyone afterwards recalls only the last bid.

That is a short recursion down the ladder, for every hand of the free seat against a list of deals.
With two seats the list is the other cup's hands, so nothing is sampled. With more, each hand of the
next seat comes with random hands for the rest, and only this turn's showdowns are exact.
"""

import math

import numpy as np

from liarsolve.arrays import Array
from liarsolve.budget import Budget
from liarsolve.evaluation.challenges import Challenges
from liarsolve.evaluation.opponent_model import OpponentModel
from liarsolve.policies.cup_odds import cup_odds
from liarsolve.policies.simulator import true_counts
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.tree import NONE

DEALS = 250  # at least, with three or more seats


class Rollout:
    """Values for the `free` seat against a model of the others.

    `hope` is a chance, at each later turn, of seeing the other cups. It stands for what their bids
    will give away, which a seat that recalls only the last would miss. Below 0 it is a
    chance of losing on the spot, which makes for short rounds.
    """

    def __init__(
        self, model: OpponentModel, free: int, hope: float, budget: Budget, rng: np.random.Generator
    ) -> None:
        self._game = game = model.game
        self._free, self._evaluator, self._ladder = free, Evaluator(game), model.ladder
        seats, bids = len(game.widths), len(game.counts)
        self._next, *rest = ((free + step) % seats for step in range(1, seats))
        priors = [prior[prior > 0] for prior in game.priors]
        own, theirs = len(priors[free]), len(priors[self._next])
        size = theirs * (math.ceil(DEALS / theirs) if rest else 1)
        budget.check(4 * bids * size * 3 * (own + bids // 2))

        dealt = [rng.choice(len(prior), size, p=prior) for prior in priors]
        dealt[self._next] = np.arange(size) % theirs
        replies = model.table(self._next)[dealt[self._next]]  # [deal, own bid, action]
        returns = replies[..., :bids]  # [deal, own bid, the bid that comes back]
        for seat in rest:
            budget.check()
            returns = returns @ model.table(seat)[dealt[seat], :, :bids]
        spared = (replies[..., :bids] - returns).sum(axis=2) / (seats - 1)  # others settle it
        calls = replies[..., bids:]
        weights = (returns.sum(axis=1) + 1e-6) * priors[self._next][dealt[self._next], None]
        dealt = [hands[:, None] for hands in dealt]
        dealt[free] = np.arange(own)[None]  # so that counts come by [deal, hand]
        counts, claims = true_counts(self._ladder, dealt), cup_odds(self._ladder, free).claim_of

        pay = game.pay[:, :, free].astype(np.float32)
        said = np.zeros((bids + len(pay), size, own), np.float32)  # the value of an action
        faced = np.zeros((size, bids, own), np.float32)  # and of a turn, by its last bid
        self._onward = np.zeros((own, bids, theirs), np.float32)
        for number, bid in reversed(list(enumerate(self._ladder.bids))):
            budget.check()
            margins = pay.shape[-1] // 2 + counts[claims[number]] - bid.count
            up = number + 1
            onward = (returns[:, None, number, up:] @ faced[:, up:])[:, 0] + spared[:, number, None]
            called = np.einsum("dc,cdh->dh", calls[:, number], pay[:, free][:, margins])
            said[number] = onward + called
            kept = onward if rest else said[number]
            self._onward[:, number] = kept.reshape(-1, theirs, own).mean(axis=0).T
            said[bids:] = pay[:, free - 1][:, margins]
            scores = weights[:, number].astype(np.float32) @ said[up:]
            legal = game.legal[free, number, up:]
            scores[~legal] = -np.inf
            faced[:, number] = said[up + scores.argmax(axis=0), :, np.arange(own)].T
            if hope < 0:
                faced[:, number] += hope * (faced[:, number] + 1)
            elif hope:
                seen = said[up:].max(axis=0, where=legal[:, None, None], initial=-1)
                faced[:, number] += hope * (seen - faced[:, number])
        self.challenges = Challenges(game, free, calls[:theirs])
        self._faced = faced[:theirs, : 0 if rest else bids].copy()

    def values(self, last: int, beliefs: Array, hands: Array | slice = slice(None)) -> Array:
        """By [action, hand], given each cup's chances by [seat, hand]. The illegal get -inf."""
        game, free, (own, bids, theirs) = self._game, self._free, self._onward.shape
        belief = beliefs[self._next, :theirs].astype(np.float32)
        onward = (self._onward[hands, last + 1 :] @ belief).T
        values = np.zeros((game.legal.shape[2], onward.shape[1]), np.float32)
        values[last + 1 : bids] = onward
        if len(beliefs) > 2:
            values[last + 1 : bids] += self.challenges.above(last, beliefs)[:, :own][:, hands]
        for call in range(len(game.pay)) if last != NONE else ():
            ending = self._evaluator.called(free, free, last, call, beliefs)
            values[bids + call] = ending[:own][hands]
        values[~game.legal[free, last]] = -np.inf
        return values

    def facing(self, bid: int, belief: Array) -> Array:
        """By hand, with two seats: a quick figure for what facing the bid is worth."""
        value: Array = belief.astype(np.float32) @ self._faced[:, bid]
        return value
