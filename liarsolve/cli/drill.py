"""`liarsolve play --drill`: spot after spot, and what each move cost."""

import sys
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from statistics import fmean
from typing import TYPE_CHECKING, NoReturn

import typer

import liarsolve as ls
from liarsolve.cli.advise import say_choices
from liarsolve.cli.output import say, say_json
from liarsolve.errors import InputError, quote, suggest
from liarsolve.game.notation import show_dice, show_hand, show_history
from liarsolve.game.rulings import with_rulings
from liarsolve.solutions.defaults import DEFAULT_CELLS
from liarsolve.solutions.wording import percent

if TYPE_CHECKING:
    from liarsolve.advice.advice import Advice
    from liarsolve.cards.drill import Answer, Drill

_SUBJECTS = "card", "solution"
_HELP = "Type a bid such as 3x4 or 'three fours', or call, hint, rules or quit."


def start_drill(
    subject: str | None,
    cells: int | None,
    solve: "Callable[..., ls.Solution]",
    seed: int,
    quiet: bool,
) -> "Drill":
    """The drill that the flags ask for. Its card is the one that `liarsolve card` prints."""
    from liarsolve.cards.drill import Drill

    key = (subject or "").strip().lower()
    if cells is not None and key != "card":
        raise InputError("--cells is for --drill card.")
    if key not in _SUBJECTS:
        raise InputError(f"There is no drill called {quote(subject)}. {suggest(key, _SUBJECTS)}")
    solution = solve(progress=not quiet)
    if key == "solution":
        return Drill(solution, None, seed)
    card = ls.card(solution, cells=cells or DEFAULT_CELLS, progress=not quiet)
    return Drill(solution, card, seed)


def run_drill(drill: "Drill", seed: int, read_line: Callable[[], str], as_json: bool) -> NoReturn:
    """Deal spots until the player leaves, and then sum up."""
    rules, dice, status = drill.solution.rules, drill.solution.dice, 0
    with redirect_stdout(sys.stderr) if as_json else nullcontext():
        heading = with_rulings(f"{rules.title} {show_dice(dice)}, seed {seed}", rules, dice)
        say(f"{heading}. {_HELP}\nCosts are on a scale where losing a round scores -1.")
        if drill.card:
            say(f"\n{drill.card}")
        try:
            while True:
                spot = drill.deal()
                bids = f"Bids: {show_history(spot.history)}" if spot.history else "You open"
                hand = f"Your hand: {show_hand(rules, spot.hand)}"
                say(f"\nSpot {len(drill.answers) + 1}. {hand}. {bids}.")
                _say_verdict(drill, _ask(drill, spot, read_line))
        except (EOFError, KeyboardInterrupt) as stop:
            status = 130 if isinstance(stop, KeyboardInterrupt) else 0
        if answers := drill.answers:
            known, cost = sum(a.known for a in answers), fmean(a.cost(a.action) for a in answers)
            say(
                f"\nYou followed the {'card' if drill.card else 'solution'} in {known} of "
                f"{len(answers)}. Your moves cost {cost:.3f} each."
            )
    if as_json:
        table = {"rules": rules.to_dict(), "dice": dice, "seed": seed}
        say_json(table | {"spots": [answer.to_dict() for answer in drill.answers]})
    raise typer.Exit(status)


def _ask(drill: "Drill", spot: "Advice", read_line: Callable[[], str]) -> "Answer":
    while True:
        typed = read_line().strip()
        match typed.lower():
            case "q" | "quit" | "exit":
                raise EOFError
            case "hint" if drill.card:
                say(drill.card)
            case "hint":
                say_choices(spot, 5)
            case "rules":
                say(spot.rules)
            case "" | "?" | "h" | "help":
                say(_HELP)
            case _:
                try:
                    return drill.answer(spot, typed)
                except InputError as error:
                    say(error)


def _say_verdict(drill: "Drill", answer: "Answer") -> None:
    advice, cost = answer.advice, answer.cost(answer.action)
    best = f", beside {advice.best.action}" if round(cost, 2) > 0 else ""
    if not drill.card:
        mix = (f"{action} {percent(advice[action].frequency)}" for action in answer.taught)
        lesson = f"The solution says {', '.join(mix)}."
    elif answer.known:
        lesson = "That is what the card says."
    else:
        lesson = (
            f"The card says {answer.taught[0]}, which costs {answer.cost(answer.taught[0]):.2f}."
        )
    say(f"Your move cost {cost:.2f}{best}. {lesson}")
