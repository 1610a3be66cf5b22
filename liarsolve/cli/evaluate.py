"""`liarsolve evaluate`: how good someone else's strategy is."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import liarsolve as ls
from liarsolve.cli.options import (
    DiceArgument,
    HouseOption,
    JsonOption,
    QuietOption,
    RulesArgument,
    check_solution_name,
    read_round,
)
from liarsolve.cli.output import note, say, say_json, say_table
from liarsolve.errors import InputError
from liarsolve.files import check_target
from liarsolve.game.notation import show_dice, show_hand, show_history
from liarsolve.game.rulings import with_rulings
from liarsolve.progress_bar import working
from liarsolve.solutions.wording import show_bounds, show_error

if TYPE_CHECKING:
    from liarsolve.evaluation.as_policy import PolicyLike
    from liarsolve.evaluation.versus import Result


def evaluate(
    rules: RulesArgument,
    dice: DiceArgument,
    strategy: Annotated[
        str,
        typer.Argument(
            metavar="STRATEGY",
            help="A baseline such as threshold, a CSV table, a .liar file, LOG.csv:PLAYER or "
            "FILE.py:NAME.",
        ),
    ],
    house: HouseOption = None,
    seat: Annotated[
        int | None, typer.Option(help="The one seat that it plays; 0 opens. Default: all.")
    ] = None,
    default: Annotated[
        str,
        typer.Option(
            metavar="PLAY", help="Where the table is silent: call, solution or a baseline."
        ),
    ] = "call",
    threshold: Annotated[
        float | None, typer.Option(help="The odds below which that baseline calls. Default: 0.5.")
    ] = None,
    against: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The solution to meet. Default: solve the round."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the counter-strategy here.")
    ] = None,
    leaks: Annotated[int, typer.Option(help="How many leaks to list.")] = 10,
    max_seconds: Annotated[float, typer.Option(help="Settle for bounds after this long.")] = 60,
    max_memory: Annotated[
        str | None, typer.Option(metavar="SIZE", help="Or at this size, such as 2GB.")
    ] = None,
    seed: Annotated[int, typer.Option(help="For any rounds that have to be dealt.")] = 0,
    cite: Annotated[
        bool, typer.Option("--cite", help="Print BibTeX and a sentence of method instead.")
    ] = False,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Measure how exploitable a strategy is, and where it leaks."""
    chosen, cups = read_round(rules, house, dice)
    if threshold is not None and strategy.strip().lower() != "threshold":
        raise InputError("--threshold belongs to the baseline threshold. Name that, or drop it.")
    if out:
        check_target(out)
    check_solution_name(out)
    policy: PolicyLike = strategy
    if threshold is not None:
        policy = ls.baseline(strategy, chosen, cups, threshold=threshold)
    with working(
        "Evaluating", "searching for a best response", shown=not quiet, seconds=max_seconds
    ):
        found = ls.evaluate(
            chosen,
            cups,
            policy,
            seat=seat,
            default=default.strip().lower(),
            against=against,
            leaks=leaks,
            max_seconds=max_seconds,
            max_memory=max_memory,
            seed=seed,
        )
    if out:
        found.best_response.save(out)
        note(f"Saved the counter-strategy in {out}.")
    if as_json:
        say_json(found.to_dict() | (_citation(found) if cite else {}))
    elif cite:
        say(found.cite(), wrap=False)
    else:
        _report(found)


def _citation(found: "ls.Evaluation") -> dict[str, str | None]:
    from liarsolve.reports.citation import bibtex
    from liarsolve.reports.evaluation_citation import evaluation_command, evaluation_method

    method, command = evaluation_method(found), evaluation_command(found)
    return {"bibtex": bibtex(), "method": method, "command": command}


def _report(found: "ls.Evaluation") -> None:
    rules, exact = found.rules, not found.is_lower_bound
    alone = "" if found.seat is None else f", playing seat {found.seat} among our solution's seats"
    say(with_rulings(f"{rules.title} {show_dice(found.dice)}{alone}", rules, found.dice))
    if found.default:
        say(f"Where the table is silent, the default is: {found.default}.")
    if exact:
        say(f"Exploitability: {found.exploitability:.5f}, exact")
        say(f"Gains, opener first: {', '.join(f'{gain:.5f}' for gain in found.gains)}")
    else:
        _report_unfinished(found)
    error = show_error(found.solution.exploitability)
    say(f"Against our solution (exploitability {error}): {found.versus:.4f} a round")
    for seat, result in found.results.items():
        say(f"  in seat {seat}: {_show_result(result)}")
    if found.leaks:
        say("\nLargest leaks, each with the hand that loses most:")
        rows = [
            (
                show_history(leak.history) or "opening",
                show_hand(rules, leak.hand),
                _show_play(leak.plays.to_dict()),
                leak.better,
                f"{leak.loss:.5f}",
            )
            for leak in found.leaks
        ]
        say_table(
            ("after", "hand", "plays", "better", "loss" if exact else "at least"), rows, left=4
        )


def _report_unfinished(found: "ls.Evaluation") -> None:
    estimate, bounds = found.estimate, show_bounds(found.exploitability_bounds)
    if found._estimate_leads:
        say(f"Exploitability: about {estimate.value:.3f} ± {estimate.error:.3f}, or more")
        say(
            f"  That is what the best counter found wins in {estimate.deals:,} dealt rounds, with "
            "its standard error."
        )
        say(f"  The certain bounds are {bounds}.")
    else:
        low, high = bounds.split(" to ")
        say(f"Exploitability: at least {low}, a lower bound (at most {high})")
    flag = "--max-seconds" if found.stop_reason == "time" else "--max-memory"
    say(f"  {found.stop_reason.title()} ran out before the search finished. Raise {flag}.")
    say(f"Gains, opener first: {', '.join(map(show_bounds, found.gain_bounds))}")


def _show_result(result: "Result") -> str:
    if result.deals:
        return f"{result.value:.4f}, standard error {result.error:.4f} over {result.deals:,} deals"
    return f"{result.value:.5f}" if result.error < 1e-9 else show_bounds(result.bounds)


def _show_play(plays: dict[str, float]) -> str:
    usual = sorted(plays, key=plays.__getitem__, reverse=True)
    if len(usual) == 1:
        return usual[0]
    shown = ", ".join(f"{action} {plays[action]:.0%}" for action in usual[:2])
    return f"{shown}, ..." if len(usual) > 2 else shown
