"""A solved round boiled down to one page.

Each cell starts as the mix of moves nearest to the solution's play. Forgetting so much opens leaks
that the solution does not have, so with two players the mixes are then tuned against a critic.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np

from liarsolve.arrays import Array
from liarsolve.cards.figures import Figures, measure
from liarsolve.cards.sheet.cheat_sheet import (
    SLOTS,
    CheatSheet,
    Entry,
    Switch,
    carry_out,
    claim,
    columns_of,
    row_for,
    switches,
)
from liarsolve.cards.sheet.tuning import DraftCell, tuned
from liarsolve.cards.terms import Terms, terms
from liarsolve.game.bids import CALL, Bid
from liarsolve.game.hands import all_hands
from liarsolve.game.ladder import Ladder
from liarsolve.policies.blunders import dominated
from liarsolve.policies.cup_odds import OPENING, cup_odds
from liarsolve.progress_bar import Report, working
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.solved import profile_of
from liarsolve.solutions.spot import Profile, Spot
from liarsolve.solutions.tally import walk
from liarsolve.solver.model.dominated import RAISE
from liarsolve.solver.model.game import round_payoffs

ROWS = 48  # replies that fit on a page
TUNED_BIDS = 130  # the critic keeps a table of hands by hands for each bid

_made: WeakKeyDictionary[Solution, CheatSheet] = WeakKeyDictionary()
_measured: WeakKeyDictionary[Solution, Figures] = WeakKeyDictionary()


def cheat_sheet(solution: Solution, progress: bool = False) -> CheatSheet:
    """The sheet for a solution. With two full cups this takes up to a minute, the first time."""
    if solution not in _made:
        with working("Making the cheat sheet", "reading the solution", shown=progress) as report:
            _made[solution] = _make(solution, report)
    return _made[solution]


def sheet_figures(solution: Solution, progress: bool = False) -> Figures:
    """The sheet's own loss and exploitability."""
    if solution not in _measured:
        _measured[solution] = measure(cheat_sheet(solution, progress), solution, progress)
    return _measured[solution]


def _make(solution: Solution, report: Report) -> CheatSheet:
    profile = profile_of(solution)
    cells = [*_cells(profile.ladder, _pooled_play(profile))]
    if len(solution.dice) == 2 and len(profile.ladder.bids) <= TUNED_BIDS:
        strips = tuned(profile, cells, report)
    else:
        strips = [cell.nearest(SLOTS) for cell in cells]
    openings: dict[int, dict[int, tuple[Entry, ...]]] = {}
    replies: dict[int, dict[Bid, dict[int, tuple[Entry, ...]]]] = {cup: {} for cup in solution.dice}
    for cell, picks in zip(cells, strips, strict=True):
        if isinstance(cell.row, Bid):
            row = replies[cell.cup].setdefault(cell.row, {})
        else:
            row = openings.setdefault(cell.row, {})
        row[cell.column] = tuple(cell.moves[pick] for pick in picks)
    return CheatSheet(profile.ladder, openings, replies)


def _pooled_play(profile: Profile) -> dict[tuple[int, Bid | None], Array]:
    """By cup and bid faced: how often each [hand, action] comes up, over all histories."""
    ladder, dice = profile.ladder, profile.ladder.dice
    play = {
        (cup, last): np.zeros((len(all_hands(ladder.rules.sides, cup)), len(ladder.actions)))
        for cup in set(dice)
        for last in (None, *ladder.bids)
    }

    def add(spot: Spot, reach: Array) -> None:
        others = np.delete(reach.sum(axis=1), spot.seat).prod()
        weight = others * reach[spot.seat, : len(spot.hands)]
        for action, chances in spot.policy.items():
            play[dice[spot.seat], spot.last][:, ladder.index[action]] += weight * chances

    likely = walk(profile.spot(), 1e-5, likeliest_first=True)
    for rank, spot in enumerate(islice(likely, 2000)):
        add(spot, spot.reach)
        # People make bids that the solution never would, and the sheet must answer those too.
        for bid in spot.legal if rank < 40 else ():
            if isinstance(bid, Bid):
                add(spot.after(bid), spot.reach * 1e-3 ** (1 / len(dice)))
    return play


