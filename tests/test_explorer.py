"""The explorer, clicked through in headless Chromium."""

import os
import shutil
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

import liarsolve as ls
from liarsolve.game.hands import all_hands
from liarsolve.game.notation import show_hand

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
        solution.export(path, **{"min_reach": 1e-3} | options)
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


def assert_shows_play(page, expect, solution, hand, history):
    expect(page.locator("#answer table")).to_be_visible()
    shown = {}
    for row in page.locator("#answer tr").all()[1:]:
        often, value = row.locator("td").all_inner_texts()[1:]
        name = row.locator("span").first.get_attribute("aria-label")
        shown[name] = float(often.strip("<>%")) / 100, float(value)
    rows = [row for row in solution.table(history=history, depth=0) if row.hand == hand]
    assert sum(often for often, _ in shown.values()) == pytest.approx(1, abs=0.01)
    for row in rows:
        if row.probability > 1e-3:
            assert shown[str(row.action)] == pytest.approx((row.probability, row.value), abs=1.1e-3)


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
    page.locator("#actions").get_by_role("link", name=bid).click()
    expect(page.locator(".hand")).to_have_count(21)
    expect(page.locator("#answer")).to_contain_text("This cup holds 2 dice")
    for typed in "61", "[1, 6]", "⚅⚀", "１ ６":
        page.get_by_label("Your hand").fill(typed)
        expect(page.get_by_role("button", name="1 6", pressed=True)).to_be_visible()
    assert_shows_play(page, expect, solution, (1, 6), [bid])

    link = page.get_by_role("link", name="Link to this position").get_attribute("href")
    page.go_back()
    expect(page.locator(".hand")).to_have_count(56)
    assert_shows_play(visit(solution, viewport, link), expect, solution, (1, 6), [bid])


def test_lines_that_are_missing_or_never_played_say_so(visit, expect):
    solution = solved()
    assert all(solution.strategy(hand)["7x5"] == 0 for hand in all_hands(6, 3))
    page = visit(solution)
    page.get_by_text("Other bids", exact=True).click()
    page.get_by_role("link", name="7x5").click()
    expect(page.locator("#standing")).to_contain_text("Off the equilibrium path")
    page.get_by_text("Other bids", exact=True).click()
    page.get_by_role("link", name="7x6").click()
    expect(page.get_by_text("This line is not on this page")).to_be_visible()
    expect(page.locator("#grid")).to_be_hidden()
    page.get_by_role("link", name="Start").click()
    expect(page.locator("#grid")).to_be_visible()

    page = visit(solution, history="7x5, 7x6")
    expect(page.locator(".hand.never")).to_have_count(56)
    page.get_by_label("Your hand").fill("123")
    expect(page.locator("#answer")).to_contain_text("no meaningful play")


def test_text_in_a_link_or_a_note_stays_text(visit, expect):
    nasty = "</script><b id=odd>$data"
    page = visit(
        replace(solved(), version=nasty),
        fragment="#bids=<b id=odd>9x9,constructor&hand=<i>",
        depth=0,
    )
    expect(page.locator("#trail")).to_contain_text("<b id=odd>9x9")
    expect(page.locator("#missing")).to_be_visible()
    expect(page.locator("header")).to_contain_text(nasty)
    assert page.locator("#odd").count() == 0


@pytest.mark.parametrize(
    ("rules", "dice", "hand"),
    [
        ("dahua", "2v1", (1, 4)),
        ("bluff", "2v1v1", (2, 6)),
        ("chuiniu", "1v1", (3,)),
        (ls.Rules.preset("perudo", labels="poker", exact="regain"), "2v1", (3, 5)),
    ],
)
def test_other_games(visit, expect, rules, dice, hand):
    solution = solved(rules, dice)
    page, bid = visit(solution, PHONE, depth=1), favourite(solution, hand)
    page.get_by_label("Your hand").fill(show_hand(solution.rules, hand).lower().replace(" ", ""))
    assert_shows_play(page, expect, solution, hand, [])
    page.locator("#actions").get_by_role("link", name=bid, exact=True).click()
    expect(page.locator("#turn")).to_contain_text("second player")
    page.locator(".hand").last.click()
    assert_shows_play(page, expect, solution, (6,), [bid])


def test_rare_lines_give_way_to_the_size_limit(tmp_path, monkeypatch):
    def size(**options):
        solved().export(tmp_path / "round.html", min_reach=1e-3, **options)
        return (tmp_path / "round.html").stat().st_size

    bare, whole = size(depth=0), size()
    monkeypatch.setattr("liarsolve.reports.explorer.page.MAX_BYTES", 20_000)
    assert bare + 15_000 < size() <= bare + 20_000 < whole


@pytest.mark.parametrize("options", [{"min_reach": 2}, {"depth": -1}, {"history": "9x9"}])
def test_bad_options_write_nothing(tmp_path, options):
    with pytest.raises(ls.InputError):
        solved().export(tmp_path / "round.html", **options)
    assert not list(tmp_path.iterdir())
