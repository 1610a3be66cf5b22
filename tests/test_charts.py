"""Charts: their rows against the strategy, and their pictures for every preset."""

import io
import itertools
import re
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure

import liarsolve as ls
from liarsolve.game.hands import all_hands, true_count
from liarsolve.game.ladder import ladder
from liarsolve.game.presets import PRESETS
from liarsolve.reports.charts import canvas, frame, palette, range_grid, replies
from liarsolve.reports.charts.captions import in_hundred
from liarsolve.reports.charts.kinds import KINDS
from liarsolve.reports.charts.match_map import colour_of
from liarsolve.reports.charts.pictures import save_chart
from liarsolve.reports.hand_kinds import bands, proving_false
from liarsolve.solutions.wording import show_error


@cache
def solved(rules, dice):
    return ls.solve(rules, dice, target=0.02, max_iterations=200, threads=1)


@pytest.fixture(autouse=True)
def briefly_tuned(monkeypatch):
    monkeypatch.setattr("liarsolve.cards.sheet.tuning.STEPS", 2)


@pytest.fixture
def file(tmp_path):
    solved("taenkeboks", "2v1").save(tmp_path / "round.liar")
    return tmp_path / "round.liar"


def words(figure):
    return " ".join(" ".join(t.get_text() for ax in figure.axes for t in ax.texts).split())


def assert_fits(figure):
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.draw_without_rendering()
    for text in figure.axes[0].texts:
        box = text.get_window_extent(renderer)
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), text


@pytest.mark.parametrize(
    ("rules", "dice"),
    [
        *((name, "1v2") for name in PRESETS),
        ("chuiniu", "1v1v1"),
        (ls.Rules.preset("perudo", labels="poker", exact="regain"), "1v1"),
        (ls.Rules.preset("chuiniu", sides=12), "1v1"),
        (ls.Rules.preset("chuiniu", sides=2), "1v9"),
    ],
)
def test_a_chart_fits_its_page_and_states_its_rules_and_error(rules, dice, monkeypatch):
    monkeypatch.setattr(canvas, "DPI", 100)
    solution = solved(rules, dice)
    opening = Counter(solution.strategy([2])).most_common(1)[0][0]
    for kind, history in ("range", [opening]), ("reply", ()), ("sheet", ()):
        figure = ls.chart(solution, kind, history=history)
        assert solution.rules.title in words(figure)
        if kind == "sheet":  # which is not the solution, and must not borrow its figure
            assert "its exploitability is" in words(figure)
        else:
            assert show_error(solution.exploitability) in words(figure)
        # Drawing is slow, so the ordinary presets share the check.
        if rules not in ("perudo", "palifico", "dudo", "openspiel", "chuiniu"):
            assert_fits(figure)


def test_the_grid_holds_each_of_252_hands_once_under_its_best_face():
    rules, hands = ls.Rules.preset("chuiniu"), all_hands(6, 5)
    places = [
        (hand, band.label, face)
        for band in bands(rules, hands)
        for face, block in band.blocks.items()
        for hand in block
    ]
    assert sorted(hand for hand, *_ in places) == list(hands)
    assert ((1, 2, 5, 5, 6), "holds 3", 5) in places
    top = bands(ls.Rules.preset("taenkeboks"), all_hands(6, 4))[0]
    assert (top.label, [*top.blocks.values()]) == ("trappe", [[(1, 2, 3, 4)]])


def test_the_grid_paints_each_action_as_often_as_it_is_played():
    solution = solved("taenkeboks", "2v1")
    rows = ls.chart_data(solution)
    assert all(row.probability == solution.strategy(row.hand)[row.action] for row in rows)
    boxes, painted = ls.chart(solution).axes[0].collections[0], Counter()
    for path, colour in zip(boxes.get_paths(), boxes.get_facecolor(), strict=True):
        if (box := path.get_extents()).height == pytest.approx(range_grid.BAR):
            painted[tuple(colour[:3])] += box.width
    whole = painted.pop(to_rgb(palette.PALE))
    played = Counter()
    for row in rows:
        played[row.action] += row.probability / 21
    commonest, often = played.most_common(1)[0]
    assert painted[to_rgb(palette.face_colour(commonest))] / whole == pytest.approx(often)
    assert sum(painted.values()) == pytest.approx(whole)


