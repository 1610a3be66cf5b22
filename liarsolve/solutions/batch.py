"""A solution's strategy for many decisions at once."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from liarsolve.arrays import Bool, Float64, Int16, Int64
from liarsolve.errors import InputError
from liarsolve.game.hands import Hand, all_hands
from liarsolve.game.notation import read_hand, read_history
from liarsolve.jit import for_types, kernel, step
from liarsolve.jit.struct_pointer import by_reference
from liarsolve.solutions.spot import Profile
from liarsolve.solver.model.moves import first_child, kind_of
from liarsolve.solver.model.plan import Plan, next_node, own_reach
from liarsolve.solver.model.tree import LOCKED, NONE, ROOT
from liarsolve.solver.model.workspace import PROBABILITY_ONE


class _Tables(NamedTuple):
    legal: Bool  # as a Game's
    rolled: Int64  # [dice so far, face]: the same with one more die, or NONE
    first_hand: Int64  # [seat]: the row of `rolled` of its first hand
    hands: Int64  # [seat]: how many it has
    likeliest: Int64  # [node]: a hand that makes its bid if any does, in a shared plan
    fallback: Int16  # [seat, last bid, hand]; empty if there is none
    tree_first: bool


class Batcher:
    """Gives what `Spot.policy` does, by a kernel."""

    def __init__(self, profile: Profile) -> None:
        self._profile, ladder, fallback = profile, profile.ladder, profile.fallback
        sides, dice = ladder.rules.sides, ladder.dice
        counts = np.array([len(all_hands(sides, cup)) for cup in range(max(dice) + 1)])
        shared = len(dice) > 2
        tables = _Tables(
            legal=profile.game.legal,
            rolled=_rolled(sides, max(dice)),
            first_hand=(counts.cumsum() - counts)[list(dice)],
            hands=counts[list(dice)],
            likeliest=_likeliest(profile) if shared else np.zeros(0, np.int64),
            fallback=fallback.moves if fallback else np.zeros((0, 0, 0), np.int16),
            tree_first=bool(fallback and fallback.tree_first),
        )
        opener, others = profile.plans[:2]
        rows, chances = np.zeros((2, 2), np.int64), np.zeros((2, 2))
        fill = for_types(_fill, tables, opener, others, rows, rows, rows[0], chances)
        self._fill = partial(fill, tables, opener, others)
        self._actions = len(ladder.actions)

    def __call__(self, hands: ArrayLike, histories: ArrayLike) -> Float64:
        faces, said = _rows("hands", hands), _rows("histories", histories)
        if len(faces) != len(said):
            raise InputError(f"There are {len(faces)} hands and {len(said)} histories. Pair them.")
        chances, nodes = (
            np.zeros((len(faces), self._actions)),
            np.zeros(said.shape[1] + 1, np.int64),
        )
        if (bad := self._fill(faces, said, nodes, chances)) != NONE:
            try:
                self._explain(faces[bad].tolist(), said[bad].tolist())
            except InputError as error:
                raise type(error)(f"Row {bad} is wrong. {error}") from None
        return chances

    def one(self, faces: Hand, said: Sequence[int]) -> Float64:
        """The row of one decision, which has been checked."""
        chances, nodes = np.zeros((1, self._actions)), np.empty(len(said) + 1, np.int64)
        self._fill(np.array([faces], np.int64), np.array([said], np.int64), nodes, chances)
        row: Float64 = chances[0]
        return row

    def _explain(self, faces: list[int], said: list[int]) -> None:
        ladder = self._profile.ladder
        while said and said[-1] == NONE:
            said.pop()
        if not all(0 <= number < len(ladder.bids) for number in said):
            raise InputError(
                f"A history holds bids from 0 to {len(ladder.bids) - 1}, then only -1."
            )
        read_history(ladder.rules, ladder.dice, [ladder.bids[number] for number in said])
        held = [face for face in faces if face != NONE]
        read_hand(ladder.rules, held, ladder.dice[len(said) % len(ladder.dice)])
        raise InputError(f"A hand holds faces from 1 to {ladder.rules.sides}, and -1 for no die.")


def _rows(name: str, given: ArrayLike) -> Int64:
    try:
        rows = np.asarray(given)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length. Pad them with -1.") from None
    if rows.ndim != 2 or (rows.size and rows.dtype.kind not in "iu") or np.ma.is_masked(given):
        raise InputError(f"{name} must be whole numbers, with a row for each decision.")
    return np.require(rows, np.int64, ["C", "W", "A"])


@lru_cache(maxsize=8)
def _rolled(sides: int, most: int) -> Int64:
    """Reading a hand die by die through this table finds its number, in any order."""
    hands = [hand for cup in range(most + 1) for hand in all_hands(sides, cup)]
    number = {tuple(hand): row for row, hand in enumerate(hands)}
    faces = range(sides + 1)
    return np.array([[number.get(tuple(sorted((*h, f))), NONE) for f in faces] for h in hands])


def _likeliest(profile: Profile) -> Int64:
    seats = len(profile.plans)
    reach, row = own_reach(profile.plans[0], seats)
    actor = (row == np.arange(len(row))[:, None]).argmax(axis=1)
    hands: Int64 = (reach * profile.game.priors[actor]).argmax(axis=1)
    return hands


@kernel
def _fill(
    tables: _Tables,
    opener: Plan,
    others: Plan,
    faces: Int64,  # [decision, die]
    histories: Int64,  # [decision, turn]
    nodes: Int64,  # [turn] of scratch
    chances: Float64,  # [decision, action], filled in
) -> int:
    """Returns the first decision that is not legal, or NONE."""
    at, first, second = by_reference(tables), by_reference(opener), by_reference(others)
    for i in range(len(faces)):
        turns = _turns(at, histories[i])
        seat = turns % len(at.hands)
        hand = _hand(at, seat, faces[i])
        if turns == NONE or hand == NONE:
            return i
        _decide(at, second if seat else first, seat, hand, histories[i, :turns], nodes, chances[i])
    return NONE


@step
def _turns(at: _Tables, history: Int64) -> int:
    """How many bids the padded history holds, or NONE if it is not legal."""
    last, turns, seat = NONE, 0, 0
    for turn in range(len(history)):
        bid = history[turn]
        if bid != NONE:
            if turn > turns or not 0 <= bid < at.legal.shape[1] - 1:
                return NONE
            if not at.legal[seat, last, bid]:
                return NONE
            last, turns, seat = bid, turns + 1, 0 if seat + 1 == len(at.hands) else seat + 1
    return turns


@step
def _hand(at: _Tables, seat: int, faces: Int64) -> int:
    row = 0
    for die in range(len(faces)):
        face = faces[die]
        if face != NONE:
            row = at.rolled[row, face] if 0 < face < at.rolled.shape[1] else NONE
            if row == NONE:
                return NONE
    hand = int(row - at.first_hand[seat])
    return hand if 0 <= hand < at.hands[seat] else NONE


@step
def _decide(
    at: _Tables, plan: Plan, seat: int, hand: int, history: Int64, nodes: Int64, out: Float64
) -> None:
    """Add the hand's chance of each action to `out`. `nodes` is scratch, by turn."""
    seats, turns, call = len(at.hands), len(history), at.legal.shape[1] - 1
    nodes[0] = ROOT
    for turn in range(turns):
        nodes[turn + 1] = next_node(plan, nodes[turn], history[turn])
    node, last = nodes[turns], history[turns - 1] if turns else NONE
    child = first_child(plan, node)
    binding = child != NONE and (at.tree_first or plan.tree.lock[node] == LOCKED)
    if len(at.fallback) and not binding:
        strays = 0 if _bids_so(plan, seats, seat, hand, history, nodes) else 2
        for other in range(seats if seats > 2 else 0):
            if strays < 2 and other != seat and not _any_bids_so(at, plan, other, history, nodes):
                strays += 1
        if strays >= 2:
            out[_made(plan, node, seat, last, hand, at.fallback[seat, last, hand])] = 1
            return
    if child == NONE:
        out[_made(plan, node, seat, last, hand, call)] = 1
    while child != NONE:
        action = _made(plan, node, seat, last, hand, plan.tree.action[child])
        out[action] += plan.weights[child, hand] / PROBABILITY_ONE
        child = plan.tree.sibling[child]


