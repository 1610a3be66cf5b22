"""Reading a log of games as people keep it, and adding to it without harm."""

import builtins
import csv
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import liarsolve as ls
from liarsolve.files import split_name
from liarsolve.game.notation import show_dice
from liarsolve.policies import log_writer
from liarsolve.policies.game_log import read_log
from liarsolve.policies.log_writer import LogWriter

RULES = ls.Rules.preset("chuiniu")
HEADER = "round,dice,player,move,hand\n"
CLEAN = "1,2v1,Anna,1x3,1 3\n1,,Bo,2x5,\n1,,Anna,call,\n2,2v2,Bo,2x6,6 6\n2,,Anna,call,4 5\n"
NOTED = "round,dice,player,move,hand,notes\n" + CLEAN.replace("\n", ",\n")
PLAYED = ls.Round(RULES, "1v1", history="sum 3").play("call"), [(2,), (3,)], ["You", "Solver"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("logs") / "games.csv"


def read(path, rows, header=HEADER, **options):
    path.write_bytes((header + rows).encode())
    return read_log(path, RULES, **options)


def hands(log, name):
    return [part.hand for part in log[name]]


def test_a_stored_log_opens_whole():
    stored = Path(__file__).parent / "stored" / "2" / "games.csv"
    log = read_log(stored, ls.Rules.preset("perudo"))
    found = [
        (name, show_dice(p.ladder.dice), p.ladder.rules.fixed_face, p.ladder.actions[move], p.hand)
        for name, parts in log.items()
        for p in parts
        for _, move in p.moves
    ]
    rows = list(csv.reader(stored.read_text("ascii").splitlines()))[1:]
    listed = [
        (name, dice.split()[0], "palifico" in dice, move, tuple(map(int, hand[1:-1].split())))
        for _, dice, name, move, hand in rows
    ]
    assert len(rows) == 13
    assert sorted((*row[:3], str(row[3]), row[4]) for row in found) == sorted(listed)


@pytest.mark.parametrize(
    "rows",
    [
        ",2v1,Anna,one three,31\n,,Bo,2x5,?\n,,ANNA,liar,\n,,,,\n,2v2,bo,2x6,66\n,,Anna,call,45\n",
        "1,2v1,,,\n1,,Anna,1x3,\n1,,Bo,2x5,NA\n1,,Anna,call,\n1,,Anna,,[1 3]\nA note\n"
        "2,2v2,Anna,,4 5\n2,2v2,Bo,2x6,6 6\n2,2v2,Anna,call,4 5\n",
        CLEAN.replace("1,2v1", ",2v1"),
        CLEAN.replace("x", "D").replace("call", "LiarCall"),
        CLEAN.replace("2,2v2", "1,2v2").replace("2,,", "1,,"),
        CLEAN.replace("1,,Anna", "1,,Ａｎｎａ"),
    ],
)
def test_a_log_as_people_keep_it(path, rows):
    assert read(path, rows) == read(path, CLEAN)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("Bo,2x5", "Bo,1x2", "line 3: 1x2 cannot follow 1x3"),
        ("Bo,2x5", "Bo,2x9", "line 3: There is no face 9"),
        ("Bo,2x5", "Anna,2x5", "line 3: 'Anna' comes again"),
        ("Bo,2x5", ",2x5", "line 3: It names no player"),
        ("1,,Anna", "1,,Ana", "line 4: It is the turn of 'Anna'"),
        ("1,,Anna,call,", "1,,Anna,call,2 2", "line 4: 'Anna' had another hand"),
        ("1,,Bo", "1,1v2,Bo", "line 3: The dice were 2v1"),
        ("1,,Bo", "7,2v1,Bo", "line 3: Round '7' begins, but round '1' has no call"),
        ("2,2v2", "1,", "line 5: The round has been called"),
        ("2,2v2", "2,", "line 5: A round's first row needs its dice"),
        ("2,2v2", "2,9v9", "line 5: A log's rounds may have"),
        ("2x6,6 6", "call,", "line 5: There is no bid to call"),
        ("6 6", "6 6 6", "line 5: The hand '6 6 6' has 3 dice"),
        (CLEAN, "", "no moves"),
    ],
)
def test_a_faulty_row_is_named_by_its_line(path, right, wrong, cause):
    with pytest.raises(ls.FileError, match=cause):
        read(path, CLEAN.replace(right, wrong))


ROUND = ",2v2,Anna,1x3,\n,,Bo,call,\n"
DICE_ON_EVERY_ROW = ROUND.replace(",,Bo", ",2v2,Bo")


