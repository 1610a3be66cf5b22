"""The cheat sheet: legal everywhere, true to its page, and better for being tuned."""

import random
from collections import Counter
from functools import cache

import numpy as np
import pytest

import liarsolve as ls
from liarsolve.cards.sheet import critic
from liarsolve.cards.sheet.draft import cheat_sheet
from liarsolve.game.hands import all_hands, true_count, ways
from liarsolve.game.ladder import ladder

ROUNDS = [
    ("taenkeboks", "2v1"),
    ("taenkeboks", "1v2v1"),
    ("chuiniu", "1v1"),
    ("palifico", "2v1"),
    (ls.Rules.preset("dahua", high_opening=False, sides=4), "1v2"),
    (ls.Rules.preset("perudo", exact="regain", sides=4), "2v2"),
    (ls.Rules.preset("chuiniu", order="face", sides=3), "2v2"),
    (ls.Rules.preset("bluff", order="both", wild_rank="natural", sides=3), "2v2"),
]


@pytest.fixture
def briefly_tuned(monkeypatch):
    monkeypatch.setattr("liarsolve.cards.sheet.tuning.STEPS", 8)


@cache
def solved(rules, dice):
    return ls.solve(rules, dice, target=0.02, max_iterations=300, threads=1)


def turns(solution, rounds=60):
    """Positions and hands from rounds of random bids."""
    rng = random.Random(1)
    for _ in range(rounds):
        now = ls.Round(solution.rules, solution.dice)
        while True:
            yield now, now.roll(rng)[now.turn]
            if not (bids := [action for action in now.legal if isinstance(action, ls.Bid)]):
                break
            now = now.play(rng.choice(bids[: rng.choice((3, 10))]))


def by_the_page(solution, now, hand):
    """Follow the printed instructions, with nothing but the page's rows."""
    rules, page = solution.rules, page_for(solution, now.turn)

    def held(face, zhai=False):
        return true_count(rules, [hand], ls.Bid(1, face, zhai))

    if last := now.last:
        same = {r.faced for r in page if r.faced}
        same = [b for b in same if (b.face, b.zhai) == (last.face, last.zhai)]
        if not (rows := [bid for bid in same if bid.count >= last.count]):
            return {"call": 6}
        place, count = (min(rows, key=lambda b: b.count), None), held(last.face, last.zhai)
    elif now.legal[0].face == ls.SUM:
        place, count = (None, None), hand[0]
    else:
        count, face = max((held(face), face) for face in rules.faces if face != rules.wild)
        place = None, face
    column = count if (last or now.legal[0]).face == ls.SUM else min(count, 5)
    said = Counter()
    for move in (r.move for r in page if (r.faced, r.best_face, r.held) == (*place, column)):
        if move.startswith("switch"):
            raises = ladder(rules, solution.dice).legal(now.turn, place[0])
            bids = [b for b in raises if isinstance(b, ls.Bid) and b.zhai == last.zhai]
            more = next((b for b in bids if b.face == last.face), None)
            bids = [b for b in bids if b.face not in (last.face, ls.ENS, rules.wild)]
            if " up" in move:
                bids = [b for b in bids if b.count == place[0].count]
            most, face = max((held(b.face, b.zhai), b.face) for b in bids)
            lowest = next(b for b in bids if b.face == face)
            needs = int("".join(filter(str.isdigit, move)) or 0)
            move = str(lowest if most >= needs else more if "one more" in move else "call")
        said[move] += 1
    return said


@cache
def page_for(solution, seat):
    return ls.chart_data(solution, "sheet", seat=seat)


@pytest.mark.parametrize(("rules", "dice"), ROUNDS)
def test_the_policy_is_legal_and_is_what_the_page_says(rules, dice, briefly_tuned, monkeypatch):
    monkeypatch.setattr("liarsolve.cards.figures.SECONDS", 0.1)  # the page's foot is not read here
    monkeypatch.setattr("liarsolve.cards.figures.TRIALS", 300)
    solution = solved(rules, dice)
    for now, hand in turns(solution):
        policy = cheat_sheet(solution)(hand, now.history)
        assert set(policy) <= set(now.legal)
        assert sum(policy.values()) == pytest.approx(1)
        sixths = {str(action): round(6 * chance) for action, chance in policy.items()}
        assert sixths == by_the_page(solution, now, hand)


