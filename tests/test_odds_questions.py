"""The ways to ask for odds: totals, raises, assumptions and expected counts, in both interfaces."""

from collections import Counter
from fractions import Fraction
from itertools import product

import naive_game as naive
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import liarsolve as ls
from liarsolve.game.notation import read_action

PLAIN_ENS = ls.Rules.preset("taenkeboks", trappe=False)


def test_the_total_includes_my_dice(cli):
    chance = Fraction(1163, 2187)
    assert ls.odds("liarsdice", "6x3", "1 3 3 5", total=12) == chance
    assert ls.odds_table("liarsdice", "1 3 3 5", total=np.int8(12))["6x3"] == chance
    assert ls.odds_distribution("liarsdice", 3, "3", total=2) == {
        1: Fraction(2, 3),
        2: Fraction(1, 3),
    }
    assert "1163/2187" in cli("odds", "liarsdice", "6x3", "--hand", "1335", "--total", 12).out
    charted = cli("chart", "liarsdice", "--hand", "1335", "--total", 12, "--json").json
    assert charted["others"] == [8]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"total": 1}, "must include the 2 in your hand"),
        ({"total": 5, "others": [3]}, "Give either"),
        ({"total": 5.0}, "total must be a whole number"),
        ({"total": 10**5000}, "at most 1000 dice"),
        ({"total": 5, "assume": 1}, "size of the bidder's cup"),
        ({"others": [], "assume": 1}, "size of the bidder's cup"),
        ({"others": [5, 2], "assume": 3}, "cup of 2.*cannot add 3"),
        ({"others": [3], "assume": -1}, "assume must be a whole number"),
        ({"others": [3], "assume": True}, "assume must be a whole number"),
        ({"others": [3], "exactly": "perhaps"}, "exactly must be True or False"),
        ({"others": [3], "exactly": [False]}, "exactly must be True or False"),
        ({"others": [3], "some_face": True}, "for a bid on ens"),
    ],
)
def test_bad_questions(asked, message):
    ls.odds("liarsdice", "2x3", "3 5", total=5)
    with pytest.raises(ls.InputError, match=message):
        ls.odds("liarsdice", "2x3", "3 5", **asked)


@pytest.mark.parametrize(("flag", "chance"), [("false", "5/9"), ("On", "4/9"), (np.True_, "4/9")])
def test_a_flag_means_what_it_says(flag, chance):
    asked, chance = {"others": [2], "exactly": flag}, Fraction(chance)
    assert ls.odds("dahua", "1x6", **asked) == chance == ls.odds_table("chuiniu", **asked)["1x6"]
    assert ls.odds_batch("dahua", 1, 6, zhai="no", **asked) == pytest.approx([float(chance)])
    assert ls.odds_distribution("dahua", 6, others=[1], zhai="false")[1] == Fraction(1, 3)


@pytest.mark.parametrize("hand", ["", " ", "[]", [], (), np.array([], int)], ids=repr)
def test_an_empty_hand_is_a_spectators(hand):
    assert ls.odds("liarsdice", "1x6", hand, total=2) == Fraction(5, 9)
    assert ls.odds_table("liarsdice", hand, others=[1, 1]).hand is None


def test_the_command_takes_an_empty_hand_and_explains_a_count_of_0(cli):
    assert "no hand" in cli("odds", "liarsdice", "1x6", "--hand", "", "--total", 2).out
    refused = cli("odds", "liarsdice", "at least 0 threes", "--total", 2)
    assert "'At least 0 threes' is always true" in refused.err and "Bid(" not in refused.err


def test_hands_and_cups_may_come_in_any_sequence():
    for given_as in list, np.array, iter:
        chance = ls.odds("taenkeboks", "7 ens", given_as([1, 2, 3, 3]), others=given_as([4, 4]))
        assert chance == Fraction(16627, 46656)
    assert ls.odds("liarsdice", "3x3", ["A", 10], others=[1]) == Fraction(1, 3)


