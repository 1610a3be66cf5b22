"""Solving a match backwards: the order of the work, and the fixed point where positions repeat."""

import dataclasses
import itertools
from collections.abc import Generator, Iterable
from typing import TypeAlias

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from liarsolve.game import Rules
from liarsolve.matches.figures import Figures
from liarsolve.matches.job import Job
from liarsolve.matches.positions import Position, round_decides, successors
from liarsolve.matches.settings import Settings
from liarsolve.matches.stakes import prospects, stakes_of

Component: TypeAlias = tuple[Position, ...]
"""Positions that can each lead to all the others. Unless dice come back, that is one position."""
Steps: TypeAlias = Generator[list[Job], list[Figures], None]
"""Yields jobs that can run side by side, and is sent their results."""

SETTLED = 1e-7  # the largest move of a chance, in a sweep, at a fixed point
SOLVING_SWEEPS = 40  # after which the strategies stay as they are
MAX_SWEEPS = 400
LONGEST = 20  # rounds for each die or life at stake; a match that takes more counts as endless


def components(graph: dict[Position, set[Position]]) -> dict[Component, set[Component]]:
    """The graph's strongly connected components, each with those in it that it leads to."""
    number = {position: index for index, position in enumerate(graph)}
    edges = [(p, p) for p in graph] + [(p, q) for p in graph for q in graph[p] if q in graph]
    ends = np.array([[number[position] for position in edge] for edge in edges], np.int32).T
    _, labels = connected_components(coo_array((np.ones(len(edges)), ends)), connection="strong")
    members: dict[int, list[Position]] = {}
    for position, label in zip(graph, labels.tolist(), strict=True):
        members.setdefault(label, []).append(position)
    component_of = {
        position: component for component in map(tuple, members.values()) for position in component
    }
    order: dict[Component, set[Component]] = {
        component: set() for component in map(tuple, members.values())
    }
    for position, following in edges:
        if component_of[position] is not component_of[following]:
            order[component_of[position]].add(component_of[following])
    return order


def settle(
    rules: Rules, component: Component, settings: Settings, known: dict[Position, Figures]
) -> Steps:
    """Add the component to `known`, which holds all that follows it.

    Where positions repeat, sweep over them until nothing moves. A seat's ceiling starts at 1 and
    each sweep puts a best response in front of it. So it bounds the truth from above after any
    number of sweeps, provided that it starts again whenever a strategy changes.
    """
    chances = {position: _even_chances(rules, position) for position in component}
    ceilings = certain = {position: (1.0,) * len(position) for position in component}
    found: dict[Position, Figures] = {}

    def job(position: Position, sweep: int) -> Job:
        return Job(
            position.round(rules).in_force,
            position.dice,
            settings,
            prospects(rules, position, lambda p: chances.get(p) or known[p].chances),
            prospects(rules, position, lambda p: ceilings.get(p) or known[p].ceilings),
            before=found[position].checksum if position in found else None,
            frozen=sweep >= SOLVING_SWEEPS,
            like=_same_round(rules, position, known),
        )

    repeats = len(component) > 1 or component[0] in successors(rules, component[0])
    changed, settled = True, False
    for sweep in range(MAX_SWEEPS if repeats else 1):
        if changed:
            ceilings = dict(certain)
        changed, moved = False, 0.0
        # Most rounds cost a die, so going up by the number of dice uses the freshest figures.
        for _, group in itertools.groupby(component, key=lambda at: sum(at.at_stake(rules))):
            level = list(group)
            jobs = [job(position, sweep) for position in level]
            results = yield jobs
            for position, done, figures in zip(level, jobs, results, strict=True):
                changed |= figures.checksum != done.before
                was = chances[position] + ceilings[position]
                moved = max(moved, _distance(was, figures.chances + figures.ceilings))
                chances[position], ceilings[position] = figures.chances, figures.ceilings
                found[position] = figures
        if not repeats or (not changed and moved < SETTLED):
            settled = True
            break
    known.update(found)
    if repeats and settled and _is_endless(rules, component, settings.target, known):
        known.update({p: dataclasses.replace(found[p], stop_reason="endless") for p in component})
    elif not settled:
        known.update({p: dataclasses.replace(found[p], stop_reason="unsettled") for p in component})


def _same_round(rules: Rules, position: Position, known: dict[Position, Figures]) -> str | None:
    """With lives the same cups meet again and again, and two players need only one solution."""
    if not (rules.lives and round_decides(rules, position)):
        return None
    return next((known[at].checksum for at in known if at.dice == position.dice), None)


def _is_endless(
    rules: Rules, component: Component, target: float, known: dict[Position, Figures]
) -> bool:
    """Whether a seat gains more than a match of any sensible length can account for.

    A gain is the sum of those in single rounds, so it then comes of going round and round.
    """
    exits = set().union(*(successors(rules, at) for at in component)) - set(component)
    later = max((max(known[at].gains) for at in exits), default=0.0)
    per_round = 0.0
    for at in component:
        table = prospects(rules, at, lambda then: known[then].chances)
        scale = stakes_of(at.round(rules).in_force, at.dice, table).scale
        per_round = max(per_round, scale * max(known[at].round_gains))
    rounds = LONGEST * max(sum(at.at_stake(rules)) for at in component)
    return max(max(known[at].gains) for at in component) > later + rounds * per_round + target


def _even_chances(rules: Rules, position: Position) -> tuple[float, ...]:
    winners = len(position) - 1 if rules.drops in ("winners", None) else 1
    return (winners / len(position),) * len(position)


def _distance(one: Iterable[float], other: Iterable[float]) -> float:
    return max(abs(a - b) for a, b in zip(one, other, strict=True))
