"""The solution file: what its header and its arrays hold. docs/formats.md specifies it."""

import dataclasses
import os
import re
from collections.abc import Iterator
from typing import Any, get_args

import numpy as np

from liarsolve.arrays import Array
from liarsolve.errors import FileError, quote
from liarsolve.game import Rules
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.game.notation import read_dice
from liarsolve.game.solvable import check_size, count_hands
from liarsolve.solutions.solution import AGREEMENT, Solution
from liarsolve.solutions.storage.archive import HEADER, Archive, Member, open_archive, write_archive
from liarsolve.solutions.storage.header import Format, check_seal, digest, number, require
from liarsolve.solutions.storage.stored_rules import stored_rules
from liarsolve.solutions.storage.validation import Moves, checked_payoffs, stored_plan
from liarsolve.solver.certify.certificate import Certificate
from liarsolve.solver.certify.legality import check_plans
from liarsolve.solver.model.game import round_payoffs
from liarsolve.solver.model.snapshot import Snapshot
from liarsolve.solver.model.tree import outline
from liarsolve.solver.train.search import Progress, StopReason, seat_plans

FORMAT = Format("liarsolve solution", 1)
MAX_TRACE = 1000  # points, which leaves the header well within its limit
_COLUMNS = {
    "parent": "<i4",
    "action": "<i2",
    "lock": "i1",
    "weights": "<u2",
    "answers": "<i2",
    "inertia": "<f4",
}
_HINTS = {"iterations": int, "floor": int, "bar": float}  # a plan's, for resuming it


def checksum(solution: Solution) -> str:
    """A fingerprint of what is played, and for what. It is the same for every run that agrees."""
    played = (array.data for name, array in _arrays(solution) if not name.endswith("inertia"))
    return digest([stored_rules(solution.rules), solution.dice], played)


def save(solution: Solution, path: str | os.PathLike[str]) -> None:
    """Write the solution, atomically."""
    arrays = dict(_arrays(solution))
    fields = {
        **solution.to_dict(),
        "rules": stored_rules(solution.rules),
        "actions": [str(action) for action in ladder(solution.rules, solution.dice).actions],
        "repeatable": solution._repeatable,
        "trace": [dataclasses.astuple(point) for point in solution.trace[-MAX_TRACE:]],
        "plans": [
            {
                "nodes": len(snapshot.regret_scale),
                **{hint: getattr(snapshot, hint) for hint in _HINTS},
            }
            for snapshot in solution._snapshots
        ],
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
        solution = _solution(header, rules, dice, *_contents(archive, header, ladder(rules, dice)))
        _check_summary(header, solution)
        return solution


def _arrays(solution: Solution) -> Iterator[tuple[str, Array]]:
    rules, dice = solution.rules, solution.dice
    payoffs = round_payoffs(rules, dice) if solution._payoffs is None else solution._payoffs
    yield "payoffs", np.ascontiguousarray(payoffs, "<f8")
    hands = np.array([count_hands(rules, cup) for cup in dice])
    for index, snapshot in enumerate(solution._snapshots):
        tree, weights, answers = snapshot.plan
        # Lanes past the actor's hands hold nothing, and the root was reached by no action.
        depth = outline(tree).depth
        held = np.where(depth > 0, hands[(depth - 1) % len(dice)], 0)
        weights = weights[:, : hands.max()] * (np.arange(hands.max()) < held[:, None])
        columns = tree.parent, tree.action, tree.lock, weights, answers, snapshot.regret_scale
        for (name, dtype), column in zip(_COLUMNS.items(), columns, strict=True):
            yield f"plan{index}/{name}", np.ascontiguousarray(column, dtype)


def _contents(
    archive: Archive, header: dict[str, Any], steps: Ladder
) -> tuple[Array, tuple[Snapshot, ...]]:
    """The payoffs and the plans. Nothing is kept in memory until the seal is seen to hold."""
    actions, entries = [str(action) for action in steps.actions], header["plans"]
    require(header["actions"] == actions, "its actions are not those of its rules")
    require(len(entries) == (2 if len(steps.dice) == 2 else 1), "it has the wrong number of plans")

    payoffs = Member("payoffs", "<f8", round_payoffs(steps.rules, steps.dice).shape)
    plans = [_plan_members(steps, index, entry["nodes"]) for index, entry in enumerate(entries)]
    members = [payoffs, *(member for plan in plans for member in plan)]
    archive.check_room(members)
    check_seal(header, (piece for member in members for piece in archive.pieces(member)))

    moves, snapshots = Moves.of(steps), []
    for entry, plan in zip(entries, plans, strict=True):
        *columns, inertia = map(archive.array, plan)
        require(((inertia >= 0) & (inertia < 1e12)).all(), "a regret is out of range")
        hints = {hint: number(entry[hint], kind) for hint, kind in _HINTS.items() if hint in entry}
        snapshots.append(Snapshot(stored_plan(moves, *columns), inertia, **hints))
    check_plans(moves, seat_plans(snapshots, len(steps.dice)))
    return archive.array(payoffs), tuple(snapshots)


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
) -> Solution:
    values = tuple(number(value, float, least=-20, most=20) for value in header["values"])
    gains = tuple(number(gain, float, most=40) for gain in header["gains"])
    require(len(values) == len(gains) == len(dice), "its certificate is for other seats")
    require(header["stop_reason"] in get_args(StopReason), "its stop reason is unknown")
    require(re.fullmatch(r"[\w.+!-]{1,40}", header["version"]), "its version is unreadable")
    for_match = header["goal"] == "match"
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
        _repeatable=header.get("repeatable") is True,
        _certificate=Certificate(values, gains),
        _snapshots=snapshots,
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
