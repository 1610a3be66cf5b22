import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import naive_game as naive
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import liarsolve as ls

REFERENCE = [
    ("taenkeboks", "3 ens", None, [1, 1], "11/36"),
    ("taenkeboks", "3 ens", "1", [1], "1"),
    ("taenkeboks", "3 ens", "4", [1], "1/6"),
    ("taenkeboks", "3x5", "2 1", [2], "1"),
    ("taenkeboks", "5x6", "2 1", [2], "1/6"),
    ("taenkeboks", "4x5", "5 5 2 3", [4, 4], "5329/6561"),
    ("taenkeboks", "5x3", "1 2 3 3", [4, 4], "5281/6561"),
    ("taenkeboks", "7 ens", "1 2 3 3", [4, 4], "16627/46656"),
    ("taenkeboks", "9x6", "4 3 2 1", [4, 4, 4], "896129/1417176"),
    ("taenkeboks", "4x6", None, [2, 2], "23/324"),
    ("taenkeboks", "4x6", None, [3, 1], "25/324"),
    ("taenkeboks", "4x6", None, [4], "5/162"),
    ("chuiniu", "7x6", "1 1 6 6 2", [5, 5], "13795/19683"),
    ("chuiniu", "6x3", "1 3 3 5", [4, 4], "1163/2187"),
    ("chuiniu", "3x1", "1 3 3 5 6", [5], "763/3888"),
    ("chuiniu", "9x6", None, [5] * 5, "43533789259/94143178827"),
    ("chuiniu", "sum 7", "4", [1], "2/3"),
    ("chuiniu", "sum 12", "2", [1, 1], "1/6"),
]


@pytest.mark.parametrize(("rules", "bid", "hand", "others", "chance"), REFERENCE)
def test_reference_values(rules, bid, hand, others, chance):
    assert ls.odds(rules, bid, hand=hand, others=others) == Fraction(chance)
    assert ls.odds_table(rules, hand=hand, others=others)[bid] == Fraction(chance)


def test_exactly_from_a_total():
    assert ls.odds("chuiniu", "9x6", others=25, exactly=True) == Fraction(133888409600, 3**25)
    assert ls.odds("chuiniu", "0x6", others=2, exactly=True) == Fraction(4, 9)


@st.composite
def questions(draw):
    rules = draw(naive.any_rules())
    others = draw(st.lists(st.integers(1, 3), max_size=4).filter(lambda cups: sum(cups) <= 5))
    hand = st.lists(st.integers(1, rules.sides), min_size=1, max_size=3).map(tuple)
    return rules, draw(st.none() | hand if others else hand), others


@settings(max_examples=250)
@given(questions())
def test_odds_match_every_roll_counted(question):
    rules, hand, others = question
    for face, zhai in naive.claims(rules):
        spread = naive.distribution(rules, face, zhai, hand, others)
        counts = range(1, max(spread) + 3)
        at_least = [sum(p for n, p in spread.items() if n >= count) for count in counts]
        exactly = [spread.get(count, 0) for count in counts]
        for flag, expected in (False, at_least), (True, exactly):
            ask = {"others": others, "exactly": flag}
            assert [ls.odds(rules, ls.Bid(n, face, zhai), hand, **ask) for n in counts] == expected
            batch = ls.odds_batch(rules, counts, face, hand, zhai=zhai, **ask)
            np.testing.assert_allclose(batch, np.array(expected, float), rtol=1e-12)
        assert ls.odds_distribution(rules, face, hand, others=others, zhai=zhai) == spread


@pytest.mark.parametrize("wild", [1, 3, None])
def test_ens_over_many_cups_matches_a_joint_count(wild):
    rules = ls.Rules.preset("taenkeboks", sides=4, wild=wild)
    hand, others = (2, 2, 4), [1, 1, 2, 2, 3, 3, 4, 5]
    faces = naive.named_faces(rules)

    def shares(cup):
        return tuple(naive.cup_count(rules, cup, face, False) for face in faces)

    joint = Counter({shares(hand): 1})
    for size in others:
        cup, before, joint = (
            Counter(map(shares, product((1, 2, 3, 4), repeat=size))),
            joint,
            Counter(),
        )
        for (a, m), (b, n) in product(before.items(), cup.items()):
            joint[tuple(x + y for x, y in zip(a, b, strict=True))] += m * n
    expected = Counter()
    for counts, rolls in joint.items():
        expected[max(counts)] += Fraction(rolls, 4 ** sum(others))
    assert ls.odds(rules, "14 ens", hand, others=others, exactly=True) == expected[14] > 0
    assert ls.odds_distribution(rules, "ens", hand, others=others) == expected


