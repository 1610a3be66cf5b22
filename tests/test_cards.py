"""Cards: legal everywhere, true to their words, and worth what they say."""

import itertools
import json
import pickle
import random
import re
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

import liarsolve as ls
from liarsolve.cards import fitting
from liarsolve.cards.dealing import deal, solvers
from liarsolve.cards.layout import Cell, Cutter, Earnings, Part, moves_at
from liarsolve.cards.view import CLUES, view_of
from liarsolve.cards.words import Wording
from liarsolve.game.hands import top_share, true_count
from liarsolve.game.ladder import ladder
from liarsolve.solutions.solved import profile_of
from liarsolve.solver.model.game import round_payoffs

ROUNDS = [
    ("taenkeboks", "2v2"),
    ("taenkeboks", "1v2v1"),
    ("chuiniu", "1v1"),
    ("chuiniu", "2v2"),
    ("palifico", "2v1"),
    (ls.Rules.preset("dahua", high_opening=False, sides=4), "2v2"),
    (ls.Rules.preset("perudo", exact="regain", sides=4), "2v2"),
    (ls.Rules.preset("chuiniu", order="face", sides=3), "3v2"),
    (ls.Rules.preset("liarsdice", wilds_off="any", sides=4), "2v2"),
]


@pytest.fixture(autouse=True)
def briefly_fitted(monkeypatch):
    monkeypatch.setattr(fitting, "SCHEDULE", [fitting.Step(4000, c, 0.5) for c in (0.3, 0.2, 0.05)])
    monkeypatch.setattr("liarsolve.cards.card.TRIALS", 20_000)


@cache
def solved(rules, dice):
    return ls.solve(rules, dice, target=0.02, max_iterations=300, threads=1)


@cache
def made(rules, dice, cells=30):
    return ls.card(solved(rules, dice), cells=cells)


@cache
def match_card():
    return ls.card(ls.solve_match("chuiniu", "2v2", target=0.02, threads=1))


def turns(rules, dice, rounds=60):
    rng = random.Random(1)
    for _ in range(rounds):
        now = ls.Round(rules, dice)
        while True:
            yield now, now.roll(rng)[now.turn]
            if not (bids := [action for action in now.legal if isinstance(action, ls.Bid)]):
                break
            now = now.play(rng.choice(bids[: rng.choice((3, 10))]))


def by_the_words(card, now, hand):
    """What a reader does, with nothing but the card's printed terms and cells."""
    rules, last, unseen = now.rules, now.last, sum(now.others)
    terms = " ".join(card._wording.terms())
    bids = [bid for bid in now.legal if isinstance(bid, ls.Bid)]
    on_sum = (last or bids[0]).face == ls.SUM

    def held(bid):
        return true_count(rules, [hand], bid)

    def unwild(bid):
        return bid.zhai or bid.face == rules.wild

    def par(bid=None):
        share = re.search(r"Par is (\d+/\d+|1)", terms)
        mean = Fraction(share[1]) * unseen / (1 + bool(bid and unwild(bid))) if share else 0
        return int(mean + Fraction(1, 2)) * (not on_sum)

    def count(bid):
        more = re.search(r"add (\d) to its count", terms)
        return bid.count - par(bid) + (int(more[1]) if more and unwild(bid) else 0)

    def on(face):
        raises = [bid for bid in bids if bid.face == face]
        return [bid for bid in raises if bid.zhai == bool(last and last.zhai)] or raises

    def number(text):
        return int(text.removeprefix("par") or 0)

    faces = [f for f in rules.faces[::-1] if f not in (rules.wild, last and last.face) and on(f)]
    best, worst = (pick(faces, key=lambda f: held(on(f)[0]), default=None) for pick in (max, min))
    clues = {
        "your wilds are N": hand.count(rules.wild),
        "the unseen dice are N": unseen,
        "your die is N": hand[0],
        "your best face is N": best,
        "you hold N of your best": best and held(on(best)[0]),
        "you hold N for a switch": held(on(best)[0]) if best else 0,
        "a switch needs N": count(on(best)[0]) - held(on(best)[0]) if best else 99,
        "it needs N": last and count(last) - held(last),
        "its count is N": last and count(last),
        "its face is N": last and last.face,
        "you hold N": last and held(last),
    }

    def holds(condition):
        value = r"(par(?:[+-]\d+)?|-?\d+)"
        found = re.search(rf"{value}(?: (?:or|to) {value}| or (more|less))?", condition)
        low, high = number(found[1]), number(found[2] or found[1])
        clue = clues[condition.replace(found[0], "N")]
        return (low <= clue or found[3] == "less") and (clue <= high or found[3] == "more")

    part = "Facing ens" if last and last.face == ls.ENS else "Facing a bid" if last else "To open"
    part = ("Facing a sum" if last else "To open the sum round") if on_sum else part
    [move] = (
        cell.move
        for cell in card._wording.cells()
        if cell.part == part and all(map(holds, filter(None, cell.when.split(", "))))
    )
    if not last:
        if on_sum:
            face, wanted = ls.SUM, hand[0] + number(move.split()[-1])
        else:
            face = {"best": best, "worst": worst, "ens": ls.ENS}[move.split()[-1]]
            wanted = number(move.split()[0]) + par()
        return min(on(face), key=lambda bid: abs(bid.count - wanted))
    most = sum(rules.sides if on_sum else top_share(rules, cup) for cup in now.others)
    if last.count - held(last) > most:
        return ls.CALL
    if move == "exact" and rules.exact:
        return ls.EXACT
    if move in ("call", "exact") and held(last) < last.count:
        return ls.CALL
    aims = {"switch": best, "jump": best, "bluff": worst, "wilds": rules.wild, "ens": ls.ENS}
    raises = on((aims | {"step": None}).get(move, last.face))
    return raises[: 1 + (move in ("jump", "two more"))][-1] if raises else now.legal[0]


