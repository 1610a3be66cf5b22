"""What a result's heading must add to the game's name, so that nobody takes it for another game."""

from collections.abc import Iterable

from liarsolve.game.ladder import is_sum_round, ladder
from liarsolve.game.rules import Rules, is_palifico


def rulings(rules: Rules, dice: Iterable[int], *, match: bool = False) -> list[str]:
    """A phrase for each ruling that changes the round with these cups, or the `match` from them."""
    cups = tuple(cup for cup in dice if cup)
    if is_sum_round(rules, cups):
        phrases = ["the sum round, with bids on the total of the dice"]
    else:
        phrases = _lowest_count(rules, cups) + _palifico(rules, cups, match)
        if match and rules.sum_round and rules.penalty and not rules.lives:
            phrases.append("a sum round at one die each")
    if rules.name == "dudo":
        phrases.append("Neller and Hnath's variant (for the Chilean game, use perudo)")
    return phrases


def with_rulings(heading: str, rules: Rules, dice: Iterable[int], *, match: bool = False) -> str:
    """The heading and then its `rulings`: "taenkeboks 4v4; lowest count 2"."""
    return "; ".join([heading, *rulings(rules, dice, match=match)])


def _lowest_count(rules: Rules, cups: tuple[int, ...]) -> list[str]:
    if not cups or (rules.min_count == 1 and not rules.high_opening):
        return []
    counts: dict[tuple[int, bool], int] = {}
    for bid in ladder(rules, cups).openings:
        counts.setdefault((bid.face, bid.zhai), bid.count)
    low, high = min(counts.values()), max(counts.values())
    if low < high:
        return [f"lowest opening count {low} to {high}, by the kind of bid"]
    if low == 1:
        return []
    return [f"lowest opening count {low}" if rules.high_opening else f"lowest count {low}"]


def _palifico(rules: Rules, cups: tuple[int, ...], match: bool) -> list[str]:
    if is_palifico(rules):
        return ["palifico, with no wilds and a fixed face"]
    if not rules.palifico or rules.lives or len(cups) < 3:
        return []
    if match:
        return ["with palifico rounds"]
    return ["not a palifico round"] if 1 in cups else []
