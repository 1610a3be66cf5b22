"""`environment`: a round for PettingZoo, which is an optional dependency."""

from typing import TYPE_CHECKING

from liarsolve.errors import InputError, LiarsolveError, quote
from liarsolve.game import RulesLike, as_rules
from liarsolve.game.notation import DiceLike, read_dice
from liarsolve.game.round import Round

if TYPE_CHECKING:
    from liarsolve.interop.aec import RoundEnv


def environment(rules: RulesLike, dice: DiceLike, *, render_mode: str | None = None) -> "RoundEnv":
    """One round as a PettingZoo AEC environment, with action masks.

    The agents are "seat_0", who opens, and so on. Actions are numbered as in `Solution.actions`.
    The loser's reward is -1, and the others share +1. With `render_mode` "ansi", `render` gives the
    round as text, and with "human" it prints that.
    """
    start = Round(as_rules(rules), read_dice(dice))
    if render_mode not in (None, "ansi", "human"):
        raise InputError(f"render_mode must be 'ansi', 'human' or None, not {quote(render_mode)}.")
    try:
        from liarsolve.interop.aec import RoundEnv
    except ImportError:
        raise LiarsolveError(
            "This needs PettingZoo: pip install 'liarsolve[pettingzoo]'."
        ) from None
    return RoundEnv(start, render_mode)