@pytest.mark.parametrize(("rules", "dice"), ROUNDS)
def test_it_never_calls_a_bid_that_the_hand_proves(rules, dice, briefly_tuned):
    solution = solved(rules, dice)
    proved = [
        (now, hand)
        for now, hand in turns(solution)
        if now.last and isinstance(now.legal[0], ls.Bid)
        if true_count(solution.rules, [hand], now.last) >= now.last.count
    ]
    assert proved
    for now, hand in proved:
        assert ls.CALL not in cheat_sheet(solution)(hand, now.history)


def test_the_page_states_the_sheets_own_figures(briefly_tuned, monkeypatch):
    monkeypatch.setattr("liarsolve.cards.figures.SECONDS", 600)  # however busy the machine
    solution = solved(*ROUNDS[2])
    found = ls.evaluate(*ROUNDS[2], cheat_sheet(solution), against=solution)
    page = page_for(solution, 0)
    assert f"loses {(1 - found.versus) / 2:.1%} of rounds" in page.notes[-1]
    assert f"its exploitability is {found.exploitability:.3f}" in page.notes[-1]
    assert page.facts["sheet"]["exploitability"] == pytest.approx(found.exploitability)


def test_tuning_closes_leaks(monkeypatch):
    def loss():
        solution = ls.solve("chuiniu", "2v1", target=0.02, threads=1)
        policy = cheat_sheet(solution)
        return ls.evaluate("chuiniu", "2v1", policy, against=solution)

    tuned = loss()
    monkeypatch.setattr("liarsolve.cards.sheet.draft.TUNED_BIDS", 0)
    assert not tuned.is_lower_bound
    assert tuned.exploitability < 0.8 * loss().exploitability


@pytest.mark.parametrize("seat", [0, 1])
def test_the_critic_against_a_walk_of_every_deal(seat, monkeypatch):
    monkeypatch.setattr(critic, "NEGLIGIBLE", 0)
    monkeypatch.setattr(critic, "JUMP", 100)
    rules, dice = ls.Rules.preset("taenkeboks", sides=3, min_count=3), (2, 1)
    played, rng = ladder(rules, dice), np.random.default_rng(0)
    theirs, own = (all_hands(3, dice[s]) for s in (seat, 1 - seat))
    policy = np.zeros((len(played.bids) + 1, len(played.actions), len(theirs)), np.float32)
    for row, last in zip(policy, (*played.bids, None), strict=True):
        legal = [played.index[action] for action in played.legal(seat, last)]
        row[legal] = rng.dirichlet(np.ones(len(legal)), len(theirs)).T

    def truth(hand, bid, reach):
        return reach @ [1 if true_count(rules, [hand, t], bid) >= bid.count else -1 for t in theirs]

    def sheet_moves(hand, last, reach, left):
        row = policy[played.index[last] if last else -1]
        return sum(
            truth(hand, last, reach * row[-1])
            if action is ls.CALL
            else critic_moves(hand, action, reach * row[played.index[action]], left)
            for action in played.legal(seat, last)
        )

    def critic_moves(hand, last, reach, left):
        return max(
            -truth(hand, last, reach) if a is ls.CALL else sheet_moves(hand, a, reach, left - 1)
            for a in played.legal(1 - seat, last)
            if left or a is ls.CALL
        )

    prior = np.array([ways(hand) for hand in theirs]) / 3 ** dice[seat]
    first = critic_moves if seat else sheet_moves
    wins = sum(ways(hand) * first(hand, None, prior, 3) for hand in own) / 3 ** dice[1 - seat]
    opponent = critic.Critic(solved(rules, dice)._profile, seat)
    won, slope = opponent.judge(policy, thorough=True)
    assert won == pytest.approx(wins, abs=1e-5)

    nudge = 1e-3 * policy * rng.normal(size=policy.shape).astype(np.float32)
    above, below = (opponent.judge(policy + way * nudge, thorough=True)[0] for way in (1, -1))
    assert (above - below) / 2 == pytest.approx((slope * nudge).sum(), rel=0.05)
