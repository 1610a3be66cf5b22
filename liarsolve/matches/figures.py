"""What is known of one solved position."""

import dataclasses
import re
from collections.abc import Mapping
from typing import Any


@dataclasses.dataclass(frozen=True, kw_only=True)
class Figures:
    """Each tuple runs over the seats, opener first."""

    chances: tuple[float, ...]
    """The chance to win the match when everyone follows the solved strategies."""
    gains: tuple[float, ...]
    """The most that a seat could add to its chance, by deviating in this and every later round."""
    round_values: tuple[float, ...]
    """What this round earns, in a round's unit, with the match chances as its payoffs."""
    round_gains: tuple[float, ...]
    stop_reason: str
    seconds: float
    """The time spent solving this round."""
    checksum: str
    """That of the round's `Solution`."""

    @property
    def ceilings(self) -> tuple[float, ...]:
        """Each seat's chance with its best response."""
        return tuple(chance + gain for chance, gain in zip(self.chances, self.gains, strict=True))

    @property
    def bounds(self) -> tuple[float, float] | None:
        """With two players, an interval that holds the opener's true chance to win the match."""
        return _bounds(self.chances, self.gains, least=0.0)

    @property
    def round_bounds(self) -> tuple[float, float] | None:
        """With two players, an interval that holds the opener's true value of this round."""
        return _bounds(self.round_values, self.round_gains, least=-1.0)

    @property
    def exploitability(self) -> float:
        """This round's, which is what a target is for."""
        return sum(self.round_gains) / len(self.round_gains)

    def fits(self, seats: int) -> bool:
        """Whether figures from a file could be those of so many seats. Kernels will see them."""
        rows = self.chances, self.gains, self.round_values, self.round_gains
        return (
            all(isinstance(row, tuple) and len(row) == seats for row in rows)
            and all(0 <= chance <= 1.001 for chance in self.chances + self.gains)
            and all(abs(value) <= 10 for value in self.round_values + self.round_gains)
            and 0 <= self.seconds < 1e18
            and re.fullmatch("[a-z]{1,20} [0-9a-f]{64}", f"{self.stop_reason} {self.checksum}")
            is not None
        )

    def to_dict(self) -> dict[str, Any]:
        """The fields and what follows from them, ready for JSON."""
        derived = {name: getattr(self, name) for name in ("bounds", "round_bounds")}
        fields = vars(self) | derived | {"exploitability": self.exploitability}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in fields.items()}

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> "Figures":
        """The inverse of `to_dict`."""
        fields: dict[str, Any] = {f.name: data[f.name] for f in dataclasses.fields(Figures)}
        fields |= {name: tuple(map(float, v)) for name, v in fields.items() if isinstance(v, list)}
        return Figures(**fields)


def _bounds(
    values: tuple[float, ...], gains: tuple[float, ...], least: float
) -> tuple[float, float] | None:
    if len(values) > 2:
        return None
    return max(values[0] - gains[1], least), min(values[0] + gains[0], 1.0)
