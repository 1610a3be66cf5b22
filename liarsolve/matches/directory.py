"""Where finished rounds are kept. docs/matches.md has the format.

A record is named after all that its job depends on, and a solution after its checksum. So no run
takes another's work for its own or overwrites what another needs, and none has to lock.
"""

import hashlib
import json
import os
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from liarsolve import __version__
from liarsolve.errors import FileError
from liarsolve.files import atomic_write, check_target
from liarsolve.game.notation import show_dice
from liarsolve.matches.figures import Figures
from liarsolve.matches.job import Job
from liarsolve.matches.settings import Settings
from liarsolve.solutions import cache
from liarsolve.solutions.file import load
from liarsolve.solutions.solution import Solution

FORMAT, VERSION = "liarsolve match record", 1
_RECORD_BYTES = 1 << 16


class Record(NamedTuple):
    """A finished job, with the times of day at which it was handed out and done."""

    figures: Figures
    began: float
    ended: float


class Memory:
    """Keeps the solutions of a match that has no directory."""

    path: Path | None = None

    def __init__(self) -> None:
        self._solutions: dict[str, Solution] = {}
        self._users = Counter[str]()

    def solution(self, dice: tuple[int, ...], checksum: str) -> Solution | None:
        return self._solutions.get(checksum)

    def keep(self, solution: Solution) -> None:
        self._solutions.setdefault(solution.checksum, solution)
        self._users[solution.checksum] += 1

    def record(self, job: Job) -> Record | None:
        return None

    def note(self, job: Job, record: Record) -> None:
        if job.before:  # a later sweep has taken its place
            self._users[job.before] -= 1
            if not self._users[job.before]:
                del self._solutions[job.before]


class Directory:
    """Keeps solutions and records on disk. Whatever is damaged counts as missing."""

    def __init__(self, path: Path) -> None:
        try:
            path.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise FileError(f"Cannot make the directory {path}: {cause}. Name another.") from error
        self.path = path
        self._sound: set[str] = set()

    def solution(self, dice: tuple[int, ...], checksum: str) -> Solution | None:
        with suppress(FileError):
            found = load(self._solution_path(dice, checksum))
            if found.checksum == checksum:
                self._sound.add(checksum)
                return found
        self._sound.discard(checksum)
        return None

    def keep(self, solution: Solution) -> None:
        if solution.checksum not in self._sound:
            solution.save(self._solution_path(solution.dice, solution.checksum))
            self._sound.add(solution.checksum)

    def record(self, job: Job) -> Record | None:
        """The job's result from an earlier run. With none, check that a new one can be written."""
        path = self._record_path(job)
        with suppress(OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError):
            data = json.loads(_read(path))
            if data["sha256"] == _seal(data) and data["name"] == path.stem:
                figures = Figures.from_dict(data["figures"])
                cut_short = figures.stop_reason in ("time", "memory")
                if (
                    figures.fits(len(job.dice))
                    and (not cut_short or data["limits"] == _limits(job.settings))
                    and (
                        figures.checksum in self._sound or self.solution(job.dice, figures.checksum)
                    )
                ):
                    return Record(figures, float(data["began"]), float(data["ended"]))
        check_target(path)
        return None

    def note(self, job: Job, record: Record) -> None:
        path = self._record_path(job)
        data = {
            "format": FORMAT,
            "format_version": VERSION,
            "version": __version__,
            "name": path.stem,
            "rules": job.rules.to_dict(),
            "dice": job.dice,
            "target": job.settings.target,
            "limits": _limits(job.settings),
            "began": record.began,
            "ended": record.ended,
            "figures": record.figures.to_dict(),
        }
        with atomic_write(path) as file:
            json.dump(data | {"sha256": _seal(data)}, file, indent=1)

    def _solution_path(self, dice: tuple[int, ...], checksum: str) -> Path:
        return self.path / f"{show_dice(dice)}-{checksum[:20]}.liar"

    def _record_path(self, job: Job) -> Path:
        tables = job.chances.tolist(), job.ceilings.tolist()
        inputs = VERSION, job.settings.target, *tables, job.before, job.frozen
        return self.path / f"{cache.entry_name(job.rules, job.dice, *inputs)}.json"


def open_store(settings: Settings) -> Directory | Memory:
    """The directory that was asked for, or else the cache's if it can be written."""
    if settings.directory:
        return Directory(settings.directory)
    if settings.cache:
        with suppress(FileError):
            directory = Directory(cache.folder() / cache.MATCHES)
            if os.access(directory.path, os.W_OK):
                return directory
    return Memory()


def _read(path: Path) -> bytes:
    if not path.is_file():  # a pipe would never answer
        raise FileNotFoundError(path)
    with open(path, "rb") as file:
        return file.read(_RECORD_BYTES)


def _limits(settings: Settings) -> dict[str, Any]:
    return {"seconds": settings.seconds, "memory": settings.memory}


def _seal(data: dict[str, Any]) -> str:
    sealed = {key: data[key] for key in data if key != "sha256"}
    text = json.dumps(sealed, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()
