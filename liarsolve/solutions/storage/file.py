"""The solution file: what its header and its arrays hold. docs/formats.md specifies it."""

import dataclasses
import os
import re
from collections.abc import Iterator
from typing import Any, get_args

import numpy as np

from liarsolve.arrays import Array
from liarsolve.errors import FileError, quote, warn
from liarsolve.game import Rules
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.game.notation import read_dice
from liarsolve.game.solvable import check_size, count_hands
from liarsolve.solutions.solution import AGREEMENT, Solution
from liarsolve.solutions.spot import Fallback
from liarsolve.solutions.storage.archive import HEADER, Archive, Member, open_archive, write_archive
from liarsolve.solutions.storage.header import Format, check_seal, digest, number, require
from liarsolve.solutions.storage.stored_rules import stored_rules
from liarsolve.solutions.storage.validation import (
    Moves,
    checked_fallback,
    checked_payoffs,
    repaired,
    stored_dominated,
    stored_plan,
)
from liarsolve.solver.certify.certificate import Certificate, certify
from liarsolve.solver.certify.legality import check_plans
from liarsolve.solver.limits import Progress, StopReason
from liarsolve.solver.model.dominated import KINDS, UNCHECKED
from liarsolve.solver.model.game import compile_game, round_payoffs
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.snapshot import Snapshot, seat_plans
from liarsolve.solver.model.tree import outline

FORMAT = Format("liarsolve solution", 3)
MAX_TRACE = 1000  # points, which leaves the header well within its limit
_COLUMNS = {
    "parent": "<i4",
    "action": "<i2",
    "lock": "i1",
    "weights": "<u2",
    "answers": "<i2",
    "inertia": "<f4",
}
_FALLBACKS = "free", "unplanned"  # where it plays, by `Fallback.tree_first`
_REPAIRED = (
    "An earlier liarsolve stored some sure actions one part in 32,768 short on processors "
    "without AVX-512. That was repaired on loading and certified again, so the figures and the "
    "checksum may differ slightly from those first printed."
)


def checksum(solution: Solution) -> str:
    """A fingerprint of what is played, and for what. It is the same for every run that agrees."""
    played = (array.data for name, array in _arrays(solution) if not name.endswith("inertia"))
    fallback = [_fallback_kind(solution)] if solution._fallback else []
    return digest([stored_rules(solution.rules), solution.dice, *fallback], played)


def save(solution: Solution, path: str | os.PathLike[str]) -> None:
    """Write the solution, atomically."""
    arrays = dict(_arrays(solution))
    fields = {
        **solution.to_dict(),
        "rules": stored_rules(solution.rules),
        "actions": [str(action) for action in ladder(solution.rules, solution.dice).actions],
        "fallback": _fallback_kind(solution),
        "dominated": bool(len(solution._snapshots[0].plan.dominated.barred)),
        "repeatable": solution._repeatable,
        "trace": [dataclasses.astuple(point) for point in solution.trace[-MAX_TRACE:]],
        "plans": [{"nodes": one.nodes, **one.state} for one in solution._snapshots],
    }
    write_archive(path, FORMAT.header(fields, (array.data for array in arrays.values())), arrays)


def load(path: str | os.PathLike[str]) -> Solution:
    """Read a solution that `save` wrote. `verify` then checks its certificate."""
    if not isinstance(path, str | os.PathLike):
        raise FileError(f"A solution file is named by its path, not by {type(path).__name__}.")
    if "\0" in str(path):
        raise FileError(f"Cannot read {quote(str(path))}: a file's name cannot hold a NUL.")
    with open_archive(path) as archive:
        with archive.open(HEADER) as member:
            header = FORMAT.read(member, path)
        rules, dice = Rules.from_dict(header["rules"]), read_dice(header["dice"])
        check_size(rules, dice)
        moves = Moves.of(steps := ladder(rules, dice))
        solution = _solution(header, rules, dice, *_contents(archive, header, steps, moves))
        _check_summary(header, solution)
        if header["format_version"] == 1 and (whole := _repair(solution)):
            warn(_REPAIRED)
            return whole
        check_plans(moves, seat_plans(solution._snapshots, len(dice)))
        return solution


