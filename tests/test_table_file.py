import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from naive_solver import Table, judge

import liarsolve as ls
from liarsolve.game.ladder import ladder
from liarsolve.game.presets import PRESETS
from liarsolve.policies.spreadsheet import Spreadsheet
from liarsolve.policies.table_file import read_table

SMALL = ls.Rules.preset("chuiniu", sides=3)
HEADER = "history,hand,action,probability\n"
CLEAN = HEADER + '[],[1 2],2x2,0.75\n[],[1 2],1x3,0.25\n"[1x2, 1x3]",[3 3],3x3,1\n'
BY_SEMICOLON = "history;hand;action;probability\n;1 2;2x2;{}\n;21;1x3;{}\n1x2, 1x3;3,3;3x3;{}\n"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table.csv"


def read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, ladder(SMALL, (2, 1)))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.upper(),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n,,,\r\n\r\n").encode("utf-8-sig"),
        CLEAN.replace("x", "×"),
        "Tænkeboks, my way\n\n" + CLEAN + HEADER,
        CLEAN + "[],[1 2],call,0\n[1x1],[2],,\n",
        CLEAN + "[1x1],[2],NA,NA\n[1x1],[3],#N/A,\nNA,NA,NA,NA\n",
        CLEAN.replace("[]", "NA"),
        CLEAN.replace("\n", "\n,,,-\n", 1) + "Total,,,2.00\n",
        CLEAN.replace("\n[],[1 2],1x3", "\n,,1x3"),
        CLEAN.replace("\n[]", "\nMy openings,,,\n"),
        CLEAN.replace("3x3", "3\u00a03’s"),
        "Стратегия Ѓ\n" + CLEAN,
        '"An unclosed title\n' + CLEAN,
        CLEAN.replace("\n", ",notes\n", 1).replace("0.75", '0.75,"two\nlines, one cell"'),
        CLEAN.replace("\n", ",notes\n", 1).replace("0.75", '0.75,"safe" he said'),
        ("\x1b[1mTitle\x1b[0m\n" + CLEAN.replace("x", "×")).encode(),
        ("我的吹牛策略，两个人的开局\n" + CLEAN.replace("x", "个")).encode(),
        ("我的吹牛策略，兩個人的開局\n" + CLEAN.replace("x", "個")).encode(),
        "sep=;\n" + BY_SEMICOLON.format("0,75", "2,5E-01", "1,00"),
        BY_SEMICOLON.format("75%", "25,0\u00a0%", "100 %").replace(";", "\t"),
        BY_SEMICOLON.format("75", "25", "100").replace("probability", " Probability (%) "),
        BY_SEMICOLON.format("3/4", ".25", "'1"),
    ],
)
def test_tables_as_people_save_them(path, content):
    assert read(path, content) == {(): {(1, 2): {4: 0.75, 2: 0.25}}, (1, 2): {(3, 3): {8: 1}}}


def test_rounded_thirds_are_thirds(path):
    rows = "".join(f",1 1,1x{face},33%\n" for face in (1, 2, 3))
    assert read(path, HEADER + rows)[()][1, 1] == pytest.approx(dict.fromkeys(range(3), 1 / 3))


def test_a_rounded_zero_counts_as_rounding(path):
    rows = ",1 1,1x1,0.99\n,1 1,1x2,0.00\n,1 1,1x3,0.00\n"
    assert read(path, HEADER + rows) == {(): {(1, 1): {0: 1}}}


@pytest.mark.parametrize("shown", ["{:.2f}".format, "{:.0%}".format, lambda p: f"{round(p, 2):g}"])
def test_our_own_export_reads_back_with_two_decimals(path, shown):
    rules = ls.Rules.preset("chuiniu")
    ls.solve(rules, "1v1", max_iterations=2, threads=1).export(path, depth=1)
    exact = read_table(path, ladder(rules, (1, 1)))
    rows = list(csv.reader(io.StringIO(path.read_text())))
    with path.open("w", newline="") as file:
        for row in rows[1:]:
            row[4] = row[4] and shown(float(row[4]))
        csv.writer(file).writerows(rows)
    for history, hands in read_table(path, ladder(rules, (1, 1))).items():
        for hand, mix in hands.items():
            assert mix == pytest.approx({a: exact[history][hand][a] for a in mix}, abs=0.02)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "gbk", "big5", "cp932"])