def test_the_sum_of_many_dice_matches_the_closed_form():
    dice, sides = 60, 7

    def rolls(total):  # by inclusion and exclusion of the dice that would pass their top face
        over = range((total - dice) // sides + 1)
        return sum((-1) ** k * comb(dice, k) * comb(total - k * sides - 1, dice - 1) for k in over)

    expected = {n: Fraction(rolls(n), sides**dice) for n in range(dice, dice * sides + 1)}
    assert ls.odds_distribution(ls.Rules(sides=sides), "sum", others=dice) == expected


def test_special_cups_of_five():
    rules = ls.Rules.preset("dahua", special_cups=True)
    for face, zhai in (4, False), (4, True), (1, True):
        expected = naive.distribution(rules, face, zhai, None, [5])
        assert ls.odds_distribution(rules, face, others=[5], zhai=zhai) == expected
    assert ls.odds(rules, "7x4 zhai", others=[5]) == Fraction(1, 6**5)
    assert ls.odds(rules, "6x4", others=[5], exactly=True) == Fraction(30, 6**5)


@pytest.mark.parametrize("sides", [2, 6, 20])
def test_twenty_players_and_two_hundred_dice(sides):
    rules, count = ls.Rules.preset("chuiniu", sides=sides), 200 // sides
    expected = sum(comb(200, n) * (sides - 1) ** (200 - n) for n in range(count, 201))
    expected = Fraction(expected, sides**200)
    assert ls.odds(rules, ls.Bid(count, 1), others=[10] * 20) == expected
    assert ls.odds_batch(rules, [count], [1], others=[10] * 20) == pytest.approx(float(expected))


def test_ens_with_two_hundred_dice_lies_between_one_face_and_all_five():
    one = ls.odds("taenkeboks", "80x6", others=[10] * 20)
    assert one < ls.odds("taenkeboks", "80 ens", others=[10] * 20) < 5 * one


def test_the_table_holds_every_bid_in_rank_order():
    table = ls.odds_table("taenkeboks", hand="1 2 3 3", others=[4, 4])
    assert tuple(table) == ls.Round("taenkeboks", "4v4v4").legal
    assert table["fem treere"] == table[ls.Bid(5, 3)] == Fraction(5281, 6561)
    assert table.to_dict()["5x3"] == 5281 / 6561
    assert (table.hand, table.others) == ((1, 2, 3, 3), (4, 4))
    assert "16x2" not in table and "nonsense" not in table
    with pytest.raises(ls.LiarsolveError, match="not among"):
        table["16x2"]


def test_a_total_is_refused_only_where_the_split_matters():
    special = ls.Rules.preset("dahua", special_cups=True)
    for rules, total in ("taenkeboks", 2), (special, 5):
        with pytest.raises(ls.InputError, match="List each cup"):
            ls.odds(rules, "2x2", others=total)
        assert ls.odds(rules, "2x2", others=total - 1) == ls.odds(rules, "2x2", others=[total - 1])


@pytest.mark.parametrize(
    ("bid", "hand", "others", "message"),
    [
        ("call", None, [5], "no odds"),
        ("0x3", None, [5], "count of 1 or more"),
        ("3 ens", None, [5], "faceless"),
        ("3x3", "1 7", [5], "not a face"),
        ("3x3", [1.0, 2], [5], "not a face"),
        ("3x3", [True, 2], [5], "not a face"),
        ("3x3", [np.arange(2), np.arange(2)], [5], "not a face"),
        ("3x3", [[1], 2], [5], "not a face"),
        (ls.Bid(3.0, 3), [1, 2], [5], "whole count"),
        (["3x3"], [1, 2], [5], "Cannot read the bid"),
        ("3x3", [1, 2], [5.0], "Cannot read the cups"),
        ("3x3", [1, 2], True, "Cannot read the cups"),
        ("3x3", None, -1, "0 or more"),
        ("3x3", None, None, "Give either the unseen cups"),
        ("3x3", None, [], "no dice"),
        ("3x3", None, 10**9, "at most"),
        ("3x3", "1", 1000, "at most"),
    ],
)
def test_bad_questions(bid, hand, others, message):
    for valid in "3x3", ls.Bid(3, 3):  # an equal question, whose parts are remembered
        ls.odds("chuiniu", valid, hand=[1, 2], others=[5])
    with pytest.raises(ls.InputError, match=message):
        ls.odds("chuiniu", bid, hand=hand, others=others)


def test_ens_that_cannot_finish_is_refused():
    with pytest.raises(ls.LimitError, match="too long"):
        ls.odds("taenkeboks", "150 ens", others=[1, 2, 3, 4, 5, 6] * 16)
    with pytest.raises(ls.LimitError, match="too long"):
        ls.odds(ls.Rules.preset("taenkeboks", sides=20), "40 ens", others=range(1, 21))
    assert ls.odds("taenkeboks", "900 ens", others=[1, 2, 3, 4, 5, 6] * 16) == 0


@pytest.mark.parametrize("dtype", [np.int8, np.int32, np.int64])
def test_a_mixed_batch_matches_single_questions(dtype):
    rng = np.random.default_rng(1)
    rules = ls.Rules.preset("taenkeboks", sum_round=True)
    counts = rng.integers(1, 20, 300).astype(dtype)
    faces = rng.choice([ls.SUM, ls.ENS, 2, 3, 6], 300).astype(dtype)
    hands = np.asfortranarray(rng.integers(1, 7, (300, 2)).astype(dtype))
    rows = zip(counts, faces, hands, strict=True)
    expected = [float(ls.odds(rules, ls.Bid(n, f), hand, others=[3, 1])) for n, f, hand in rows]
    batch = ls.odds_batch(rules, counts, faces, hands=hands, others=[3, 1])
    np.testing.assert_allclose(batch, expected, rtol=1e-12)


def test_batch_edges():
    with pytest.raises(ls.InputError, match=r"Row 1: .*no face -2"):
        ls.odds_batch("chuiniu", [7, 2], [ls.SUM, -2], others=[1, 1])
    assert ls.odds_batch("chuiniu", [], [], others=[5]).shape == (0,)
    assert list(ls.odds_batch("chuiniu", [1, 2**63 - 1], 2, [2], others=[5, 5])) == [1, 0]
    assert list(ls.odds_batch("taenkeboks", [1, 2**63 - 1], ls.ENS, [2], others=[4])) == [1, 0]


@pytest.mark.parametrize(
    ("counts", "faces", "hands", "message"),
    [
        ([2, 0], [2, 2], None, "Row 1: .*count"),
        ([2, -(2**63)], [2, 2], None, "Row 1: .*count"),
        ([2, 2], [2, 7], None, "Row 1: .*no face 7"),
        ([2, 2], [2, -2], None, "Row 1: .*no face -2"),
        ([2], np.array([2**64 - 1], np.uint64), None, "Row 0: .*no face"),
        ([2, 2], [2, 1], None, "Row 1: Nobody bids on ones"),
        ([2, 2], [2, ls.SUM], None, "Row 1: .*sum round"),
        ([2, 2], [2, ls.ENS], [[1, 2], [0, 2]], "Row 1: .*not a face"),
        ([2, 2], [2, 2], [[1, 2], [2, 33]], "Row 1: .*not a face"),
        ([2] * 10**5, 2, [1] * 10**6, "at most 1000 dice"),  # 800 GB, once it is in every row
        ([2, 2], [2, 2, 2], None, "lengths"),
        ([2.5], [2], None, "float64"),
        ([[2]], [2], None, "shape"),
        ([2, 2], [2, 2], [[1, 2], [1]], "uneven"),
    ],
)
def test_bad_batches(counts, faces, hands, message):
    with pytest.raises(ls.InputError, match=message):
        ls.odds_batch("taenkeboks", counts, faces, hands=hands, others=[4])


def test_masked_rows_stay_masked_and_are_not_checked():
    counts, hands = np.ma.array([3, -99, 4, 3], mask=[0, 1, 0, 0]), [[1, 2]] * 3 + [[9, 9]]
    hands = np.ma.masked_equal(hands, 9)
    plain = ls.odds_batch("chuiniu", [3, 4], 2, [1, 2], total=5)
    assert list(plain) == pytest.approx([19 / 27, 7 / 27]) and type(plain) is np.ndarray
    for rows in hands, list(hands):
        batch = ls.odds_batch("chuiniu", counts, 2, rows, others=[3])
        assert batch.tolist() == [plain[0], None, plain[1], None]
        assert np.isnan(batch.data[[1, 3]]).all()
    flags = np.ma.array([True, False], mask=[1, 0])
    assert ls.odds_batch("dahua", 3, 2, [1, 2], others=[3], zhai=flags).tolist() == [None, plain[0]]
    assert ls.odds_batch("chuiniu", 3, np.ma.masked_all(2, int), others=[3]).count() == 0
    with pytest.raises(ls.InputError, match=r"Row 2: .*no face 7"):
        ls.odds_batch("chuiniu", counts, [2, 2, 7, 2], others=[3])
    with pytest.raises(ls.InputError, match=r"Row 1: .*smaller hand or a missing one"):
        ls.odds_batch("chuiniu", 3, 2, np.ma.masked_equal([[1, 2], [1, 0]], 0), others=[3])
    with pytest.raises(ls.InputError, match="not a face"):
        ls.odds("chuiniu", "3x2", np.ma.array([1, 2], mask=[0, 1]), others=[3])


def test_the_command_gives_odds_without_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "liarsolve", "odds", "taenkeboks", "7 ens"]
    command += ["--hand", "1233", "--others", "4,4"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "At least seven of a kind (7 ens): 35.64% = 16627/46656" in done.stdout
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "numba", "scipy", "matplotlib"}
