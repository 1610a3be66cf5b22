"""How to cite liarsolve, and a result from it."""

import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING

from liarsolve import __version__
from liarsolve.game import Rules
from liarsolve.game.notation import show_dice
from liarsolve.game.options import spell
from liarsolve.reports.provenance import UNITS
from liarsolve.solutions.wording import show_bounds, show_error

if TYPE_CHECKING:
    from liarsolve.solutions.solved import SolvedRound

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


def citation(method: str, version: str = __version__) -> str:
    """What every `cite()` returns: the BibTeX entry, and a sentence of method."""
    return f"{bibtex(version)}\n\n{method}"


def command_line(subcommand: str, rules: Rules, dice: tuple[int, ...], *more: str) -> str:
    """A command for a sentence of method, with its house rules. `more` is quoted for a shell."""
    words = ["liarsolve", subcommand, rules.name, show_dice(dice)]
    for key, value in rules.house.items():
        words += "--rule", f"{key}={spell(value)}"
    return shlex.join([*words, *more])


def cite(solution: "SolvedRound", check: Callable[[], bool] | None = None) -> str:
    """See `Solution.cite`."""
    return citation(method(solution, obstacle(solution, check)), solution.version)


def method(solution: "SolvedRound", reason: str | None) -> str:
    """One sentence: what was solved, how well, and how to get it again, or the reason not."""
    s = solution
    if s.bounds:
        found = f"the opener's value lies in {show_bounds(s.bounds)}"
    else:
        values = ", ".join(f"{value:z.4f}" for value in s.values)
        found = f"the seats earn {values} (another equilibrium may differ)"
    terms = " (played for the match)" if s.goal == "match" else ""
    if s.locked:
        terms += " (with some play locked)"
    solved = "found by counterfactual regret minimisation and " if s.iterations else ""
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


def obstacle(solution: "SolvedRound", check: Callable[[], bool] | None = None) -> str | None:
    """Why no command would give this very solution again, or None.

    `check` solves the round again, and tells whether it came out the same.
    """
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
    if check and not check():
        return "a fresh run found others"
    return None


def command(solution: "SolvedRound", same: bool) -> str | None:
    """The command that gives the same solution again, or else one as accurate."""
    s = solution
    if s.locked or s.goal == "match" or s.earnings is not None:
        return None
    options = ["--seed", str(s.seed)] if s.seed else []
    if not same:
        options += "--target", show_error(s.exploitability or s.target)
    else:
        options += "--target", repr(s.target)
        if s.stop_reason == "iterations":
            options += "--max-iterations", str(s.iterations)
    return command_line("solve", s.rules, s.dice, *options)
