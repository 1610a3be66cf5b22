"""Choosing the six moves in each cell of a cheat sheet."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from liarsolve.arrays import Array
from liarsolve.cards.sheet.cheat_sheet import SLOTS, Entry
from liarsolve.cards.sheet.critic import Critic
from liarsolve.game.bids import Bid
from liarsolve.progress_bar import Report
from liarsolve.solutions.spot import Profile

STEPS = 64
RATE = 0.35
FREE = 0.3  # the share of the steps before the first cell is rounded to whole slots
DROP = 0.001  # a move this rare is given up, which keeps the search small
SPREAD = 0.25  # the weight that a cell starts by spreading over all that it may try
RAISES = 7  # every cell may try this many of the lowest


@dataclass(frozen=True, eq=False)
class DraftCell:
    cup: int
    row: Bid | int
    """The bid faced, or an opening hand's best face."""
    column: int
    answered: list[int]
    """The numbers of the bids that the row answers."""
    hands: Array
    moves: Sequence[Entry]
    taken: Array
    """The number of the action, by [move, hand]."""
    play: Array
    """How often the solution has each [hand, action] here."""

    def nearest(self, slots: int) -> list[int]:
        """The moves whose even mix is nearest to the solution's play, by least squares."""
        agrees = self.play[np.arange(len(self.hands)), self.taken].sum(axis=1)
        overlap = (self.taken[:, None] == self.taken[None]) @ self.play.sum(axis=1)
        picks = [int(agrees.argmax())] * slots
        for slot in list(range(slots)) * 3:
            rest = picks[:slot] + picks[slot + 1 :]
            picks[slot] = int((slots * agrees - overlap[rest].sum(axis=0)).argmax())
        return sorted(picks)


def tuned(profile: Profile, cells: Sequence[DraftCell], report: Report) -> list[list[int]]:
    """Each cell's moves, for two players: multiplicative steps down the critics' slope.

    Cells are rounded a few at a time, the steepest first, so that the rest can make up for them.
    """
    judge = _Judge(profile, cells)
    mixes, plain = np.zeros((2, len(cells), judge.most))
    for cell, mix, start in zip(cells, mixes, plain, strict=True):
        np.add.at(start, cell.nearest(SLOTS), 1 / SLOTS)
        np.add.at(mix, cell.nearest(4 * SLOTS), 1 / (4 * SLOTS))
        tried = [i for i, move in enumerate(cell.moves) if i < RAISES or not isinstance(move, Bid)]
        mix[tried] += SPREAD / len(tried)
    mixes /= mixes.sum(axis=1, keepdims=True)
    rounded = np.zeros(len(cells), bool)
    drift, scale = np.zeros_like(mixes), np.zeros((len(cells), 1))
    for step in range(1, STEPS + 1):
        report(step / (STEPS + 2), f"closing leaks, step {step} of {STEPS}")
        slope = judge(mixes, thorough=step == 1)[1]
        slope = (slope - (slope * mixes).sum(axis=1, keepdims=True)) * (mixes > 0)
        drift += 0.3 * (slope - drift)
        scale += ((slope**2 * mixes).sum(axis=1, keepdims=True) - scale) / min(step, 20)
        push = np.clip(drift / (np.sqrt(scale) + 1e-9), -3, 3) * ~rounded[:, None]
        mixes *= np.exp(-RATE * (1 - 0.7 * step / STEPS) * push)
        mixes[mixes < DROP] = 0
        mixes /= mixes.sum(axis=1, keepdims=True)
        due = max(step / STEPS - FREE, 0) / (1 - FREE)
        order = np.lexsort((-scale[:, 0], ~rounded))
        rounded[order[: round(due**2.5 * len(cells))]] = True
        mixes[rounded] = _whole_slots(mixes[rounded]) / SLOTS
    best = min(mixes, plain, key=lambda mix: judge(mix, thorough=True)[0])
    return [np.repeat(np.arange(judge.most), slots).tolist() for slots in _whole_slots(best)]


def _whole_slots(mixes: Array) -> Array:
    """Share out the slots by largest remainder."""
    slots = np.zeros(mixes.shape, int)
    for _ in range(SLOTS):
        slots[np.arange(len(mixes)), (SLOTS * mixes - slots).argmax(axis=1)] += 1
    return slots


class _Judge:
    """Both seats' critics: their mean winnings against mixes by [cell, move], and its slope."""

    def __init__(self, profile: Profile, cells: Sequence[DraftCell]) -> None:
        ladder = profile.ladder
        self.most, self.call = max(len(cell.moves) for cell in cells), len(ladder.bids)
        self.seats = []
        for seat, cup in enumerate(ladder.dice):
            critic = Critic(profile, seat)
            shape = len(ladder.bids) + 1, len(ladder.actions), len(critic.priors[0])
            entries = np.arange(np.prod(shape)).reshape(shape)
            pairs = [
                np.broadcast_arrays(
                    number * self.most + np.arange(len(cell.moves))[:, None],
                    entries[bid, cell.taken, cell.hands],
                )
                for number, cell in enumerate(cells)
                if cell.cup == cup
                for bid in cell.answered
            ]
            moves, places = np.concatenate(
                [np.zeros((2, 0), int), *(np.reshape(p, (2, -1)) for p in pairs)], axis=1
            )
            self.seats.append((critic, shape, moves, places))

    def __call__(self, mixes: Array, *, thorough: bool) -> tuple[float, Array]:
        total, slope = 0.0, np.zeros(mixes.size)
        for critic, shape, moves, places in self.seats:
            spread = np.bincount(places, mixes.ravel()[moves], np.prod(shape))
            policy = spread.astype(np.float32).reshape(shape)
            policy[:, self.call] += ~policy.any(axis=1)  # a bid with no row
            won, by_entry = critic.judge(policy, thorough=thorough)
            total += won / 2
            slope += np.bincount(moves, by_entry.ravel()[places], mixes.size) / 2
        return total, slope.reshape(mixes.shape)
