"""Exact values, against known ones and the solver's bounds."""

import re
from fractions import Fraction
from itertools import count

import numpy as np
import pytest

import liarsolve as ls
from liarsolve.budget import Budget
from liarsolve.exact import program, search
from liarsolve.exact.duel import Duel, Strategy, proved_guarantee

PLAIN = ls.Rules.preset("chuiniu", sum_round=False)


@pytest.mark.parametrize(
    "rules, dice, value",
    [
        # Thomas Ahle's, at https://github.com/thomasahle/snyd
        (PLAIN.replace(wild=None, sides=4), "1v1", "-1/8"),
        (PLAIN.replace(wild=None, sides=5), "1v1", "-3/25"),
        (PLAIN.replace(wild_bids=False), "1v1", "-7/327"),
        # Marc Lanctot's, at https://github.com/lanctot/iioos
        (PLAIN.replace(wild=6), "1v1", "-7/258"),
        # From a floating-point linear program over the whole tree.
        (PLAIN.replace(wild=6, order="face"), "1v1", "-1/18"),
        (ls.Rules.preset("chuiniu", sides=5), "1v1", "1/25"),
        (ls.Rules.preset("chuiniu"), "1v1", "0"),
        (PLAIN.replace(sides=3), "1v2", "-1/27"),
        (PLAIN.replace(sides=3), "2v2", "7/81"),
        (ls.Rules.preset("taenkeboks", sides=3), "1v2", "1/27"),
    ],
)
def test_known_values(rules, dice, value, monkeypatch):
    monkeypatch.setattr(search, "_QUICK", 300)  # the solver's moves lead there sooner
    assert ls.exact_value(rules, dice) == Fraction(value)


@pytest.mark.parametrize(
    "rules, dice",
    [
        (ls.Rules.preset("taenkeboks", sides=4), "1v1"),
        ("dahua", "1v1"),
        ("chuiniu", "2v1"),
        (ls.Rules.preset("perudo", sides=3, exact="bidder"), "2v1"),
        (ls.Rules.preset("palifico", sides=4, exact="bidder"), "2v1"),
    ],
)
def test_a_value_lies_within_the_solvers_bounds(rules, dice):
    low, high = ls.solve(rules, dice, target=0.002, threads=1).bounds
    assert low - 1e-9 <= ls.exact_value(rules, dice) <= high + 1e-9


def strategy(seat, reach, answers=None):
    rows = {history: np.array([*map(Fraction, row)], object) for history, row in reach.items()}
    return Strategy(seat, rows, answers or {})


def test_the_proof_takes_only_legal_strategies():
    # The actions are 1x1, 1x2, 2x1, 2x2 and the call.
    duel, start = Duel(PLAIN.replace(sides=2, wild=None), (1, 1)), {(): (1, 1)}
    assert proved_guarantee(duel, strategy(1, start)) == -1  # always calls, so is told the truth
    assert proved_guarantee(duel, strategy(0, start | {(3,): (1, 1)})) == Fraction(-1, 2)
    for illegal in (
        strategy(0, start),
        strategy(0, {(): (2, 2), (3,): (2, 2)}),
        strategy(0, start | {(3,): (1, "1/2")}),
        strategy(0, start | {(2,): (2, 1), (3,): (-1, 0)}),
        strategy(1, start | {(2, 1): (1, 1)}),
        strategy(1, start | {(0, 1): (1, 1)}, {(2,): (0,)}),
    ):
        assert proved_guarantee(duel, illegal) is None


def test_nearly_right_strategies_prove_nothing(monkeypatch):
    def blunt(matrix, limits, point, budget):
        return [Fraction(part).limit_denominator(1) for part in point]

    monkeypatch.setattr(program, "exact_vertex", blunt)
    monkeypatch.setattr(search, "_SEEDS", ())
    with pytest.raises(ls.LimitError, match="no proof"):
        ls.exact_value(PLAIN.replace(sides=3), "1v2")  # no pure strategy will do


@pytest.mark.parametrize("ticks", [1, 300, 3000])
def test_no_program_is_started_without_time_to_presolve(ticks, monkeypatch):
    """HiGHS ignores a limit that has already passed, and would run for hours."""
    clock, solve = count(), program.linprog

    def watched(*args, options, **more):
        assert next(clock) <= ticks + 2 and options["time_limit"] >= 0.5
        return solve(*args, options=options, **more)

    monkeypatch.setattr(Budget, "now", staticmethod(lambda: next(clock)))
    monkeypatch.setattr(program, "linprog", watched)
    with pytest.raises(ls.LimitError, match=rf"no proof for taenkeboks 1v2 in {ticks} s.*raise"):
        ls.exact_value("taenkeboks", "1v2", max_seconds=ticks)
    assert next(clock) < ticks + 10


def test_a_program_too_large_ends_the_search_with_true_bounds(monkeypatch):
    monkeypatch.setattr(program, "MAX_TERMS", 500)
    with pytest.raises(ls.LimitError, match=r"certified bounds\.$") as refusal:
        ls.exact_value(PLAIN, "1v1")
    low, high = map(float, re.search(r"about (\S+) to (\S+)\.", str(refusal.value)).groups())
    assert -1 < low < -7 / 327 < high < 1


@pytest.mark.parametrize(
    "args, cause",
    [
        (["chuiniu", "2v2"], "too large"),
        (["chuiniu", "90v90"], "too large"),
        (["chuiniu", "1v40", "--rule", "sides=2"], "too large"),
        (["chuiniu", "1v1v1"], "for two"),
        (["taenkeboks", "1v1", "--max-seconds", "1e-6"], "no proof"),
        (["taenkeboks", "1v1", "--max-seconds", "nan"], "max_seconds"),
    ],
)
def test_refusals(cli, args, cause):
    result = cli("exact", *args)
    assert result.status == 2 and cause in result.err


def test_the_command(cli):
    assert cli("exact", "chuiniu", "2v1", "--rule", "sides=3", "--json").json["fraction"] == "1/3"
