"""Every kind of player comes through one door, and plays the same wherever it is taken."""

import io
import pickle
import random
import re
import sys
import threading
from dataclasses import replace
from functools import cache
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from test_advice import rolls, solved, unmended
from test_sound_advice import best_reply

import liarsolve as ls
from liarsolve import progress_bar
from liarsolve.advice.sparring import Sparring
from liarsolve.cli.advise import split_policies
from liarsolve.evaluation.as_policy import as_policy
from liarsolve.game.hands import all_hands
from liarsolve.game.ladder import ladder
from liarsolve.policies import baselines
from liarsolve.policies.drawing import pick
from liarsolve.policies.policy import surely
from liarsolve.solutions.limits import read_limits
from liarsolve.solutions.policy import PlanPolicy, SolutionPolicy
from liarsolve.solutions.solved import profile_of
from liarsolve.solver.model.dominated import UNCHECKED

RULES, DICE = ls.Rules.preset("chuiniu", sides=3, sum_round=False), (1, 1)
HOUSE = "--rule", "sides=3,sum_round=false"
KINDS = "baseline", "function", "table", "model", "card", "solution"

BOTS = """
import pickle

card = pickle.loads({card!r})

def blunt(hand, history):
    return "call" if history else {{f"1x{{hand[-1]}}": 0.75, "2x3": 0.25}}
"""
LOG = """round,dice,player,move,hand
1,1v1,"Jensen, Bo",1x2,2
1,,Anna,1x3,3
1,,"Jensen, Bo",call,
"""


@pytest.fixture(scope="module")
def solution():
    return solved("chuiniu", DICE, sides=3, sum_round=False)


@pytest.fixture(scope="module")
def players(solution, tmp_path_factory):
    """By kind: what the library is `given`, what is `typed` to a command, and how it `plays`."""
    folder = tmp_path_factory.mktemp("players")
    liar, bots, log, table = (folder / name for name in ("s.liar", "b.py", "log.csv", "t.csv"))
    solution.save(liar)
    log.write_text(LOG)
    table.write_text("history,hand,action,probability\n[],3,2x3,1\n1x1,2,2x2,1\n")

    def blunt(hand, history):
        return {ls.CALL: 1} if history else {ls.Bid(1, hand[-1]): 0.75, ls.Bid(2, 3): 0.25}

    def by_table(hand, history):
        rows = {((), (3,)): ls.Bid(2, 3), ((ls.Bid(1, 1),), (2,)): ls.Bid(2, 2)}
        return {rows.get((history, hand), ls.CALL if history else ls.Bid(1, 1)): 1}

    model, card = ls.fit(RULES, log)["Jensen, Bo"], ls.card(solution, cells=4)
    bots.write_text(BOTS.format(card=pickle.dumps(card)))
    kinds = [
        ("bluffer", "bluffer", ls.baseline("bluffer", RULES, DICE)),
        (blunt, f"{bots}:blunt", blunt),
        (table, table, by_table),
        (model, f"{log}:Jensen, Bo", model.at(DICE)),
        (card, f"{bots}:card", card),
        (solution, liar, solution.strategy),
    ]
    return {
        kind: SimpleNamespace(given=given, typed=typed, plays=cache(plays))
        for kind, (given, typed, plays) in zip(KINDS, kinds, strict=True)
    }


def replies(plays, hand, me):
    """What a best reply earns with this hand, from the start of the round."""
    cups = [[hand] if seat == me else rolls(RULES, 1) for seat in range(2)]
    chances = dict.fromkeys(product(*cups), 1 / 3)
    return best_reply([plays] * 2, ls.Round(RULES, DICE), me, chances)


