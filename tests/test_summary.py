"""The summary, its charts and the compact table, against every deal played through the referee."""

import csv
import itertools
import math
import pickle
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache

import pytest
from test_charts import assert_fits, words

import liarsolve as ls
from liarsolve.game.hands import all_hands, true_count, ways
from liarsolve.solutions.tally import walk

FOUR_SIDES = ls.Rules.preset(
    "chuiniu", sides=4, min_count=2
)  # where plain odds can be exactly a half
ROUNDS = pytest.mark.parametrize(
    ("rules", "dice"),
    [
        (FOUR_SIDES, "2v1"),
        (ls.Rules.preset("taenkeboks", sides=3), "2v1v1"),
        (ls.Rules.preset("perudo", sides=3, exact="regain"), "1v2v1"),
        (ls.Rules.preset("dahua", sides=3), "2v1"),
        (ls.Rules.preset("chuiniu", sides=3), "1v1"),
    ],
)


@cache
def solved(rules, dice):
    return ls.solve(rules, dice, target=0.01, max_iterations=100, threads=1)


@cache
def careless(rules, dice):
    """Another "solution" of the round, with an opener who is told to be honest."""
    return ls.solve(rules, dice, target=0.01, threads=1, lock={"opening": "honest"})


@cache
def moves(s):
    """Every move of every deal: its chance, the round before it, the hands, and the action."""
    strategy, found = cache(s.strategy), []
    for hands in itertools.product(*(all_hands(s.rules.sides, cup) for cup in s.dice)):
        dealt = math.prod(map(ways, hands)) / s.rules.sides ** sum(s.dice)
        waiting = [(dealt, ls.Round(s.rules, s.dice))]
        while waiting:
            chance, now = waiting.pop()
            for action, share in strategy(hands[now.turn], now.history).items():
                found += [(chance * share, now, hands, action)] if share else []
                if share and isinstance(action, ls.Bid):
                    waiting.append((chance * share, now.play(action)))
    return found


@cache
def plain(rules, bid, hand, others):
    return ls.odds(rules, bid, hand, others=others)


@cache
def only_bluffs(rules, legal, hand, others):
    raises = [bid for bid in legal if isinstance(bid, ls.Bid)]
    return all(plain(rules, bid, hand, others) < Fraction(1, 2) for bid in raises)


def assert_counts_as_the_referee(s):
    told, seen = s.summary(), Counter()
    for chance, now, hands, action in moves(s):
        if isinstance(action, ls.Bid):
            bluff = plain(s.rules, action, hands[now.turn], now.others) < Fraction(1, 2)
            seen.update(bids=chance, bluffs=chance * bluff, first=chance * bluff * (not now.last))
            forced = only_bluffs(s.rules, now.legal, hands[now.turn], now.others)
            seen["forced" if forced else "chosen"] += chance * bluff
            seen.update(false=chance * (true_count(s.rules, hands, action) < action.count))
        else:
            loser = now.play(action).showdown(hands).loser
            seen.update({loser: chance, "right": chance * (loser != now.turn)})
            seen["calling", loser] += chance * (loser == now.turn)
        if now.last and plain(s.rules, now.last, hands[now.turn], now.others) >= Fraction(1, 2):
            seen.update(likely=chance, doubted=chance * (action is ls.CALL))
    seats = range(len(s.dice))
    assert told.loses == pytest.approx([seen[seat] for seat in seats], abs=1e-12)
    assert told.loses_calling == pytest.approx([seen["calling", seat] for seat in seats], abs=1e-12)
    assert told.bids_per_round == pytest.approx(seen["bids"])
    assert told.bluff_rate == pytest.approx(seen["bluffs"] / seen["bids"])
    assert told.chosen_bluff_rate == pytest.approx(seen["chosen"] / seen["bids"])
    assert told.forced_bluff_rate == pytest.approx(seen["forced"] / seen["bids"])
    assert told.opening_bluff_rate == pytest.approx(seen["first"])
    assert told.false_rate == pytest.approx(seen["false"] / seen["bids"])
    assert told.call_accuracy == pytest.approx(seen["right"])
    assert told.call_rates["50 to 100%"] == pytest.approx(seen["doubted"] / seen["likely"])


@ROUNDS
def test_the_summary_is_exact(rules, dice):
    assert_counts_as_the_referee(solved(rules, dice))


def test_a_round_of_a_match_still_tells_who_loses_the_round():
    match = ls.solve_match(ls.Rules.preset("chuiniu", sides=2), "2v1v1", target=0.05, threads=1)
    s = match.round()
    assert s.goal == "match"
    assert_counts_as_the_referee(s)
    chances = ", ".join(f"{chance:.1%}" for chance in s.summary().loses)
    assert f"Chances to lose the round: {chances}." in " ".join(s.table(depth=0).notes)


