"""`liarsolve solve` and `liarsolve verify`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from liarsolve.cli.locks import LockOption, read_lock
from liarsolve.cli.options import DiceArgument, HouseOption, JsonOption, RulesArgument, read_rules
from liarsolve.cli.output import note, say, say_json
from liarsolve.errors import InputError
from liarsolve.game.notation import show_dice
from liarsolve.solutions.wording import show_bounds, show_error

if TYPE_CHECKING:
    from liarsolve.solutions.solution import Solution

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A solution file.")]
TargetOption = Annotated[float, typer.Option(help="The exploitability to stop at.")]
ThreadsOption = Annotated[int | None, typer.Option(help="Default: every core.")]
CacheOption = Annotated[
    bool, typer.Option(help="Reuse and keep rounds in the user's cache folder.")
]

_STOPPED = {
    "target": "the target was reached",
    "time": "time ran out",
    "iterations": "the iterations ran out",
    "memory": "the tree filled its memory",
    "stalled": "the error stopped falling",
    "interrupted": "it was interrupted",
    "given": "its strategies were given, not solved for",
}


def solve(
    rules: RulesArgument,
    dice: DiceArgument,
    house: HouseOption = None,
    target: TargetOption = 0.005,
    out: Annotated[
        Path | None, typer.Option(help="The file to save in, now and then and at the end.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from the solution in --out, if there is one.")
    ] = False,
    max_seconds: Annotated[float | None, typer.Option(help="Stop after this long.")] = None,
    max_iterations: Annotated[int | None, typer.Option(help="Stop after this many.")] = None,
    max_memory: Annotated[
        str | None, typer.Option(help="For the tree, such as 2GB. Default: half the machine's.")
    ] = None,
    threads: ThreadsOption = None,
    cache: CacheOption = True,
    lock: LockOption = None,
    quiet: Annotated[bool, typer.Option("--quiet", help="Show no progress.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Solve one round, with a certificate of its error."""
    chosen = read_rules(rules, house)
    if resume and out is None:
        raise InputError("--resume goes on from the file in --out. Name it there.")
    from liarsolve.solutions import solve as solver

    began = time.monotonic()
    try:
        solution = solver.solve(
            chosen,
            dice,
            target=target,
            max_seconds=max_seconds,
            max_iterations=max_iterations,
            max_memory=max_memory,
            threads=threads,
            resume=out if resume and out and out.expanduser().exists() else None,
            checkpoint=out,
            progress=not quiet,
            cache=cache and max_iterations is None,  # a counted run is one to repeat exactly
            lock=[read_lock(typed) for typed in lock] if lock else None,
        )
    except solver.Interrupted as interrupt:
        solution = interrupt.solution
    if as_json:
        say_json(solution.to_dict())
    else:
        say(describe(solution))
    if not (resume or quiet) and solution.seconds > time.monotonic() - began:
        note("This used the round in the cache. Add --no-cache to solve it afresh.")
    if out:
        note(f"Saved {out}." + ("" if solution.converged else " Add --resume to go on from it."))
    if solution.stop_reason == "interrupted":
        raise typer.Exit(130)


def verify(file: FileArgument, as_json: JsonOption = False) -> None:
    """Work a solution's certificate out again, from its file alone."""
    from liarsolve.solutions.file import load

    solution = load(file)
    solution.verify()
    if as_json:
        say_json({"verified": True, **solution.to_dict(), "checksum": solution.checksum})
    else:
        say(f"{describe(solution)}\nThe certificate holds.")


def describe(solution: "Solution") -> str:
    """A solution's figures, in a few lines."""
    s = solution
    lines = [
        f"{s.rules.title} {show_dice(s.dice)}" + ", played for the match" * (s.goal == "match")
    ]
    if s.bounds:
        chances = (1 + s.bounds[0]) / 2, (1 + s.bounds[1]) / 2
        lines.append(f"Opener's value: {show_bounds(s.bounds)}")
        if s.goal == "round":
            lines.append(f"Opener's chance to win the round: {show_bounds(chances)}")
        lines.append(f"Exploitability: {show_error(s.exploitability)}")
    else:
        lines += [
            f"Values, opener first: {', '.join(f'{value:.4f}' for value in s.values)}",
            f"Exploitability: {show_error(s.exploitability)} (the mean gain from deviating; "
            f"the worst seat's is {show_error(max(s.gains))})",
            "With more than two players, another equilibrium may have other values.",
        ]
    if s.locked:
        lines.append("Some play is locked: these figures allow no deviation from it.")
    missed = "" if s.converged else f", short of the target {s.target:g}"
    spent = f"{s.iterations} iterations and {s.seconds:.1f} s"
    return "\n".join([*lines, f"Stopped after {spent}: {_STOPPED[s.stop_reason]}{missed}."])
