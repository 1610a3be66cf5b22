"""`liarsolve solve`: one round, and its figures in words."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import liarsolve as ls
from liarsolve.cli.options import (
    CacheOption,
    DiceArgument,
    HouseOption,
    JsonOption,
    QuietOption,
    RulesArgument,
    TargetOption,
    ThreadsOption,
    check_solution_name,
    read_round,
)
from liarsolve.cli.output import note, say, say_json
from liarsolve.errors import FileError, InputError
from liarsolve.game.notation import show_dice
from liarsolve.game.rulings import with_rulings
from liarsolve.progress_bar import working
from liarsolve.reports.provenance import losing_note
from liarsolve.solutions.defaults import DEFAULT_TARGET
from liarsolve.solutions.wording import show_bounds, show_error

if TYPE_CHECKING:
    from liarsolve.policies.losses import Losses

LockOption = Annotated[
    list[str] | None,
    typer.Option(
        "--lock",
        metavar="HISTORY=PLAY",
        help='Fix some play: opening=honest, "1x6, 2x3=call", or a CSV table. Repeatable.',
    ),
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
    target: TargetOption = DEFAULT_TARGET,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The file to save in, now and then and at the end."),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from the solution in --out, if there is one.")
    ] = False,
    max_seconds: Annotated[float | None, typer.Option(help="Stop after this long.")] = None,
    max_iterations: Annotated[int | None, typer.Option(help="Stop after this many.")] = None,
    max_memory: Annotated[
        str | None,
        typer.Option(
            metavar="SIZE", help="For the tree, such as 2GB. Default: half the machine's."
        ),
    ] = None,
    threads: ThreadsOption = None,
    cache: CacheOption = True,
    lock: LockOption = None,
    seed: Annotated[int, typer.Option(help="Start elsewhere, for another equilibrium.")] = 0,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Solve one round, with a certificate of its error."""
    chosen, cups = read_round(rules, house, dice)
    if resume and out is None:
        raise InputError("--resume goes on from the file in --out. Name it there.")
    check_solution_name(out)
    from liarsolve.solutions.checkpoint import Checkpoint, UnsavedError

    checkpoint, interrupted = Checkpoint(out) if out else None, False
    try:
        solution = ls.solve(
            chosen,
            cups,
            target=target,
            max_seconds=max_seconds,
            max_iterations=max_iterations,
            max_memory=max_memory,
            threads=threads,
            resume=out if resume and out and os.path.exists(os.path.expanduser(out)) else None,
            checkpoint=checkpoint,
            progress=not quiet,
            cache=cache and max_iterations is None,  # a counted run is one to repeat exactly
            lock=[_read_lock(typed) for typed in lock] if lock else None,
            seed=seed,
        )
    except ls.Interrupted as interrupt:
        solution, interrupted = interrupt.solution, True
    except UnsavedError as error:
        solution = error.solution
    # Before printing, as a reader that closes the pipe ends the command.
    failure = checkpoint and checkpoint.failure
    rescue = _rescue(solution, cache) if failure else ""
    panel = None
    if len(solution.dice) > 2 and not (interrupted or failure):
        with working("Measuring", "playing the model players", shown=not quiet):
            panel = solution.against_panel()
    if as_json:
        say_json(solution.to_dict() | ({"panel": panel.to_dict()} if panel else {}))
    else:
        say(describe(solution, panel))
    if solution._from_cache and not quiet:
        note("This used the round in the cache. Add --no-cache to solve it afresh.")
    if failure:
        raise FileError(f"{failure} {rescue}")
    if checkpoint and checkpoint.saved == checkpoint.path:
        note(f"Saved {out}." + ("" if solution.converged else " Add --resume to go on from it."))
    if interrupted:
        raise typer.Exit(130)


def _rescue(solution: "ls.Solution", cache: bool) -> str:
    """Keep a solution that --out could not take, and say where."""
    from liarsolve.solutions.cache import store

    if cache and not (solution.locked or solution.seed) and (entry := store(solution)):
        return f"The round is kept in the cache, as {entry}."
    with suppress(OSError, FileError):
        spare = Path(tempfile.gettempdir(), f"liarsolve-{os.urandom(6).hex()}.liar")
        solution.save(spare)
        return f"The round is kept in {spare}: move it somewhere safe."
    return "There was no room for the round elsewhere either."


def _read_lock(typed: str) -> dict[str, str] | str:
    """One --lock as `ls.solve` takes it."""
    history, equals, play = typed.partition("=")
    return {history: play} if equals and not os.path.isfile(typed) else typed


def describe(solution: "ls.Solution", panel: "Losses | None" = None) -> str:
    """A solution's figures, in a few lines."""
    from liarsolve.solutions.progress import stall_in

    heading = f"{solution.rules.title} {show_dice(solution.dice)}"
    if solution.goal == "match":
        heading += ", played for the match"
    lines = [with_rulings(heading, solution.rules, solution.dice)]
    if solution.bounds:
        chances = (1 + solution.bounds[0]) / 2, (1 + solution.bounds[1]) / 2
        lines.append(f"Opener's value: {show_bounds(solution.bounds)}")
        if solution.goal == "round":
            lines.append(f"Opener's chance to win the round: {show_bounds(chances)}")
        lines.append(f"Exploitability: {show_error(solution.exploitability)}")
    else:
        lines += [
            f"Values, opener first: {', '.join(f'{value:.4f}' for value in solution.values)}",
            losing_note(solution).removesuffix("."),
            f"Exploitability: {show_error(solution.exploitability)} (the mean gain from deviating; "
            f"the worst seat's is {show_error(max(solution.gains))})",
            *([str(panel)] if panel else []),
            "With more than two players, another equilibrium may have other values.",
        ]
    if solution.locked:
        lines.append("Some play is locked: these figures allow no deviation from it.")
    missed = "" if solution.converged else f", short of the target {solution.target:g}"
    spent = f"{solution.iterations} iterations and {solution.seconds:.1f} s"
    lines.append(f"Stopped after {spent}: {_STOPPED[solution.stop_reason]}{missed}.")
    if missed and (stall := stall_in(solution.trace)):
        lines.append(f"There was {stall}, so further gains will come slowly, if at all.")
    return "\n".join(lines)
