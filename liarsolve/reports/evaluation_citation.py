"""How to cite the measurement of a policy."""

from liarsolve import __version__
from liarsolve.evaluation.evaluated import EvaluatedPolicy
from liarsolve.game.notation import show_dice
from liarsolve.reports.citation import command_line
from liarsolve.reports.provenance import UNITS
from liarsolve.solutions.wording import show_bounds, show_error


def evaluation_method(found: EvaluatedPolicy) -> str:
    """One sentence: what was measured, how surely, and how to measure it again."""
    policy = f"The policy `{found._arguments[0]}`" if found._arguments else "A policy"
    terms = ""
    if found.default:
        terms += f" (with the default {found.default} wherever its table is silent)"
    if found.seat is not None:
        terms += f" (in seat {found.seat}, with a solution in the others)"
    return (
        f"{policy} for {found.rules.title} {show_dice(found.dice)}{terms} was measured by a search "
        f"for each seat's best response, using liarsolve {__version__}: with {UNITS['round']}, "
        f"{_exploitability(found)}, and {_versus(found)}; {_again(found)}."
    )


def evaluation_command(found: EvaluatedPolicy) -> str | None:
    """The command that measures it again, if the policy has a name that a command takes."""
    if not found._arguments:
        return None
    return command_line("evaluate", found.rules, found.dice, *found._arguments)


def _exploitability(found: EvaluatedPolicy) -> str:
    if not found.is_lower_bound:
        return f"its exploitability is {found.exploitability:.4f} (exact, over the whole game)"
    bounds = (
        f"its exploitability lies in {show_bounds(found.exploitability_bounds)} "
        f"({found.stop_reason} ran out before the search finished)"
    )
    if not found._estimate_leads:
        return bounds
    estimate = found.estimate
    return (
        f"the best counter found wins {estimate.value:.4f} a round (standard error "
        f"{estimate.error:.4f} over {estimate.deals:,} dealt rounds), {bounds}"
    )


def _versus(found: EvaluatedPolicy) -> str:
    result, solution = found._versus, found.solution
    if result.deals:
        earned = (
            f"{result.value:z.4f} a round (standard error {result.error:.4f} over "
            f"{result.deals:,} dealt rounds)"
        )
    elif result.error < 5e-5:
        earned = f"{result.value:z.4f} a round"
    else:
        earned = f"{show_bounds(result.bounds)} a round"
    return (
        f"it earns {earned} against a solution of exploitability at most "
        f"{show_error(solution.exploitability)} (SHA-256 checksum {solution.checksum})"
    )


def _again(found: EvaluatedPolicy) -> str:
    command = evaluation_command(found)
    if not command:
        return "no command measures it again, because it was given to `liarsolve.evaluate` as code"
    if found.is_lower_bound:
        return f"`{command}` measures it again, as closely as the machine allows"
    if found.seat is not None:
        return f"`{command}` measures it again, and gives the same figures with that solution"
    return f"`{command}` reproduces the exploitability"
