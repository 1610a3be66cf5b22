"""What is known of one solved position."""

import dataclasses
import re
from collections.abc import Mapping
from typing import Any

from liarsolve.solutions.storage.header import number, require

ENDLESS = (
    "with good play this match may never end, and a seat that can wait for ever gains from the "
    "other's smallest slip, so no target narrows its gains"
)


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

    def to_dict(self) -> dict[str, Any]:
        """The fields and what follows from them, ready for JSON."""
        derived = {name: getattr(self, name) for name in ("bounds", "round_bounds")}
        fields = vars(self) | derived | {"exploitability": self.exploitability}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in fields.items()}


def read_figures(data: Mapping[str, Any], seats: int) -> Figures:
    """The inverse of `to_dict`, for so many seats. Kernels will see these, so all is checked."""

    def by_seat(name: str, least: float, most: float) -> tuple[float, ...]:
        require(len(data[name]) == seats, f"its {name} are for other seats")
        return tuple(number(value, float, least, most) for value in data[name])

    require(re.fullmatch("[a-z]{1,20}", data["stop_reason"]), "its stop reason is unknown")
    require(re.fullmatch("[0-9a-f]{64}", data["checksum"]), "its checksum is unreadable")
    return Figures(
        chances=by_seat("chances", 0, 1.001),
        gains=by_seat("gains", 0, 1.001),
        round_values=by_seat("round_values", -10, 10),
        round_gains=by_seat("round_gains", 0, 10),
        stop_reason=data["stop_reason"],
        seconds=number(data["seconds"], float),
        checksum=data["checksum"],
    )


def _bounds(
    values: tuple[float, ...], gains: tuple[float, ...], least: float
) -> tuple[float, float] | None:
    if len(values) > 2:
        return None
    return max(values[0] - gains[1], least), min(values[0] + gains[0], 1.0)
