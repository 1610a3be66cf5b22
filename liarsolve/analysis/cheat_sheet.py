"""A solved round boiled down to a page that a person can follow with one spare die.

The sheet forgets all bids but the last, and all of a hand but two counts. Each of its cells is a
strip of six moves, and the spare die picks one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

import numpy as np

from liarsolve.analysis.likely import likely_spots
from liarsolve.game import Rules
from liarsolve.game.bids import CALL, ENS, SUM, Action, Bid
from liarsolve.game.hands import Hand, all_hands, ens_faces, share, true_count
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.game.notation import HandLike, HistoryLike, read_hand, read_history
from liarsolve.lanes import Row
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.spot import Spot

SLOTS = 6  # the sides of the spare die
COLUMNS = 6  # the last one stands for that many matching dice or more
ROWS = 48  # replies that fit on a page


@dataclass(frozen=True)
class Switch:
    """Raise on your best other face if you hold `needs` of it or more, and otherwise call."""

    needs: int

    def __str__(self) -> str:
        return f"switch with {self.needs}" if self.needs else "switch"


Move: TypeAlias = Action | Switch
Strips: TypeAlias = Mapping[int, tuple[Move, ...]]
"""A row of the sheet: for each column, the move for each roll of the spare die."""


@dataclass(frozen=True)
class CheatSheet:
    """A sheet for each size of cup at the table. The opener's also has the openings."""

    rules: Rules
    dice: tuple[int, ...]
    openings: Mapping[int, Strips]
    """By the hand's best face."""
    replies: Mapping[int, Mapping[Bid, Strips]]
    """By the size of the cup and the bid faced.

    A face's first row also answers its lower counts. Any other bid that has no row is called.
    """

    def policy(self, hand: HandLike, history: HistoryLike = ()) -> dict[Action, float]:
        """What following the sheet to the letter does, after any legal history."""
        rules, bids = self.rules, read_history(self.rules, self.dice, history)
        seat = len(bids) % len(self.dice)
        cup = read_hand(rules, hand, self.dice[seat])
        steps = ladder(rules, self.dice)
        if not bids:
            face = _opening_row(steps, cup)
            row, strip = None, self.openings[face][column_of(rules, cup, Bid(1, face))]
        elif row := self._row(len(cup), bids[-1]):
            strip = self.replies[len(cup)][row][column_of(rules, cup, row)]
        else:
            return {CALL: 1.0}
        said = Counter(_carry_out(steps, seat, row, cup, move) for move in strip)
        return {
            action: said[action] / SLOTS for action in sorted(said, key=steps.index.__getitem__)
        }

    def _row(self, cup: int, bid: Bid) -> Bid | None:
        rows = (row for row in self.replies[cup] if claim(row) == claim(bid))
        return next((row for row in rows if row.count >= bid.count), None)


def cheat_sheet(solution: Solution) -> CheatSheet:
    """The sheet that comes closest to the solution's play."""
    rules, dice = solution.rules, solution.dice
    steps, play = ladder(rules, dice), _pooled_play(solution)

    hands = all_hands(rules.sides, dice[0])
    best = np.array([_opening_row(steps, hand) for hand in hands])
    openings = {
        face: _fit_row(
            steps, 0, None, face, steps.legal(0, None), play[dice[0], None], best == face
        )
        for face in sorted(set(best.tolist()))
    }
    replies = {}
    for cup in dict.fromkeys(dice):
        seat, faced = dice.index(cup), {bid: play[cup, bid] for bid in steps.bids}
        replies[cup] = {
            bid: _fit_row(steps, seat, bid, bid.face, moves, faced[bid], True)
            for bid, moves in _rows(steps, seat, faced)
        }
    return CheatSheet(rules, dice, openings, replies)


def claim(bid: Bid) -> tuple[bool, int]:
    return bid.zhai, bid.face


def column_of(rules: Rules, hand: Hand, bid: Bid) -> int:
    held = true_count(rules, [hand], bid)
    return held if bid.face == SUM else min(held, COLUMNS - 1)


def best_face(rules: Rules, hand: Hand) -> int:
    """The face held most, wilds included, and the highest of equals."""
    return max(ens_faces(rules), key=lambda face: (share(rules, hand, face), face))


def _opening_row(steps: Ladder, hand: Hand) -> int:
    return SUM if steps.sum_round else best_face(steps.rules, hand)


def _carry_out(steps: Ladder, seat: int, last: Bid | None, hand: Hand, move: Move) -> Action:
    if not isinstance(move, Switch):
        return move
    assert last is not None

    def held(bid: Bid) -> int:
        return share(steps.rules, hand, bid.face, bid.zhai)

    best = max(_switches(steps, seat, last), key=held)  # the lowest bid among equals
    return best if held(best) >= move.needs else CALL


