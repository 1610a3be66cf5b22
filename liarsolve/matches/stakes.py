"""From the match chances that follow a round to its payoffs, and back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from liarsolve.arrays import Array
from liarsolve.game import Rules
from liarsolve.matches.positions import Position, endings
from liarsolve.solver.model.game import round_payoffs

_NOISE = 1e-10


@dataclass(frozen=True, eq=False)
class Stakes:
    """Match chances as zero-sum payoffs that span a single round's range."""

    payoffs: Array | None
    """As `round_payoffs`, or None where they are the round's own."""
    shifts: tuple[float, ...]
    scale: float
    """The match chance that one unit of value is worth."""

    def chance(self, value: float, seat: int = 0) -> float:
        """The chance to win the match that a seat's value in the round stands for."""
        return min(max(self.shifts[seat] + self.scale * value, 0.0), 1.0)


def prospects(
    rules: Rules, position: Position, chances: Callable[[Position], Sequence[float]]
) -> Array:
    """Each seat's match chance after each ending of the round, shaped as `round_payoffs`."""
    ends = endings(rules, position)
    calls, seats, margins = np.add(max(ends), 1)
    table = np.zeros((calls, seats, seats, margins))
    for (call, bidder, margin), ending in ends.items():
        table[call, bidder, list(ending.safe), margin] = 1
        if ending.next:
            table[call, bidder, list(ending.seats), margin] = chances(ending.next)
    return table


def stakes_of(rules: Rules, dice: tuple[int, ...], table: Array) -> Stakes:
    """Rescale `prospects` by one factor for all seats, and a shift for each."""
    worst, spans = table.min(axis=(0, 1, 3)), np.ptp(table, axis=(0, 1, 3))
    if spans.max() < _NOISE:  # nothing that happens in this round matters
        return Stakes(None, tuple(worst.tolist()), 0.0)
    # Every ending shares out the same total. Zero lies equally far up each seat's span.
    shifts = worst + spans * (table[0, 0, :, 0] - worst).sum() / spans.sum()
    scale = float(spans.max()) * (len(dice) - 1) / len(dice)
    payoffs = (table - shifts[:, None]) / scale
    payoffs -= payoffs.mean(axis=2, keepdims=True)
    # With two endings this holds just if winning the round beats losing it.
    plain = np.abs(payoffs - round_payoffs(rules, dice)).max() * scale < _NOISE
    return Stakes(None if plain else payoffs, tuple(shifts.tolist()), scale)
