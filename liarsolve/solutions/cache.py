"""Solved rounds in the user's cache folder. A cache that cannot be read or written is only slow."""

import dataclasses
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import platformdirs

from liarsolve.arrays import Array
from liarsolve.errors import FileError, warn
from liarsolve.game import Rules
from liarsolve.game.notation import show_dice
from liarsolve.game.sameness import same_round
from liarsolve.interrupts import careful_interrupts, interrupts_held
from liarsolve.solutions.checkpoint import Checkpoint
from liarsolve.solutions.progress import Watcher
from liarsolve.solutions.run import Interrupted, solve_round
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.storage.archive import HEADER, open_archive
from liarsolve.solutions.storage.header import digest
from liarsolve.solutions.storage.old_versions import made_sound
from liarsolve.solutions.storage.reading import load
from liarsolve.solutions.storage.stored_rules import stored_rules
from liarsolve.solutions.storage.writing import FORMAT
from liarsolve.solver.limits import Limits

ROUNDS, MATCHES = "rounds", "matches"
# An entry, or the draft of one that a kill left behind. LIARSOLVE_CACHE may hold other files too.
_OURS = re.compile(r"[0-9v]+-[0-9a-f]{20}\.(liar|json)|\.[0-9v]+-.*\.[0-9a-f]{12}\.tmp")


class _Entry(NamedTuple):
    solution: Solution
    path: Path


def folder() -> Path:
    """The cache's folder, which may not exist yet."""
    chosen = os.environ.get("LIARSOLVE_CACHE")
    return Path(os.path.expanduser(chosen or platformdirs.user_cache_dir("liarsolve", False)))


@careful_interrupts()
def cached_round(
    rules: Rules,
    dice: tuple[int, ...],
    limits: Limits,
    *,
    payoffs: Array | None = None,
    checkpoint: Checkpoint | None = None,
    progress: bool | Watcher = False,
) -> Solution:
    """The cached round if it meets the target. Otherwise go on solving it, and keep the better."""
    best = find(rules, dice, payoffs)
    if best is None or best.exploitability > limits.target:
        try:
            solved = solve_round(
                rules,
                dice,
                limits,
                payoffs=payoffs,
                earlier=best,
                checkpoint=checkpoint,
                progress=progress,
            )
        except Interrupted as interrupt:
            store(interrupt.solution)
            raise
        if best is None or solved.exploitability <= best.exploitability:
            store(solved)
            return dataclasses.replace(solved, _from_cache=best is not None)
        best = dataclasses.replace(best, stop_reason=solved.stop_reason, _repeatable=False)
    else:
        same_run = best._repeatable and (best.target, best.stop_reason) == (limits.target, "target")
        best = dataclasses.replace(best, stop_reason="target", _repeatable=same_run)
    best = dataclasses.replace(best, target=limits.target, _from_cache=True)
    if checkpoint:
        checkpoint.save(best)
    return best


def find(rules: Rules, dice: tuple[int, ...], payoffs: Array | None = None) -> Solution | None:
    """The best cached solution of this game, however accurate, under whatever rules it was kept."""
    entry = _best_entry(rules, dice, payoffs)
    return entry.solution if entry else None


@interrupts_held()
def store(solution: Solution) -> Path | None:
    """Keep the round, unless the cache holds one as accurate. Returns its file, if it has one."""
    game = solution.rules, solution.dice, solution._payoffs
    held, path = _best_entry(*game), _path(*game)
    if held and held.solution.exploitability <= solution.exploitability:
        return held.path
    with suppress(OSError, FileError):
        path.parent.mkdir(parents=True, exist_ok=True)
        solution.save(path)
        return path
    return None


def files(part: str) -> list[Path]:
    """Our files among the cache's ROUNDS or MATCHES."""
    with suppress(OSError):
        return sorted(path for path in (folder() / part).iterdir() if _OURS.fullmatch(path.name))
    return []


def clear() -> int:
    """Delete every entry, and return how many files that was."""
    paths = files(ROUNDS) + files(MATCHES)
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise FileError(f"Cannot delete {path}: {error.strerror}.") from error
    return len(paths)


def entry_name(rules: Rules, dice: tuple[int, ...], *more: object) -> str:
    """A file's stem, which differs for other rules, other dice or anything `more`."""
    options = {key: value for key, value in stored_rules(rules).items() if key != "name"}
    return f"{show_dice(dice)}-{digest([options, dice, *more])[:20]}"


def _best_entry(rules: Rules, dice: tuple[int, ...], payoffs: Array | None) -> _Entry | None:
    """A damaged entry counts as missing."""
    entries = []
    for path in _paths(rules, dice, payoffs):
        try:
            found = load(path)
        except FileError as error:
            if os.path.isfile(path):
                warn(f"The cached round will be solved again. {error}")
            continue
        if _path(found.rules, found.dice, found._payoffs) == path and not found.locked:
            entries.append(_Entry(made_sound(dataclasses.replace(found, rules=rules)), path))
    return min(entries, key=lambda entry: entry.solution.exploitability, default=None)


def _paths(rules: Rules, dice: tuple[int, ...], payoffs: Array | None) -> Iterator[Path]:
    """This round's own file, and then those of the same game under other rules."""
    yield (own := _path(rules, dice, payoffs))
    for path in sorted(set(own.parent.glob(f"{show_dice(dice)}-*.liar")) - {own}):
        try:
            with open_archive(path) as archive, archive.open(HEADER) as member:
                other = Rules.from_dict(FORMAT.read(member, path)["rules"])
        except FileError:
            continue  # a solve under its own rules will report it
        if path == _path(other, dice, payoffs) and same_round(rules, other, dice):
            yield path


def _path(rules: Rules, dice: tuple[int, ...], payoffs: Array | None) -> Path:
    # Payoffs that differ only by the order of their sums are the same entry.
    stakes = None if payoffs is None else np.rint(payoffs * 1e11).astype(np.int64).tolist()
    return folder() / ROUNDS / f"{entry_name(rules, dice, stakes)}.liar"
