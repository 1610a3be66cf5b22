"""What stands around every chart: its question, the words that it needs, and the footnote."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from liarsolve.game import Rules
from liarsolve.game.bids import ENS, EXACT, Action, Bid
from liarsolve.game.hands import (
    Hand,
    all_hands,
    can_be_special,
    can_be_staircase,
    is_staircase,
    true_count,
)
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import in_words
from liarsolve.game.words import NAMES
from liarsolve.reports.charts.canvas import (
    DPI,
    PLAIN_TEXT,
    SMALL,
    WIDTH,
    Canvas,
    Chart,
    Phrase,
    figure_of,
    spoken,
    wrapped,
)
from liarsolve.reports.charts.captions import (
    ONE_EQUILIBRIUM,
    round_name,
    seat_name,
    solution_note,
    table_in_words,
)
from liarsolve.reports.charts.outlines import font_for
from liarsolve.reports.charts.palette import INK, MUTED, PALE, WHITE

if TYPE_CHECKING:
    from liarsolve.reports.hand_kinds import Holding
    from liarsolve.reports.summary import Summary
    from liarsolve.solutions.solved import SolvedRound

NEARLY_ALWAYS = 0.95
BLANK = "A blank seldom or never comes up between good players."
STRAYED = (
    "The solver never makes one of these bids. It cannot tell what such a bidder holds, so no hand "
    "is ruled out, and the bars are its stock answers to a surprise."
)


def is_mixed(share: float) -> bool:
    """Whether a move is made seldom enough to need its percentage."""
    return round(share, 2) < NEARLY_ALWAYS


def begin(
    solution: "SolvedRound",
    title: str | None,
    question: Phrase,
    *lines: Phrase,
    story: Phrase = (),
    width: float = WIDTH,
) -> Canvas:
    """A page that asks its question, unless the user has a `title`, and says how to read it.

    The `story` of the round so far stands out below the question.
    """
    page = Canvas(solution.rules, width, solution.dice)
    own = [f"{round_name(solution)}: ", *question]
    page.heading(own if title is None else title, *lines, story=story)
    return page


def end(page: Canvas, notes: Iterable[str], ax: Axes | None) -> Figure:
    """Add the footnote, and draw the page."""
    page.y += 10
    page.paragraphs([" ".join(notes)], SMALL)
    return page.finish(ax)


def setting(ladder: Ladder, shown: Iterable[Action] = ()) -> Phrase:
    """The table, the wild die, and what the kinds of move that are `shown` mean."""
    rules, moves = ladder.rules, list(shown)
    bids = [move for move in moves if isinstance(move, Bid)]
    said: list[str | int] = [f"{table_in_words(ladder.dice)}. "]
    if ladder.sum_round:
        return [*said, "A bid says that the dice add up to at least so much."]
    if rules.wild is not None:
        said += rules.wild, " is wild. "
    if named := next((bid for bid in bids if bid.face > ENS and not bid.zhai), None):
        said += *spoken(named), f" is a bid of {in_words(rules, named)}. "
    if ens := next((bid for bid in bids if bid.face == ENS), None):
        alike = f"{NAMES.get(ens.count, ens.count)} of one face, whichever face it is"
        said.append(f"“Ens” means alike: “{ens}” is a bid that the table has {alike}. ")
    if any(bid.zhai for bid in bids):
        said.append("In a “zhai” bid, wilds do not count. ")
    if EXACT in moves:
        said.append("“Exact” is a call that the count is just right. ")
    if cup := max((cup for cup in ladder.dice if can_be_staircase(rules, cup)), default=0):
        said += "A “trappe” is the run ", *range(1, cup + 1)
        said.append(f", and counts as {cup + 1} of any face. ")
        if min(ladder.dice) < cup:
            said.append("A smaller cup's trappe is shorter, and counts one more than its dice. ")
    if any(can_be_special(rules, cup) for cup in ladder.dice):
        said.append("Special cups count as in a showdown.")
    return said


def story(ladder: Ladder, history: Sequence[Bid], you: int | None) -> Phrase:
    """Who has said what, as told to the seat `you`."""
    seats, said = len(ladder.dice), list[str | int]()
    for turn, bid in enumerate(history):
        other = "they" if seats == 2 and you is not None else seat_name(turn % seats)
        who = "you" if turn % seats == you else other
        said += f"{', then' if turn else 'So far:'} {who} bid ", *spoken(bid)
    if said:
        said.append(". ")
    return said if you is None else [*said, f"You are {seat_name(you)}."]


def kind_in_words(kind: "Holding") -> str:
    """A kind of hand as players say it: "Three of a kind"."""
    if kind.trappe:
        return "Trappe"
    few = {0: "Nothing that counts", 1: "No pair", 2: "A pair"}
    return few.get(kind.held) or f"{NAMES.get(kind.held, kind.held)} of a kind".capitalize()


def example(ladder: Ladder, dice: int, bid: Bid, matching: int, answer: Phrase) -> Phrase:
    """How to look up one hand that adds `matching` to the bid."""
    rules = ladder.rules
    fitting = [h for h in all_hands(rules.sides, dice) if true_count(rules, [h], bid) == matching]
    hand = telling_hand(rules, fitting)
    return [*given(bid, hand), f"That is {matching} towards the bid, so ", *answer, "."]


def given(bid: Bid, hand: Hand) -> Phrase:
    """How an example begins."""
    return ["Example: they bid ", *spoken(bid), " and you hold ", *hand, ". "]


def telling_hand(rules: Rules, hands: Iterable[Hand]) -> Hand:
    """The hand that makes the best example: an ordinary one, with a wild to count."""
    return max(
        hands,
        key=lambda hand: (
            not is_staircase(rules, hand),
            hand.count(rules.wild) == 1,
            len(set(hand)),
        ),
    )


def star_note(thing: str, steady: float, changes: Iterable[float]) -> str:
    """What a star means, if any of these changes between seeds earns one."""
    if max(changes, default=0) <= steady:
        return f"No {thing} changed by over {100 * steady:g} in 100."
    return f"A {thing} with a * changed by over {100 * steady:g} in 100, so do not quote it."


def solves_note(summary: "Summary") -> str:
    return f"Solved {len(summary.seeds)} times, from different starts (seeds)."


def seed_notes(summary: "Summary", compared: str) -> tuple[str, str]:
    """How far a summary's figures can be trusted. `compared` says how other seeds are shown."""
    seeds = f"{solves_note(summary)} {compared}"
    return seeds if summary.others else ONE_EQUILIBRIUM, solution_note(summary.solution)


