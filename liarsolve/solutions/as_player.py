"""The old way to `SolutionPolicy`, until nothing imports it."""

from typing import Any

from liarsolve.solutions.policy import SolutionPolicy


def as_player(solution: Any) -> SolutionPolicy:
    return SolutionPolicy(solution._profile)
