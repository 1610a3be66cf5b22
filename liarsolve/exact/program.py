"""The sequence-form linear program (Koller, Megiddo and von Stengel) over part of a round."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csr_array

from liarsolve.budget import Budget, Exhausted
from liarsolve.exact.duel import Duel, History, Strategy, Vector, actions_at
from liarsolve.exact.vertex import NOISE, exact_vertex

MAX_TERMS = 1_000_000  # a larger program would take hours
_PRESOLVED = 100_000  # terms a second, which HiGHS presolves many times over

Moves: TypeAlias = dict[History, set[int]]
"""The hands that may take each history's last action. The plain call is always allowed."""
Columns: TypeAlias = dict[int, int]
"""A variable for each of some hands."""


class Program:
    """The most that a seat can be sure of with only some `moves`.

    With `answers`, as in a Strategy, the other seat may do anything. Without, it too keeps to the
    moves, and the dual solution is its strategy. Any step raises Exhausted once `budget` is spent.
    """

    def __init__(
        self,
        duel: Duel,
        budget: Budget,
        seat: int,
        moves: Moves,
        answers: Mapping[History, History] | None = None,
    ) -> None:
        self._budget = budget
        self._duel, self._seat, self._moves, self._answers = duel, seat, moves, answers
        self._actions, self._stakes = actions_at(moves), duel.stakes[1 - seat].tolist()
        self._own: list[tuple[History, int] | None] = []  # by column; None for a value
        self._other: list[tuple[History, int] | None] = []  # by row; None for an equation
        self._terms: list[tuple[int, int, int]] = []
        self._turns: dict[History, dict[int, Columns]] = {}

        start, hands = self._columns(range(duel.hands[seat]), ()), set(range(duel.hands[1 - seat]))
        for column in start.values():
            self._row(None, [(column, 1)])
        tops = [self._wait((), start, hands)] if seat else self._act((), start, hands).values()

        self.size = len(self._own)
        rows, columns, factors = zip(*self._terms, strict=True)
        self._matrix: Any = csr_array(
            (factors, (rows, columns)), (len(self._other), len(self._own))
        )
        self._limits = (np.arange(len(self._other)) < len(start)).astype(np.int64)
        self._goal = np.zeros(len(self._own), np.int64)
        self._goal[[column for top in tops for column in top.values()]] = 1

    def solve(self) -> bool:
        """Find an optimal vertex in floats, or give False."""
        self._budget.check()
        # If its limit passes before the presolve is over, HiGHS goes on with no limit at all.
        seconds = max(self._budget.seconds_left, 0.5 + self._matrix.nnz / _PRESOLVED)
        equal = np.array([move is None for move in self._other])
        result: Any = linprog(
            -self._goal,
            A_ub=self._matrix[~equal],
            b_ub=self._limits[~equal],
            A_eq=self._matrix[equal],
            b_eq=self._limits[equal],
            bounds=[(None if move is None else 0, None) for move in self._own],
            method="highs-ipm",
            options={"time_limit": seconds},
        )
        if result.success:
            self.value: float = -result.fun
            self._primal, self._dual = result.x, np.zeros(len(equal))
            self._dual[equal], self._dual[~equal] = (
                -result.eqlin.marginals,
                -result.ineqlin.marginals,
            )
        return bool(result.success)

    def strategy(self, seat: int, exact: bool = False) -> Strategy:
        """A seat's part of the solution, in floats or in Fractions."""
        if seat == self._seat:
            moves, system = self._own, (self._matrix, self._limits, self._primal)
        else:
            moves, system = self._other, (self._matrix.T, self._goal, self._dual)
        hands, kind = self._duel.hands[seat], object if exact else float
        reach: dict[History, Vector] = defaultdict(lambda: np.zeros(hands, kind))
        reach[()] += 1
        parts = exact_vertex(*system, self._budget) if exact else system[2]
        for move, part in zip(moves, parts, strict=True):
            if move and part > NOISE:
                reach[move[0]][move[1]] = part
        return Strategy(seat, dict(reach), self._answers or {})

    def _act(self, history: History, reach: Columns, hands: set[int]) -> dict[int, Columns]:
        """The seat's turn. For each call, how often it is made; for each bid, what it is worth."""
        call = self._duel.call
        if history not in self._actions:
            return {call: reach}
        if history not in self._turns:
            made = {
                action: self._columns(self._moves[then] & reach.keys(), then)
                for action in self._actions[history]
                if (then := (*history, action))[-1] != call
            }
            if history:
                made[call] = self._columns(reach, (*history, call))
            for hand, column in reach.items():
                parts = [(columns[hand], 1) for columns in made.values() if hand in columns]
                self._row(None, [(column, -1), *parts])
            self._turns[history] = {
                action: self._wait((*history, action), columns, hands) if action < call else columns
                for action, columns in made.items()
            }
        return self._turns[history]

    def _wait(self, history: History, reach: Columns, hands: set[int]) -> Columns:
        """The other seat's turn: against each of its hands, worth no more than after any action."""
        call, stakes, values = self._duel.call, self._stakes, self._columns(hands, None)
        for action in self._duel.legal(history):
            then, free = (*history, action), action == call or self._answers is not None
            if not (takers := hands if free else hands & self._moves.get(then, set())):
                continue
            like = (self._answers or {}).get(then, then)
            replies = self._act(like, reach, takers) if action < call else {}
            for hand in sorted(takers):
                terms = [(values[hand], 1)]
                if action >= call:
                    terms += _weighted(reach, stakes[action - call][history[-1]][hand], -1)
                for reply, columns in replies.items():
                    if reply < call:
                        terms.append((columns[hand], -1))
                    else:
                        terms += _weighted(columns, stakes[reply - call][action][hand], 1)
                self._row((then, hand), terms)
        return values

    def _columns(self, hands: Iterable[int], history: History | None) -> Columns:
        columns = {hand: len(self._own) + n for n, hand in enumerate(sorted(hands))}
        self._own += [None if history is None else (history, hand) for hand in columns]
        return columns

    def _row(self, move: tuple[History, int] | None, terms: list[tuple[int, int]]) -> None:
        self._budget.check()
        if len(self._terms) > MAX_TERMS:
            raise Exhausted
        self._terms += [(len(self._other), column, factor) for column, factor in terms]
        self._other.append(move)


def _weighted(columns: Columns, stakes: Sequence[int], sign: int) -> list[tuple[int, int]]:
    return [(column, sign * stakes[hand]) for hand, column in columns.items()]
