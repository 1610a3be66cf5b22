"""The match figures that ship with the package. scripts/ship_matches.py makes the file."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from liarsolve.errors import FileError
from liarsolve.game import Rules
from liarsolve.lazy import lazy
from liarsolve.matches.figures import Figures, read_figures
from liarsolve.matches.positions import Position, read_position
from liarsolve.solutions.storage.header import DAMAGE

PATH = Path(__file__).with_name("shipped.json")


@dataclass(frozen=True)
class ShippedMatch:
    """One solved match, as `Match.to_dict` gave it."""

    rules: Rules
    start: Position
    target: float
    version: str
    seconds: float
    _rows: list[dict[str, Any]]

    @lazy
    def figures(self) -> dict[Position, Figures]:
        """Read only when asked for, so that one game does not wait for the others."""
        with _reading():
            rows = {read_position(self.rules, row["position"]): row for row in self._rows}
            return {at: read_figures(row, len(at)) for at, row in rows.items()}


@cache
def tables() -> tuple[ShippedMatch, ...]:
    found = []
    with _reading():
        for match in json.loads(PATH.read_bytes()):
            rules = Rules.from_dict(match["rules"])
            about = match["target"], match["version"], match["seconds"], match["positions"]
            found.append(ShippedMatch(rules, read_position(rules, match["dice"]), *about))
    return tuple(found)


def best_table(rules: Rules, target: float, wanted: Collection[Position]) -> ShippedMatch | None:
    """The table, solved to the target or better, that holds the most of these positions."""

    def held(table: ShippedMatch) -> int:
        return sum(position in wanted for position in table.figures)

    fit = [table for table in tables() if table.rules == rules and table.target <= target]
    best = max(fit, key=lambda table: (held(table), -table.target), default=None)
    return best if best and held(best) else None


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (OSError, *DAMAGE) as error:
        raise FileError(f"{PATH} is damaged. Install liarsolve again, or recompute.") from error