@pytest.mark.parametrize(("rules", "dice"), ROUNDS)
def test_a_card_is_legal_and_does_what_its_words_say(rules, dice):
    card = made(rules, dice)
    assert card.cells == len([*card._wording.cells()]) <= 30
    for now, hand in turns(rules, dice):
        [(action, chance)] = card(hand, now.history).items()
        assert (action, chance) == (by_the_words(card, now, hand), 1)
        assert str(action) in map(str, now.legal)


@pytest.mark.parametrize("dice", ["2v2", "1v2", "2v1", "1v1"])
def test_a_match_card_does_what_its_words_say_in_every_round(dice):
    for now, hand in turns("chuiniu", dice):
        assert match_card().at(now)(hand, now.history) == {by_the_words(match_card(), now, hand): 1}


@pytest.mark.parametrize("cells", [2, 3, 8])
def test_it_keeps_to_its_budget(cells):
    assert 2 <= made("chuiniu", "2v2", cells).cells <= cells


def test_more_cells_lose_less_and_beat_a_rule_of_thumb():
    few, many = made("chuiniu", "2v2", 2), made("chuiniu", "2v2")
    thumb = ls.evaluate("chuiniu", "2v2", "threshold", against=many.solution, leaks=0)
    assert many.versus > max(few.versus, thumb.versus) / 2  # all are losses


def test_its_words_never_open_below_the_lowest_bid():
    rules, opening = ls.Rules.preset("liarsdice"), Part(("best",), (Cell((range(7),), 0),))
    words = Wording(rules, [(rules, (2, 2))], {"opening": opening})
    assert [cell.move for cell in words.cells()] == ["1 of your best"]


def test_its_figures_are_its_own():
    card = made("chuiniu", "2v2")
    found = ls.evaluate("chuiniu", "2v2", card, against=card.solution, leaks=0)
    assert (card.versus, card.exploitability) == pytest.approx((found.versus, found.exploitability))
    assert card.exploitability > 5 * card.solution.exploitability
    assert f"Its own exploitability is {card.exploitability:.3f}." in str(card)
    assert f"loses {(1 - card.versus) / 2:.1%} of rounds" in str(card)


@pytest.mark.parametrize(("rules", "dice"), [ROUNDS[1], ROUNDS[6]])
def test_dealing_agrees_with_the_exact_result(rules, dice):
    card = made(rules, dice)
    steps, rng = ladder(card.rules, card.dice), np.random.default_rng(0)
    found = ls.evaluate(rules, dice, card, against=card.solution, leaks=0)
    for seat, exact in found.results.items():
        pay, view = round_payoffs(card.rules, card.dice)[:, :, seat].ravel(), view_of(steps, seat)
        moves = moves_at(card._parts, view)
        dealt = deal(solvers(profile_of(card.solution)), seat, moves, 40_000, rng, curiosity=0)
        assert pay[dealt.endings].mean() == pytest.approx(exact.value, abs=0.02)
        if seat == 0:  # trying the card's own opening changes nothing, luck included
            last, hand, move = np.unravel_index(dealt.tried, view.actions.shape)
            own = (last == len(steps.bids)) & (move == moves[last, hand])
            assert sorted(dealt.outcomes[own]) == sorted(dealt.endings)


