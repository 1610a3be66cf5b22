"""How good a policy is."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal

from liarsolve.evaluation.leaks import Leak
from liarsolve.evaluation.versus import Result, mean_result
from liarsolve.game import Rules
from liarsolve.game.notation import show_dice
from liarsolve.solutions.solution import Solution

Bounds = tuple[float, float]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EvaluatedPolicy:
    """All of an `Evaluation` but its citation, which needs only this."""

    rules: Rules
    dice: tuple[int, ...]
    seat: int | None
    """The one seat that the policy played, or None if it played them all."""
    default: str | None
    """For a table, what was played wherever it is silent."""
    stop_reason: Literal["exact", "time", "memory"]
    """Whether the search finished, or else what ran out."""
    value_bounds: tuple[Bounds, ...]
    """Around what each seat earns when nobody deviates."""
    best_bounds: tuple[Bounds, ...]
    """Around the most that each seat can earn by deviating alone."""
    estimate: Result
    """What the best counter found really wins, as the mean over the seats: the exploitability if
    the search finished, and otherwise a figure from fresh deals that may fall short of it."""
    results: Mapping[int, Result]
    """What the policy earns in each of its seats while `solution` plays the others."""
    leaks: tuple[Leak, ...]
    """The histories at which the policy gives most away, largest first."""
    best_response: Solution
    """In each seat, the best counter to the others' play that was found."""
    solution: Solution
    """What `versus` is measured against."""
    _arguments: tuple[str, ...] = ()
    """What follows the rules and dice in a command that measures it again, if there is one."""

    @property
    def is_lower_bound(self) -> bool:
        """True if the search did not finish: the exploitability and gains are then lower bounds."""
        return self.stop_reason != "exact"

    @property
    def _estimate_leads(self) -> bool:
        """Whether the bounds are so wide that the estimate is the figure to quote."""
        low, high = self.exploitability_bounds
        estimate = self.estimate
        return estimate.deals > 0 and estimate.value > low and high - low > 2 * estimate.error

    @property
    def gain_bounds(self) -> tuple[Bounds, ...]:
        """Around each seat's gain."""
        pairs = zip(self.best_bounds, self.value_bounds, strict=True)
        return tuple(
            (max(best[0] - own[1], 0.0), max(best[1] - own[0], 0.0)) for best, own in pairs
        )

    @property
    def gains(self) -> tuple[float, ...]:
        """What each seat could gain by deviating alone."""
        return tuple(low for low, _ in self.gain_bounds)

    @property
    def exploitability_bounds(self) -> Bounds:
        """Around the exploitability."""
        # The seats' own values sum to 0, so the mean gain is the mean best value, however little
        # is known of each.
        low, high = map(fmean, zip(*self.best_bounds, strict=True))
        low = max(low, fmean(self.gains))
        return low, max(low, high)

    @property
    def exploitability(self) -> float:
        """The mean of the true gains, or a lower bound on it."""
        return self.exploitability_bounds[0]

    @property
    def versus(self) -> float:
        """What the policy earns against `solution`, as the mean over its seats. See `results`."""
        return self._versus.value

    def to_dict(self) -> dict[str, Any]:
        """Everything but the strategies, ready for JSON."""
        return {
            "rules": self.rules.to_dict(),
            "dice": list(self.dice),
            "seat": self.seat,
            "default": self.default,
            "exploitability": self.exploitability,
            "is_lower_bound": self.is_lower_bound,
            "stop_reason": self.stop_reason,
            "exploitability_bounds": list(self.exploitability_bounds),
            "estimate": self.estimate.to_dict(),
            "gains": list(self.gains),
            "gain_bounds": [list(bounds) for bounds in self.gain_bounds],
            "value_bounds": [list(bounds) for bounds in self.value_bounds],
            "best_bounds": [list(bounds) for bounds in self.best_bounds],
            "versus": self.versus,
            "results": [{"seat": s, **result.to_dict()} for s, result in self.results.items()],
            "solution_exploitability": self.solution.exploitability,
            "leaks": [leak.to_dict() for leak in self.leaks],
        }

    def __repr__(self) -> str:
        found = f"{self.exploitability:.4f}"
        if self.is_lower_bound:
            found = f"at least {found} ({self.stop_reason} ran out)"
        if self._estimate_leads:
            found = f"about {self.estimate.value:.4f} ± {self.estimate.error:.4f}, {found}"
        return (
            f"<Evaluation {self.rules.title} {show_dice(self.dice)}: exploitability {found}, "
            f"versus {self.versus:.4f}>"
        )

    @property
    def _versus(self) -> Result:
        return mean_result(list(self.results.values()))
