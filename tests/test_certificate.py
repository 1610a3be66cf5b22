"""The certificate against a best response that walks every history and sees only `strategy`."""

import contextlib
import dataclasses
from fractions import Fraction
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from naive_solver import Table, assert_certified, closed_early, linear_program, small_tables

import liarsolve as ls
from liarsolve.game.ladder import ladder
from liarsolve.solutions.limits import read_limits
from liarsolve.solutions.run import solve_round
from liarsolve.solutions.solved import profile_of
from liarsolve.solutions.storage.validation import stored_plan
from liarsolve.solver.certify.certificate import certify
from liarsolve.solver.model.dominated import UNCHECKED, Dominated
from liarsolve.solver.model.game import compile_game

rules = ls.Rules.preset
PROBABILITY_ONE = 2**15
ROUNDING = 1e-12


def snyd(sides, wild):
    return rules("chuiniu", sum_round=False, sides=sides, wild=wild, wild_bids=wild is None)


def solve(table, iterations, target=1e-4, **more):
    limits = read_limits(target, max_iterations=iterations, threads=1)
    return solve_round(table.rules, table.dice, limits, payoffs=table.payoffs, **more)


@contextlib.contextmanager
def as_if_large():
    """Give even a tiny round floors, passes and growing trees."""
    with mock.patch("liarsolve.solver.train.floors.SMALL_BIDS", 0):
        yield


# From a linear program over the whole tree, computed apart from this package.
EXACT_VALUES = [
    (rules("chuiniu"), "1v1", "0"),
    (rules("chuiniu", sides=5), "1v1", "1/25"),
    (rules("chuiniu", sum_round=False), "1v1", "-7/327"),
    (rules("chuiniu", sum_round=False, wild=None), "1v1", "-1/9"),
    (rules("openspiel"), "1v1", "-7/258"),
    (rules("openspiel", order="face"), "1v1", "-1/18"),
    (rules("perudo"), "1v1", "-1/18"),
    (rules("chuiniu", sides=3), "2v1", "1/3"),
    (rules("chuiniu", sides=3), "1v2", "-1/27"),
    (rules("chuiniu", sides=3), "2v2", "7/81"),
    (rules("taenkeboks", sides=3), "1v1", "1/9"),
    (rules("taenkeboks", sides=3), "2v1", "1/9"),
    (rules("taenkeboks", sides=3), "1v2", "1/27"),
    (rules("taenkeboks", sides=4), "1v1", "0"),
]
# Marc Lanctot, https://github.com/lanctot/iioos: with one die each, a match is one round.
EXACT_VALUES += [(rules("bluff"), "1v1", "-7/258")]
# Thomas Ahle, https://github.com/thomasahle/snyd: one die each, on two to six sides.
for wild, values in (None, "0 -1/9 -1/8 -3/25 -1/9"), (1, "1 1/3 0 0 -7/327"):
    EXACT_VALUES += [(snyd(n, wild), "1v1", value) for n, value in enumerate(values.split(), 2)]

# What an earlier, separate solver in C++ had bounded.
INTERVALS = [
    ("taenkeboks", "1v1", -0.22231, -0.22212),
    ("chuiniu", "2v1", 0.25907, 0.25927),
    ("chuiniu", "2v2", 0.01038, 0.01213),
]


@pytest.mark.parametrize(("game", "dice", "value"), EXACT_VALUES, ids=repr)
def test_bounds_hold_the_known_value(game, dice, value):
    solution = ls.solve(game, dice, target=0.001)
    low, high = solution.bounds
    assert low - ROUNDING <= Fraction(value) <= high + ROUNDING
    assert solution.converged and high - low <= 0.002 + ROUNDING


@pytest.mark.parametrize(("game", "dice", "least", "most"), INTERVALS)
def test_bounds_overlap_the_known_interval(game, dice, least, most):
    low, high = ls.solve(game, dice, target=0.002).bounds
    assert low <= most and least <= high and high - low <= 0.004 + ROUNDING


def test_the_linear_program_finds_known_values():
    assert linear_program(Table(snyd(4, None), (1, 1))) == pytest.approx(-1 / 8)
    assert linear_program(Table(rules("chuiniu", sides=3), (1, 2))) == pytest.approx(-1 / 27)


