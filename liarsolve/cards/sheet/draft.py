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
    COLUMNS,
    SLOTS,
    CheatSheet,
    Move,
    Switch,
    carry_out,
    claim,
    column_of,
    opening_row,
    row_for,
    switch_moves,
)
from liarsolve.cards.sheet.critic import OPENING
from liarsolve.cards.sheet.tuning import Cell, tuned
from liarsolve.game.bids import CALL, Bid
from liarsolve.game.hands import all_hands, top_share
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.solved import profile_of
from liarsolve.solutions.spot import Spot
from liarsolve.solutions.tally import walk

ROWS = 48  # replies that fit on a page
TUNED_BIDS = 130  # the critic keeps a table of hands by hands for each bid

_made: WeakKeyDictionary[Solution, CheatSheet] = WeakKeyDictionary()
_measured: WeakKeyDictionary[Solution, Figures] = WeakKeyDictionary()


def cheat_sheet(solution: Solution) -> CheatSheet:
    """The sheet for a solution. With two full cups this takes up to a minute, the first time."""
    if solution not in _made:
        _made[solution] = _make(solution)
    return _made[solution]


def sheet_figures(solution: Solution) -> Figures:
    """The sheet's own loss and exploitability."""
    if solution not in _measured:
        _measured[solution] = measure(cheat_sheet(solution).policy, solution)
    return _measured[solution]


def _make(solution: Solution) -> CheatSheet:
    steps = ladder(solution.rules, solution.dice)
    cells = [*_cells(steps, _pooled_play(solution))]
    tunable = len(solution.dice) == 2 and len(steps.bids) <= TUNED_BIDS
    strips = (
        tuned(profile_of(solution), cells) if tunable else [cell.nearest(SLOTS) for cell in cells]
    )
    openings: dict[int, dict[int, tuple[Move, ...]]] = {}
    replies: dict[int, dict[Bid, dict[int, tuple[Move, ...]]]] = {cup: {} for cup in solution.dice}
    for cell, picks in zip(cells, strips, strict=True):
        if isinstance(cell.row, Bid):
            row = replies[cell.cup].setdefault(cell.row, {})
        else:
            row = openings.setdefault(cell.row, {})
        row[cell.column] = tuple(cell.moves[pick] for pick in picks)
    return CheatSheet(solution.rules, solution.dice, openings, replies)


def _pooled_play(solution: Solution) -> dict[tuple[int, Bid | None], Array]:
    """By cup and bid faced: how often each [hand, action] comes up, over all histories."""
    steps, dice = ladder(solution.rules, solution.dice), solution.dice
    play = {
        (cup, last): np.zeros((len(all_hands(steps.rules.sides, cup)), len(steps.actions)))
        for cup in set(dice)
        for last in (None, *steps.bids)
    }

    def add(spot: Spot, reach: Array) -> None:
        others = np.delete(reach.sum(axis=1), spot.seat).prod()
        weight = others * reach[spot.seat, : len(spot.hands)]
        for action, chances in spot.policy.items():
            play[dice[spot.seat], spot.last][:, steps.index[action]] += weight * chances

    likely = walk(profile_of(solution).spot(), 1e-5, likeliest_first=True)
    for rank, spot in enumerate(islice(likely, 2000)):
        add(spot, spot.reach)
        # People make bids that the solution never would, and the sheet must answer those too.
        for bid in spot.legal if rank < 40 else ():
            if isinstance(bid, Bid):
                add(spot.after(bid), spot.reach * 1e-3 ** (1 / len(dice)))
    return play


def _rows(steps: Ladder, seat: int, faced: Mapping[Bid, Array]) -> Iterator[tuple[Bid, list[Move]]]:
    """The bids that get a row, face by face, each with the moves that the row may use."""

    def calling(bid: Bid) -> float:
        total = faced[bid].sum()
        return float(faced[bid][:, steps.index[CALL]].sum() / total) if total else 1.0

    def spare(bid: Bid) -> bool:
        """Whether the bid can do without a row: not if the hand might prove it true."""
        proved = bid.count <= top_share(steps.rules, steps.dice[seat])
        return not proved or steps.legal(seat, bid)[0] is CALL

    runs = defaultdict(list)
    for bid in sorted(steps.bids, key=lambda bid: (claim(bid), bid.count)):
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
            moves: list[Move] = [*steps.legal(seat, bid), *switch_moves(steps, seat, bid)]
            if bid == run[0] and bid not in lowest:  # it answers bids too low to call
                moves = _raising(moves)
            yield bid, moves


def _cells(steps: Ladder, play: Mapping[tuple[int, Bid | None], Array]) -> Iterator[Cell]:
    rules, dice = steps.rules, steps.dice
    hands = all_hands(rules.sides, dice[0])
    faces = np.array([opening_row(steps, hand) for hand in hands])
    # Only the solution's openings: a lower one would just use up the critic's bids.
    opened = play[dice[0], None].sum(axis=0)
    moves = [bid for bid in steps.legal(0, None) if opened[steps.index[bid]] > 1e-3]
    for face in sorted(set(faces.tolist())):
        chosen = np.flatnonzero(faces == face)
        yield from _row_cells(steps, 0, face, [OPENING], moves, chosen, play[dice[0], None])
    for cup in dict.fromkeys(dice):
        seat, faced = dice.index(cup), {bid: play[cup, bid] for bid in steps.bids}
        rows, chosen = dict(_rows(steps, seat, faced)), np.arange(len(all_hands(rules.sides, cup)))
        for row, replies in rows.items():
            answered = [steps.index[bid] for bid in steps.bids if row_for(rows, bid) == row]
            yield from _row_cells(steps, seat, row, answered, replies, chosen, faced[row])


def _row_cells(
    steps: Ladder,
    seat: int,
    row: Bid | int,
    answered: list[int],
    moves: Sequence[Move],
    chosen: Array,
    play: Array,
) -> Iterator[Cell]:
    cup, last = steps.dice[seat], row if isinstance(row, Bid) else None
    hands, counted = all_hands(steps.rules.sides, cup), row if isinstance(row, Bid) else Bid(1, row)
    columns = np.array([column_of(steps.rules, hands[i], counted) for i in chosen])
    for column in sorted(set(columns.tolist())):
        members = chosen[columns == column]
        sensible = _sensible(steps, seat, last, column, moves) if last else moves
        # Moves that come to the same for every hand of the cell are printed as the simplest.
        distinct: dict[tuple[int, ...], Move] = {}
        for move in sensible:
            taken = (steps.index[carry_out(steps, seat, last, hands[i], move)] for i in members)
            distinct.setdefault(tuple(taken), move)
        kept, actions = [*distinct.values()], np.array([*distinct])
        yield Cell(cup, row, column, answered, members, kept, actions, play[members])


def _sensible(
    steps: Ladder, seat: int, last: Bid, held: int, moves: Sequence[Move]
) -> Sequence[Move]:
    """Never call a bid that the hand proves true, and always call one that it proves false."""
    if held >= last.count:
        return _raising(moves)
    unseen = sum(top_share(steps.rules, cup) for cup in steps.dice) - top_share(
        steps.rules, steps.dice[seat]
    )
    disproved = not steps.sum_round and held < COLUMNS - 1 and held + unseen < last.count
    return [CALL] if disproved and CALL in moves else moves


def _raising(moves: Sequence[Move]) -> list[Move]:
    """The moves that never call, if there are any."""
    sure = (m for m in moves if isinstance(m, Bid) or (isinstance(m, Switch) and m.always_raises))
    return [*sure] or list(moves)
