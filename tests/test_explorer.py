"""The explorer of a single round, tapped through in a headless browser."""

import itertools
import random
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from browser import DESKTOP, PHONE, certainties, number, open_tab

import liarsolve as ls
from liarsolve.game.hands import all_hands
from liarsolve.game.notation import in_words, show_hand
from liarsolve.reports.explorer.round_data import colour_of
from liarsolve.solutions.solved import profile_of

POKER = ls.Rules.preset("perudo", labels="poker", exact="regain")
ROUNDS = [
    ("taenkeboks", "3v2"),
    ("taenkeboks", "2v2v1"),
    ("dahua", "2v1"),
    ("bluff", "2v1v1"),
    ("chuiniu", "1v1"),
    (ls.Rules.preset("liarsdice", wilds_off="any", order="either"), "2v1"),
    (POKER, "2v1"),
]
STORED = sorted((Path(__file__).parent / "stored").glob("*/*.liar"))


@cache
def solved(rules="taenkeboks", dice="3v2"):
    return ls.solve(rules, dice, target=0.03, max_iterations=200, threads=1)


def favourite(solution, hand, history=()):
    strategy = solution.strategy(hand, history)
    return str(max(strategy, key=strategy.get))


def sloppy_history(solution, rng, longest=6):
    """Bids of players who often make one of the lowest raises instead of the solution's."""
    now = ls.Round(solution.rules, solution.dice)
    hands = now.roll(rng)
    for _ in range(rng.randint(1, longest)):
        said = solution.sample(hands[now.turn], now.history, rng=rng)
        if rng.random() < 0.5 or not isinstance(said, ls.Bid):
            said = rng.choice(now.legal[:8])
        if isinstance(said, ls.Bid):
            now = now.play(said)
    return now if now.history else now.play(now.legal[0]), hands


def link(solution, history, hand):
    bids = ",".join(map(str, history))
    seat = len(history) % len(solution.dice)
    return f"#bids={bids}&hand={show_hand(solution.rules, hand)}&seat={seat}"


@pytest.fixture(scope="module")
def tab():
    with open_tab() as opened:
        yield opened


@pytest.fixture
def visit(tab, tmp_path):
    """Open a solution's page."""
    numbers = itertools.count()

    def open_page(solution, fragment="", viewport=PHONE, **options):
        path = tmp_path / f"{next(numbers)}.html"
        solution.export(path, **options)
        return tab.open(path, fragment, viewport)

    tab.faults.clear()
    yield open_page
    assert not tab.faults


def assert_shows_play(tab, solution, hand, history, within="#answer"):
    """The shares are those of `strategy`, and any values are the library's."""
    tab.assert_plays(solution.strategy(hand, history), within)
    spot, seats = profile_of(solution).spot(history), len(solution.dice)
    actions = {str(action): action for action in spot.legal}
    for name, (share, *figures) in tab.plays(within).items():
        assert len(figures) in (0, 2 if solution.goal == "round" else 1)
        if figures and share:
            value = spot.value(actions[name])[spot.hands.index(tuple(hand))]
            assert figures[0] == pytest.approx(value, abs=6e-4)
        for loses in figures[1:]:
            assert (1 - loses) / (seats - 1) - loses == pytest.approx(figures[0], abs=3e-3)


def assert_every_hand_plays_its_strategy(tab, solution, history):
    tab.follow(f"#bids={','.join(map(str, history))}")
    played = tab.page.evaluate(
        "[...at.spot.policy].map(([move, row]) => [nameOf(move, at.spot.last).name, [...row]])"
    )
    cup = solution.dice[len(history) % len(solution.dice)]
    for place, hand in enumerate(all_hands(solution.rules.sides, cup)):
        strategy = {str(a): p for a, p in solution.strategy(hand, history).items() if p}
        shown = {name: row[place] for name, row in played if row[place]}
        assert shown == pytest.approx(strategy, abs=1e-9), (hand, history)


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_tap_through_a_round_and_link_to_it(visit, viewport):
    solution = solved()
    tab = visit(solution, viewport=viewport)
    assert "Pick your seat" in tab.text("#where") and tab.on_first_screen("#seats")
    tab.tap('[data-seat="0"]')
    assert "Roll your 3 dice" in tab.text("#typing")
    for face in 5, 2, 5:
        tab.page.get_by_label(f"Add a {face}").click()
    tab.ready()
    assert_shows_play(tab, solution, (2, 5, 5), [])
    assert all(len(figures) == 3 for figures in tab.plays().values())
    assert tab.on_first_screen("#advice .main") and tab.text("#advice").startswith("Say")
    tops = [tab[part].bounding_box()["y"] for part in ("#advice", "#answer", "#moves")]
    assert tops == sorted(tops)

    tab.say(bid := favourite(solution, "255")).tap('[data-seat="1"]')
    assert "That is 3 dice. This cup holds 2 dice" in tab.text("#typing")
    for typed in "61", "[1, 6]", "⚅⚀", "１ ６":
        assert_shows_play(tab.type_hand(typed), solution, (1, 6), [bid])
    address = tab["#link"].get_attribute("href")
    assert_shows_play(visit(solution, address, viewport), solution, (1, 6), [bid])


