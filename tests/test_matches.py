"""A match's figures, against brute force, play and published values."""

import json
import pickle
import random
from functools import cache

import naive_match
import numpy as np
import pytest

import liarsolve as ls
from liarsolve.matches import backward, shipped
from liarsolve.matches.positions import Position, covered, read_position
from liarsolve.matches.solve import match_payoffs, match_stakes
from liarsolve.solver.model.game import round_payoffs

preset = ls.Rules.preset
TARGET = 0.02
CALZA = preset("perudo", sides=2, start_dice=2, exact="regain")
DUELS = [
    (preset("chuiniu", sides=2), (2, 2)),
    (preset("taenkeboks", sides=2), (2, 1)),
    (preset("dudo", sides=2), (2, 2)),
    (preset("bluff", sides=3), (1, 2)),
    (preset("perudo", sides=2, exact="bidder"), (2, 1)),
    (preset("bluff", sides=2, penalty="difference_or_one"), (2, 2)),
    (preset("taenkeboks", sides=2, lives=2), (2, 1)),
    (preset("liarsdice", sides=2, wilds_off="any", opens="after_loser"), (2, 1)),
]
CYCLES = [
    (CALZA, (1, 2)),
    (CALZA.replace(start_dice=1), (1, 1, 1)),
    (CALZA.replace(lives=2, sides=3), (1, 1)),
]
CROWDS = [
    (preset("chuiniu", sides=2), (2, 1, 1)),
    (preset("taenkeboks", sides=2), (2, 1, 2, 1)),
    (preset("dudo", sides=2), (1, 2, 1)),
    (preset("perudo", sides=2), (2, 1, 2)),
    (preset("perudo", sides=2, exact="others"), (1, 2, 2)),
    (preset("openspiel", sides=3), (1, 1, 1)),
    (preset("dahua", sides=2, lives=2, opens="after_loser"), (1, 2, 1)),
    (preset("liarsdice", sides=2, lives=2, exact="others"), (1, 1, 1)),
]


def cases(games):
    return pytest.mark.parametrize(
        ("rules", "dice"), games, ids=[f"{r.title}{d}" for r, d in games]
    )


@cache
def solved(rules, dice):
    return ls.solve_match(rules, dice, target=TARGET, recompute=True, threads=1)


def brute_force(match, deviates, **sweeping):
    @cache
    def round_at(state):
        flags = {"palifico": state.palifico, "had_palifico": state.had}
        flags["lives"] = [match.rules.lives - lost for lost in state.lost]
        return ls.Round(match.rules, state.dice, state.opener, **flags)

    @cache
    def solution_at(state):
        return match.round(round_at(state))

    @cache
    def strategy(state, hand, history):
        return dict(solution_at(state).strategy(hand, history))

    def chance(seat):
        def guess(state):
            figures, seats = match.figures(round_at(state)), round_at(state).seats
            by_place = figures.ceilings if deviates else figures.chances
            return dict(zip(seats, by_place, strict=True)).get(seat, 0.0)

        start = naive_match.State(tuple(match.dice))
        return naive_match.chance(
            match.rules, start, strategy, seat, deviates, guess=guess, **sweeping
        )

    return [chance(seat) for seat in range(len(match.dice))]


@cases(DUELS + CYCLES + CROWDS)
def test_chances_and_gains_are_those_of_the_whole_match(rules, dice):
    match = solved(rules, dice)
    assert match.chances() == pytest.approx(brute_force(match, deviates=False), abs=1e-6)
    assert match.figures().ceilings == pytest.approx(brute_force(match, deviates=True), abs=1e-6)
    assert max(match.gains) < 4 * TARGET and match.stop_reason == "target"


def test_a_match_that_need_never_end_says_so(cli):
    """Every die counts, so whoever faces the top bid calls it exact and nobody drops a die."""
    house = "start_dice=2", "sides=2", "wild_bids=false", "exact=regain", "opens=winner"
    command = "match", "chuiniu", "2v1", *(f"--rule={rule}" for rule in house)
    result = cli(*command, "--json").json
    assert result["bounds"] == pytest.approx([0, 1], abs=1e-3)
    assert (result["converged"], result["stop_reason"]) == (False, "endless")
    assert "may never end" in " ".join(cli(*command).out.split())


@cases([*DUELS, (CALZA.replace(start_dice=1), (1, 1))])
def test_bounds_hold_the_true_chance(rules, dice):
    low, high = solved(rules, dice).bounds(dice)
    assert low - 1e-6 <= naive_match.true_chance(rules, naive_match.State(dice)) <= high + 1e-6
    assert high - low < 4 * TARGET


@pytest.mark.parametrize("sweeps", [1, 4])
def test_bounds_hold_before_the_fixed_point(monkeypatch, sweeps):
    settled = solved(CALZA, (1, 2))
    monkeypatch.setattr(backward, "MAX_SWEEPS", sweeps)
    monkeypatch.setattr(backward, "SOLVING_SWEEPS", 2)
    match = ls.solve_match(CALZA, (1, 2), target=TARGET)
    assert settled.converged and not match.converged
    truth = brute_force(match, deviates=True, tolerance=1e-3)
    assert np.all(np.array(match.figures().ceilings) >= np.array(truth) - 1e-9)


