"""`liarsolve play`: a match against the solver, or against models of people."""

import random
import sys
from contextlib import nullcontext, redirect_stdout, suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import liarsolve as ls
from liarsolve.cli.advise import say_beliefs, say_choices, split_policies
from liarsolve.cli.drill import run_drill, start_drill
from liarsolve.cli.options import (
    CacheOption,
    HouseOption,
    JsonOption,
    QuietOption,
    RulesArgument,
    TargetOption,
    ThreadsOption,
    read_rules,
)
from liarsolve.cli.output import say, say_json
from liarsolve.cli.review import say_review
from liarsolve.errors import InputError, quote, suggest
from liarsolve.files import split_name
from liarsolve.game.bids import EXACT, SUM, Action, Bid
from liarsolve.game.hands import is_staircase
from liarsolve.game.limits import MAX_SEATS
from liarsolve.game.notation import in_words, read_dice, show_dice, show_hand
from liarsolve.game.round import Round
from liarsolve.game.rulings import with_rulings
from liarsolve.game.solvable import check_size
from liarsolve.progress_bar import working
from liarsolve.solutions.defaults import DEFAULT_CELLS, DEFAULT_TARGET

if TYPE_CHECKING:
    from liarsolve.advice.sparring import Sparring
    from liarsolve.policies.log_writer import LogWriter

_HELP = "Type a bid such as 3x4 or 'three fours', or call, hint, rules or quit."


def play(
    rules: RulesArgument,
    dice: Annotated[
        str | None,
        typer.Argument(metavar="DICE", help="The cups to start from, yours first: 2v3v3."),
    ] = None,
    players: Annotated[
        int | None,
        typer.Option(min=2, max=MAX_SEATS, help="With full cups, you included. Default: 2."),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed rolls the same dice.")] = None,
    max_seconds: Annotated[float, typer.Option(help="The most to spend solving a round.")] = 5,
    target: TargetOption = DEFAULT_TARGET,
    house: HouseOption = None,
    threads: ThreadsOption = None,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="POLICY",
            help="Who plays: solver, panel for a mix of model players, a baseline such as timid, "
            "a CSV table, a .liar file, LOG.csv:PLAYER or FILE.py:NAME. One for all the other "
            "seats, or one for each: timid,solver.",
        ),
    ] = None,
    log: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Add each round to this CSV log, for liarsolve fit."),
    ] = None,
    cache: CacheOption = True,
    drill: Annotated[
        str | None,
        typer.Option(metavar="card|solution", help="Practise single spots of this one round."),
    ] = None,
    cells: Annotated[
        int | None, typer.Option(min=1, help=f"For a card to drill. Default: {DEFAULT_CELLS}.")
    ] = None,
) -> None:
    """Play the solver or model players, and see what your moves cost."""
    chosen = read_rules(rules, house)
    cups = (chosen.start_dice,) * (players or 2) if dice is None else read_dice(dice)
    if players not in (None, len(cups)):
        raise InputError(f"{show_dice(cups)} is not {players} players. Leave out --players.")
    check_size(chosen, cups)
    from liarsolve.advice.sparring import Sparring
    from liarsolve.policies.log_writer import LogWriter
    from liarsolve.solutions.limits import read_limits

    limits = read_limits(target, max_seconds, threads=threads)
    seed = random.randrange(10**6) if seed is None else seed
    if drill is not None or cells is not None:
        if against or log:
            raise InputError("A drill has no rivals and no log. Leave out --against and --log.")
        solve = partial(ls.solve, chosen, cups, target=target, threads=threads, cache=cache)
        run_drill(start_drill(drill, cells, solve, seed, quiet), seed, _read_line, as_json)
    rivals = _read_rivals(against, len(cups) - 1, seed)
    start = Round(chosen, cups, opener=random.Random(seed).randrange(len(cups)))
    writer = None if log is None else LogWriter(log)
    with working("Playing", "seating the players", shown=not quiet):
        table, names = Sparring(start, seed, limits, rivals, cache), _names(rivals)

    status = 0
    with redirect_stdout(sys.stderr) if as_json else nullcontext():
        heading = f"{chosen.title}, {len(cups)} players, seed {seed}"
        say(f"{with_rulings(heading, chosen, cups, match=True)}. {_HELP}")
        try:
            while table.won is None:
                _play_round(table, names, writer, progress=not quiet)
            say(f"\nYou {'win' if table.won else 'lose'} the match.")
        except (EOFError, KeyboardInterrupt) as stop:
            status = 130 if isinstance(stop, KeyboardInterrupt) else 0
            say("\nYou left the table.")
        finally:
            if writer:
                writer.close()
    if as_json:
        match = {"rules": chosen.to_dict(), "dice": cups, "seed": seed, "won": table.won}
        say_json(match | {"against": rivals, "moves": [m.to_dict() for m in table.moves]})
    elif table.moves:
        say_review(table.moves)
    raise typer.Exit(status)


