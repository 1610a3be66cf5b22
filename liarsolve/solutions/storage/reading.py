"""Reading a solution file, which is not trusted until it is checked."""

import os
import re
from typing import Any, get_args

import numpy as np

from liarsolve.arrays import Array
from liarsolve.errors import FileError, quote
from liarsolve.game import Rules
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.game.notation import read_dice
from liarsolve.game.solvable import check_size, count_hands
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.solved import AGREEMENT
from liarsolve.solutions.spot import Fallback
from liarsolve.solutions.storage.archive import HEADER, Archive, Member, open_archive
from liarsolve.solutions.storage.header import check_seal, number, require
from liarsolve.solutions.storage.old_versions import repaired, stored_keys
from liarsolve.solutions.storage.validation import (
    LegalMoves,
    checked_fallback,
    checked_payoffs,
    stored_dominated,
    stored_plan,
)
from liarsolve.solutions.storage.writing import COLUMNS, FALLBACKS, FORMAT
from liarsolve.solver.certify.certificate import Certificate
from liarsolve.solver.certify.legality import check_plans
from liarsolve.solver.limits import Progress, StopReason
from liarsolve.solver.model.dominated import KINDS, UNCHECKED
from liarsolve.solver.model.game import round_payoffs
from liarsolve.solver.model.snapshot import Snapshot, seat_plans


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
        round_ladder = ladder(rules, dice)
        moves = LegalMoves.of(round_ladder)
        solution = _solution(header, rules, dice, *_contents(archive, header, round_ladder, moves))
        _check_summary(header, solution)
        solution = repaired(solution, header["format_version"])
        check_plans(moves, seat_plans(solution._snapshots, len(dice)))
        return solution


def _contents(
    archive: Archive, header: dict[str, Any], ladder: Ladder, moves: LegalMoves
) -> tuple[Array, tuple[Snapshot, ...], Fallback | None]:
    """The payoffs, plans and fallback. Nothing is kept in memory until the seal is seen to hold."""
    rules, dice = ladder.rules, ladder.dice
    actions, entries = [str(action) for action in ladder.actions], header["plans"]
    require(header["actions"] == actions, "its actions are not those of its rules")
    require(len(entries) == (2 if len(dice) == 2 else 1), "it has the wrong number of plans")

    payoffs = Member("payoffs", "<f8", round_payoffs(rules, dice).shape)
    plans = [_plan_members(ladder, index, entry["nodes"]) for index, entry in enumerate(entries)]
    members = [payoffs, *(member for plan in plans for member in plan)]
    kind, checked = stored_keys(header)
    require(kind in (None, *FALLBACKS), "its fallback is unknown")
    seats, bids, hands = len(dice), len(ladder.bids), count_hands(rules, max(dice))
    fallback_moves = Member("fallback", "<i2", (seats, bids + 1, hands))
    barred = Member("dominated/barred", "u1", (seats, bids, KINDS, hands))
    instead = Member("dominated/instead", "<i2", (seats, bids, hands))
    if kind:
        members.append(fallback_moves)
    if checked:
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
        fallback = Fallback(table, tree_first=bool(FALLBACKS.index(kind)))
    return archive.array(payoffs), tuple(snapshots), fallback


def _state_number(value: Any) -> Any:
    return number(value, int if isinstance(value, int) else float)


def _plan_members(ladder: Ladder, index: int, nodes: Any) -> list[Member]:
    rows = number(nodes, int, least=2)
    widths = {
        "weights": [count_hands(ladder.rules, max(ladder.dice))],
        "answers": [len(ladder.bids)],
    }
    return [
        Member(f"plan{index}/{name}", dtype, (rows, *widths.get(name, [])))
        for name, dtype in COLUMNS.items()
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
