"""The certificate: what each seat's plan earns, and what an exact best response would add."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from liarsolve.solver.certify.best_response import best_response as best_response
from liarsolve.solver.certify.best_response import best_values as best_values
from liarsolve.solver.certify.legality import check_plans
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.plan import Plan

Jobs: TypeAlias = Sequence[Callable[[], Any]]


@dataclass(frozen=True)
class Certificate:
    """What each seat's strategy earns, and the most that any deviation would add to that."""

    values: tuple[float, ...]
    gains: tuple[float, ...]

    @property
    def exploitability(self) -> float:
        return sum(self.gains) / len(self.gains)

    @property
    def bounds(self) -> tuple[float, float] | None:
        """With two players, an interval that holds the opener's true value."""
        if len(self.gains) > 2:
            return None
        return self.values[0] - self.gains[1], self.values[0] + self.gains[0]


def _in_turn(jobs: Jobs) -> list[Any]:
    return [job() for job in jobs]


def certify(
    game: Game,
    plans: Sequence[Plan],
    run: Callable[[Jobs], list[Any]] = _in_turn,
) -> Certificate:
    """Check the seats' plans and measure them. `run` may share the walks among threads."""
    check_plans(game, plans)
    seats = range(len(plans))
    jobs: list[Callable[[], Any]] = [partial(Evaluator(game).values, plans)]
    jobs += [partial(best_response, game, plans[seat - 1], seat) for seat in seats]
    values, *best = run(jobs)
    if any(best[seat] < values[seat] - 1e-9 for seat in seats):
        raise AssertionError("A best response earns less than the strategy itself.")
    return Certificate(values, tuple(max(best[seat] - values[seat], 0.0) for seat in seats))