@cases([(preset("taenkeboks", sides=3), (2, 2, 2)), (CALZA, (1, 2, 2))])
def test_real_rolls_give_the_chances(rules, dice, monkeypatch):
    # So many games could not tell finer figures from these, which take far fewer sweeps.
    monkeypatch.setattr(backward, "SOLVING_SWEEPS", 1)
    monkeypatch.setattr(backward, "SETTLED", 0.005)
    match = ls.solve_match(rules, dice, target=0.1, threads=1)
    rng, games, wins = random.Random(1), 800, np.zeros(3)
    solution = cache(match.round)
    strategy = cache(lambda start, hand, history: solution(start).strategy(hand, history))
    for _ in range(games):
        start = ls.Round(rules, dice)
        while start:
            now, hands = start, start.roll(rng)
            while not now.call:
                mix = strategy(start, hands[now.turn], now.history)
                now = now.play(rng.choices(list(mix), list(mix.values()))[0])
            end = now.showdown(hands)
            start = end.next
        wins[list(end.winners)] += 1
    assert wins / games == pytest.approx(match.chances(), abs=4 * 0.5 / games**0.5)


def test_lanctots_bluff_values():
    match = ls.solve_match("bluff", (2, 1), target=0.002)
    for dice, value, gap in ((1, 1), -7 / 258, 0), ((2, 1), 0.61891, 0.00022):
        low, high = (2 * chance - 1 for chance in match.bounds(dice))
        assert low - gap <= value <= high + gap and high - low < 0.01


def positions(rules, start):
    return list(covered(rules, read_position(rules, start)))


def test_which_positions_a_match_covers():
    assert len(positions(preset("chuiniu"), "5v5")) == 25
    assert positions(preset("chuiniu"), "1v2") == [(1, 1), (1, 2), (2, 1)]
    assert positions(preset("taenkeboks"), "2v2v2") == [(1, 1), (2, 1, 1), (2, 2, 2)]
    assert positions(preset("dahua"), "5v5") == [(5, 5)]
    assert len(positions(preset("dahua", lives=3), "5v5")) == 9
    assert "1v2v2 palifico" in map(str, positions(preset("perudo"), "2v2v2"))
    assert (1, 2, 2) not in positions(preset("perudo"), "2v2v2")


def test_a_position_records_who_has_had_their_palifico():
    named = {str(position): position for position in positions(CALZA, "1v2v2")}
    assert {"2*v2v2", "1v2v2* palifico", "1v2v2"} <= set(named)
    assert named["2*v2v2"] != Position((2, 2, 2)) == (2, 2, 2) != named["2*v2v2"]
    assert all(read_position(CALZA, text) == position for text, position in named.items())
    assert pickle.loads(pickle.dumps(set(named.values()))) == set(named.values())
    now = ls.Round(CALZA, (2, 0, 1, 2), opener=2, palifico=True, had_palifico=[0])
    assert str(read_position(CALZA, now)) == "1v2v2* palifico"


def test_another_position_is_solved_on_request():
    rules = preset("chuiniu", sides=2)
    match = ls.solve_match(rules, (1, 1), target=TARGET)
    assert match.chances("2v1v1") == solved(rules, (2, 1, 1)).chances()
    assert match.positions == ((1, 1),) and match.bounds("2v1v1") is None


def test_stakes_are_zero_sum_and_turn_back_into_chances():
    rules, dice = preset("chuiniu", sides=2), (2, 1, 1)
    stakes, match = match_stakes(rules, dice, max_seconds=300), ls.solve_match(rules, dice)
    assert stakes.payoffs.shape == round_payoffs(rules, dice).shape
    assert np.abs(stakes.payoffs.sum(axis=2)).max() < 1e-12
    assert np.ptp(stakes.payoffs, axis=(0, 1, 3)).max() == pytest.approx(1.5)
    chances = [stakes.chance(value, seat) for seat, value in enumerate(match.round().values)]
    assert chances == pytest.approx(match.chances()) and match.round().goal == "match"


def test_where_the_round_alone_decides_there_are_no_payoffs():
    assert match_payoffs(preset("chuiniu", wild=None), (5, 5), max_seconds=0) is None
    assert match_payoffs(preset("taenkeboks", sides=5), (1, 1, 1), max_seconds=0) is None
    assert match_payoffs(preset("dahua"), (5, 5, 5), max_seconds=0) is None
    assert match_payoffs(preset("dudo", sides=2), (2, 2), max_seconds=300) is not None
    assert solved(*DUELS[0]).round().goal == "round"


def test_stakes_that_take_too_long_say_what_to_run():
    with pytest.raises(ls.LimitError, match="liarsolve match chuiniu 3v3v3 --rule sides=3"):
        match_payoffs(preset("chuiniu", sides=3), (3, 3, 3), max_seconds=0)