def plot_axes(ax: Axes | None) -> Axes:
    """The axes for a chart that is a curve."""
    if ax is None:
        layout = ConstrainedLayoutEngine(w_pad=0.2, h_pad=0.2)
        ax = Chart((7, 5), DPI, facecolor=WHITE, layout=layout).add_subplot()
    ax.grid(color=PALE)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def frame_plot(ax: Axes, title: str, how_to_read: str, note: str) -> Figure:
    """Put the words above and below a curve."""
    points = 72 * ax.get_position().width * ax.figure.bbox.width / figure_of(ax).dpi
    left = {"textcoords": "offset points", **PLAIN_TEXT}
    key = "\n".join(wrapped(how_to_read, points / 9.5))
    above = ax.annotate(
        key, (0, 1), (0, 8), xycoords="axes fraction", va="bottom", size=9.5, color=INK, **left
    )
    font = font_for(title, bold=True).copy()
    font.set_size(13)
    lines = "\n".join(wrapped(title, points / 13, bold=True))
    ax.annotate(lines, (0, 1), (0, 6), xycoords=above, va="bottom", fontproperties=font, **left)
    below = "axes fraction", ax.xaxis.label
    small = "\n".join(wrapped(note, points / 8))
    ax.annotate(small, (0, 0), (0, -8), xycoords=below, va="top", size=8, color=MUTED, **left)
    return figure_of(ax)
