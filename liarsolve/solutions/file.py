"""The solution file: a ZIP archive of a JSON header and NumPy arrays. See docs/formats.md."""

import dataclasses
import hashlib
import json
import math
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any, get_args

import numpy as np

from liarsolve.errors import FileError, LiarsolveError, quote
from liarsolve.files import atomic_write
from liarsolve.game import Rules
from liarsolve.game.hands import all_hands
from liarsolve.game.ladder import ladder
from liarsolve.game.notation import read_dice
from liarsolve.lanes import Row
from liarsolve.solutions.inspection import checked_payoffs, checked_plan, locked_play, require
from liarsolve.solutions.limits import machine_memory
from liarsolve.solutions.solution import AGREEMENT, Solution
from liarsolve.solver.certificate import Certificate
from liarsolve.solver.game import check_size, compile_game, round_payoffs
from liarsolve.solver.search import Progress, StopReason
from liarsolve.solver.snapshot import Snapshot
from liarsolve.solver.tree import outline

FORMAT, VERSION = "liarsolve solution", 1
MAX_TRACE = 1000
_HEADER_BYTES = 1 << 19
_COLUMNS = {
    "parent": "<i4",
    "action": "<i2",
    "lock": "i1",
    "weights": "<u2",
    "answers": "<i2",
    "inertia": "<f4",
}
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, OverflowError,
    RuntimeError, LiarsolveError,
)  # fmt: skip


def checksum(solution: Solution) -> str:
    """A fingerprint of what is played, and for what. It is the same for every run that agrees."""
    digest = hashlib.sha256(_canonical([solution.rules.to_dict(), solution.dice]))
    for name, array in _arrays(solution):
        if not name.endswith("inertia"):
            digest.update(array.data)
    return digest.hexdigest()


def save(solution: Solution, path: str | os.PathLike[str]) -> None:
    """Write the solution, atomically."""
    arrays = dict(_arrays(solution))
    header = {
        "format": FORMAT,
        "format_version": VERSION,
        **solution.to_dict(),
        "actions": [str(action) for action in ladder(solution.rules, solution.dice).actions],
        "repeatable": solution._repeatable,
        "trace": [dataclasses.astuple(point) for point in solution.trace],
        "plans": [
            {
                "nodes": len(one.inertia),
                "iterations": one.iterations,
                "floor": one.floor,
                "bar": one.bar,
            }
            for one in solution._snapshots
        ],
    }
    header["sha256"] = _seal(header, arrays)
    with (
        atomic_write(path, "wb") as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        with archive.open("header.json", "w") as member:
            member.write(json.dumps(header, indent=1).encode())
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=array.nbytes > 2**30) as member:
                np.lib.format.write_array(member, array, version=(1, 0), allow_pickle=False)


def load(path: str | os.PathLike[str]) -> Solution:
    """Read a solution that `save` wrote. `verify` then checks its certificate."""
    if not isinstance(path, str | os.PathLike):
        raise FileError(f"A solution file is named by its path, not by {type(path).__name__}.")
    if "\0" in str(path):
        raise FileError(f"Cannot read {quote(str(path))}: a file's name cannot hold a NUL.")
    try:
        with open(os.path.expanduser(path), "rb") as file:
            if file.read(4) != b"PK\x03\x04":
                raise FileError(f"{path} is not a solution file. Make one with liarsolve solve.")
            with zipfile.ZipFile(file) as archive:
                return _read(archive, path)
    except FileError:
        raise
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror or error}.") from error
    except MemoryError as error:
        raise FileError(f"{path} is too large for the memory that is free.") from error
    except _DAMAGE as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise FileError(f"{path} is damaged: {cause[:200]}. Restore it, or solve again.") from error


def _arrays(solution: Solution) -> Iterator[tuple[str, Row]]:
    rules, dice, payoffs = solution.rules, solution.dice, solution._payoffs
    yield (
        "payoffs",
        np.ascontiguousarray(round_payoffs(rules, dice) if payoffs is None else payoffs, "<f8"),
    )
    hands = np.array([len(all_hands(rules.sides, cup)) for cup in dice])
    for number, snapshot in enumerate(solution._snapshots):
        tree, weights, answers = snapshot.plan
        # Lanes past the actor's hands hold nothing, and the root was reached by no action.
        depth = outline(tree).depth
        held = np.where(depth > 0, hands[(depth - 1) % len(dice)], 0)
        weights = weights[:, : hands.max()] * (np.arange(hands.max()) < held[:, None])
        columns = tree.parent, tree.action, tree.lock, weights, answers, snapshot.inertia
        for (name, dtype), column in zip(_COLUMNS.items(), columns, strict=True):
            yield f"plan{number}/{name}", np.ascontiguousarray(column, dtype)


def _canonical(data: object) -> bytes:
    return json.dumps(data, sort_keys=True, separators=(",", ":")).encode()


def _seal(header: dict[str, Any], arrays: dict[str, Row]) -> str:
    digest = hashlib.sha256(_canonical({key: header[key] for key in header if key != "sha256"}))
    for array in arrays.values():
        digest.update(array.data)
    return digest.hexdigest()


