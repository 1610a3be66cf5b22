"""Odds for many bids at once, in float64."""

from collections import defaultdict
from collections.abc import Sized
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from liarsolve.errors import InputError
from liarsolve.game import Rules, RulesLike, as_rules
from liarsolve.game.bids import ENS, SUM, Bid
from liarsolve.game.hands import Hand, can_be_special, can_be_staircase
from liarsolve.game.limits import MAX_DICE
from liarsolve.game.notation import read_hand
from liarsolve.jit import kernel
from liarsolve.probability import ens
from liarsolve.probability.counts import expected_by_share
from liarsolve.probability.exact import read_bid, view_of
from liarsolve.probability.rolls import rolls_by_share
from liarsolve.probability.view import OthersLike, read_others

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


class Scoring(NamedTuple):
    """What the kernel needs of the rules."""

    sides: int
    width: int  # of a row of the table
    lowest: int  # count that may be asked about
    wild: int  # or 0
    staircase: int  # a bit for each of its faces, or -1
    special: bool


def odds_batch(
    rules: RulesLike,
    counts: ArrayLike,
    faces: ArrayLike,
    hands: ArrayLike | None = None,
    *,
    others: OthersLike,
    exactly: bool = False,
    zhai: ArrayLike = False,
) -> Floats:
    """`odds` for n bids: integer arrays (n,), (n,) and (n, k) in, float64 (n,) out.

    A face may be ENS or SUM. One count, face, hand or `zhai` flag stands for all the rows.
    """
    rules, exactly = as_rules(rules), bool(exactly)
    counts, faces, hands, zhai = _rows(counts, faces, hands, zhai)
    dice, lowest_face = hands.shape[1], int(faces.min(initial=1))
    on_sum = lowest_face == SUM and bool((faces == SUM).all())
    cups = read_others(rules, others, dice, on_sum=on_sum)
    table = _table(rules, cups, exactly, with_sum=lowest_face == SUM)
    scoring = Scoring(
        sides=rules.sides,
        width=table.shape[2],
        lowest=int(not exactly),
        wild=rules.wild or 0,
        staircase=2 ** (dice + 1) - 2 if can_be_staircase(rules, dice) else -1,
        special=can_be_special(rules, dice),
    )
    # A tuple's length is part of its type, so the loop over a usual hand is compiled unrolled.
    cup = (0,) * dice if dice <= 6 else np.empty(dice)
    chances = np.empty(len(counts))
    bad = _look_up(counts, faces, zhai, hands.ravel(), cup, table.ravel(), scoring, chances)
    if bad >= 0:
        try:
            read_bid(rules, Bid(int(counts[bad]), int(faces[bad]), bool(zhai[bad])), exactly)
            read_hand(rules, hands[bad], dice)
        except InputError as error:
            raise type(error)(f"Row {bad}: {error}") from None
        raise InputError(f"Row {bad} changed while it was being read. Pass a copy.")
    if lowest_face <= ENS and len(rows := np.flatnonzero(faces == ENS)):
        chances[rows] = _ens_chances(rules, counts[rows], hands[rows], cups, exactly)
    return chances


def _rows(
    counts: ArrayLike, faces: ArrayLike, hands: ArrayLike | None, zhai: ArrayLike
) -> tuple[Ints, Ints, Ints, NDArray[np.bool_]]:
    """Contiguous arrays of one length."""
    counts, faces = _integers("counts", counts, 1), _integers("faces", faces, 1)
    hands = _integers("hands", [] if hands is None else hands, 2)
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

    return stretch(counts), stretch(faces), stretch(hands), stretch(flags)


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


@lru_cache(maxsize=64)
def _table(rules: Rules, cups: tuple[int, ...], exactly: bool, with_sum: bool) -> Floats:
    """`table[zhai, face + 1, need + 1]`: the chance that the unseen cups supply `need`.

    The last column is out of reach. A claim that the rules do not have is marked -1.
    """
    shares = {}
    for face in rules.faces:
        for zhai in range(1 + rules.zhai):
            by_size = {
                cup: [n / rules.sides**cup for n in rolls_by_share(rules, cup, face, bool(zhai))]
                for cup in set(cups)
            }
            shares[zhai, face + 1] = [by_size[cup] for cup in cups]
    if with_sum and rules.sum_round:
        shares[0, SUM + 1] = [[0] + [1 / rules.sides] * rules.sides] * sum(cups)
    beyond = 1 + max(sum(len(cup) - 1 for cup in claim) for claim in shares.values())
    pay = np.zeros(2 * beyond + 1)
    pay[beyond : beyond + 1 if exactly else None] = 1
    table = np.full((2, rules.sides + 2, beyond + 2), -1.0)
    for claim, rows in shares.items():
        padded = np.zeros((len(rows), max(map(len, rows), default=1)))
        for row, chances in zip(padded, rows, strict=True):
            row[: len(chances)] = chances
        worth = expected_by_share(padded, pay)[beyond + 1 :: -1]
        table[claim] = worth if exactly else np.minimum(worth / worth[0], 1)  # certain is 1.0
    if rules.faceless:
        table[0, ENS + 1] = 0
    return table


@kernel
def _look_up(
    counts: Ints,
    faces: Ints,
    zhai: NDArray[np.bool_],
    hands: Ints,
    cup: Sized,
    table: Floats,
    scoring: Scoring,
    chances: Floats,
) -> int:
    """Fill `chances`, and return the first row that is not a valid question, or -1.

    `hands` and `table` are flat, and `cup` is anything as long as a hand. The first loop has no
    branch or look-up, so that it handles several rows at a time; it leaves each row's place in the
    table, and the second loop fetches it.
    """
    dice, (sides, width, lowest, wild, staircase, special) = len(cup), scoring
    for row in range(len(counts)):
        count, face, no_wilds = counts[row], faces[row], zhai[row]
        also = face if no_wilds else wild
        own, total, seen, repeated, highest = 0, 0, 0, 0, np.uint64(0)
        for i in range(dice):
            die = hands[np.uint64(row * dice + i)]
            highest = max(highest, np.uint64(die - 1))  # below 1 wraps round to huge
            own += (die == face) | (die == also)
            total += die
            repeated |= seen & (1 << (die & 63))
            seen |= 1 << (die & 63)
        if special:
            bonus = 1 if seen & (seen - 1) else 2
            own = (own + bonus * (own == dice)) * (repeated != 0)
        own = total if face == SUM else dice + 1 if seen == staircase else own
        valid = (highest < np.uint64(sides)) & (count >= lowest) & (face >= SUM) & (face <= sides)
        claim = no_wilds * (sides + 2) + face + 1
        chances[row] = claim * width + max(min(count - own, width - 2), -1) + 1 if valid else -1
    for row in range(len(counts)):
        place = int(chances[row])
        if place < 0 or table[place] < 0:
            return row
        chances[row] = table[place]
    return -1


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
    views = {hand: view_of(rules, hand or None, cups, False) for hand in by_hand}
    for hand, wanted in by_hand.items():
        views[hand].work_out(wanted, ENS)
    chances = [float(views[hand].chance(Bid(count, ENS), exactly)) for hand, count in asked]
    return np.array(chances)[inverse]
