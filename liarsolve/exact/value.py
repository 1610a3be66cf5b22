"""`exact_value`: find a strategy for each seat in floats, and prove that their guarantees meet."""

import math
from contextlib import suppress
from fractions import Fraction
from numbers import Real

from liarsolve.budget import Budget, Exhausted
from liarsolve.errors import InputError, LimitError, quote
from liarsolve.game import Rules, RulesLike, as_rules
from liarsolve.game.ladder import ladder
from liarsolve.game.limits import MAX_EXACT_BIDS, MAX_EXACT_DEALS
from liarsolve.game.notation import DiceLike, read_dice, show_dice
from liarsolve.game.solvable import count_hands
from liarsolve.solutions.wording import show_bounds


def exact_value(rules: RulesLike, dice: DiceLike, *, max_seconds: float = 120) -> Fraction:
    """The opener's value in a small round for two, proved by best responses in exact arithmetic.

    Raises LimitError at once if the round is too large, and after `max_seconds` without a proof.
    """
    rules, cups = as_rules(rules), read_dice(dice)
    if isinstance(max_seconds, bool) or not isinstance(max_seconds, Real) or not max_seconds > 0:
        raise InputError(f"max_seconds must be a number above 0, not {quote(max_seconds)}.")
    _check_size(rules, cups)
    from liarsolve.exact.duel import Duel, proved_guarantee
    from liarsolve.exact.search import Candidate, candidates

    seconds = float(min(max_seconds, 1e9))
    budget = Budget(seconds, math.inf)
    duel, sure = Duel(rules, cups), [-1.0, -1.0]
    best: dict[int, Candidate] = {}
    with suppress(Exhausted):
        for found in candidates(rules, cups, duel, budget):
            if found.seat in best and found.guarantee <= best[found.seat].guarantee:
                continue
            best[found.seat], sure[found.seat] = found, max(sure[found.seat], found.guarantee)
            if len(best) == 2 and best[0].guarantee + best[1].guarantee > -1e-9:
                low, rival = (
                    proved_guarantee(duel, best[seat].program.strategy(seat, exact=True))
                    for seat in (0, 1)
                )
                if low is not None and rival == -low:
                    return low
                best.clear()
    when = f" in {seconds:g} s" if budget.spent else ""
    more_time = ", or raise max_seconds" if budget.spent else ""
    raise LimitError(
        f"Found no proof for {rules.title} {show_dice(cups)}{when}, only that its value is about "
        f"{show_bounds((sure[0], -sure[1]))}. Use solve, which gives certified bounds{more_time}."
    )


def _check_size(rules: Rules, cups: tuple[int, ...]) -> None:
    if len(cups) > 2:
        raise LimitError("Only a round for two has one exact value. Use solve for more players.")
    deals = math.prod(count_hands(rules, cup) for cup in cups)
    if deals > MAX_EXACT_DEALS or len(ladder(rules, cups).bids) > MAX_EXACT_BIDS:
        raise LimitError(
            f"{rules.title} {show_dice(cups)} is too large for an exact value: the limit is "
            f"{MAX_EXACT_DEALS} pairs of hands (2v1 on six sides) and {MAX_EXACT_BIDS} bids. "
            "Use solve, which gives bounds."
        )