def test_another_encoding_is_refused_and_not_guessed(path, encoding):
    with pytest.raises(ls.FileError, match="Save it as UTF-8"):
        read(path, CLEAN.replace("x", "×").encode(encoding))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEADER + "[1x2],1,2x2,1\n,3,3x3,1", r"line 3: .* the opening, or \[1x2\] from above"),
        (HEADER + "[1x2],1,,\n\n,3 3,3x3,1", r"line 4: .* the opening, or \[1x2\] from above"),
        (HEADER + "[1x2],1,2x2,1\n[1x3],,3x3,1", "line 3: The hand '' has 0 dice"),
        (CLEAN.replace("0.25", "0.2") + "[],12,3x3,0\n" * 20, "line 2: .*sum to 0.95"),
        (CLEAN.replace("0.25", "0.30") + "[],12,3x3,0.00\n" * 20, "line 2: .*sum to 1.05"),
        (HEADER + "[],12,3x3,0.00\n" * 300, "line 2: .*sum to 0"),
        (CLEAN.replace("3x3", "NA"), "line 4: It has a probability but no action"),
        (CLEAN.replace("3x3", "三只"), "line 4: Cannot read the bid '三只'"),
        (CLEAN.replace("0.25", "0.20"), "line 2: .*hand 1 2 at the opening.*sum to 0.95"),
        (CLEAN.replace("0.25", "0,25"), "line 3: It has more cells"),
        (CLEAN.replace("0.25", "nan"), "line 3: Cannot read the probability"),
        (CLEAN.replace("0.25", ""), "line 3: Cannot read the probability"),
        (CLEAN.replace("1x3,0.25", "2x2,0.25"), "line 3: It repeats line 2"),
        (CLEAN.replace("3x3", "1x1"), "line 4: 1x1 cannot follow 1x3"),
        (CLEAN.replace("3 3", "3"), "line 4: .*this cup holds 2"),
        (CLEAN.replace("3x3,1", "3x3,0"), "line 4: .*sum to 0"),
        (CLEAN.replace("hand", "dice"), "no column called hand"),
        (CLEAN.replace("\n", ",action\n", 1), "line 1: Two columns are called action"),
        (HEADER, "no rows"),
        (CLEAN.replace("\n", ",notes\n", 1).replace("0.75", '0.75,"safe'), "line 2: A quote"),
        (CLEAN.replace("\n", ',"notes\n', 1), "line 1: A quote"),
        (CLEAN.replace("0.75", "lots").replace("3x3", "1x1"), "line 2: Cannot .*\n.*line 4: 1x1"),
        (HEADER + "[],12,3x9,1\n" * 300, "line 101: .*\nThere may be more"),
        (b"PK\x03\x04", "Save the table as CSV"),
    ],
)
def test_a_fault_names_its_line(path, content, cause):
    with pytest.raises(ls.FileError, match=cause):
        read(path, content)


@settings(max_examples=150)
@given(st.integers(0, len(CLEAN)), st.integers(0, 5), st.text(',;"\n\r\0%/e.-90x ', max_size=6))
def test_damage_raises_only_our_errors(path, start, length, text):
    with suppress(ls.FileError):
        table = read(path, CLEAN[:start] + text + CLEAN[start + length :])
        sums = [sum(mix.values()) for rows in table.values() for mix in rows.values()]
        assert sums == pytest.approx([1] * len(sums))


@pytest.mark.parametrize("default", ["call", "expected", "solution"])
def test_where_a_table_is_silent_the_default_plays(path, default):
    path.write_text(CLEAN)
    found, table = ls.evaluate(SMALL, "2v1", path, default=default), Table(SMALL, (2, 1))
    rest = {
        "call": lambda hand, bids: {ls.CALL if bids else ls.Bid(1, 1): 1},
        "expected": ls.baseline("expected", SMALL, "2v1"),
        "solution": found.solution.strategy,
    }
    listed = {
        ((1, 2), ()): {ls.Bid(2, 2): 0.75, ls.Bid(1, 3): 0.25},
        ((3, 3), (ls.Bid(1, 2), ls.Bid(1, 3))): {ls.Bid(3, 3): 1},
    }

    def policy(hand, bids):
        mix = listed.get((hand, bids)) or rest[default](hand, bids)
        return {a: mix.get(a, 0) for a in table.legal(len(bids) % 2, bids[-1] if bids else None)}

    values, best = judge(table, policy)
    assert found.gains == pytest.approx(best - values, abs=1e-10) and found.default == default


@pytest.mark.parametrize("preset", PRESETS)
def test_our_own_export_reads_back(path, preset):
    rules = ls.Rules.preset(preset, sides=3)
    solution = ls.solve(rules, "2v1", max_iterations=20, threads=1)
    solution.export(path)
    steps = ladder(rules, (2, 1))
    table = read_table(path, steps)
    rows = [row for row in csv.DictReader(io.StringIO(path.read_text())) if row["action"]]
    assert len(rows) == sum(len(mix) for hands in table.values() for mix in hands.values())
    for history, hands in table.items():
        for hand, mix in hands.items():
            truth = solution.strategy(hand, [steps.bids[bid] for bid in history])
            assert mix == pytest.approx({a: truth[steps.actions[a]] for a in mix}, abs=1e-5)


def test_a_verbatim_column_keeps_its_case(path):
    path.write_text("Bid,Player\n2X3, Ann \nBID,PLAYER\nCall")
    sheet = Spreadsheet(path, ["player", "bid"], "game log", verbatim=["player"])
    assert list(sheet) == [(2, ["Ann", "2x3"]), (4, ["", "call"])]


def test_a_rules_file_gets_the_same_advice(tmp_path):
    (tmp_path / "mine.toml").write_bytes('preset = "chuiniu"\nwild = "没有"'.encode("gbk"))
    with pytest.raises(ls.RulesError, match=r"mine.toml: It is not in UTF-8. Save it as UTF-8"):
        ls.odds(tmp_path / "mine.toml", "1x2", others=1)
