"""The explorer of a whole match, played on a phone's screen against the referee."""

import itertools
import json
import random
import re
from dataclasses import replace
from functools import cache

import pytest
from browser import certainties, number, open_tab

import liarsolve as ls
from liarsolve.game.notation import show_hand
from liarsolve.solutions.cache import store

preset = ls.Rules.preset
THREE = preset("taenkeboks", sides=3), "2v1v2"
MATCHES = {
    "winners drop": THREE,
    "four players": (preset("taenkeboks", sides=2), "1v1v2v1"),
    "palifico and exact calls": (preset("perudo", sides=2, exact="others"), "2v2v2"),
    "dice come back": (preset("perudo", sides=2, start_dice=2, exact="regain"), "1v2"),
    "the difference is lost": (preset("bluff", sides=3), "2v2v1"),
    "lives and zhai": (preset("dahua", sides=3, lives=2, opens="after_loser"), "1v2v1"),
    "lives for two": (preset("chuiniu", sides=3, lives=2), "2v1"),
    "one round": (preset("openspiel", sides=3), "1v1v1"),
}


@cache
def solved(rules, dice, target=0.05):
    return ls.solve_match(rules, dice, target=target, threads=1)


@pytest.fixture(scope="module")
def tab():
    with open_tab() as opened:
        yield opened


@pytest.fixture
def visit(tab, tmp_path):
    """Open a match's page, with no game stored."""
    numbers = itertools.count()

    def open_page(match, fragment="#bids="):
        path = tmp_path / f"{next(numbers)}.html"
        match.explorer(path)
        return tab.open(path, fragment)

    tab.faults.clear()
    yield open_page
    assert not tab.faults


def sit_down(tab, match, me, opener):
    """The referee's first round, with the match's cups counted from the opener."""
    tab.tap(f'[name=seat][value="{me}"]').tap(f'[name=opens][value="{opener}"]').tap("#setup .main")
    cups = [match.dice[seat - opener] for seat in range(len(match.dice))]
    return ls.Round(match.rules, cups, opener)


def assert_score(tab, match, now):
    chances = dict(zip(now.seats, match.chances(now), strict=True))
    rows = tab.read("[data-chair]", "[...one.cells].map(cell => cell.innerText)")
    assert len(rows) == len(now.dice)
    for seat, (_, has, chance, fair) in enumerate(rows):
        if seat not in chances:
            assert has == ("safe" if match.rules.drops == "winners" else "out")
            continue
        assert int(has.split()[0]) == (now.lives or now.dice)[seat]
        assert number(chance) == pytest.approx(chances[seat], abs=1.1e-3)
        assert number(fair) == pytest.approx(sum(chances.values()) / len(chances), abs=1.1e-3)
    stage = tab.text("#stage")
    assert f"{sum(now.dice)} dice" in stage and ("palifico" in stage) == now.palifico


def play_round(tab, match, now, me, rng):
    """I follow the advice, and the others often bid low. Returns the referee's showdown."""
    hands, solution = now.roll(rng), match.round(now)
    assert_score(tab, match, now)
    if now.dice[me]:
        assert f"Roll your {now.dice[me]} di" in tab.text("#typing")
        tab.type_hand(show_hand(match.rules, hands[me]))
    while not now.call:
        if now.turn == me:
            tab.assert_plays(solution.strategy(hands[me], now.history))
            assert tab.on_first_screen("#advice .main")
            (said,) = tab.moves("#advice")
            tab.tap("#advice .main")
        else:
            assert f"Player {now.turn + 1}" in tab.text("#turn") and tab.on_first_screen("#turn")
            said = solution.sample(hands[now.turn], now.history, rng=rng)
            if rng.random() < 0.4:
                said = rng.choice([*now.legal[:2], now.legal[-1]])
            tab.say(said)
        now = now.play(said)
    showdown = now.showdown(hands)
    outcome = f'#ending [data-counts~="{showdown.count}"]'
    assert tab.read(outcome, "one.dataset.loser") == [str(showdown.loser)]
    assert tab.on_first_screen(outcome)
    tab.tap(outcome)
    return showdown


