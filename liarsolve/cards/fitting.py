"""Policy iteration: deal rounds, try every move on the way, and choose the cells anew."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array
from liarsolve.cards.cells import CLUES, KINDS_OF_BID, Cell, Cells, Part, Scope, parts_of
from liarsolve.cards.goals import Goal, Opposition
from liarsolve.cards.search import GUARD_PRICE, Earnings, Search, best_within, price
from liarsolve.cards.spots import REPLIES, Spots, guards_of, spots_of
from liarsolve.policies.cup_odds import OPENING
from liarsolve.policies.policy import Policy
from liarsolve.policies.simulator import Endings, Rounds
from liarsolve.progress_bar import Report


class Step(NamedTuple):
    rounds: int
    """Or matches, if that is what the card is for."""
    exploration: float
    """The share of the card's turns that go on with a move at random."""
    memory: float
    """How much of the earlier steps' findings is kept."""


SKETCHING = *[Step(20_000, 0.2, 0.3)] * 3, *[Step(40_000, 0.05, 0.6)] * 3
"""Steps that choose the card anew. They are taken once from each of STARTS."""
STARTS = (0, 3), (1, 4), (0, 10)
"""Which raise the first card always makes, and the most cells that a part may have on average.
A short sketch often leads to a better card than a long one."""
POLISHING = (Step(80_000, 0.01, 0.2),) * 7
"""Steps that each go on from the best card not yet polished, and also try small changes to it."""
SCORING_ROUNDS = 200_000
"""Dealt to each card that is proposed, on the same dice. The findings only foretell one move's
gain while the rest stay, so a card that is chosen anew may be worse than the last."""
UNUSUAL_FEE = 0.03
"""For an opening that the solution never makes, as a share of the stakes. What such a bid earns
from one solution says little about the next."""
FORBIDDEN_FEE = 0.001
"""For a move that the rules forbid, so that the bid which stands in is named instead."""


def fit(goal: Goal, most: int, rng: np.random.Generator, report: Report) -> Cells:
    """At most so many cells that earn the most, less the price of learning them."""
    scope, fitter = goal.scope, _Fitter(goal, rng, report)
    for start, each in STARTS:
        cells: Cells = {part: (Cell((), scope.raises(part)[start]),) for part in scope.parts}
        fitter.forget()
        for step in SKETCHING:
            cells = fitter.improve(cells, step, min(most, each * len(cells)))
    fitter.forget()
    polished: list[Cells] = []
    for step in POLISHING:
        if rough := [cells for cells in fitter.ranked() if cells not in polished]:
            polished.append(rough[0])
            fitter.improve(rough[0], step, most, polish=True)
    return fitter.ranked()[0]


class _Fitter:
    """Keeps the findings of the steps so far, and the cards that they proposed."""

    def __init__(self, goal: Goal, rng: np.random.Generator, report: Report) -> None:
        self._goal, self._rng, self._report = goal, rng, report
        self._scoring_seed, self._steps = rng.integers(2**32), 0
        self._scored: list[tuple[float, Cells]] = []
        self.forget()

    def ranked(self) -> list[Cells]:
        """The cards so far, best first."""
        return [cells for _, cells in sorted(self._scored, key=lambda pair: -pair[0])]

    def forget(self) -> None:
        self._found: dict[Spots, Array] = {}
        self._weight = 0.0

    def improve(self, cells: Cells, step: Step, most: int, *, polish: bool = False) -> Cells:
        """The card that promises most, once these cells have been played for a step."""
        self._play(cells, step)
        scope, drafts = self._goal.scope, {}
        has_room = sum(map(len, cells.values())) < most
        for part in cells:
            search = Search(scope, part, _earnings(scope, part, self._found, self._weight))
            known = [each[part] for _, each in self._scored] if polish else [cells[part]]
            drafts[part] = search.drafts(most - len(cells) + 1, known)
            if polish:
                for changed in search.small_changes(cells[part], longer=has_room):
                    self._score({**cells, part: changed})
        cells = best_within(drafts, most)
        self._score(cells)
        return cells

    def _play(self, cells: Cells, step: Step) -> None:
        steps = len(STARTS) * len(SKETCHING) + len(POLISHING)
        self._report(self._steps / steps, f"trying moves, step {self._steps + 1} of {steps}")
        self._steps += 1
        rounds = math.ceil(step.rounds * self._goal.effort)
        self._weight = step.memory * self._weight + rounds
        self._found = {spots: step.memory * sums for spots, sums in self._found.items()}
        new = _findings(self._goal, cells, rounds, step.exploration, self._rng)
        for spots, sums in new.items():
            self._found[spots] = self._found.get(spots, 0) + sums

    def _score(self, cells: Cells) -> None:
        if any(cells == known for _, known in self._scored):
            return
        goal, dice = self._goal, np.random.default_rng(self._scoring_seed)
        times, share = SCORING_ROUNDS * goal.effort, _panel_share(goal.first)
        chance = goal.chance(cells, math.ceil(times), dice)
        chance += share * goal.chance(cells, math.ceil(share * times), dice, panel=True)
        cost = sum(map(price, cells.values())) + GUARD_PRICE * len(guards_of(goal.scope, cells))
        self._scored.append((2 * chance - cost, cells))


