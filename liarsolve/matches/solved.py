"""A match's figures and rounds. Reading them needs no solver, so that is imported only to work."""

import math
from collections.abc import Iterable
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from liarsolve import __version__
from liarsolve.game import Rules
from liarsolve.lazy import lazy
from liarsolve.matches.figures import Figures
from liarsolve.matches.positions import (
    Position,
    PositionLike,
    check_match,
    reachable,
    read_position,
    successors,
)
from liarsolve.matches.progress import MatchWatcher, watching
from liarsolve.matches.settings import Settings
from liarsolve.matches.shipped import best_table

if TYPE_CHECKING:
    from liarsolve.matches.directory import Directory, Memory
    from liarsolve.matches.stakes import Stakes
    from liarsolve.solutions.solution import Solution


class SolvedMatch:
    """All of a `Match` but its reports, which need only this."""

    def __init__(
        self,
        rules: Rules,
        start: Position,
        positions: Iterable[Position],
        settings: Settings,
        recompute: bool,
    ) -> None:
        self.rules, self.dice, self._settings = rules, start, settings
        self.positions = tuple(positions)
        """Smallest first: all that the start can lead to, and with two players every pair."""
        table = None if recompute else best_table(rules, settings.target, set(self.positions))
        self._known = dict(table.figures if table else {})
        self._rests_on_shipped = table is not None
        self.shipped = all(position in self._known for position in self.positions)
        """Whether every figure came with the package."""
        whole = table if self.shipped else None
        self.target = whole.target if whole else settings.target
        """The exploitability that each round was solved to."""
        self.version = whole.version if whole else __version__
        """The liarsolve that worked the figures out."""
        self.seconds = 0.0
        """The wall time of solving, over all the runs that it took. Shipped figures take none."""

    @property
    def gains(self) -> tuple[float, ...]:
        """The most that each seat could add to its chance, by deviating throughout the match."""
        return self.figures().gains

    @property
    def exploitability(self) -> float:
        """The largest of any round."""
        return max(self._known[position].exploitability for position in self.positions)

    @property
    def converged(self) -> bool:
        """Whether every round met the target, and positions that repeat came to a fixed point."""
        unsettled = self.stop_reason in ("endless", "unsettled")
        return self.exploitability <= self._settings.target and not unsettled

    @property
    def stop_reason(self) -> str:
        """Why the figures are no better: "target", "endless", "unsettled", or a round's reason."""
        reasons = [self._known[position].stop_reason for position in self.positions]
        for worst in ("endless", "unsettled"):
            if worst in reasons:
                return worst
        return next((reason for reason in reasons if reason != "target"), "target")

    def chances(self, position: PositionLike | None = None) -> tuple[float, ...]:
        """Each seat's chance to win the match under the solved strategies, opener first."""
        return self.figures(position).chances

    def bounds(self, position: PositionLike | None = None) -> tuple[float, float] | None:
        """With two players, (low, high) around the opener's true chance: the figure to quote."""
        return self.figures(position).bounds

    def figures(self, position: PositionLike | None = None) -> Figures:
        """All that is known of a position: its chances and gains, and its round's values."""
        at = self._read(position)
        self._solve([at])
        return self._known[at]

    def round(self, position: PositionLike | None = None) -> "Solution":
        """The round's solution. Shipped figures come without strategies, so those are solved."""
        from liarsolve.solutions.cache import cached_round, find
        from liarsolve.solutions.run import solve_round

        at, settings = self._read(position), self._settings
        checksum, rules = self.figures(at).checksum, at.round(self.rules).in_force
        if solution := self._store.solution(at.dice, checksum):
            return solution
        payoffs = self._stakes(at).payoffs
        if not settings.cache:
            return solve_round(rules, at.dice, settings.limits(), payoffs=payoffs)
        kept = find(rules, at.dice, payoffs)
        if kept and kept.stop_reason == "stalled" and kept.target <= settings.target:
            return kept  # another try would take as long, and stall too
        return cached_round(rules, at.dice, settings.limits(), payoffs=payoffs)

    def to_dict(self) -> dict[str, Any]:
        """The start's figures and every position's, ready for JSON."""
        start = self.figures().to_dict()
        return {
            "rules": self.rules.to_dict(),
            "dice": list(self.dice),
            **{name: start[name] for name in ("chances", "bounds", "gains")},
            "target": self.target,
            "converged": self.converged,
            "stop_reason": self.stop_reason,
            "shipped": self.shipped,
            "seconds": self.seconds,
            "version": self.version,
            "positions": [
                {"position": str(at), "dice": list(at), **self._known[at].to_dict()}
                for at in self.positions
            ],
        }

    def __repr__(self) -> str:
        chances = ", ".join(f"{chance:.4f}" for chance in self.chances())
        return f"<Match {self.rules.title} {self.dice}: chances {chances}>"

    def _as_played(self, progress: bool) -> "SolvedMatch":
        """The match whose chances are those of the strategies that its `round` gives.

        With more than two players, a round that is solved again may come to another equilibrium
        than the shipped one, and to chances that are far from it.
        """
        if len(self.dice) == 2 or not self._rests_on_shipped:
            return self
        settings = self._settings.checked()
        match = SolvedMatch(self.rules, self.dice, self.positions, settings, recompute=True)
        match._solve(match.positions, progress=progress)
        return match

    def _read(self, position: PositionLike | None) -> Position:
        at = self.dice if position is None else read_position(self.rules, position)
        if at not in self._known:
            check_match(self.rules, at)
        return at

    @lazy
    def _store(self) -> "Directory | Memory":
        from liarsolve.matches.directory import open_store

        return open_store(self._settings)

    def _stakes(self, at: Position, deadline: float = math.inf) -> "Stakes":
        """What the round at a position is played for. Only what follows it has to be solved."""
        from liarsolve.matches.stakes import prospects, stakes_of

        self._solve(successors(self.rules, at), deadline=deadline)
        table = prospects(self.rules, at, lambda then: self._known[then].chances)
        return stakes_of(at.round(self.rules).in_force, at.dice, table)

    def _solve(
        self,
        starts: Iterable[Position],
        executor: Executor | None = None,
        progress: bool | MatchWatcher = False,
        deadline: float = math.inf,
    ) -> None:
        """Make these positions known, and all that they lead to."""
        missing = [start for start in starts if start not in self._known]
        if not missing:
            return
        from liarsolve.matches.scheduler import Scheduler

        graph = reachable(self.rules, missing, self._known, deadline)
        scheduler = Scheduler(
            self.rules, self._settings, self._store, self._known, executor, deadline
        )
        with watching(progress, f"{self.rules.title} {self.dice}") as show:
            self.seconds += scheduler.run(graph, show)