@pytest.mark.parametrize(("rules", "dice"), MATCHES.values(), ids=MATCHES)
def test_whole_matches_go_as_the_referee_says(visit, rules, dice):
    match, rng = solved(rules, dice), random.Random(1)
    tab, seats = visit(match), range(len(match.dice))
    for me, opener in (0, 1), (1, 0):
        now = sit_down(tab, match, me, opener)
        while now:
            showdown = play_round(tab, match, now, me, rng)
            now = showdown.next
        one_loser = rules.drops in ("winners", None)
        (named,) = set(seats) - set(showdown.winners) if one_loser else showdown.winners
        verb = "lose" if one_loser else "win"
        who = f"You {verb}" if named == me else f"Player {named + 1} {verb}s"
        assert tab.text("#turn") == f"{who} the match."
        tab.tap("#ending .main")


@pytest.mark.parametrize(
    ("rules", "dice", "special"),
    [
        (preset("chuiniu", sides=3), "2v1", "bids are on the sum"),
        (*MATCHES["palifico and exact calls"], "palifico: nothing is wild"),
    ],
)
def test_a_special_round_is_announced_and_played_by_its_rules(visit, rules, dice, special):
    match, rng = solved(rules, dice), random.Random(2)
    tab = visit(match)
    now = sit_down(tab, match, me=1, opener=0)
    assert special not in tab.text("#stage")
    for _ in range(3):
        tab.follow("#opens=0&seat=1").tap("#shortcut summary").tap('#outcomes [data-loser="0"]')
        assert special in tab.text("#stage")
        play_round(tab, match, now.after(0, "call", -1), 1, rng)


def test_a_moves_figure_is_the_chance_in_the_match(visit):
    match = solved(*THREE, target=0.005)  # a rough round's opening may be unsettled
    tab, mean = visit(match), 0
    for hand in itertools.product((1, 2, 3), repeat=2):
        tab.follow(f"#opens=1&seat=1&hand={show_hand(match.rules, hand)}")
        mean += sum(share * chance for share, chance in tab.plays().values()) / 9
    assert "chance not to lose the match" in tab.text("#answer")
    assert mean == pytest.approx(match.chances()[0], abs=2e-3)


def test_a_slip_is_undone_and_a_reload_keeps_the_game(visit, tmp_path):
    match = solved(*THREE)
    tab = visit(match)
    assert tab.on_first_screen("#setup .main")
    tab.type(".chair:first-child [name=name]", "<b>Åse & co")
    sit_down(tab, match, me=1, opener=0)
    tab.type_hand("3").say("2x3")
    facing = tab.text("main")
    assert tab.say("call").text("#turn").endswith("Who lost?")
    called = tab.text("main")
    assert tab.text('#ending [data-loser="0"] b') == "<b>Åse & co lost"

    later = tab.tap('#ending [data-loser="0"]').text("main")
    assert "You are safe" in later and tab.text("#stage").startswith("Round 2")
    assert tab.reload().text("main") == later
    tab.page.goto("about:blank")
    assert tab.open(tmp_path / "0.html").text("main") == later  # as after the tab was closed
    assert tab.tap("#undo").text("main") == called and tab["#hand"].input_value() == "3"
    assert tab.tap("#undo").bids() == ["2x3"] and tab.plays()
    assert tab.text("main").partition("Tap it")[2] == facing.partition("Tap it")[2]

    tab.tap("#restart")
    assert tab["#setup"].is_visible()
    assert tab.back().bids() == ["2x3"]


def test_a_round_can_be_ended_without_its_bids(visit):
    match = solved(*THREE)
    tab = visit(match)
    now = sit_down(tab, match, me=0, opener=2)
    tab.tap("#shortcut summary").tap('#outcomes [data-loser="1"]')
    assert_score(tab, match, now.after(1, "call", -1))


def test_friends_who_bid_low_bring_no_false_certainty(visit):
    match = solved(*THREE)
    tab, now = visit(match), ls.Round(*THREE)
    for _ in range(6):
        now = now.play(now.legal[0])
        hand = now.roll(len(now.history))[now.turn]
        bids, typed = ",".join(map(str, now.history)), show_hand(match.rules, hand)
        tab.follow(f"#opens=0&seat={now.turn}&hand={typed}&bids={bids}")
        plain = ls.odds(match.rules, now.last, hand, others=now.others)
        assert certainties(tab.text(".odds")) == ([f"{100 * plain}%"] if plain in (0, 1) else [])
        assert plain in (0, 1) or not certainties(tab.text("main"))


