"""From a linear program's solution in floats to the fractions that it stands for."""

import heapq
from collections import defaultdict
from fractions import Fraction
from typing import Any

import numpy as np

from liarsolve.budget import Budget
from liarsolve.exact.duel import Vector

NOISE = 1e-9
_CONSTANT = -1


def exact_vertex(matrix: Any, limits: Vector, point: Vector, budget: Budget) -> list[Fraction]:
    """Solve exactly those rows of a sparse integer `matrix @ point = limits` that hold in floats.

    The point's zeros stay zero. At a vertex that settles all the rest.
    """
    unknown = (abs(point) > NOISE).tolist()
    matrix, rows = matrix.tocsr(), []
    for tight in np.flatnonzero(abs(matrix @ point - limits) < NOISE):
        span = slice(*matrix.indptr[tight : tight + 2])
        terms = zip(matrix.indices[span].tolist(), matrix.data[span].tolist(), strict=True)
        row = {column: Fraction(factor) for column, factor in terms if unknown[column] and factor}
        rows.append(row | {_CONSTANT: Fraction(-int(limits[tight]))})

    # The last entry is the constant's. A column that no row settles keeps its guess.
    exact = [Fraction(guess).limit_denominator(10**6) for guess in (*point * unknown, 1)]
    for pivot, row in reversed(_eliminate(rows, budget)):
        exact[pivot] = -sum((exact[column] * factor for column, factor in row.items()), Fraction())
    return exact[:-1]


def _eliminate(
    rows: list[dict[int, Fraction]], budget: Budget
) -> list[tuple[int, dict[int, Fraction]]]:
    """Gaussian elimination, shortest row first: each pivot and the rest of its row."""
    users = defaultdict(set)
    for number, row in enumerate(rows):
        for column in row:
            users[column].add(number)
    queue, pivots = sorted((len(row), number) for number, row in enumerate(rows)), []
    while queue:
        length, number = heapq.heappop(queue)
        if length != len(rows[number]) or length == 1:
            continue
        row, rows[number] = rows[number], {}
        for column in row:
            users[column].discard(number)
        pivot = min(row.keys() - {_CONSTANT}, key=lambda column: len(users[column]))
        rest = {column: factor / row[pivot] for column, factor in row.items() if column != pivot}
        pivots.append((pivot, rest))
        for user in users.pop(pivot):
            budget.check()
            other = rows[user]
            times = other.pop(pivot)
            for column, factor in rest.items():
                other[column] = other.get(column, 0) - times * factor
                users[column].add(user)
                if not other[column] and column != _CONSTANT:
                    del other[column]
                    users[column].discard(user)
            heapq.heappush(queue, (len(other), user))
    return pivots
