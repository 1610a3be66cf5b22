"""The tables that a card is taken to: one round, or every position of a match."""

from collections import Counter
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from liarsolve.arrays import Array
from liarsolve.cards.dealing import models, solvers
from liarsolve.game.ladder import ladder
from liarsolve.matches.match import Match
from liarsolve.matches.positions import Position, endings
from liarsolve.matches.stakes import prospects
from liarsolve.policies.panel import HELD_OUT, PANEL
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.solved import profile_of
from liarsolve.solver.model.game import round_payoffs

RARE = 0.005

Play: TypeAlias = Callable[["Table", int, int], Array]
"""Deals so many rounds with the card in a seat, and gives their endings."""


class Table:
    """A round, its payoffs shaped as `round_payoffs`, and those who may sit in the other seats."""

    def __init__(self, solution: Solution, payoffs: Array) -> None:
        self.solution, self.payoffs = solution, payoffs
        self.steps, profile = ladder(solution.rules, solution.dice), profile_of(solution)
        self.solvers = solvers(profile)
        self.people = models(self.steps, [name for name in PANEL if name not in HELD_OUT])
        start = profile.spot()
        openings = (bid for bid in self.steps.bids if bid in start.policy)
        self.usual = [self.steps.index[bid] for bid in openings if start.after(bid).chance > RARE]
        """The openings that the solution makes."""

    def run(self, rounds: int, play: Play) -> float:
        """The share of the rounds that the card does not lose, from each seat in turn."""
        seats, pay = len(self.steps.dice), round_payoffs(self.steps.rules, self.steps.dice)
        ends = (play(self, seat, -(-rounds // seats)) for seat in range(seats))
        return float(np.mean([pay[:, :, seat].take(end) > 0 for seat, end in enumerate(ends)]))


class RoundTour:
    """One round, from each seat in turn."""

    def __init__(self, solution: Solution) -> None:
        self.first = Table(solution, round_payoffs(solution.rules, solution.dice))
        self.ladders = (self.first.steps,)
        self.effort = 1.0 if len(solution.dice) == 2 else 0.25

    def run(self, rounds: int, play: Play) -> float:
        """The share of the rounds that the card does not lose."""
        return self.first.run(rounds, play)


class MatchTour:
    """A match, from each seat in turn. A round is solved when the card first comes to it."""

    def __init__(self, match: Match) -> None:
        self._match, self._tables = match, dict[Position, Table]()
        self.first = self._table(match.dice)
        self.ladders = tuple(ladder(p.round(match.rules).in_force, p.dice) for p in match.positions)
        self.effort = min(3 / sum(match.dice.at_stake(match.rules)), 1)  # a match is many rounds

    def run(self, matches: int, play: Play) -> float:
        """The share of the matches that the card wins."""
        start, rules, won = self._match.dice, self._match.rules, 0
        waiting = Counter({(start, seat): -(-matches // len(start)) for seat in range(len(start))})
        begun, order = waiting.total(), {at: i for i, at in enumerate(self._match.positions)}
        while waiting:
            at, seat = max(waiting, key=lambda place: order[place[0]])  # larger ones feed smaller
            ends = np.bincount(play(self._table(at), seat, waiting.pop((at, seat))))
            for ending, times in zip(endings(rules, at).values(), ends.tolist(), strict=False):
                won += times * (seat in ending.safe)
                if times and ending.next and seat in ending.seats:
                    waiting[ending.next, ending.seats.index(seat)] += times
        return won / begun

    def _table(self, at: Position) -> Table:
        if at not in self._tables:
            match = self._match
            self._tables[at] = Table(match.round(at), 2 * prospects(match.rules, at, match.chances))
        return self._tables[at]


Tour: TypeAlias = RoundTour | MatchTour
