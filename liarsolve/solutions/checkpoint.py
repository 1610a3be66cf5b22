"""The file that a solve is saved in, as it goes and at the end."""

import itertools
import math
import os
import zipfile
from contextlib import suppress
from pathlib import Path

from liarsolve.errors import FileError, warn
from liarsolve.files import check_target
from liarsolve.interrupts import interrupts_held
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.storage.file import load
from liarsolve.solutions.wording import show_error


class UnsavedError(FileError):
    """A solve whose file could not be written. `solution` is what it found."""

    solution: Solution


class Checkpoint:
    """Only a solve that has met its target replaces a better or a different solution."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = check_target(path)
        self.resumed: Solution | None = None
        """What the solve goes on from."""
        self.saved: Path | None = None
        """Where the last solution went, if anywhere."""
        self.failure: FileError | None = None
        """Why it could not be written."""
        self._ours: Path | None = None  # the file that this solve has written

    def save(self, solution: Solution, *, final: bool = True) -> None:
        """A failure is only noted, since the solution is still worth having."""
        with interrupts_held():
            failed_before, self.failure, self.saved = self.failure, None, None
            place, remark = self._place(solution)
            try:
                if place:
                    solution.save(place)
                    if self._ours not in (None, place, self.path):
                        with suppress(OSError):
                            os.unlink(str(self._ours))
                    self.saved = self._ours = place
                if final and remark:
                    warn(remark)
            except FileError as error:
                self.failure = error
                if not (final or failed_before):
                    warn(f"{error} The solve goes on, and will try again.")

    def checked(self, solution: Solution) -> Solution:
        """The solution, unless it could not be saved."""
        if self.failure:
            error = UnsavedError(*self.failure.args)
            error.solution = solution
            raise error from self.failure
        return solution

    def _place(self, solution: Solution) -> tuple[Path | None, str]:
        """Where the solution may go, and what to say if that is not the path asked for."""
        if solution.converged or self._ours == self.path:
            return self.path, ""
        held = self._held_error(solution)
        if held is None:
            spares = (
                self.path.with_stem(f"{self.path.stem}-unfinished{number if number > 1 else ''}")
                for number in itertools.count(1)
            )
            spare = self._ours or next(path for path in spares if not os.path.lexists(path))
            return spare, f"{self.path} holds another solution, so this one is in {spare}."
        if held < solution.exploitability:
            better = f"a better solution (exploitability {show_error(held)})"
            return None, f"{self.path} holds {better}, so it stays. Resume that to go on from it."
        return self.path, ""

    def _held_error(self, solution: Solution) -> float | None:
        """The exploitability of what the file holds, or None if that answers another question."""
        try:
            held = load(self.path)
        except FileError:  # an archive may be a solution too new or too large for us
            return None if zipfile.is_zipfile(self.path) else math.inf
        if self.resumed is not None and held.checksum == self.resumed.checksum:
            return held.exploitability
        same = (held.rules, held.dice, held.goal) == (solution.rules, solution.dice, solution.goal)
        same &= held.goal == "round" and held.stop_reason != "given"
        return held.exploitability if same and not (held.locked or solution.locked) else None
