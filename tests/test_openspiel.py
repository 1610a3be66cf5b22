import pickle

import pytest

import liarsolve as ls

pyspiel = pytest.importorskip("pyspiel")
from open_spiel.python import policy as policies  # noqa: E402
from open_spiel.python.algorithms import exploitability  # noqa: E402


@pytest.mark.parametrize(
    ("sides", "dice", "order"), [(3, "1v1", "count"), (3, "1v1", "face"), (2, "2v2", "face")]
)
def test_openspiel_finds_our_exploitability_and_the_policy_comes_back_whole(sides, dice, order):
    rules = ls.Rules.preset("openspiel", sides=sides, order=order)
    solution = ls.solve(rules, dice, max_iterations=1, target=1e-9)
    policy = ls.to_openspiel(solution)
    theirs = exploitability.nash_conv(policy.game, policy, return_only_nash_conv=False)
    assert list(theirs.player_improvements) == pytest.approx(solution.gains, abs=1e-12)
    assert solution.exploitability > 0
    back = ls.from_openspiel(policy.game, policy)
    assert back.rules == rules
    assert back.values + back.gains == pytest.approx(solution.values + solution.gains, abs=1e-12)


@pytest.mark.parametrize("bidding", ["reset-face", "reset-quantity"])
def test_we_find_openspiels_exploitability_of_its_own_policies(bidding):
    game = pyspiel.load_game("liars_dice", {"dice_sides": 3, "bidding_rule": bidding})
    solver = pyspiel.CFRSolver(game)
    for _ in range(5):
        solver.evaluate_and_update_policy()
    for policy in solver.average_policy(), policies.UniformRandomPolicy(game):
        theirs = exploitability.exploitability(game, policy)
        solution = ls.from_openspiel(game, policy)
        found = ls.evaluate(solution.rules, solution.dice, ls.openspiel_policy(game, policy))
        assert found.exploitability == pytest.approx(theirs, abs=1e-12)
        assert solution.exploitability == pytest.approx(theirs, abs=1e-4)


@pytest.mark.parametrize(
    ("rules", "dice", "cause"),
    [("perudo", "1v1", "has no perudo"), ("openspiel", "2v1", "two equal cups")],
)
def test_games_that_openspiel_lacks(rules, dice, cause):
    with pytest.raises(ls.InputError, match=cause):
        ls.to_openspiel(ls.solve(rules, dice, max_iterations=1))


def test_policies_in_both_directions_can_be_pickled():
    solution = ls.solve(ls.Rules.preset("openspiel", sides=3), "1v1", max_iterations=5)
    policy = ls.to_openspiel(solution)
    expected = policy.to_tabular().action_probability_array
    copy = pickle.loads(pickle.dumps(policy))
    assert (copy.to_tabular().action_probability_array == expected).all()
    wrapped = pickle.loads(pickle.dumps(ls.openspiel_policy(policy.game, policy)))
    assert wrapped("2", "1x1") == dict(solution.strategy("2", "1x1"))


def test_what_cannot_come_back(monkeypatch):
    game = pyspiel.load_game("liars_dice")
    with pytest.raises(ls.InputError, match="not a solution"):
        ls.to_openspiel(game)
    with pytest.raises(ls.InputError, match="not OpenSpiel's liars_dice"):
        ls.from_openspiel(pyspiel.load_game("kuhn_poker"), None)
    with pytest.raises(ls.InputError, match="not an OpenSpiel policy"):
        ls.from_openspiel(game, {})
    monkeypatch.setattr("liarsolve.interop.openspiel.MAX_OPENSPIEL_DECISIONS", 100)
    with pytest.raises(ls.LimitError, match="openspiel_policy"):
        ls.from_openspiel(game, policies.UniformRandomPolicy(game))
