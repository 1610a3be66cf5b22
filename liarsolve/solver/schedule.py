"""The solver's tuning. None of it bears on the certificate, only on how soon it is tight."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Schedule:
    """Fees and bars are relative to the error so far, so the tree widens as that falls."""

    # Learning
    memory: float = 1.75
    """Regrets shrink by t**memory / (t**memory + 1) in iteration t."""
    exploiter_memory: float = 1.0
    """The same for an exploiter, which should find new leaks quickly."""
    recency: float = 10.0
    """Iteration t has the weight t**recency in the average, which so forgets the smaller trees."""
    optimistic: bool = False
    """Whether to count each iteration's regret twice in the next, which damps cycles."""
    fee: float = 0.3
    """What the hero pays for a bid's room, so that a low bid must earn the tree it needs."""
    wake: int = 3
    """An action that no hand takes is tried once in this many iterations."""
    every: int = 10
    """The fewest iterations between surveys."""
    stretch: float = 0.025
    """Later, this share of the iterations so far."""

    # Growth
    bar: float = 1.5e-4
    """The gain that a missing action must promise."""
    hero_bar: float = 8.0
    """How much higher the hero's is: each of its bids opens a whole game to the exploiter."""
    rate: float = 0.1
    """The most that a tree grows in a round."""
    used: float = 3e-4
    """The reach below which an action is idle."""
    hero_used: float = 3e-3


DUEL = Schedule()
"""For one of two seats against its exploiter."""
COMPANY = replace(DUEL, memory=1.25, recency=8.0, optimistic=True, fee=0.0, bar=1e-3)
"""For three or more seats in one tree."""
NARROW = replace(DUEL, memory=1.5, recency=3.0, fee=0.0, every=30, stretch=0.1)
"""For two seats in a whole tree."""
