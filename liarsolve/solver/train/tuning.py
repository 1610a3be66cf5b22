"""The solver's tuning. None of it bears on the certificate, only on how soon it is tight.

Fees, bars and the idle reach are relative to the error so far, so the tree widens as that falls.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Role:
    """How one seat learns, and how readily it gets new actions."""

    alpha: float
    """Regrets shrink by t**alpha / (t**alpha + 1) in iteration t."""
    negative_discount: float = 0.0
    """The share of a negative regret that is kept, so that a poor action stays unused."""
    fee: float = 0.0
    """What it pays for a bid's room, so that a low bid must earn the tree it needs."""
    bar: float = 1e-3
    """The gain that a missing action must promise."""
    wariness: float = 0.0
    """How much a bid's room raises that bar."""
    curiosity: float = 1.0
    """The weight of the hands that only a best response brings to a node."""
    used: float = 3e-4
    """The reach below which an action is idle."""


@dataclass(frozen=True)
class Schedule:
    roles: tuple[Role, Role]
    """That of a hero, and that of every other seat."""
    gamma: float
    """Iteration t has the weight t**gamma in the average, which so forgets the smaller trees."""
    optimistic: bool = False
    """Whether to count each iteration's regret twice in the next, which damps cycles."""
    wake: int = 3
    """An action that no hand takes is tried once in this many iterations."""
    every: int = 10
    """The fewest iterations between surveys."""
    stretch: float = 0.025
    """Later, this share of the iterations so far."""
    rate: float = 0.1
    """The most that a tree grows in a round."""
    drop: float = 0.3
    """An idle action goes if, without it, less than this share of the bar would leak."""

    def role(self, seat: int, hero: int | None) -> Role:
        return self.roles[seat != hero]

    def gate(self, error: float, target: float) -> float:
        """A hero gets new bids only while its exploiter gains less than this.

        Near the target, mending the leaks of the bids that it has is the quicker way there.
        """
        return error * (0.18 if error < 1.35 * target else 0.45)


# Each of a hero's bids opens a whole game to its exploiter, who should find new leaks quickly.
HERO = Role(
    alpha=1.6, negative_discount=0.95, fee=0.25, bar=9e-4, wariness=1.1, curiosity=0.02, used=3e-3
)
EXPLOITER = Role(alpha=0.85, negative_discount=0.6, bar=2.6e-5, used=2.5e-4)

DUEL = Schedule((HERO, EXPLOITER), gamma=15.0, wake=4, every=8, stretch=0.013, rate=0.5, drop=0.08)
"""For one of two seats against its exploiter."""
COMPANY = Schedule((Role(alpha=1.25),) * 2, gamma=8.0, optimistic=True)
"""For three or more seats in one tree."""
SMALL = Schedule((Role(alpha=1.5),) * 2, gamma=3.0, every=30, stretch=0.1, rate=0.0)
"""For two seats in a whole tree."""