@settings(max_examples=25)
@given(small_tables(seats=[2], most_bids=7), st.sampled_from([3, 300]))
def test_bounds_hold_the_linear_programs_value(table, iterations):
    low, high = solve(table, iterations).bounds
    assert low - 1e-7 <= linear_program(table) <= high + 1e-7


@settings(max_examples=60)
@given(small_tables(), st.sampled_from([25, 1, 7, 60, 150]), st.booleans())
def test_any_solve_is_certified_and_survives_its_file(tmp_path_factory, table, iterations, large):
    with as_if_large() if large else contextlib.nullcontext():
        solution, path = solve(table, iterations), tmp_path_factory.getbasetemp() / "any.liar"
    solution.save(path)
    loaded = ls.load(path)
    assert (loaded.to_dict(), loaded.checksum) == (solution.to_dict(), solution.checksum)
    assert_certified(loaded, table)
    assert loaded.verify().gains == pytest.approx(solution.gains, abs=ROUNDING)


@settings(max_examples=40)
@given(small_tables(seats=[2], most_bids=7), st.sampled_from([30, 600]))
def test_a_closed_game_is_certified_and_converges(table, iterations):
    with closed_early():
        solution = solve(table, iterations)
    assert_certified(solution, table)
    assert iterations < 600 or solution.exploitability < 0.02


@pytest.mark.parametrize(
    ("game", "dice", "iterations"),
    [
        (rules("chuiniu"), "2v1", 60),
        (rules("taenkeboks"), "1v2", 40),
        (rules("taenkeboks"), "1v1v1", 40),
        (rules("taenkeboks", sides=3), "2v1v2v1", 40),
        (rules("taenkeboks", sides=3), "1v1v1v1v1v1", 30),
        (rules("chuiniu", sides=3), "1v1v1v1v1", 40),
        (rules("dahua", sides=4), "2v2", 60),
        (rules("palifico", sides=4), "1v2v2", 40),
        (rules("perudo", sides=4, exact=True), "2v1v1", 40),
    ],
    ids=repr,
)
def test_presets_are_certified(game, dice, iterations):
    assert_certified(ls.solve(game, dice, target=1e-4, max_iterations=iterations))


@pytest.mark.parametrize("dice", [(2, 2), (2, 1, 1)])
@pytest.mark.parametrize("reward", [-2, -1, 0])
def test_no_higher_count_is_skipped_where_overbidding_pays(dice, reward):
    seats, margins = np.arange(len(dice)), np.arange(-2, 3)
    payoffs = np.zeros((1, len(dice), len(dice), len(margins)))
    payoffs[0, seats, seats] = margins == reward
    payoffs[0, seats, seats - 1] -= margins == reward
    table = Table(rules("chuiniu", sides=3, wild_bids=False), dice, payoffs)
    with as_if_large():  # so that bids are missing from the tree
        assert_certified(solve(table, 1), table)


def random_plan(table, rng):
    """The columns of a plan that no solver would make: any tree, any policies, any answers."""
    rungs = ladder(table.rules, table.dice)
    width, bids = max(map(len, table.hands)), len(rungs.bids)
    parents, actions, weights, depths, children = [-1], [None], [np.zeros(width)], [0], []
    for node, last in enumerate(actions):  # which grows as we go
        seat = depths[node] % table.seats
        children.append({})
        if last in table.calls or (node and (rng.random() < 0.2 or len(actions) > 30)):
            continue
        legal = table.legal(seat, last)
        chosen = rng.permutation(len(legal))[: rng.integers(1, 5)]
        chances = rng.dirichlet([0.3] * len(chosen), width)
        for choice, row in zip(chosen, rng.multinomial(PROBABILITY_ONE, chances).T, strict=True):
            children[node][legal[choice]] = len(actions)
            parents.append(node)
            actions.append(legal[choice])
            weights.append(row)
            depths.append(depths[node] + 1)
    answers = np.full((len(actions), bids), -1)
    for node, bid in np.ndindex(answers.shape):
        replies = set(table.legal((depths[node] + 1) % table.seats, rungs.bids[bid]))
        likes = [
            rungs.index[like]
            for like, child in children[node].items()
            if children[child] and replies.issuperset(children[child])
        ]
        answers[node, bid] = rng.choice([-1, *likes])
    numbers = [rungs.index.get(action, -1) for action in actions]
    return np.array(parents), np.array(numbers), np.zeros(len(actions)), np.array(weights), answers