@pytest.mark.parametrize(
    ("rows", "shown"),
    [
        (f"{ROUND},2v2,Anna,,1 3\n{ROUND}", [None, (1, 3)]),
        (f"{DICE_ON_EVERY_ROW},2v1,Anna,,1 3\n{ROUND.replace('2v2', '2v1')}", [None, (1, 3)]),
        (f"{DICE_ON_EVERY_ROW},2v2,Anna,,1 3\n{ROUND.replace('2v2', '2v1')}", [(1, 3), None]),
        (f",,Anna,,5 5\n{ROUND},,Anna,,1 3\n{ROUND}", [(5, 5), (1, 3)]),
        (f"{ROUND},,Anna,,5 5\n{ROUND},,Anna,,1 3\n", [(5, 5), (1, 3)]),
        (f"1{ROUND},,Anna,,5 5\n2{ROUND}", [(5, 5), None]),
    ],
)
def test_a_hand_on_a_row_of_its_own_goes_to_its_round(path, rows, shown):
    assert hands(read(path, rows), "Anna") == shown


@pytest.mark.parametrize(("rounds", "dice"), [(ROUND, ""), (DICE_ON_EVERY_ROW, "2v2")])
def test_a_hand_that_could_be_of_either_round_is_not_guessed(path, rounds, dice):
    with pytest.raises(ls.FileError, match="line 4: This hand could belong to the round above"):
        read(path, f"{rounds},{dice},Anna,,1 3\n{rounds}")


@pytest.mark.parametrize("later", ["", '"again', 'six feet 2"', '"closed"', "x" * 140_000])
def test_an_unclosed_quote_drops_nothing(path, later):
    text = NOTED.replace("2x5,,", '2x5,,"he laughed').replace("4 5,", f"4 5,{later}")
    with pytest.raises(ls.FileError, match="line 3: A quote"):
        read(path, text, header="")
    with pytest.warns(ls.LiarsolveWarning, match="Left out: round '1'"):
        more = "3,2v1,Cy,1x2\n3,,Bo,call\n"
        assert "Cy" in read(path, text + more, header="", skip_bad=True)


def test_a_note_may_have_several_lines(path):
    text = NOTED.replace("2x5,,", '2x5,,"he laughed,\n\nand said ""no"""')
    assert read(path, text, header="") == read(path, CLEAN)


BAD = "8,2v2,Anna,99x5,\n8,,Bo,3x9,\n8,,Anna,call,\n" + CLEAN + ",2v2,Bo,1x2,7 7\n,,Anna,call,\n"


def test_every_bad_line_is_listed_at_once(path):
    with pytest.raises(ls.FileError) as refusal:
        read(path, BAD)
    *faults, advice = str(refusal.value).splitlines()
    assert [fault.split(": ")[0] for fault in faults] == [f"{path}, line {n}" for n in (2, 3, 10)]
    assert "--skip-bad" in advice


def test_bad_rounds_can_be_left_out_and_are_named(path):
    with pytest.warns(ls.LiarsolveWarning, match="round '8', the round that begins on line 10"):
        assert read(path, BAD, skip_bad=True) == read(path, CLEAN)
    with pytest.raises(ls.FileError, match="line 2"):
        read(path, "1,2v2,Anna,99x5,\n", skip_bad=True)


def test_no_piece_of_a_mislabelled_round_passes_for_a_round(path):
    rows = "5,2v2,Anna,1x2,\n6,2v2,Bo,1x3,\n5,2v2,Anna,1x4,\n5,2v2,Bo,call,\n"
    with pytest.warns(ls.LiarsolveWarning):
        assert read(path, rows + CLEAN, skip_bad=True) == read(path, CLEAN)


@settings(max_examples=150)
@given(st.integers(0, len(CLEAN)), st.integers(0, 9), st.text(',"\n\r\0 12vx', max_size=6))
def test_damage_raises_only_our_errors(path, start, length, text):
    with suppress(ls.FileError):
        log = read(path, CLEAN[:start] + text + CLEAN[start + length :])
        assert all(part.moves for parts in log.values() for part in parts)


@pytest.mark.parametrize("name", ["Anna", "A/B", "A\\B", "Ａｎｎａ", "Dr. No: 2"])
def test_a_file_and_a_name_come_apart(tmp_path, name):
    for file in tmp_path / "games.csv", tmp_path / "games":
        file.touch()
        assert split_name(f"{file}:{name}") == (str(file), name)
        assert split_name(str(file)) is None
    assert split_name(f"gone.csv:{name}") == ("gone.csv", name)
    assert split_name("timid") is None and split_name("C:\\tables\\mine.csv") is None


@pytest.mark.parametrize(
    "text",
    [
        HEADER + CLEAN,
        "\ufeff" + (HEADER + CLEAN.replace("Bo", "Søren")).replace("\n", "\r\n"),
        (HEADER + CLEAN).replace(",", ";"),
        (HEADER + CLEAN).replace("\n", "\r").replace(",", "\t"),
        (HEADER + CLEAN).rstrip(),
        "Friday night\n\n" + NOTED.replace("4 5,", '4 5,"two\nlines"'),
        "Player,Notes,Hand,Move,Dice,Round\nAnna,,,1x3,2v1,a\nBo,,,call,,a\n",
        HEADER + CLEAN + "3,2v2,Anna,1x2,\n",
        HEADER + ",2v2,Anna,1x2,\n",
        HEADER + CLEAN + "3,2v2,Anna,,1 2\n",
    ],
)
def test_a_writer_only_adds_and_all_of_it_reads_back(path, text):
    before = read(path, text, header="")
    for _ in range(2):
        LogWriter(path).add(*PLAYED)
    after = read_log(path, RULES)
    assert path.read_bytes().startswith(text.encode())
    assert hands(after, "You") == [(2,), (2,)] and hands(after, "Solver") == [(3,), (3,)]
    assert {name: after[name] for name in before} == before


