"""How to open: by how many of a kind the hand holds, and of which face."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations, groupby
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.game.bids import SUM, Bid
from liarsolve.game.ladder import Ladder
from liarsolve.reports import hand_kinds
from liarsolve.reports.charts import frame
from liarsolve.reports.charts.canvas import WIDTH, Phrase, Segment, spoken, width_of
from liarsolve.reports.charts.captions import round_name
from liarsolve.reports.charts.palette import FAINT, MUTED, face_colour, tint
from liarsolve.reports.hand_kinds import Holding
from liarsolve.reports.summary import STEADY, Summary
from liarsolve.reports.table import Column, Table, figures
from liarsolve.solutions.solved import SolvedRound
from liarsolve.solutions.wording import percent

LABELS, MARK, ROW = 104.0, 10.0, 21.0
BAR, LABEL_SIZE = WIDTH - LABELS - MARK, 10
MOST_DICE = 6  # that a label has room for

Mix = Mapping[Bid, float]


class OpeningRow(NamedTuple):
    hand: str
    seed: int
    opening: Bid
    probability: float
    reach: float
    best_face: int


class Line(NamedTuple):
    """A bar of the chart."""

    label: Phrase
    by_seed: Sequence[Mix]
    """The share of rounds that open with each bid."""


def rows(summary: Summary) -> Table[OpeningRow]:
    by_seed = [_pooled(one.solution) for one in summary.seeds]
    found = [
        OpeningRow(str(kind), seed, bid, share, sum(pooled[kind, face].values()), face)
        for kind, face in by_seed[0]
        for seed, pooled in enumerate(by_seed)
        for bid, share in _shares(pooled[kind, face]).items()
    ]
    columns = Column("hand"), Column("seed", plain=int, figure=True), Column("opening")
    face_column = Column("best_face", plain=int, figure=True)
    return Table(
        f"{round_name(summary.solution)}: how to open",
        frame.seed_notes(summary, "Each solve has its own rows."),
        (*columns, figures("probability"), figures("reach"), face_column),
        found,
        summary.solution.to_dict(),
    )


def draw(summary: Summary, ax: Axes | None, title: str | None = None) -> Figure:
    ladder = summary.solution._profile.ladder
    by_seed = [_pooled(one.solution) for one in summary.seeds]
    by_kind = {
        kind: _lines(ladder, kind, {at[1]: [pooled[at] for pooled in by_seed] for at in group})
        for kind, group in groupby(by_seed[0], lambda at: at[0])
    }
    shown = [bid for mix in by_seed[0].values() for bid in _named(_shares(mix))]
    key = "Find your die" if ladder.dice[0] == 1 else "Find the face that you have most of"
    if ladder.dice[0] > 1:
        wilds = "counting wilds, and " if ladder.rules.wild else ""
        key += f" ({wilds}the higher of two that tie)"
    key += ". Open with the bid in its bar. If the bar is split, mix those bids in those shares. "
    question = ["what do I open with?"]
    lines = frame.setting(ladder, shown), [key, *_example(ladder, by_seed[0])]
    page = frame.begin(summary.solution, title, question, *lines)
    changes, grey = [], 0.0
    for kind, bars in by_kind.items():
        if ladder.dice[0] > 1:
            dealt = sum(sum(line.by_seed[0].values()) for line in bars)
            page.write(0, page.y + 11, frame.kind_in_words(kind), 11, bold=True)
            often = f"{percent(dealt)} of hands"
            page.write(WIDTH - MARK, page.y + 11, often, 9, align="right", colour=MUTED)
            page.y += 20
        for line in bars:
            mixes = [_shares(mix) for mix in line.by_seed]
            worded = all(isinstance(part, str) for part in line.label)
            page.write(0, page.y + ROW / 2, line.label, 10 if worded else 12)
            parts = _segments(mixes[0], shown)
            page.bar(LABELS, page.y + 1, BAR, ROW - 2, parts, LABEL_SIZE)
            grey = max(grey, parts[-1].share)
            changes.append(_widest_gap(mixes))
            if changes[-1] > STEADY:
                page.write(WIDTH - MARK + 3, page.y + ROW / 2, "*", 12, bold=True)
            page.y += ROW
    averaged = "Each bar is an average over the hands of its row."
    if grey * BAR >= 1:
        averaged += " Grey is all the rarer openings."
    compared = frame.star_note("bar", STEADY, changes)
    return frame.end(page, [averaged, *frame.seed_notes(summary, compared)], ax)


def _example(ladder: Ladder, pooled: Mapping[tuple[Holding, int], Mix]) -> Phrase:
    """One hand looked up, from a common row that has a clear answer."""
    if ladder.dice[0] == 1:
        return []
    shares = {at: _shares(mix) for at, mix in pooled.items()}
    clear = {at for at, mix in shares.items() if max(mix.values()) > 0.8}
    ordinary = {(kind, face) for kind, face in pooled if kind.held > 1 and not kind.trappe}
    kind, face = at = max(
        pooled, key=lambda at: (at in ordinary, at in clear, sum(pooled[at].values()))
    )
    hands = hand_kinds.opening_hands(ladder)[kind]
    fitting = [hand for hand in hands if hand_kinds.main_face(ladder, hand) == face]
    bid = max(shares[at], key=shares[at].__getitem__)
    share = shares[at][bid]
    often = f" {percent(share)} of the time" if frame.is_mixed(share) else ""
    hand, name = frame.telling_hand(ladder.rules, fitting), frame.kind_in_words(kind).lower()
    faces = hand_kinds.face_name(ladder, face)
    return ["Example: ", *hand, f" is {name} in {faces}, so bid ", *spoken(bid), f"{often}."]


def _pooled(solution: SolvedRound) -> dict[tuple[Holding, int], Mix]:
    """The openings by kind of hand, strongest first, and by best face."""
    ladder = solution._profile.ladder
    pooled: dict[tuple[Holding, int], dict[Bid, float]] = defaultdict(lambda: defaultdict(float))
    for hand, bid, chance in hand_kinds.openings(solution._profile):
        face = hand[0] if len(hand) == 1 else hand_kinds.main_face(ladder, hand)
        pooled[hand_kinds.holding(ladder, hand), face][bid] += chance
    return {at: pooled[at] for at in sorted(pooled, key=lambda at: (-at[0].held, at[1]))}


def _lines(ladder: Ladder, kind: Holding, by_face: Mapping[int, Sequence[Mix]]) -> list[Line]:
    """A line for each best face, or one for them all if they open alike."""
    hands = hand_kinds.opening_hands(ladder)[kind]
    if ladder.dice[0] == 1:
        return [Line([face], mixes) for face, mixes in by_face.items()]
    if len(hands) == 1 and len(hands[0]) <= MOST_DICE:
        return [Line(hands[0], mixes) for mixes in by_face.values()]
    if len(by_face) > 1 and _widest_gap([_shares(m[0]) for m in by_face.values()]) <= STEADY:
        return [Line(["of any face"], list(map(_added, zip(*by_face.values(), strict=True))))]
    return [Line(_label(ladder, kind.held, face), mixes) for face, mixes in by_face.items()]


def _label(ladder: Ladder, held: int, face: int) -> Phrase:
    if held == 1:
        return ["highest ", face]
    return [face] * held if 1 < held <= min(MOST_DICE, ladder.dice[0]) else [f"{held} of ", face]


def _added(mixes: Sequence[Mix]) -> Mix:
    return {bid: sum(mix.get(bid, 0) for mix in mixes) for one in mixes for bid in one}


def _shares(mix: Mix) -> Mix:
    total = sum(mix.values())
    return {bid: part / total for bid, part in mix.items()}


def _widest_gap(mixes: Sequence[Mix]) -> float:
    pairs = combinations(mixes, 2)
    gaps = (abs(a.get(bid, 0) - b.get(bid, 0)) for a, b in pairs for bid in {*a, *b})
    return max(gaps, default=0.0)


def _named(mix: Mix) -> list[Bid]:
    """The openings that have room for their names. The rest are drawn together."""
    return [bid for bid in mix if mix[bid] * BAR - 1 >= width_of(spoken(bid), LABEL_SIZE)]


def _colour(bid: Bid, shown: Sequence[Bid]) -> str:
    """The face's colour, paler for each lower count of it on the chart."""
    lower = {other.count for other in shown if other.face == bid.face and other.count < bid.count}
    return face_colour(bid) if bid.face == SUM else tint(face_colour(bid), 0.6 ** len(lower))


def _segments(mix: Mix, shown: Sequence[Bid]) -> list[Segment]:
    """The commonest first."""
    common = sorted(_named(mix), key=lambda bid: -mix[bid])
    parts = []
    for bid in common:
        labels = [spoken(bid)]
        if frame.is_mixed(mix[bid]):
            labels.insert(0, [*spoken(bid), f"  {percent(mix[bid])}"])
        parts.append(Segment(mix[bid], _colour(bid, shown), labels))
    rest = sum(share for bid, share in mix.items() if bid not in common)
    return [*parts, Segment(rest, FAINT, [["other"]])]
