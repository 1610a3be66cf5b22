import random
from collections import Counter
from itertools import product

import naive_game as naive
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import liarsolve as ls
from liarsolve import CALL, EXACT, Bid
from liarsolve.game.hands import all_hands, ways
from liarsolve.game.ladder import ladder
from liarsolve.game.presets import PRESETS

CUPS = st.lists(st.integers(1, 3), min_size=2, max_size=3).map(tuple)


def texts(actions):
    return ", ".join(map(str, actions))


def test_hands_and_their_ways():
    rolls = Counter(tuple(sorted(roll)) for roll in product(range(1, 5), repeat=3))
    assert [(hand, ways(hand)) for hand in all_hands(4, 3)] == sorted(rolls.items())


@settings(max_examples=150)
@given(naive.any_rules(), CUPS)
def test_the_ladder_matches_the_written_rules(rules, dice):
    steps = ladder(rules, dice)
    assert set(steps.legal(0, None)) == naive.legal_bids(rules, dice, 0, None) != set()
    for last in steps.bids:
        for seat in range(len(dice)):
            legal = steps.legal(seat, last)
            assert set(legal) == naive.legal_bids(rules, dice, seat, last) | {CALL}
            places = [steps.index[action] for action in (last, *legal)]
            assert places == sorted(set(places))


@given(naive.any_rules(), CUPS, st.integers(0, 2**32))
def test_the_referee_accepts_just_the_legal_bids_and_counts_right(rules, dice, seed):
    rng, now = random.Random(seed), ls.Round(rules, dice)
    while not now.call:
        # With wilds_off, a bid with no flag takes the one that the history calls for.
        implied = {Bid(b.count, b.face) for b in now.legal if b != CALL and not rules.zhai}
        for bid in ladder(rules, dice).bids:
            if bid not in now.legal and bid not in implied:
                with pytest.raises(ls.IllegalMoveError):
                    now.play(bid)
        action = rng.choice(now.legal)
        now = now.play(str(action))
        assert (now.call or now.last) == action
    hands = now.roll(rng)
    result = now.showdown(hands)
    assert result.count == naive.table_count(rules, hands, now.last.face, now.last.zhai)
    assert result.loser == (len(now.history) - (result.count < now.last.count)) % len(dice)


@pytest.mark.parametrize(("order", "raises"), [("count", 49), ("face", 18), ("both", 17)])
def test_the_three_orders(order, raises):
    rules = ls.Rules.preset("chuiniu", order=order)
    assert len(ls.Round(rules, "5v5").play("2x5").legal) == raises + 1


@pytest.mark.parametrize(
    ("name", "dice", "bids"),
    [
        ("perudo", (2, 1), "1x2, 1x3, 2x2, 2x3, 1x1, 3x2, 3x3, 2x1, 3x1"),
        ("dudo", (2, 2), "1x2, 1x3, 1x1, 2x2, 2x3, 3x2, 3x3, 2x1, 4x2, 4x3, 3x1, 4x1"),
        ("bluff", (1, 1), "1x1, 1x2, 1x3, 2x1, 2x2, 2x3"),
        ("taenkeboks", (1, 1), "2 ens, 2x2, 2x3, 3 ens, 3x2, 3x3, 4 ens, 4x2, 4x3"),
        ("chuiniu", (1, 1), "sum 2, sum 3, sum 4, sum 5, sum 6"),
    ],
)
def test_rank_order_on_three_sides(name, dice, bids):
    assert texts(ladder(ls.Rules.preset(name, sides=3), dice).bids) == bids


def test_dahua_openings_zhai_and_fei():
    start = ls.Round("dahua", "5v5v5")
    assert texts(start.legal[:8]) == (
        "3x1 zhai, 4x2 zhai, 4x3 zhai, 4x4 zhai, 4x5 zhai, 4x6 zhai, 4x1 zhai, 5x2"
    )
    wild = [bid for bid in start.play("4x5 zhai").legal[:-1] if not bid.zhai]
    assert str(wild[0]) == "8x2 fei"
    no_fei = ls.Round(ls.Rules.preset("dahua", fei=False), "5v5").play("2x1")
    assert all(bid.zhai for bid in no_fei.legal[:-1])


