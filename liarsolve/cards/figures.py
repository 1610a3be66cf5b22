"""The two figures that every card and cheat sheet states about itself."""

from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from liarsolve.budget import Budget
from liarsolve.evaluation.evaluate import evaluate
from liarsolve.evaluation.tree_search import TreeSearch
from liarsolve.evaluation.versus import Result, mean_result
from liarsolve.policies.policy import LastBidPolicy
from liarsolve.policies.simulator import play_rounds
from liarsolve.progress_bar import working
from liarsolve.solutions.policy import PlanPolicy, SolutionPolicy
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.solved import profile_of
from liarsolve.solutions.wording import show_bounds
from liarsolve.solver.model.game import compile_game

SECONDS = 20  # the most that the search for a best response may take
TRIALS = 400_000  # fresh rounds, or matches, where a figure cannot be worked out
SURE = 5e-5  # an error that four decimals do not show


class Figures(NamedTuple):
    versus: Result
    """What it earns a round against the solution, as the mean over the seats."""
    exploitability: tuple[float, float]
    estimate: Result
    """What the best counter that was found wins."""
    seats: int

    def in_words(self, subject: str) -> str:
        """Both figures, in sentences about this subject."""
        (low, high), found = self.exploitability, self.estimate
        lost = f"{self._lost(self.versus.value):.1%}"
        if self.versus.error >= SURE:
            lost += f" (± {self._lost(0) - self._lost(self.versus.error):.2%})"
        leak, known = f"{low:.3f}", f"{self._lost(low):.0%}"
        if high - low >= 5e-4:
            leak, known = show_bounds((low, high), 3), f"{self._lost(low):.0%} or less"
            if found.value - 2 * found.error > low + 0.01:
                known = f"about {self._lost(found.value):.0%} or less"
        return (
            f"{subject} loses {lost} of rounds against the solution, where a fair share is "
            f"{self._lost(0):.1%}. An opponent who studies it can cut their own losses to "
            f"{known} (its exploitability is {leak})."
        )

    def _lost(self, value: float) -> float:
        """The share of rounds that is lost by a player who earns this."""
        return (1 - value * (self.seats - 1)) / self.seats

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "versus": self.versus.value,
            "versus_error": self.versus.error,
            "exploitability": self.exploitability[0],
            "exploitability_bounds": list(self.exploitability),
            "estimate": self.estimate.to_dict(),
        }


def measure(policy: LastBidPolicy, solution: Solution, progress: bool) -> Figures:
    """With two seats its value is exact, however slow the machine. With more it may be dealt."""
    rules, dice = solution.rules, solution.dice
    with working("Measuring", "searching for leaks", shown=progress, seconds=SECONDS) as report:
        found = evaluate(rules, dice, policy, against=solution, leaks=0, max_seconds=SECONDS)
        versus = mean_result([*found.results.values()])
        if versus.bounds[1] - versus.bounds[0] >= SURE:
            report(0.95, "playing the solution")
            versus = (_exactly_against if len(dice) == 2 else dealt_against)(policy, solution)
    return Figures(versus, found.exploitability_bounds, found.estimate, len(dice))


def _exactly_against(policy: LastBidPolicy, solution: Solution) -> Result:
    game, values = compile_game(solution.rules, solution.dice), list[float]()
    for seat in 0, 1:
        solver = PlanPolicy(profile_of(solution), 1 - seat)
        search = TreeSearch(game, [solver, policy] if seat else [policy, solver], None, Budget())
        search.close()
        values += search.bounds(seat)
    return Result(fmean(values), (fmean(values[::2]), fmean(values[1::2])))


def dealt_against(policy: LastBidPolicy, solution: Solution) -> Result:
    """What it earns in TRIALS rounds, from each seat in turn."""
    solver, seats = SolutionPolicy(profile_of(solution)), range(len(solution.dice))
    rng, rounds = np.random.default_rng(2**32), -(-TRIALS // len(seats))
    spared = []
    for seat in seats:
        table = [policy if place == seat else solver for place in seats]
        spared.append(np.mean(play_rounds(table, rounds, rng) != seat))
    return sampled(fmean(spared), -1, 1 / (len(seats) - 1))


def sampled(share: float, loss: float, win: float) -> Result:
    """The mean of TRIALS outcomes, of which this share were wins."""
    error = (win - loss) * (share * (1 - share) / TRIALS) ** 0.5
    return Result(loss + (win - loss) * share, (loss, win), TRIALS, error)
