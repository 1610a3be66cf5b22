"""Exact odds of a faceless bid, without enumerating the cups' rolls.

A cup is plain dice, minus its staircase rolls counted plainly, plus those rolls counted as
staircases. Multiplied out over the cups, that gives terms of one form: so many plain dice, a count
already fixed for each face, and a shift of every face. In a term, no face passes a limit if the
dice that are not wild can be dealt to the faces within the room that the wilds leave.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import groupby
from math import comb, factorial, prod
from operator import add, mul
from typing import TypeAlias

from liarsolve.errors import LimitError
from liarsolve.game.hands import can_be_staircase, ens_faces
from liarsolve.game.limits import MAX_ENS_STEPS, MAX_ENS_TERMS, MAX_SOME_FACE_STEPS
from liarsolve.game.rules import Rules

Fixed: TypeAlias = tuple[int, ...]  # each face's count before any plain die is rolled
Cases: TypeAlias = Mapping[Fixed, int]  # what the known cups may show -> in how many ways
Terms: TypeAlias = dict[tuple[int, int], int]  # (plain dice, shift) -> signed number of rolls
Deals: TypeAlias = list[list[int]]  # [room][dice] -> ways to deal them, for as many as fit


def rolls_within(
    rules: Rules, cases: Cases, cups: tuple[int, ...], limits: Sequence[int]
) -> list[int]:
    """For each limit, the number of rolls in which no face's count is above it."""
    check_size(rules, cups, limits, len(cases))
    terms = _expand(rules, cases, cups)
    choose = _pascal(sum(cups))
    most_room = max(limits) - min(shift for some in terms.values() for _, shift in some)
    nothing_dealt = [[1]] * (most_room + 1)
    rolls = [0] * len(limits)
    for fixed, deals in _deal_faces(sorted(terms), terms, 0, nothing_dealt, choose):
        fits: dict[tuple[int, int], int] = {}
        for (dice, shift), weight in terms[fixed].items():
            for i, limit in enumerate(limits):
                room = limit - shift
                if room >= fixed[-1]:
                    if (room, dice) not in fits:
                        fits[room, dice] = _rolls_that_fit(rules, deals, room, choose[dice])
                    rolls[i] += weight * fits[room, dice]
    return rolls


def rolls_with_count(rules: Rules, cases: Cases, cups: tuple[int, ...], count: int) -> int:
    """The number of rolls in which one face or more has exactly this count.

    Each term is counted by inclusion and exclusion over the sets of faces that have it.
    """
    check_size(rules, cups, [count], len(cases))
    terms, faces = _expand(rules, cases, cups), len(ens_faces(rules))
    most_wilds = 0 if rules.wild is None else min(count, sum(cups))
    steps = sum(len(some) * prod(n + 1 for n in Counter(f).values()) for f, some in terms.items())
    if steps * (most_wilds + 1) * (1 + sum(cups) / 50) > MAX_SOME_FACE_STEPS:
        raise LimitError(
            f"The odds of exactly {count} of some face, over {len(cups)} cups and {sum(cups)} "
            "dice, would take too long. Ask about a named face, or fewer cups."
        )
    rolls = 0
    for fixed, some in terms.items():
        sets = cache(partial(_sets_that_reach, fixed))
        for (dice, shift), weight in some.items():
            for wilds in range(min(most_wilds, dice, count - shift) + 1):
                rest = dice - wilds
                deals = sum(
                    ways * comb(rest, used) * (faces - size) ** (rest - used)
                    for (size, used), ways in sets(count - shift - wilds).items()
                    if used <= rest
                )
                rolls += weight * comb(dice, wilds) * deals
    return rolls


def _sets_that_reach(fixed: Fixed, count: int) -> dict[tuple[int, int], int]:
    """(faces in a set, dice that bring each to `count`) -> ways, negative for an even set."""
    sets = Counter({(0, 0): -1})
    for need in (count - held for held in fixed if held <= count):
        for (size, used), ways in list(sets.items()):
            sets[size + 1, used + need] -= ways * comb(used + need, need)
    del sets[0, 0]
    return sets


