"""Each house rule by a known answer, and then in everything that takes rules."""

import io
import random
from fractions import Fraction

import naive_game as naive
import naive_solver
import numpy as np
import pytest

import liarsolve as ls
from liarsolve import CALL, EXACT, Bid
from liarsolve.game.rulings import rulings
from liarsolve.matches import job
from liarsolve.matches.positions import read_position
from liarsolve.solutions.storage.stored_rules import stored_rules

preset = ls.Rules.preset


def plain(**house):
    return preset("liarsdice", **house)


def raises(rules, dice, history):
    return {str(bid) for bid in ls.Round(rules, dice, history=history).legal}


@pytest.mark.parametrize(
    ("rules", "dice", "value"),
    [  # from an independent linear program over the whole tree
        (plain(sides=5, wild=None), "1v1", "-3/25"),
        (preset("chuiniu", sides=5, wild=None), "1v1", "1/25"),
        (plain(order="either"), "1v1", "-1/18"),
        (plain(order="both", wild=None, count_rises=True), "1v1", "2/3"),
        (plain(sides=3, wilds_off="any"), "1v2", "-1/9"),
        (plain(sides=3), "1v2", "-1/27"),
    ],
    ids=range(6),
)
def test_known_values(rules, dice, value):
    assert ls.exact_value(rules, dice) == Fraction(value)


def test_either_keeps_the_count_or_the_face():
    assert raises(plain(order="either"), "2v2", "2x5") == {"2x6", "3x5", "4x5", "call"}
    with pytest.raises(ls.IllegalMoveError, match="keeps the other"):
        ls.Round(plain(order="either"), "5v5", history="2x5, 4x6")


@pytest.mark.parametrize("when", ["opening", "any"])
def test_wilds_go_off_by_the_whole_history(when):
    rules, rng, seen = plain(sides=3, wilds_off=when), random.Random(0), set()
    for _ in range(100):
        now = ls.Round(rules, "2v2")
        while not now.call:
            move = rng.choice(now.legal[:4])
            bare = move if move is CALL else Bid(move.count, move.face)
            now = now.play(rng.choice([bare, str(bare)]))
        hands, off = now.roll(rng), naive.wilds_are_off(rules, [bid.face for bid in now.history])
        assert now.showdown(hands).count == naive.table_count(rules, hands, now.last.face, off)
        seen.add(off)
    assert seen == {False, True}


def test_nobody_turns_wilds_off_or_on_by_saying_so():
    rules = plain(wilds_off="opening")
    with pytest.raises(ls.IllegalMoveError, match="wilds are still on"):
        ls.Round(rules, "2v2", history="1x2, 2x1 zhai")
    with pytest.raises(ls.NotationError, match="fei"):
        ls.Round(rules, "2v2", history="1x1, 2x3 fei")


def test_a_strategy_is_looked_up_without_the_flag():
    solution = ls.solve(plain(sides=3, wilds_off="opening"), "1v1", threads=1)
    for history, bid in ("1x1", Bid(2, 3, True)), ("1x1", Bid(2, 1, True)), ("1x2", Bid(2, 1)):
        mix = solution.strategy("1", history)
        assert mix[f"{bid.count}x{bid.face}"] == dict(mix)[bid]
    assert "2x3 zhai" not in solution.strategy("1", "1x2")


def test_bonus_cups_leave_a_straight_alone():
    rules = plain(special_cups="bonus")
    assert ls.odds(rules, "4x4", "1 1 2 3 4", others=[5]) == Fraction(211, 243)
    now = ls.Round(rules, "5v5").play("4x4")
    cups = "44444", "11444", "12345"
    assert [now.showdown([cup, "22335"]).count for cup in cups] == [7, 6, 2]
    straight = ls.odds(rules, "4x4", "1 2 3 4 5", others=[5])
    assert ls.odds_batch(rules, 4, 4, [1, 2, 3, 4, 5], others=[5]) == pytest.approx([straight])