def _as_stored(rules: Rules, dice: tuple[int, ...], plan: Plan) -> Plan:
    """With zeros in the lanes past the actor's hands, and at the root, which no action reached."""
    hands, depth = np.array([count_hands(rules, cup) for cup in dice]), outline(plan.tree).depth
    held = np.where(depth > 0, hands[(depth - 1) % len(dice)], 0)
    return plan._replace(weights=plan.weights * (np.arange(plan.weights.shape[1]) < held[:, None]))


def _repair(solution: Solution) -> Solution | None:
    """The solution without the fault of the first format and certified again, if it has that."""
    stored = solution._snapshots
    if not (plans := repaired([snapshot.plan for snapshot in stored])):
        return None
    snapshots = tuple(dataclasses.replace(s, plan=p) for s, p in zip(stored, plans, strict=True))
    game = compile_game(solution.rules, solution.dice, solution._payoffs)
    return dataclasses.replace(
        solution,
        _snapshots=snapshots,
        _certificate=certify(game, seat_plans(snapshots, len(solution.dice))),
        _repaired=solution.checksum,
        _repeatable=False,
    )


def _fallback_kind(solution: Solution) -> str | None:
    return _FALLBACKS[solution._fallback.tree_first] if solution._fallback else None


def _arrays(solution: Solution) -> Iterator[tuple[str, Array]]:
    rules, dice = solution.rules, solution.dice
    payoffs = round_payoffs(rules, dice) if solution._payoffs is None else solution._payoffs
    yield "payoffs", np.ascontiguousarray(payoffs, "<f8")
    for index, snapshot in enumerate(solution._snapshots):
        tree, weights, answers, _ = _as_stored(rules, dice, snapshot.plan)
        weights = weights[:, : count_hands(rules, max(dice))]
        columns = tree.parent, tree.action, tree.lock, weights, answers, snapshot.node_state
        for (name, dtype), column in zip(_COLUMNS.items(), columns, strict=True):
            yield f"plan{index}/{name}", np.ascontiguousarray(column, dtype)
    if solution._fallback:
        yield "fallback", np.ascontiguousarray(solution._fallback.moves, "<i2")
    if len((dominated := solution._snapshots[0].plan.dominated).barred):
        hands = count_hands(rules, max(dice))
        yield "dominated/barred", np.ascontiguousarray(dominated.barred[..., :hands], "u1")
        yield "dominated/instead", np.ascontiguousarray(dominated.instead[..., :hands], "<i2")


def _contents(
    archive: Archive, header: dict[str, Any], steps: Ladder, moves: Moves
) -> tuple[Array, tuple[Snapshot, ...], Fallback | None]:
    """The payoffs, plans and fallback. Nothing is kept in memory until the seal is seen to hold."""
    actions, entries = [str(action) for action in steps.actions], header["plans"]
    require(header["actions"] == actions, "its actions are not those of its rules")
    require(len(entries) == (2 if len(steps.dice) == 2 else 1), "it has the wrong number of plans")

    payoffs = Member("payoffs", "<f8", round_payoffs(steps.rules, steps.dice).shape)
    plans = [_plan_members(steps, index, entry["nodes"]) for index, entry in enumerate(entries)]
    members = [payoffs, *(member for plan in plans for member in plan)]
    kind = header["fallback"] if header["format_version"] > 1 else None
    require(kind in (None, *_FALLBACKS), "its fallback is unknown")
    seats, bids, hands = len(steps.dice), len(steps.bids), count_hands(steps.rules, max(steps.dice))
    fallback_moves = Member("fallback", "<i2", (seats, bids + 1, hands))
    barred = Member("dominated/barred", "u1", (seats, bids, KINDS, hands))
    instead = Member("dominated/instead", "<i2", (seats, bids, hands))
    if kind:
        members.append(fallback_moves)
    if checked := header["format_version"] > 2 and header["dominated"] is True:
        members += [barred, instead]
    archive.check_room(members)
    check_seal(header, (piece for member in members for piece in archive.pieces(member)))

    dominated, snapshots = UNCHECKED, []
    if checked:
        dominated = stored_dominated(moves, archive.array(barred), archive.array(instead))
    for entry, plan in zip(entries, plans, strict=True):
        *columns, inertia = map(archive.array, plan)
        require(((inertia >= 0) & (inertia < 1e12)).all(), "a trainer's state is out of range")
        state = {key: _state_number(value) for key, value in entry.items() if key != "nodes"}
        stored = stored_plan(moves, *columns)._replace(dominated=dominated)
        snapshots.append(Snapshot(stored, inertia, state))
    fallback = None
    if kind:
        table = checked_fallback(moves, archive.array(fallback_moves))
        fallback = Fallback(table, tree_first=bool(_FALLBACKS.index(kind)))
    return archive.array(payoffs), tuple(snapshots), fallback


