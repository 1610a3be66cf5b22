"""How to cite liarsolve, and a result from it."""

from typing import TYPE_CHECKING

from liarsolve import __version__
from liarsolve.game.notation import show_dice
from liarsolve.game.options import spell
from liarsolve.reports.provenance import UNITS
from liarsolve.solutions.wording import show_bounds, show_error

if TYPE_CHECKING:
    from liarsolve.solutions.solution import Solution

TITLE = "liarsolve: exact odds and certified equilibrium strategies for liar's dice"
AUTHOR = "The liarsolve contributors"
YEAR = 2026

_CUT_SHORT = {
    "given": "its strategies were given, not solved for",
    "time": "it was stopped by a time limit",
    "memory": "it was stopped by a memory limit",
    "interrupted": "it was interrupted",
}


def bibtex(version: str = __version__) -> str:
    """An entry that plain BibTeX and biblatex both take."""
    fields = {
        "author": f"{{{AUTHOR}}}",
        "title": f"{{{TITLE}}}",
        "year": YEAR,
        "note": "Software, version " + version.replace("_", r"\_"),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@misc{{liarsolve,\n{lines}}}"


def cite(solution: "Solution", check: bool = False) -> str:
    """The BibTeX entry, and the sentence of method."""
    return f"{bibtex(solution.version)}\n\n{method(solution, obstacle(solution, check))}"


def method(solution: "Solution", reason: str | None) -> str:
    """One sentence: what was solved, how well, and how to get it again, or the reason not."""
    s = solution
    if s.bounds:
        found = f"the opener's value lies in {show_bounds(s.bounds)}"
    else:
        values = ", ".join(f"{value:z.4f}" for value in s.values)
        found = f"the seats earn {values} (another equilibrium may differ)"
    terms = " (played for the match)" * (s.goal == "match") + " (with some play locked)" * s.locked
    solved = "found by counterfactual regret minimisation and " * bool(s.iterations)
    if reason:
        again = f"no command gives these very strategies again, because {reason}, but "
        again += "`liarsolve verify` checks the figures from the solution's file"
        if nearly := command(s, same=False):
            again += f", and `{nearly}` solves the round as closely"
    else:
        again = f"`{command(s, same=True)}` reproduces it"
        again += " with that version on any x86-64 processor with AVX2 if it was made on one"
    return (
        f"Strategies for {s.rules.title} {show_dice(s.dice)}{terms} were {solved}certified by "
        f"best responses over the whole game, using liarsolve {s.version}: "
        f"with {UNITS[s.goal]}, {found} and the exploitability is at most "
        f"{show_error(s.exploitability)} (SHA-256 checksum {s.checksum}); {again}."
    )


def obstacle(solution: "Solution", check: bool = False) -> str | None:
    """Why no command would give this very solution again, or None. With `check`, try it."""
    if solution.earnings is not None:
        return "they are a counter to a policy that the file does not hold"
    if solution.locked:
        return "the locks are not options of a command"
    if solution.goal == "match":
        return "its stakes came from the later rounds of a match"
    if solution.stop_reason in _CUT_SHORT:
        return _CUT_SHORT[solution.stop_reason]
    if not solution._fallback:
        return "they are from a file of the first format, and the solver has changed"
    if not solution._repeatable:
        return "it was resumed, reused from the cache or held back by a limit on memory"
    if check and _again(solution).checksum != solution.checksum:
        return "a fresh run found others"
    return None


def _again(s: "Solution") -> "Solution":
    from liarsolve.solutions.solve import solve

    most = s.iterations if s.stop_reason == "iterations" else None
    return solve(s.rules, s.dice, target=s.target, max_iterations=most, seed=s.seed)


def command(solution: "Solution", same: bool) -> str | None:
    """The command that gives the same solution again, or else one as accurate."""
    s = solution
    if s.locked or s.goal == "match" or s.earnings is not None:
        return None
    words = [f"liarsolve solve {s.rules.name} {show_dice(s.dice)}"]
    words += [f"--rule {key}={spell(value)}" for key, value in s.rules.house.items()]
    words += [f"--seed {s.seed}"] * bool(s.seed)
    if not same:
        words.append(f"--target {show_error(s.exploitability or s.target)}")
    else:
        words.append(f"--target {s.target!r}")
        words += [f"--max-iterations {s.iterations}"] * (s.stop_reason == "iterations")
    return " ".join(words)