@pytest.mark.parametrize("name", ["liarsdice", "taenkeboks", "dahua", "dudo", "perudo"])
def test_the_second_loss_puts_a_player_out(name):
    start = ls.Round(preset(name, lives=2), (2, 2, 2))
    once = start.after(0, CALL, 2)
    assert (start.lives, once.lives, once.dice) == ((2, 2, 2), (2, 1, 2), (2, 2, 2))
    twice = once.after(1, CALL, -2)
    assert (twice.lives, twice.dice, twice.opener) == ((2, 0, 2), (2, 0, 2), 2)
    assert twice.after(0, CALL, -1).verdict(0, CALL, -1).winners == (2,)


def test_lives_are_regained_shown_and_read_back():
    rules = plain(lives=2, exact="regain")
    now = ls.Round(rules, "3v2", lives="2v1")
    assert [now.after(bidder, EXACT, 0).lives for bidder in (0, 1)] == [(2, 2), (2, 1)]
    assert now.play("5x6").showdown(["234", "23"]).lives == (1, 1)
    position = read_position(rules, ls.Round(rules, "3v2", 1, lives=(2, 1)))
    assert str(position) == "2v3 lives 1v2" and position != (2, 3)
    assert read_position(rules, "2v3, Lives: 1,2") == position
    assert read_position(rules, "2v3 lives 2v2") == (2, 3)


@pytest.mark.parametrize(
    ("rules", "lives", "message"),
    [
        (plain(), (1, 1), "has no lives"),
        (plain(lives=2), (3, 1), "1 to 2 lives"),
        (plain(lives=2), (0, 1), "1 to 2 lives"),
        (plain(lives=2), (1, 1, 1), "2 seats"),
        (plain(lives=2), "few", "Cannot read the lives"),
    ],
    ids=range(5),
)
def test_bad_lives(rules, lives, message):
    with pytest.raises(ls.InputError, match=message):
        ls.Round(rules, "2v2", lives=lives)


def test_a_duel_for_lives_solves_its_round_once(monkeypatch):
    solved, solve_round = [], job.solve_round
    monkeypatch.setattr(
        job, "solve_round", lambda *a, **k: solved.append(a) or solve_round(*a, **k)
    )
    match = ls.solve_match(plain(sides=3, lives=3), "1v1", threads=1)
    assert (len(match.positions), len(solved), match.converged) == (9, 1, True)


def test_play_follows_lives(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("call\n2x3\n" * 20))
    house = "--rule", "sides=3", "--rule", "lives=2", "--rule", "start_dice=1"
    out = cli("play", "liarsdice", *house, "--seed", 1, "--max-seconds", 600).out
    assert out.count("Dice: ") == out.count("Lives: ") == out.count("the round.\n") in (2, 3)
    assert "with no lives left" in out and "the match" in out


def test_the_seat_after_the_loser_opens():
    rules = plain(opens="after_loser")
    assert ls.Round(rules, (5, 5, 5, 5)).after(0, CALL, 0).opener == 2
    assert ls.Round(rules, (5, 1, 0, 5)).after(0, CALL, 0).opener == 3


def test_perudo_where_the_face_never_falls():
    rules = preset("perudo", order="both")
    assert {"5x4", "4x5", "2x1"} <= raises(rules, "5v5", "4x4")
    assert not {"5x3", "3x5", "1x1"} & raises(rules, "5v5", "4x4")
    assert "5x2" in raises(rules, "5v5", "4x4, 2x1")


def test_perudo_where_aces_need_over_half():
    def lowest(history, face):
        now = ls.Round(preset("perudo", wild_rank="over_half"), "5v5", history=history)
        return next(bid.count for bid in now.legal if bid.face == face)

    assert [lowest("4x4", 1), lowest("5x4", 1), lowest("4x4, 3x1", 2)] == [3, 3, 7]


def test_bluff_where_an_exact_count_costs_only_the_caller():
    now = ls.Round(preset("bluff", penalty="difference_or_one"), (5, 5, 5))
    after = [now.verdict(0, CALL, margin).dice for margin in (0, 2, -3)]
    assert after == [(5, 4, 5), (5, 3, 5), (2, 5, 5)]


