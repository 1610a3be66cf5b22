"""Exact odds as fractions. Nothing here imports NumPy, so a single question answers at once."""

import os
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from liarsolve.errors import InputError
from liarsolve.game import Rules, RulesLike, as_rules
from liarsolve.game.bids import SUM, Bid
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import ladder
from liarsolve.game.mapping import ActionMap
from liarsolve.game.notation import ActionLike, HandLike, read_action, read_hand
from liarsolve.probability.view import OthersLike, View, read_others

if TYPE_CHECKING:
    from liarsolve.reports.odds_table import OddsRow
    from liarsolve.reports.table import Table


class OddsTable(ActionMap[Fraction]):
    """The chance of every bid, in rank order. `hand` is None for a spectator."""

    def __init__(self, rules: Rules, view: View, exactly: bool) -> None:
        cups = (len(view.hand), *view.cups) if view.hand else view.cups
        steps = ladder(rules, cups)
        lowest = min(bid.count for bid in steps.bids)
        for face, zhai in {(bid.face, bid.zhai) for bid in steps.bids}:
            view.work_out(range(lowest, steps.top + 2), face, zhai)
        super().__init__(rules, ((bid, view.chance(bid, exactly)) for bid in steps.bids))
        self.hand: Hand | None = view.hand or None
        self.others = view.cups
        self.exactly = exactly

    def table(self) -> "Table[OddsRow]":
        """A row for each bid."""
        from liarsolve.reports.odds_table import odds_rows

        return odds_rows(self.rules, self.hand, self.others, self.exactly, self)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write `table` as .csv, .json, .md, .tex or .html."""
        self.table().export(path)

    def to_pandas(self) -> Any:
        """`table` as a DataFrame."""
        return self.table().to_pandas()

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def odds(
    rules: RulesLike,
    bid: ActionLike,
    hand: HandLike | None = None,
    *,
    others: OthersLike,
    exactly: bool = False,
) -> Fraction:
    """The chance that a bid is true or, with `exactly`, that its count is exactly right.

    `others` lists the unseen cups, or is their total where the split does not matter. Without a
    `hand`, these are a spectator's odds.
    """
    rules, exactly = as_rules(rules), bool(exactly)
    claim = (_recall_bid if isinstance(bid, str) else read_bid)(rules, bid, exactly)
    return view_of(rules, hand, others, claim.face == SUM).chance(claim, exactly)


def odds_table(
    rules: RulesLike, hand: HandLike | None = None, *, others: OthersLike, exactly: bool = False
) -> OddsTable:
    """`odds` for every bid that the round allows: `table["5 ens"]` is a Fraction."""
    rules = as_rules(rules)
    return OddsTable(rules, _for_every_count(view_of(rules, hand, others, False)), bool(exactly))


def odds_distribution(
    rules: RulesLike,
    face: int | str,
    hand: HandLike | None = None,
    *,
    others: OthersLike,
    zhai: bool = False,
) -> dict[int, Fraction]:
    """The chance of each count that a face can have. The face may be ENS, SUM or text."""
    rules = as_rules(rules)
    if isinstance(face, str):
        named = read_bid(rules, "sum 1" if face.strip().lower() == "sum" else f"1 x {face}", False)
        face, zhai = named.face, zhai or named.zhai
    claim = read_bid(rules, Bid(1, face, zhai), False)
    view = _for_every_count(view_of(rules, hand, others, claim.face == SUM))
    counts = range(view.top(claim.face) + 2)
    view.work_out(counts, claim.face, claim.zhai)
    chances = {n: view.chance(Bid(n, claim.face, claim.zhai), exactly=True) for n in counts[:-1]}
    return {count: chance for count, chance in chances.items() if chance}


def read_bid(rules: Rules, bid: ActionLike, exactly: bool) -> Bid:
    """A bid to give odds for. "Exactly none" is a fair question, though no bid has a count of 0."""
    action = read_action(rules, bid, lowest=0 if exactly else 1)
    if not isinstance(action, Bid):
        raise InputError(f"'{action}' has no odds of its own. Ask about the bid that it doubts.")
    return action


def view_of(rules: Rules, hand: HandLike | None, others: OthersLike, on_sum: bool) -> View:
    """The view for a hand and cups as a user gives them, read only once if they come again."""
    hand_key, others_key = _key(hand), _key(others)
    if hand_key is NotImplemented or others_key is NotImplemented:
        return _read_view(rules, hand, others, on_sum)
    return _recall_view(rules, hand_key, others_key, on_sum)


def _for_every_count(view: View) -> View:
    """A large table's view that is not shared: a thousand of those, full, would take gigabytes."""
    small = sum(view.cups) * view.rules.sides <= _SHARED_BIDS
    return view if small else View(view.rules, view.hand, view.cups)


def _key(value: object) -> Any:
    """The value as a cache key, unless it might equal a valid one without being valid, like 5.0."""
    if type(value) is list or type(value) is tuple:
        return tuple(value) if _ONLY_INT.issuperset(map(type, value)) else NotImplemented
    return value if value is None or type(value) in (str, int) else NotImplemented


def _read_view(rules: Rules, hand: HandLike | None, others: OthersLike, on_sum: bool) -> View:
    seen = () if hand is None else read_hand(rules, hand)
    return _view(rules, seen, read_others(rules, others, len(seen), on_sum=on_sum))


_SHARED_BIDS = 240
_ONLY_INT = frozenset({int})
_view = lru_cache(maxsize=1024)(View)
_recall_view = lru_cache(maxsize=1024)(_read_view)
_recall_bid = lru_cache(maxsize=4096)(read_bid)
