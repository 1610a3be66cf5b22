"""What a solve may spend, where it stands, and why it stopped. Importing them loads no kernel."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

StopReason: TypeAlias = Literal[
    "target", "time", "iterations", "memory", "stalled", "interrupted", "given"
]

PROGRESS = 0.95
"""A step forward brings the error below this share of its record."""


@dataclass(frozen=True)
class Limits:
    target: float
    seconds: float = math.inf
    iterations: float = math.inf
    memory: float = math.inf
    threads: int = 1


@dataclass(frozen=True)
class Progress:
    """Where a running solve stands. The figures are its float32 estimates."""

    seconds: float
    iterations: int
    nodes: int
    exploitability: float
    bounds: tuple[float, float] | None