def test_the_cuts_are_the_best_of_all():
    rng, price = np.random.default_rng(0), 0.3
    values = rng.normal(size=(4, 6, 3))
    clues = np.zeros((24, len(CLUES)), np.int8)
    clues[:, [list(CLUES).index(name) for name in ("wilds", "face")]] = [*np.ndindex(4, 6)]

    def best(size, worth):
        cuts = (c for n in range(size) for c in itertools.combinations(range(1, size), n))
        return max(sum(map(worth, map(slice, (0, *c), (*c, size)))) for c in cuts)

    def row(wilds):
        return best(6, lambda faces: values[wilds, faces].sum(axis=(0, 1)).max() - price) - price

    cells = Cutter(Earnings(clues, values.reshape(24, 3)), ("wilds", "face")).cut(price).cells
    earned = sum(values[np.ix_(*cell.runs)][..., cell.move].sum() - price for cell in cells)
    assert earned - price * len({cell.runs[0] for cell in cells}) == pytest.approx(best(4, row))


def test_the_chance_of_a_match_follows_from_its_rounds():
    card, match = match_card(), ls.solve_match("chuiniu", "2v2", target=0.02, threads=1)

    @cache
    def chance(mine, theirs, seat):
        if not mine or not theirs:
            return float(mine > 0)
        dice = (theirs, mine) if seat else (mine, theirs)
        found = ls.evaluate("chuiniu", dice, card.at(dice), against=match.round(dice), leaks=0)
        wins = (1 + found.results[seat].value) / 2
        return wins * chance(mine, theirs - 1, 1) + (1 - wins) * chance(mine - 1, theirs, 0)

    exact = (chance(2, 2, 0) + chance(2, 2, 1)) / 2
    assert card.chance == pytest.approx(exact, abs=4 * card.match.error)
    assert f"It wins {card.chance:.1%} of matches" in str(card)
    assert made("chuiniu", "2v2").chance is None


@pytest.mark.parametrize(
    ("house", "dice"),
    [({"exact": "regain", "start_dice": 2}, "2v1"), ({"lives": 2}, "1v1"), ({}, "2v1v1")],
)
def test_matches_that_go_round_or_change_their_rules(house, dice):
    rules = ls.Rules.preset("perudo", sides=3, **house)
    match = ls.solve_match(rules, dice, target=0.05, threads=1)
    card = ls.card(match, cells=12)
    assert card.chance == pytest.approx(1 / len(match.dice), abs=0.12)
    for at in match.positions:
        now = at.round(rules)
        assert set(card.at(at)(now.roll(0)[0])) <= set(now.legal)


def test_it_is_repeatable_and_travels():
    card = made("chuiniu", "1v1")
    assert str(ls.card(card.solution)) == str(card) == str(pickle.loads(pickle.dumps(card)))
    data = json.loads(json.dumps(card.to_dict()))
    assert (data["cells"], data["versus"]) == (len(data["table"]), card.versus)


def test_its_page_is_a_playing_card_with_every_cell():
    card = made("chuiniu", "2v2", 8)
    figure = ls.chart(card)
    assert tuple(figure.get_size_inches()) == (2.5, 3.5)
    texts = [text.get_text() for text in figure.axes[0].texts]
    moves = [row.move for row in ls.chart_data(card)]
    assert [text for text in texts if text in moves] == moves
    assert f"exploitability is {card.exploitability:.3f}" in " ".join(texts)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"cells": 1}, "needs 2 cells"), ({"cells": 2.5}, "whole"), ({"seed": -1}, "seed must")],
)
def test_bad_options(options, cause):
    with pytest.raises(ls.InputError, match=cause):
        ls.card(solved("chuiniu", "2v2"), **options)


def test_bad_sources_and_tables():
    with pytest.raises(ls.InputError, match="what solve"):
        ls.card("chuiniu")
    with pytest.raises(ls.InputError, match="does not come to 3v2"):
        match_card().at("3v2")


def test_the_command(cli, tmp_path):
    solved("chuiniu", "1v1").save(file := tmp_path / "round.liar")
    assert cli("card", file).out.strip() == str(made("chuiniu", "1v1"))
    data = cli("card", "chuiniu", "1v1", "--match", "--json", "--out", tmp_path / "card.svg").json
    assert data["chance"] == pytest.approx((1 + data["versus"]) / 2, abs=0.02)
    assert (tmp_path / "card.svg").stat().st_size
    assert "Give rules and DICE" in cli("card", "chuiniu").err
