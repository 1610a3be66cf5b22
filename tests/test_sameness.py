"""A solution serves any rules under which its round is the same game."""

import itertools

import numpy as np
import pytest

import liarsolve as ls
from liarsolve.game.hands import all_hands
from liarsolve.game.sameness import same_round
from liarsolve.solutions import cache
from liarsolve.solutions.limits import read_limits
from liarsolve.solutions.solved import profile_of
from liarsolve.solver.model.game import round_payoffs

preset = ls.Rules.preset
CHUINIU, LIARSDICE = preset("chuiniu", sides=3), preset("liarsdice", sides=3)
HOUSES = [
    {},
    {"sum_round": False},
    {"penalty": "winners", "opens": "winner", "labels": "star"},
    {"wild": None},
    {"wild": 3},
    {"trappe": True},
    {"special_cups": True},
    {"special_cups": True, "start_dice": 2},
    {"exact": "regain"},
    {"exact": "others"},
    {"fixed_face": True},
    {"min_count": 3},
    {"high_opening": True, "open_on_wild": 1, "open_with_wilds": 1},
    {"faceless": True},
    {"faceless": True, "wild_bids": False},
    {"wilds_off": "any"},
    {"order": "both"},
]


def refereed(rules, dice):
    """What may follow each bid at each seat, and who loses each call with each deal."""
    deals = list(itertools.product(*(all_hands(rules.sides, cup) for cup in dice)))
    found, waiting = {}, [ls.Round(rules, dice)]
    while waiting:
        now = waiting.pop()
        if (now.turn, now.last) not in found:
            after = [now.play(move) for move in now.legal]
            losers = [[end.showdown(deal).loser for deal in deals] for end in after if end.call]
            found[now.turn, now.last] = now.legal, losers
            waiting += [then for then in after if not then.call]
    return found


@pytest.mark.parametrize("dice", [(1, 1), (2, 1)])
def test_rounds_are_the_same_just_when_the_referee_cannot_tell_them_apart(dice):
    games = {rules: refereed(rules, dice) for rules in (CHUINIU.replace(**h) for h in HOUSES)}
    for one, other in itertools.combinations(games, 2):
        assert same_round(one, other, dice) == (games[one] == games[other]), (one, other)


@pytest.mark.parametrize(
    ("rules", "dice"), [(LIARSDICE, (2, 1)), (CHUINIU.replace(wild=None, trappe=True), (1, 1))]
)
def test_the_same_game_gets_the_same_strategies_so_a_citation_still_holds(rules, dice):
    ours, theirs = (profile_of(ls.solve(r, dice, target=0.02)) for r in (CHUINIU, rules))
    assert np.array_equal(ours.plans[0].weights, theirs.plans[0].weights)
    assert np.array_equal(ours.fallback.moves, theirs.fallback.moves)


def test_against_resume_and_the_cache_agree(cli, tmp_path):
    solved = ls.solve(CHUINIU, "2v1", target=0.01, cache=True, checkpoint=tmp_path / "a.liar")
    game = "liarsdice", "2v1", "--rule", "sides=3"
    assert cli("evaluate", *game, "honest", "--against", tmp_path / "a.liar").status == 0
    for served in (
        ls.evaluate(LIARSDICE, "2v1", "honest", against=solved).solution,
        ls.solve(LIARSDICE, "2v1", target=0.1, resume=solved),
        ls.solve(LIARSDICE, "2v1", target=0.1, cache=True),
    ):
        assert served.rules == LIARSDICE
        assert served.verify().gains == pytest.approx(solved.gains)
    assert len(cache.files(cache.ROUNDS)) == 1
    better = ls.solve(LIARSDICE, "2v1", target=solved.exploitability / 2, cache=True)
    assert cache.find(CHUINIU, (2, 1)).exploitability == better.exploitability


def test_and_they_agree_on_another_game():
    solved = ls.solve(CHUINIU, "1v1", target=0.05, cache=True)  # the sum round
    assert cache.find(LIARSDICE, (1, 1)) is None
    with pytest.raises(ls.InputError, match="another game"):
        ls.solve(LIARSDICE, "1v1", resume=solved)
    with pytest.raises(ls.InputError, match="another game"):
        ls.evaluate(LIARSDICE, "1v1", "honest", against=solved)


def test_the_stakes_of_one_match_do_not_pass_for_those_of_another():
    stakes = round_payoffs(CHUINIU, (2, 1)) / 2
    solved = cache.cached_round(CHUINIU, (2, 1), read_limits(0.05), payoffs=stakes)
    assert cache.find(LIARSDICE, (2, 1)) is None and cache.find(LIARSDICE, (2, 1), stakes)
    with pytest.raises(ls.InputError, match="another match"):
        ls.solve(LIARSDICE, "2v1", resume=solved)
