"""Cards: easy to learn, legal everywhere, true to their words, and worth what they say."""

import itertools
import json
import pickle
import random
import re
from functools import cache

import numpy as np
import pytest
from card_reader import Reader

import liarsolve as ls
from liarsolve import progress_bar
from liarsolve.cards import fitting, search
from liarsolve.cards.cells import CLUES, KINDS_OF_BID, Cell, Condition, Move, Scope, all_hold
from liarsolve.cards.figures import dealt_against, measure
from liarsolve.cards.spots import actions_by_seat, spots_of
from liarsolve.cards.words import Wording
from liarsolve.game.ladder import ladder
from liarsolve.policies.blunders import dominated
from liarsolve.policies.cup_odds import cup_odds
from liarsolve.policies.policy import PurePolicy
from liarsolve.solutions.policy import SolutionPolicy
from liarsolve.solutions.solved import profile_of
from liarsolve.solver.model.dominated import RAISE
from liarsolve.solver.model.game import round_payoffs

pytestmark = pytest.mark.usefixtures("briefly_fitted")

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


@cache
def solved(rules, dice):
    return ls.solve(rules, dice, target=0.02, max_iterations=300, threads=1)


@cache
def made(rules, dice, cells=30):
    return ls.card(solved(rules, dice), cells=cells)


@cache
def solved_match():
    return ls.solve_match("chuiniu", "2v2", target=0.02, threads=1)


@cache
def match_card():
    return ls.card(solved_match())


def turns(start, rounds=40):
    rng = random.Random(1)
    for _ in range(rounds):
        now = start
        while True:
            yield now, now.roll(rng)[now.turn]
            if not (bids := [action for action in now.legal if isinstance(action, ls.Bid)]):
                break
            now = now.play(rng.choice(bids[: rng.choice((3, 10))]))


def rules_in_words(words):
    parts = (sentence for part in words.cells for sentence in words.sentences(part))
    return "\n".join([*words.terms(), *parts, *words.guards()])


def check_words(text, policy, start, rounds=40):
    reader = Reader(text)
    for now, hand in turns(start, rounds):
        [(action, chance)] = policy(hand, now.history).items()
        assert (action, chance) == (reader.move(now, hand), 1), (text, hand, now)
        assert str(action) in map(str, now.legal)


@pytest.mark.parametrize(("rules", "dice"), ROUNDS)
def test_a_card_is_legal_and_does_what_its_words_say(rules, dice):
    card = made(rules, dice)
    check_words(rules_in_words(card._wording), card, ls.Round(rules, dice))


@pytest.mark.parametrize("dice", ["2v2", "1v2", "2v1", "1v1"])
def test_a_match_card_does_what_its_words_say_in_every_round(dice):
    check_words(str(match_card()), match_card().at(dice), ls.Round("chuiniu", dice))


@pytest.mark.parametrize(
    "starts",
    [
        *([ls.Round(rules, dice)] for rules, dice in ROUNDS),
        [ls.Round("chuiniu", "5v5")],
        [ls.Round("bluff", "3v3")],
        [ls.Round(ls.Rules.preset("dahua", sides=5, start_dice=3, special_cups=True), "3v3")],
        [ls.Round("taenkeboks", dice) for dice in ("4v4", "3v1", "1v1")],
        [ls.Round("chuiniu", dice) for dice in ("2v2v1", "1v1v1", "1v1")],
        [ls.Round("perudo", "3v3v2"), ls.Round("perudo", "1v3v2", palifico=True)],
    ],
)
def test_any_cells_at_all_do_what_their_words_say(starts):
    rng = random.Random(2)
    scope = Scope(starts[0].rules, tuple((start.in_force, start.cups) for start in starts))

    def cell(part):
        clues = rng.sample(scope.clues(part), rng.choice((1, min(2, len(scope.clues(part))))))
        asked = [Condition(clue, rng.randint(0, 3), rng.random() < 0.5) for clue in clues]
        if part == "reply" and scope.rules.wild and rng.random() < 0.3:
            asked.insert(0, rng.choice(KINDS_OF_BID))
        return Cell(tuple(asked), rng.choice(scope.moves(part)))

    for _ in range(6):
        last = {part: Cell((), rng.choice(scope.raises(part))) for part in scope.parts}
        cells = {part: (cell(part), cell(part), cell(part), last[part]) for part in scope.parts}
        text = rules_in_words(Wording(scope, cells))
        for start, own in zip(starts, scope.ladders, strict=True):
            check_words(text, PurePolicy(own, actions_by_seat(scope, cells, own)), start, 8)


