"""`liarsolve odds`: the chance that a bid is true."""

from collections import defaultdict
from fractions import Fraction
from typing import Annotated

import typer

import liarsolve as ls
from liarsolve.cli.options import (
    ExactlyOption,
    HouseOption,
    JsonOption,
    OthersOption,
    RulesArgument,
    TableOption,
    UnseenOption,
    check_table,
    read_rules,
    read_unseen,
)
from liarsolve.cli.output import note, say, say_json, say_table
from liarsolve.errors import InputError
from liarsolve.game.bids import ENS, SUM, Bid, bid_flag
from liarsolve.game.hands import Hand
from liarsolve.game.notation import in_words, read_hand, show_face, show_hand
from liarsolve.game.rules import Rules
from liarsolve.probability.exact import read_bid
from liarsolve.probability.view import read_others
from liarsolve.reports.odds_table import odds_rows
from liarsolve.solutions.wording import percent


def odds(
    rules: RulesArgument,
    bid: Annotated[
        str | None,
        typer.Argument(metavar="BID", help='Such as 5x3 or "five threes". Omit for every bid.'),
    ] = None,
    hand: Annotated[
        str | None, typer.Option(metavar="FACES", help='Your dice: "1 2 3 3". Omit as a spectator.')
    ] = None,
    others: OthersOption = None,
    unseen: UnseenOption = None,
    exactly: ExactlyOption = False,
    distribution: Annotated[
        bool, typer.Option("--distribution", help="The chance of every count of the bid's face.")
    ] = False,
    out: TableOption = None,
    house: HouseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print the exact chance that a bid is true."""
    chosen, given = read_rules(rules, house), read_unseen(others, unseen)
    if distribution and bid is None:
        raise InputError("--distribution needs a bid, to name the face.")
    check_table(out)
    exactly = exactly or distribution
    claim = None if bid is None else read_bid(chosen, bid, exactly)
    seen = None if hand is None else read_hand(chosen, hand)
    cups = read_others(chosen, given, len(seen or ()), on_sum=bool(claim and claim.face == SUM))

    single = None if distribution else claim
    if single:
        chances = {single: ls.odds(chosen, single, seen, others=cups, exactly=exactly)}
    elif claim:
        chances = _every_count(chosen, claim, seen, cups)
    else:
        table = ls.odds_table(chosen, seen, others=cups, exactly=exactly)
        chances = {each: chance for each, chance in table.items() if isinstance(each, Bid)}
    listed = odds_rows(chosen, seen, cups, exactly, chances)
    if out:
        listed.export(out)
        note(f"Saved {out}.")

    if as_json:
        rows = list(listed.records())
        question = {
            "rules": chosen.to_dict(),
            "hand": seen,
            "others": None if others is None else cups,
            "unseen": sum(cups),
            "exactly": exactly,
        }
        say_json(question | (rows[0] if single else {"bids": rows}))
        return
    holding = f"hand {show_hand(chosen, seen)}" if seen else "no hand"
    against = f"unseen cups {', '.join(map(str, cups))}" if others else f"{sum(cups)} unseen dice"
    say(f"{chosen.title}; {holding}; {against}")
    sense = "Exactly" if exactly else "At least"
    if single:
        chance = chances[single]
        say(f"{sense} {in_words(chosen, single)} ({single}): {percent(chance, 2)} = {chance}")
    else:
        _say_grid(chosen, chances, sense.lower())


def _every_count(
    rules: Rules, bid: Bid, hand: Hand | None, cups: tuple[int, ...]
) -> dict[Bid, Fraction]:
    spread = ls.odds_distribution(rules, bid.face, hand, others=cups, zhai=bid.zhai)
    return {Bid(count, bid.face, bid.zhai): chance for count, chance in spread.items()}


def _say_grid(rules: Rules, chances: dict[Bid, Fraction], corner: str) -> None:
    """Print a row for each count and a column for each face."""
    grid: dict[int, dict[str, str]] = defaultdict(dict)
    columns = {}
    for bid, chance in chances.items():
        face = {ENS: "ens", SUM: "sum"}.get(bid.face) or f"x{show_face(rules, bid.face)}"
        columns[bid.zhai, bid.face] = column = face + bid_flag(bid)
        grid[bid.count][column] = percent(chance, 2)
    names = [columns[key] for key in sorted(columns)]
    lines = ([count, *(grid[count].get(column, "") for column in names)] for count in sorted(grid))
    say_table([corner, *names], lines, left=0)
