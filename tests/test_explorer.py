"""The explorer, clicked through in headless Chromium."""

import os
import random
import re
import shutil
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import liarsolve as ls
from liarsolve.game.hands import all_hands
from liarsolve.game.notation import in_words, show_hand
from liarsolve.solutions.solved import profile_of

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}


@cache
def solved(rules="taenkeboks", dice="3v2"):
    return ls.solve(rules, dice, target=0.03, max_iterations=200, threads=1)


def favourite(solution, hand, history=()):
    return str(Counter(solution.strategy(hand, history)).most_common(1)[0][0])


@pytest.fixture(scope="module")
def playwright():
    return pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")


@pytest.fixture
def expect(playwright):
    playwright.expect.set_options(timeout=30_000)
    return playwright.expect


@pytest.fixture(scope="module")
def tab(playwright):
    """One offline tab, since each new one costs a process."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, chromium_sandbox=not as_root)
        yield browser.new_page(offline=True)


@pytest.fixture
def visit(tab, tmp_path):
    """Open a solution's page. Any script error or request for another file fails."""
    pages, faults = [], []
    watchers = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda ask: ask.url.startswith(pages[-1]) or faults.append(ask.url),
    }

    def open_page(solution, viewport=DESKTOP, fragment="", **options):
        path = tmp_path / f"{len(pages)}.html"
        solution.export(path, **options)
        pages.append(path.as_uri())
        tab.set_viewport_size(viewport)
        tab.goto(pages[-1] + fragment)
        return tab

    for event, watcher in watchers.items():
        tab.on(event, watcher)
    yield open_page
    for event, watcher in watchers.items():
        tab.remove_listener(event, watcher)
    assert not faults


def move(page, name):
    return page.locator(f'main a[data-move="{name}"]').first


def make_move(page, expect, name):
    """Click it wherever it is, as the user would."""
    if not move(page, name).is_visible():
        page.get_by_text("Other bids", exact=True).click()
    move(page, name).click()
    expect(page.locator("#trail [aria-current]")).to_have_attribute("data-move", str(name))


def number(text):
    return float(text.strip("<>≈%")) / (100 if "%" in text else 1)


def shown_play(page, expect):
    """By move: its share, value and chance to lose."""
    expect(page.locator("#answer[aria-busy=false] table")).to_be_visible()
    rows = page.locator("#answer tr:has(td)").evaluate_all(
        "rows => rows.map(r => [r.querySelector('a').dataset.move, "
        "...[...r.cells].slice(1).map(cell => cell.textContent)])"
    )
    return {name: [*map(number, cells)] for name, *cells in rows}


def assert_shows_play(page, expect, solution, hand, history):
    shown, spot = shown_play(page, expect), profile_of(solution).spot(history)
    seats = len(solution.dice)
    for action, chance in solution.strategy(hand, history).items():
        if chance or str(action) in shown:
            often, value, *losing = shown[str(action)]
            assert often == pytest.approx(chance, abs=1.1e-3)
            assert len(losing) == (solution.goal == "round")
            for loses in losing:
                assert (1 - loses) / (seats - 1) - loses == pytest.approx(value, abs=3e-3)
            if chance and spot.chance and spot.reach[spot.seat, spot.hands.index(hand)]:
                worth = spot.value(action)[spot.hands.index(hand)]
                assert value == pytest.approx(worth, abs=6e-4)


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_click_through_a_round_and_link_to_it(visit, expect, viewport):
    solution = solved()
    page = visit(solution, viewport)
    expect(page.locator(".hand")).to_have_count(56)
    expect(page.locator(".trappe")).to_have_attribute("aria-label", "1 2 3")
    page.get_by_role("button", name="2 5 5").click()
    assert_shows_play(page, expect, solution, (2, 5, 5), [])
    expect(page.locator("#answer table")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]

    bid = favourite(solution, "255")
    make_move(page, expect, bid)
    expect(page.locator(".hand")).to_have_count(21)
    page.get_by_label("Your seat").select_option("1")
    expect(page.locator("#answer")).to_contain_text("That is 3 dice. This cup holds 2 dice")
    for typed in "61", "[1, 6]", "⚅⚀", "１ ６":
        page.get_by_label("Your hand").fill(typed)
        expect(page.get_by_role("button", name="1 6", pressed=True)).to_be_visible()
    assert_shows_play(page, expect, solution, (1, 6), [bid])

    link = page.get_by_role("link", name="Link to this position").get_attribute("href")
    page.go_back()
    expect(page.locator(".hand")).to_have_count(56)
    assert_shows_play(visit(solution, viewport, link), expect, solution, (1, 6), [bid])


