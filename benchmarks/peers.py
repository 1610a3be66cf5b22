"""OpenSpiel's default liar's dice, solved to one exploitability by us and by two peers.

A peer's time leaves out its set-up and the measuring of its error. Ours includes both. A shared
machine's speed drifts, so we are timed all through the peer's run and not just before it.
"""

import contextlib
import io
import os
import statistics
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from unittest import mock

import liarsolve as ls

TARGET = 0.001


def measure() -> Iterator[tuple[str, ...]]:
    import pyspiel

    game = pyspiel.load_game("liars_dice")
    solution = solve()
    judged = pyspiel.exploitability(game, as_table(solution))
    if abs(judged - solution.exploitability) > 1e-9 or judged > TARGET:
        raise AssertionError(f"OpenSpiel finds {judged}, and we {solution.exploitability}")
    for name, peer in ("OpenSpiel, C++ CFR+", open_spiel), ("LiteEFG, DCFR", lite_efg):
        theirs, ours = race(*peer(game))
        yield name, f"{theirs:.1f} s", f"{ours * 1000:.0f} ms", f"{theirs / ours:,.0f} times"


def solve() -> ls.Solution:
    return ls.solve("openspiel", "1v1", target=TARGET)


def as_table(solution: ls.Solution) -> object:
    from open_spiel.python.policy import python_policy_to_pyspiel_policy

    return python_policy_to_pyspiel_policy(ls.to_openspiel(solution).to_tabular())


def race(iterate: Callable[[], object], error: Callable[[], float]) -> tuple[float, float]:
    """The peer's seconds up to the last measurement that missed the target, and our mean."""
    seconds, rounds, ours = 0.0, 0, []
    while True:
        began = time.perf_counter()
        for _ in range(10):
            iterate()
        took = time.perf_counter() - began
        rounds += 1
        ours += timeit.repeat(solve, number=1, repeat=3)
        # Measuring is slower than iterating, and neither peer is near after 100 iterations.
        if rounds >= 10 and error() <= TARGET:
            assert rounds > 10, "measure sooner"
            return seconds, statistics.mean(ours)
        seconds += took


def open_spiel(game: object) -> tuple[Callable[[], object], Callable[[], float]]:
    import pyspiel

    solver = pyspiel.CFRPlusSolver(game)
    return solver.evaluate_and_update_policy, lambda: pyspiel.exploitability(
        game, solver.average_policy()
    )


def lite_efg(game: object) -> tuple[Callable[[], object], Callable[[], float]]:
    import LiteEFG
    from LiteEFG.baselines import DCFR

    # It writes the game under the home folder, and prints a banner.
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, HOME=home),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        env, graph = LiteEFG.OpenSpielEnv(game, traverse_type="Enumerate"), DCFR.graph()
        env.set_graph(graph)
    average = graph.current_strategy("average-iterate")

    def error() -> float:
        env.update_strategy(average)
        return sum(env.exploitability(average, "last-iterate")) / 2

    return lambda: graph.update_graph(env), error
