"""`exact_value`: find a strategy for each seat in floats, and prove that their guarantees meet."""

import math
import time
from fractions import Fraction
from numbers import Real

from liarsolve.errors import InputError, LimitError, quote
from liarsolve.game import Rules, RulesLike, as_rules
from liarsolve.game.ladder import ladder
from liarsolve.game.notation import DiceLike, read_dice, show_dice
from liarsolve.solutions.wording import show_bounds

MAX_DEALS = 126  # two ordinary dice against one
MAX_BIDS = 48


def exact_value(rules: RulesLike, dice: DiceLike, *, max_seconds: float = 600) -> Fraction:
    """The opener's value in a small round for two, proved by best responses in exact arithmetic.

    Raises LimitError at once if the round is too large, and after `max_seconds` without a proof.
    """
    rules, cups = as_rules(rules), read_dice(dice)
    if not isinstance(max_seconds, Real) or not max_seconds > 0:
        raise InputError(f"max_seconds must be a number above 0, not {quote(max_seconds)}.")
    _check_size(rules, cups)
    from liarsolve.analysis.exact.duel import Duel, proved_guarantee
    from liarsolve.analysis.exact.search import Candidate, candidates

    duel, deadline = Duel(rules, cups), time.monotonic() + max_seconds
    best: dict[int, Candidate] = {}
    for found in candidates(rules, cups, duel, lambda: deadline - time.monotonic()):
        if found.seat in best and found.guarantee <= best[found.seat].guarantee:
            continue
        best[found.seat] = found
        if len(best) == 2 and best[0].guarantee + best[1].guarantee > -1e-9:
            low, rival = (
                proved_guarantee(duel, best[seat].program.strategy(seat, exact=True))
                for seat in (0, 1)
            )
            if low is not None and rival == -low:
                return low
            best.clear()
    low_float, rival_float = (best[seat].guarantee if seat in best else -1 for seat in (0, 1))
    raise LimitError(
        f"Found no proof for {rules.title} {show_dice(cups)} in {max_seconds:g} s, only that its "
        f"value is about {show_bounds((low_float, -rival_float))}. Allow more time, or use solve."
    )


def _check_size(rules: Rules, cups: tuple[int, ...]) -> None:
    if len(cups) > 2:
        raise LimitError("Only a round for two has one exact value. Use solve for more players.")
    deals = math.prod(math.comb(cup + rules.sides - 1, cup) for cup in cups)
    if deals > MAX_DEALS or len(ladder(rules, cups).bids) > MAX_BIDS:
        raise LimitError(
            f"{rules.title} {show_dice(cups)} is too large for an exact value: the limit is "
            f"{MAX_DEALS} pairs of hands (2v1 on six sides) and {MAX_BIDS} bids. "
            "Use solve, which gives bounds."
        )
