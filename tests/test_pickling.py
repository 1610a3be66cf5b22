"""Every kind of table crosses to another process whole."""

import pickle
import subprocess
import sys

import liarsolve as ls

SHOW = "import pickle, sys; print(ascii([str(t) for t in pickle.load(sys.stdin.buffer)]))"


def test_tables_can_be_pickled():
    rules = ls.Rules.preset("liarsdice", sides=3)
    solution, odds = ls.solve(rules, "1v1", threads=1), ls.odds_table(rules, "1 2", others=[2])
    match = ls.solve_match(rules, "1v1", threads=1)
    tables = [odds.table(), match.table(), ls.value_table(solution), solution.table()]
    tables += [ls.chart_data(odds), ls.chart_data(match)]
    tables += [ls.chart_data(solution, kind) for kind in ("range", "reply", "sheet", "error")]
    for table in tables:
        copy = pickle.loads(pickle.dumps(table))
        assert copy.to_dict() == table.to_dict() and list(copy) == list(table)
    assert pickle.loads(pickle.dumps(odds)).table().to_dict() == odds.table().to_dict()
    shown = subprocess.check_output([sys.executable, "-c", SHOW], input=pickle.dumps(tables))
    assert shown.decode().strip() == ascii([str(table) for table in tables])