def labels(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_on_the_path_a_hand_that_never_comes_here_is_marked():
    solution = ls.solve("taenkeboks", "2v1", target=0.05, threads=1, lock={"opening": "honest"})
    rows = [row for row in solution.table(depth=2) if row.status == "unreached"]
    absent = [row for row in rows if row.history == rows[0].history]
    assert labels(ls.chart(solution, history=rows[0].history)).count("never") == len(absent)


@pytest.mark.parametrize(
    ("dice", "history"),
    [("2v1", "5x5"), ("2v1", "5x4, 5x5"), ("2v1", "5x3, 5x4, 5x5"), ("1v1v1", "5x4, 5x5, 5x6")],
)
def test_after_a_stray_bid_no_hand_is_ruled_out_and_no_figure_is_given(dice, history):
    solution = solved("taenkeboks", dice)
    assert not solution._profile.spot(history).chance
    cup = solution.dice[(history.count(",") + 1) % len(solution.dice)]
    rows = ls.chart_data(solution, history=history)
    assert {(row.hand, row.action): row.probability for row in rows} == {
        (hand, action): share
        for hand in all_hands(6, cup)
        for action, share in solution.strategy(hand, history).items()
        if share
    }
    assert {row.value for row in rows} == {None}
    answers = ls.chart_data(solution, "reply", history=history)
    for held, reach in {row.matching: row.reach for row in answers}.items():
        rolls = itertools.product(range(1, 7), repeat=cup)
        counts = [true_count(solution.rules, [tuple(sorted(r))], answers[0].bid) for r in rolls]
        assert reach == pytest.approx(counts.count(held) / 6**cup)
    assert sum(row.reach * row.probability for row in answers) == pytest.approx(1)
    for kind in "range", "reply":
        figure = ls.chart(solution, kind, history=history)
        assert "no hand is ruled out" in words(figure) and "%" not in words(figure)
        assert not {"never", "rarely"} & set(labels(figure))


def test_after_a_stray_bid_nothing_is_said_of_later_turns():
    solution, asked = solved("taenkeboks", "2v1"), {"history": "5x5, 5x6", "seat": 1}
    assert not ls.chart_data(solution, "reply", **asked)
    assert "no play to show" in words(ls.chart(solution, "reply", **asked))


def test_a_call_is_filled_in_only_where_every_such_hand_proves_the_bid_false():
    rules = ls.Rules.preset("taenkeboks", sides=4)
    round_ladder = ladder(rules, (3, 1))
    for bid in round_ladder.bids:
        possible = defaultdict(bool)
        for hand, other in itertools.product(all_hands(4, 3), all_hands(4, 1)):
            is_true = true_count(rules, [hand, other], bid) >= bid.count
            possible[true_count(rules, [hand], bid)] |= is_true
        assert proving_false(round_ladder, 3, bid) == {n for n in possible if not possible[n]}


@pytest.mark.parametrize("kind", [k for k in KINDS if k not in ("card", "sheet")])
def test_a_title_is_plain_text_and_replaces_the_question(kind):
    solution, title = solved("taenkeboks", "2v1"), r"$5 \bet{ $10 <b>&"
    sources = {
        "odds": lambda: ls.odds_table("bluff", others=1),
        "match": lambda: ls.solve_match("chuiniu", "5v5"),
        "risk": lambda: [replace(solution, earnings=0.1)],
    }
    source = sources[kind]() if kind in sources else solution
    assert "?" in words(ls.chart(source, kind))
    with rc_context({"svg.fonttype": "none"}):
        ls.chart(source, kind, title=title).savefig(picture := io.BytesIO(), format="svg")
    drawn = " ".join(" ".join(ElementTree.XML(picture.getvalue()).itertext()).split())
    assert title in drawn and "?" not in drawn


@pytest.mark.parametrize("dpi", [70, 93, 140, 150])
def test_a_count_stays_beside_its_die_at_any_resolution(dpi):
    page = canvas.Canvas(ls.Rules.preset("chuiniu"), canvas.WIDTH)
    sentence = "Each cell has the usual move. A percentage says how often it is made. They bid 4"
    page.write(0, 0, [sentence, 4], 10)
    figure = page.finish(None)
    figure.set_dpi(dpi)
    FigureCanvasAgg(figure).draw()
    ax = figure.axes[0]
    gap = ax.patches[0].get_window_extent().x0 - ax.texts[-1].get_window_extent().x1
    assert 0 <= gap * 72 / dpi <= 3


def test_the_longest_title_fits():
    title = ("Wide Words " * 20)[:200]
    assert_fits(ls.chart(solved("taenkeboks", "2v1"), "error", title=title))
    assert_fits(ls.chart(ls.odds_table("bluff", others=1), title="W" * 200))
    with pytest.raises(ls.LimitError, match="at most 200"):
        ls.chart(ls.odds_table("bluff", others=1), title=title + "s")


def test_what_the_bounds_cannot_tell_from_even_has_one_neutral_colour():
    match = ls.solve_match("chuiniu", "5v5")
    colours = {at: colour_of(match.figures(at)) for at in match.positions}
    for at, colour in colours.items():
        (low, high), shown = match.figures(at).bounds, f"{match.chances(at)[0]:.1%}"
        assert (colour == palette.TOO_CLOSE) == (low <= 0.5 <= high or shown == "50.0%")
    assert 1 < list(colours.values()).count(palette.TOO_CLOSE) < len(colours)
    painted = ls.chart(match).axes[0].collections[0].get_facecolor()
    assert set(colours.values()) <= set(map(to_hex, painted))


def test_replies_against_a_walk_of_every_deal():
    solution, seen = solved(ls.Rules.preset("taenkeboks", sides=3), "2v1"), Counter()
    strategy = cache(solution.strategy)

    def walk(hands, history, chance):
        hand = hands[len(history) % 2]
        for action, share in strategy(hand, history).items():
            if share and len(history) % 2:
                held = true_count(solution.rules, [hand], history[-1])
                seen[history[-1], held, action] += chance * share
            if share and action is not ls.CALL:
                walk(hands, (*history, action), chance * share)

    for roll in itertools.product((1, 2, 3), repeat=3):
        walk((roll[:2], roll[2:]), (), 1 / 27)
    rows = ls.chart_data(solution, "reply")
    assert sum(row.reach * row.probability for row in rows) > 0.99 * sum(seen.values())
    for row in rows:
        expected = seen[row.bid, row.matching, row.action]
        assert row.reach * row.probability == pytest.approx(expected, abs=1e-5)


def test_odds_are_printed_exactly_and_a_long_table_is_trimmed():
    table = ls.odds_table("chuiniu", "1 1 6 6 2", others=[5, 5])
    assert {row.bid: row.chance for row in ls.chart_data(table)} == dict(table)
    assert "70.1%" in words(ls.chart(table))  # 7x6 is 13795/19683
    large = ls.odds_table("dahua", others=[5] * 8)
    shown = {row.bid for row in ls.chart_data(large)}
    assert all(not 0.001 < large[bid] < 0.999 for bid in large.keys() - shown)
    assert len(shown) < len(large) and "left out" in words(ls.chart(large))


def test_a_huge_odds_table_goes_up_in_steps():
    huge = ls.odds_table(ls.Rules.preset("chuiniu", sides=3), others=[10] * 20)
    counts = sorted({row.bid.count for row in ls.chart_data(huge)})
    assert len(counts) <= 60 and set(np.diff(counts)) == {2}
    assert "steps of 2" in words(ls.chart(huge))


def test_words_are_never_read_as_mathematics():
    nasty = r"$\nonsense{$ <b>&"
    solution = replace(solved("chuiniu", "1v2"), version=nasty)
    for kind in "range", "error":
        with rc_context({"svg.fonttype": "none"}):
            ls.chart(solution, kind).savefig(picture := io.BytesIO(), format="svg")
        assert nasty in " ".join(" ".join(ElementTree.XML(picture.getvalue()).itertext()).split())


def test_a_picture_that_fails_leaves_the_old_one_whole(tmp_path):
    (path := tmp_path / "a.svg").write_text("old")
    figure = ls.chart(ls.odds_table("bluff", others=1))
    broken = figure.text(0, 0, r"$\nonsense$")
    for save in figure.savefig, partial(save_chart, figure):
        with pytest.raises(ValueError, match="nonsense"):
            save(path)
        assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]
    broken.remove()
    figure.savefig(str(path))
    assert ElementTree.parse(path).getroot().tag.endswith("svg")