def test_cells_that_imply_the_guards_make_seven_sentences():
    rules = ls.Rules.preset("chuiniu")
    replies = (
        Cell((Condition("need", 4),), Move("call")),
        Cell((Condition("best held", 4),), Move("best")),
        Cell((Condition("need", 3), Condition("held", 2, or_more=False)), Move("call")),
        Cell((), Move("same")),
    )
    scope, opening = Scope(rules, ((rules, (5, 5)),)), (Cell((), Move("best", 2)),)
    words = Wording(scope, {"opening": opening, "reply": replies})
    assert rules_in_words(words).count(".") == 7
    assert Wording(scope, {"opening": opening, "reply": replies[1:]}).guards()[0] == (
        "Before all else, call a bid that cannot be true."
    )


@pytest.mark.parametrize(("rules", "dice"), ROUNDS)
def test_the_example_is_worked_as_a_reader_would(rules, dice):
    card = made(rules, dice)
    hand, facing, working, action = card._wording.example(card.ladder)
    now = ls.Round(rules, card.dice, history=[facing])
    reader = Reader(rules_in_words(card._wording))
    assert reader.move(now, hand) == action
    assert f"needs {facing.count - reader.held(facing)}." in working


@pytest.mark.parametrize(("rules", "dice"), ROUNDS)
def test_it_is_easy_to_remember(rules, dice):
    card = made(rules, dice)
    text = rules_in_words(card._wording).lower()
    assert (
        sum(bool(re.search(rf"\b{t}\b", text)) for t in ("best face", "needs", "switch", "par"))
        <= 3
    )
    assert not [line for line in card._wording.guards() if "may not open" in line]

    rng = np.random.default_rng(0)
    clues = rng.integers(-1, 5, (2000, len(CLUES)))
    clues[:, :2] = rng.integers(0, 2, (2000, 2))

    def called(cells, clues):
        fits = np.array([all_hold(cell.conditions, clues) for cell in cells])
        return np.array([cell.move.kind == "call" for cell in cells])[fits.argmax(axis=0)]

    for cells, (clue, worse) in itertools.product(
        card._cells.values(), {"need": 1, "held": -1}.items()
    ):
        changed = clues + worse * (np.array(CLUES) == clue)
        assert (called(cells, changed) >= called(cells, clues)).all()


@pytest.mark.parametrize(("rules", "dice"), [r for r in ROUNDS if r != ROUNDS[6]])
def test_it_makes_no_dominated_move(rules, dice):
    card = made(rules, dice)
    for seat, moves in enumerate(card.moves):
        barred = dominated(cup_odds(card.ladder, seat), round_payoffs(card.rules, card.dice), seat)
        kinds = np.where(moves[:-1] < len(card.ladder.bids), RAISE, 0)
        assert barred.any()
        assert not np.take_along_axis(barred, kinds[:, None], axis=1).any()


def searched(values, turns=None):
    """The best replies of up to four cells, where a bid's need alone settles what moves earn."""
    rules, needs = ls.Rules.preset("chuiniu"), np.arange(len(values))
    scope, clues = Scope(rules, ((rules, (5, 5)),)), np.zeros((len(needs), len(CLUES)), int)
    clues[:, CLUES.index("need")] = needs
    earned = np.full((len(needs), len(scope.moves("reply"))), -1.0)
    earned[:, :3] = values  # the best face, the call, and one more
    turns = np.ones(len(needs)) if turns is None else np.array(turns)
    earnings = search.Earnings(clues, earned, turns, np.zeros(len(needs), bool))
    return max(search.Search(scope, "reply", earnings).drafts(4), key=lambda draft: draft.score)