def test_the_odds_of_the_bid_are_shown_plain_and_given_the_bids(visit, expect):
    solution = solved("taenkeboks", "2v2v1")
    bid = ls.Round("taenkeboks", "2v2v1").play(favourite(solution, "55")).last
    page = visit(solution, fragment=f"#bids={bid}&hand=36")
    expect(page.locator("#odds")).to_contain_text("given the bids")
    spot = profile_of(solution).spot([bid])
    plain = float(ls.odds("taenkeboks", bid, "36", others=[1, 2]))
    given = spot.odds(bid)[spot.hands.index((3, 6))]
    assert abs(plain - given) > 0.005
    shown = [*map(number, page.locator("#odds b").all_inner_texts())]
    assert shown == pytest.approx([plain, given], abs=6e-4)


@pytest.mark.parametrize(
    ("rules", "dice"),
    [
        ("taenkeboks", "3v2"),
        ("taenkeboks", "2v2v1"),
        ("dahua", "2v1"),
        ("bluff", "2v1v1"),
        ("chuiniu", "1v1"),
        (ls.Rules.preset("liarsdice", wilds_off="any", order="either"), "2v1"),
        (ls.Rules.preset("perudo", labels="poker", exact="regain"), "2v1"),
    ],
)
def test_any_legal_round_is_followed_to_its_end_as_the_solution_plays(visit, expect, rules, dice):
    solution, rng = solved(rules, dice), random.Random(1)
    page = visit(solution, PHONE)
    for strays in 0.3, 1:
        now = ls.Round(solution.rules, dice)
        hands = now.roll(rng)
        while not now.call:
            hand = hands[now.turn]
            page.get_by_label("Your seat").select_option(str(now.turn))
            typed = show_hand(solution.rules, hand).lower().replace(" ", "")
            page.get_by_label("Your hand").fill(typed)
            assert_shows_play(page, expect, solution, hand, now.history)
            said = Counter(solution.strategy(hand, now.history)).most_common(1)[0][0]
            if rng.random() < strays and len(now.history) < 4:
                said = rng.choice(now.legal[:4])
            make_move(page, expect, said)
            now = now.play(said)
        expect(page.locator("#verdict")).to_be_visible()
        page.get_by_role("link", name="New round").click()
        expect(page.get_by_label("Your hand")).to_have_value("")


@pytest.mark.parametrize("name", ["duel", "company", "locked", "stakes"])
def test_a_file_of_the_first_release_is_played_as_it_always_was(visit, expect, name):
    solution = ls.load(Path(__file__).parent / "stored" / "1" / f"{name}.liar")
    now, page = ls.Round(solution.rules, solution.dice), visit(solution)
    for _ in range(3):
        now = now.play(now.legal[0])
        hand = now.roll(1)[now.turn]
        bids, typed = ",".join(map(str, now.history)), show_hand(solution.rules, hand)
        page.evaluate("hash => location.hash = hash", f"#bids={bids}&hand={typed}")
        expect(page.locator("#trail a")).to_have_count(len(now.history) + 1)
        assert_shows_play(page, expect, solution, hand, now.history)


