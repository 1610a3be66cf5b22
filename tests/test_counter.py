import math

import numpy as np
import pytest
from made_up import made_up_policy
from naive_solver import Table, judge

import liarsolve as ls
from liarsolve.budget import Budget
from liarsolve.evaluation.as_policy import as_policy
from liarsolve.evaluation.challenges import Challenges
from liarsolve.evaluation.counter import CounterPolicy
from liarsolve.evaluation.opponent_model import OpponentModel
from liarsolve.evaluation.tree_search import TreeSearch
from liarsolve.evaluation.versus import find_result
from liarsolve.game.ladder import ladder
from liarsolve.solver.model.game import compile_game


def meet(rules, dice, policy, seat, searching):
    """The counter against the policy, not yet worked out."""
    game, budget = compile_game(rules, dice), Budget(math.inf, math.inf)
    players = [as_policy(ladder(rules, dice), policy)] * len(dice)
    model = OpponentModel(game, list(players), budget)
    model.ask_each_bid()
    players[seat] = CounterPolicy(model, seat, 0, budget, np.random.default_rng(0))
    if searching:
        players[seat].search(budget)
    return TreeSearch(game, players, None, budget)


@pytest.mark.parametrize(
    ("preset", "house", "dice", "recall"),
    [
        ("chuiniu", {}, (2, 1), None),
        ("chuiniu", {"order": "both"}, (1, 2), None),
        ("perudo", {"exact": "regain"}, (2, 1), None),
        ("taenkeboks", {}, (2, 1), None),
        ("taenkeboks", {"min_count": 4}, (1, 2, 1), 1),
        ("perudo", {"exact": "regain"}, (1, 1, 1), 1),
    ],
)
def test_a_counter_finds_most_of_the_gain_of_a_walk_of_the_whole_tree(preset, house, dice, recall):
    rules = ls.Rules.preset(preset, sides=3, **house)
    table = Table(rules, dice)
    policy = made_up_policy(table, 4, recall)
    values, best = judge(table, policy)
    for seat in range(len(dice)):
        meeting = meet(rules, dice, policy, seat, searching=len(dice) == 2)
        dealt = find_result(
            meeting, seat, Budget(math.inf, math.inf), np.random.default_rng(0), 4000
        )
        meeting.close()
        won = meeting.bounds(seat)[0]
        assert values[seat] + 0.8 * (best - values)[seat] <= won <= best[seat] + 1e-10
        assert abs(dealt.value - won) < 4 * dealt.error < 0.1


@pytest.mark.parametrize(
    ("preset", "house", "dice"),
    [
        ("perudo", {"exact": "regain"}, (2, 1, 3, 1)),
        ("taenkeboks", {}, (1, 3, 2)),
        ("chuiniu", {}, (1, 1, 1)),
        ("dahua", {"special_cups": True, "start_dice": 3}, (3, 2, 3)),
    ],
)
def test_challenges_of_all_bids_are_those_of_each(preset, house, dice):
    game, rng = compile_game(ls.Rules.preset(preset, **house), dice), np.random.default_rng(0)
    beliefs, bids = game.priors * rng.random(game.priors.shape), len(game.counts)
    calls = rng.random((np.count_nonzero(game.priors[2]), bids, len(game.pay)))
    challenges, own = Challenges(game, 1, calls), np.count_nonzero(game.priors[1])
    each = [challenges.of(bid, beliefs, calls[:, bid].T)[:own] for bid in range(3, bids)]
    np.testing.assert_allclose(challenges.above(2, beliefs)[:, :own], each, atol=1e-6)


def test_a_policy_too_slow_to_ask_is_taken_to_call():
    rules, dice = ls.Rules.preset("chuiniu", sides=3), (2, 1)
    player = as_policy(ladder(rules, dice), "steady")
    model = OpponentModel(compile_game(rules, dice), [player] * 2, Budget(0, math.inf))
    model.ask_each_bid()
    assert model.matrix(())[0].all() and model.matrix((0,))[-1].all()
