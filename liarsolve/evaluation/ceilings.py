"""What a best response could win if it saw the other cup.

Against one opponent who recalls only the last bid, that is a short recursion down the ladder. No
real strategy wins more, so the search can drop most bids without trying them.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array
from liarsolve.budget import Budget
from liarsolve.policies.cup_odds import cup_odds
from liarsolve.policies.policy import History, Policy, last_bid
from liarsolve.policies.simulator import true_counts
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.tree import NONE

MAX_BYTES = 3 * 10**8


class Ceilings(NamedTuple):
    values: Array  # [seat in turn, last bid, the opponent's hand, the free seat's hand]
    called: Array  # [bid]: whether the opponent answers it with a plain call, whatever their hand
    pure: bool  # whether the opponent never mixes


def ceilings_apply(game: Game, opponent: Policy) -> bool:
    size = 16 * len(game.counts) * int(game.widths.prod(dtype=float))
    return len(game.widths) == 2 and opponent.start is None and size <= MAX_BYTES


def find_ceilings(game: Game, opponent: Policy, free: int, budget: Budget) -> Ceilings:
    """The clairvoyant values of every turn that can come up."""
    bids, other, view = len(game.counts), 1 - free, cup_odds(opponent.ladder, free)
    own, theirs = np.count_nonzero(game.priors[[free, other]], axis=1)
    hands = {free: np.arange(own)[None], other: np.arange(theirs)[:, None]}
    counts = true_counts(opponent.ladder, [hands[0], hands[1]])  # by [claim, their hand, own]
    values, called = np.ones((2, bids, theirs, own)), np.zeros(bids, bool)
    pure = True

    def value_of(seat: int, last: int, action: int) -> Array:
        if action < bids:
            return np.asarray(values[1 - seat, action])
        pay = game.pay[action - bids, 1 - seat, free]
        margins = counts[view.claim_of[last]] - view.counts[last]
        return np.asarray(pay.take(len(pay) // 2 + margins, mode="clip"))

    for (last, seat), history in sorted(turns(game).items(), reverse=True)[:-1]:  # but the opening
        budget.check()
        if seat == free:
            legal = np.flatnonzero(game.legal[seat, last]).tolist()
            values[seat, last] = reduce(np.maximum, (value_of(seat, last, a) for a in legal))
        else:
            mix = opponent.mix(None, history, np.ones(theirs, bool))
            values[seat, last] = sum(
                row[:, None] * value_of(seat, last, a) for a, row in mix.items()
            )
            called[last] = list(mix) == [bids]
            pure &= all(np.isin(row, (0, 1)).all() for row in mix.values())
    return Ceilings(values, called, pure)


def turns(game: Game) -> dict[tuple[int, int], History]:
    """A shortest history for each last bid and seat in turn."""
    found: dict[tuple[int, int], History] = {(NONE, 0): ()}
    histories: list[History] = [()]
    for history in histories:
        seat, after = game.turns[len(history) : len(history) + 2].tolist()
        legal = game.legal[seat, last_bid(history), : len(game.counts)]
        for bid in np.flatnonzero(legal).tolist():
            if (bid, after) not in found:
                found[bid, after] = (*history, bid)
                histories.append((*history, bid))
    return found