def check_size(rules: Rules, cups: tuple[int, ...], limits: Sequence[int], hands: int = 1) -> None:
    """Refuse a question that would take too long, from an estimate of its steps."""
    dice, faces = sum(cups), len(ens_faces(rules))
    stairs = Counter(cup for cup in cups if can_be_staircase(rules, cup))
    patterns = prod(number + 1 for size, number in stairs.items() if size > 1)
    terms = prod(comb(number + 2, 2) for number in stairs.values())
    terms = min(terms, patterns * (dice + 1) * (stairs.total() + 1) // 10 + 1)
    room = min(max(limits), dice + stairs.total()) + 1
    tables = faces + (patterns - 1) * max(2, max(stairs, default=0) // max(len(stairs), 1))
    dealing = tables * room * min(dice, faces * room // 2) * (room // 6 + 4)
    summing = min(terms * len(limits), patterns * dice * room) * room // 2 + 4 * terms * len(limits)
    long_numbers = 1 + (dice * rules.sides.bit_length() / 700) ** 2.5
    steps = hands * (dealing + summing + 20 * terms + 50_000)
    if terms > MAX_ENS_TERMS or steps > MAX_ENS_STEPS / long_numbers:
        ask = "one bid, " if len(limits) > 1 else ""
        if hands > 1:
            ask += "fewer different hands, "
        raise LimitError(
            f"Exact odds of ens over {len(cups)} cups and {dice} dice would take too long. "
            f"Ask about {ask}a named face, or fewer cups."
        )


def _expand(rules: Rules, cases: Cases, cups: tuple[int, ...]) -> dict[Fixed, Terms]:
    """The terms, by their fixed counts in rising order."""
    faces = ens_faces(rules)
    terms: dict[Fixed, Terms] = {fixed: {(sum(cups), 0): ways} for fixed, ways in cases.items()}
    for size, number in sorted(Counter(cups).items()):
        if not can_be_staircase(rules, size):
            continue
        wild_step = rules.wild is not None and rules.wild <= size
        grown: dict[Fixed, Terms] = defaultdict(lambda: defaultdict(int))
        for minus in range(number + 1):
            added = [minus if face <= size else 0 for face in faces]
            for plus in range(number - minus + 1):
                taken, lift = (minus + plus) * size, minus * wild_step + plus * (size + 1)
                ways = comb(number, minus) * comb(number - minus, plus)
                ways *= (-1) ** minus * factorial(size) ** (minus + plus)
                for fixed, some in terms.items():
                    larger = grown[tuple(map(add, fixed, added))]
                    for (dice, shift), weight in some.items():
                        larger[dice - taken, shift + lift] += weight * ways
        terms = grown
    # Plain dice treat the faces alike, and what every face has is only one more shift.
    merged: dict[Fixed, Terms] = defaultdict(lambda: defaultdict(int))
    for fixed, some in terms.items():
        least = min(fixed)
        alike = merged[tuple(sorted(count - least for count in fixed))]
        for (dice, shift), weight in some.items():
            alike[dice, shift + least] += weight
    return merged


def _deal_faces(
    patterns: list[Fixed], terms: dict[Fixed, Terms], face: int, deals: Deals, choose: Deals
) -> Iterator[tuple[Fixed, Deals]]:
    """Each pattern with its deals. Patterns that agree on the first faces share that work."""
    if face == len(patterns[0]):
        yield patterns[0], deals
        return
    for count, group in groupby(patterns, key=lambda fixed: fixed[face]):
        alike = list(group)
        most = max(max(terms[fixed])[0] for fixed in alike)
        needed = min(fixed[-1] for fixed in alike)
        dealt = [
            _add_face(ways, room - count, face + 1, most, choose) if room >= needed else []
            for room, ways in enumerate(deals)
        ]
        yield from _deal_faces(alike, terms, face + 1, dealt, choose)


def _add_face(ways: list[int], cap: int, faces: int, most: int, choose: Deals) -> list[int]:
    """The deals of up to `most` dice with one more face, the tightest, that takes up to `cap`."""
    most = min(most, len(ways) - 1 + cap)
    free = [faces**dice for dice in range(min(cap, most) + 1)]
    return free + [
        sum(map(mul, choose[dice][dice - cap :], ways[dice - cap : dice + 1]))
        for dice in range(cap + 1, most + 1)
    ]


def _rolls_that_fit(rules: Rules, deals: Deals, room: int, choose: list[int]) -> int:
    """The rolls of `len(choose) - 1` plain dice that fit, summed over the number of wilds."""
    dice, rolls = len(choose) - 1, 0
    for wilds in range(1 if rules.wild is None else min(dice, room) + 1):
        ways = deals[room - wilds]
        if dice - wilds < len(ways):
            rolls += choose[wilds] * ways[dice - wilds]
    return rolls


def _pascal(size: int) -> list[list[int]]:
    rows = [[1]]
    for _ in range(size):
        rows.append([1, *map(add, rows[-1], rows[-1][1:]), 1])
    return rows
