import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import liarsolve as ls
from liarsolve.game.presets import PRESETS


@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice against masks in a dict
@pytest.mark.parametrize("dice", ["1v1", "3v1v2"])
@pytest.mark.parametrize("preset", PRESETS)
def test_it_passes_pettingzoos_own_tests(preset, dice):
    api_test(ls.environment(preset, dice, render_mode="ansi"), num_cycles=30)
    seed_test(lambda: ls.environment(preset, dice), num_cycles=10)


def test_masks_observations_and_rewards_are_the_referees():
    rules, rng = ls.Rules.preset("perudo", exact="regain"), np.random.default_rng(0)
    env = ls.environment(rules, "2v1v3")
    for seed in range(20):
        env.reset(seed=seed)
        game, hands = ls.Round(rules, "2v1v3"), [env.infos[a]["hand"] for a in env.agents]
        while not game.call:
            seen = env.last()[0]
            legal, flags = (
                np.flatnonzero(seen["action_mask"]),
                seen["observation"][6:].reshape(-1, 3),
            )
            assert tuple(env.actions[number] for number in legal) == game.legal
            assert seen["observation"][:6].tolist() == [*map(hands[game.turn].count, range(1, 7))]
            assert np.flatnonzero(flags[0]).tolist() == [game.turn]
            said = [(env.actions[bid], seat) for bid, seat in np.argwhere(flags[1:])]
            assert said == [(bid, turn % 3) for turn, bid in enumerate(game.history)]
            env.step(move := rng.choice(legal))
            game = game.play(env.actions[move])
        loser = game.showdown(hands).loser
        assert [*env.rewards.values()] == [-1 if seat == loser else 0.5 for seat in range(3)]


@pytest.mark.parametrize("action", [-1, 12, 13, 0.0, "1x2", None])
def test_an_illegal_action_changes_nothing(action):
    env = ls.environment("liarsdice", "1v1", render_mode="ansi")
    with pytest.raises(ls.IllegalMoveError):
        env.step(action)
    assert (env.agent_selection, env.render()) == ("seat_0", "No bids yet")


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "liarsolve.interop.aec", raising=False)
    with pytest.raises(ls.LiarsolveError, match=r"liarsolve\[pettingzoo\]"):
        ls.environment("chuiniu", "2v2")
