"""A solved round as the page carries it."""

import base64
import zlib
from typing import Any

import numpy as np

from liarsolve.arrays import Array
from liarsolve.game import Rules
from liarsolve.game.bids import ENS, Action, Bid
from liarsolve.game.hands import all_hands, ens_faces, is_staircase, share
from liarsolve.game.notation import in_words
from liarsolve.reports.charts.palette import ink_on, tint
from liarsolve.reports.hand_kinds import bands
from liarsolve.solutions.solved import SolvedRound, profile_of
from liarsolve.solutions.spot import Profile
from liarsolve.solver.model.dominated import Dominated
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.tree import LOCKED

# Ens, then the faces from one to six. Each comes in three shades, so no two hues may be shades of
# one colour.
HUES = "#6a1fb5", "#e0409a", "#f0e442", "#009e60", "#f08a00", "#0072b2", "#c8281e"
SHADES = 0.68, 1.0, 0.4
CALL_COLOURS = {"call": "#2b2b2b", "exact": "#757575"}
ARRAY_TYPES = {"u1": "Uint8", "<i2": "Int16", "<u2": "Uint16", "<i4": "Int32", "<f8": "Float64"}

Claim = tuple[int, bool]
"""What a bid counts: its face, and whether it is zhai."""


def round_data(solution: SolvedRound) -> dict[str, Any]:
    """All that the page needs to play as `Solution.strategy` does, and to work out values."""
    profile, rules, dice = profile_of(solution), solution.rules, solution.dice
    ladder, fallback, faults = profile.ladder, profile.fallback, {"": 0}
    claims = list(dict.fromkeys((bid.face, bid.zhai) for bid in ladder.bids))
    cups = {cup: _cup(profile, dice.index(cup), claims, faults) for cup in sorted(set(dice))}
    plans = profile.plans if len(dice) == 2 else profile.plans[:1]  # more seats share one
    return {
        "dice": dice,
        "cups": cups,
        "wild": None if ladder.sum_round else rules.wild,
        "onSum": ladder.sum_round,
        "actions": [_action(rules, action, claims) for action in ladder.actions],
        "bids": len(ladder.bids),
        "top": ladder.top,
        "faults": list(faults),
        "plans": [_plan(plan) for plan in plans],
        "fallback": fallback and _pack(fallback.moves, "<i2"),
        "treeFirst": fallback and fallback.tree_first,
        **_dominated(plans[0].dominated),
        "pay": _pack(profile.game.pay, "<f8"),
        "forMatch": solution.goal == "match",
    }


def colour_of(action: Action) -> str:
    """The colour that an action has wherever it is: its face's, in a shade that goes by count."""
    if not isinstance(action, Bid):
        return CALL_COLOURS[str(action)]
    if action.face < ENS:  # a bid on the sum
        return HUES[action.count % len(HUES)]
    return tint(HUES[action.face % len(HUES)], SHADES[(action.count + action.zhai) % len(SHADES)])


def _plan(plan: Plan) -> dict[str, Any]:
    return {
        "parents": _pack(plan.tree.parent, "<i4"),
        "actions": _pack(plan.tree.action, "<i2"),
        "locked": _pack(plan.tree.lock == LOCKED, "u1"),
        "weights": _pack(plan.weights, "<u2"),
        "answers": _pack(plan.answers, "<i2"),
    }


def _dominated(table: Dominated) -> dict[str, Any]:
    """Every plan of a round has the same table. That of an older file is empty."""
    if not table.barred.size:
        return {}
    return {"barred": _pack(table.barred, "u1"), "instead": _pack(table.instead, "<i2")}


def _cup(
    profile: Profile, seat: int, claims: list[Claim], faults: dict[str, int]
) -> dict[str, Any]:
    """What seats with this cup share. It numbers in `faults` each new reason to refuse a bid."""
    ladder, rules = profile.ladder, profile.ladder.rules
    hands = all_hands(rules.sides, ladder.dice[seat])
    index = {hand: place for place, hand in enumerate(hands)}
    counted = [(ens_faces(rules) if face == ENS else (face,), zhai) for face, zhai in claims]

    def fault_number(last: Bid | None, bid: Bid) -> int:
        return faults.setdefault(ladder.fault(seat, last, bid) or "", len(faults))

    refused = [[fault_number(last, bid) for bid in ladder.bids] for last in (None, *ladder.bids)]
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
    colour = colour_of(action)
    shown = {
        "name": str(action),
        "words": in_words(rules, action),
        "colour": colour,
        "ink": ink_on(colour),
    }
    if not isinstance(action, Bid):
        return shown
    claim = claims.index((action.face, action.zhai))
    return shown | {"count": action.count, "face": action.face, "zhai": action.zhai, "claim": claim}


def _pack(table: Array, kind: str) -> dict[str, Any]:
    """An array as the script unpacks it, in rows as wide as its last axis."""
    packed = base64.b64encode(zlib.compress(table.astype(kind).tobytes())).decode()
    return {"type": f"{ARRAY_TYPES[kind]}Array", "width": table.shape[-1], "packed": packed}