def test_a_rules_file_is_read_afresh(tmp_path):
    for wild, chance in ("1", "1/3"), ('"none"', "1/6"):
        (path := tmp_path / "mine.toml").write_text(f'preset = "liarsdice"\nwild = {wild}\n')
        assert ls.odds(str(path), "1x6", total=1) == Fraction(chance)


def test_every_table_has_the_expected_counts(cli):
    table = ls.odds_table("liarsdice", "1 2 2 5 6", others=[5], after="2x5")
    thirds = {face: Fraction(n, 3) for face, n in {2: 14, 3: 8, 4: 8, 5: 11, 6: 11}.items()}
    assert table.expected == {1: Fraction(11, 6), **thirds}
    assert "twos 4.67, threes 2.67" in str(table.table().notes)
    assert table.table().to_dict()["expected"]["3"] == 8 / 3
    assert ls.odds_table("dahua", "1 3", others=[3]).expected["3 zhai"] == Fraction(3, 2)
    assert ls.odds_table("chuiniu", "4", others=[1]).expected[ls.SUM] == Fraction(15, 2)
    question = "odds", "liarsdice", "--hand", "12256", "--others", 5
    last_line = cli(*question).out.splitlines()[-1]
    assert last_line.split() == ["expected", "1.83", "4.67", "2.67", "2.67", "3.67", "3.67"]
    assert cli(*question, "2x3", "--distribution", "--json").json["expected"] == {"3": 8 / 3}


def test_only_the_raises_in_either_order(cli):
    asked = {"hand": "1 2 2 5 6", "others": [5], "after": "2x5"}
    table = ls.odds_table("liarsdice", **asked)
    assert len(table) == 49
    assert (*table, ls.CALL) == ls.Round("liarsdice", "5v5", history="2x5").legal
    likeliest = ls.odds_table("liarsdice", **asked, sort="chance")
    assert likeliest == table and list(likeliest) == sorted(table, key=lambda bid: -table[bid])
    question = "odds", "liarsdice", "--hand", "12256", "--total", 10, "--after", "2x5"
    rows = cli(*question, "--sort", "chance", "--json").json["bids"]
    assert [row["bid"] for row in rows] == list(map(str, likeliest))
    heading, _, *lines = cli(*question, "--sort", "chance").out.splitlines()
    assert "raises of 2x5" in heading and [line.split()[0] for line in lines[:2]] == ["2x6", "3x2"]
    assert "No raise is left" in cli(*question[:-1], "10x6").out


@pytest.mark.parametrize(
    ("rules", "history"),
    [
        ("palifico", "2x3"),
        ("perudo", "2x3, 1x1"),
        ("dahua", "4x3 zhai, 4x5"),
        (ls.Rules.preset("liarsdice", wilds_off="opening"), "2x3, 3x1"),
        (ls.Rules.preset("liarsdice", order="either"), "2x3"),
    ],
    ids=["palifico", "perudo", "dahua", "wilds_off", "either"],
)
def test_the_raises_are_the_referees(rules, history):
    now = ls.Round(rules, "4v3v1", history=history)
    table = ls.odds_table(rules, [2] * now.dice[now.turn], others=now.others, after=history)
    assert (*table, ls.CALL) == now.legal


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"after": "11x2"}, "highest count at this table is 10"),
        ({"after": "call"}, "Give the bid to beat"),
        ({"after": "3x3, 2x2"}, "2x2 cannot follow 3x3"),
        ({"sort": "face"}, "rank or chance"),
    ],
)
def test_bad_tables(asked, message):
    with pytest.raises(ls.InputError, match=message):
        ls.odds_table("liarsdice", total=10, **asked)


