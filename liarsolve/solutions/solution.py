"""What `solve` and `load` return: a solved round, with the methods that advise and report on it."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from liarsolve.game.flags import read_flag
from liarsolve.game.notation import HandLike, HistoryLike
from liarsolve.solutions.defaults import COMPACT_REACH, TABLE_REACH
from liarsolve.solutions.solved import SolvedRound

if TYPE_CHECKING:
    from liarsolve.advice.advice import Advice
    from liarsolve.reports.compact_table import CompactRow
    from liarsolve.reports.strategy_table import StrategyRow
    from liarsolve.reports.summary import Summary
    from liarsolve.reports.table import Table


class Solution(SolvedRound):
    """Strategies for every seat, with a certificate of how far they are from an equilibrium.

    Get one from `solve` or `load`. Values are in a round's unit: the loser scores -1.
    """

    def advise(
        self, hand: HandLike, history: HistoryLike = (), *, max_seconds: float | None = None
    ) -> "Advice":
        """Each action's frequency, value and odds, and what the other cups now look like.

        Off the equilibrium path this solves again from there, by default for half a second at most.
        """
        from liarsolve.advice.adviser import advise_from

        return advise_from(self, hand, history, max_seconds)

    def table(
        self, *, min_reach: float = TABLE_REACH, depth: int | None = None, history: HistoryLike = ()
    ) -> "Table[StrategyRow]":
        """A row for each history, hand and action, from `history` on.

        It leaves out histories rarer than `min_reach`, or more than `depth` bids further on.
        """
        from liarsolve.reports.strategy_table import strategy_table

        return strategy_table(self, min_reach, depth, history)

    def compact_table(self, *, min_reach: float = COMPACT_REACH) -> "Table[CompactRow]":
        """A few hundred rounded rows for people: one for each bid faced and kind of hand."""
        from liarsolve.reports.compact_table import compact_table

        return compact_table(self, min_reach)

    def summary(
        self, *, seeds: "int | Iterable[Solution]" = 0, progress: bool = False
    ) -> "Summary":
        """Who loses, and how they open, bluff and call: exact, over all rounds.

        `seeds` solves the round that many more times, or lists other solutions, to mark changes.
        """
        from liarsolve.reports.summary import summarise
        from liarsolve.solutions.again import other_seeds

        progress = read_flag("progress", progress)
        return summarise(self, other_seeds(self, seeds, progress), progress)

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        min_reach: float | None = None,
        depth: int | None = None,
        history: HistoryLike | None = None,
        compact: bool = False,
    ) -> None:
        """Write `table` as .csv, .json, .md or .tex, or a page to click through as .html.

        With `compact`, write `compact_table` in any of these.
        """
        from liarsolve.reports.export import export_solution

        compact = read_flag("compact", compact)
        export_solution(self, path, compact, min_reach=min_reach, depth=depth, history=history)

    def to_pandas(
        self, *, min_reach: float = TABLE_REACH, depth: int | None = None, history: HistoryLike = ()
    ) -> Any:
        """`table` as a DataFrame."""
        return self.table(min_reach=min_reach, depth=depth, history=history).to_pandas()

    def cite(self, *, check: bool = False) -> str:
        """BibTeX, and a sentence of method with the command that reproduces this solution.

        `check` first solves the round again, to see that the command does.
        """
        from liarsolve.reports.citation import cite
        from liarsolve.solutions.again import comes_out_the_same

        if not read_flag("check", check):
            return cite(self)
        return cite(self, lambda: comes_out_the_same(self, progress=False))

    def _repr_html_(self) -> str:
        from liarsolve.reports.formats.web import html_summary
        from liarsolve.reports.provenance import solution_notes

        return html_summary("A solved round", solution_notes(self))
