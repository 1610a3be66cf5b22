"""Writing the explorer: a page that carries the plans, and plays them as the solution does.

The page is always that of a match. A single round is one position that leads nowhere.
"""

import html
import json
import os
from collections.abc import Iterable, Sequence
from importlib.resources import files
from string import Template
from typing import Any

from liarsolve.files import atomic_write
from liarsolve.game import Rules
from liarsolve.game.notation import HistoryLike, show_history
from liarsolve.reports.charts.captions import (
    round_name,
    seat_name,
    seed_note,
    solution_note,
)
from liarsolve.reports.explorer.round_data import round_data
from liarsolve.reports.explorer.vocabulary import dice_data, vocabulary
from liarsolve.reports.hand_kinds import RARE
from liarsolve.reports.provenance import solution_notes
from liarsolve.reports.strategy_table import read_cut_offs
from liarsolve.solutions.solved import SolvedRound, profile_of
from liarsolve.solver.model.workspace import PROBABILITY_ONE

SCRIPTS = (
    "unpack.js",
    "spot.js",
    "values.js",
    "reading.js",
    "game.js",
    "pieces.js",
    "figures.js",
    "pad.js",
    "grid.js",
    "table.js",
    "page.js",
)
MOST_WORK = 3e7  # steps for one exact value: a moment on a phone


def write_explorer(
    solution: SolvedRound,
    path: str | os.PathLike[str],
    *,
    min_reach: float = 0,
    depth: int | None = None,
    history: HistoryLike = (),
) -> None:
    """See `Solution.export`. The page opens at `history`, and no cut-off leaves a line out."""
    read_cut_offs(min_reach, depth)
    data = {
        "positions": [{"cups": solution.dice, "round": 0}],
        "seatNames": [seat_name(seat) for seat in range(len(solution.dice))],
        "start": show_history(profile_of(solution).spot(history).history),
    }
    write_page(
        path,
        solution.rules,
        title=round_name(solution),
        summary=f"{solution_note(solution)} {seed_note(solution)}",
        notes=solution_notes(solution),
        data=data,
        rounds=[script_json(round_data(solution))],
    )


def write_page(
    path: str | os.PathLike[str],
    rules: Rules,
    *,
    title: str,
    summary: str,
    notes: Iterable[str],
    data: dict[str, Any],
    rounds: Sequence[str],
) -> None:
    constants = {"parts": PROBABILITY_ONE, "mostWork": MOST_WORK, "rare": RARE}
    most = max(sum(position["cups"]) for position in data["positions"]) * rules.sides
    data = data | constants | dice_data(rules) | {"words": vocabulary(rules, most)}
    rule_notes = str(rules).split("\n- ")[1:]
    folder = files(__package__)
    page = Template((folder / "page.html").read_text("utf-8")).substitute(
        title=html.escape(title),
        summary=html.escape(summary),
        notes="".join(f"<li>{html.escape(note)}</li>" for note in (*rule_notes, *notes)),
        style=(folder / "page.css").read_text("utf-8"),
        script="\n".join((folder / name).read_text("utf-8") for name in SCRIPTS),
        data=script_json(data),
        # The rounds come last, so that the page is in use while the browser still reads them.
        rounds="\n".join(
            f'<script id="round-{number}" type="application/json">{text}</script>'
            f"<script>arrive({number + 1})</script>"
            for number, text in enumerate(rounds)
        ),
    )
    with atomic_write(path) as file:
        file.write(page)


def script_json(data: object) -> str:
    """JSON that cannot end the script element that holds it."""
    return json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
