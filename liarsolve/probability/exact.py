"""Exact odds as fractions. Nothing here imports NumPy, so a single question answers at once."""

import os
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from liarsolve.errors import InputError, quote
from liarsolve.game import RulesLike, as_rules
from liarsolve.game.bids import ENS, SUM, Bid
from liarsolve.game.flags import read_flag
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import ladder
from liarsolve.game.mapping import ActionMap
from liarsolve.game.notation import ActionLike, HandLike, HistoryLike
from liarsolve.game.words import SUMS, tidy
from liarsolve.probability.parts import chance_from_parts
from liarsolve.probability.question import OthersLike, Question, read_bid, read_question

if TYPE_CHECKING:
    from liarsolve.reports.odds_table import OddsRow
    from liarsolve.reports.table import Table


class OddsTable(ActionMap[Fraction]):
    """The chance of each bid. `hand` is None for a spectator.

    `expected[3]` is the mean count of threes. Its other keys are ENS, SUM and "3 zhai", where the
    round has such bids.
    """

    def __init__(self, question: Question, by_chance: bool = False) -> None:
        q, round_ladder = question, ladder(question.rules, question.dice)
        actions = round_ladder.legal(0, q.after) if q.after else round_ladder.bids
        claims = {(bid.zhai, bid.face) for bid in round_ladder.bids}
        if not (round_ladder.sum_round and q.assume):  # which is then about pips, and fits no face
            claims |= {(False, face) for face in q.rules.faces}
        hand_odds = cache(q.hand_odds)
        self._question, self._by_chance = question, by_chance
        self._means = {
            (face, zhai): hand_odds(face, zhai).expected(face, zhai)
            for zhai, face in sorted(claims)
        }
        chances = [
            (bid, hand_odds(bid.face, bid.zhai).chance(bid, q.exactly))
            for bid in actions
            if isinstance(bid, Bid)
        ]
        if by_chance:
            chances.sort(key=lambda item: item[1], reverse=True)
        super().__init__(q.rules, chances)
        self.hand: Hand | None = q.hand or None
        self.others, self.exactly, self.after, self.assume = q.cups, q.exactly, q.after, q.assume
        self.expected: dict[int | str, Fraction] = {
            f"{face} zhai" if zhai else face: mean for (face, zhai), mean in self._means.items()
        }

    def table(self) -> "Table[OddsRow]":
        """A row for each bid."""
        from liarsolve.reports.odds_table import odds_rows

        return odds_rows(self._question, self, self._means)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write `table` as .csv, .json, .md, .tex or .html."""
        self.table().export(path)

    def to_pandas(self) -> Any:
        """`table` as a DataFrame."""
        return self.table().to_pandas()

    def __str__(self) -> str:
        """What `liarsolve odds` prints: a grid of counts by faces."""
        from liarsolve.reports.odds_table import odds_text

        return odds_text(self._question, self, self._means, self._by_chance)

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def odds(
    rules: RulesLike,
    bid: ActionLike,
    hand: HandLike | None = None,
    *,
    others: OthersLike | None = None,
    total: int | None = None,
    exactly: bool = False,
    assume: int | None = None,
    some_face: bool = False,
) -> Fraction:
    """The chance that a bid is true or, with `exactly`, that its count is exactly right.

    `others` lists the unseen cups. Where their split does not matter, it may be their sum, or
    `total` may give all the dice in play. With no `hand`, or an empty one, these are a spectator's
    odds. `assume` takes it that the last cup, the bidder's, adds at least so many to the count.

    Ens counts the best face, so `exactly` asks about the largest count. `some_face` asks instead
    for the chance that any face has exactly the bid's count.
    """
    if assume is None and some_face is False:
        try:
            return chance_from_parts(rules, bid, hand, others, total, exactly)
        except InputError:
            raise
        except (TypeError, ValueError):  # such as ["A", 10], which is read or refused below
            pass
    rules, some_face = as_rules(rules), read_flag("some_face", some_face)
    exactly = read_flag("exactly", exactly) or some_face
    claim = read_bid(rules, bid, exactly)
    if some_face and claim.face != ENS:
        raise InputError(f"some_face is for a bid on ens. For {claim}, use exactly.")
    question = read_question(rules, hand, others, total, on_sum=claim.face == SUM, assume=assume)
    hand_odds = question.hand_odds(claim.face, claim.zhai)
    return hand_odds.some_face(claim.count) if some_face else hand_odds.chance(claim, exactly)


def odds_table(
    rules: RulesLike,
    hand: HandLike | None = None,
    *,
    others: OthersLike | None = None,
    total: int | None = None,
    exactly: bool = False,
    assume: int | None = None,
    after: Bid | HistoryLike | None = None,
    sort: Literal["rank", "chance"] = "rank",
) -> OddsTable:
    """`odds` for every bid that the round allows: `table["5 ens"]` is a Fraction.

    `after` keeps only your legal raises of a bid, and `assume` is then about that bid's face.
    `sort="chance"` puts the likeliest first, and the lowest first among equals.
    """
    question = read_question(
        as_rules(rules), hand, others, total, exactly=exactly, assume=assume, after=after
    )
    return OddsTable(question, sorts_by_chance(sort))


def odds_distribution(
    rules: RulesLike,
    face: int | str,
    hand: HandLike | None = None,
    *,
    others: OthersLike | None = None,
    total: int | None = None,
    zhai: bool = False,
    assume: int | None = None,
) -> dict[int, Fraction]:
    """The chance of each count that a face can have. The face may be ENS, SUM or text."""
    rules, zhai = as_rules(rules), read_flag("zhai", zhai)
    if isinstance(face, str):
        named = read_bid(rules, "sum 1" if tidy(face) in SUMS else f"1 x {face}", False)
        face, zhai = named.face, zhai or named.zhai
    claim = read_bid(rules, Bid(1, face, zhai), False)
    question = read_question(rules, hand, others, total, on_sum=claim.face == SUM, assume=assume)
    return question.hand_odds(claim.face, claim.zhai).distribution(claim.face, claim.zhai)


def sorts_by_chance(sort: object) -> bool:
    """Whether `sort` asks for the likeliest bid first."""
    order = tidy(sort) if isinstance(sort, str) else None
    if order not in ("rank", "chance"):
        raise InputError(f"Cannot sort by {quote(sort)}. Choose rank or chance.")
    return order == "chance"
