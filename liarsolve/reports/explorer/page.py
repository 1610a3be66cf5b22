"""Writing the explorer: the template, with its style, its script and the likeliest spots."""

import base64
import html
import json
import math
import os
import zlib
from collections.abc import Iterator
from importlib.resources import files
from itertools import accumulate, islice
from string import Template
from typing import Any

from liarsolve.analysis.likely import likely_spots
from liarsolve.arrays import Array
from liarsolve.files import atomic_write
from liarsolve.game import Rules
from liarsolve.game.bids import Bid
from liarsolve.game.hands import all_hands, is_staircase
from liarsolve.game.notation import HistoryLike, show_dice, show_face, show_history
from liarsolve.reports.charts.captions import round_name, seat_name, solution_note
from liarsolve.reports.charts.hand_groups import bands
from liarsolve.reports.charts.marks import PIPS, mark
from liarsolve.reports.charts.palette import distinct_colours, ink_on
from liarsolve.reports.charts.ranges import RARE, arrivals, frequencies, is_off_path, standing
from liarsolve.reports.provenance import solution_notes
from liarsolve.reports.strategy_table import read_cut_offs
from liarsolve.solutions.solution import Solution, profile_of
from liarsolve.solutions.spot import Spot

MIN_REACH = 1e-6
MAX_BYTES = 9_000_000  # of spots, which leaves the whole page under 10 MB
SURPRISED = 12  # the likeliest spots also hold the answer to every bid, however rare
PARTS = 10_000  # figures are stored as whole numbers of these


def write_explorer(
    solution: Solution,
    path: str | os.PathLike[str],
    *,
    min_reach: float = MIN_REACH,
    depth: int | None = None,
    history: HistoryLike = (),
) -> None:
    """See `Solution.export`. The page opens at `history`."""
    min_reach, depth = read_cut_offs(min_reach, depth)
    start, rules = profile_of(solution).spot(history), solution.rules
    spots, size, covered = {}, 0, 0.0
    for spot in _spots(start, min_reach, math.inf if depth is None else depth):
        key, packed = show_history(spot.history), _pack(spot)
        if (size := size + len(key) + len(packed) + 6) > MAX_BYTES:
            break
        spots[key] = packed
        covered += spot.chance * sum(
            part for action, part in frequencies(spot).items() if not isinstance(action, Bid)
        )
    data = {
        "start": show_history(start.history),
        "seats": [{"name": seat_name(seat), "dice": cup} for seat, cup in enumerate(solution.dice)],
        "cups": {cup: _cup(rules, cup) for cup in set(solution.dice)},
        "faces": [_face(rules, face) for face in range(1, rules.sides + 1)],
        "wild": None if start.profile.ladder.sum_round else rules.wild,
        "parts": PARTS,
        "rare": RARE,
        "spots": spots,
    }
    coverage = (
        f"This page holds {len(spots):,} positions of {show_dice(solution.dice)}. "
        f"{math.floor(1e5 * covered + 1e-6) / 1000:g}% of rounds end in one of them."
    )
    notes = [*str(rules).split("\n- ")[1:], *solution_notes(solution), coverage]
    folder = files(__package__)
    page = Template((folder / "page.html").read_text("utf-8")).substitute(
        title=html.escape(round_name(solution)),
        summary=html.escape(solution_note(solution)),
        notes="".join(f"<li>{html.escape(note)}</li>" for note in notes),
        style=(folder / "page.css").read_text("utf-8"),
        script=(folder / "page.js").read_text("utf-8"),
        data=_json(data).replace("<", "\\u003c"),
    )
    with atomic_write(path) as file:
        file.write(page)


def _spots(start: Spot, min_reach: float, depth: float) -> Iterator[Spot]:
    """In the order in which they deserve room. Each comes after its parent."""
    yield from islice(
        accumulate(start.history, Spot.after, initial=start.profile.spot()), len(start.history)
    )
    longest = len(start.history) + depth
    likely = likely_spots(start, min_reach, longest)
    first = list(islice(likely, SURPRISED))
    yield from first
    for spot in first:
        for bid in spot.legal if len(spot.history) < longest else ():
            if isinstance(bid, Bid) and (then := spot.after(bid)).chance <= min_reach:
                yield then
    yield from likely


def _pack(spot: Spot) -> str:
    """A spot as the script reads it. Each is compressed alone, to be unpacked when it is shown."""
    overall, arrived = frequencies(spot), arrivals(spot)
    colours = distinct_colours(overall)
    valued = bool(overall) and not is_off_path(spot)

    def by_hand(figures: Array) -> list[int]:
        wholes: list[int] = (figures * PARTS * (arrived > 0)).round().astype(int).tolist()
        return wholes

    actions = []
    for action in spot.legal:
        entry: dict[str, Any] = {"name": str(action)}
        if action in overall:
            entry |= {"overall": overall[action], "play": by_hand(spot.policy[action])}
        if action in colours:
            entry |= {"colour": colours[action], "ink": ink_on(colours[action])}
        if valued and (action in spot.policy or not isinstance(action, Bid)):
            entry["value"] = by_hand(spot.value(action))
        actions.append(entry)
    facts = {
        "standing": standing(spot),
        "arrivals": [float(f"{share:.3g}") for share in arrived],
        "actions": actions,
    }
    return base64.b64encode(zlib.compress(_json(facts).encode())).decode()


def _cup(rules: Rules, dice: int) -> dict[str, Any]:
    hands = all_hands(rules.sides, dice)
    index = {hand: place for place, hand in enumerate(hands)}
    return {
        "hands": hands,
        "trappe": next((index[hand] for hand in hands if is_staircase(rules, hand)), None),
        "bands": [
            [band.label, {face: [index[h] for h in block] for face, block in band.blocks.items()}]
            for band in bands(rules, hands)
        ],
    }


def _face(rules: Rules, face: int) -> dict[str, Any]:
    marked = mark(rules, face)
    drawn = {"pips": PIPS[marked]} if isinstance(marked, int) else {"letters": marked}
    return {"label": show_face(rules, face), **drawn}


def _json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), allow_nan=False)