def played_out(solution, hands, history, action):
    """What the action earns the second of two seats, by asking `strategy` at every turn."""
    now = ls.Round(solution.rules, solution.dice, history=history).play(action)
    if now.call:
        return -1 if now.showdown(hands).loser == 1 else 1
    onward = solution.strategy(hands[now.turn], now.history).items()
    return sum(p * played_out(solution, hands, now.history, then) for then, p in onward if p)


def test_off_the_path_there_are_plain_words_and_values(visit, expect):
    solution = solved("taenkeboks", "1v2")
    start = profile_of(solution).spot()
    bid = next(bid for bid in start.legal if not start.after(bid).chance)
    page = visit(solution, fragment=f"#bids={bid}&hand=15")
    expect(page.locator("#standing")).to_contain_text("a bid that the solution never makes")
    for name, (_, value, _) in shown_play(page, expect).items():
        earned = [played_out(solution, [(face,), (1, 5)], [bid], name) for face in range(1, 7)]
        assert value == pytest.approx(sum(earned) / 6, abs=6e-4)


def test_sampled_values_agree_with_exact_ones(visit, expect):
    page = visit(solved("taenkeboks", "2v2v1"), fragment="#hand=36")
    shown = shown_play(page, expect)
    assert "≈" not in page.locator("#answer").inner_text()
    page.evaluate("data.mostWork = -1; showHand()")
    for name, (_, value, _) in shown_play(page, expect).items():
        assert value == pytest.approx(shown[name][1], abs=0.025)
    expect(page.locator("#answer")).to_contain_text("≈ marks a figure from sampled rounds")


def test_my_move_comes_first_and_my_seat_is_remembered(visit, expect):
    solution = solved("chuiniu", "2v2")
    hand = next(h for h in all_hands(6, 2) if max(solution.strategy(h).values()) < 0.9)
    page = visit(solution, PHONE)
    expect(page.get_by_text("Type your hand")).to_be_in_viewport()
    page.get_by_label("Your hand").fill(show_hand(solution.rules, hand))
    expect(page.get_by_text("Choose at random, in these shares")).to_be_in_viewport()
    mine, everyone = (page.locator(part).bounding_box()["y"] for part in ("table", "#moves"))
    assert mine < everyone and page.locator("#actions b").count() == 0
    expect(page.locator("#moves")).to_contain_text("over all the hands")

    bid = favourite(solution, hand)
    page.locator(f'tr:has([data-move="{bid}"]) td').last.click()
    expect(page.locator("#turn")).to_contain_text("The second player's turn")
    expect(page.locator("#answer")).to_contain_text("You hold")
    expect(page.locator("#answer table, [aria-pressed=true]")).to_have_count(0)
    page.get_by_role("button", name="6 6").click()
    assert_shows_play(page, expect, solution, (6, 6), [bid])
    make_move(page, expect, reply := favourite(solution, "66", [bid]))
    expect(page.locator("#turn")).to_contain_text("Your turn, as the opener")
    assert_shows_play(page, expect, solution, hand, [bid, reply])


def test_a_mistake_in_a_hand_is_named(visit, expect):
    page = visit(solved())
    mistakes = {"127": "“7” is not a face", "1 2 x": "“X” is not a face", "12": "That is 2 dice"}
    for typed, named in mistakes.items():
        page.get_by_label("Your hand").fill(typed)
        expect(page.locator("#answer")).to_contain_text(named)


def test_a_mistake_in_a_link_is_named_and_my_hand_is_kept(visit, expect):
    page = visit(solved())
    mistakes = {
        "4x7": "is not a bid in this round: these dice have no face 7",
        "99x3": "is not a bid in this round: its bids run from 2 ens to 7x6",
        "call": "There is no bid to call",
        "4x3,call,5x3": "comes after the call",
        "4x3,3x2": "3x2 is not a raise after 4x3",
    }
    for bids, named in mistakes.items():
        page.evaluate("hash => location.hash = hash", f"#bids={bids}&hand=255&seat=0")
        expect(page.locator("#missing")).to_contain_text(named)
        expect(page.locator("#grid")).to_be_hidden()
    page.get_by_role("link", name="Start").click()
    assert_shows_play(page, expect, solved(), (2, 5, 5), [])
    for bids in "5ens", "5 ENS", "2×2,five of a kind":
        page.evaluate("hash => location.hash = hash", f"#bids={bids}")
        expect(page.locator("#trail [aria-current]")).to_have_attribute("data-move", "5 ens")


