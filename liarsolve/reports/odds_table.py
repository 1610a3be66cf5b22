"""Exact odds as a table, a row for each bid, and the words that say what was asked."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from liarsolve import __version__
from liarsolve.game import Rules
from liarsolve.game.bids import ENS, SUM, Bid
from liarsolve.game.notation import face_in_words, in_words, show_hand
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


def odds_rows(question: Question, chances: Mapping[Any, Fraction], means: Means) -> Table[OddsRow]:
    """The chances of some bids, and the expected counts of their faces."""
    q, rules = question, question.rules
    holding = f"hand {show_hand(rules, q.hand)}" if q.hand else "no hand"
    cups = f"unseen cups {', '.join(map(str, q.cups))}"
    against = cups if len(q.cups) > 1 else f"{sum(q.cups)} unseen"
    expected = ", ".join(f"{_name(rules, *key)} {float(mean):.2f}" for key, mean in means.items())
    short = all(chance.denominator < 10**13 for chance in chances.values())
    return Table(
        "; ".join([f"Odds for {rules.title}: {holding}, {against}", *terms(q)]),
        (
            f"Rules: {rules.title}.",
            f"Chance: that the count is {'exactly' if q.exactly else 'at least'} the bid's, over "
            f"every roll of the unseen dice{' that fits the assumption' * bool(q.assume)}. "
            f"It takes no {'other ' * bool(q.assume)}account of what the bids reveal.",
            *[f"Expected count: {expected}."] * bool(means),
            *(f"Note: {caveat}" for caveat in caveats(q, chances)),
            *face_notes(rules),
            f"Version: liarsolve {__version__}.",
        ),
        (
            Column("bid"),
            Column("words"),
            figures("chance", partial(percent, places=2)),
            Column("fraction", bracketed=True, printed=short),
        ),
        [OddsRow(bid, in_words(rules, bid), chance, chance) for bid, chance in chances.items()],
        {
            "rules": rules.to_dict(),
            "hand": list(q.hand) or None,
            "others": list(q.cups),
            "exactly": q.exactly,
            "assume": q.assume,
            "after": q.after and str(q.after),
            "expected": {
                f"{_UNNAMED.get(face, face)}{' zhai' * zhai}": float(mean)
                for (face, zhai), mean in means.items()
            },
            "version": __version__,
        },
    )


def terms(question: Question) -> list[str]:
    """What a heading adds to the hand and the cups: the bid to beat, the assumption, rulings."""
    q = question
    phrases = ["taken as one cup"] * (q.rules.high_opening and not q.split)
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
    return said + [LARGEST] * (question.exactly and any(bid.face == ENS for bid in chances))


def _name(rules: Rules, face: int, zhai: bool) -> str:
    return _UNNAMED.get(face) or face_in_words(rules, face) + " zhai" * zhai
