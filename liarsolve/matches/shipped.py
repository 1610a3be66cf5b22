"""The match figures that ship with the package. scripts/ship_matches.py makes the file."""

import json
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

from liarsolve.errors import FileError
from liarsolve.game import Rules
from liarsolve.matches.figures import Figures, read_figures
from liarsolve.matches.positions import Position, read_position
from liarsolve.solutions.storage.header import DAMAGE

PATH = Path(__file__).with_name("shipped.json")


class Table(NamedTuple):
    """One solved match, as `Match.to_dict` gave it."""

    rules: Rules
    start: Position
    target: float
    version: str
    seconds: float
    figures: dict[Position, Figures]


@cache
def tables() -> tuple[Table, ...]:
    found = []
    try:
        for match in json.loads(PATH.read_bytes()):
            rules = Rules.from_dict(match["rules"])
            rows = {read_position(rules, row["position"]): row for row in match["positions"]}
            figures = {at: read_figures(row, len(at)) for at, row in rows.items()}
            about = match["target"], match["version"], match["seconds"]
            found.append(Table(rules, read_position(rules, match["dice"]), *about, figures))
    except (OSError, *DAMAGE) as error:
        raise FileError(f"{PATH} is damaged. Install liarsolve again, or recompute.") from error
    return tuple(found)


def best_table(rules: Rules, target: float, wanted: Collection[Position]) -> Table | None:
    """The table, solved to the target or better, that holds the most of these positions."""

    def held(table: Table) -> int:
        return sum(position in wanted for position in table.figures)

    fit = [table for table in tables() if table.rules == rules and table.target <= target]
    best = max(fit, key=lambda table: (held(table), -table.target), default=None)
    return best if best and held(best) else None