def test_the_odds_of_the_bid_are_shown_plain_and_given_the_bids(visit):
    solution = solved("taenkeboks", "2v2v1")
    bid = ls.Round("taenkeboks", "2v2v1").play(favourite(solution, "55")).last
    tab = visit(solution, f"#bids={bid}&hand=36")
    assert re.search("by the dice alone, and .* bid as the solution does", tab.text(".odds"))
    spot = profile_of(solution).spot([bid])
    plain = float(ls.odds("taenkeboks", bid, "36", others=[1, 2]))
    given = spot.odds(bid)[spot.hands.index((3, 6))]
    assert abs(plain - given) > 0.005
    shown = [*map(number, tab[".odds b"].all_inner_texts())]
    assert shown == pytest.approx([plain, given], abs=6e-4)


@pytest.mark.parametrize(("rules", "dice"), ROUNDS)
def test_any_legal_round_is_followed_to_its_end_as_the_solution_plays(visit, rules, dice):
    solution, rng = solved(rules, dice), random.Random(1)
    tab = visit(solution)
    for strays in 0.3, 1:
        now = ls.Round(solution.rules, dice)
        hands = now.roll(rng)
        while not now.call:
            hand = hands[now.turn]
            tab.tap(f'[data-seat="{now.turn}"]')
            tab.type_hand(show_hand(solution.rules, hand).lower().replace(" ", ""))
            assert_shows_play(tab, solution, hand, now.history)
            said = favourite(solution, hand, now.history)
            if rng.random() < strays and len(now.history) < 4:
                said = rng.choice(now.legal[:4])
            tab.say(said)
            now = now.play(said)
        assert "Lift the cups" in tab.text("#verdict")
        tab.tap("#ending .main")
        assert not tab.bids() and tab["#hand"].input_value() == ""


@pytest.mark.parametrize(("rules", "dice"), ROUNDS)
def test_every_hand_plays_as_the_solution_does_after_any_bids(visit, rules, dice):
    solution, rng = solved(rules, dice), random.Random(2)
    tab = visit(solution)
    for _ in range(15):
        now, _ = sloppy_history(solution, rng)
        assert_every_hand_plays_its_strategy(tab, solution, now.history)


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_stored_file_is_played_as_it_always_was(visit, path):
    solution, rng = ls.load(path), random.Random(3)
    tab = visit(solution)
    for _ in range(4):
        now, hands = sloppy_history(solution, rng, longest=3)
        assert_every_hand_plays_its_strategy(tab, solution, now.history)
        tab.follow(link(solution, now.history, hands[now.turn]))
        assert_shows_play(tab, solution, hands[now.turn], now.history)


@pytest.mark.parametrize(
    ("rules", "dice", "hand", "history", "calls"),
    [
        ("taenkeboks", "4v4v4", "1234", ["5x5", "5x6"], False),
        ("chuiniu", "5v5", "11111", ["4x4", "4x6", "5x1"], False),
        ("chuiniu", "5v5", "25566", ["4x6", "5x4", "6x3"], True),
    ],
)
def test_a_move_that_the_hand_proves_wrong_is_not_advised(visit, rules, dice, hand, history, calls):
    solution = barely_solved(rules, dice)
    tab = visit(solution, f"#bids={','.join(history)}&hand={hand}")
    tab.assert_plays(solution.strategy(hand, history))
    assert tab.plays().get("call", [0])[0] == calls
    assert certainties(tab.text(".odds")) == ["0%" if calls else "100%"]
    assert_every_hand_plays_its_strategy(tab, solution, history)


@cache
def barely_solved(rules, dice):
    return ls.solve(rules, dice, max_iterations=2, threads=1)