def test_threads_get_what_one_thread_does():
    solution = ls.solve(ls.Rules.preset("chuiniu", sides=3), "2v1", target=0.02, threads=1)

    def work(kind):
        ls.chart(solution, kind).savefig(picture := io.BytesIO(), format="raw", dpi=40)
        return picture.getvalue(), list(solution.table()), solution.advise("2 3").choices

    kinds = ["range", "reply", "sheet", "error"]
    with ThreadPoolExecutor(len(kinds)) as pool:
        together = list(pool.map(work, kinds))
    assert together == list(map(work, kinds))


@pytest.mark.parametrize("dice", ["2v1", "1v1v1"])
def test_a_match_shows_every_position(dice):
    match = ls.solve_match("chuiniu", dice, target=0.05, threads=1)
    figure = ls.chart(match)
    assert_fits(figure)
    assert [row.position for row in ls.chart_data(match)] == list(match.positions)
    assert all(f"{match.chances(at)[0]:.1%}" in words(figure) for at in match.positions)


def test_the_error_ends_at_the_certificate():
    solution = solved("taenkeboks", "2v1")
    rows, figure = ls.chart_data(solution, "error"), ls.chart(solution, "error")
    assert (rows[-1].exploitability, rows[-1].certified) == (solution.exploitability, True)
    plotted = figure.axes[0].lines[0].get_ydata()
    assert plotted == pytest.approx([50 * row.exploitability for row in rows])
    assert figure.axes[0].get_ylabel() == "error, in rounds in 100"
    assert_fits(figure)


