"""Writing the explorer: a page that carries the plans, and plays them as the solution does."""

import base64
import html
import json
import os
import zlib
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from liarsolve.arrays import Array
from liarsolve.files import atomic_write
from liarsolve.game import Rules
from liarsolve.game.bids import ENS, Action, Bid
from liarsolve.game.hands import all_hands, ens_faces, is_staircase, share
from liarsolve.game.notation import HistoryLike, in_words, show_face, show_history
from liarsolve.policies.cup_odds import Claim, cup_odds
from liarsolve.reports.charts.captions import round_name, seat_name, seed_note, solution_note
from liarsolve.reports.charts.palette import PIPS, bid_colour, ink_on, mark
from liarsolve.reports.hand_kinds import RARE, bands
from liarsolve.reports.provenance import solution_notes
from liarsolve.reports.strategy_table import read_cut_offs
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.solved import profile_of
from liarsolve.solutions.spot import Profile
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.tree import LOCKED
from liarsolve.solver.model.workspace import PROBABILITY_ONE

SCRIPTS = "round.js", "reading.js", "pieces.js", "grid.js", "page.js"
MOST_WORK = 1e8  # steps for one exact value: a moment on a phone
ARRAY_TYPES = {"<i2": "Int16", "<u2": "Uint16", "<i4": "Int32", "<f8": "Float64"}


def write_explorer(
    solution: Solution,
    path: str | os.PathLike[str],
    *,
    min_reach: float = 0,
    depth: int | None = None,
    history: HistoryLike = (),
) -> None:
    """See `Solution.export`. The page opens at `history`, and no cut-off leaves a line out."""
    read_cut_offs(min_reach, depth)
    data = _data(solution) | {"start": show_history(profile_of(solution).spot(history).history)}
    notes = [*str(solution.rules).split("\n- ")[1:], *solution_notes(solution)]
    folder = files(__package__)
    page = Template((folder / "page.html").read_text("utf-8")).substitute(
        title=html.escape(round_name(solution)),
        summary=html.escape(f"{solution_note(solution)} {seed_note(solution)}"),
        notes="".join(f"<li>{html.escape(note)}</li>" for note in notes),
        style=(folder / "page.css").read_text("utf-8"),
        script="\n".join((folder / name).read_text("utf-8") for name in SCRIPTS),
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
    )
    with atomic_write(path) as file:
        file.write(page)


def _data(solution: Solution) -> dict[str, Any]:
    profile, rules, dice = profile_of(solution), solution.rules, solution.dice
    steps, fallback, faults = profile.ladder, profile.fallback, {"": 0}
    claims = cup_odds(steps, 0).claims
    cups = {cup: _cup(profile, dice.index(cup), claims, faults) for cup in sorted(set(dice))}
    # A numeric keypad has no letters, and nothing to put between faces of two digits.
    keypad = "text" if rules.labels == "poker" else "numeric" if rules.sides < 10 else "decimal"
    return {
        "seats": [{"name": seat_name(seat), "dice": cup} for seat, cup in enumerate(dice)],
        "cups": cups,
        "faces": [_face(rules, face) for face in range(1, rules.sides + 1)],
        "wild": None if steps.sum_round else rules.wild,
        "keypad": keypad,
        "actions": [_action(rules, action, claims) for action in steps.actions],
        "bids": len(steps.bids),
        "top": steps.top,
        "faults": list(faults),
        # More than two seats share one plan.
        "plans": [_plan(plan) for plan in profile.plans[: 2 if len(dice) == 2 else 1]],
        "fallback": fallback and _pack(fallback.moves, "<i2"),
        "treeFirst": fallback and fallback.tree_first,
        "pay": _pack(profile.game.pay, "<f8"),
        "forMatch": solution.goal == "match",
        "parts": PROBABILITY_ONE,
        "mostWork": MOST_WORK,
        "rare": RARE,
    }


def _plan(plan: Plan) -> dict[str, Any]:
    return {
        "parents": _pack(plan.tree.parent, "<i4"),
        "actions": _pack(plan.tree.action, "<i2"),
        "locked": _pack(plan.tree.lock == LOCKED, "<i2"),
        "weights": _pack(plan.weights, "<u2"),
        "answers": _pack(plan.answers, "<i2"),
    }


def _cup(
    profile: Profile, seat: int, claims: list[Claim], faults: dict[str, int]
) -> dict[str, Any]:
    """What seats with this cup share. It numbers in `faults` each new reason to refuse a bid."""
    steps, rules = profile.ladder, profile.ladder.rules
    hands = all_hands(rules.sides, steps.dice[seat])
    index = {hand: place for place, hand in enumerate(hands)}
    counted = [(ens_faces(rules) if face == ENS else (face,), zhai) for face, zhai in claims]
    refused = [
        [faults.setdefault(steps.fault(seat, last, bid) or "", len(faults)) for bid in steps.bids]
        for last in (None, *steps.bids)
    ]
    return {
        "hands": hands,
        "priors": profile.game.priors[seat, : len(hands)].tolist(),
        "shares": [
            [[share(rules, hand, face, zhai) for face in faces] for hand in hands]
            for faces, zhai in counted
        ],
        "faults": _pack(np.array(refused), "<i2"),
        "trappe": next((index[hand] for hand in hands if is_staircase(rules, hand)), None),
        "bands": [
            [band.label, {face: [index[h] for h in block] for face, block in band.blocks.items()}]
            for band in bands(rules, hands)
        ],
    }


def _action(rules: Rules, action: Action, claims: list[Claim]) -> dict[str, Any]:
    colour = bid_colour(action)
    shown = {"name": str(action), "words": in_words(rules, action), "colour": colour}
    if not isinstance(action, Bid):
        return shown | {"ink": ink_on(colour)}
    claim = claims.index((action.face, action.zhai))
    return shown | {
        "ink": ink_on(colour),
        "count": action.count,
        "zhai": action.zhai,
        "claim": claim,
    }


def _face(rules: Rules, face: int) -> dict[str, Any]:
    marked = mark(rules, face)
    drawn = {"pips": PIPS[marked]} if isinstance(marked, int) else {"letters": marked}
    return {"label": show_face(rules, face), **drawn}


def _pack(table: Array, kind: str) -> dict[str, Any]:
    """An array as the script unpacks it, in rows as wide as its last axis."""
    packed = base64.b64encode(zlib.compress(table.astype(kind).tobytes())).decode()
    return {"type": f"{ARRAY_TYPES[kind]}Array", "width": table.shape[-1], "packed": packed}