@pytest.mark.parametrize(
    "history", ["3x4,3x6,4x4", "2x3,4x2,5x2", "1x2,1x5,2x3,2x6,3x3,3x6,4x3", "1x2,1x3,1x4"]
)
def test_a_chance_that_only_rounds_to_certainty_is_not_shown_as_one(visit, history):
    tab = visit(barely_solved("chuiniu", "5v5"), f"#bids={history}&hand=22356&seat=1")
    assert "by the dice alone" in tab.text(".odds") and not certainties(tab.text("main"))
    ends = tab.page.evaluate("[0, 1e-9, 0.00049, 0.9996, 1].map(chance => percent(chance))")
    assert ends == ["<0.1%", "<0.1%", "<0.1%", ">99.9%", ">99.9%"]


@pytest.mark.parametrize(
    ("history", "hand", "plain"),
    [
        ("3x4", "12256", "53.9%"),
        ("3x4,3x6,4x4", "12456", "53.9%"),
        ("2x3,4x2,5x2", "12256", "53.9%"),
        ("1x2,1x5,2x3,2x6,3x3,3x6,4x3", "12256", "21.0%"),
    ],
)
def test_a_slow_round_at_five_dice_each_has_only_the_plain_odds(visit, history, hand, plain):
    tab = visit(solved("chuiniu", "5v5"), f"#bids={history}&hand={hand}&seat=1")
    assert tab.read(".odds b", "one.textContent") == [plain]
    assert {len(figures) for figures in tab.plays().values()} == {1}
    assert not certainties(tab.text("main"))


@pytest.mark.parametrize(("rules", "dice"), [*ROUNDS[:3], ("chuiniu", "5v5")])
def test_after_a_stray_only_the_dice_give_figures(visit, rules, dice):
    solution, rng, strays = solved(rules, dice), random.Random(4), 0
    tab = visit(solution, viewport=DESKTOP)
    for _ in range(15):
        now, hands = sloppy_history(solution, rng)
        if profile_of(solution).spot(now.history).chance:
            continue
        strays, hand = strays + 1, hands[now.turn]
        tab.follow(link(solution, now.history, hand))
        plain = ls.odds(solution.rules, now.last, hand, others=now.others)
        assert certainties(tab.text("main")) == ([f"{100 * plain}%"] if plain in (0, 1) else [])
        assert number(tab.text(".odds b")) == pytest.approx(plain, abs=1.1e-3)
        assert "never or hardly ever makes" in tab.text("#standing")
        assert all(len(figures) == 1 and figures[0] for figures in tab.plays().values())
        assert tab[".hand"].count() > 5 and not tab[".hand.never"].count()
        assert "%" not in tab.text("#pad")
    assert strays > 5


def test_the_top_reply_is_never_the_worst_of_rows_that_differ(visit):
    solution = ls.solve("chuiniu", "2v2", max_iterations=4, threads=1)  # so some spots are rough
    tab, start, valued, unsettled = visit(solution), profile_of(solution).spot(), 0, 0
    bids = [bid for bid in start.policy if start.after(bid).chance > 0.01]
    for bid, hand in zip(itertools.cycle(bids), all_hands(6, 2)):
        rows = list(tab.follow(link(solution, [bid], hand)).plays().values())
        if len(rows[0]) > 1:
            valued, values = valued + 1, [value for _, value, _ in rows]
            assert values[0] > min(values) or values[0] >= max(values) - 0.021
        else:
            unsettled += 1
            assert "has not settled this spot" in tab.text("#answer")
    assert valued and unsettled


def test_sampled_values_agree_with_exact_ones(visit):
    tab = visit(solved("taenkeboks", "2v2v1"), "#hand=36")
    exact = tab.plays()
    assert "≈" not in tab.text("#answer")
    tab.page.evaluate("data.mostWork = -1; showRound()")
    for name, (_, value, _) in tab.ready().plays().items():
        assert value == pytest.approx(exact[name][1], abs=0.025)
    assert "≈ marks a figure from sampled rounds" in tab.text("#answer")


def test_the_advice_is_drawn_from_the_mix_and_stays_for_the_deal(visit):
    solution = solved("chuiniu", "2v2")
    hand = next(h for h in all_hands(6, 2) if max(solution.strategy(h).values()) < 0.7)
    tab = visit(solution, link(solution, [], hand))
    advised = tab.moves("#advice")
    assert "drawn at random" in tab.text("#advice")
    assert tab.reload().moves("#advice") == advised
    assert tab.tap("#advice .main").tap("#undo").moves("#advice") == advised
    drawn = tab.page.evaluate(
        "Array.from({ length: 3000 }, (_, n) => (deal = n, advice(at.own.place)[0].dataset.move))"
    )
    for action, chance in solution.strategy(hand).items():
        assert drawn.count(str(action)) / len(drawn) == pytest.approx(chance, abs=0.03)


