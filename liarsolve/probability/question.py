"""A question about odds, read from what a user gives."""

from dataclasses import dataclass
from numbers import Integral
from typing import TypeAlias

from liarsolve.errors import IllegalMoveError, InputError, quote
from liarsolve.game.bids import Bid
from liarsolve.game.flags import read_flag
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import ladder
from liarsolve.game.notation import (
    ActionLike,
    DiceLike,
    HandLike,
    HistoryLike,
    check_bid,
    check_dice,
    read_action,
    read_dice,
    read_faces,
    split_history,
)
from liarsolve.game.rules import Rules
from liarsolve.probability.hand_odds import AssumingOdds, HandOdds, shared_odds

OthersLike: TypeAlias = int | DiceLike

_SHARED_BIDS = 240  # a thousand larger ones, with every count worked out, would take gigabytes


@dataclass(frozen=True)
class Question:
    """Everything that odds depend on, but the bid."""

    rules: Rules
    hand: Hand
    """Empty for a spectator."""
    cups: tuple[int, ...]
    """The unseen ones, with the bidder's last."""
    split: bool
    """False if the cups were given only as a total."""
    dice: tuple[int, ...]
    """The round that is meant, from the cup in turn on."""
    exactly: bool
    assume: int
    after: Bid | None

    def hand_odds(self, face: int, zhai: bool = False) -> HandOdds:
        """The odds for a bid on this face. The bid to beat, if any, is what `assume` is about."""
        if not self.assume:
            small = sum(self.cups) * self.rules.sides <= _SHARED_BIDS
            return (shared_odds if small else HandOdds)(self.rules, self.hand, self.cups)
        about = self.after or Bid(0, face, zhai)
        held = Bid(self.assume, about.face, about.zhai)
        return AssumingOdds(self.rules, self.hand, self.cups, held)


def read_question(
    rules: Rules,
    hand: HandLike | None,
    others: OthersLike | None,
    total: int | None,
    *,
    on_sum: bool = False,
    exactly: bool = False,
    assume: int | None = 0,
    after: Bid | HistoryLike | None = None,
) -> Question:
    """The question in the arguments that the odds functions share."""
    seen = () if hand is None else read_faces(rules, hand)
    cups = read_others(rules, others, total, len(seen), on_sum=on_sum)
    split = sum(cups) < 2 or not (others is None or isinstance(others, Integral))
    own = (len(seen),) if seen else ()
    dice = own + ((1,) * cups[0] if on_sum and not split else cups)
    assume = 0 if assume is None else _read_count("assume", assume)
    if assume and not (cups and split):
        raise InputError(
            "assume needs the size of the bidder's cup. List each unseen cup, with the bidder's "
            "last: others=[4, 4], or --others 4,4."
        )
    last = _read_after(rules, dice, after)
    return Question(rules, seen, cups, split, dice, read_flag("exactly", exactly), assume, last)


def read_bid(rules: Rules, bid: ActionLike, exactly: bool) -> Bid:
    """A bid to give odds for. "Exactly none" is a fair question, though no bid has a count of 0."""
    action = read_action(rules, bid, lowest=0 if exactly else 1)
    if not isinstance(action, Bid):
        raise InputError(f"'{action}' has no odds of its own. Ask about the bid that it doubts.")
    return action


def read_others(
    rules: Rules, others: OthersLike | None, total: int | None, own_dice: int, *, on_sum: bool
) -> tuple[int, ...]:
    """The unseen cups. A number of dice stands as one cup, unless its split could matter."""
    if (others is None) == (total is None):
        raise InputError(
            "Give either the unseen cups, as in others=[4, 4], or all the dice in play, total=12."
        )
    if others is None:
        others = _read_count("total", total) - own_dice
        if others < 0:
            raise InputError(f"A total of {total} dice must include the {own_dice} in your hand.")
    is_number = isinstance(others, Integral)
    if isinstance(others, Integral) and int(others) < 0:
        raise InputError(f"The unseen dice must be 0 or more, not {quote(others)}.")
    listed = read_dice([others] if is_number else others, empty=True, players=0)  # type: ignore[arg-type, list-item]
    cups = tuple(cup for cup in listed if cup)
    unseen = sum(cups)
    check_dice(unseen + own_dice)
    if unseen + own_dice == 0:
        raise InputError("There are no dice on the table. List the other cups, as in [5, 5].")
    splits = (rules.trappe and unseen > 1) or (rules.special_cups and unseen >= rules.start_dice)
    if is_number and splits and not on_sum:
        rule = "trappe" if rules.trappe else "special cups"
        raise InputError(
            f"With {rule}, the odds depend on how the {unseen} unseen dice are split. "
            "List each cup: others=[4, 4], or --others 4,4."
        )
    return cups


def why_not_a_bid(rules: Rules, dice: tuple[int, ...], bid: Bid) -> str | None:
    """Why nobody can ever say this in a round with these cups, or None if somebody can."""
    round_ladder = ladder(rules, dice)
    if bid in round_ladder.index:
        return None
    return f"{bid} is not a bid of this round: {round_ladder.fault(0, None, bid)}."


def _read_count(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 0:
        raise InputError(f"{name} must be a whole number, 0 or more, not {quote(value)}.")
    return min(int(value), 2**63)  # which a message can print


def _read_after(rules: Rules, dice: tuple[int, ...], after: Bid | HistoryLike | None) -> Bid | None:
    """The last of some bids, which need not go back to the opening."""
    moves = [after] if isinstance(after, Bid) else split_history(after)
    last = None
    for turns_ago, move in enumerate(moves, -len(moves)):
        bid = read_action(rules, move, last)
        if not isinstance(bid, Bid):
            raise IllegalMoveError(f"Nothing follows '{bid}'. Give the bid to beat.")
        if last:
            check_bid(rules, dice, turns_ago % len(dice), last, bid)
        elif reason := why_not_a_bid(rules, dice, bid):
            raise IllegalMoveError(reason)
        last = bid
    return last
