"""How seats learn and how a tree grows. None of it bears on the certificate.

Fees, thresholds and the idle reach are relative to the error, so the tree widens as that falls.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Role:
    """How one seat learns, and how readily it gets new actions."""

    alpha: float
    """Positive regrets shrink by t**alpha / (t**alpha + 1) in iteration t, as in discounted CFR."""
    negative_discount: float = 0.0
    """The share of a negative regret that is kept, so that a poor action stays unused."""
    fee: float = 0.0
    """What it pays for a bid's room, so that a low bid must earn the tree it needs."""
    threshold: float = 1e-3
    """The gain that a missing action must promise."""
    room_penalty: float = 0.0
    """How much a bid's room raises that threshold."""
    response_weight: float = 1.0
    """The weight of the hands that only a best response brings to a node."""
    used: float = 3e-4
    """The reach below which an action is idle."""
    averaged_every: int = 1
    """Its play joins the average once in this many iterations, which saves trips to memory."""


@dataclass(frozen=True)
class Schedule:
    roles: tuple[Role, Role]
    """That of a hero, and that of every other seat."""
    gamma: float
    """Iteration t has the weight t**gamma in the average, which so forgets the smaller trees."""
    optimism: float = 0.0
    """How many more times each iteration's regret counts in the next, which damps cycles."""
    wake: int = 3
    """An action that no hand takes is tried once in this many iterations."""
    every: int = 10
    """The fewest iterations in a round."""
    stretch: float = 0.025
    """Later, this share of the iterations so far."""
    rate: float = 0.1
    """The most that a tree grows in a round."""
    drop: float = 0.3
    """An idle action goes if, without it, less than this share of the threshold would leak."""

    def role(self, seat: int, hero: int | None) -> Role:
        return self.roles[seat != hero]