@pytest.mark.parametrize(
    ("dice", "options", "message"),
    [
        ((1,) * 7, {}, "6 seats"),
        ((7, 7), {}, "too large"),
        ((2, 0, 2), {}, "empty cup"),
        ("*2v2", {}, "Cannot read"),
        ("2v2v2 palifico", {}, "one die"),
        ("1v2v2 palifico", {}, "palifico=true"),
        (ls.Round("dudo", (2, 2)), {}, "not of chuiniu"),
        ((2, 2), {"target": 0}, "target"),
        ((2, 2), {"target": "tight"}, "target"),
        ((2, 2), {"threads": 0}, "threads"),
        ((2, 2), {"max_round_seconds": -1}, "seconds"),
        ((2, 2), {"executor": 4}, "Executor"),
        ((2, 2), {"directory": 4}, "path"),
        ((2, 2), {"directory": __file__}, "Cannot make the directory"),
    ],
)
def test_bad_input_is_refused(dice, options, message):
    with pytest.raises(ls.LiarsolveError, match=message):
        ls.solve_match("chuiniu", dice, **options)


def test_a_deadline_holds_while_positions_are_listed(monkeypatch):
    monkeypatch.setattr("liarsolve.matches.solve._LISTING_SECONDS", 0)
    monkeypatch.delattr("liarsolve.matches.solve.Match")
    with pytest.raises(ls.LimitError, match="too short"):
        match_payoffs(preset("chuiniu"), (5,) * 6, max_seconds=0.01)


def test_too_many_positions_are_refused_before_they_are_listed():
    with pytest.raises(ls.LimitError, match="positions"):
        ls.solve_match(preset("perudo", exact="regain"), (5,) * 6)


SHIPPED = pytest.mark.parametrize(
    "table", shipped.tables(), ids=lambda table: f"{table.rules.name} {table.start}"
)


def test_four_games_are_shipped_for_up_to_four_players_and_every_round_is_on_target():
    held = [(table.rules.name, len(table.start)) for table in shipped.tables()]
    games = "chuiniu", "liarsdice", "perudo", "taenkeboks"
    assert held == [(name, n) for name in games for n in (2, 3, 4)]
    tight = [table for table in shipped.tables() if table.target < 0.005]
    assert len(tight) == 2
    assert all(f.exploitability <= t.target for t in shipped.tables() for f in t.figures.values())


@SHIPPED
def test_a_shipped_match_needs_no_solving(table, monkeypatch):
    monkeypatch.delattr("liarsolve.matches.scheduler.Scheduler")
    match = ls.solve_match(table.rules, table.start, target=table.target)
    assert match.shipped and set(match.positions) == set(table.figures)
    assert match.version == table.version and match.figures() == table.figures[table.start]
    for position in match.positions:
        figures, stakes = match.figures(position), match._stakes(position)
        # The chances follow from the round's values and the chances after it.
        chances = [stakes.chance(value, seat) for seat, value in enumerate(figures.round_values)]
        assert chances == pytest.approx(figures.chances, abs=1e-9)


@pytest.mark.parametrize("name", ["chuiniu", "taenkeboks"])
def test_small_shipped_entries_are_what_solving_gives(name):
    """Only bounds must agree: with more players, another equilibrium is as right."""
    fresh = ls.solve_match(name, (2, 1), target=TARGET, recompute=True, max_round_seconds=3)
    tables = [table.figures for table in shipped.tables() if table.rules.name == name]
    pairs = [(t[at], fresh.figures(at)) for t in tables for at in fresh.positions if at in t]
    assert len(pairs) >= 3
    for held, found in pairs:
        for one, other in (held.bounds, found.bounds), (held.round_bounds, found.round_bounds):
            assert max(one[0], other[0]) <= min(one[1], other[1])


def test_a_tighter_target_than_the_shipped_one_is_solved():
    target = shipped.tables()[0].target
    assert not ls.solve_match("chuiniu", (1, 1), target=0.9 * target, max_round_seconds=2).shipped


def test_a_shipped_round_is_solved_when_asked_for():
    match = ls.solve_match("chuiniu", (1, 1), target=TARGET)
    low, high = match.round().bounds
    assert match.shipped and low <= 0 <= high


def test_the_command(cli, tmp_path):
    assert "shipped" in cli("match", "chuiniu", "1v1", "--target", TARGET).out
    again = cli("match", "chuiniu", "1v1", "--target", TARGET, "--recompute")
    assert "Solving took" in again.out and "shipped" not in again.out

    crowd = "match", "chuiniu", "2v1v1", "--rule", "sides=2", "--target", TARGET
    assert "another equilibrium" in cli(*crowd).out
    result = cli(*crowd, "--json", "--out", tmp_path / "match.json").json
    match = solved(*CROWDS[0])
    assert result["chances"] == list(match.chances()) and result["gains"] == list(match.gains)
    assert [Position(row["dice"]) for row in result["positions"]] == list(match.positions)
    assert json.loads((tmp_path / "match.json").read_text())["rows"]


def test_the_command_refuses_a_bad_table_before_it_solves(cli, cache_folder, tmp_path):
    outcome = cli("match", "dudo", "1v1", "--out", tmp_path / "match.doc")
    assert outcome.status == 2 and ".csv" in outcome.err and not list(cache_folder.iterdir())
