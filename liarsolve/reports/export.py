"""Exporting a solved round: which table or page the options and the extension ask for."""

import os
from typing import Any

from liarsolve.errors import InputError
from liarsolve.reports.compact_table import compact_table
from liarsolve.reports.explorer.page import write_explorer
from liarsolve.reports.formats.latex import write_latex
from liarsolve.reports.formats.markdown import write_markdown
from liarsolve.reports.formats.web import write_html
from liarsolve.reports.formats.writers import TABLE_WRITERS, export_table, writer_for
from liarsolve.reports.strategy_table import strategy_table
from liarsolve.reports.table import Table
from liarsolve.solutions.solved import SolvedRound

READABLE_ROWS = 500


def export_solution(
    solution: SolvedRound, path: str | os.PathLike[str], compact: bool, **options: Any
) -> None:
    """See `Solution.export`. Options that are None are left to the writer."""
    write = writer_for(TABLE_WRITERS, path)
    options = {name: value for name, value in options.items() if value is not None}
    if compact:
        export_table(chosen_table(solution, compact, **options), path)
    elif write is write_html:
        write_explorer(solution, path, **options)
    elif write in (write_markdown, write_latex) and "depth" not in options:
        export_table(_readable_table(solution, **options), path)
    else:
        export_table(strategy_table(solution, **options), path)


def chosen_table(solution: SolvedRound, compact: bool, **options: Any) -> Table[Any]:
    """The table that an export's options ask for."""
    if compact and options.keys() - {"min_reach"}:
        raise InputError("The compact table pools all histories. Give it no depth or history.")
    return compact_table(solution, **options) if compact else strategy_table(solution, **options)


def _readable_table(solution: SolvedRound, **options: Any) -> Table[Any]:
    """The strategy, as deep as a reader can follow."""
    table = strategy_table(solution, depth=0, **options)
    while len(table) <= READABLE_ROWS:
        deeper = strategy_table(solution, depth=table.facts["depth"] + 1, **options)
        if not len(table) < len(deeper) <= READABLE_ROWS:
            break
        table = deeper
    return table
