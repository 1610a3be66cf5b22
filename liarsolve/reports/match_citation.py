"""How to cite a solved match."""

import shlex

from liarsolve.game.notation import show_dice
from liarsolve.game.rulings import rulings
from liarsolve.matches.figures import ENDLESS
from liarsolve.matches.solved import SolvedMatch
from liarsolve.reports.citation import command_line
from liarsolve.solutions.wording import show_bounds, show_error


def match_method(match: SolvedMatch) -> str:
    """One sentence: what was solved, how well, and how to get it again."""
    ruled = rulings(match.rules, match.dice, match=True)
    terms = f" ({'; '.join(ruled)})" if ruled else ""
    if match.shipped:
        again = f"`{match_command(match)}` prints these figures, which ship with the package"
    else:
        again = f"`{match_command(match)}` solves the match again to the same target"
    return (
        f"Strategies for the whole match of {match.rules.title} from {match.dice}{terms} were "
        "found backwards from its last rounds by counterfactual regret minimisation, and certified "
        f"by best responses over the whole match, using liarsolve {match.version}: "
        f"{_found(match)}, and no round's exploitability is above "
        f"{show_error(match.exploitability)}{_shortfall(match)}; {again}."
    )


def match_command(match: SolvedMatch) -> str:
    """The command that prints shipped figures, or else solves the match to the same target."""
    options = ["--target", repr(match.target)]
    if not match.shipped:
        options.append("--recompute")
    line = command_line("match", match.rules, match.dice, *options)
    # A position may say more than its cups, such as the lives left.
    return line.replace(show_dice(match.dice), shlex.quote(str(match.dice)), 1)


def _found(match: SolvedMatch) -> str:
    if bounds := match.bounds():
        return f"the opener's chance to win lies in {show_bounds(bounds)}"
    chances = ", ".join(f"{chance:.4f}" for chance in match.chances())
    return (
        f"the seats' chances to win, opener first, are {chances} (another equilibrium may differ), "
        f"no seat can add more than {show_error(max(match.gains))} to its chance by deviating"
    )


def _shortfall(match: SolvedMatch) -> str:
    if match.stop_reason == "endless":
        return f", but {ENDLESS}"
    if match.stop_reason == "unsettled":
        return ", but the positions that repeat did not come to a fixed point"
    return "" if match.converged else f", which is short of the target {match.target:g}"
