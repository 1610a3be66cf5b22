from contextlib import nullcontext

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import made_up_policy
from naive_solver import Table, assert_certified, closed_early, small_tables

import liarsolve as ls
from liarsolve.game.presets import PRESETS

SMALL = ls.Rules.preset("chuiniu", sides=3)


def played(solution, hand, history=()):
    return {str(action): p for action, p in solution.strategy(hand, history).items() if p}


@settings(max_examples=60)
@given(small_tables(most_bids=9), st.randoms(use_true_random=False), st.booleans())
def test_locked_play_is_kept_and_certified(table, rng, closed):
    table = Table(table.rules, table.dice)
    policy, locked = made_up_policy(table, rng.randrange(99)), set()
    for _ in range(rng.randint(1, 3)):
        history = ()
        for depth in range(rng.randint(0, 3)):
            legal = table.legal(depth % table.seats, history[-1] if history else None)
            if bids := [bid for bid in legal if isinstance(bid, ls.Bid)]:
                history += (rng.choice(bids[:4]),)
            else:
                break
        locked.add(history)
    lock = dict.fromkeys(locked, policy)
    with closed_early() if closed else nullcontext():
        solution = ls.solve(table.rules, table.dice, lock=lock, max_iterations=60, threads=1)
    for history in locked:
        for hand in table.hands[len(history) % table.seats]:
            assert dict(solution.strategy(hand, history)) == policy(hand, history)
    assert_certified(solution, table, locked)


@pytest.mark.parametrize("preset", PRESETS)
def test_an_honest_opening_is_solved_around_and_never_helps(preset):
    rules = ls.Rules.preset(preset, sides=3)
    solution = ls.solve(rules, "2v1", lock={"opening": "honest"}, target=0.01, threads=1)
    assert solution.converged and solution.locked
    assert solution.bounds[0] <= ls.solve(rules, "2v1", target=0.02, threads=1).bounds[1] + 1e-9
    honest = ls.baseline("honest", rules, "2v1")
    assert list(played(solution, "2 2")) == [str(action) for action in honest("2 2")]
    # The search knows nothing of locks, so only the opener can gain more than is certified.
    free = ls.evaluate(rules, "2v1", lambda *turn: solution.strategy(*turn), against=solution)
    assert free.gains[1] == pytest.approx(solution.gains[1], abs=1e-10)
    assert ls.evaluate(rules, "2v1", solution, against=solution).gains == pytest.approx(free.gains)


def test_a_reply_that_always_calls_changes_the_opening_before_it():
    # Whoever holds a 1 or a 2 then opens 1x2 and is sure to win.
    solution = ls.solve(SMALL.replace(sum_round=False), "1v1", lock={"1x2": "call"}, target=0.002)
    assert played(solution, "2")["1x2"] > 0.95 and played(solution, "3", "1x2") == {"call": 1}


def test_play_by_hand():
    lock = {"": {"3 3": {"2x3": 0.75, "1x1": 0.25}, (1, 1): "2x1", "Others": "honest"}}
    solution = ls.solve(SMALL, "2v1", lock=lock, max_iterations=20)
    assert played(solution, "3 3") == {"1x1": 0.25, "2x3": 0.75}
    assert (played(solution, "1 1"), played(solution, "2 2")) == ({"2x1": 1}, {"2x2": 1})


def test_a_table_locks_its_histories_and_may_omit_hands_that_never_come(tmp_path):
    rows = ",1,1x2,1", ",2,1x2,1", ",3,1x3,1", '"1x3, 2x1",3,2x3,1'
    (path := tmp_path / "lock.csv").write_text(
        "\n".join(["history,hand,action,probability", *rows])
    )
    solution = ls.solve(SMALL, "1v2", lock=path, max_iterations=20)
    assert played(solution, "3", "1x3, 2x1") == {"2x3": 1}


def test_locks_survive_a_file_and_a_resume(tmp_path):
    lock, path = {"opening": "honest", "2x2": {"call": 1 / 3, "2x3": 2 / 3}}, tmp_path / "a.liar"
    first = ls.solve(SMALL, "2v1", lock=lock, max_iterations=20, target=1e-9, checkpoint=path)
    for earlier, again in (path, lock), (first, lock), (path, None):
        resumed = ls.solve(SMALL, "2v1", resume=earlier, lock=again, max_iterations=20, target=1e-9)
        assert played(resumed, "1", "2x2") == played(first, "1", "2x2")
    np.testing.assert_allclose(ls.load(path).verify().gains, first.gains)
    with pytest.raises(ls.InputError, match="other locks"):
        ls.solve(SMALL, "2v1", resume=path, lock={"opening": "1x1"})


@pytest.mark.parametrize(
    ("lock", "cause"),
    [
        ({"opening": "call"}, "must bid"),
        ({"opening": "honnest"}, "Did you mean honest"),
        ({"2x2": "1x3"}, "hand 1 after 2x2 .* cannot follow"),
        ({"2x2, 1x3": "call"}, "cannot follow"),
        ({"2x2": {"call": 0.5}}, "sum to 0.5"),
        ({"2x2": {"1": "call"}}, "leaves out hand 2 after 2x2"),
        ({"2x2": {"1": "call", 1: "call"}}, "names a hand twice"),
        ({"": "1x1", "opening": "1x2"}, "locked twice"),
        (5, "lock must be"),
    ],
)
def test_bad_locks(lock, cause):
    with pytest.raises(ls.InputError, match=cause):
        ls.solve(SMALL, "2v1", lock=lock)


def test_the_command(cli, tmp_path):
    locks = "--lock", "opening=honest", "--lock", "2x2, 2x3=call"
    done = cli("solve", "chuiniu", "2v1", "--rule", "sides=3", *locks, "--out", tmp_path / "a.liar")
    assert done.status == 0 and "locked" in done.out
    assert played(ls.load(tmp_path / "a.liar"), "1 1", "2x2, 2x3") == {"call": 1}
