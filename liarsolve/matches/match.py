"""A solved match as users hold it, with the methods that hand over to reports."""

import os
from typing import TYPE_CHECKING, Any

from liarsolve.game.flags import read_flag
from liarsolve.matches.solved import SolvedMatch

if TYPE_CHECKING:
    from liarsolve.reports.table import Table


class Match(SolvedMatch):
    """Each seat's chance to win a match from each position. Get one from `solve_match`.

    A position is its cups, opener first, or the referee's `Round`. Left out, it is the start. One
    that is not among `positions` is solved when it is asked for.
    """

    def table(self) -> "Table[Any]":
        """A row for each position."""
        from liarsolve.reports.match_table import match_table

        return match_table(self)

    def to_pandas(self) -> Any:
        """`table` as a DataFrame."""
        return self.table().to_pandas()

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write the table of positions, by extension: .csv, .json, .md, .tex or .html."""
        self.table().export(path)

    def explorer(self, path: str | os.PathLike[str], *, progress: bool = False) -> None:
        """Write one offline page that plays the whole match at the table.

        Shipped figures come without strategies, so the rounds are then solved, and with more than
        two players the page has their own chances. `progress` shows a bar meanwhile. A match too
        large for a page raises LimitError before that.
        """
        from liarsolve.reports.explorer.match_page import write_match_explorer

        write_match_explorer(self, path, read_flag("progress", progress))

    def cite(self) -> str:
        """BibTeX, and a sentence of method with the command that gives these figures."""
        from liarsolve.reports.citation import citation
        from liarsolve.reports.match_citation import match_method

        return citation(match_method(self), self.version)
