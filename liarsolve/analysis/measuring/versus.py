"""What a seat earns when given players meet: worked out if time allows, or else by dealing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from liarsolve.analysis.budget import Budget
from liarsolve.analysis.measuring.bracket import Bracket
from liarsolve.game.hands import all_hands, true_count
from liarsolve.game.ladder import Ladder
from liarsolve.game.verdict import verdict
from liarsolve.solver.model.snapshot import History

CLOSE_ENOUGH = 1e-3  # dealing a million rounds would do no better
MAX_DEALS = 100_000


@dataclass(frozen=True)
class Result:
    """A value that is certain to lie within `bounds`, which meet if it is exact."""

    value: float
    bounds: tuple[float, float]
    deals: int = 0
    """If the bounds stayed wide, how many dealt rounds `value` is the mean of."""
    error: float = 0.0
    """Then its standard error; otherwise the most that it can be off."""


def find_result(
    ladder: Ladder, play: Bracket, seat: int, budget: Budget, rng: np.random.Generator
) -> Result:
    """The seat's value, from the bounds that `play` has reached and, if need be, from deals."""
    low, high = play.bounds(seat)
    losses: list[bool] = []
    with budget.share(1):
        while high - low > CLOSE_ENOUGH and len(losses) < MAX_DEALS:
            budget.check()
            losses.append(_loser(ladder, play, rng) == seat)
    if losses:
        swing = 1 + 1 / (play.seats - 1)
        smoothed = (sum(losses) + 1) / (len(losses) + 2)  # a clean sweep has an error too
        error = swing * math.sqrt(smoothed * (1 - smoothed) / len(losses))
        if error < (high - low) / 2:
            mean = swing * (1 - sum(losses) / len(losses)) - 1
            return Result(min(max(mean, low), high), (low, high), len(losses), error)
    return Result((low + high) / 2, (low, high), error=max(high - low, 0) / 2)


def _loser(ladder: Ladder, play: Bracket, rng: np.random.Generator) -> int:
    """Deal one round and play it out."""

    def draw(chances: Sequence[float]) -> int:
        total = np.cumsum(chances)
        return int(total.searchsorted(rng.random() * total[-1], side="right"))

    dealt = [draw(play.prior(seat).tolist()) for seat in range(play.seats)]
    history: History = ()
    states = [player.start for player in play.players]
    while True:
        seat = len(history) % play.seats
        needed = np.arange(play.hands[seat]) == dealt[seat]
        mix = play.players[seat].mix(states[seat], history, needed)
        action = list(mix)[draw([row[dealt[seat]] for row in mix.values()])]
        if action >= play.bids:
            break
        history += (action,)
        states = [player.after(s, action) for player, s in zip(play.players, states, strict=True)]
    rules, dice, bid = ladder.rules, ladder.dice, ladder.bids[history[-1]]
    hands = [all_hands(rules.sides, cup)[hand] for cup, hand in zip(dice, dealt, strict=True)]
    margin, call = true_count(rules, hands, bid) - bid.count, ladder.calls[action - play.bids]
    return verdict(rules, dice, (seat - 1) % play.seats, call, margin).loser