def _state_number(value: Any) -> Any:
    return number(value, int if isinstance(value, int) else float)


def _plan_members(steps: Ladder, index: int, nodes: Any) -> list[Member]:
    rows = number(nodes, int, least=2)
    widths = {"weights": [count_hands(steps.rules, max(steps.dice))], "answers": [len(steps.bids)]}
    return [
        Member(f"plan{index}/{name}", dtype, (rows, *widths.get(name, [])))
        for name, dtype in _COLUMNS.items()
    ]


def _solution(
    header: dict[str, Any],
    rules: Rules,
    dice: tuple[int, ...],
    payoffs: Array,
    snapshots: tuple[Snapshot, ...],
    fallback: Fallback | None,
) -> Solution:
    values = tuple(number(value, float, least=-20, most=20) for value in header["values"])
    gains = tuple(number(gain, float, most=40) for gain in header["gains"])
    require(len(values) == len(gains) == len(dice), "its certificate is for other seats")
    require(header["stop_reason"] in get_args(StopReason), "its stop reason is unknown")
    require(re.fullmatch(r"[\w.+!-]{1,40}", header["version"]), "its version is unreadable")
    for_match, earnings = header["goal"] == "match", header.get("earnings")
    plain = np.array_equal(payoffs, round_payoffs(rules, dice))
    require(plain or for_match, "its payoffs are not a round's")
    return Solution(
        rules=rules,
        dice=dice,
        target=number(header["target"], float),
        stop_reason=header["stop_reason"],
        iterations=number(header["iterations"], int),
        seconds=number(header["seconds"], float),
        trace=tuple(_progress(*point) for point in header.get("trace", ())),
        version=header["version"],
        seed=number(header.get("seed", 0), int, most=2**32),
        earnings=None if earnings is None else number(earnings, float, least=-20, most=20),
        _repeatable=header.get("repeatable") is True,
        _certificate=Certificate(values, gains),
        _snapshots=snapshots,
        _fallback=fallback,
        _payoffs=checked_payoffs(payoffs) if for_match else None,
    )


def _progress(seconds: Any, iterations: Any, nodes: Any, error: Any, bounds: Any) -> Progress:
    if bounds is not None:
        low, high = (number(bound, float, least=-20, most=20) for bound in bounds)
        bounds = low, high
    counts = number(iterations, int), number(nodes, int)
    return Progress(number(seconds, float), *counts, number(error, float), bounds)


def _check_summary(header: dict[str, Any], solution: Solution) -> None:
    """Other programs quote these from the header, so they must follow from what `verify` checks."""
    summary = solution.to_dict()
    for key in "goal", "locked", "converged", "value", "exploitability", "bounds":
        stated, derived = header[key], summary[key]
        if isinstance(derived, float | list):
            agrees = np.shape(stated) == np.shape(derived)
            agrees = agrees and np.allclose(stated, derived, rtol=0, atol=AGREEMENT)
        else:
            agrees = stated == derived
        require(agrees, f"'{key}' in its header contradicts the rest")
