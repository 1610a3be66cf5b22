"""Choosing a card's cells, given what each move earns at each spot.

A part is a decision list, and a beam search grows it cell by cell. Only lists that are easy to
remember are searched:

- A cell asks for at most two numbers, each "so many or more" or "so many or less".
- Calls run one way. A bid that is called is also called if it needs more, or if you hold less.
- No cell is a lone exception: each decides many turns, and no raise is given twice for one kind
  of bid.
- Each cell and each question must earn its price, and a list that needs a guard pays for that.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, permutations, product
from typing import NamedTuple, TypeAlias

import numpy as np

from liarsolve.arrays import Array
from liarsolve.cards.cells import (
    CLUES,
    KINDS_OF_BID,
    NO_RAISE,
    Cell,
    Cells,
    Condition,
    Move,
    Part,
    Scope,
    all_hold,
)

CELL_PRICE, QUESTION_PRICE, GUARD_PRICE = 0.0015, 0.0005, 0.006
"""What each must earn a round, or a match, where a loss is -1."""
PLAINNESS = 1e-6  # what a move must earn above the one listed before it
COMMON = 0.02  # the least share of its part's turns that a cell decides
BEAM = 10
CHANGES = 2  # how many small changes of each sort are proposed

CALLS_WITH_MORE = {
    "need": True,
    "count": True,
    "raise need": True,
    "switch need": True,
    "held": False,
    "best held": False,
    "unseen": False,
}
"""For each clue, whether it is more of it that speaks for a call, or less."""

Conditions: TypeAlias = tuple[Condition, ...]
CellList: TypeAlias = tuple[Cell, ...]


class Earnings(NamedTuple):
    """What was found in dealt rounds, for each set of spots that no clue tells apart."""

    clues: Array  # [spot, clue]
    values: Array  # [spot, move]: what the move earns, times how often the spot comes up
    turns: Array  # [spot]: how often it comes up
    surely_false: Array  # [spot]


class Draft(NamedTuple):
    """A part's cells, and what they earn less their price."""

    score: float
    cells: CellList


class Choices(NamedTuple):
    """The conditions that some moves may be given."""

    moves: list[int]
    conditions: list[Conditions]
    covers: Array  # [conditions, spot]
    prices: Array  # [conditions]


