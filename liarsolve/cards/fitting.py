"""Policy iteration: deal rounds, try every move on the way, and cut the card anew."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array
from liarsolve.cards.dealing import deal
from liarsolve.cards.layout import (
    Cell,
    Earnings,
    Part,
    choose_clues,
    cut_all,
    moves_at,
)
from liarsolve.cards.tour import Table, Tour
from liarsolve.cards.view import CLUES, PARTS, View, moves_of, parts_of, view_of
from liarsolve.policies.outlook import OPENING


class Step(NamedTuple):
    rounds: int
    """Or matches, if that is what the card is for."""
    curiosity: float
    memory: float
    """How much of the earlier steps' findings is kept."""


SCHEDULE = (
    *[Step(20_000, 0.3, 0.3)] * 4,
    *[Step(60_000, 0.1, 0.6)] * 4,
    *[Step(150_000, 0.02, 0.8)] * 4,
)
PEOPLE = 0.05, 0.5
"""The rounds against the panel for each against solvers: with two seats, and with more."""
UNUSUAL = 0.03
"""The fee for an opening that the solution never makes, as a share of the stakes. What such a bid
earns from one solution says little about the next."""


def fit(tour: Tour, cells: int, rng: np.random.Generator) -> dict[str, Part]:
    """The parts of the card that earns the most on this tour."""
    parts = {name: _blank(name) for name in needed_parts(tour)}
    found: dict[View, Array] = {}
    price, weight = 0.003 / cells, 0.0
    for step in SCHEDULE:
        rounds = max(round(step.rounds * tour.effort), 1)
        weight = step.memory * weight + rounds
        found = {view: step.memory * values for view, values in found.items()}
        for view, values in _try_moves(tour, parts, rounds, step.curiosity, rng).items():
            found[view] = found.get(view, 0) + values
        cutters = {
            name: choose_clues(
                name,
                _earnings(name, len(moves_of(tour.first.steps.rules, name)), found, weight),
                price,
            )
            for name in parts
        }
        parts, price = cut_all(cutters, cells)
    return parts


def needed_parts(tour: Tour) -> list[str]:
    """The parts that a card must have for these tables."""
    needed = {part for steps in tour.ladders for part in parts_of(steps)}
    return [part for part in PARTS if part in needed]


def _blank(name: str) -> Part:
    clue = PARTS[name][0]
    return Part((clue,), (Cell((range(len(CLUES[clue])),), 0),))


def _try_moves(
    tour: Tour, parts: Mapping[str, Part], rounds: int, curiosity: float, rng: np.random.Generator
) -> dict[View, Array]:
    """What each move earned in all, shaped as its view's `actions`."""
    found: dict[View, Array] = {}

    def play(table: Table, seat: int, visits: int) -> Array:
        view, pay = view_of(table.steps, seat), table.payoffs[:, :, seat].ravel()
        card, share = moves_at(parts, view), PEOPLE[len(table.steps.dice) > 2]
        fees = np.zeros(view.actions.shape)
        fees[OPENING] = UNUSUAL * np.ptp(pay) * ~np.isin(view.actions[OPENING], table.usual)
        solved = deal(table.solvers, seat, card, visits, rng, curiosity)
        for dealt in solved, deal(table.people, seat, card, int(share * visits), rng, curiosity):
            earned = np.bincount(
                dealt.tried, pay[dealt.outcomes] - fees.take(dealt.tried), fees.size
            )
            found[view] = found.get(view, 0) + earned.reshape(view.actions.shape)
        return solved.endings

    tour.run(rounds, play)
    return found


def _earnings(name: str, moves: int, found: Mapping[View, Array], weight: float) -> Earnings:
    """One part's findings a round, summed over the spots that no clue tells apart."""
    clues, values = [np.zeros((0, len(CLUES)), np.int8)], [np.zeros((0, moves))]
    for view, earned in found.items():
        rows = view.parts == name
        gains = earned[rows, :, :moves]
        seen = gains.any(axis=2)
        if rows.any():
            clues.append(view.clues[rows][seen])
            values.append(gains[seen] - gains[seen].max(axis=1, keepdims=True))
    keys = np.ravel_multi_index(tuple(np.concatenate(clues).T), [*map(len, CLUES.values())])
    _, first, same = np.unique(keys, return_index=True, return_inverse=True)
    sums = [np.bincount(same, column, len(first)) for column in np.concatenate(values).T]
    return Earnings(np.concatenate(clues)[first], np.transpose(sums) / weight)