def test_a_bid_keeps_its_colour(visit, expect):
    page, colours = visit(solved()), set()
    for bid in "2 ens", "3x2", "4 ens", "5x2":
        make_move(page, expect, bid)
        colours.add(move(page, "5x3").locator(".swatch").get_attribute("style"))
    assert len(colours) == 1
    assert move(page, "6x3").locator(".swatch").get_attribute("style") not in colours


def test_a_phone_gets_a_keypad_and_scrolls_to_the_new_spot(visit, expect):
    page = visit(solved(), PHONE, "#hand=255")
    expect(page.get_by_label("Your hand")).to_have_attribute("inputmode", "numeric")
    make_move(page, expect, "7x5")
    expect(page.locator("#turn")).to_be_in_viewport()
    poker = solved(ls.Rules.preset("perudo", labels="poker", exact="regain"), "2v1")
    expect(visit(poker).get_by_label("Your hand")).to_have_attribute("inputmode", "text")


def luminance(colour):
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    red, green, blue = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_labels_are_large_enough_and_stand_out(visit, expect):
    page = visit(solved(), fragment="#bids=3 ens")
    expect(page.locator(".hand")).to_have_count(21)
    styles = page.locator(".bar > span").evaluate_all(
        "spans => spans.map(span => getComputedStyle(span))"
        ".map(style => [parseFloat(style.fontSize), style.color, style.backgroundColor])"
    )
    assert len({paper for *_, paper in styles}) > 4
    for size, *colours in styles:
        dark, light = sorted(map(luminance, colours))
        assert size >= 12 and (light + 0.05) / (dark + 0.05) >= 4.5


def test_the_keyboard_and_a_screen_reader(visit, expect):
    page = visit(solved())
    page.get_by_text("Other bids", exact=True).click()
    link = page.get_by_role("link", name=in_words(solved().rules, ls.Bid(4, 3)))
    link.press("Enter")
    expect(page.locator("#turn")).to_be_focused()
    expect(page.locator("#turn")).to_have_accessible_name(re.compile("facing four threes"))

    page.get_by_role("button", name="Skip the hands").press("Enter")
    expect(page.locator("#rules")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".hand").nth(1)).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("#rules")).to_be_focused()


def test_text_in_a_link_or_a_note_stays_text(visit, expect):
    nasty = "</script><b id=odd>$data"
    fragment = "#bids=<b id=odd>9x9,constructor&hand=<i>&seat=constructor"
    page = visit(replace(solved(), version=nasty), fragment=fragment)
    expect(page.locator("#missing")).to_contain_text("<b id=odd>9x9")
    expect(page.locator("header")).to_contain_text(nasty)
    assert page.locator("#odd").count() == 0


def test_the_page_opens_at_its_history_and_no_cut_off_shortens_it(visit, expect):
    page = visit(solved(), history="7x4, 7x5", depth=0, min_reach=0.5)
    page.get_by_label("Your hand").fill("123")
    assert_shows_play(page, expect, solved(), (1, 2, 3), ["7x4", "7x5"])
    make_move(page, expect, "7x6")


@pytest.mark.parametrize("options", [{"min_reach": 2}, {"depth": -1}, {"history": "9x9"}])
def test_bad_options_write_nothing(tmp_path, options):
    with pytest.raises(ls.InputError):
        solved().export(tmp_path / "round.html", **options)
    assert not list(tmp_path.iterdir())