def _read_rivals(against: list[str] | None, seats: int, seed: int) -> list[str]:
    """Who sits in each of the other seats, as `Sparring` takes them."""
    from liarsolve.advice.sparring import SOLVER
    from liarsolve.evaluation.as_policy import is_name
    from liarsolve.policies.baselines import BASELINES
    from liarsolve.policies.panel import PANEL

    typed = split_policies(against or [SOLVER])
    rivals = [rival.lower() if is_name(rival) else rival for rival in typed]
    known = SOLVER, "panel", *BASELINES
    for name in rivals:
        if (is_name(name) or not name) and name not in known:
            raise InputError(f"There is no player called {quote(name)}. {suggest(name, known)}")
    if len(rivals) not in (1, seats):
        raise InputError(
            f"--against names {len(rivals)} players, but the table has {seats} besides you. "
            "Give one name for all or one for each, and set the table's size with --players."
        )
    mixed = iter(random.Random(f"{seed} rivals").sample(list(PANEL), seats))
    return [next(mixed) if name == "panel" else name for name in islice(cycle(rivals), seats)]


def _play_round(
    table: "Sparring", names: list[str], log: "LogWriter | None", progress: bool
) -> None:
    start = table.round
    cups = ", ".join(f"{names[seat]} {start.dice[seat]}" for seat in start.seats)
    say(f"\nRound {table.number + 1}. Dice: {cups}.")
    if start.lives:
        say(f"Lives: {', '.join(f'{names[seat]} {start.lives[seat]}' for seat in start.seats)}.")
    if start.palifico:
        say("Palifico: nothing is wild, and only a player with one die may change the face.")
    if any(isinstance(bid, Bid) and bid.face == SUM for bid in start.legal):
        say("Bids are on the sum of the dice, as in 'sum 7'.")
    table.deal(progress)
    say(f"Your hand: {_cup(table, 0)}")
    told = set()
    while not table.round.call:
        seat = table.round.turn
        action = table.reply() if seat else _ask(table, names)
        if seat in table.stand_ins and seat not in told:
            told.add(seat)
            say(f"The solver plays this round for {names[seat]}. {table.stand_ins[seat]}")
        say(f"{names[seat]} {_in_words(start, action, you=not seat)}.")
    if log:
        log.add(table.round, table.hands, names)
    _lift(table, names)


def _in_words(start: Round, action: Action, you: bool) -> str:
    ending = "" if you else "s"
    if isinstance(action, Bid):
        return f"bid{ending} {in_words(start.in_force, action)} ({action})"
    if action is EXACT:
        return f"call{ending} {in_words(start.in_force, action)}"
    return f"call{ending}"


def _lift(table: "Sparring", names: list[str]) -> None:
    """Show the cups, and say what the call comes to."""
    called = table.round
    bid, shown = called.history[-1], [f"{names[s]}: {_cup(table, s)}" for s in called.seats]
    showdown = table.lift()
    say("\n".join(f"  {line}" for line in shown))
    loser = f"{names[showdown.loser]} loses" if showdown.loser else "You lose"
    truth = "true" if showdown.count >= bid.count else "false"
    say(f"The count is {showdown.count}, so {bid} is {truth}. {loser} the round.")
    for seat in called.seats:
        if not showdown.dice[seat]:
            fate = "safe" if called.rules.drops == "winners" else "out"
            spent = "lives" if called.lives else "dice"
            say(f"{names[seat]} {'is' if seat else 'are'} {fate}, with no {spent} left.")


def _ask(table: "Sparring", names: list[str]) -> Action:
    """Prompt until the player makes a legal move."""
    advice = table.advice()
    while True:
        typed = _read_line().strip()
        match typed.lower():
            case "q" | "quit" | "exit":
                raise EOFError
            case "hint":
                say_choices(advice, 5)
                if advice.history:
                    say_beliefs(advice, [names[seat] for seat in table.round.seats])
                say(advice.note)
            case "rules":
                say(table.round.in_force)
            case "" | "?" | "h" | "help":
                lowest = table.round.legal[0]
                say(f"{_HELP} You hold {_cup(table, 0)}.")
                say(
                    f"The lowest bid is {lowest}." if isinstance(lowest, Bid) else "No bid is left."
                )
            case _:
                try:
                    return table.play(typed)
                except InputError as error:
                    say(error)


def _read_line() -> str:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (importing it gives the prompt its arrow keys)
    typed = input("> ")
    if not sys.stdin.isatty():
        say(typed)  # as a terminal would have shown it
    return typed


def _names(rivals: list[str]) -> list[str]:
    """By seat. Rivals of one name get a letter each."""
    names = ["You", *map(_name, rivals)]
    keys = [name.casefold() for name in names]
    for seat, letter in enumerate("ABCDE"[: len(rivals)], 1):
        if keys.count(keys[seat]) > 1:
            names[seat] += f" {letter}"
    return names


def _name(rival: str) -> str:
    """A model is not called by its player's name, or a log would count its moves as theirs."""
    if not (named := split_name(rival)):
        return Path(rival).stem.title()
    file, name = named
    return name if file.lower().endswith(".py") else f"Model of {name}"


def _cup(table: "Sparring", seat: int) -> str:
    rules, hand = table.round.rules, table.hands[seat]
    shown = show_hand(rules, hand)
    return f"{shown} (trappe)" if is_staircase(rules, hand) else shown