def earned(ours, theirs, me):
    def value(now, hands):
        if now.call:
            return -1 if now.showdown(hands).loser == me else 1
        mix = (ours if now.turn == me else theirs)(hands[now.turn], now.history)
        return sum(p * value(now.play(action), hands) for action, p in mix.items() if p)

    start = ls.Round(RULES, DICE)
    return np.mean([value(start, hands) for hands in product(rolls(RULES, 1), repeat=2)])


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_player_works_everywhere(kind, players, solution, cli, monkeypatch):
    player, ample = players[kind], ("--max-seconds", 600)
    plays, hands = player.plays, list(rolls(RULES, 1))
    best = np.mean([replies(plays, hand, me) for hand in hands for me in (0, 1)])
    assert ls.evaluate(RULES, DICE, player.given).exploitability == pytest.approx(best)
    typed = cli("evaluate", "chuiniu", "1v1", player.typed, *HOUSE, "--json").json
    assert typed["exploitability"] == pytest.approx(best)

    monkeypatch.setattr("liarsolve.solver.train.counter.ROUNDS", 20)
    counter = ls.exploit(RULES, DICE, player.given, risk=0.1)
    really = np.mean([earned(counter.strategy, plays, me) for me in (0, 1)])
    assert counter.earnings == pytest.approx(really, abs=2e-3) and counter.exploitability <= 0.1
    typed = cli("exploit", "chuiniu", "1v1", player.typed, "--risk", 0.1, *HOUSE, "--json").json
    assert typed["counters"][0]["earnings"] == pytest.approx(counter.earnings)

    advice = ls.advise(RULES, DICE, "2", against=player.given, max_seconds=600)
    assert advice.best.value == pytest.approx(replies(plays, (2,), 0), abs=0.005)
    ask = "advise", "chuiniu", "1v1", "--hand", 2, "--against", player.typed, *HOUSE, *ample
    assert cli(*ask, "--json").json == advice.to_dict()

    start = ls.Round(RULES, DICE, opener=1)
    table = Sparring(start, 0, read_limits(0.1), [player.given])
    table.deal()
    made = []
    for _ in range(400):
        table.round = start
        made.append(table.reply())
    for action, chance in plays(table.hands[1], ()).items():
        assert made.count(action) / 400 == pytest.approx(chance, abs=0.08)
    monkeypatch.setattr("sys.stdin", io.StringIO("call\n1x2\n" * 3))
    out = cli("play", "chuiniu", "1v1", "--against", player.typed, "--seed", 0, *HOUSE).out
    rival, opening = re.search(r"(.+) bids .* \((.+)\)", out).groups()
    hand = re.search(rf"  {rival}: (\d)", out)[1]
    assert opening in {str(a) for a, chance in plays((int(hand),), ()).items() if chance}
    assert "The solver plays" not in out and re.search("You (win|lose) the match", out)


@pytest.mark.parametrize("kind", sorted(set(KINDS) - {"function"}))
def test_every_kind_of_player_that_we_make_can_be_pickled_after_use(kind, players):
    used, this_round = players[kind].given, ladder(RULES, DICE)
    opening = as_policy(this_round, used).matrix(())
    assert (as_policy(this_round, pickle.loads(pickle.dumps(used))).matrix(()) == opening).all()


def test_a_policy_serves_the_same_game_under_other_rules_and_no_other():
    policy, same = ls.baseline("bold", RULES, DICE), ls.Rules.preset("liarsdice", sides=3)
    assert as_policy(ladder(same, DICE), policy) is policy
    for other in ladder(same, (2, 1)), ladder(same.replace(wild=None), DICE):
        with pytest.raises(ls.InputError, match="is another game"):
            as_policy(other, policy)


