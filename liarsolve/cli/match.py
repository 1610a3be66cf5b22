"""`liarsolve match`: each seat's chance to win a whole match."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

import liarsolve as ls
from liarsolve.cli.options import (
    CacheOption,
    DiceArgument,
    HouseOption,
    JsonOption,
    QuietOption,
    RulesArgument,
    TableOption,
    TargetOption,
    check_table,
    read_rules,
)
from liarsolve.cli.output import note, say, say_json, say_table
from liarsolve.game.rulings import with_rulings
from liarsolve.matches.figures import ENDLESS
from liarsolve.solutions.defaults import DEFAULT_TARGET
from liarsolve.solutions.wording import show_bounds, show_error

_LISTED = 40  # positions, unless --all is given


def match(
    rules: RulesArgument,
    dice: DiceArgument,
    house: HouseOption = None,
    target: TargetOption = DEFAULT_TARGET,
    recompute: Annotated[
        bool, typer.Option("--recompute", help="Solve it, even if its figures are shipped.")
    ] = False,
    directory: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Solve it, and keep the rounds here instead of in the cache."
        ),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Solve the rounds on a Dask cluster.")
    ] = None,
    out: TableOption = None,
    explorer: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write a page that plays the match at the table."),
    ] = None,
    cite: Annotated[
        bool, typer.Option("--cite", help="Print BibTeX and a sentence of method instead.")
    ] = False,
    max_round_seconds: Annotated[
        float | None, typer.Option(help="Stop each round after this long.")
    ] = None,
    max_memory: Annotated[
        str | None,
        typer.Option(metavar="SIZE", help="For each round, such as 2GB. Default: all share half."),
    ] = None,
    threads: Annotated[
        int | None, typer.Option(help="Default: every core, or one a round on a cluster.")
    ] = None,
    cache: CacheOption = True,
    every: Annotated[
        bool, typer.Option("--all", help=f"List every position, even over {_LISTED}.")
    ] = False,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Give each seat's chance to win a whole match."""
    chosen = read_rules(rules, house)
    check_table(out)
    if explorer:
        seats = _check_explorer(chosen, dice, explorer)
        # Strategies are not shipped. Let the cluster find them, and where another equilibrium may
        # have other chances, print those of the page.
        recompute = recompute or scheduler is not None or seats > 2
    from liarsolve.matches.cluster import dask_executor

    try:
        with nullcontext() if scheduler is None else dask_executor(scheduler) as executor:
            solved = ls.solve_match(
                chosen,
                dice,
                target=target,
                executor=executor,
                directory=directory,
                recompute=recompute,
                max_round_seconds=max_round_seconds,
                max_memory=max_memory,
                threads=threads,
                progress=not quiet,
                cache=cache and directory is None,
            )
        if explorer:
            solved.explorer(explorer, progress=not quiet)
            note(f"Saved {explorer}. Open it in a browser; it needs no network.")
    except KeyboardInterrupt:
        kept = " The same command goes on from the finished rounds." if cache or directory else ""
        note(f"Interrupted.{kept}")
        raise typer.Exit(130) from None
    if out:  # first, as a reader that closes the pipe ends the command
        solved.export(out)
        note(f"Saved {out}.")
    if as_json:
        say_json(solved.to_dict() | (_citation(solved) if cite else {}))
    elif cite:
        say(solved.cite(), wrap=False)
    else:
        say(_describe(solved))
        if every or 1 < len(solved.positions) <= _LISTED:
            _say_positions(solved)
        elif len(solved.positions) > 1:
            say(f"Add --all to list the {len(solved.positions)} positions.")


def _check_explorer(rules: "ls.Rules", dice: str, path: Path) -> int:
    """Refuse a page that cannot be written now, and not after the work. Returns the seats."""
    from liarsolve.matches.positions import read_position
    from liarsolve.reports.explorer.match_data import check_name, page_positions

    check_name(path)
    start = read_position(rules, dice)
    page_positions(rules, start)
    return len(start)


def _citation(solved: "ls.Match") -> dict[str, str]:
    from liarsolve.reports.citation import bibtex
    from liarsolve.reports.match_citation import match_command, match_method

    return {
        "bibtex": bibtex(solved.version),
        "method": match_method(solved),
        "command": match_command(solved),
    }


def _describe(solved: "ls.Match") -> str:
    heading = f"{solved.rules.title} {solved.dice}, the whole match"
    lines = [with_rulings(heading, solved.rules, solved.dice, match=True)]
    if bounds := solved.bounds():
        lines.append(f"Opener's chance to win: {show_bounds(bounds)}")
    else:
        lines += [
            f"Chances to win, opener first: {_chances(solved.chances())}",
            f"Most that each could gain by deviating: {', '.join(map(show_error, solved.gains))}",
            "With more than two players, another equilibrium may have other chances.",
        ]
    if solved.shipped:
        lines.append(
            f"These figures are shipped with liarsolve: version {solved.version} solved each round "
            f"to a target of {solved.target:g}. Add --recompute to do the work here."
        )
    else:
        lines.append(
            f"Solving took {solved.seconds:.1f} s, with a target of {solved.target:g} a round."
        )
    if solved.stop_reason == "endless":
        lines.append(f"Not settled: {ENDLESS}.")
    elif not solved.converged:
        short = [at for at in solved.positions if solved.figures(at).stop_reason != "target"]
        named = ", ".join(f"{at} ({solved.figures(at).stop_reason})" for at in short[:5])
        if len(short) > 5:
            named += " and more"
        lines.append(
            f"Short of the target: {named}. The worst round's "
            f"exploitability is {show_error(solved.exploitability)}, which the figures allow for."
        )
    return "\n".join(lines)


def _say_positions(solved: "ls.Match") -> None:
    say()
    found = {at: solved.figures(at) for at in reversed(solved.positions)}
    if len(solved.dice) == 2:
        say_table(
            ["position", "opener's match chance", "opener's round value"],
            [
                (at, show_bounds(one.bounds), show_bounds(one.round_bounds))
                for at, one in found.items()
                if one.bounds and one.round_bounds
            ],
        )
    else:
        say_table(
            ["position", "chances, opener first", "largest gain"],
            [(at, _chances(one.chances), show_error(max(one.gains))) for at, one in found.items()],
            left=2,
        )


def _chances(chances: tuple[float, ...]) -> str:
    return ", ".join(f"{chance:.4f}" for chance in chances)