def _switches(steps: Ladder, seat: int, last: Bid) -> list[Bid]:
    """The lowest raise on each other face, without entering or leaving zhai."""
    lowest: dict[int, Bid] = {}
    for bid in steps.legal(seat, last):
        if isinstance(bid, Bid) and bid.zhai == last.zhai and bid.face not in (ENS, last.face):
            lowest.setdefault(bid.face, bid)
    return list(lowest.values())


def _pooled_play(solution: Solution) -> dict[tuple[int, Bid | None], Row]:
    """By cup and bid faced: how often each [hand, action] comes up, over all histories."""
    steps, dice = ladder(solution.rules, solution.dice), solution.dice
    play = {
        (cup, last): np.zeros((len(all_hands(steps.rules.sides, cup)), len(steps.actions)))
        for cup in set(dice)
        for last in (None, *steps.bids)
    }

    def add(spot: Spot, reach: Row) -> None:
        others = np.delete(reach.sum(axis=1), spot.seat).prod()
        weight = others * reach[spot.seat, : len(spot.hands)]
        for action, chances in spot.policy.items():
            play[dice[spot.seat], spot.last][:, steps.index[action]] += weight * chances

    for rank, spot in enumerate(islice(likely_spots(solution._spot(), 1e-5), 2000)):
        add(spot, spot.reach)
        # People make bids that the solution never would, and the sheet must answer those too.
        for bid in spot.legal if rank < 40 else ():
            if isinstance(bid, Bid):
                add(spot.after(bid), spot.reach * 1e-3 ** (1 / len(dice)))
    return play


def _rows(steps: Ladder, seat: int, faced: Mapping[Bid, Row]) -> Iterator[tuple[Bid, list[Move]]]:
    """The bids that get a row, face by face, each with the moves that the row may use."""

    def calling(bid: Bid) -> float:
        total = faced[bid].sum()
        return float(faced[bid][:, steps.index[CALL]].sum() / total) if total else 1.0

    runs = defaultdict(list)
    for bid in sorted(steps.bids, key=lambda bid: (claim(bid), bid.count)):
        runs[claim(bid)].append(bid)
    lowest = {run[0] for run in runs.values()}
    for run in runs.values():
        while run and calling(run[-1]) > 0.99:
            run.pop()
        while len(run) > 1 and calling(run[1]) < 0.02:
            run.pop(0)
    while sum(map(len, runs.values())) > ROWS:
        ends = [(run, end) for run in runs.values() if len(run) > 1 for end in (0, -1)]
        if not ends:
            break
        run, end = min(ends, key=lambda place: faced[place[0][place[1]]].sum())
        run.pop(end)

    for run in runs.values():
        for bid in run:
            moves: list[Move] = list(steps.legal(seat, bid))
            if _switches(steps, seat, bid):
                moves += map(Switch, range(steps.dice[seat] + 1))
            if bid == run[0] and bid not in lowest:  # it answers bids too low to call
                moves = [m for m in moves if isinstance(m, Bid) or m == Switch(0)] or moves
            yield bid, moves


def _fit_row(
    steps: Ladder,
    seat: int,
    last: Bid | None,
    face: int,
    moves: Sequence[Move],
    play: Row,
    chosen: Row | bool,
) -> Strips:
    rules, hands = steps.rules, all_hands(steps.rules.sides, steps.dice[seat])
    columns = np.array([column_of(rules, hand, last or Bid(1, face)) for hand in hands])
    taken = np.array(
        [[steps.index[_carry_out(steps, seat, last, h, move)] for h in hands] for move in moves]
    )
    strips = {}
    for column in sorted(set(columns[chosen & (columns >= 0)].tolist())):
        cell = chosen & (columns == column)
        picks = _closest_strip(taken[:, cell], play[cell])
        strips[column] = tuple(moves[pick] for pick in picks)
    return strips


def _closest_strip(taken: Row, play: Row) -> list[int]:
    """The six moves whose even mix is nearest to `play`, given `taken[move, hand]`, an action."""
    weight = play.sum(axis=1)
    agrees = play[np.arange(len(play)), taken].sum(axis=1)
    overlap = (taken[:, None] == taken[None]) @ weight
    picks = [int(agrees.argmax())] * SLOTS
    for slot in list(range(SLOTS)) * 3:
        rest = picks[:slot] + picks[slot + 1 :]
        picks[slot] = int((SLOTS * agrees - overlap[rest].sum(axis=0)).argmax())
    return sorted(picks)
