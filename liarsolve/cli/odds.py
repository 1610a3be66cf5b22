"""`liarsolve odds`: the chance that a bid is true."""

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
from liarsolve.game.notation import in_words
from liarsolve.probability.exact import OddsTable, sorts_by_chance
from liarsolve.probability.question import Question, read_bid, read_question
from liarsolve.reports.odds_table import Means, caveats, heading, odds_rows, printout, sense, terms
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
    say(heading(question, cups_listed=bool(others)))
    if single:
        claimed = f"{sense(question).capitalize()} {in_words(chosen, single)}"
        say(f"{claimed} ({single}): {_in_full(chances[single])}")
    elif not chances:
        say(f"No raise is left after {question.after}.")
    else:
        (header, *lines), left = printout(question, chances, means, by_chance)
        say_table(header, lines, left=left)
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
    hand_odds = question.hand_odds(*claim)
    if not distribution:
        return {bid: hand_odds.chance(bid, question.exactly)}, {}
    chances = {
        Bid(count, *claim): chance for count, chance in hand_odds.distribution(*claim).items()
    }
    return chances, {claim: hand_odds.expected(*claim)}


def _some_face(question: Question, bid: Bid) -> Fraction | None:
    """The other thing that "exactly" could mean for ens, unless the table is too large for it."""
    if bid.face == ENS and question.exactly:
        with suppress(LimitError):
            return question.hand_odds(ENS).some_face(bid.count)
    return None


def _in_full(chance: Fraction) -> str:
    return f"{percent(chance, 2)} = {chance}"
