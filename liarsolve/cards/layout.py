"""Cutting a card into cells, given what each move earns at each spot.

A part asks its clues in a fixed order, and cuts each into runs that may differ from row to row.
For a given order and price of a cell, dynamic programming finds the best cuts.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, permutations
from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array
from liarsolve.cards.view import CLUES, PARTS, View

CHEAPEST = 3e-5  # a cell that earns less a round is noise, and not worth learning
PLAINNESS = 1e-6  # what a move must earn above the one listed before it


class Cell(NamedTuple):
    runs: tuple[range, ...]
    """For each clue of its part, the places in the clue's range that it covers."""
    move: int


class Part(NamedTuple):
    clues: tuple[str, ...]
    cells: tuple[Cell, ...]


class Earnings(NamedTuple):
    clues: Array  # [spot, clue]
    values: Array  # [spot, move]: what the move earns, times how often the spot comes up


def moves_at(parts: Mapping[str, Part], view: View) -> Array:
    """The card's move by [last bid, hand]."""
    moves = np.zeros(view.actions.shape[:2], np.int64)
    for name in set(view.parts):
        clues, cells = parts[name]
        grid = np.zeros([len(CLUES[clue]) for clue in clues], np.int64)
        for cell in cells:
            grid[np.ix_(*cell.runs)] = cell.move
        rows = view.parts == name
        moves[rows] = grid[_places(view.clues[rows], clues)]
    return moves


def _places(clues: Array, names: Sequence[str]) -> tuple[Array, ...]:
    return tuple(clues[..., list(CLUES).index(name)] for name in names)


class Cutter:
    """The ways to cut one part, with its clues in one order."""

    def __init__(self, earnings: Earnings, clues: tuple[str, ...]) -> None:
        self.clues, self._sizes = clues, [len(CLUES[clue]) for clue in clues]
        places = np.ravel_multi_index(_places(earnings.clues, clues), self._sizes)
        sums = np.array([np.bincount(places, v, np.prod(self._sizes)) for v in earnings.values.T])
        sums = sums.reshape(-1, *self._sizes).astype(np.float32)
        for size in self._sizes:  # each axis in turn goes from places to runs of them
            sums = np.tensordot(sums, _spans(size), (1, 0))
        sums -= PLAINNESS * np.arange(len(sums), dtype=np.float32).reshape(-1, *[1] * len(clues))
        self._sums, self._best = sums, sums.max(axis=0)

    def worth(self, price: float) -> float:
        """What the best cuts earn, less the price of their cells."""
        return float(self._levels(price)[0])

    def cut(self, price: float) -> Part:
        """The best cuts."""
        levels = self._levels(price)

        def cells(path: tuple[int, ...]) -> Iterator[Cell]:
            if len(path) == len(self.clues):
                runs = (_runs(size)[run] for size, run in zip(self._sizes, path, strict=True))
                yield Cell(tuple(runs), int(np.moveaxis(self._sums, 0, -1)[path].argmax()))
                return
            for run in _partition(levels[len(path) + 1][path], self._sizes[len(path)]):
                yield from cells((*path, run))

        return Part(self.clues, tuple(cells(())))

    def _levels(self, price: float) -> list[Array]:
        """For each number of clues asked, the worth of each choice of runs for them."""
        levels = [self._best - price]
        for size in reversed(self._sizes):
            row = price * (len(levels) == 1)  # a row is one more thing to learn
            levels.insert(0, _prefixes(levels[0], size)[-1] - row)
        return levels


@cache
def _runs(size: int) -> list[range]:
    return [range(start, stop) for stop in range(1, size + 1) for start in range(stop)]


@cache
def _spans(size: int) -> Array:
    return np.array([[place in run for run in _runs(size)] for place in range(size)], np.float32)


def _prefixes(worth: Array, size: int) -> Array:
    """The best that runs can make of each first few places, from their worth on the last axis."""
    by_run, best = np.moveaxis(worth, -1, 0), np.zeros((size + 1, *worth.shape[:-1]), worth.dtype)
    for stop in range(1, size + 1):
        first = stop * (stop - 1) // 2
        best[stop] = (best[:stop] + by_run[first : first + stop]).max(axis=0)
    return best


def _partition(worth: Array, size: int) -> list[int]:
    """The numbers of the runs that make the best of all places."""
    best, runs, stop = _prefixes(worth, size), list[int](), size
    while stop:
        first = stop * (stop - 1) // 2
        stop = int((best[:stop] + worth[first : first + stop]).argmax())
        runs.insert(0, first + stop)
    return runs


def choose_clues(name: str, earnings: Earnings, price: float) -> Cutter:
    """The best pair of clues, and then the best third. Each must earn the price of two cells."""

    def worth(cutter: Cutter) -> float:
        return cutter.worth(price) - 2 * price * len(cutter.clues)

    def best_of(orders: Iterable[tuple[str, ...]]) -> Cutter:
        return max((Cutter(earnings, order) for order in orders), key=worth)

    useful = [c for c in PARTS[name] if np.unique(_places(earnings.clues, [c])).size > 1]
    known = best_of([PARTS[name][:1], *permutations(useful, 1), *permutations(useful, 2)]).clues
    longer = (permutations((*known, clue)) for clue in useful if clue not in known)
    return best_of(chain([known], *longer))


def cut_all(cutters: Mapping[str, Cutter], cells: int) -> tuple[dict[str, Part], float]:
    """The parts at the lowest price that keeps them within the budget, and that price."""

    def cut(price: float) -> dict[str, Part]:
        return {name: cutter.cut(price) for name, cutter in cutters.items()}

    low, high = CHEAPEST, 10.0
    while high > 1.05 * low:
        price = (low * high) ** 0.5
        fits = sum(len(part.cells) for part in cut(price).values()) <= cells
        low, high = (low, price) if fits else (price, high)
    return cut(high), high
