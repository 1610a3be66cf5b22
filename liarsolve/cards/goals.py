"""What a card is to win: one round, or a whole match. Each deals its rounds to a card."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from liarsolve.arrays import Array
from liarsolve.cards.cells import Cells, Scope
from liarsolve.cards.spots import actions_by_seat
from liarsolve.game.ladder import ladder
from liarsolve.matches.match import Match
from liarsolve.matches.positions import Position, endings
from liarsolve.matches.stakes import prospects
from liarsolve.policies.baselines import baseline
from liarsolve.policies.panel import HELD_OUT, PANEL
from liarsolve.policies.policy import Policy, PurePolicy
from liarsolve.policies.simulator import Endings, Rounds
from liarsolve.solutions.policy import SolutionPolicy
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.solved import profile_of
from liarsolve.solver.model.game import round_payoffs

RARE = 0.005  # an opening that the solution makes less often is not one of its own

Play: TypeAlias = Callable[["Opposition", int, int], Endings]
"""Deals so many rounds with the card in a seat."""


class Opposition:
    """Those who may sit in the other seats of a round, and its payoffs as `round_payoffs`."""

    def __init__(self, solution: Solution, payoffs: Array) -> None:
        rules, dice, profile = solution.rules, solution.dice, profile_of(solution)
        self.solution, self.payoffs, self.ladder = solution, payoffs, ladder(rules, dice)
        self.solver = SolutionPolicy(profile)
        self.panel = [baseline(name, rules, dice) for name in PANEL if name not in HELD_OUT]
        start = profile.spot()
        openings = (bid for bid in self.ladder.bids if bid in start.policy)
        self.openings = [self.ladder.index[b] for b in openings if start.after(b).chance > RARE]


class Goal(ABC):
    """`effort` is how many of these to deal, for each that a round of two players would take."""

    def __init__(self, scope: Scope, effort: float) -> None:
        self.scope, self.effort = scope, effort

    @property
    @abstractmethod
    def first(self) -> Opposition:
        """That of the round, or of a match's first."""

    @abstractmethod
    def run(self, times: int, play: Play) -> float:
        """The share of the times that the card succeeds, from each seat in turn."""

    def chance(
        self, cells: Cells, times: int, rng: np.random.Generator, *, panel: bool = False
    ) -> float:
        """The same for these cells, against the solution or the panel."""

        def play(at: Opposition, seat: int, rounds: int) -> Endings:
            card = PurePolicy(at.ladder, actions_by_seat(self.scope, cells, at.ladder))
            table = Rounds(at.ladder, rounds, rng)
            others: Sequence[Policy] = at.panel if panel else [at.solver]
            seated = np.arange(rounds) % len(others)
            while table.going:
                own = table.seat == seat
                table.say(table.draw(card) if own else table.draw_among(others, seated))
            return table.endings()

        return self.run(times, play)


class RoundGoal(Goal):
    """Not to lose one round."""

    def __init__(self, solution: Solution) -> None:
        rules, dice = solution.rules, solution.dice
        super().__init__(Scope(rules, ((rules, dice),)), 1.0 if len(dice) == 2 else 0.25)
        self._opposition = Opposition(solution, round_payoffs(rules, dice))

    @property
    def first(self) -> Opposition:
        return self._opposition

    def run(self, times: int, play: Play) -> float:
        seats = len(self.first.ladder.dice)
        dealt = (play(self.first, seat, -(-times // seats)) for seat in range(seats))
        return float(np.mean([ended.losers(seats) != seat for seat, ended in enumerate(dealt)]))


class MatchGoal(Goal):
    """To win a match. A round is solved when the card first comes to it."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._rounds: dict[Position, Opposition] = {}
        rounds = ((at.round(match.rules).in_force, at.dice) for at in match.positions)
        scope = Scope(match.rules, tuple(dict.fromkeys(rounds)))
        effort = min(3 / sum(match.dice.at_stake(match.rules)), 1)  # a match is many rounds
        super().__init__(scope, effort)

    @property
    def first(self) -> Opposition:
        return self._round(self._match.dice)

    def run(self, times: int, play: Play) -> float:
        start, rules, won = self._match.dice, self._match.rules, 0
        waiting = Counter({(start, seat): -(-times // len(start)) for seat in range(len(start))})
        begun, order = waiting.total(), {at: i for i, at in enumerate(self._match.positions)}
        while waiting:
            at, seat = max(waiting, key=lambda place: order[place[0]])  # larger ones feed smaller
            solved, ways = self._round(at), endings(rules, at).values()
            numbers = np.arange(len(ways)).reshape(solved.payoffs[:, :, seat].shape)
            ended = play(solved, seat, waiting.pop((at, seat))).payoffs(numbers)
            for ending, often in zip(ways, np.bincount(ended).tolist(), strict=False):
                if seat in ending.safe:
                    won += often
                if often and ending.next and seat in ending.seats:
                    waiting[ending.next, ending.seats.index(seat)] += often
        return won / begun

    def _round(self, at: Position) -> Opposition:
        if at not in self._rounds:
            payoffs = 2 * prospects(self._match.rules, at, self._match.chances)
            self._rounds[at] = Opposition(self._match.round(at), payoffs)
        return self._rounds[at]