def test_a_mistake_in_the_address_is_named(visit):
    tab = visit(solved(*THREE))
    assert "There is no opens=3" in tab.follow("#opens=3&seat=0").text("#missing")
    assert "Round 1 of the address" in tab.follow("#opens=0&seat=0&done=~~9").text("#missing")
    assert tab.tap("#missing button").text("#stage").startswith("Round 1")


def test_a_round_is_unpacked_only_when_it_is_reached(visit, tmp_path):
    tab = visit(solved(*THREE))
    page = (tmp_path / "0.html").read_text("utf-8")
    (cut := tmp_path / "cut.html").write_text(page[: page.index('id="round-1"')], "utf-8")
    assert tab.open(cut, "#opens=0&seat=0&hand=12").plays()
    tab.tap("#shortcut summary").tap("#outcomes button")
    assert "damaged or cut short" in tab.text("#missing")


def test_the_command_writes_the_page_of_a_shipped_match(cli, tab, tmp_path):
    result = cli("match", "chuiniu", "2v1", "--explorer", path := tmp_path / "evening.html")
    assert result.status == 0 and "shipped" in result.out and "evening.html" in result.err
    match = ls.solve_match("chuiniu", "2v1", cache=True)
    tab.open(path, "#opens=0&seat=0&hand=25").assert_plays(match.round().strategy("25"))


def test_the_chances_are_those_of_the_pages_own_play_and_not_of_a_shipped_equilibrium(visit):
    game = "taenkeboks", "1v1v1v1"
    match, own = (ls.solve_match(*game, threads=1, recompute=again) for again in (False, True))
    assert match.shipped
    match._known[match.dice] = replace(match.figures(), chances=(0.75,) * 4)
    tab = visit(match, "#opens=0&seat=0&hand=3")
    assert_score(tab, own, ls.Round(*game))
    tab.assert_plays(own.round().strategy("3"))


def test_the_command_prints_the_chances_of_its_page(cli, tab, tmp_path):
    path = tmp_path / "evening.html"
    printed = json.loads(cli("match", "taenkeboks", "1v1v1v1", "--explorer", path, "--json").out)
    shown = tab.open(path, "#opens=0&seat=0").read("[data-chair]", "one.cells[2].innerText")
    assert [*map(number, shown)] == pytest.approx(printed["chances"], abs=1.1e-3)
    assert not printed["shipped"]


def test_a_second_page_does_not_wait_again_for_a_round_that_stalled():
    rough = ls.solve("chuiniu", "2v1", max_iterations=2)
    store(replace(rough, stop_reason="stalled"))
    match = ls.solve_match("chuiniu", "2v1", cache=True)
    assert rough.exploitability > rough.target and match.round().checksum == rough.checksum


@pytest.mark.parametrize(
    ("game", "name", "cause"),
    [
        (("perudo", "5v5v5v5v5v5"), "a.html", "with fewer players"),
        (("perudo", "5v5v5v5"), "a.html", "too much for a phone. .* make a page for one round"),
        (("chuiniu", "2v2"), "a.csv", r"End .* with \.html"),
        (("chuiniu", "2v2"), "nowhere/a.html", "nowhere"),
    ],
)
def test_a_page_that_cannot_be_is_refused_before_any_solving(
    cli, monkeypatch, tmp_path, game, name, cause
):
    monkeypatch.setattr(ls, "solve_match", None)
    result = cli("match", *game, "--explorer", tmp_path / name)
    assert result.status == 2 and re.search(cause, " ".join(result.err.split()))
    assert not list(tmp_path.iterdir())


def test_the_library_refuses_too_before_it_solves_a_round(monkeypatch, tmp_path):
    match = ls.solve_match("chuiniu", "5v5v5v5")
    monkeypatch.setattr(ls.Match, "round", None)
    with pytest.raises(ls.LimitError, match="too much for a phone"):
        match.explorer(tmp_path / "a.html")