class Trials(NamedTuple):
    """Rounds in which the card also tried every move at each of its turns."""

    rounds: Endings
    tried: Array
    """Each trial's last bid, hand and move, as a flat index into the spots' `actions`."""
    outcomes: Endings
    """What each trial came to, on the same dice and luck, with the card playing on."""


def try_moves(
    spots: Spots,
    seat: int,
    cells: Cells,
    others: Sequence[Policy],
    rounds: int,
    exploration: float,
    rng: np.random.Generator,
) -> Trials:
    """Play the cells in one seat. The `others` take turns, round by round, to play the rest."""
    table, seated = Rounds(spots.ladder, rounds, rng), np.arange(rounds) % len(others)
    card, tried = spots.moves(cells), [np.zeros(0, np.int64)]
    opening, reply = (len(spots.scope.moves(part)) for part in parts_of(spots.ladder))
    while table.going:
        if table.seat != seat:
            table.say(table.draw_among(others, seated))
            continue
        choices = reply if table.histories.size else opening
        moves, real = card[table.lasts, table.hands], np.flatnonzero(table.lines < rounds)
        exploring = real[rng.random(len(real)) < exploration]
        moves[exploring] = rng.integers(choices, size=len(exploring))
        table.fork(np.repeat(real, choices))
        taken = table.lasts, table.hands, np.append(moves, np.tile(np.arange(choices), len(real)))
        places = np.ravel_multi_index(taken, spots.actions.shape, mode="wrap")
        tried.append(places[len(moves) :])
        table.say(spots.actions.take(places))
    ended = np.array(table.endings())
    return Trials(Endings(*ended[:, :rounds]), np.concatenate(tried), Endings(*ended[:, rounds:]))


def _panel_share(at: Opposition) -> float:
    """The rounds against the panel for each against solvers."""
    return 0.02 if len(at.ladder.dice) == 2 else 0.5


def _findings(
    goal: Goal, cells: Cells, rounds: int, exploration: float, rng: np.random.Generator
) -> dict[Spots, Array]:
    """By [last bid, hand, move]: what the move earned in all. One more column counts the turns."""
    found: dict[Spots, Array] = {}

    def play(at: Opposition, seat: int, visits: int) -> Endings:
        spots, payoffs = spots_of(goal.scope, at.ladder, seat), at.payoffs[:, :, seat]
        fees = FORBIDDEN_FEE * spots.forbidden
        fees[OPENING] += UNUSUAL_FEE * ~np.isin(spots.actions[OPENING], at.openings)
        fees *= np.ptp(payoffs)
        guests = int(_panel_share(at) * visits)
        solved = try_moves(spots, seat, cells, [at.solver], visits, exploration, rng)
        modelled = try_moves(spots, seat, cells, at.panel, guests, exploration, rng)
        for _, tried, outcomes in solved, modelled:
            gains = outcomes.payoffs(payoffs) - fees.take(tried)
            earned = np.bincount(tried, gains, fees.size).reshape(fees.shape)
            turns = np.bincount(tried, minlength=fees.size).reshape(fees.shape)[..., :1]
            found[spots] = found.get(spots, 0) + np.concatenate([earned, turns], axis=2)
        return solved.rounds

    goal.run(rounds, play)
    return found


def _earnings(scope: Scope, part: Part, found: Mapping[Spots, Array], weight: float) -> Earnings:
    """One part's findings a round, summed over the spots that no clue tells apart."""
    columns = [*range(len(scope.moves(part))), -1]
    asked = np.isin(CLUES, [*scope.clues(part), *(kind.clue for kind in KINDS_OF_BID)])
    clues, sums = [np.zeros((0, len(CLUES)), np.int16)], [np.zeros((0, len(columns) + 1))]
    for spots, earned in found.items():
        if rows := spots.rows.get(part):
            gains = earned[rows][..., columns] / weight
            false = spots.terms.surely_false if rows == REPLIES else np.zeros(gains.shape[:2], bool)
            gains[false] = 0  # whatever the cells say, these are called
            kept = false | (gains[..., -1] > 0)
            clues.append(spots.clues[rows][kept] * asked)
            sums.append(np.column_stack([gains[kept], false[kept]]))
    every = np.concatenate(clues)
    keys = every.view(f"V{every.itemsize * len(CLUES)}").ravel()  # far faster than axis=0
    _, first, same = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.array([np.bincount(same, column, len(first)) for column in np.concatenate(sums).T])
    return Earnings(every[first], totals[:-2].T, totals[-2], totals[-1] > 0)