def random_dominated(game, rng):
    """Bars that follow from no payoff, since the certificate must not trust them to."""
    (seats, width), legal = game.priors.shape, game.legal[:, :-1]
    barred = rng.random((seats, legal.shape[1], 3, width)) < rng.choice([0, 0.05, 0.3])
    instead = (rng.random((*legal.shape, width)) * legal[..., None]).argmax(axis=2)
    return Dominated.of(barred.astype(np.uint8), instead.astype(np.int16))


@settings(max_examples=80)
@given(small_tables(), st.integers(0, 999), st.sampled_from(["none", "true", "any"]))
def test_any_plan_is_certified(table, seed, bars):
    rng, solution = np.random.default_rng(seed), solve(table, 1)
    game = compile_game(table.rules, table.dice, table.payoffs)
    dominated = {
        "none": UNCHECKED,
        "true": profile_of(solution).plans[0].dominated,
        "any": random_dominated(game, rng),
    }[bars]
    snapshots = [
        dataclasses.replace(
            snapshot, plan=stored_plan(game, *random_plan(table, rng))._replace(dominated=dominated)
        )
        for snapshot in solution._snapshots
    ]
    plans = [snapshots[seat % len(snapshots)].plan for seat in range(table.seats)]
    solution = dataclasses.replace(
        solution, _snapshots=tuple(snapshots), _certificate=certify(game, plans)
    )
    assert_certified(solution, table)


@pytest.mark.parametrize(
    ("column", "change", "fault"),
    [
        ("weights", lambda rows: rows - (rows == PROBABILITY_ONE), "do not sum to 1"),
        ("weights", lambda rows: rows[:-1], "wrong shape"),
        ("answers", lambda rows: rows * 0 + 99, "answer is unknown"),
        ("tree", lambda tree: tree._replace(sibling=tree.sibling * 0 - 1), "wrongly linked"),
    ],
)
def test_the_certificate_refuses_what_is_no_strategy(column, change, fault):
    profile = profile_of(ls.solve(rules("chuiniu", sides=3), "2v1", max_iterations=30))
    good = profile.plans[1]
    bad = good._replace(**{column: change(getattr(good, column))})
    with pytest.raises(ValueError, match=fault):
        certify(profile.game, [profile.plans[0], bad])


@settings(max_examples=25)
@given(small_tables(), st.integers(0, 999))
def test_a_lock_binds_the_best_response_and_nothing_else_does(table, seed):
    rng, rungs = np.random.default_rng(seed), ladder(table.rules, table.dice)
    history = ()
    for _ in range(rng.integers(3)):
        legal = table.legal(len(history) % table.seats, history[-1] if history else None)
        history += tuple(
            [bid for bid in legal if bid not in table.calls][: rng.integers(1, 4)][-1:]
        )
    seat = len(history) % table.seats
    legal = [rungs.index[a] for a in table.legal(seat, history[-1] if history else None)]
    policy = np.zeros((len(rungs.actions), len(table.hands[seat])))
    policy[legal] = rng.dirichlet([0.3] * len(legal), policy.shape[1]).T

    solution = solve(table, 40, locks={tuple(rungs.index[bid] for bid in history): policy})
    assert_certified(solution, table, locked={history})
    for hand, column in zip(table.hands[seat], policy.T, strict=True):
        played = solution.strategy(hand, history)
        assert [played.get(action, 0) for action in rungs.actions] == pytest.approx(
            column, abs=1e-4
        )


@settings(max_examples=15)
@given(small_tables())
def test_the_openings_values_add_up_to_the_certificate(table):
    solution = solve(table, 20)
    spot = profile_of(solution).spot()
    earned = sum(row * spot.value(bid) for bid, row in spot.policy.items())
    assert table.priors[0] @ earned == pytest.approx(solution.value, abs=ROUNDING)
    for bid in spot.legal:
        true = table.counts(bid.face, bid.zhai) >= bid.count
        assert spot.odds(bid) == pytest.approx(table.by_hand(0, true, table.priors), abs=ROUNDING)
