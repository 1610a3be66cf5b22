"""The one walk over a solved round, and all that happens in it, added up over every deal."""

import heapq
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple
from weakref import WeakKeyDictionary

from liarsolve.arrays import Array
from liarsolve.game.bids import CALL, Action, Bid, Call
from liarsolve.progress_bar import progress_bar
from liarsolve.solutions.solved import SolvedRound, profile_of
from liarsolve.solutions.spot import Spot
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.game import compile_game


class SeatAction(NamedTuple):
    """What a seat says to the bid that it faces, whatever was bid before that."""

    seat: int
    facing: Bid | None
    action: Action


@dataclass(frozen=True)
class Tally:
    """Arrays run over the hands of the seat that acts."""

    made: dict[SeatAction, Array]
    """The share of rounds in which the hand takes the action."""
    lost: dict[SeatAction, Array]
    """For a call: the share of rounds in which the hand makes it, and loses."""
    false_bids: float
    """How many bids in a round are false."""


def walk(start: Spot, min_chance: float = 0.0, *, likeliest_first: bool = False) -> Iterator[Spot]:
    """The start, and each later spot that is reached more often than `min_chance`.

    Parents come first. The usual order is depth first, which keeps few spots in memory.
    """
    arrival = count()
    waiting = [(0.0, next(arrival), start)]
    while waiting:
        *_, spot = heapq.heappop(waiting)
        yield spot
        own = spot.reach[spot.seat, : len(spot.hands)]
        for action, chances in spot.policy.items():
            if isinstance(action, Bid) and own @ chances:
                then = spot.after(action)
                if then.chance > min_chance:
                    priority = -then.chance if likeliest_first else -len(then.history)
                    heapq.heappush(waiting, (priority, next(arrival), then))


_TALLIES: WeakKeyDictionary[SolvedRound, Tally] = WeakKeyDictionary()


def tally(solution: SolvedRound, progress: bool = False) -> Tally:
    """The tally of the whole round, which is worked out once."""
    if solution not in _TALLIES:
        spots = walk(profile_of(solution).spot())
        _TALLIES[solution] = add_up(_with_progress(spots) if progress else spots)
    return _TALLIES[solution]


def add_up(spots: Iterable[Spot]) -> Tally:
    """What is said at these spots, each counted as often as it is reached."""
    made: dict[SeatAction, Array] = {}
    lost: dict[SeatAction, Array] = {}
    false_bids, judge = 0.0, None
    for spot in spots:
        if judge is None:
            # A single round's payoffs tell who loses it, whatever the solution plays for.
            ladder = spot.profile.ladder
            judge = Evaluator(compile_game(ladder.rules, ladder.dice))
        seat, last = spot.seat, spot.last
        own = spot.reach[seat, : len(spot.hands)]
        others = spot.chance / own.sum()
        losing = _losing(spot, judge, others)
        if last:
            false_bids += own @ (others - losing[CALL])
        for action, chances in spot.policy.items():
            if own @ chances:
                taken, taking = SeatAction(seat, last, action), own * chances
                made[taken] = made.get(taken, 0.0) + others * taking
                if isinstance(action, Call):
                    lost[taken] = lost.get(taken, 0.0) + taking * losing[action].clip(0, others)
    return Tally(made, lost, float(false_bids))


def _losing(spot: Spot, judge: Evaluator, others: float) -> dict[Call, Array]:
    """By hand: how much of the `others`' reach would make each call wrong."""
    ladder, seat, last = spot.profile.ladder, spot.seat, spot.last
    seats, losing = len(ladder.dice), {}
    for number, call in enumerate(ladder.calls):
        if last and (call is CALL or call in spot.policy):
            value = judge.called(seat, seat, ladder.index[last], number, spot.reach)
            losing[call] = (others - (seats - 1) * value[: len(spot.hands)]) / seats
    return losing


def _with_progress(spots: Iterable[Spot]) -> Iterator[Spot]:
    """Show the share of all rounds that have come to their call."""
    started, ended = time.monotonic(), 0.0
    with progress_bar("Adding up the round", first_line=3) as bar:
        for number, spot in enumerate(spots):
            own = spot.reach[spot.seat, : len(spot.hands)]
            calling = sum(own @ row for said, row in spot.policy.items() if isinstance(said, Call))
            ended += spot.chance * float(calling / own.sum())
            if number % 1000 == 0:
                bar.show(ended, f"{number:,} histories", time.monotonic() - started)
            yield spot
