"""Odds for many bids at once, in float64."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from liarsolve.errors import InputError
from liarsolve.game import Rules, RulesLike, as_rules
from liarsolve.game.bids import ENS, SUM, Bid
from liarsolve.game.flags import read_flag
from liarsolve.game.hands import Hand
from liarsolve.game.limits import MAX_DICE
from liarsolve.game.notation import check_dice, read_hand
from liarsolve.probability import ens
from liarsolve.probability.hand_odds import shared_odds
from liarsolve.probability.look_up import Floats, Ints, Questions, look_up
from liarsolve.probability.question import OthersLike, read_bid, read_others


def odds_batch(
    rules: RulesLike,
    counts: ArrayLike,
    faces: ArrayLike,
    hands: ArrayLike | None = None,
    *,
    others: OthersLike | None = None,
    total: int | None = None,
    exactly: bool = False,
    zhai: ArrayLike = False,
) -> Floats:
    """`odds` for n bids: integer arrays (n,), (n,) and (n, k) in, float64 (n,) out.

    A face may be ENS or SUM. One count, face, hand or `zhai` flag stands for all the rows. Masked
    arrays give a masked array, with a row masked wherever one of them has it masked.
    """
    rules, exactly = as_rules(rules), read_flag("exactly", exactly)
    zhai = read_flag("zhai", zhai) if isinstance(zhai, str) else zhai
    given: tuple[ArrayLike, ...] = counts, faces, () if hands is None else hands, zhai
    asked = _questions(*given)
    masked = _masked_rows(given, len(asked.counts))
    if masked is None:
        return _chances(rules, asked, others, total, exactly, range(len(asked.counts)))
    rows, chances = np.flatnonzero(~masked), np.full(len(masked), np.nan)
    kept = Questions._make(array[rows] for array in asked)
    chances[rows] = _chances(rules, kept, others, total, exactly, rows)
    return np.ma.MaskedArray(chances, masked, fill_value=np.nan)


def _chances(
    rules: Rules,
    asked: Questions,
    others: OthersLike | None,
    total: int | None,
    exactly: bool,
    row_numbers: range | NDArray[np.intp],
) -> Floats:
    counts, faces, hands, zhai = asked
    dice, lowest_face = hands.shape[1], int(faces.min(initial=1))
    on_sum = lowest_face == SUM and bool((faces == SUM).all())
    cups = read_others(rules, others, total, dice, on_sum=on_sum)
    chances, bad = look_up(rules, asked, cups, exactly=exactly, with_sum=lowest_face <= SUM)
    if bad >= 0:
        try:
            read_bid(rules, Bid(int(counts[bad]), int(faces[bad]), bool(zhai[bad])), exactly)
            read_hand(rules, hands[bad], dice)
        except InputError as error:
            raise type(error)(f"Row {row_numbers[bad]}: {error}") from None
        raise InputError(f"Row {row_numbers[bad]} changed while it was being read. Pass a copy.")
    if lowest_face <= ENS and len(rows := np.flatnonzero(faces == ENS)):
        chances[rows] = _ens_chances(rules, counts[rows], hands[rows], cups, exactly)
    return chances


def _questions(counts: ArrayLike, faces: ArrayLike, hands: ArrayLike, zhai: ArrayLike) -> Questions:
    counts, faces = _integers("counts", counts, 1), _integers("faces", faces, 1)
    hands = _integers("hands", hands, 2)
    check_dice(hands.shape[1])  # before one hand is copied to every row
    flags = _integers("zhai", zhai, 1, kinds="biu").astype(np.bool_)
    lengths = {len(array) for array in (counts, faces, hands, flags)} - {1}
    if len(lengths) > 1:
        raise InputError(
            f"The arrays have lengths {sorted(lengths)}. Give each a row for each bid."
        )
    n = lengths.pop() if lengths else 1

    def stretch(array: NDArray[Any]) -> NDArray[Any]:
        whole = array if len(array) == n else np.broadcast_to(array, (n, *array.shape[1:])).copy()
        return np.require(whole, requirements=("C", "A", "W"))  # one signature, so one compilation

    return Questions(*map(stretch, (counts, faces, hands, flags)))


def _masked_rows(given: tuple[ArrayLike, ...], n: int) -> NDArray[np.bool_] | None:
    """Which rows of the counts, faces, hands and flags have a mask, or None if none can."""
    if not any(map(_has_mask, given)):
        return None
    counts, faces, dice, zhai = (np.ma.getmaskarray(np.ma.asarray(values)) for values in given)
    dice = np.atleast_2d(dice)
    hands = dice.any(axis=1)
    if len(rows := np.flatnonzero(hands & ~dice.all(axis=1))):
        raise InputError(
            f"Row {rows[0]}: a partly masked hand could be a smaller hand or a missing one. "
            "Ask about each size of hand apart, or mask the whole hand."
        )
    return np.asarray(np.zeros(n, np.bool_) | counts | faces | hands | zhai)


def _has_mask(values: object) -> bool:
    kinds = set(map(type, values)) if isinstance(values, list | tuple) else {type(values)}
    return any(issubclass(kind, np.ma.MaskedArray) for kind in kinds)


def _integers(name: str, values: ArrayLike, axes: int, kinds: str = "iu") -> Ints:
    shape = "(n,)" if axes == 1 else "(n, k)"
    try:
        array = np.asarray(values)
    except (ValueError, TypeError):
        raise InputError(f"{name} has uneven rows. Give integers of shape {shape}.") from None
    if array.ndim > axes or (array.size and array.dtype.kind not in kinds):
        raise InputError(
            f"{name} is {array.dtype} of shape {array.shape}. Give integers of shape {shape}."
        )
    if array.dtype == np.uint64:  # which would wrap round to SUM
        array = np.minimum(array, np.uint64(2**62))
    return array.astype(np.int64, copy=False)[(None,) * (axes - array.ndim)]


def _ens_chances(
    rules: Rules, counts: Ints, hands: Ints, cups: tuple[int, ...], exactly: bool
) -> Floats:
    """Ens depends on the whole hand, so each different hand gets its exact odds."""
    questions = np.column_stack([np.sort(hands), np.minimum(counts, 2 * MAX_DICE)])
    as_bytes = questions.astype(np.int16).view(f"V{2 * questions.shape[1]}").ravel()
    _, first, inverse = np.unique(as_bytes, return_index=True, return_inverse=True)
    asked = [(tuple(row[:-1]), row[-1]) for row in questions[first].tolist()]
    by_hand: dict[Hand, set[int]] = defaultdict(set)
    for hand, count in asked:
        by_hand[hand].update(range(count, count + 1 + exactly))
    ens.check_size(rules, cups, list(max(by_hand.values(), key=max)), hands=len(by_hand))
    known = {hand: shared_odds(rules, hand, cups) for hand in by_hand}
    for hand, wanted in by_hand.items():
        known[hand].work_out(wanted, ENS)
    chances = [float(known[hand].chance(Bid(count, ENS), exactly)) for hand, count in asked]
    return np.array(chances)[inverse]
