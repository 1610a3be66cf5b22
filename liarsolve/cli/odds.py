"""`liarsolve odds`: the chance that a bid is true."""

from collections import defaultdict
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from liarsolve.cli.options import HouseOption, JsonOption, RulesArgument, read_rules
from liarsolve.cli.output import note, say, say_json, say_table
from liarsolve.errors import InputError
from liarsolve.game.bids import ENS, SUM, Bid
from liarsolve.game.notation import in_words, read_hand, show_face, show_hand
from liarsolve.probability import exact
from liarsolve.probability.view import read_others
from liarsolve.reports.odds_table import odds_rows
from liarsolve.solutions.wording import percent


def odds(
    name: RulesArgument,
    bid: Annotated[
        str | None,
        typer.Argument(metavar="BID", help='Such as 5x3 or "five threes". Omit for every bid.'),
    ] = None,
    hand: Annotated[
        str | None, typer.Option(metavar="DICE", help='Your dice: "1 2 3 3". Omit as a spectator.')
    ] = None,
    others: Annotated[
        str | None, typer.Option(metavar="CUPS", help="The dice in each unseen cup: 4,4.")
    ] = None,
    unseen: Annotated[
        int | None, typer.Option(metavar="TOTAL", help="The unseen dice in all, instead.")
    ] = None,
    exactly: Annotated[
        bool, typer.Option("--exactly", help="The chance of exactly the count, not at least.")
    ] = False,
    distribution: Annotated[
        bool, typer.Option("--distribution", help="The chance of every count of the bid's face.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(help="Also write them as .csv, .json, .md, .tex or .html.")
    ] = None,
    house: HouseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print the exact chance that a bid is true."""
    rules = read_rules(name, house)
    given = others if unseen is None else unseen if others is None else None
    if given is None:
        raise InputError("Give either the unseen cups, --others 4,4, or their total, --unseen 8.")
    if distribution and bid is None:
        raise InputError("--distribution needs a bid, to name the face.")
    claim = None if bid is None else exact.read_bid(rules, bid, exactly)
    seen = None if hand is None else read_hand(rules, hand)
    cups = read_others(rules, given, len(seen or ()), on_sum=bool(claim and claim.face == SUM))
    exactly = exactly or distribution

    chances: dict[Bid, Fraction]
    if claim is None:
        table = exact.odds_table(rules, seen, others=cups, exactly=exactly)
        chances = {each: chance for each, chance in table.items() if isinstance(each, Bid)}
    elif distribution:
        spread = exact.odds_distribution(rules, claim.face, seen, others=cups, zhai=claim.zhai)
        chances = {Bid(n, claim.face, claim.zhai): chance for n, chance in spread.items()}
    else:
        chances = {claim: exact.odds(rules, claim, seen, others=cups, exactly=exactly)}
    single = claim if not distribution else None
    listed = odds_rows(rules, seen, cups, exactly, chances)
    if out:
        listed.export(out)
        note(f"Saved {out}.")

    if as_json:
        rows = list(listed.records())
        question = {
            "rules": rules.to_dict(),
            "hand": seen,
            "others": None if others is None else cups,
            "unseen": sum(cups),
            "exactly": exactly,
        }
        say_json(question | (rows[0] if single else {"bids": rows}))
        return

    holding = f"hand {show_hand(rules, seen)}" if seen else "no hand"
    against = f"unseen cups {', '.join(map(str, cups))}" if others else f"{sum(cups)} unseen dice"
    say(f"{rules.title}; {holding}; {against}")
    sense = "Exactly" if exactly else "At least"
    if single:
        chance = chances[single]
        say(f"{sense} {in_words(rules, single)} ({single}): {percent(chance, 2)} = {chance}")
        return
    grid: dict[int, dict[str, str]] = defaultdict(dict)
    columns = {}
    for each, chance in chances.items():
        face = {ENS: "ens", SUM: "sum"}.get(each.face) or f"x{show_face(rules, each.face)}"
        columns[each.zhai, each.face] = column = face + each.flag
        grid[each.count][column] = percent(chance, 2)
    names = [columns[key] for key in sorted(columns)]
    lines = ([count, *(grid[count].get(column, "") for column in names)] for count in sorted(grid))
    say_table([sense.lower(), *names], lines, left=0)
