"""The reply chart: for each bid faced and each number of matching dice, what to say."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liarsolve.arrays import Array, Bool
from liarsolve.game.bids import CALL, ENS, EXACT, Action, Bid, following
from liarsolve.game.hands import ens_faces, is_staircase
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import HistoryLike, show_history
from liarsolve.policies.cup_odds import cup_odds
from liarsolve.reports import hand_kinds
from liarsolve.reports.charts import frame
from liarsolve.reports.charts.canvas import WIDTH, Phrase, Segment, spoken
from liarsolve.reports.charts.captions import ONE_EQUILIBRIUM, round_name, seat_name, solution_note
from liarsolve.reports.charts.palette import CALLS, HUES, PALE, RAISE, tint
from liarsolve.reports.table import Column, Table, figures
from liarsolve.solutions.solved import SolvedRound
from liarsolve.solutions.spot import Spot
from liarsolve.solutions.tally import SeatAction, add_up, walk
from liarsolve.solutions.wording import percent

MIN_REACH, MOST_BIDS = 1e-3, 48
RARE = 1e-5  # a cell with less reach is not drawn, as its play is mostly noise
RAREST_HISTORY = 1e-7
LABELS, NARROWEST_CELL, ROW = 58.0, 44.0, 19.0
SWITCH, TO_ENS = tint(HUES[4], 0.7), HUES[0]
STRAYED = f"{frame.STRAYED} Each is an average over hands."


class ReplyRow(NamedTuple):
    bid: Bid
    matching: int
    action: Action
    probability: float
    reach: float


Cells = Mapping[tuple[Bid, int], list[ReplyRow]]
"""By the bid faced and the matching dice."""


def rows(
    solution: SolvedRound, history: HistoryLike = (), seat: int | None = None
) -> Table[ReplyRow]:
    start, seat = solution._profile.spot(history), _whose(solution, history, seat)
    return _table(solution, start, seat, _turns(start, seat))


def draw(
    solution: SolvedRound,
    ax: Axes | None,
    history: HistoryLike = (),
    seat: int | None = None,
    title: str | None = None,
) -> Figure:
    start, seat = solution._profile.spot(history), _whose(solution, history, seat)
    made, ladder = _turns(start, seat), start.profile.ladder
    table = _table(solution, start, seat, made)
    cells = {at: list(cell) for at, cell in groupby(table, attrgetter("bid", "matching"))}
    cells = {at: cell for at, cell in cells.items() if cell[0].reach >= RARE}
    bids, columns = list(dict.fromkeys(bid for bid, _ in cells)), sorted({n for _, n in cells})
    used = {_colour(row.bid, row.action) for row in table}
    dice = ladder.dice[seat or 0]

    situation = frame.setting(ladder, [*bids, *(row.action for row in table), *start.history])
    lines: list[Phrase] = [situation, "There is no play to show for this player."]
    if cells:
        key = "Say what is in the bar. If it is split, a wider part is said more often. "
        lines[1] = [key, *_example(ladder, dice, cells)]
    if SWITCH in used:
        lines.append(_how_to_switch(start, made, cells))
    if not start.chance:
        lines.append(STRAYED)
    width = max(WIDTH, LABELS + NARROWEST_CELL * len(columns))
    asked = spoken(bids[0]) if len(bids) == 1 else ["each bid"]
    question, story = ["what do I say to ", *asked, "?"], frame.story(ladder, start.history, seat)
    page = frame.begin(solution, title, question, *lines, story=story, width=width)
    notes = [note for note in table.notes if note != STRAYED]
    if not cells:
        return frame.end(page, notes, ax)

    page.legend(_legend(ladder, used))
    cell = (width - LABELS) / len(columns)
    heading = "Your die" if ladder.sum_round else "How many of that face you have"
    if page.wild:
        heading += ", counting wilds"
    if any(bid.face == ENS for bid in bids):
        heading += " (ens: your best face)"
    page.write((LABELS + width) / 2, page.y + 6, heading, 10, align="centre", bold=True)
    page.write(0, page.y + 22, "They bid", 10, bold=True)
    for place, held in enumerate(columns):
        label: Phrase = [held] if ladder.sum_round else str(held)
        page.write(LABELS + (place + 0.5) * cell, page.y + 22, label, 11, align="centre", bold=True)
    page.y += 31
    blanks = False
    for _, same_count in groupby(bids, attrgetter("count")):
        for bid in same_count:
            page.write(0, page.y + ROW / 2, spoken(bid), 10 if bid.zhai else 11, bold=True)
            proving = hand_kinds.proving_false(ladder, dice, bid)
            for place, held in enumerate(columns):
                sure = [ReplyRow(bid, held, CALL, 1.0, 0.0)] if held in proving else []
                area = LABELS + place * cell + 1.5, page.y + 1.5, cell - 3, ROW - 3
                page.box(*area, PALE)
                play = cells.get((bid, held), sure)
                page.bar(*area, _segments(play), 9)
                blanks |= not play
            page.y += ROW
        page.y += 4
    if blanks:
        notes.insert(0, frame.BLANK)
    return frame.end(page, notes, ax)


def _whose(solution: SolvedRound, history: HistoryLike, seat: int | None) -> int | None:
    """Cups of different sizes do not average, so those default to the first seat to reply."""
    if seat is not None:
        return seat
    start = solution._profile.spot(history)
    if not start.chance:
        return start.seat
    return 1 if len(set(solution.dice)) > 1 else None


def _turns(start: Spot, seat: int | None) -> dict[SeatAction, Array]:
    """The seat's turns, as shares of the rounds that begin at `start`.

    After a stray nothing says what is bid next, so there is only the answer of each hand as dealt.
    """
    if start.chance:
        made = add_up(walk(start, RAREST_HISTORY * start.chance)).made
        made = {turn: often / start.chance for turn, often in made.items()}
    else:
        dealt = start.profile.game.priors[start.seat, : len(start.hands)]
        made = {
            SeatAction(start.seat, start.last, a): dealt * row for a, row in start.policy.items()
        }
    return {turn: often for turn, often in made.items() if seat in (None, turn.seat)}


def _table(
    solution: SolvedRound, start: Spot, seat: int | None, made: Mapping[SeatAction, Array]
) -> Table[ReplyRow]:
    ladder = start.profile.ladder
    pooled = hand_kinds.replies(ladder, made)
    faced: dict[Bid, float] = defaultdict(float)
    for at, play in pooled.items():
        faced[at.facing] += play.reach
    common = sorted(faced, key=lambda bid: -faced[bid])[:MOST_BIDS]
    found = [
        ReplyRow(at.facing, at.matching, action, play.actions[action] / play.reach, play.reach)
        for at, play in pooled.items()
        if at.facing in common and faced[at.facing] >= MIN_REACH
        for action in sorted(play.actions, key=ladder.index.__getitem__)
    ]
    if not start.chance:
        method = STRAYED
    else:
        rounds = f"rounds that begin {show_history(start.history)}" if start.history else "rounds"
        method = (
            f"Each bar is an average over hands and earlier bids. The rows are the commonest bids, "
            f"each met in {MIN_REACH:.1%} of {rounds} or more."
        )
    columns = Column("bid"), Column("matching", plain=int, figure=True), Column("action")
    return Table(
        f"{round_name(solution)}: replies" + ("" if seat is None else f" by {seat_name(seat)}"),
        (method, ONE_EQUILIBRIUM, solution_note(solution)),
        (*columns, figures("probability"), figures("reach")),
        found,
        solution.to_dict() | {"history": list(map(str, start.history)), "seat": seat},
    )


def _colour(faced: Bid, action: Action) -> str:
    if not isinstance(action, Bid):
        return CALLS[action]
    if action.face == ENS:
        return TO_ENS
    return RAISE if action.face == faced.face else SWITCH


def _segments(cell: Sequence[ReplyRow]) -> list[Segment]:
    """Calls, switches, and then raises. The switches are one part, as each hand has its own."""
    parts, switching = [], 0.0
    for row in cell:
        colour = _colour(row.bid, row.action)
        if colour == SWITCH:
            switching += row.probability
        else:
            said = following(row.action, row.bid) if isinstance(row.action, Bid) else row.action
            parts.append(Segment(row.probability, colour, [spoken(said)]))
    if switching:
        parts.append(Segment(switching, SWITCH, [["switch"]]))
    order = [*CALLS.values(), SWITCH, TO_ENS, RAISE]
    return sorted(parts, key=lambda part: order.index(part.colour))


def _example(ladder: Ladder, dice: int, cells: Cells) -> Phrase:
    """The clearest of the common cells."""
    widest = {at: max(_segments(cell)) for at, cell in cells.items()}
    clear = {at for at, part in widest.items() if part.share > 0.8 and part.colour != SWITCH}
    at = max(cells, key=lambda at: (at in clear, at[1] > 0, cells[at][0].reach))
    verb = "mostly " if frame.is_mixed(widest[at].share) else ""
    if widest[at].colour in (RAISE, TO_ENS):
        verb += "bid "
    return frame.example(ladder, dice, *at, [verb, *widest[at].labels[0]])


def _legend(ladder: Ladder, used: set[str]) -> Iterator[tuple[str, Phrase]]:
    names = {
        CALLS[CALL]: "call “liar”",
        CALLS[EXACT]: "call “exact”",
        SWITCH: "switch to another face",
        TO_ENS: "bid ens",
        RAISE: "raise" if ladder.sum_round else "bid more of the same face",
    }
    return ((colour, [name]) for colour, name in names.items() if colour in used)


def _how_to_switch(start: Spot, made: Mapping[SeatAction, Array], cells: Cells) -> Phrase:
    """The rule of thumb for a switch, how much of the play it covers, and a hand that switches."""
    ladder = start.profile.ladder
    switches, by_rule = dict[SeatAction, Array](), dict[SeatAction, Array]()
    for turn, often in made.items():
        seat, faced, bid = turn
        if faced and isinstance(bid, Bid) and _colour(faced, bid) == SWITCH:
            switches[turn] = often
            by_rule[turn] = often * _is_the_plain_switch(ladder, seat, faced, bid)
    share = sum(map(np.sum, by_rule.values())) / sum(map(np.sum, switches.values()))
    if share < 0.5:
        rule = "No one rule says which face to switch to. The range chart has each hand's bid."
        return [rule, *_a_switch(ladder, switches, cells)]
    how_many = f"{percent(float(share))} of" if start.chance else "Most"
    rule = (
        "To switch, take the other face that you have most of, and bid as few of it as you may. "
        f"{how_many} switches are that."
    )
    return [rule, *_a_switch(ladder, by_rule, cells)]


def _a_switch(ladder: Ladder, switches: Mapping[SeatAction, Array], cells: Cells) -> Phrase:
    """The commonest of these switches, from a cell whose widest part says so if there is one."""
    widest = {at: max(_segments(cell)).colour for at, cell in cells.items()}
    found = []
    for (seat, faced, bid), often in switches.items():
        assert faced is not None
        seen, number = cup_odds(ladder, seat), ladder.index[faced]
        for place in np.flatnonzero(often).tolist():
            hand, held = seen.hands[place], int(seen.held[seen.claim_of[number], place])
            if (faced, held) in cells:
                ordinary = not is_staircase(ladder.rules, hand)
                merit = widest[faced, held] == SWITCH, ordinary, float(often[place])
                found.append((merit, faced, hand, bid))
    if not found:
        return []
    _, faced, hand, bid = max(found, key=itemgetter(0))
    said = following(bid, faced) if isinstance(bid, Bid) else bid
    return [" ", *frame.given(faced, hand), "Your switch is ", *spoken(said), "."]


def _is_the_plain_switch(ladder: Ladder, seat: int, faced: Bid, bid: Bid) -> Bool:
    """By hand: whether the bid is the lowest raise on a face that it holds most, of the others."""
    seen, number = cup_odds(ladder, seat), ladder.index[bid]
    raises, claim = seen.raises(ladder.index[faced]), seen.claim_of[number]
    lowest = raises[seen.claim_of[raises] == claim][0] == number
    faces = {*ens_faces(ladder.rules), bid.face} - {faced.face}
    rivals = [i for i, (face, zhai) in enumerate(seen.claims) if face in faces and zhai == bid.zhai]
    return np.asarray(lowest & (seen.held[claim] == seen.held[rivals].max(axis=0)))