@pytest.mark.parametrize("start", ["", "\ufeff", "\r\n", HEADER])
def test_two_matches_share_a_log(path, start):
    path.write_bytes(start.encode())
    writers = LogWriter(path), LogWriter(path)
    for writer in 2 * writers:
        writer.add(*PLAYED)
    assert len(read_log(path, RULES)["You"]) == 4
    assert [line[0] for line in path.read_text("utf-8").splitlines()[-8:]] == list("11223344")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a,b\n", "not a log"),
        ((HEADER + CLEAN).encode("utf-16"), "Save it as UTF-8"),
        ((HEADER + CLEAN.replace("Bo", "Søren")).encode("mac_roman"), "Save it as UTF-8"),
        (NOTED.replace("4 5,", '4 5,"open').encode(), "line 6: A quote"),
    ],
)
def test_a_file_that_cannot_be_added_to_is_refused_before_play(cli, path, content, cause):
    path.write_bytes(content)
    outcome = cli("play", "chuiniu", "1v1", "--log", path)
    assert (outcome.status, outcome.out) == (2, "") and cause in outcome.err
    assert path.read_bytes() == content


@pytest.mark.parametrize("encoding", ["mac_roman", "cp1252"])
def test_rounds_wait_for_a_log_that_is_saved_in_another_encoding_meanwhile(tmp_path, encoding):
    content = (HEADER + CLEAN.replace("Bo", "Søren")).encode(encoding)
    writer = LogWriter(path := tmp_path / "games.csv")
    path.write_bytes(content)
    with pytest.warns(ls.LiarsolveWarning, match="Save it as UTF-8"):
        writer.add(*PLAYED)
    writer.add(*PLAYED[:2], ["Åse", "Solver"])
    assert path.read_bytes() == content
    with pytest.raises(ls.FileError, match="Save it as UTF-8"):
        read_log(path, RULES)
    path.write_bytes(path.read_bytes().decode(encoding).encode())
    writer.close()
    assert list(read_log(path, RULES)) == ["Anna", "Søren", "You", "Solver", "Åse"]


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    LogWriter(path := tmp_path / "new.csv").add(*PLAYED[:2], ["=1+1", "Søren, Jr"])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf") and b",'=1+1," in path.read_bytes()
    assert list(read_log(path, RULES)) == ["=1+1", "Søren, Jr"]


@pytest.fixture
def in_excel(monkeypatch):
    """The files that Windows will let nobody write."""
    held = set()

    def open_unless_held(file, mode):
        if file in held:
            raise PermissionError(13, "Permission denied")
        return builtins.open(file, mode)

    monkeypatch.setattr(log_writer, "open", open_unless_held, raising=False)
    return held


def test_rounds_wait_for_a_log_that_is_open_in_excel(tmp_path, in_excel):
    writer = LogWriter(path := tmp_path / "games.csv")
    in_excel.add(path)
    with pytest.warns(ls.LiarsolveWarning, match="Play on") as warned:
        writer.add(*PLAYED)
        writer.add(*PLAYED)
    in_excel.clear()
    writer.close()
    assert len(warned) == 1 and len(read_log(path, RULES)["You"]) == 2
    assert list(tmp_path.iterdir()) == [path]


def test_a_match_outlives_its_log(cli, tmp_path, in_excel, monkeypatch):
    in_excel.add(path := tmp_path / "games.csv")
    answers = iter(["call", "sum 3"] * 5)
    monkeypatch.setattr(builtins, "input", lambda _: next(answers))
    outcome = cli("play", "chuiniu", "1v1", "--log", path, "--seed", 1, "--target", 0.3)
    (spare,) = tmp_path.iterdir()
    assert outcome.status == 0 and "the match." in outcome.out and str(spare) in outcome.err
    assert len(read_log(spare, RULES)["You"]) == 1


def test_a_log_does_not_outgrow_excel(tmp_path, monkeypatch):
    monkeypatch.setattr(log_writer, "MAX_SPREADSHEET_ROWS", 4)
    writer = LogWriter(path := tmp_path / "games.csv")
    writer.add(*PLAYED)
    with pytest.warns(ls.LiarsolveWarning, match="is full|lacks are in"):
        writer.add(*PLAYED)
        writer.close()
    assert [len(read_log(file, RULES)["You"]) for file in tmp_path.iterdir()] == [1, 1]
    assert len(path.read_text().splitlines()) == 3
