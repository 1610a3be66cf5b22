"""Where the search does not finish: the strongest strategy for a seat, and what it really wins."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from liarsolve.budget import Budget
from liarsolve.evaluation.counter import CounterPolicy
from liarsolve.evaluation.opponent_model import OpponentModel
from liarsolve.evaluation.transcripts import Transcript
from liarsolve.evaluation.tree_search import TreeSearch
from liarsolve.evaluation.versus import Result, find_result, nearly_sure
from liarsolve.policies.policy import Policy

HOPE, HASTE = 0.4, -0.25  # see Rollout
TRIAL_DEALS = 3000


@dataclass
class ApproximateResponse:
    """One seat's. The strategies `in_hand` are searches in which they meet the same opponents."""

    search: TreeSearch
    seat: int
    in_hand: Sequence[TreeSearch]
    _result: Result | None = None
    _written: tuple[float, Transcript] | None = None  # with what it is all but sure to win

    def run(self, model: OpponentModel, budget: Budget, rng: np.random.Generator) -> None:
        """Find and measure the winner, and then raise the certain bound."""
        self._compete(model, budget, rng)
        if self.search.seats == 2:  # short lines are the ones that can be proved
            self.search.guide = CounterPolicy(model, self.seat, HASTE, budget, rng)
        self.search.close()

    def _compete(self, model: OpponentModel, budget: Budget, rng: np.random.Generator) -> None:
        """Try the contenders, and measure the best on deals that had no part in choosing it."""
        seat, search, duel = self.seat, self.search, self.search.seats == 2

        def meeting(player: Policy, others: Sequence[Policy] = search.policies) -> TreeSearch:
            return TreeSearch(
                search.game, [*others[:seat], player, *others[seat + 1 :]], None, budget
            )

        def trial(table: TreeSearch, part: float) -> float:
            with budget.share(part):
                return nearly_sure(find_result(table, seat, budget, rng, TRIAL_DEALS))
            return -math.inf

        counters: list[CounterPolicy] = []
        with budget.share(0.6):
            counters.append(CounterPolicy(model, seat, 0, budget, rng))
            if duel:
                counters.append(CounterPolicy(model, seat, HOPE, budget, rng))
                with budget.share(0.3):
                    counters[0].search(budget)
        field = [*map(meeting, counters), *self.in_hand]
        winner = max(field, key=lambda table: trial(table, 0.25 / len(field)))
        with budget.share(0.3 if duel else 0.5):
            self._result = find_result(winner, seat, budget, rng)

        player = winner.policies[seat]
        rehearsal, used = meeting(player, [model] * search.seats), budget.used
        with budget.share(0.2 if duel else 0.4):
            rehearsal.close()
        transcript, budget.used = Transcript(rehearsal, seat), used
        self._written = trial(meeting(transcript), 0.1 if duel else 0.6), transcript

    @property
    def floor(self) -> float:
        """What some strategy is certain to win."""
        return self._surest.bounds(self.seat)[0]

    @property
    def result(self) -> Result:
        """What the winner wins, unless another is certain to win more."""
        floor, high = self.floor, self.search.bounds(self.seat)[1]
        if self._result and self._result.deals and floor < self._result.value and high > floor:
            return replace(self._result, value=min(self._result.value, high), bounds=(floor, high))
        return Result(floor, (floor, high))

    @property
    def transcript(self) -> Transcript:
        """The winner's, unless writing it out has lost too much."""
        if self._written and self._written[0] > self.floor and not self.search.exact:
            return self._written[1]
        return Transcript(self._surest, self.seat)

    @property
    def _surest(self) -> TreeSearch:
        others = () if self.search.exact else self.in_hand
        return max([self.search, *others], key=lambda table: table.bounds(self.seat)[0])