@step
def _made(plan: Plan, node: int, seat: int, last: int, hand: int, action: int) -> int:
    """The action, or the move that takes its place if it is dominated."""
    if last == NONE or not len(plan.dominated.barred):
        return action
    if not plan.dominated.barred[seat, last, kind_of(action, plan.answers.shape[1]), hand]:
        return action
    if node != NONE and plan.tree.lock[node] == LOCKED:
        return action
    return int(plan.dominated.instead[seat, last, hand])


@step
def _bids_so(plan: Plan, seats: int, seat: int, hand: int, history: Int64, nodes: Int64) -> bool:
    """Whether the plan ever makes all the seat's bids of this history with this hand."""
    for turn in range(seat, len(history), seats):
        node, last, bid = nodes[turn], history[turn - 1] if turn else NONE, history[turn]
        child = first_child(plan, node)
        made = child == NONE and _made(plan, node, seat, last, hand, plan.answers.shape[1]) == bid
        while child != NONE and not made:
            if plan.weights[child, hand] > 0:
                made = _made(plan, node, seat, last, hand, plan.tree.action[child]) == bid
            child = plan.tree.sibling[child]
        if not made:
            return False
    return True


@step
def _any_bids_so(at: _Tables, plan: Plan, seat: int, history: Int64, nodes: Int64) -> bool:
    """The same for any hand. Two shortcuts spare most histories the search."""
    seats, first = len(at.hands), 0
    for turn in range(seat, len(history), seats):
        node, bid = nodes[turn + 1], history[turn]
        if node != NONE and plan.tree.action[node] == bid:
            first = at.likeliest[node]
        elif not _is_offered(plan, seat, history[turn - 1] if turn else NONE, bid):
            return False
    for tried in range(at.hands[seat]):
        if _bids_so(plan, seats, seat, (first + tried) % at.hands[seat], history, nodes):
            return True
    return False


@step
def _is_offered(plan: Plan, seat: int, last: int, bid: int) -> bool:
    offered = plan.dominated.offered
    return bool(last != NONE and len(offered) > 0 and offered[seat, last, bid])