def test_the_search_finds_the_best_of_all_lists_that_run_one_way():
    rng = np.random.default_rng(0)
    for values in rng.normal(size=(20, 5, 3)):
        best = -np.inf
        for moves in itertools.product(range(3), repeat=5):
            runs = [move for move, _ in itertools.groupby(moves)]
            if len(set(runs)) == len(runs) and 1 not in runs[:-1] and runs != [1]:
                cost = search.CELL_PRICE * len(runs) + search.QUESTION_PRICE * (len(runs) - 1)
                best = max(best, values[range(5), moves].sum() - cost)
        assert searched(values).score >= best - 1e-4


def test_the_search_leaves_out_a_lone_cell_and_a_call_that_runs_the_wrong_way():
    def kinds(*args):
        return [cell.move.kind for cell in searched(*args).cells]

    rare = [[1, 0, 0], [1, 0, 0], [0, 0, 0.1]]
    assert sorted(kinds(rare)) == ["best", "same"]
    assert kinds(rare, [50, 50, 1]) == ["best"]
    assert kinds([[0, 0.1, 0], [1, 0, 0], [1, 0, 0]]) == ["best"]


@pytest.mark.parametrize("cells", [2, 3, 8])
def test_it_keeps_to_its_budget(cells):
    card = made("chuiniu", "2v2", cells)
    assert 2 <= card.cells == len(ls.chart_data(card)) <= cells


def test_more_cells_lose_less_and_beat_a_rule_of_thumb():
    few, many = made("chuiniu", "2v2", 2), made("chuiniu", "2v2")
    thumb = ls.evaluate("chuiniu", "2v2", "threshold", against=many.solution, leaks=0)
    assert many.versus > max(few.versus, thumb.versus) / 2  # all are losses


def test_its_figures_are_its_own():
    card = made("chuiniu", "2v2")
    found = ls.evaluate("chuiniu", "2v2", card, against=card.solution, leaks=0)
    assert (card.versus, card.exploitability) == pytest.approx((found.versus, found.exploitability))
    assert card.exploitability > 5 * card.solution.exploitability
    assert (
        f"It loses {(1 - card.versus) / 2:.1%} of rounds against the solution, where a fair share "
        "is 50.0%. An opponent who studies it can cut their own losses to "
        f"{(1 - card.exploitability) / 2:.0%} (its exploitability is {card.exploitability:.3f})."
    ) in str(card)


@pytest.mark.parametrize(("rules", "dice"), [ROUNDS[1], ROUNDS[6]])
def test_dealing_agrees_with_the_exact_result(rules, dice):
    card, rng = made(rules, dice), np.random.default_rng(0)
    found = ls.evaluate(rules, dice, card, against=card.solution, leaks=0)
    dealt = dealt_against(card, card.solution)
    assert dealt.value == pytest.approx(found.versus, abs=4 * dealt.error)
    for seat, exact in found.results.items():
        pay, spots = round_payoffs(card.rules, card.dice), spots_of(card._scope, card.ladder, seat)
        solver = SolutionPolicy(profile_of(card.solution))
        trials = fitting.try_moves(spots, seat, card._cells, [solver], 20_000, 0, rng)
        earned = trials.rounds.payoffs(pay[:, :, seat])
        assert earned.mean() == pytest.approx(exact.value, abs=0.03)
        if seat == 0:  # trying the card's own opening changes nothing, luck included
            last, hand, move = np.unravel_index(trials.tried, spots.actions.shape)
            own = (last == len(card.ladder.bids)) & (move == spots.moves(card._cells)[last, hand])
            assert (np.array(trials.outcomes)[:, own] == np.array(trials.rounds)).all()


def test_the_value_is_exact_though_the_search_for_leaks_has_no_time(monkeypatch):
    card = made("chuiniu", "2v2")
    exact = card.versus
    monkeypatch.setattr("liarsolve.cards.figures.SECONDS", 1e-9)
    hurried = measure(card, card.solution, progress=False)
    assert hurried.exploitability[1] - hurried.exploitability[0] > 0.1
    assert (hurried.versus.value, hurried.versus.error) == pytest.approx((exact, 0))