@pytest.mark.parametrize("dice", ["2v1", "1v1v1"])
def test_a_value_in_rounds_is_how_many_fewer_are_lost(dice):
    solution = solved("taenkeboks", dice)
    for value, loses in zip(solution.values, solution.summary().loses, strict=True):
        fair_share = 1 / len(solution.dice)
        assert in_hundred(solution, value) == pytest.approx(100 * (fair_share - loses), abs=0.01)


@pytest.mark.parametrize(("dice", "point"), [("2v1", (50, 65)), ("1v1v1", (200 / 3, 260 / 3))])
def test_risk_is_drawn_in_rounds(dice, point):
    solution = replace(solved("taenkeboks", dice), earnings=0.3)
    drawn, fair_share = ls.chart([solution]).axes[0].lines
    assert drawn.get_xydata()[0] == pytest.approx((point[0] * solution.exploitability, point[1]))
    assert fair_share.get_ydata()[0] == pytest.approx(point[0])


def test_a_bid_of_ens_has_one_colour_whatever_it_follows():
    faced = ls.Bid(4, ls.ENS), ls.Bid(4, 3)
    assert {replies._colour(bid, ls.Bid(5, ls.ENS)) for bid in faced} == {replies.TO_ENS}


def test_the_example_of_a_switch_is_one_that_the_hand_makes(monkeypatch):
    monkeypatch.setattr(replies, "spoken", lambda action: [str(action)])
    monkeypatch.setattr(frame, "given", lambda bid, hand: [f"<{bid}|{''.join(map(str, hand))}> "])
    solution = solved("taenkeboks", "2v1")
    said = words(ls.chart(solution, "reply", seat=0))
    faced, hand, bid = re.search(r"<([^<]+)\|(\d+)> Your switch is (\w+)\.", said).groups()
    made = {
        (str(row.history[-1]), row.hand, str(row.action))
        for row in solution.table(min_reach=0)
        if row.history and row.probability
    }
    assert (faced, tuple(map(int, hand)), bid) in made and bid[-1] != faced[-1]


def test_notes_speak_only_of_blanks_and_stars_that_are_there():
    solution = solved("taenkeboks", "2v1")
    assert frame.BLANK in words(ls.chart(solution, "reply"))  # no hand holds 0 towards ens
    assert "blank" not in words(ls.chart(solution, "reply", history="5x5"))
    for kind in "openings", "calls":
        assert "*" not in words(ls.chart(solution.summary(seeds=[solution]), kind))


@pytest.mark.parametrize("kind", ["range", "reply", "openings", "calls", "odds", "match"])
def test_no_letters_stand_on_a_middling_colour(kind):
    sources = {
        "odds": lambda: ls.odds_table("chuiniu", others=9),
        "match": lambda: ls.solve_match("chuiniu", "5v5"),
    }
    source = sources[kind]() if kind in sources else solved("chuiniu", "1v2")
    fills = ls.chart(source, kind).axes[0].collections[0].get_facecolor()
    for colour in *map(to_hex, fills), *palette.HUES:
        luminance = np.array(to_rgb(colour)) ** 2.2 @ [0.2126, 0.7152, 0.0722]
        assert luminance < 0.18 if palette.ink_on(colour) == palette.WHITE else luminance > 0.33