def test_assuming_that_the_bidder_holds_some(cli):
    # Three are needed. The bidder adds 1 or 2 with chances 4/5 and 1/5.
    chance = Fraction(4, 5) * Fraction(1, 9) + Fraction(1, 5) * Fraction(5, 9)
    assert ls.odds("liarsdice", "4x3", "3 5", others=[2, 2], assume=1) == chance == Fraction(1, 5)
    assert ls.odds("liarsdice", "4x3", "3 5", others=[2, 2], assume=0) == Fraction(1, 9)
    said = cli("odds", "liarsdice", "4x3", "--hand", 35, "--others", "2,2", "--assume", 1).out
    assert "the last cup adds at least 1" in said and "= 1/5" in said
    assert ls.odds("liarsdice", "201x3", others=[1, 200], assume=200) == Fraction(1, 3)
    with pytest.raises(ls.LimitError, match="hands to go through"):
        ls.odds_table("liarsdice", others=[1, 200], after="2x2", assume=1)


@st.composite
def small_tables(draw):
    rules = draw(naive.any_rules() | st.just(ls.Rules.preset("taenkeboks", sides=4)))
    others = draw(st.lists(st.integers(1, 3), min_size=1).filter(lambda cups: sum(cups) <= 4))
    return rules, tuple(draw(st.lists(st.integers(1, rules.sides), max_size=3))), others


def deals(rules, hand, others, held=None):
    """Every roll, or those in which the last cup makes the bid `held` true."""
    rolls = [product(range(1, rules.sides + 1), repeat=cup) for cup in others]
    return [
        (hand, *cups)
        for cups in product(*rolls)
        if not held or naive.table_count(rules, cups[-1:], held.face, held.zhai) >= held.count
    ]


@settings(max_examples=50)
@given(small_tables(), st.integers(0, 2), st.data())
def test_tables_match_every_roll_that_fits_the_assumption(question, assume, data):
    rules, hand, others = question
    bids = ls.odds_table(rules, hand, others=others)
    alone = [bid for bid in bids if read_action(rules, bid) == bid]  # needing no earlier bids
    after = data.draw(st.none() | st.sampled_from(alone))
    asked = {"hand": hand, "others": others, "assume": assume}
    claims = {(bid.face, bid.zhai) for bid in bids}
    about = {claim: (after.face, after.zhai) if after else claim for claim in claims}
    fitting = {c: deals(rules, hand, others, ls.Bid(assume, *about[c])) for c in claims}
    if not all(fitting.values()):
        with pytest.raises(ls.InputError, match="cannot add"):
            ls.odds_table(rules, **asked, after=after)
        return
    table = ls.odds_table(rules, **asked, after=after)
    for (face, zhai), rolls in fitting.items():
        counts = [naive.table_count(rules, cups, face, zhai) for cups in rolls]
        assert table.expected[f"{face} zhai" if zhai else face] == Fraction(sum(counts), len(rolls))
        for bid in (bid for bid in table if (bid.face, bid.zhai) == (face, zhai)):
            assert table[bid] == Fraction(sum(n >= bid.count for n in counts), len(rolls))


@pytest.mark.parametrize("house", [{}, {"wild": None}, {"wild": 3}, {"trappe": False}], ids=str)
@pytest.mark.parametrize(("hand", "others"), [((), [2, 3]), ((1, 2), [1, 1, 2]), ((2, 4), [])])
def test_some_face_matches_every_roll(house, hand, others):
    rules = ls.Rules.preset("taenkeboks", sides=4, **house)
    for assume in (0, 2) if others else (0,):
        rolls = deals(rules, hand, others, ls.Bid(assume, ls.ENS))
        faces = naive.named_faces(rules)
        counts = [{naive.table_count(rules, cups, f) for f in faces} for cups in rolls]
        seen = Counter(n for some in counts for n in some)
        for n in range(12):
            asked = {"others": others, "assume": assume, "some_face": True}
            assert ls.odds(rules, f"{n} ens", hand, **asked) == Fraction(seen[n], len(rolls))