class Search:
    """Among the lists for one part."""

    def __init__(self, scope: Scope, part: Part, earnings: Earnings) -> None:
        self._moves = moves = scope.moves(part)
        self._raises = scope.raises(part)
        self._clues, self._surely_false = earnings.clues, earnings.surely_false
        self._turns = (earnings.turns / (earnings.turns.sum() or 1)).astype(np.float32)
        order = PLAINNESS * np.outer(self._turns, range(len(moves)))
        self._values = (earnings.values - order).astype(np.float32)
        self._covers: dict[Conditions, Array] = {}
        self._drafts: dict[CellList, Draft] = {}

        kinds = [(), *((kind,) for kind in KINDS_OF_BID if self._splits(kind))]
        asked = [condition for clue in scope.clues(part) for condition in self._thresholds(clue)]
        doubts = [condition for condition in asked if _speaks_for_a_call(condition)]
        pairs = [(one, other) for one, other in combinations(doubts, 2) if one.clue != other.clue]
        calls = [number for number, move in enumerate(moves) if move.kind == "call"]
        others = [number for number, move in enumerate(moves) if move.kind != "call"]
        self._first_calls = [Cell((c,), Move("call")) for c in doubts if c.clue == "need"]
        self._choices = [
            self._choose(calls, kinds, [*zip(doubts), *pairs]),
            self._choose(others, kinds, [(), *zip(asked)]),
        ]

    def drafts(self, most: int, known: Iterable[CellList] = ()) -> list[Draft]:
        """The best list found with one cell, with two and so on, while more cells pay.

        The `known` lists join the search at their sizes.
        """
        beam = self._best((Cell((), move),) for move in self._raises)
        best, known = [beam[0]], list(known)
        for size in range(2, most + 1):
            longer = [cells for draft in beam for cells in self._with_one_more(draft.cells)]
            beam = self._best([*longer, *(cells for cells in known if len(cells) == size)])
            if not beam:
                break
            rivals = [cells for draft in beam[:2] for cells in self._with_one_changed(draft.cells)]
            beam = self._best([*rivals, *(draft.cells for draft in beam)])
            best.append(beam[0])
            if len(best) > 2 and best[-1].score < best[-2].score < best[-3].score:
                break
        return best

    def small_changes(self, cells: CellList, *, longer: bool) -> list[CellList]:
        """The most promising lists with a cell dropped or changed, or if `longer` with one more."""
        shorter = (_without(cells, place) for place in range(len(cells) - 1))
        drafts = self._best([*shorter, *self._with_one_changed(cells)])[:CHANGES]
        if longer:
            drafts += self._best(self._with_one_more(cells))[:CHANGES]
        return [draft.cells for draft in drafts if draft.score > self._draft(cells).score]

    def _best(self, lists: Iterable[CellList]) -> list[Draft]:
        """The beam. Of lists that score the same, which mostly say the same, it keeps one."""
        drafts = map(self._draft, lists)
        by_score = {draft.score: draft for draft in drafts if draft.score > -np.inf}
        return [by_score[score] for score in sorted(by_score, reverse=True)[:BEAM]]

    def _with_one_changed(self, cells: CellList) -> Iterator[CellList]:
        for move in self._raises:
            yield (*cells[:-1], Cell((), move))
        for place in range(len(cells) - 1):
            yield from self._with_one_more(_without(cells, place))
        for place, other in permutations(range(len(cells) - 1), 2):
            rest = _without(cells, place)
            yield (*rest[:other], cells[place], *rest[other:])

    def _with_one_more(self, cells: CellList) -> Iterator[CellList]:
        """For each place and move, the list with the cell there that gains most.

        Also each that starts with a call by what the bid needs, as that spares a guard.
        """
        yield from ((call, *cells) for call in self._first_calls)
        deciding = self._deciding(cells)
        gains = self._values - self._earned(cells, deciding)[:, None]
        gains = np.column_stack([gains, self._turns])
        reached = deciding[:, None] >= np.arange(len(cells))  # [spot, place]
        for moves, conditions, covers, prices in self._choices:
            if not conditions:
                continue
            columns = reached[:, :, None] * gains[:, None, [*moves, -1]]
            sums = (covers @ columns.reshape(len(gains), -1)).reshape(len(covers), len(cells), -1)
            scores = sums[..., :-1] - prices[:, None, None]
            scores[sums[..., -1] < COMMON] = -np.inf
            for place, column in np.argwhere(scores.max(axis=0) > 0).tolist():
                best = conditions[scores[:, place, column].argmax()]
                yield (*cells[:place], Cell(best, self._moves[moves[column]]), *cells[place:])

    def _draft(self, cells: CellList) -> Draft:
        if cells not in self._drafts:
            self._drafts[cells] = Draft(self._score(cells), cells)
        return self._drafts[cells]

    def _score(self, cells: CellList) -> float:
        if not _runs_one_way(cells) or _repeats_a_raise(cells):
            return -np.inf
        deciding = self._deciding(cells)
        if len(cells) > 1 and np.bincount(deciding, self._turns, len(cells)).min() < COMMON:
            return -np.inf
        score = float(self._earned(cells, deciding).sum(dtype=float)) - price(cells)
        calls = np.array([cell.move.kind == "call" for cell in cells])
        return score if calls[deciding[self._surely_false]].all() else score - GUARD_PRICE

    def _deciding(self, cells: CellList) -> Array:
        """By spot: the place of the cell that is followed, which is how many are passed over."""
        places = np.zeros(len(self._turns), np.int8)
        passed = np.ones(len(self._turns), bool)
        for cell in cells[:-1]:
            passed &= ~self._covered(cell.conditions)
            places += passed
        return places

    def _earned(self, cells: CellList, deciding: Array) -> Array:
        moves = np.array([self._moves.index(cell.move) for cell in cells]).take(deciding)
        return np.asarray(self._values.take(np.arange(len(moves)) * len(self._moves) + moves))

    def _covered(self, conditions: Conditions) -> Array:
        if conditions not in self._covers:
            self._covers[conditions] = all_hold(conditions, self._clues)
        return self._covers[conditions]

    def _splits(self, condition: Condition) -> bool:
        share = self._turns @ self._covered((condition,))
        return bool(COMMON / 4 < share < 1 - COMMON / 4)

    def _thresholds(self, clue: str) -> list[Condition]:
        numbers = set(np.unique(self._clues[:, CLUES.index(clue)]).tolist()) - {NO_RAISE}
        conditions = (Condition(clue, n, more) for n in sorted(numbers) for more in (True, False))
        return [condition for condition in conditions if self._splits(condition)]

    def _choose(
        self, moves: list[int], kinds: Sequence[Conditions], questions: Sequence[Conditions]
    ) -> Choices:
        every = [(*kind, *asked) for kind, asked in product(kinds, questions) if kind or asked]
        common = [each for each in every if moves and self._turns @ self._covered(each) >= COMMON]
        covers = np.array([self._covered(each) for each in common], np.float32)
        return Choices(moves, common, covers, np.array([*map(_price_of_asking, common)]))


def price(cells: Iterable[Cell]) -> float:
    """What it costs to learn these."""
    return sum(CELL_PRICE + _price_of_asking(cell.conditions) for cell in cells)


def best_within(drafts: Mapping[Part, Sequence[Draft]], most: int) -> Cells:
    """The best draft for each part, with no more than so many cells in all."""
    cards = (card for card in product(*drafts.values()) if sum(len(d.cells) for d in card) <= most)
    best = max(cards, key=lambda card: sum(draft.score for draft in card))
    return {part: draft.cells for part, draft in zip(drafts, best, strict=True)}


def _price_of_asking(conditions: Conditions) -> float:
    """A question about a raise costs double, as the raise must be worked out first."""
    questions = (2 if each.clue in ("raise need", "switch need") else 1 for each in conditions)
    return QUESTION_PRICE * sum(questions)


def _without(cells: CellList, place: int) -> CellList:
    return (*cells[:place], *cells[place + 1 :])


def _speaks_for_a_call(condition: Condition) -> bool:
    return CALLS_WITH_MORE.get(condition.clue) == condition.or_more


def _runs_one_way(cells: CellList) -> bool:
    """Whether every other move that comes before a call asks only for what speaks against one."""
    calls = [place for place, cell in enumerate(cells) if cell.move.kind == "call"]
    others = [cell for cell in cells[: max(calls, default=0)] if cell.move.kind != "call"]
    return not any(_speaks_for_a_call(each) for cell in others for each in cell.conditions)


def _repeats_a_raise(cells: CellList) -> bool:
    raises = [
        (cell.move, *(condition for condition in cell.conditions if condition in KINDS_OF_BID))
        for cell in cells
        if cell.move.kind != "call"
    ]
    return len(set(raises)) < len(raises)
