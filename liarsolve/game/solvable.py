"""Whether the solver takes a round. The answer comes at once, without loading the solver."""

from math import comb

from liarsolve.errors import LimitError
from liarsolve.game.hands import ens_faces, top_share
from liarsolve.game.ladder import is_sum_round, ladder
from liarsolve.game.limits import MAX_BIDS, MAX_CUP, MAX_HANDS, MAX_SEATS, MAX_TABLE
from liarsolve.game.rules import Rules


def check_size(rules: Rules, dice: tuple[int, ...]) -> None:
    """Refuse a round that is too large to solve, before anything is allocated."""
    if len(dice) > MAX_SEATS:
        raise LimitError(
            f"The solver takes up to {MAX_SEATS} seats, not {len(dice)}. "
            "Use fewer players, or ask for the odds."
        )
    if count_hands(rules, max(dice)) > MAX_HANDS or max(dice) > MAX_CUP:
        raise LimitError(
            f"A cup of {max(dice)} dice with {rules.sides} sides is too large to solve: the limit "
            f"is {MAX_HANDS} hands (six ordinary dice) and {MAX_CUP} dice. Use fewer dice or sides."
        )
    if sum(dice) * len(rules.faces) > MAX_BIDS or len(ladder(rules, dice).bids) > MAX_BIDS:
        raise LimitError(f"This round has over {MAX_BIDS} bids, too many to solve. Use fewer dice.")
    if rules.faceless and not is_sum_round(rules, dice) and not _ens_table_fits(rules, dice):
        raise LimitError("Ens bids over so many dice cannot be solved. Use fewer dice or sides.")


def count_hands(rules: Rules, dice: int) -> int:
    """How many different hands this many dice have."""
    return comb(dice + rules.sides - 1, dice)


def ens_base(rules: Rules, dice: tuple[int, ...]) -> int:
    """A count that no face reaches."""
    return sum(top_share(rules, cup) for cup in dice) + 1


def _ens_table_fits(rules: Rules, dice: tuple[int, ...]) -> bool:
    """The solver keeps a count in a byte, and all the faces' counts in one int64."""
    base = ens_base(rules, dice)
    entries = count_hands(rules, sum(dice) - min(dice)) * count_hands(rules, max(dice))
    return base <= 255 and base ** len(ens_faces(rules)) < 2**63 and entries <= MAX_TABLE
