"""The two figures that every card and cheat sheet states about itself."""

from statistics import fmean
from typing import Any, NamedTuple

from liarsolve.evaluation.evaluate import evaluate
from liarsolve.evaluation.versus import Result
from liarsolve.policies.answers import Policy
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.wording import show_bounds, show_error

SECONDS = 20  # the most that the search for a best response may take


class Figures(NamedTuple):
    versus: Result
    """What it earns a round against the solution, as the mean over the seats."""
    exploitability: tuple[float, float]
    estimate: Result
    """What the best counter that was found wins."""
    seats: int

    def in_words(self, subject: str) -> str:
        """Both figures, in a sentence about this subject."""
        (low, high), value, error = self.exploitability, self.versus.value, self.versus.error
        sure = f" (± {show_error(round(error, 4))})" * (error >= 5e-5)
        lost = f"{(1 - value * (self.seats - 1)) / self.seats:.1%} of rounds"
        leak = f"{low:.3f}" if high - low < 5e-4 else show_bounds((low, high), 3)
        if self.estimate.value - 2 * self.estimate.error > low + 0.01:
            leak += f", and the best counter found wins {self.estimate.value:.2f}"
        return (
            f"{subject} earns {value:z.3f}{sure} a round against the solution, and so loses {lost} "
            f"where a fair share is {1 / self.seats:.1%}. Its own exploitability is {leak}."
        )

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "versus": self.versus.value,
            "versus_error": self.versus.error,
            "exploitability": self.exploitability[0],
            "exploitability_bounds": list(self.exploitability),
            "estimate": self.estimate.to_dict(),
        }


def measure(policy: Policy, solution: Solution, dealt: Result | None = None) -> Figures:
    """Evaluate a policy that sees only the last bid. `dealt` stands if it is the surer result."""
    found = evaluate(
        solution.rules,
        solution.dice,
        policy,
        last_bid_only=True,
        against=solution,
        leaks=0,
        max_seconds=SECONDS,
    )
    results = found.results.values()
    low, high = map(fmean, zip(*(result.bounds for result in results), strict=True))
    versus = Result(found.versus, (low, high), error=fmean(result.error for result in results))
    surest = min(versus, dealt or versus, key=lambda result: result.error)
    return Figures(surest, found.exploitability_bounds, found.estimate, len(solution.dice))
