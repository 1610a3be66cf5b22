"""How often a strategy loses among model players: what exploitability cannot see."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from liarsolve.errors import InputError, LimitError, quote
from liarsolve.game.ladder import Ladder
from liarsolve.game.limits import MAX_PANEL_ROUNDS
from liarsolve.policies.baselines import baseline
from liarsolve.policies.panel import PANEL
from liarsolve.policies.policy import Policy
from liarsolve.policies.simulator import play_rounds

DEFAULT_ROUNDS = 1200  # which any number of seats up to six divides
_BATCH = 5000


@dataclass(frozen=True)
class Losses:
    """The share of rounds that one seat loses, at a table of each model player."""

    shares: dict[str, float]
    errors: dict[str, float]
    """The standard error of each share."""
    fair: float
    """The share lost by playing just as the others do."""
    rounds: int
    """Against each player, split evenly among the seats."""

    @property
    def mean(self) -> float:
        """The share over all the players."""
        return sum(self.shares.values()) / len(self.shares)

    @property
    def worst(self) -> str:
        """The player among whom it loses most."""
        return max(self.shares, key=self.shares.__getitem__)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "fair": self.fair,
            "mean": self.mean,
            "worst": self.worst,
            "shares": dict(self.shares),
            "errors": dict(self.errors),
            "rounds": self.rounds,
        }

    def __str__(self) -> str:
        mean_error = math.hypot(*self.errors.values()) / len(self.errors)
        return (
            f"Among model players the strategy loses {self.mean:.1%} of rounds "
            f"(± {mean_error:.1%}), where a fair share is {self.fair:.1%}. It loses most among "
            f"{self.worst} ones: {self.shares[self.worst]:.1%} (± {self.errors[self.worst]:.1%})."
        )


def losses(
    ladder: Ladder,
    policy: Policy,
    rounds: int = DEFAULT_ROUNDS,
    seed: int = 0,
    names: Iterable[str] = PANEL,
) -> Losses:
    """Seat the policy in each place in turn, with copies of one baseline in all the others."""
    if not isinstance(rounds, Integral) or rounds < 1:
        raise InputError(f"rounds must be a whole number, 1 or more, not {quote(rounds)}.")
    if rounds > MAX_PANEL_ROUNDS:
        raise LimitError(f"The limit is {MAX_PANEL_ROUNDS:,} rounds against each player.")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number, 0 or more, not {quote(seed)}.")
    seats = len(ladder.dice)
    each = -(-int(rounds) // seats)
    shares, errors = {}, {}
    for name in names:
        rival = baseline(name, ladder.rules, ladder.dice)
        lost = np.zeros(seats)
        for seat in range(seats):
            table = [policy if place == seat else rival for place in range(seats)]
            rng = np.random.default_rng([seed, seat, *name.encode()])
            for done in range(0, each, _BATCH):
                lost[seat] += np.sum(play_rounds(table, min(_BATCH, each - done), rng) == seat)
        lost /= each
        shares[name] = float(lost.mean())
        errors[name] = math.sqrt((lost * (1 - lost)).sum() / each) / seats
    return Losses(shares, errors, 1 / seats, each * seats)
