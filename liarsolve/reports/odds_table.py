"""Exact odds as a table, a row for each bid, and the words that say what was asked."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from liarsolve import __version__
from liarsolve.game import Rules
from liarsolve.game.bids import ENS, SUM, Bid
from liarsolve.game.notation import face_in_words, in_words, show_face, show_hand
from liarsolve.game.rulings import rulings
from liarsolve.probability.question import Question, why_not_a_bid
from liarsolve.reports.provenance import face_notes
from liarsolve.reports.table import Column, Table, figures
from liarsolve.solutions.wording import percent

Means: TypeAlias = Mapping[tuple[int, bool], Fraction]  # by (face, zhai)

LARGEST = "Ens counts the best face, so exactly means that the largest count is that number."
_UNNAMED = {ENS: "ens", SUM: "sum"}


class OddsRow(NamedTuple):
    bid: Bid
    words: str
    chance: Fraction
    fraction: Fraction
    count: int  # type: ignore[assignment]  # hides tuple.count, which no row needs
    face: int


def odds_rows(question: Question, chances: Mapping[Any, Fraction], means: Means) -> Table[OddsRow]:
    """The chances of some bids, and the expected counts of their faces."""
    q, rules = question, question.rules
    holding = f"hand {show_hand(rules, q.hand)}" if q.hand else "no hand"
    cups = f"unseen cups {', '.join(map(str, q.cups))}"
    against = cups if len(q.cups) > 1 else f"{sum(q.cups)} unseen"
    expected = ", ".join(f"{_name(rules, *key)} {float(mean):.2f}" for key, mean in means.items())
    short = all(chance.denominator < 10**13 for chance in chances.values())
    fitting, other = (" that fits the assumption", "other ") if q.assume else ("", "")
    return Table(
        "; ".join([f"Odds for {rules.title}: {holding}, {against}", *terms(q)]),
        (
            f"Rules: {rules.title}.",
            f"Chance: that the count is {sense(q)} the bid's, over every roll of the unseen "
            f"dice{fitting}. It takes no {other}account of what the bids reveal.",
            *([f"Expected count: {expected}."] if means else []),
            *(f"Note: {caveat}" for caveat in caveats(q, chances)),
            *face_notes(rules),
            f"Version: liarsolve {__version__}.",
        ),
        (
            Column("bid"),
            Column("words"),
            figures("chance", partial(percent, places=2)),
            Column("fraction", bracketed=True, printed=short),
            Column("count", plain=int, figure=True, printed=False),
            Column("face", plain=int, figure=True, printed=False),
        ),
        [
            OddsRow(bid, in_words(rules, bid), chance, chance, bid.count, bid.face)
            for bid, chance in chances.items()
        ],
        {
            "rules": rules.to_dict(),
            "hand": list(q.hand) or None,
            "others": list(q.cups),
            "exactly": q.exactly,
            "assume": q.assume,
            "after": q.after and str(q.after),
            "expected": {
                _flagged(_UNNAMED.get(face, str(face)), zhai): float(mean)
                for (face, zhai), mean in means.items()
            },
            "version": __version__,
        },
    )


def heading(question: Question, cups_listed: bool) -> str:
    """The line above printed odds."""
    rules, hand, cups = question.rules, question.hand, question.cups
    holding = f"hand {show_hand(rules, hand)}" if hand else "no hand"
    listed = f"unseen cups {', '.join(map(str, cups))}"
    against = listed if cups_listed and cups else f"{sum(cups)} unseen dice"
    return "; ".join([rules.title, holding, against, *terms(question)])


def sense(question: Question) -> str:
    return "exactly" if question.exactly else "at least"


class Printout(NamedTuple):
    """Odds as the command and `print` lay them out."""

    lines: list[list[str]]
    """The header first."""
    left: int
    """How many columns are text."""


def printout(
    question: Question, chances: Mapping[Any, Fraction], means: Means, by_chance: bool
) -> Printout:
    """A grid of counts by faces, over the expected counts. Bids sorted by chance make a list."""
    rules, expected = question.rules, {claim: f"{float(n):.2f}" for claim, n in means.items()}
    if by_chance:
        listed = [
            [str(bid), in_words(rules, bid), percent(chance, 2), expected[bid.face, bid.zhai]]
            for bid, chance in chances.items()
        ]
        return Printout([["bid", "words", sense(question), "expected"], *listed], left=2)
    grid: dict[int, dict[tuple[int, bool], str]] = defaultdict(dict)
    for bid, chance in chances.items():
        grid[bid.count][bid.face, bid.zhai] = percent(chance, 2)
    claims = [claim for claim in means if any(claim in row for row in grid.values())]
    names = [
        _UNNAMED.get(face) or _flagged(f"x{show_face(rules, face)}", zhai) for face, zhai in claims
    ]
    rows = [[str(n), *(grid[n].get(claim, "") for claim in claims)] for n in sorted(grid)]
    last = ["expected", *(expected[claim] for claim in claims)]
    return Printout([[sense(question), *names], *rows, last], left=0)


def odds_text(
    question: Question, chances: Mapping[Any, Fraction], means: Means, by_chance: bool
) -> str:
    """See `OddsTable.__str__`."""
    text = [heading(question, question.split)]
    if not chances:
        return f"{text[0]}\nNo raise is left after {question.after}."
    lines, left = printout(question, chances, means, by_chance)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    forms = [f"{'<' if place < left else '>'}{width}" for place, width in enumerate(widths)]
    text += ("  ".join(map(format, line, forms)).rstrip() for line in lines)
    text += (f"Note: {caveat}" for caveat in caveats(question, chances))
    return "\n".join(text)


def terms(question: Question) -> list[str]:
    """What a heading adds to the hand and the cups: the bid to beat, the assumption, rulings."""
    q = question
    phrases = ["taken as one cup"] if q.rules.high_opening and not q.split else []
    if q.after:
        phrases.append(f"raises of {q.after}")
    if q.assume:
        face = _name(q.rules, q.after.face, q.after.zhai) if q.after else "the bid's count"
        phrases.append(f"assuming that the last cup adds at least {q.assume} to {face}")
    return phrases + rulings(q.rules, q.dice)


def caveats(question: Question, chances: Mapping[Any, Fraction]) -> list[str]:
    """Where a figure could be taken for the answer to another question."""
    bids = [bid for bid in chances if bid.count]
    reasons = [why_not_a_bid(question.rules, question.dice, bid) for bid in bids]
    # Of several counts of a face, some may be too low to bid, which surprises nobody.
    said = [reason for reason in reasons[-1:] if reason and all(reasons)]
    if question.exactly and any(bid.face == ENS for bid in chances):
        said.append(LARGEST)
    return said


def _name(rules: Rules, face: int, zhai: bool) -> str:
    return _UNNAMED.get(face) or _flagged(face_in_words(rules, face), zhai)


def _flagged(name: str, zhai: bool) -> str:
    return f"{name} zhai" if zhai else name