def test_the_chance_of_a_match_follows_from_its_rounds():
    card, match = match_card(), solved_match()

    @cache
    def chance(mine, theirs, seat):
        if not mine or not theirs:
            return float(mine > 0)
        dice = (theirs, mine) if seat else (mine, theirs)
        found = ls.evaluate("chuiniu", dice, card, against=match.round(dice), leaks=0)
        wins = (1 + found.results[seat].value) / 2
        return wins * chance(mine, theirs - 1, 1) + (1 - wins) * chance(mine - 1, theirs, 0)

    exact = (chance(2, 2, 0) + chance(2, 2, 1)) / 2
    assert card.chance == pytest.approx(exact, abs=4 * card.match.error)
    assert re.search(rf"It wins {card.chance:.1%} of matches .* fair share is 50.0%", str(card))
    assert made("chuiniu", "2v2").chance is None


@pytest.mark.parametrize(
    ("preset", "house", "dice", "fair_share"),
    [
        ("perudo", {"exact": "regain", "start_dice": 2}, "2v1", 1 / 2),
        ("perudo", {"lives": 2}, "1v1", 1 / 2),
        ("perudo", {}, "2v1v1", 1 / 3),
        ("taenkeboks", {}, "2v1v1", 2 / 3),
    ],
)
def test_matches_that_go_round_or_change_their_rules(preset, house, dice, fair_share):
    rules = ls.Rules.preset(preset, sides=3, **house)
    match = ls.solve_match(rules, dice, target=0.05, threads=1)
    card = ls.card(match, cells=12)
    assert card.fair_share == fair_share
    assert card.chance == pytest.approx(fair_share, abs=0.12)
    for at in match.positions:
        check_words(rules_in_words(card._wording), card.at(at), at.round(rules), 3)


def test_it_plays_the_same_round_under_another_name():
    card = made("chuiniu", "2v2")
    other = card.policy_for(ladder(ls.Rules.preset("liarsdice"), (2, 2)))
    assert other.rules.name == "liarsdice"
    assert other("2 5", "2x3") == card("2 5", "2x3")
    with pytest.raises(ls.InputError, match="does not come to 2v2 of taenkeboks"):
        ls.evaluate("taenkeboks", "2v2", card)


def test_it_is_repeatable_and_travels():
    card = made("chuiniu", "1v1")
    assert str(ls.card(card.solution)) == str(card) == str(pickle.loads(pickle.dumps(card)))
    data = json.loads(json.dumps(card.to_dict()))
    assert (data["cells"], data["versus"]) == (len(data["table"]), card.versus)


def test_its_page_is_a_playing_card_with_every_cell():
    card = made("chuiniu", "2v2", 5)
    figure = ls.chart(card, title="$5 a round, $x^2$")
    assert tuple(figure.get_size_inches()) == (2.5, 3.5)
    page = " ".join(text.get_text() for text in figure.axes[0].texts)
    lines = (re.escape(f"{row.when} {row.move}") for row in ls.chart_data(card))
    assert re.search(".*".join(lines), page)
    assert page.startswith("$5 a round, $x^2$")
    assert f"exploitability is {card.exploitability:.3f}" in page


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
    assert "--title is for a picture" in cli("card", file, "--title", "Mine").err


@pytest.mark.parametrize(
    ("command", "jobs"),
    [
        (["card"], ["Fitting the card", "Measuring"]),
        (
            ["chart", "--kind", "sheet", "--json"],
            ["Making the cheat sheet", "Measuring", "Making the chart"],
        ),
    ],
)
def test_each_long_job_has_a_bar_unless_quiet(command, jobs, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("liarsolve.cards.sheet.tuning.STEPS", 2)
    titles, real = [], progress_bar.progress_bar

    def spy(title, **options):
        titles.append(title)
        return real(title, **options)

    monkeypatch.setattr(progress_bar, "progress_bar", spy)
    solved("chuiniu", "1v1").save(file := tmp_path / "round.liar")
    assert (cli(*command, file, "--quiet").status, titles) == (0, [])
    assert (cli(*command, file).status, titles) == (0, jobs)
