"""What a seat earns when given players meet: worked out if time allows, or else by dealing."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

import numpy as np

from liarsolve.budget import Budget
from liarsolve.evaluation.tree_search import TreeSearch
from liarsolve.policies.simulator import play_rounds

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

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return asdict(self) | {"bounds": list(self.bounds)}


def nearly_sure(result: Result) -> float:
    """A value that the truth is all but certain to reach."""
    return max(result.value - 3 * result.error, result.bounds[0])


def mean_result(results: Sequence[Result]) -> Result:
    """The mean of results that were found apart."""
    low, high = map(fmean, zip(*(result.bounds for result in results), strict=True))
    error = math.hypot(*(result.error for result in results)) / len(results)
    deals = sum(result.deals for result in results)
    return Result(fmean(result.value for result in results), (low, high), deals, error)


def find_result(
    play: TreeSearch, seat: int, budget: Budget, rng: np.random.Generator, most: float = math.inf
) -> Result:
    """The seat's value, from the bounds that `play` has reached and, if need be, from deals."""
    low, high = play.bounds(seat)
    deals = losses = 0
    with budget.share(1):
        while high - low > CLOSE_ENOUGH and deals < min(most, MAX_DEALS):
            batch = min(deals // 4 + 1, MAX_DEALS - deals)  # one that is cut short is not counted
            losses += int((play_rounds(play.policies, batch, rng, budget) == seat).sum())
            deals += batch
    if deals:
        swing = 1 + 1 / (play.seats - 1)
        smoothed = (losses + 1) / (deals + 2)  # a clean sweep has an error too
        error = swing * math.sqrt(smoothed * (1 - smoothed) / deals)
        if error < (high - low) / 2:
            mean = swing * (1 - losses / deals) - 1
            return Result(min(max(mean, low), high), (low, high), deals, error)
    return Result((low + high) / 2, (low, high), error=max(high - low, 0) / 2)
