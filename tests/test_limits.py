"""The limits: what docs/limits.md says of them, and how a job past one is refused."""

import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

import liarsolve as ls
from liarsolve.game import ladder, limits
from liarsolve.game.solvable import check_size
from liarsolve.matches.positions import Position, check_match
from liarsolve.reports.formats import data

preset = ls.Rules.preset
PAGE = " ".join((Path(__file__).parents[1] / "docs" / "limits.md").read_text("utf-8").split())
STATED = {
    "MAX_SIDES": "2 to {} sides",
    "MAX_PLAYERS": "{} cups",
    "MAX_DICE": "{} dice in all",
    "MAX_LIVES": "{} lives",
    "MAX_ENS_STEPS": "{} steps",
    "MAX_ENS_TERMS": "{} terms",
    "MAX_SOME_FACE_STEPS": "{} steps",
    "MAX_ASSUMED_HANDS": "{} hands",
    "MAX_SEATS": "{} seats",
    "MAX_HANDS": "{} hands a cup",
    "MAX_CUP": "{} dice a cup",
    "MAX_BIDS": "{} bids in a round",
    "MAX_TABLE": "{} entries",
    "MAX_POSITIONS": "{} positions",
    "MAX_ADVICE_SEATS": "`advise` | {} seats",
    "MAX_EXACT_DEALS": "{} pairs of hands",
    "MAX_EXACT_BIDS": "and {} bids",
    "MAX_OPENSPIEL_DECISIONS": "{} decisions",
    "MAX_PANEL_ROUNDS": "{} rounds",
    "MAX_TABLE_ROWS": "{} rows",
    "MAX_SPREADSHEET_ROWS": "{} rows",
    "MAX_TABLE_HISTORIES": "{} histories",
    "MAX_RULES_BYTES": "a rules file | {} bytes",
    "MAX_CSV_BYTES": "in CSV | {} bytes",
    "MAX_HEADER_BYTES": "a match record | {} bytes",
    "MAX_INFLATION": "{} times",
    "FREE_INFLATION_BYTES": "arrays | {} bytes",
}


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper()])
def test_the_page_states_each_limit(name):
    assert " " + STATED[name].format(f"{getattr(limits, name):,}") in PAGE


def test_what_people_bring_is_within_the_limits():
    for name in "chuiniu", "perudo", "dudo":
        check_match(preset(name), Position((6,) * 6))
    for cups in (4,) * 6, (5,) * 6, (6,) * 6:
        check_size(preset("taenkeboks"), cups)
    check_size(preset("dahua"), (6,) * 6)
    assert ls.odds(preset("chuiniu", sides=20), "sum 1000", others=[10] * 100) == 1
    assert 0 < ls.odds("taenkeboks", "70 ens", [2] * 10, others=[10] * 19) < 1


@pytest.mark.parametrize(
    "job",
    [
        lambda: ls.odds("chuiniu", "3x3", others=[1] * 101),
        lambda: ls.odds_table("chuiniu", others=10**12),
        lambda: ls.odds_table("taenkeboks", others=[10] * 100),
        lambda: ls.odds_batch("chuiniu", [1] * 10**4, 2, [1] * 10**4, others=[5]),
        lambda: ls.Round("chuiniu", (1000, 1)),
        lambda: ls.solve("chuiniu", (1,) * 7),
        lambda: ls.solve("chuiniu", (7, 1)),
        lambda: ls.solve(preset("chuiniu", sides=2), (101, 1)),
        lambda: ls.solve(preset("chuiniu", sides=2), (100, 100, 1)),
        lambda: ls.solve(preset("taenkeboks", sides=10), (3,) * 6),
        lambda: ls.solve_match(preset("taenkeboks", sides=10), (3,) * 6),
        lambda: ls.solve_match(preset("chuiniu", sides=2), (7,) * 6),
        lambda: ls.advise("chuiniu", (7, 7), hand=[1] * 7),
        lambda: ls.advise("chuiniu", (1,) * 11, hand=[1]),
        lambda: ls.exploit("chuiniu", (7, 7), "threshold"),
        lambda: ls.evaluate("chuiniu", (7, 7), "threshold"),
        lambda: ls.exact_value("chuiniu", (2, 2)),
    ],
)
def test_past_a_limit_nothing_is_allocated_and_the_message_advises(job):
    with pytest.raises(ls.LimitError, match=r"\. (Use|Ask|Start) "):
        job()
    ladder.ladder.cache_clear()
    tracemalloc.start()  # on the second try, which imports nothing
    try:
        with pytest.raises(ls.LimitError):
            job()
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "job", ["solve(*big)", "solve_match(*big)", "advise(*big, [1] * 7)", "exact_value(*big)"]
)
def test_a_round_is_refused_without_loading_the_solver(job):
    code = f"""
import sys, liarsolve as ls
big = "chuiniu", (7, 7)
try: ls.{job}
except ls.LimitError: print("numba" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_an_oversized_table_is_refused_unread(tmp_path):
    with open(tmp_path / "huge.csv", "wb") as file:
        file.truncate(limits.MAX_CSV_BYTES + 1)
    with pytest.raises(ls.FileError, match=r"over \d+ MB"):
        ls.solve("chuiniu", (1, 1), lock=tmp_path / "huge.csv")


@pytest.mark.parametrize("compact", [False, True])
def test_no_csv_file_is_longer_than_excel_opens(tmp_path, monkeypatch, compact):
    solution = ls.solve(preset("chuiniu", sides=2), "2v1", max_iterations=2)
    solution.export(path := tmp_path / "table.csv", compact=compact)
    whole = path.read_bytes()
    monkeypatch.setattr(data, "MAX_SPREADSHEET_ROWS", whole.count(b"\n"))
    solution.export(path, compact=compact)
    monkeypatch.setattr(data, "MAX_SPREADSHEET_ROWS", whole.count(b"\n") - 1)
    with pytest.raises(ls.LimitError, match="Excel opens only"):
        solution.export(path, compact=compact)
    solution.export(tmp_path / "table.json", compact=compact)
    assert path.read_bytes() == whole and len(list(tmp_path.iterdir())) == 2
