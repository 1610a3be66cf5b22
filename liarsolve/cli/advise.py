"""`liarsolve advise`: what to say with this hand, after these bids."""

import math
import os
import re
from typing import Annotated

import typer

import liarsolve as ls
from liarsolve.cli.options import (
    CacheOption,
    DiceArgument,
    HistoryOption,
    HouseOption,
    JsonOption,
    QuietOption,
    RulesArgument,
    TargetOption,
    ThreadsOption,
    read_rules,
)
from liarsolve.cli.output import say, say_json, say_table
from liarsolve.files import split_name
from liarsolve.game.notation import show_dice, show_face, show_hand, show_history
from liarsolve.game.rulings import with_rulings
from liarsolve.solutions.defaults import DEFAULT_TARGET
from liarsolve.solutions.wording import percent

_ROWS = 8  # unless --all is given
_UNKNOWN = "-", "me", "you"  # in place of a seat's policy


def advise(
    rules: RulesArgument,
    dice: DiceArgument,
    hand: Annotated[str, typer.Option(metavar="FACES", help='Your dice: "1 3 5 6".')],
    history: HistoryOption = "",
    goal: Annotated[
        str, typer.Option(metavar="round|match", help="Play to win this round, or the whole match.")
    ] = "round",
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="POLICY",
            help="How the others play: a baseline, a CSV table, a .liar file, LOG.csv:PLAYER or "
            "FILE.py:NAME. Give it once for all, or once for each seat, opener first, with - for "
            "you and for the unknown.",
        ),
    ] = None,
    max_seconds: Annotated[float, typer.Option(help="Answer within this long.")] = 5,
    target: TargetOption = DEFAULT_TARGET,
    every: Annotated[bool, typer.Option("--all", help="List every legal action.")] = False,
    house: HouseOption = None,
    threads: ThreadsOption = None,
    cache: CacheOption = True,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Advise the player in turn: what to say, and how often."""
    chosen = read_rules(rules, house)
    advice = ls.advise(
        chosen,
        dice,
        hand,
        history,
        goal=goal,
        max_seconds=max_seconds,
        target=target,
        threads=threads,
        progress=not quiet,
        cache=cache,
        against=_read_against(against or []),
    )
    if as_json:
        say_json(advice.to_dict())
        return
    after = f"after {show_history(advice.history)}" if advice.history else "to open"
    heading = f"{chosen.title} {show_dice(advice.dice)}, for the {advice.goal}"
    say(with_rulings(heading, advice.rules, advice.dice))
    say(f"Seat {advice.seat} holds {show_hand(chosen, advice.hand)}, {after}.\n")
    say_choices(advice, len(advice) if every else _ROWS)
    if advice.history:
        say()
        say_beliefs(advice, [f"seat {seat}" for seat in range(len(advice.dice))])
    say(f"\n{advice.note}")
    if target < advice.exploitability < math.inf:
        more = "Each time you ask, the solve goes on." if cache else "Raise --max-seconds."
        say(f"That is short of the target {target:g}. {more}")


def split_policies(typed: list[str]) -> list[str]:
    """The policies in a flag that is repeated, or that lists them with commas."""
    policies: list[str] = []
    for text in typed:
        first, *rest = [text] if os.path.exists(os.path.expanduser(text)) else text.split(",")
        policies.append(first)
        for part in rest:
            if split_name(policies[-1].strip()) and not _is_policy(part.strip()):
                policies[-1] += f",{part}"  # as in games.csv:Jensen, Bo
            else:
                policies.append(part)
    return [word for text in policies for word in _words(text.strip())]


def _words(text: str) -> list[str]:
    """Spaces part baselines' names, but not a file's."""
    return text.split() if re.fullmatch(r"[\w ]+", text) and not os.path.exists(text) else [text]


def _is_policy(text: str) -> bool:
    from liarsolve.policies.baselines import BASELINES

    words = *_UNKNOWN, "solver", "panel", *BASELINES
    return text.lower() in words or bool(split_name(text) or os.path.splitext(text)[1][1:])


def _read_against(typed: list[str]) -> str | list[str | None] | None:
    policies = [None if text in _UNKNOWN else text for text in split_policies(typed)]
    return policies[0] if len(policies) == 1 else policies or None


def say_choices(advice: "ls.Advice", rows: int) -> None:
    """Print the actions that matter most."""
    lines = (
        (
            c.action,
            percent(c.frequency),
            _signed(c.value),
            percent(c.odds),
            percent(c.odds_given_bids),
        )
        for c in advice.shortlist(rows)
    )
    say_table(["action", "frequency", "value", "odds", "given bids"], lines)


def say_beliefs(advice: "ls.Advice", names: list[str]) -> None:
    """Print the dice to expect in each other cup. `names` start with the opener's."""
    rules, lines = advice.rules, []
    for seat, belief in advice.beliefs.items():
        means = *belief.expected.values(), advice.dice[seat] / rules.sides
        lines.append([names[seat], *(f"{mean:.2f}" for mean in means)])
    faces = (f"{show_face(rules, face)}s" for face in range(1, rules.sides + 1))
    say("Dice to expect of each face:")
    say_table(["cup", *faces, "before bids"], lines)


def _signed(value: float) -> str:
    """A value to two decimals, with no minus on a zero."""
    return f"{round(value, 2) + 0:+.2f}"