def _rows(own: Terms, faced: Mapping[Bid, Array]) -> Iterator[tuple[Bid, list[Entry]]]:
    """The bids that get a row, face by face, each with the moves that the row may use."""
    ladder, seat = own.ladder, own.seat

    def calling(bid: Bid) -> float:
        total = faced[bid].sum()
        return float(faced[bid][:, ladder.index[CALL]].sum() / total) if total else 1.0

    def spare(bid: Bid) -> bool:
        """Whether the bid can do without a row: not if the hand might prove it true."""
        proved = own.surely_true[ladder.index[bid]].any()
        return not proved or ladder.legal(seat, bid)[0] is CALL

    runs = defaultdict(list)
    for bid in sorted(ladder.bids, key=lambda bid: (claim(bid), bid.count)):
        runs[claim(bid)].append(bid)
    lowest = {run[0] for run in runs.values()}
    for run in runs.values():
        while run and spare(run[-1]) and calling(run[-1]) > 0.99:
            run.pop()
        while len(run) > 1 and calling(run[1]) < 0.02:
            run.pop(0)
    while sum(map(len, runs.values())) > ROWS:
        ends = [(run, end) for run in runs.values() if len(run) > 1 for end in (0, -1)]
        ends = [(run, end) for run, end in ends if end == 0 or spare(run[end])]
        if not ends:
            break
        run, end = min(ends, key=lambda place: faced[place[0][place[1]]].sum())
        run.pop(end)

    for run in runs.values():
        for bid in run:
            moves: list[Entry] = [*ladder.legal(seat, bid), *switches(own, ladder.index[bid])]
            if bid == run[0] and bid not in lowest:  # it answers bids too low to call
                moves = _raising(moves)
            yield bid, moves


def _cells(ladder: Ladder, play: Mapping[tuple[int, Bid | None], Array]) -> Iterator[DraftCell]:
    yield from _opening_cells(terms(ladder, 0), play[ladder.dice[0], None])
    for cup in dict.fromkeys(ladder.dice):
        faced = {bid: play[cup, bid] for bid in ladder.bids}
        yield from _reply_cells(terms(ladder, ladder.dice.index(cup)), faced)


def _opening_cells(own: Terms, play: Array) -> Iterator[DraftCell]:
    # Only the solution's openings: a lower one would just use up the critic's bids.
    ladder, opened = own.ladder, play.sum(axis=0)
    moves = [bid for bid in ladder.openings if opened[ladder.index[bid]] > 1e-3]
    faces, columns = own.best(OPENING)[0], columns_of(own, OPENING)
    for face, column in sorted(set(zip(faces.tolist(), columns.tolist(), strict=True))):
        hands = np.flatnonzero((faces == face) & (columns == column))
        taken = np.array([carry_out(own, OPENING, move)[hands] for move in moves])
        yield DraftCell(ladder.dice[0], face, column, [OPENING], hands, moves, taken, play[hands])


def _reply_cells(own: Terms, faced: Mapping[Bid, Array]) -> Iterator[DraftCell]:
    ladder, rows = own.ladder, dict(_rows(own, faced))
    payoffs = round_payoffs(ladder.rules, ladder.dice)
    barred = dominated(cup_odds(ladder, own.seat), payoffs, own.seat)
    for bid, moves in rows.items():
        row, cup = ladder.index[bid], ladder.dice[own.seat]
        answered = [number for number, low in enumerate(ladder.bids) if row_for(rows, low) == bid]
        actions = np.array([carry_out(own, row, move) for move in moves])  # [move, hand]
        kinds = np.where(actions < len(ladder.bids), RAISE, actions - len(ladder.bids))
        blunders = np.take_along_axis(barred[row], kinds, axis=0)
        columns = columns_of(own, row)
        for column in np.unique(columns).tolist():
            hands = np.flatnonzero(columns == column)
            faults = blunders[:, hands].sum(axis=1)
            # Moves that come to the same for every hand of the cell are printed as the simplest.
            distinct: dict[tuple[int, ...], Entry] = {}
            for number in np.flatnonzero(faults == faults.min()).tolist():
                distinct.setdefault(tuple(actions[number, hands].tolist()), moves[number])
            kept, taken = [*distinct.values()], np.array([*distinct])
            yield DraftCell(cup, bid, column, answered, hands, kept, taken, faced[bid][hands])


def _raising(moves: Sequence[Entry]) -> list[Entry]:
    """The moves that never call, if there are any."""
    sure = (m for m in moves if isinstance(m, Bid) or (isinstance(m, Switch) and m.always_raises))
    return [*sure] or list(moves)
