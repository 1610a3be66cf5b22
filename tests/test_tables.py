"""Strategy, odds and match tables, and every format that they are written in."""

import csv
import json
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from fractions import Fraction
from itertools import product
from math import prod

import pytest

import liarsolve as ls
from liarsolve.game.notation import read_hand, read_history
from liarsolve.reports import strategy_table
from liarsolve.reports.table import Column, Table, figures

SMALL = ls.Rules.preset("chuiniu", sides=3)
NASTY = r'=1+1 & 5% $x_1^2 {a} #~ \input{x} <b>|*c* [d] --e `f` "g" ^^M'


@pytest.fixture(scope="module")
def solution():
    return ls.solve(SMALL, (2, 1), target=0.01)


@pytest.fixture(scope="module")
def match():
    return ls.solve_match(SMALL, (2, 2), target=0.05, threads=1)


def read_csv(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def own_reach(solution, hand, history, seat):
    turns = range(seat, len(history), len(solution.dice))
    return prod(solution.strategy(hand, history[:turn])[history[turn]] for turn in turns)


def earned(solution, deal, now, seat):
    """What a seat earns from here, by playing out one deal with the referee."""
    if now.call:
        return -1 if now.showdown(deal).loser == seat else 1 / (len(deal) - 1)
    strategy = solution.strategy(deal[now.turn], now.history).items()
    return sum(p * earned(solution, deal, now.play(a), seat) for a, p in strategy if p)


@pytest.mark.parametrize("rules, dice", [(SMALL, (2, 1)), (SMALL, (1, 2, 1))])
def test_rows_agree_with_playing_every_deal(rules, dice):
    solution = ls.solve(rules, dice, target=0.02, max_iterations=200)
    rolls = [[tuple(sorted(r)) for r in product(rules.faces, repeat=cup)] for cup in dice]
    rows = [row for row in solution.table(min_reach=0.02) if row.action]
    assert len({row.seat for row in rows}) > 1
    for row in rows[:: len(rows) // 10 + 1]:
        then = ls.Round(rules, dice, history=row.history).play(row.action)
        reach = worth = 0
        for deal in (deal for deal in product(*rolls) if deal[row.seat] == row.hand):
            chance = prod(own_reach(solution, h, row.history, s) for s, h in enumerate(deal))
            reach, worth = reach + chance, worth + chance * earned(solution, deal, then, row.seat)
        assert row.probability == solution.strategy(row.hand, row.history)[row.action]
        assert row.reach == pytest.approx(reach / rules.sides ** sum(dice))
        assert row.value == pytest.approx(worth / reach)


def test_no_cut_off_lists_all_play_that_can_matter(solution):
    listed = defaultdict(dict)
    for row in solution.table(min_reach=0):
        listed[row.history, row.hand][row.action] = row
    statuses, rounds = set(), [ls.Round(SMALL, (2, 1))]
    for now in rounds:
        rounds += [now.play(action) for action in now.legal if action != ls.CALL]
        for hand in {tuple(sorted(r)) for r in product((1, 2, 3), repeat=now.dice[now.turn])}:
            rows = listed[now.history, hand]
            statuses |= {row.status for row in rows.values()}
            if own_reach(solution, hand, now.history, now.turn):
                played = {a: p for a, p in solution.strategy(hand, now.history).items() if p}
                assert {action: row.probability for action, row in rows.items()} == played
                for row in rows.values():
                    assert (row.status == "off path") == (row.value is None) == (row.reach == 0)
            else:
                assert all(row[3:] == (None, None, None, 0, "unreached") for row in rows.values())
    assert statuses == {"on path", "off path", "unreached"}


def test_after_a_stray_a_table_has_the_strategy_and_no_values():
    solution = ls.solve(SMALL, (2, 2, 1), target=0.02, max_iterations=200)
    made = {row.history for row in solution.table(min_reach=1e-300, depth=2)}
    rows = [row for row in solution.table(min_reach=0, depth=2) if row.history not in made]
    assert sum(row.action is not None for row in rows) > 100
    for row in rows:
        assert row.value is None
        if row.action:
            assert row.probability == solution.strategy(row.hand, row.history)[row.action]


def test_the_compact_tables_odds_are_certain_only_where_the_dice_prove_it():
    rules = ls.Rules.preset("liarsdice", sides=2, wild=None)
    rows = ls.solve(rules, (1, 12), max_iterations=2).compact_table(min_reach=0)
    replies = [row for row in rows if row.facing != "opening"]
    for row in replies:
        needs, unseen = int(row.facing.split("x")[0]) - row.matching, 13 - row.dice
        assert (row.odds == 1) == (needs <= 0) and (row.odds == 0) == (needs > unseen)
    assert any(row.odds in (0.001, 0.999) for row in replies)


def chances(table):
    reach = defaultdict(dict)
    for row in table:
        reach[row.history][row.hand] = row.reach
    return {history: sum(hands.values()) for history, hands in reach.items()}


@pytest.mark.parametrize("min_reach, depth", [(0.05, None), (0.01, 1), (1, None), (0.001, 0)])
def test_the_cut_offs_say_what_they_leave_out(solution, min_reach, depth):
    every = chances(solution.table(min_reach=0))
    table = solution.table(min_reach=min_reach, depth=depth)
    kept = {h for h, p in every.items() if p >= min_reach and (depth is None or len(h) <= depth)}
    assert set(chances(table)) == kept | {()}
    lost = sum(p for h, p in every.items() if h and h not in kept and h[:-1] in kept | {()})
    assert table.facts["left_out"] == pytest.approx(lost)


def test_a_table_can_start_after_some_bids(solution):
    whole = solution.table(min_reach=0, depth=2)
    part = solution.table(min_reach=0, depth=1, history="1x2")
    assert list(part) == [row for row in whole if row.history[:1] == (ls.Bid(1, 2),)]


def test_csv_and_json_hold_the_rows_unrounded(solution, tmp_path):
    table = solution.table(min_reach=0, depth=2)
    for name in "a.CSV", "a.json":
        solution.export(tmp_path / name, min_reach=0, depth=2)
    data = json.loads((tmp_path / "a.json").read_text())
    assert data == table.to_dict()
    assert data.items() >= solution.to_dict().items()
    for row, line, record in zip(table, read_csv(tmp_path / "a.CSV"), data["rows"], strict=True):
        assert re.fullmatch(r"\[[0-9 ]+\]", line["hand"])
        assert read_hand(SMALL, line["hand"]) == tuple(record["hand"]) == row.hand
        assert read_history(SMALL, (2, 1), line["history"]) == row.history
        for name in "probability", "value", "reach":
            assert (float(line[name]) if line[name] else None) == record[name] == getattr(row, name)


@pytest.mark.parametrize("extension", ["csv", "json", "md", "tex"])
def test_every_export_says_where_it_came_from(solution, tmp_path, extension):
    path = tmp_path / f"a.{extension}"
    solution.export(path, depth=0)  # in CSV, perhaps fewer rows than notes
    text = path.read_text(encoding="ascii")
    low, high = map(float, re.search(r"lies in ([\d.]+) to ([\d.]+)\.", text).groups())
    assert 0 <= solution.bounds[0] - low < 1e-5 and 0 <= high - solution.bounds[1] < 1e-5
    for words in "chuiniu (sides=3)", "2v1", "Goal: the round", "Exploitability", "Left out":
        assert words in text
    assert ls.__version__ in text and solution.checksum in text and "Outside the table" in text
    assert "Locked" not in text


def test_a_lock_is_recorded():
    locked = ls.solve(SMALL, (2, 1), target=0.05, lock={"opening": "honest"})
    assert locked.table().facts["locked"] and "Locked:" in str(locked.table())
    assert "locked" in locked.cite() and "liarsolve solve" not in locked.cite()


def test_pages_go_only_as_deep_as_is_readable(solution, tmp_path, monkeypatch):
    shallow = len(solution.table(depth=1))
    monkeypatch.setattr("liarsolve.reports.export.READABLE_ROWS", shallow)
    solution.export(tmp_path / "a.md")
    assert (tmp_path / "a.md").read_text().count("\n| ") == shallow + 2 < len(solution.table())


def test_odds_keep_their_fractions(cli, tmp_path):
    odds = ls.odds_table("taenkeboks", hand="1 2 3 3", others=[4, 4])
    odds.export(tmp_path / "a.csv")
    rows = {row["bid"]: row for row in read_csv(tmp_path / "a.csv")}
    assert rows["7 ens"]["fraction"] == "[16627/46656]"
    assert {bid: Fraction(row["fraction"][1:-1]) for bid, row in rows.items()} == {
        str(bid): chance for bid, chance in odds.items()
    }
    cli("odds", "taenkeboks", "--hand", "1233", "--others", "4,4", "--out", tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_bytes() == (tmp_path / "a.csv").read_bytes()


def test_a_match_has_a_row_for_each_position(match, tmp_path):
    for name in "m.csv", "m.md":
        match.export(tmp_path / name)
    rows, page = read_csv(tmp_path / "m.csv"), (tmp_path / "m.md").read_text()
    assert [row["position"] for row in rows] == [str(position) for position in match.positions]
    assert "Version" in rows[-1]["notes"]  # there are fewer rows than notes
    assert len(match.to_pandas()) == len(match.positions) and "<table" in match._repr_html_()
    for row in rows:
        low, high = match.bounds(row["position"])
        assert (float(row["chance_0"]), float(row["chance_1"])) == match.chances(row["position"])
        assert (float(row["low"]), float(row["high"])) == (low, high)
        shown = re.search(rf"\| {row['position']} .*", page)[0].split("|")
        assert float(shown[4]) <= low and high <= float(shown[5])


def nasty_table():
    return Table(
        NASTY,
        (NASTY, "# a\r\n\r\n1. b\x1b"),
        (Column("text"), figures("size")),
        [(NASTY, -1), ("[x", 2)],
    )


def test_text_stays_text(tmp_path):
    for name in "a.csv", "a.md", "a.html":
        nasty_table().export(tmp_path / name)
    first = read_csv(tmp_path / "a.csv")[0]
    assert first == {"text": f"'{NASTY}", "size": "-1.0", "notes": f"'{NASTY}"}
    assert r"&lt;b&gt;\|\*c\* \[d\]" in (tmp_path / "a.md").read_text()
    assert (tmp_path / "a.md").read_text().endswith("\n- \\# a 1. b\n")
    assert "\x1b" not in str(nasty_table())
    nasty_table().export(tmp_path / "a%}#.tex")
    assert r"\label{tab:a---}" in (tmp_path / "a%}#.tex").read_text()
    assert "&lt;b&gt;|" in (page := (tmp_path / "a.html").read_text()) and "<b>|" not in page


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_alone_and_in_a_paper(solution, match, tmp_path):
    sources = solution, match, ls.odds_table("chuiniu", others=[20, 20]), nasty_table()
    sources += (ls.value_table(solution),)
    for number, source in enumerate(sources):
        source.export(tmp_path / f"{number}.tex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
        r"\input{0}\input{1}\input{2}\input{3}\input{4}\typeout{Went on}\end{document}"
    )
    logs = [
        subprocess.check_output(
            ["pdflatex", "-interaction=nonstopmode", name], cwd=tmp_path, text=True
        )
        for name in ("0", "1", "2", "4", "paper")
    ]
    assert all("Output written" in log for log in logs) and "Went on" in logs[-1]
    assert not any("Overfull" in log for log in logs[:-1])
    assert "-{}-rule sides=3" in (tmp_path / "4.tex").read_text()
    assert all(rf"\newlabel{{tab:{n}}}" in (tmp_path / "paper.aux").read_text() for n in range(5))


@pytest.mark.parametrize("extension", ["csv", "json", "md", "tex", "html"])
def test_an_export_that_fails_halfway_leaves_the_old_file_whole(tmp_path, extension):
    (path := tmp_path / f"a.{extension}").write_text("old")
    with pytest.raises(ValueError, match="str"):
        Table("Title", (), (figures("size"),), [(1,), ("no number",)]).export(path)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_a_table_of_values_rounds_outwards_and_names_its_sources(solution):
    crowd = ls.solve(SMALL, (1, 1, 1), target=0.05)
    table = ls.value_table([solution, crowd])
    assert table[0][1:] == ("2v1", solution.value, *solution.bounds, solution.exploitability)
    assert table[1][1:5] == ("1v1v1", crowd.value, None, None)
    low, high = map(float, str(table).splitlines()[2].split()[-3:-1])
    assert 0 <= solution.bounds[0] - low < 1e-5 and 0 <= high - solution.bounds[1] < 1e-5
    for words in solution.checksum, crowd.checksum, "another equilibrium", "--target 0.05":
        assert words in str(table)
    for bad in [], "round.liar", None:
        with pytest.raises(ls.InputError, match="solve or load"):
            ls.value_table(bad)


def test_the_limit_counts_the_very_rows(solution, monkeypatch):
    rows = len(solution.table(min_reach=0, depth=2))
    monkeypatch.setattr(strategy_table, "MAX_TABLE_ROWS", rows)
    assert solution.table(min_reach=0, depth=2)
    monkeypatch.setattr(strategy_table, "MAX_TABLE_ROWS", rows - 1)
    with pytest.raises(ls.LimitError, match="Raise min_reach"):
        solution.table(min_reach=0, depth=2)


def test_histories_that_have_no_rows_count_too(monkeypatch):
    monkeypatch.setattr(strategy_table, "MAX_TABLE_HISTORIES", 2000)
    with pytest.raises(ls.LimitError, match="2,000 histories"):
        ls.solve("chuiniu", (1,) * 6, max_iterations=5).table(min_reach=0)


def test_notebooks_get_a_short_preview(solution):
    table = solution.table(min_reach=0)
    assert table._repr_html_().count("<tr>") == 31 and f"of {len(table):,} rows" in str(table)
    assert "chuiniu (sides=3)" in solution._repr_html_()
    assert "5281/6561" in ls.odds_table("taenkeboks", "1233", others=[4, 4])._repr_html_()


def test_pandas(solution):
    pytest.importorskip("pandas")
    frame = solution.to_pandas(depth=0)
    assert (frame.reach * frame.probability * frame.value).sum() == pytest.approx(solution.value)
    assert frame.attrs["checksum"] == solution.checksum and frame.hand[0] == "1 1"


def test_without_pandas(solution, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ls.LiarsolveError, match="pip install pandas"):
        solution.to_pandas()


@pytest.mark.parametrize(
    "name, options, cause",
    [
        ("a.xlsx", [], ".csv, .json"),
        ("a.csv", ["--min-reach", "nan"], "min_reach"),
        ("a.csv", ["--min-reach", "2"], "min_reach"),
        ("a.tex", ["--depth", "-1"], "depth"),
        ("a.csv", ["--history", "9x2"], "highest count"),
        ("a.json", ["--min-reach", "0"], "over 20 rows"),
    ],
)
def test_a_refused_export_overwrites_nothing(
    cli, solution, tmp_path, monkeypatch, name, options, cause
):
    monkeypatch.setattr(strategy_table, "MAX_TABLE_ROWS", 20)
    solution.save(tmp_path / "a.liar")
    (tmp_path / name).write_text("old")
    result = cli("export", tmp_path / "a.liar", "--out", tmp_path / name, *options)
    assert result.status == 2 and cause in result.err
    assert (tmp_path / name).read_text() == "old"