def test_special_cups():
    now = ls.Round(ls.Rules.preset("dahua", special_cups=True), "5v5")
    assert now.legal[-1] == Bid(14, 1, True)
    for bid, counts in ("4x4", [7, 7, 6, 0, 4]), ("4x4 zhai", [7, 0, 3, 0, 3]):
        cups = "44444", "11111", "11444", "12345", "14445"
        assert [now.play(bid).showdown([cup, "22335"]).count for cup in cups] == counts


def test_seats_keep_their_numbers():
    start = ls.Round("taenkeboks", (4, 0, 3, 2), opener=2)
    now = start.play("5 ens").play("5x4")
    assert (start.turn, now.turn, now.cups, start.history) == (2, 0, (3, 2, 4), ())
    assert (start.others, start.play("5 ens").others, now.others) == ((2, 4), (4, 3), (3, 2))
    result = now.showdown(["1233", "", "123", "56"])
    assert (result.count, result.loser) == (5, 0)
    assert result.next == ls.Round("taenkeboks", (4, 0, 2, 1))
    assert now.play("call").showdown(["1233", "123", "56"]) == result


@pytest.mark.parametrize(
    ("name", "house", "dice", "call", "margin", "expected"),
    [  # seat 0 bids and seat 1 calls: (loser, dice, opener, winners)
        ("chuiniu", {}, (2, 1, 2), CALL, 0, (1, (2, 0, 2), 2, ())),
        ("chuiniu", {}, (1, 3), CALL, -1, (0, (0, 3), 1, (1,))),
        ("taenkeboks", {}, (4, 1, 1), CALL, -1, (0, (4, 0, 0), 0, (1, 2))),
        ("taenkeboks", {}, (1, 2, 0), CALL, 2, (1, (0, 2, 0), 1, (0, 2))),
        ("dudo", {}, (5, 5, 5), CALL, 3, (1, (5, 2, 5), 0, ())),
        ("dudo", {}, (2, 5, 5), CALL, -3, (0, (0, 5, 5), 1, ())),
        ("dudo", {}, (5, 5, 1), CALL, 0, (1, (5, 4, 0), 0, ())),
        ("dahua", {}, (5, 5, 5), CALL, 0, (1, (5, 5, 5), 1, (0, 2))),
        ("perudo", {"exact": "regain"}, (3, 3), EXACT, 0, (0, (3, 4), 1, ())),
        ("perudo", {"exact": "regain"}, (3, 5), EXACT, 0, (0, (3, 5), 1, ())),
        ("perudo", {"exact": "regain"}, (3, 1, 3), EXACT, -1, (1, (3, 0, 3), 2, ())),
        ("perudo", {"exact": "bidder"}, (3, 3, 3), EXACT, 0, (0, (2, 3, 3), 1, ())),
        ("perudo", {"exact": "others"}, (3, 3, 3), EXACT, 0, (0, (2, 3, 2), 1, ())),
        ("perudo", {"exact": "others"}, (3, 3, 3), EXACT, 1, (1, (3, 2, 3), 1, ())),
    ],
)
def test_verdicts(name, house, dice, call, margin, expected):
    now = ls.Round(ls.Rules.preset(name, **house), dice)
    result = now.verdict(0, call, margin)
    assert (result.loser, result.dice, result.opener, result.winners) == expected
    assert (now.after(0, call, margin) is None) == bool(result.winners)


def test_a_verdict_reads_its_arguments():
    now = ls.Round(ls.Rules.preset("perudo", exact=True), (3, 0, 3))
    assert now.verdict(0, "calza", 0) == now.verdict(0, EXACT, 0) != now.verdict(0, "call", 0)
    for ending in (1, CALL, 0), (-1, CALL, 0), (0, "3x3", 0), (0, None, 0), (0, CALL, 0.5):
        with pytest.raises(ls.InputError):
            now.after(*ending)
    with pytest.raises(ls.IllegalMoveError, match="no exact call"):
        ls.Round("perudo", (3, 3)).verdict(0, EXACT, 0)


