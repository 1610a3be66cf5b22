"""`liarsolve odds`: the chance that a bid is true."""

from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from typing import Annotated

import typer

from liarsolve.cli.options import (
    ExactlyOption,
    HouseOption,
    JsonOption,
    OthersOption,
    RulesArgument,
    TableOption,
    TotalOption,
    UnseenOption,
    check_table,
    read_rules,
    read_unseen,
)
from liarsolve.cli.output import note, say, say_json, say_table
from liarsolve.errors import InputError, LimitError
from liarsolve.game.bids import ENS, SUM, Bid
from liarsolve.game.notation import in_words, show_face, show_hand
from liarsolve.probability.exact import OddsTable, sorts_by_chance
from liarsolve.probability.question import Question, read_bid, read_question
from liarsolve.reports.odds_table import Means, caveats, odds_rows, terms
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
    total: TotalOption = None,
    after: Annotated[
        str | None, typer.Option(metavar="BID", help="List only your legal raises of this bid.")
    ] = None,
    sort: Annotated[
        str, typer.Option(metavar="ORDER", help="List by rank, or by chance: likeliest first.")
    ] = "rank",
    assume: Annotated[
        int, typer.Option(metavar="COUNT", help="The least that the last cup, the bidder's, adds.")
    ] = 0,
    exactly: ExactlyOption = False,
    distribution: Annotated[
        bool, typer.Option("--distribution", help="The chance of every count of the bid's face.")
    ] = False,
    out: TableOption = None,
    house: HouseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print the exact chance that a bid is true."""
    chosen, by_chance = read_rules(rules, house), sorts_by_chance(sort)
    given = read_unseen(others, unseen, total)
    if distribution and bid is None:
        raise InputError("--distribution needs a bid, to name the face.")
    if after is not None and bid is not None:
        raise InputError("--after lists every raise of a bid. Give it or BID, not both.")
    check_table(out)
    exactly = exactly or distribution
    claim = None if bid is None else read_bid(chosen, bid, exactly)
    question = read_question(
        chosen,
        hand,
        given,
        total,
        on_sum=bool(claim and claim.face == SUM),
        exactly=exactly,
        assume=assume,
        after=after,
    )
    single = None if distribution else claim
    chances, means = _answer(question, claim, distribution)
    if by_chance:
        chances = dict(sorted(chances.items(), key=lambda item: item[1], reverse=True))
    listed, remarks = odds_rows(question, chances, means), caveats(question, chances)
    some_face = _some_face(question, single) if single else None
    if out:
        listed.export(out)
        note(f"Saved {out}.")

    if as_json:
        rows = list(listed.records())
        facts = {key: value for key, value in listed.facts.items() if key != "version"}
        facts |= {"unseen": sum(question.cups), "terms": terms(question), "notes": remarks}
        if others is None:
            facts["others"] = None
        if some_face is not None:
            facts["some_face"] = {"chance": float(some_face), "fraction": str(some_face)}
        say_json(facts | (rows[0] if single else {"bids": rows}))
        return
    say(_heading(question, cups_listed=bool(others)))
    if single:
        sense = "Exactly" if exactly else "At least"
        say(f"{sense} {in_words(chosen, single)} ({single}): {_in_full(chances[single])}")
    elif not chances:
        say(f"No raise is left after {question.after}.")
    elif by_chance:
        _say_list(question, chances, means)
    else:
        _say_grid(question, chances, means)
    for remark in remarks:
        say(f"Note: {remark}")
    if single and some_face is not None:
        say(f"Some face has exactly {single.count}: {_in_full(some_face)}")


def _answer(
    question: Question, bid: Bid | None, distribution: bool
) -> tuple[dict[Bid, Fraction], Means]:
    """The chances to show and, if they make a table, the expected counts."""
    if bid is None:
        table = OddsTable(question)
        return {each: table[each] for each in table if isinstance(each, Bid)}, table._means
    claim = bid.face, bid.zhai
    view = question.view(*claim)
    if not distribution:
        return {bid: view.chance(bid, question.exactly)}, {}
    chances = {Bid(count, *claim): chance for count, chance in view.distribution(*claim).items()}
    return chances, {claim: view.expected(*claim)}


def _some_face(question: Question, bid: Bid) -> Fraction | None:
    """The other thing that "exactly" could mean for ens, unless the table is too large for it."""
    if bid.face == ENS and question.exactly:
        with suppress(LimitError):
            return question.view(ENS).some_face(bid.count)
    return None


def _heading(question: Question, cups_listed: bool) -> str:
    rules, hand, cups = question.rules, question.hand, question.cups
    holding = f"hand {show_hand(rules, hand)}" if hand else "no hand"
    listed = f"unseen cups {', '.join(map(str, cups))}"
    against = listed if cups_listed and cups else f"{sum(cups)} unseen dice"
    return "; ".join([rules.title, holding, against, *terms(question)])


def _in_full(chance: Fraction) -> str:
    return f"{percent(chance, 2)} = {chance}"


def _sense(question: Question) -> str:
    return "exactly" if question.exactly else "at least"


def _say_list(question: Question, chances: dict[Bid, Fraction], means: Means) -> None:
    """Print a row for each bid, with the expected count of its face."""
    lines = (
        [bid, in_words(question.rules, bid), percent(chance, 2), _mean(means[bid.face, bid.zhai])]
        for bid, chance in chances.items()
    )
    say_table(["bid", "words", _sense(question), "expected"], lines, left=2)


def _say_grid(question: Question, chances: dict[Bid, Fraction], means: Means) -> None:
    """Print a row for each count and a column for each face, and then the expected counts."""
    grid: dict[int, dict[tuple[int, bool], str]] = defaultdict(dict)
    for bid, chance in chances.items():
        grid[bid.count][bid.face, bid.zhai] = percent(chance, 2)
    claims = [claim for claim in means if any(claim in row for row in grid.values())]
    names = [
        ({ENS: "ens", SUM: "sum"}.get(face) or f"x{show_face(question.rules, face)}")
        + " zhai" * zhai
        for face, zhai in claims
    ]
    lines = [[str(n), *(grid[n].get(claim, "") for claim in claims)] for n in sorted(grid)]
    lines.append(["expected", *(_mean(means[claim]) for claim in claims)])
    say_table([_sense(question), *names], lines, left=0)


def _mean(mean: Fraction) -> str:
    return f"{float(mean):.2f}"
