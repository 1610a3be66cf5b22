"""Drawing actions for many rounds at once, each by its own luck from 0 to 1."""

import numpy as np

from liarsolve.arrays import Array, Float64


def pick(chances: Array, luck: Float64) -> Array:
    """A column for each row of chances. Never one whose chance is 0."""
    sums = chances.cumsum(axis=1)
    columns: Array = (sums > luck[:, None] * sums[:, -1:]).argmax(axis=1)
    return columns


class DrawTable:
    """Draws as `pick` does, but far faster, at numbered spots whose chances it has been given.

    For each spot and hand it keeps a run of the actions in use, with their summed chances.
    """

    def __init__(self, spots: int, hands: int) -> None:
        self._known, self._starts = np.zeros(spots, bool), np.zeros((spots, hands), np.int64)
        self._actions, self._sums, self._size = np.zeros(0, np.int16), np.zeros(0), 0

    def make_room(self, spots: int) -> None:
        self._known, self._starts = grown(self._known, spots), grown(self._starts, spots)

    def missing(self, spots: Array) -> list[int]:
        """Those of these spots that have yet to be added."""
        found: list[int] = np.unique(spots[~self._known.take(spots)]).tolist()
        return found

    def add(self, spot: int, chances: Float64) -> None:
        """`chances` are by [action, hand]."""
        in_use = np.flatnonzero(chances.any(axis=1))
        by_hand = chances[in_use].T.copy()
        hands, columns = np.nonzero(by_hand > 0)
        sums, start, end = by_hand.cumsum(axis=1), self._size, self._size + len(hands)
        self._actions, self._sums = grown(self._actions, end), grown(self._sums, end)
        self._actions[start:end] = in_use[columns]
        self._sums[start:end] = sums[hands, columns] / sums[hands, -1]
        width = chances.shape[1]
        self._starts[spot, :width] = start + hands.searchsorted(np.arange(width))
        self._known[spot], self._size = True, end

    def draw(self, spots: Array, hands: Array, luck: Float64) -> Array:
        places = self._starts.take(spots.astype(np.int64) * self._starts.shape[1] + hands)
        going = np.flatnonzero(self._sums.take(places) <= luck)
        while len(going):
            places[going] += 1
            going = going[self._sums.take(places.take(going)) <= luck.take(going)]
        actions: Array = self._actions.take(places)
        return actions


def grown(array: Array, rows: int) -> Array:
    """The array with at least so many rows, of which any new ones are zero."""
    if rows <= len(array):
        return array
    more = np.zeros((2 * rows - len(array), *array.shape[1:]), array.dtype)
    return np.concatenate([array, more])