def test_my_hand_and_my_seat_stay_mine(visit):
    solution = solved("chuiniu", "2v2")
    tab = visit(solution).tap('[data-seat="0"]').type_hand("34")
    tab.say(bid := favourite(solution, "34"))
    assert tab.text("#turn") == "What does the second player say?" and not tab.plays()

    tab.type_hand("35").tap("#all")
    tab[".hand"].first.wait_for()
    tab.tap('.hand[aria-label="6 6"]')
    assert_shows_play(tab, solution, (6, 6), [bid], within="#peek")
    tab.tap("#peek > .move").say(reply := favourite(solution, "66", [bid]))
    assert tab.text("#turn").startswith("Your turn")
    assert_shows_play(tab, solution, (3, 5), [bid, reply])

    tab.back().back()
    assert not tab.bids() and tab['[data-seat="0"]'].get_attribute("aria-pressed") == "true"
    assert_shows_play(tab, solution, (3, 5), [])


def test_a_double_tap_enters_one_bid(visit):
    tab = visit(solved(), "#seat=0&bids=2x2")
    box = tab["#pad button"].nth(1).bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    tab.page.mouse.click(*middle)
    # The second tap comes once the page has changed, and by the clock of the first.
    tab.page.evaluate(
        """async ([clientX, clientY]) => {
            while (document.body.inert) await new Promise(go => setTimeout(go, 5));
            const tap = new MouseEvent("click", { clientX, clientY, detail: 1, bubbles: true });
            Object.defineProperty(tap, "timeStamp", { value: lastTap.timeStamp + 200 });
            document.querySelector("#pad button").dispatchEvent(tap);
        }""",
        middle,
    )
    assert len(tab.ready().bids()) == 2


def test_a_hand_is_a_mistake_only_once_it_cannot_come_right(visit):
    tab = visit(solved(), "#seat=0")
    for typed, left in ("1", "2 dice to go."), ("1 2", "1 die to go."), ("12,", "1 die to go."):
        assert tab.type_hand(typed).text("#typing") == left
        assert tab["#hand"].get_attribute("aria-invalid") == "false"
    mistakes = {"127": "“7” is not a face", "1 2 x": "“X” is not a face", "1234": "That is 4 dice"}
    for typed, named in mistakes.items():
        assert named in tab.type_hand(typed).text("#typing .mistake")


@pytest.mark.parametrize(
    ("rules", "dice", "last", "spellings"),
    [
        ("taenkeboks", "3v2", "2x2", ["4x3", "4 3", "4×3", "Four threes!", "fire treere", "5ens"]),
        ("dahua", "2v1", "3x2", ["3x4", "三个四", "3x5 zhai", "3个1", "开"]),
        (POKER, "2v1", "1x2", ["2 kings", "2xQ", "two aces", "calza", "dudo"]),
    ],
)
def test_a_bid_can_be_typed_as_the_referee_reads_it(visit, rules, dice, last, spellings):
    tab, now = visit(solved(rules, dice)), ls.Round(rules, dice, history=[last])
    for typed in spellings:
        then = now.play(typed)
        assert tab.follow(f"#bids={last}").type_bid(typed).bids()[1] == str(then.call or then.last)
    assert "is not a raise after" in tab.follow(f"#bids={last}").type_bid(last).text("#refusal")
    assert "is not a bid" in tab.type_bid("what").text("#refusal") and len(tab.bids()) == 1


def test_a_mistake_in_a_link_is_named_and_my_hand_is_kept(visit):
    tab = visit(solved())
    mistakes = {
        "bids=4x7": "is not a bid in this round: these dice have no face 7",
        "bids=99x3": "is not a bid in this round: its bids run from 2 ens to 7x6",
        "bids=call": "There is no bid to call",
        "bids=4x3,call,5x3": "comes after the call",
        "bids=4x3,3x2": "3x2 is not a raise after 4x3",
        "seat=2": "There is no seat=2 at this table",
        "hand=122": "gives hand twice",
        "bid=4x3": "The address has “bid”, but this page reads only bids, hand and seat",
    }
    for part, named in mistakes.items():
        assert named in tab.follow(f"#hand=255&{part}").text("#missing")
        assert not tab["#position"].is_visible()
    assert_shows_play(tab.tap("#missing button"), solved(), (2, 5, 5), [])
    for bids in "5ens", "5 ENS", "2×2,five of a kind":
        assert tab.follow(f"#bids={bids}").bids()[-1] == "5 ens"