def test_openings_are_told_by_kind_of_hand():
    s = solved(FOUR_SIDES, "2v1")
    openings, expected = s.summary().openings, Counter()
    for hand in (2, 3), (2, 4), (3, 4):
        for bid, share in s.strategy(hand).items():
            face = "of its best face" if bid.face in hand else "of another face"
            expected[f"{bid.count} {'ones' if bid.face == 1 else face}"] += share / 3
    assert list(openings) == ["holds 1", "holds 2"]
    assert openings["holds 1"] == pytest.approx(dict(+expected))


def test_a_kind_with_one_hand_names_it():
    s = solved(ls.Rules.preset("chuiniu", sides=3), "2v1")
    kinds = {row.figure.split(":")[0] for row in s.summary().table() if ": opens" in row.figure}
    assert kinds == {"holds 1 (only 2 3)", "holds 2"}


@pytest.mark.parametrize(
    ("rules", "dice", "verdicts"),
    [
        (ls.Rules.preset("chuiniu"), "1v1", {"too close"}),
        (FOUR_SIDES, "2v1", {"less than", "more than"}),
    ],
)
def test_a_seat_is_called_good_or_bad_only_if_the_bounds_say_so(rules, dice, verdicts):
    s = solved(rules, dice)
    assert (s.bounds[0] <= 0 <= s.bounds[1]) == ("too close" in verdicts)
    said = words(ls.chart(s, "seats"))
    assert {v for v in ("too close", "less than", "more than") if v in said} == verdicts


def test_the_walk_finds_each_history_with_its_chance_in_either_order():
    s, reached = solved(FOUR_SIDES, "2v1"), Counter()
    for chance, now, _, _ in moves(s):
        reached[now.history] += chance
    start = s._profile.spot()
    assert {spot.history: spot.chance for spot in walk(start)} == pytest.approx(dict(reached))
    likely = [spot.chance for spot in walk(start, 0.01, likeliest_first=True)]
    assert likely == pytest.approx(sorted((p for p in reached.values() if p > 0.01), reverse=True))


def test_what_differs_between_solutions_is_marked():
    s, rough = solved(FOUR_SIDES, "2v1"), careless(FOUR_SIDES, "2v1")
    assert {row.seeds for row in s.summary().table()} == {"proved", "may change"}
    told = s.summary(seeds=[rough])
    rows = {row.figure: row for row in told.table()}
    assert {row.seeds for row in rows.values()} == {"proved", "steady", "CHANGES"}
    bluffs = rows["bids that are bluffs"]
    assert [bluffs.least, bluffs.most] == sorted(one.summary().bluff_rate for one in (s, rough))
    assert all(row.most - row.least <= 0.15 for row in rows.values() if row.seeds == "steady")
    for kind in "openings", "calls":
        assert "*" in words(ls.chart(told, kind)).split("Solved")[0]
        assert "*" not in words(ls.chart(s, kind))
    assert "Other strategies may be just as good" in words(ls.chart(s, "openings"))

    first = rows["chance that the opener loses"]
    assert first.low <= (1 - ls.exact_value(FOUR_SIDES, "2v1")) / 2 <= first.high


def test_a_number_of_seeds_solves_the_round_again(cli, tmp_path):
    s = solved(FOUR_SIDES, "2v1")
    again = [told.solution for told in s.summary(seeds=2).seeds]
    assert [one.seed for one in again] == [0, 1, 2] and len({one.checksum for one in again}) == 3
    assert [told.solution.seed for told in again[1].summary(seeds=2).seeds] == [1, 0, 2]
    s.save(file := tmp_path / "round.liar")
    assert len(cli("summary", file, "--seeds", 1, "--json").json["other_seeds"]) == 1
    assert "Solved 2 times" in cli("chart", file, "--kind", "seats", "--seeds", 1, "--json").out
    with pytest.raises(ls.InputError, match="locked"):
        careless(FOUR_SIDES, "2v1").summary(seeds=1)


@pytest.mark.parametrize("seeds", [-1, 1.5, "2", True, [3], 1000])
def test_bad_seeds(seeds):
    with pytest.raises(ls.LiarsolveError, match="seeds"):
        solved(FOUR_SIDES, "2v1").summary(seeds=seeds)


def test_seeds_must_be_of_the_same_round():
    with pytest.raises(ls.InputError, match="one round"):
        solved(FOUR_SIDES, "2v1").summary(seeds=[solved(FOUR_SIDES, "1v1")])
    same_game = solved(ls.Rules.preset("liarsdice", sides=4, min_count=2), "2v1")
    assert len(solved(FOUR_SIDES, "2v1").summary(seeds=[same_game]).seeds) == 2


