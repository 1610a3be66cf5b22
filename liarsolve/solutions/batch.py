"""A solution's strategy for many decisions at once."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from liarsolve.arrays import Bool, Float64, Int16, Int64
from liarsolve.errors import InputError
from liarsolve.game.hands import all_hands
from liarsolve.game.notation import read_hand, read_history
from liarsolve.jit import kernel, step
from liarsolve.jit.struct_pointer import by_reference
from liarsolve.solutions.spot import Profile
from liarsolve.solver.model.plan import Plan, next_node, own_reach
from liarsolve.solver.model.tree import LOCKED, NONE, ROOT
from liarsolve.solver.model.workspace import PROBABILITY_ONE


class _Tables(NamedTuple):
    legal: Bool  # as a Game's
    rolled: Int64  # [dice so far, face]: the same with one more die, or NONE
    first_hand: Int64  # [seat]: the row of `rolled` of its first hand
    hands: Int64  # [seat]: how many it has
    used: Bool  # [node]: whether any hand comes to it, in a shared plan
    fallback: Int16  # [seat, last bid, hand]; empty if there is none
    tree_first: bool


class Batcher:
    """Gives what `Spot.policy` does, by a kernel."""

    def __init__(self, profile: Profile) -> None:
        self._profile, steps, fallback = profile, profile.ladder, profile.fallback
        sides, dice = steps.rules.sides, steps.dice
        counts = np.array([len(all_hands(sides, cup)) for cup in range(max(dice) + 1)])
        shared = len(dice) > 2
        self._tables = _Tables(
            legal=profile.game.legal,
            rolled=_rolled(sides, max(dice)),
            first_hand=(counts.cumsum() - counts)[list(dice)],
            hands=counts[list(dice)],
            used=_used(profile) if shared else np.ones(0, bool),
            fallback=fallback.moves if fallback else np.zeros((0, 0, 0), np.int16),
            tree_first=bool(fallback and fallback.tree_first),
        )

    def __call__(self, hands: ArrayLike, histories: ArrayLike) -> Float64:
        faces, said = _rows("hands", hands), _rows("histories", histories)
        if len(faces) != len(said):
            raise InputError(f"There are {len(faces)} hands and {len(said)} histories. Pair them.")
        plans, chances = self._profile.plans, np.zeros((len(faces), self._tables.legal.shape[2]))
        if (bad := _fill(self._tables, plans[0], plans[1], faces, said, chances)) != NONE:
            try:
                self._explain(faces[bad].tolist(), said[bad].tolist())
            except InputError as error:
                raise type(error)(f"Row {bad} is wrong. {error}") from None
        return chances

    def _explain(self, faces: list[int], said: list[int]) -> None:
        steps = self._profile.ladder
        while said and said[-1] == NONE:
            said.pop()
        if not all(0 <= number < len(steps.bids) for number in said):
            raise InputError(f"A history holds bids from 0 to {len(steps.bids) - 1}, then only -1.")
        read_history(steps.rules, steps.dice, [steps.bids[number] for number in said])
        held = [face for face in faces if face != NONE]
        read_hand(steps.rules, held, steps.dice[len(said) % len(steps.dice)])
        raise InputError(f"A hand holds faces from 1 to {steps.rules.sides}, and -1 for no die.")


def _rows(name: str, given: ArrayLike) -> Int64:
    try:
        rows = np.asarray(given)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length. Pad them with -1.") from None
    if rows.ndim != 2 or (rows.size and rows.dtype.kind not in "iu") or np.ma.is_masked(given):
        raise InputError(f"{name} must be whole numbers, with a row for each decision.")
    return np.require(rows, np.int64, ["C", "W"])


@lru_cache(maxsize=8)
def _rolled(sides: int, most: int) -> Int64:
    """Reading a hand die by die through this table finds its number, in any order."""
    hands = [hand for cup in range(most + 1) for hand in all_hands(sides, cup)]
    number = {tuple(hand): row for row, hand in enumerate(hands)}
    faces = range(sides + 1)
    return np.array([[number.get(tuple(sorted((*h, f))), NONE) for f in faces] for h in hands])


def _used(profile: Profile) -> Bool:
    seats = len(profile.plans)
    reach, row = own_reach(profile.plans[0], seats)
    actor = (row == np.arange(len(row))[:, None]).argmax(axis=1)
    used: Bool = (reach * profile.game.priors[actor]).any(axis=1)
    return used


@kernel
def _fill(
    tables: _Tables,
    opener: Plan,
    others: Plan,
    faces: Int64,  # [decision, die]
    histories: Int64,  # [decision, turn]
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
        _decide(at, second if seat else first, seat, hand, histories[i, :turns], chances[i])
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
def _decide(at: _Tables, plan: Plan, seat: int, hand: int, history: Int64, out: Float64) -> None:
    seats, call = len(at.hands), at.legal.shape[1] - 1
    node, last, strayed = ROOT, NONE, 0  # a bit for each seat that has left the plan
    for turn in range(len(history)):
        last, actor = history[turn], turn % seats
        node = next_node(plan, node, last)
        planned = node != NONE and plan.tree.action[node] == last
        if actor == seat:
            planned = planned and plan.weights[node, hand] > 0
        elif seats > 2:
            planned = planned and at.used[node]
        if not planned:
            strayed |= 1 << actor
    child = NONE if node == NONE else plan.tree.first[node]
    free = strayed >> seat & 1 != 0 or strayed & (strayed - 1) != 0
    binding = child != NONE and (at.tree_first or plan.tree.lock[node] == LOCKED)
    if free and len(at.fallback) and not binding:
        out[at.fallback[seat, last, hand]] = 1
        return
    if child == NONE:
        out[call] = 1
    while child != NONE:
        out[plan.tree.action[child]] = plan.weights[child, hand] / PROBABILITY_ONE
        child = plan.tree.sibling[child]