def test_a_chart_scales_into_the_axes_given():
    figure = Figure((6, 3))
    left, right = figure.subplots(1, 2)
    assert ls.chart(solved("taenkeboks", "2v1"), ax=left) is figure
    assert_fits(figure)
    assert not right.texts
    assert max(text.get_window_extent().x1 for text in left.texts) <= left.bbox.x1


def test_colours_stay_apart_for_colour_blind_readers():
    # Viénot, Brettel and Mollon's protanope and deuteranope, on linear RGB.
    eyes = (
        [[0.112, 0.888, 0], [0.112, 0.888, 0], [0.004, -0.004, 1]],
        [[0.293, 0.707, 0], [0.293, 0.707, 0], [-0.022, 0.022, 1]],
    )

    def closest(colours):
        linear = np.array([to_rgb(colour) for colour in colours]) ** 2.2
        seen = (np.clip(linear @ np.transpose(eye), 0, 1) ** (1 / 2.2) for eye in eyes)
        return min(np.linalg.norm(a - b) for s in seen for a, b in itertools.combinations(s, 2))

    usual = [f"C{number}" for number in range(8)]
    assert closest([*palette.HUES, palette.CALLS[ls.CALL]]) > 0.1 > closest(usual)


def test_a_notebook_shows_a_chart_and_pyplot_is_never_loaded():
    code = (
        "import sys, liarsolve as ls\n"
        "png = ls.chart(ls.odds_table('bluff', others=2))._repr_png_()\n"
        "print(png[1:4].decode(), 'matplotlib.pyplot' in sys.modules, 'numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "PNG False False\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "rnage"}, "Did you mean range"),
        ({"kind": "match"}, "drawn from a match"),
        ({"kind": "sheet", "history": "2x2"}, "takes no history"),
        ({"kind": "reply", "seat": 2}, "no seat 2"),
        ({"kind": "reply", "seat": True}, "no seat True"),
        ({"seat": 0}, "takes no seat"),
        ({"history": "3x3, 2x2"}, "cannot follow"),
        ({"title": 5}, "must be text"),
        ({"ax": [1]}, "one Matplotlib Axes"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ls.InputError, match=message):
        ls.chart(solved("taenkeboks", "2v1"), **options)


def test_the_command_writes_each_format(cli, file, tmp_path):
    for name, options in (
        ("a.PNG", ()),
        ("a.svg", ("--history", "2x2")),
        ("a.pdf", ("--kind", "sheet")),
    ):
        assert cli("chart", file, *options, "--out", tmp_path / name).status == 0
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert b"/Count 1 " in pdf and b"595.28 841.89" in pdf


def test_the_command_takes_a_title(cli, file, tmp_path):
    with rc_context({"svg.fonttype": "none"}):
        assert cli("chart", file, "--title", "Æ $1", "--out", tmp_path / "a.svg").status == 0
    assert "Æ $1" in (tmp_path / "a.svg").read_text("utf-8")


def test_the_command_prints_the_rows(cli, file):
    assert cli("chart", file, "--kind", "reply", "--json").json["rows"][0]["probability"] > 0
    odds = cli("chart", "chuiniu", "--hand", "6", "--others", "1,2", "--json").json["rows"]
    assert {row["bid"]: row["chance"] for row in odds}["4x6"] == pytest.approx(1 / 27)
    assert cli("chart", "chuiniu", "1v1", "--json").json["rows"][0]["position"] == "1v1"


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("round.liar", "--out chart.png"),
        ("round.liar --out a.gif", ".png, .svg, .pdf"),
        ("round.liar --out no/a.png", "no folder"),
        ("round.liar --hand 12 --out a.png", "are for odds"),
        ("none.liar --out a.png", "none.liar"),
        ("chuiniu --out a.png", "add DICE"),
        ("chuiniu 5v5 --kind range --out a.png", "liarsolve solve"),
        ("chuiniu 5v5 --history 2x2 --out a.png", "liarsolve solve"),
    ],
)
def test_the_command_refuses_bad_input(cli, file, monkeypatch, args, message):
    monkeypatch.chdir(file.parent)
    outcome = cli("chart", *args.split())
    assert outcome.status == 2 and message in outcome.err
    assert [path.name for path in file.parent.iterdir()] == ["round.liar"]
