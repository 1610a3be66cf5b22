"""Exact odds as a table: a row for each bid."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from liarsolve import __version__
from liarsolve.game import Rules
from liarsolve.game.bids import Bid
from liarsolve.game.hands import Hand
from liarsolve.game.notation import in_words, show_hand
from liarsolve.reports.provenance import face_notes
from liarsolve.reports.table import Column, Table, figures
from liarsolve.solutions.wording import percent


class OddsRow(NamedTuple):
    bid: Bid
    words: str
    chance: Fraction
    fraction: Fraction


def odds_rows(
    rules: Rules,
    hand: Hand | None,
    others: tuple[int, ...],
    exactly: bool,
    chances: Mapping[Any, Fraction],
) -> Table[OddsRow]:
    """The chances of some bids, for one view of the table."""
    holding = f"hand {show_hand(rules, hand)}" if hand else "no hand"
    cups = f"unseen cups {', '.join(map(str, others))}"
    against = cups if len(others) > 1 else f"{sum(others)} unseen"
    short = all(chance.denominator < 10**13 for chance in chances.values())
    return Table(
        f"Odds for {rules.title}: {holding}, {against}",
        (
            f"Rules: {rules.title}.",
            f"Chance: that the count is {'exactly' if exactly else 'at least'} the bid's, over "
            "every roll of the unseen dice. It takes no account of what the bids reveal.",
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
            "hand": hand and list(hand),
            "others": list(others),
            "exactly": exactly,
            "version": __version__,
        },
    )