def test_a_python_file_may_print_and_import_from_beside_itself(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", sys.path.copy())
    (tmp_path / "openings_of_mine.py").write_text("LOW = '1x1'")
    (tmp_path / "bot.py").write_text(
        "from openings_of_mine import LOW\nprint('Hello')\n"
        "def bot(hand, bids): return 'call' if bids else LOW"
    )
    command = "evaluate", "chuiniu", "1v1", *HOUSE, "--json"
    assert cli(*command, tmp_path / "bot.py:bot").json["stop_reason"] == "exact"
    for typed, cause in ("bot.py", "Name the policy"), ("bot.py:bott", "Did you mean bot"):
        assert cause in cli(*command, tmp_path / typed).err


@pytest.mark.parametrize(
    ("typed", "policies"),
    [
        (["timid, bold", "-"], ["timid", "bold", "-"]),
        (["timid bold"], ["timid", "bold"]),
        (["my table.csv,my games.csv:Bo"], ["my table.csv", "my games.csv:Bo"]),
        (["games.csv:Jensen, Bo,Solver,b.py:f"], ["games.csv:Jensen, Bo", "Solver", "b.py:f"]),
    ],
)
def test_a_command_lists_policies_with_commas(typed, policies):
    assert split_policies(typed) == policies


@pytest.mark.parametrize(
    ("command", "title"),
    [
        (["evaluate", "chuiniu", "1v1"], "Evaluating"),
        (["exploit", "chuiniu", "1v1", "--risk", 2], "Exploiting"),
        (["advise", "chuiniu", "1v1", "--hand", 2, "--against"], "Advising"),
        (["play", "chuiniu", "1v1", "--against"], "Playing"),
    ],
)
def test_a_command_shows_progress_while_a_policy_keeps_it_waiting(
    command, title, cli, tmp_path, monkeypatch
):
    shown = threading.Event()
    monkeypatch.setattr(progress_bar, "_FIRST_LINE_SECONDS", 0)
    monkeypatch.setattr(progress_bar, "_TICK_SECONDS", 0.01)
    monkeypatch.setattr(progress_bar.Bar, "say", lambda _, line: title in line and shown.set())
    monkeypatch.setattr("runpy.run_path", lambda _: {"bot": "timid"} if shown.wait(30) else {})
    monkeypatch.setattr("sys.stdin", io.StringIO())
    (tmp_path / "slow.py").touch()
    assert cli(*command, tmp_path / "slow.py:bot", *HOUSE).status == 0


def test_one_line_adds_a_baseline(cli, monkeypatch):
    class Doubter:
        def chances(self, view, last):
            return surely(view.ladder, np.full(3, 0 if last < 0 else len(view.ladder.bids)))

    monkeypatch.setitem(baselines.BASELINES, "doubter", Doubter())
    doubter = lambda hand, history: "call" if history else "1x1"  # noqa: E731
    found = cli("evaluate", "chuiniu", "1v1", "doubter", "--default", "doubter", *HOUSE, "--json")
    assert found.json["gains"] == pytest.approx(ls.evaluate(RULES, DICE, doubter).gains)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert (
        "Doubter bids"
        in cli("play", "chuiniu", "1v1", "--against", "doubter", *HOUSE, "--seed", 0).out
    )


def random_lines(solution, count):
    """Legal histories in which any seat may keep to the solution, or bid at random."""
    rng = random.Random(0)
    for _ in range(count):
        now = ls.Round(solution.rules, solution.dice)
        hands, strays = now.roll(rng), [rng.random() < 0.6 for _ in now.dice]
        while not now.call:
            yield now
            if strays[now.turn]:
                now = now.play(rng.choice(now.legal[: rng.choice([2, 6, None])]))
            else:
                now = now.play(solution.sample(hands[now.turn], now.history, rng))


def as_matrix(solution, now):
    hands = all_hands(now.rules.sides, now.dice[now.turn])
    mixes = [solution.strategy(hand, now.history) for hand in hands]
    return np.array([[mix.get(action, 0) for mix in mixes] for action in solution.actions])


ROUNDS = [
    ("chuiniu", (2, 2), {"sides": 4}),
    ("perudo", (1, 2), {"sides": 3, "exact": "regain"}),
    ("taenkeboks", (1, 2, 1), {"sides": 3}),
]


@pytest.mark.parametrize(("name", "dice", "house"), ROUNDS)
def test_a_solution_as_a_policy_mixes_and_draws_as_its_strategy_does(name, dice, house):
    solution, rng = unmended(name, dice, **house), np.random.default_rng(0)
    policy = SolutionPolicy(profile_of(solution))
    for now in random_lines(solution, 15):
        expected, line = as_matrix(solution, now), [policy.ladder.index[b] for b in now.history]
        assert policy.matrix(tuple(line)) == pytest.approx(expected, abs=1e-12)
        for rounds in 5, 200:  # a common history is drawn from a table, and a rare one is not
            hands, luck = rng.integers(expected.shape[1], size=rounds), rng.random(rounds)
            drawn = policy.draw(hands, np.tile(np.int16(line), (rounds, 1)), luck)
            assert (drawn == pick(expected.T[hands], luck)).all()


@pytest.mark.parametrize(("name", "dice", "house"), ROUNDS[:2])
def test_a_plan_as_a_policy_plays_as_the_strategy_with_every_hand_that_can_come(name, dice, house):
    solution = unmended(name, dice, **house)
    profile, redirected = profile_of(solution), 0
    for now in random_lines(solution, 60):
        line = tuple(profile.ladder.index[bid] for bid in now.history)
        found = PlanPolicy(profile, now.turn).matrix(line)
        comes = profile.spot(now.history).reach[now.turn, : found.shape[1]] > 0
        assert found[:, comes] == pytest.approx(as_matrix(solution, now)[:, comes], abs=1e-12)
        plans = tuple(plan._replace(dominated=UNCHECKED) for plan in profile.plans)
        bare = PlanPolicy(replace(profile, plans=plans), now.turn).matrix(line)
        redirected += (bare != found)[:, comes].any()
    assert redirected


def test_a_lock_on_a_dominated_move_is_measured_as_it_is_played():
    locked = ls.solve(RULES, (2, 1), lock={"1x2": "call"}, target=0.01)
    plain = ls.evaluate(
        RULES, (2, 1), lambda hand, bids: locked.strategy(hand, bids), against=locked
    )
    assert ls.evaluate(RULES, (2, 1), locked, against=locked).gains == pytest.approx(plain.gains)