def test_exactly_on_ens_says_which_count_and_offers_the_other(cli):
    assert round(float(ls.odds(PLAIN_ENS, "7 ens", total=14, exactly=True)), 4) == 0.2619
    chance = ls.odds(PLAIN_ENS, "7 ens", total=14, some_face=True)
    assert chance == Fraction(1164525505, 3265173504)
    question = "odds", "taenkeboks", "7 ens", "--rule", "trappe=false", "--total", 14, "--exactly"
    said = cli(*question).out
    assert "26.19%" in said and "the largest count" in said
    assert f"Some face has exactly 7: 35.67% = {chance}" in said
    assert cli(*question, "--json").json["some_face"]["fraction"] == str(chance)
    assert "largest count" in str(ls.odds_table(PLAIN_ENS, total=3, exactly=True).table().notes)
    with pytest.raises(ls.LimitError, match="too long"):
        ls.odds("taenkeboks", "20 ens", others=[1, 2, 3, 4, 5, 6] * 3, some_face=True)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("chuiniu 2x4 --hand 4 --others 1,1", "2x4 is not a bid of this round: with one die each"),
        ("chuiniu 2x4 --hand 4 --total 2", "bids are on the sum"),
        ("chuiniu sum7 --hand 44 --others 1", "only when everyone holds one die"),
        ("taenkeboks 1x4 --others 2,2", "the lowest count is 2"),
        ("liarsdice 9x4 --total 4", "the highest count at this table is 4"),
        ("liarsdice 2x4 --hand 4 --others 1,1", None),
        ("chuiniu sum7 --hand 4 --total 3", None),
        ("perudo 2x1 --others 3,3", None),
        ("taenkeboks 2x4 --others 2,2 --distribution", None),
    ],
)
def test_a_bid_that_the_round_lacks_gets_a_note(cli, question, said):
    out, notes = cli("odds", *question.split()).out, cli("odds", *question.split(), "--json").json
    if said:
        assert said in out and said in notes["notes"][0]
    else:
        assert "Note" not in out and notes["notes"] == []


def test_headings_name_the_rulings(cli):
    assert "the sum round" in cli("odds", "chuiniu", "--hand", 4, "--others", 1).out.split("\n")[0]
    assert ls.odds_table("taenkeboks", others=[2, 2]).table().title.endswith("lowest count 2")


@pytest.mark.parametrize("key", [None, 3.5, ["2x3"], ls.Bid([2], 3), "2x9"], ids=repr)
def test_a_key_that_is_no_action_is_missing(key):
    table = ls.odds_table("liarsdice", total=3)
    assert key not in table and table.get(key) is None
    with pytest.raises(ls.InputError):
        table[key]


def test_advice_refuses_such_keys_too():
    advice = ls.advise(ls.Rules.preset("liarsdice", sides=2), "1v1", "1", threads=1)
    for key in None, 3.5, ["1x2"], ls.Bid([1], 2):
        with pytest.raises(ls.InputError):
            advice[key]


@pytest.mark.parametrize(
    ("rules", "asked", "flags"),
    [
        ("chuiniu", {"hand": "1 3", "others": [2]}, "--hand 13 --others 2"),
        ("liarsdice", {"total": 12, "exactly": True}, "--total 12 --exactly"),
        ("taenkeboks", {"others": [2, 1], "exactly": True}, "--others 2,1 --exactly"),
        ("dahua", {"hand": "1 3", "others": 2}, "--hand 13 --unseen 2"),
        ("chuiniu", {"hand": "4", "others": [1]}, "--hand 4 --others 1"),
        (
            "bluff",
            {"others": [2], "after": "1x5", "sort": "chance"},
            "--others 2 --after 1x5 --sort chance",
        ),
        ("chuiniu", {"others": [2, 1], "after": "3x1"}, "--others 2,1 --after 3x1"),
    ],
)
def test_a_table_prints_as_the_command_does(cli, rules, asked, flags):
    assert f"{ls.odds_table(rules, **asked)}\n" == cli("odds", rules, *flags.split()).out


def test_a_pivot_of_counts_by_faces_is_one_line():
    table = ls.odds_table("taenkeboks", hand="1 3", others=[2])
    frame = table.to_pandas()
    assert list(frame.columns) == ["bid", "words", "chance", "fraction", "count", "face"]
    grid = frame.pivot(index="count", columns="face", values="chance")
    assert {bid: grid.loc[bid.count, bid.face] for bid in table} == {
        bid: float(chance) for bid, chance in table.items()
    }