@ROUNDS
def test_the_compact_table_pools_every_deal(rules, dice):
    s, cells = solved(rules, dice), defaultdict(Counter)
    for chance, now, hands, action in moves(s):
        if bid := now.last:
            hand, name = hands[now.turn], str(bid).removesuffix(" fei")
            cell = cells[len(hand), name, true_count(s.rules, [hand], bid)]
            kept = isinstance(action, ls.Bid) and action.face == bid.face
            cell.update(reach=chance, call=chance * (action is ls.CALL), same_face=chance * kept)
            cell.update(odds=chance * plain(s.rules, bid, hand, now.others))
    table = s.compact_table(min_reach=0)
    replies = {(r.dice, r.facing, r.matching): r for r in table if r.facing != "opening"}
    assert replies.keys() == cells.keys()
    for key, row in replies.items():
        assert row.reach == pytest.approx(cells[key]["reach"], abs=5.1e-5)
        for name in "call", "same_face", "odds":
            share = cells[key][name] / cells[key]["reach"]
            assert getattr(row, name) == pytest.approx(share, abs=5.1e-3)
        whole = row.call + (row.exact or 0) + row.same_face + row.other_face
        assert whole == pytest.approx(1, abs=0.021)
    assert sum(row.reach for row in table if row.facing == "opening") == pytest.approx(1, abs=1e-3)


def test_the_compact_csv_is_for_people(cli, tmp_path):
    solved("taenkeboks", "2v2").save(file := tmp_path / "round.liar")
    assert cli("export", file, "--compact", "--out", tmp_path / "short.csv").status == 0
    header, *lines = csv.reader((tmp_path / "short.csv").read_text("utf-8-sig").splitlines())
    rows, notes = lines[: lines.index([])], lines[lines.index([]) :]
    assert "notes" not in header and any(
        line[0].startswith("Rules: taenkeboks") for line in notes[1:]
    )
    assert all(len(row[4]) <= 5 and len(row[-1]) <= 6 and float(row[-1]) >= 1e-4 for row in rows)
    assert len(cli("export", file, "--compact", "--json").json["rows"]) == len(rows) <= 400
    assert "no depth" in cli("export", file, "--compact", "--json", "--depth", 1).err


@ROUNDS
def test_the_charts_are_legible_700_pixels_wide(rules, dice):
    told = solved(rules, dice).summary(seeds=[careless(rules, dice)])
    for kind in "openings", "calls", "seats":
        figure = ls.chart(told, kind)
        assert_fits(figure)
        smallest = min(text.points for text in figure.axes[0].texts)
        assert smallest * 700 / (72 * figure.get_figwidth()) >= 11
        assert rules.title in words(figure)


def test_the_charts_plot_the_summary():
    s = solved(FOUR_SIDES, "2v1")
    told, calls = s.summary(), Counter()
    assert tuple(row.loses for row in ls.chart_data(s, "seats")) == told.loses
    opened = Counter()
    for chance, now, hands, action in moves(s):
        if not now.last:
            held, face = max((true_count(s.rules, hands[:1], ls.Bid(1, f)), f) for f in (2, 3, 4))
            opened[f"holds {held}", face, action] += chance
    plotted = {
        (r.hand, r.best_face, r.opening): r.probability * r.reach for r in ls.chart_data(told)
    }
    assert plotted == pytest.approx(dict(opened))
    for chance, now, hands, action in moves(s):
        if action is ls.CALL and now.last.face != 1:
            hand = hands[now.turn]
            calls[len(hand), now.last.count, true_count(s.rules, [hand], now.last)] += chance
    rows = [row for row in ls.chart_data(s, "calls") if row.bid_on == "a face"]
    expected = [calls[row.dice, row.bid_count, row.matching] for row in rows]
    assert rows and [row.call * row.reach for row in rows] == pytest.approx(expected)


def test_the_command(cli, tmp_path):
    s = solved(ls.Rules.preset("taenkeboks", sides=3), "2v1v1")
    s.save(file := tmp_path / "round.liar")
    assert cli("summary", file, "--json").json == s.summary().to_dict()
    said = cli("summary", file, "--out", tmp_path / "told.md").out
    assert "the third player loses" in said and "bluffs" in (tmp_path / "told.md").read_text()
    assert "add DICE" in cli("summary", "chuiniu").err
    game = "chuiniu", "1v1v1", "--rule", "sides=2"
    loses = ", ".join(f"{chance:.1%}" for chance in cli("summary", *game, "--json").json["loses"])
    assert f"Chances to lose the round: {loses}" in cli("solve", *game).out
    assert "--kind openings" in cli("chart", file, "--seeds", 1, "--json").err


def test_a_summary_can_be_sent_to_another_process():
    told = solved(FOUR_SIDES, "2v1").summary()
    assert str(pickle.loads(pickle.dumps(told))) == str(told)
