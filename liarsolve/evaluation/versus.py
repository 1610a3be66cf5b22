"""What a seat earns when given players meet: worked out if time allows, or else by dealing."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache, reduce
from statistics import fmean
from typing import Any

import numpy as np

from liarsolve.arrays import Array
from liarsolve.budget import Budget
from liarsolve.evaluation.bracket import Bracket
from liarsolve.game import Rules
from liarsolve.game.bids import ENS, Bid
from liarsolve.game.hands import all_hands, ens_faces, share
from liarsolve.game.ladder import Ladder
from liarsolve.solver.model.snapshot import History

CLOSE_ENOUGH = 1e-3  # dealing a million rounds would do no better
MAX_DEALS = 100_000
_OFTEN = 8  # a history that so many rounds of one batch come to will come again


@dataclass(frozen=True)
class Result:
    """A value that is certain to lie within `bounds`, which meet if it is exact."""

    value: float
    bounds: tuple[float, float]
    deals: int = 0
    """If the bounds stayed wide, how many dealt rounds `value` is the mean of."""
    error: float = 0.0
    """Then its standard error; otherwise the most that it can be off."""

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return asdict(self) | {"bounds": list(self.bounds)}


def surely(result: Result) -> float:
    """A value that the truth is all but certain to reach."""
    return max(result.value - 3 * result.error, result.bounds[0])


def mean_result(results: Sequence[Result]) -> Result:
    """The mean of results that were found apart."""
    low, high = map(fmean, zip(*(result.bounds for result in results), strict=True))
    error = math.hypot(*(result.error for result in results)) / len(results)
    deals = sum(result.deals for result in results)
    return Result(fmean(result.value for result in results), (low, high), deals, error)


def find_result(
    play: Bracket, seat: int, budget: Budget, rng: np.random.Generator, most: float = math.inf
) -> Result:
    """The seat's value, from the bounds that `play` has reached and, if need be, from deals."""
    low, high = play.bounds(seat)
    deals = losses = 0
    with budget.share(1):
        while high - low > CLOSE_ENOUGH and deals < min(most, MAX_DEALS):
            batch = min(deals // 4 + 1, MAX_DEALS - deals)  # one that is cut short is not counted
            losses += int((_losers(play, batch, budget, rng) == seat).sum())
            deals += batch
    if deals:
        swing = 1 + 1 / (play.seats - 1)
        smoothed = (losses + 1) / (deals + 2)  # a clean sweep has an error too
        error = swing * math.sqrt(smoothed * (1 - smoothed) / deals)
        if error < (high - low) / 2:
            mean = swing * (1 - losses / deals) - 1
            return Result(min(max(mean, low), high), (low, high), deals, error)
    return Result((low + high) / 2, (low, high), error=max(high - low, 0) / 2)


def _losers(play: Bracket, size: int, budget: Budget, rng: np.random.Generator) -> Array:
    """Deal rounds and play them out, together for as long as their bids agree."""
    seats, steps = play.seats, play.players[0].ladder
    dealt = np.array([rng.choice(play.hands[s], size, p=play.prior(s)) for s in range(seats)])
    losers, pay = np.zeros(size, int), play.game.pay
    waiting: list[tuple[History, list[Hashable], Array]]
    waiting = [((), [player.start for player in play.players], np.arange(size))]
    while waiting:
        budget.check()
        history, states, rounds = waiting.pop()
        seat = len(history) % seats
        hands, needed = dealt[seat, rounds], np.zeros(play.hands[seat], bool)
        needed[hands] = True
        player, rare = play.players[seat], len(rounds) < _OFTEN
        mix = (player.glance if rare else player.mix)(states[seat], history, needed)
        totals = np.array(list(mix.values()))[:, hands].cumsum(axis=0)
        said = np.array(list(mix))[(totals <= rng.random(len(rounds)) * totals[-1]).sum(axis=0)]
        for action in set(said.tolist()):
            these = rounds[said == action]
            if action < play.bids:
                onward = [p.after(s, action) for p, s in zip(play.players, states, strict=True)]
                waiting.append(((*history, action), onward, these))
            else:
                bid = steps.bids[history[-1]]
                margins = true_counts(steps, bid, dealt[:, these]) - bid.count
                ending = pay[action - play.bids, seat - 1]
                losers[these] = ending[:, pay.shape[-1] // 2 + margins].argmin(axis=0)
    return losers


def true_counts(steps: Ladder, bid: Bid, dealt: Iterable[Array]) -> Array:
    """What the cups show for the bid's face, given each seat's hands by their numbers."""
    faces = ens_faces(steps.rules) if bid.face == ENS else (bid.face,)
    cups = zip(steps.dice, dealt, strict=True)
    shares = (_shares(steps.rules, cup, faces, bid.zhai)[:, hands] for cup, hands in cups)
    counts: Array = reduce(np.add, shares).max(axis=0)
    return counts


@lru_cache(maxsize=256)
def _shares(rules: Rules, cup: int, faces: tuple[int, ...], zhai: bool) -> Array:
    hands = all_hands(rules.sides, cup)
    return np.array([[share(rules, hand, face, zhai) for hand in hands] for face in faces])
