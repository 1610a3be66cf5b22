"""The file that a solve is saved in, as it goes and at the end."""

import itertools
import os
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from liarsolve.errors import FileError, NewerFileError, warn
from liarsolve.files import check_target
from liarsolve.game.sameness import same_round
from liarsolve.interrupts import interrupts_held
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.solved import AGREEMENT, profile_of
from liarsolve.solutions.storage.reading import load
from liarsolve.solutions.wording import show_error
from liarsolve.solver.model.plan import locked_play


class UnsavedError(FileError):
    """A solve whose file could not be written. `solution` is what it found."""

    solution: Solution


class Checkpoint:
    """It never replaces a better solution, and a different one only once the target is met."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = check_target(path)
        self.resumed: Solution | None = None
        """What the solve goes on from."""
        self.saved: Path | None = None
        """Where the last solution went, if anywhere."""
        self.failure: FileError | None = None
        """Why it could not be written."""
        self._written: str | None = None  # the checksum of this solve's last save
        self._spare: Path | None = None  # a file of its own, beside the one asked for

    def save(self, solution: Solution, *, final: bool = True) -> None:
        """A failure is only noted, since the solution is still worth having."""
        with interrupts_held():
            failed_before, self.failure, self.saved = self.failure, None, None
            place, remark = self._place(solution)
            try:
                if place:
                    solution.save(place)
                    if self._spare and self._spare != place:
                        with suppress(OSError):
                            self._spare.unlink()
                    self._spare = None if place == self.path else place
                    self.saved, self._written = place, solution.checksum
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
        try:
            held = load(self.path)  # each time, since another solve may share the file
        except FileError as error:
            # An archive may be a solution too new or too large for us.
            unsure = zipfile.is_zipfile(self.path) and not solution.converged
            if unsure or isinstance(error, NewerFileError):
                return self._beside(solution)
            return self.path, ""
        if held.checksum == self._written:
            return self.path, ""
        resumed = self.resumed is not None and held.checksum == self.resumed.checksum
        if not (resumed or _same_question(held, solution)):
            return (self.path, "") if solution.converged else self._beside(solution)
        if held.exploitability >= solution.exploitability or held.checksum == solution.checksum:
            return self.path, ""
        return None, (
            f"{self.path} holds a better solution of this round (exploitability "
            f"{show_error(held.exploitability)}), so it stays. Resume it to go on from there, or "
            "name another file to save this one."
        )

    def _beside(self, solution: Solution) -> tuple[Path, str]:
        stem = f"{self.path.stem}-{'new' if solution.converged else 'unfinished'}"
        stems = itertools.chain([stem], (f"{stem}{number}" for number in itertools.count(2)))
        spare = next(
            path
            for path in map(self.path.with_stem, stems)
            if path == self._spare or not os.path.lexists(path)
        )
        return spare, f"{self.path} holds another solution, so this one is in {spare}."


def _same_question(held: Solution, solution: Solution) -> bool:
    """Whether both solve one game, for the same stakes and around the same locks."""
    dice = solution.dice
    if held.dice != dice or not same_round(held.rules, solution.rules, dice):
        return False
    if held.stop_reason == "given" or held.earnings is not None:  # a counter has another aim
        return False
    ours, theirs = profile_of(solution), profile_of(held)
    locks = {locked_play(profile.plans[0], ours.game.priors) for profile in (ours, theirs)}
    return len(locks) == 1 and np.allclose(ours.game.pay, theirs.game.pay, rtol=0, atol=AGREEMENT)