def test_a_tables_own_openings():
    assert "4x4 zhai" not in raises("dahua", "5v5v5v5", "")
    own = ls.Round(preset("dahua", open_without_wilds=0, open_on_wild="-1"), "5v5v5v5")
    assert own.play("4个4斋").last == Bid(4, 4, True) and own.legal[0] == Bid(3, 1, True)


def test_numpy_scalars_are_values_of_rules():
    given = plain(trappe=np.True_, wild_bids=np.False_, sides=np.int8(4), order=np.str_("both"))
    assert repr(given) == repr(plain(trappe=True, wild_bids=False, sides=4, order="both"))


def test_options_at_their_defaults_stay_out_of_checksums():
    assert set(stored_rules(plain(lives=2))) - set(stored_rules(plain())) == {"lives"}
    assert len(stored_rules(plain())) == 22


@pytest.mark.parametrize(
    "house",
    [
        {"order": "either"},
        {"count_rises": True},
        {"wilds_off": "any"},
        {"wilds_off": "opening"},
        {"special_cups": "bonus", "start_dice": 2},
        {"wild_rank": "over_half", "order": "both"},
        {"high_opening": True, "open_with_wilds": 0},
        {"lives": 2, "opens": "after_loser", "penalty": "difference_or_one"},
    ],
    ids=str,
)
def test_a_rule_works_everywhere(house, tmp_path):
    rules = plain(sides=3, **house)
    solution = ls.solve(rules, (2, 1), target=0.01, threads=1)
    naive_solver.assert_certified(solution)
    low, high = solution.bounds
    assert solution.converged and low - 1e-9 <= ls.exact_value(rules, (2, 1)) <= high + 1e-9

    solution.save(tmp_path / "round.liar")
    loaded = ls.load(tmp_path / "round.liar")
    assert (loaded.rules, loaded.checksum) == (rules, solution.checksum)

    solution.export(tmp_path / "table.csv")
    measured = ls.evaluate(rules, (2, 1), tmp_path / "table.csv", default="solution")
    assert measured.exploitability == pytest.approx(solution.exploitability, abs=0.02)
    honest = ls.evaluate(rules, (2, 1), "honest")
    assert honest.exploitability > solution.exploitability

    now = ls.Round(rules, (2, 1))
    now = now.play(now.legal[0])
    advice = ls.advise(rules, now, "1", target=0.05, max_seconds=600, threads=1)
    assert {choice.action for choice in advice} == set(now.legal)
    assert advice["call"].odds == pytest.approx(ls.odds(rules, now.last, "1", others=[2]))


@pytest.mark.parametrize(
    ("name", "dice", "match", "said"),
    [
        ("liarsdice", (1, 1), True, ""),
        ("chuiniu", (2, 1), False, ""),
        ("chuiniu", (1, 0, 1), False, "the sum round, with bids on the total of the dice"),
        ("chuiniu", (2, 1), True, "a sum round at one die each"),
        ("taenkeboks", (4, 4), False, "lowest count 2"),
        ("dahua", (5, 5, 5), False, "lowest opening count 3 to 5, by the kind of bid"),
        ("palifico", (1, 2, 2), False, "palifico, with no wilds and a fixed face"),
        ("perudo", (1, 2, 2), False, "not a palifico round"),
        ("perudo", (2, 2, 2), True, "with palifico rounds"),
        ("perudo", (1, 2), True, ""),
        ("dudo", (2, 2), False, "Neller and Hnath's variant (for the Chilean game, use perudo)"),
    ],
)
def test_rulings(name, dice, match, said):
    assert "; ".join(rulings(preset(name), dice, match=match)) == said


@pytest.mark.parametrize(
    "command", ["solve", "exact", "match", "advise --hand 2", "evaluate honest"]
)
def test_a_heading_names_the_sum_round(cli, command):
    name, *rest = command.split()
    heading = cli(name, "chuiniu", "1v1", *rest, "--rule", "sides=3").out.splitlines()[0]
    assert "the sum round" in heading


def test_a_tables_title_names_the_sum_round():
    rules = preset("chuiniu", sides=3)
    for result in ls.solve(rules, "1v1", threads=1), ls.solve_match(rules, "1v1", threads=1):
        assert "the sum round" in result.table().title