def test_palifico_comes_once_a_player():
    rules = ls.Rules.preset("perudo", exact=True)
    palifico = ls.Round(rules, (2, 3, 1)).after(0, CALL, -1)
    assert palifico.palifico and palifico.in_force == ls.Rules.preset("palifico")
    assert texts(palifico.play("1x1").legal) == "2x1, 3x1, 4x1, 5x1, call"
    assert texts(palifico.play("3x3").play("4x3").play("4x5").play("4x6").legal) == "5x6, call"
    assert palifico.play("2x3").showdown(["1", "113", "1"]).count == 1

    ordinary = palifico.after(0, CALL, 0)
    assert (ordinary.dice, ordinary.palifico) == ((1, 2, 1), False)
    regained = ordinary.after(2, EXACT, 0)
    assert regained.dice == (2, 2, 1)
    assert not regained.after(0, CALL, -1).palifico
    assert regained.after(1, CALL, -1).palifico
    assert not ls.Round(rules, (2, 3, 0)).after(0, CALL, -1).palifico


@pytest.mark.parametrize("name", PRESETS)
def test_a_match_of_random_play_ends_with_winners(name):
    rng, now = np.random.default_rng(0), ls.Round(name, (3, 3, 3))
    while now:
        while now.legal:
            now = now.play(now.legal[rng.integers(len(now.legal))])
        result = now.showdown(now.roll(rng))
        now = result.next
    assert len(result.winners) == (2 if name in ("taenkeboks", "dahua", "openspiel") else 1)


def test_rolls_are_fair_and_seeded():
    now = ls.Round("chuiniu", (600, 0, 300))
    assert now.roll(1) == now.roll(np.int64(1)) != now.roll(2)
    faces = Counter(sum(now.roll(1), ()))
    assert sorted(faces) == [1, 2, 3, 4, 5, 6] and min(faces.values()) > 110


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda r: r.play("call"), "must bid"),
        (lambda r: r.showdown(["12", "34"]), "must bid"),
        (lambda r: r.play("5x2"), "highest count at this table is 4"),
        (lambda r: r.play("sum 5"), "only when everyone holds one die"),
        (lambda r: r.play("4x6").play("4x6"), "Only a call is left"),
        (lambda r: r.play("1x2").play("exact"), "no exact call"),
        (lambda r: r.play("1x2").play("call").play("2x2"), "has been called"),
        (lambda r: r.play("1x2").showdown(["12"]), "2 hands"),
        (lambda r: r.play("1x2").showdown(["12", "345"]), "holds 2"),
        (lambda r: ls.Round(r.rules, r.dice, had_palifico=[2]), "seat numbers"),
        (lambda r: ls.Round(r.rules, r.dice, opener=np.arange(2)), "seat with dice"),
        (lambda r: r.roll("seed"), "rng must be"),
        (lambda r: ls.Round(r.rules, (2, 0, 2), opener=1), "seat with dice"),
        (lambda r: ls.Round(r.rules, (2, 0)), "at least 2 cups"),
        (lambda r: ls.Round(r.rules, (1, 2, 2), palifico=True), "palifico=true"),
    ],
)
def test_mistakes(mistake, message):
    with pytest.raises(ls.InputError, match=message):
        mistake(ls.Round("chuiniu", "2v2"))


@pytest.mark.parametrize("move", ["exact", "2x4 zhai"])
def test_palifico_is_named_as_the_reason_for_a_rule_that_it_sets_aside(move):
    rules = ls.Rules.preset("liarsdice", palifico=True, exact="regain", zhai=True)
    assert ls.Round(rules, "1v2v2", history="1x3").play(move)
    with pytest.raises(ls.InputError, match="palifico round has no") as refusal:
        ls.Round(rules, "1v2v2", history="1x3", palifico=True).play(move)
    assert "rule" not in str(refusal.value) and "=" not in str(refusal.value)