def _read(archive: zipfile.ZipFile, path: object) -> Solution:
    with _member(archive, "header.json") as member:
        header = json.loads(member.read(_HEADER_BYTES))
    require(header["format"] == FORMAT, "its header is not a solution's")
    if _number(header["format_version"], int, least=1) > VERSION:
        raise FileError(f"{path} was written by a newer liarsolve. Upgrade to open it.")
    rules, dice = Rules.from_dict(header["rules"]), read_dice(header["dice"])
    check_size(rules, dice)
    rungs, seats = ladder(rules, dice), len(dice)
    actions = [str(action) for action in rungs.actions]
    require(header["actions"] == actions, "its actions are not those of its rules")
    require(len(header["plans"]) == (2 if seats == 2 else 1), "it has the wrong number of plans")

    hands, bids = len(all_hands(rules.sides, max(dice))), len(rungs.bids)
    sizes = [_number(plan["nodes"], int, least=2) for plan in header["plans"]]
    if sum(sizes) * (8 * hands + 12 * bids + 100) > machine_memory() // 2:
        raise FileError(f"{path} holds {sum(sizes)} nodes, too many for this machine's memory.")
    arrays = {"payoffs": _array(archive, "payoffs", "<f8", round_payoffs(rules, dice).shape)}
    for number, nodes in enumerate(sizes):
        for name, dtype in _COLUMNS.items():
            shape = {"weights": (nodes, hands), "answers": (nodes, bids)}.get(name, (nodes,))
            arrays[f"plan{number}/{name}"] = _array(archive, f"plan{number}/{name}", dtype, shape)
    require(header["sha256"] == _seal(header, arrays), "its checksum does not match")

    game, snapshots = compile_game(rules, dice), []
    for number, plan in enumerate(header["plans"]):
        *columns, inertia = (arrays[f"plan{number}/{name}"] for name in _COLUMNS)
        require(((inertia >= 0) & (inertia < 1e12)).all(), "a regret is out of range")
        state = (
            _number(plan["iterations"], int),
            _number(plan["floor"], int),
            _number(plan["bar"], float),
        )
        snapshots.append(Snapshot(checked_plan(game, *columns), inertia, *state))
    locks = {locked_play(snapshot.plan) for snapshot in snapshots}
    require(len(locks) == 1, "its plans have different locks")
    values = tuple(_number(value, float, least=-10) for value in header["values"])
    gains = tuple(_number(gain, float) for gain in header["gains"])
    require(len(values) == len(gains) == seats, "its certificate is for other seats")
    require(header["stop_reason"] in get_args(StopReason), "its stop reason is unknown")
    require(re.fullmatch(r"[\w.+!-]{1,40}", header["version"]), "its version is unreadable")
    plain = np.array_equal(arrays["payoffs"], round_payoffs(rules, dice))
    require(plain or header["goal"] == "match", "its payoffs are not a round's")
    solution = Solution(
        rules=rules,
        dice=dice,
        target=_number(header["target"], float),
        stop_reason=header["stop_reason"],
        iterations=_number(header["iterations"], int),
        seconds=_number(header["seconds"], float),
        trace=tuple(_progress(*point) for point in header.get("trace", ())),
        version=header["version"],
        _repeatable=header.get("repeatable") is True,
        _certificate=Certificate(values, gains),
        _snapshots=tuple(snapshots),
        _payoffs=checked_payoffs(arrays["payoffs"]) if header["goal"] == "match" else None,
    )
    _check_summary(header, solution)
    return solution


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


def _progress(seconds: Any, iterations: Any, nodes: Any, error: Any, bounds: Any) -> Progress:
    if bounds is not None:
        low, high = (_number(bound, float, least=-20) for bound in bounds)
        bounds = low, high
    counts = _number(iterations, int), _number(nodes, int)
    return Progress(_number(seconds, float), *counts, _number(error, float), bounds)


def _number(value: Any, kind: type, least: int = 0) -> Any:
    most = 2**48 if kind is int else 1e18  # a resumed solve counts its iterations in floats
    require(type(value) in (int, kind) and least <= value < most, "a number is out of range")
    return kind(value)


def _member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    require(name in archive.namelist(), f"it lacks {name}")
    # Other methods cannot be unpacked a bounded piece at a time.
    methods = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
    require(archive.getinfo(name).compress_type in methods, f"{name} is not deflated")
    return archive.open(name)


def _array(archive: zipfile.ZipFile, name: str, dtype: str, shape: tuple[int, ...]) -> Row:
    """Read no more than the header promised, whatever the member claims."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    with _member(archive, f"{name}.npy") as member:
        require(member.read(8) == np.lib.format.magic(1, 0), f"{name} is not an array")
        # Compared as text: NumPy's parser meets damage with all kinds of errors and warnings.
        found = member.read(int.from_bytes(member.read(2), "little")).decode("latin-1")
        wanted = f"{{'descr': '{np.dtype(dtype).str}', 'fortran_order': False, 'shape': {shape}, }}"
        require(found.rstrip() == wanted, f"{name} has the wrong type or shape")
        data = member.read(size + 1)
    require(len(data) == size, f"{name} has the wrong size")
    return np.frombuffer(data, dtype).reshape(shape)
