"""Where finished rounds are kept. docs/formats.md has the format.

A record is named after all that its job depends on, and a solution after its checksum. So no run
takes another's work for its own or overwrites what another needs, and none has to lock.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from liarsolve import __version__
from liarsolve.errors import FileError, NewerFileError, warn
from liarsolve.files import atomic_write, check_target
from liarsolve.game.notation import show_dice
from liarsolve.matches.figures import Figures, read_figures
from liarsolve.matches.job import Job
from liarsolve.matches.settings import Settings
from liarsolve.matches.stakes import stakes_of
from liarsolve.solutions import cache
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.solved import profile_of
from liarsolve.solutions.storage.header import DAMAGE, Format, check_seal, number, require
from liarsolve.solutions.storage.old_versions import made_sound
from liarsolve.solutions.storage.reading import load
from liarsolve.solutions.storage.stored_rules import stored_rules
from liarsolve.solver.model.game import compile_game

FORMAT = Format("liarsolve match record", 1)
_CUT_SHORT = "time", "memory"  # such a round is solved again under other limits


class Record(NamedTuple):
    """A finished job, with the times of day at which it was handed out and done."""

    figures: Figures
    began: float
    ended: float


class Memory:
    """Keeps the solutions of a match that has no directory."""

    path: Path | None = None

    def __init__(self) -> None:
        # An entry for each job that needs the solution. Threads can append and pop without a lock.
        self._held: dict[str, list[Solution]] = {}

    def solution(self, dice: tuple[int, ...], checksum: str) -> Solution | None:
        return next(iter(self._held.get(checksum, ())), None)

    def keep(self, solution: Solution) -> None:
        self._held.setdefault(solution.checksum, []).append(solution)

    def record(self, job: Job) -> Record | None:
        return None

    def note(self, job: Job, record: Record) -> None:
        if job.before:  # a later sweep has taken its place
            self._held[job.before].pop()


class Directory:
    """Keeps solutions and records on disk. Whatever is damaged is reported, and made again.

    A newer liarsolve's file is an error, so as not to be overwritten, unless this `is_cache`.
    """

    def __init__(self, path: Path, *, is_cache: bool = False) -> None:
        try:
            path.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise FileError(f"Cannot make the directory {path}: {cause}. Name another.") from error
        self.path, self._is_cache = path, is_cache
        self._intact: set[str] = set()
        self._has_repairs = False

    def solution(self, dice: tuple[int, ...], checksum: str) -> Solution | None:
        found = self._stored(dice, checksum)
        return found and made_sound(found)

    def nearest_old_round(self, job: Job) -> Solution | None:
        """The first-format round whose stakes are nearest to the job's, once one needed repair.

        A repair changes the figures, and so the names of all the records that rest on them.
        Without this, their rounds would be solved from the start and not just certified again.
        """
        if not self._has_repairs:
            return None
        rounds = []
        for path in sorted(self.path.glob(f"{show_dice(job.dice)}-*.liar")):
            with suppress(FileError):
                found = load(path)
                if found.rules == job.rules and not found._fallback:
                    rounds.append(found)
        if not rounds:
            return None
        stakes = stakes_of(job.rules, job.dice, job.chances).payoffs
        pay = compile_game(job.rules, job.dice, stakes).pay
        return made_sound(min(rounds, key=lambda one: abs(profile_of(one).game.pay - pay).max()))

    def keep(self, solution: Solution) -> None:
        if solution.checksum not in self._intact:
            solution.save(self._solution_path(solution.dice, solution.checksum))
            self._intact.add(solution.checksum)

    def record(self, job: Job) -> Record | None:
        """The job's result from an earlier run. With none, check that a new one can be written."""
        path = self._record_path(job)
        with self._unless_damaged(path):
            record, limits = _read_record(path, len(job.dice))
            checksum, cut_short = record.figures.checksum, record.figures.stop_reason in _CUT_SHORT
            serves = not cut_short or limits == _limits(job.settings)
            if serves and (checksum in self._intact or self._stored(job.dice, checksum)):
                return record
        check_target(path)
        return None

    def note(self, job: Job, record: Record) -> None:
        path = self._record_path(job)
        fields = {
            "version": __version__,
            "name": path.stem,
            "rules": stored_rules(job.rules),
            "dice": job.dice,
            "target": job.settings.target,
            "limits": _limits(job.settings),
            "began": record.began,
            "ended": record.ended,
            "figures": record.figures.to_dict(),
        }
        with atomic_write(path, "wb") as file:
            file.write(FORMAT.header(fields))

    def _stored(self, dice: tuple[int, ...], checksum: str) -> Solution | None:
        path = self._solution_path(dice, checksum)
        with self._unless_damaged(path):
            found = load(path)
            require((found._repaired or found.checksum) == checksum, "it holds another solution")
            if not found._repaired:
                self._intact.add(checksum)
                return found
            self._has_repairs = True  # the record's figures are of the strategies as stored
        self._intact.discard(checksum)
        return None

    @contextmanager
    def _unless_damaged(self, path: Path) -> Iterator[None]:
        try:
            yield
        except (OSError, *DAMAGE) as error:
            if isinstance(error, NewerFileError) and not self._is_cache:
                raise
            if os.path.isfile(path):
                warn(f"{path} is damaged or unreadable, so its round is solved again.")

    def _solution_path(self, dice: tuple[int, ...], checksum: str) -> Path:
        return self.path / f"{show_dice(dice)}-{checksum[:20]}.liar"

    def _record_path(self, job: Job) -> Path:
        tables = job.chances.tolist(), job.ceilings.tolist()
        # The 1 stays when the format changes, so that a newer record is found, and refused.
        inputs = 1, job.settings.target, *tables, job.before, job.frozen
        return self.path / f"{cache.entry_name(job.rules, job.dice, *inputs)}.json"


def open_store(settings: Settings) -> Directory | Memory:
    """The directory that was asked for, or else the cache's if it can be written."""
    if settings.directory:
        return Directory(settings.directory)
    if settings.cache:
        with suppress(FileError):
            directory = Directory(cache.folder() / cache.MATCHES, is_cache=True)
            if os.access(directory.path, os.W_OK):
                return directory
    return Memory()


def _read_record(path: Path, seats: int) -> tuple[Record, object]:
    """The record in a file, and the limits that its job had."""
    require(path.is_file(), "it is missing")  # a pipe would never answer
    with open(path, "rb") as file:
        data = FORMAT.read(file, path)
    check_seal(data)
    require(data["name"] == path.stem, "it answers another job")
    times = number(data["began"], float), number(data["ended"], float)
    return Record(read_figures(data["figures"], seats), *times), data["limits"]


def _limits(settings: Settings) -> dict[str, Any]:
    return {"seconds": settings.seconds, "memory": settings.memory}