def test_a_bid_keeps_its_colour(visit):
    tab, colours = visit(solved()), set()
    for bid in "2 ens", "3x2", "4 ens", "5x2":
        tab.say(bid)
        if tab["#higher"].is_visible():
            tab.tap("#higher")
        colours.add(tab['#pad [data-move="5x3"]'].get_attribute("style"))
    assert len(colours) == 1
    assert tab['#pad [data-move="6x3"]'].get_attribute("style") not in colours


def linear(parts):
    parts = np.array(parts) / 255
    return np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)


def cielab(colour):
    to_xyz = np.array([[0.434, 0.376, 0.19], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])
    x, y, z = np.cbrt(to_xyz @ linear(list(bytes.fromhex(colour[1:]))))
    return np.array([116 * y, 500 * (x - y), 200 * (y - z)])


def test_the_colours_of_bids_within_three_counts_can_be_told_apart():
    bids = [bid for bid in ls.Round("taenkeboks", "4v4").legal if 3 <= bid.count <= 5]
    colours = {bid: cielab(colour_of(bid)) for bid in (*bids, ls.CALL)}
    for one, other in itertools.combinations(colours, 2):
        assert np.linalg.norm(colours[one] - colours[other]) > 15, (one, other)


def test_a_phone_gets_a_keypad_and_scrolls_to_the_new_spot(visit):
    tab = visit(solved(), "#hand=255")
    assert tab["#hand"].get_attribute("inputmode") == "numeric"
    assert tab.say("7x5").on_first_screen("#turn")
    assert visit(solved(POKER, "2v1"))["#hand"].get_attribute("inputmode") == "text"


def luminance(colour):
    return linear([int(part) for part in re.findall(r"\d+", colour)[:3]]) @ [0.2126, 0.7152, 0.0722]


def test_labels_are_large_enough_and_stand_out(visit):
    tab = visit(solved(), viewport=DESKTOP)
    assert tab[".hand"].count() == 56 and tab[".trappe"].get_attribute("aria-label") == "1 2 3"
    assert tab.follow("#bids=3 ens")[".hand"].count() == 21
    styles = tab[".bar > span"].evaluate_all(
        "spans => spans.map(span => getComputedStyle(span))"
        ".map(style => [parseFloat(style.fontSize), style.color, style.backgroundColor])"
    )
    assert len({paper for *_, paper in styles}) > 4
    for size, *colours in styles:
        dark, light = sorted(map(luminance, colours))
        assert size >= 12 and (light + 0.05) / (dark + 0.05) >= 4.5


def test_the_keyboard_and_a_screen_reader(visit):
    tab = visit(solved(), "#seat=1", DESKTOP)

    def has_focus(part):
        return part.evaluate("part => part === document.activeElement")

    tab.page.get_by_role("button", name=in_words(solved().rules, ls.Bid(3, 3))).press("Enter")
    assert has_focus(tab.ready()["#turn"])
    assert tab.page.get_by_role("heading", name=re.compile("facing three threes")).count() == 1

    tab.page.get_by_role("button", name="Skip the hands").press("Enter")
    assert has_focus(tab["#rules"])
    tab.page.keyboard.press("Shift+Tab")
    tab.page.keyboard.press("ArrowRight")
    assert has_focus(tab[".hand"].nth(1))
    tab.page.keyboard.press("Tab")
    assert has_focus(tab["#rules"])


def test_text_in_a_link_or_a_note_stays_text(visit):
    nasty = "</script><b id=odd>$data"
    fragment = "#bids=<b id=odd>9x9,constructor&hand=<i>&seat=constructor"
    tab = visit(replace(solved(), version=nasty), fragment)
    assert "<b id=odd>9x9" in tab.text("#missing") and nasty in tab.text("#summary")
    assert not tab["#odd"].count()


def test_the_page_opens_at_its_history_and_no_cut_off_shortens_it(visit):
    tab = visit(solved(), history="7x4, 7x5", depth=0, min_reach=0.5)
    tab.tap('[data-seat="0"]').type_hand("123")
    assert_shows_play(tab, solved(), (1, 2, 3), ["7x4", "7x5"])
    assert tab.say("7x6").bids() == ["7x4", "7x5", "7x6"]


@pytest.mark.parametrize("options", [{"min_reach": 2}, {"depth": -1}, {"history": "9x9"}])
def test_bad_options_write_nothing(tmp_path, options):
    with pytest.raises(ls.InputError):
        solved().export(tmp_path / "round.html", **options)
    assert not list(tmp_path.iterdir())
