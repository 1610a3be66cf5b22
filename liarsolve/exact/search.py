"""Looking for equilibrium strategies with small linear programs. Nothing here need be trusted."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from liarsolve.budget import Budget
from liarsolve.exact.duel import BestResponse, Duel, History, Vector
from liarsolve.exact.program import Moves, Program
from liarsolve.game import Rules
from liarsolve.game.bids import Bid

if TYPE_CHECKING:
    from liarsolve.solutions.spot import Profile, Spot

_QUICK = 1500  # variables in a program that is solved in a blink
# Each is a solve's target and iterations, and the rarest play to keep from it.
_SEEDS = (1e-3, 1000, 1e-2), (1e-4, 3000, 1e-3), (1e-5, 10_000, 1e-4)


class Candidate(NamedTuple):
    seat: int
    guarantee: float
    program: Program


def candidates(
    rules: Rules, dice: tuple[int, ...], duel: Duel, budget: Budget
) -> Iterator[Candidate]:
    """Strategies for both seats that come to an equilibrium, until the budget raises."""
    grown = _grown(duel, budget)
    for candidate in grown:
        yield candidate
        if candidate.program.size > _QUICK:
            break
    yield from _seeded(rules, dice, duel, budget)
    yield from grown


def _grown(duel: Duel, budget: Budget) -> Iterator[Candidate]:
    """The double oracle: solve a part of the round, and add what the best responses do."""
    moves: Moves = {(duel.legal(())[0],): set(range(duel.hands[0]))}
    size = 0
    while size < (size := sum(map(len, moves.values()))):
        program = Program(duel, budget, 0, moves)
        if not program.solve():
            return
        for seat, fair in enumerate((-program.value, program.value)):
            response = BestResponse(duel, program.strategy(seat))
            yield Candidate(seat, -response.earned / duel.rolls, program)
            if response.earned > fair + 1e-8:
                for history, hand in response.moves():
                    if history[-1] != duel.call:
                        moves.setdefault(history, set()).add(hand)


def _seeded(rules: Rules, dice: tuple[int, ...], duel: Duel, budget: Budget) -> Iterator[Candidate]:
    """The best use of the moves that the solver makes. Its answers keep these programs small."""
    from liarsolve.solutions.solve import solve
    from liarsolve.solutions.solved import profile_of

    solution, sure = None, [-1.0, -1.0]
    for target, iterations, rarest in _SEEDS:
        budget.check()
        solution = solve(
            rules,
            dice,
            target=target,
            max_iterations=iterations,
            max_seconds=budget.seconds_left + 0.01,
            resume=solution,
            threads=1,  # a round this small gains nothing from more
        )
        # The seat that lags comes first, since the other may be right already.
        for seat in np.argsort(np.subtract(sure, solution.values)).tolist():
            solved = False
            with budget.share(1 / 3):
                program = Program(
                    duel, budget, seat, *_moves_of(profile_of(solution), seat, rarest)
                )
                solved = program.solve()
            if solved:
                sure[seat] = program.value / duel.rolls
                yield Candidate(seat, sure[seat], program)


def _moves_of(profile: "Profile", seat: int, rarest: float) -> tuple[Moves, dict[History, History]]:
    """What a seat's solved strategy does at all often, and how it answers bids."""
    moves: Moves = {}
    answers: dict[History, History] = {}
    index = profile.ladder.index

    def act(spot: "Spot", history: History, reach: Vector) -> None:
        for action, chances in spot.policy.items():
            if hands := set(np.flatnonzero(reach * chances > rarest).tolist()):
                moves[then := (*history, index[action])] = hands
                if isinstance(action, Bid):
                    wait(spot.after(action), then, reach * chances)

    def wait(spot: "Spot", history: History, reach: Vector) -> None:
        for bid in spot.legal:
            if isinstance(bid, Bid) and (like := spot.answered_as(bid)):
                answers[*history, index[bid]] = (*history, index[like])
                if like == bid:
                    act(spot.after(bid), (*history, index[bid]), reach)

    (wait if seat else act)(profile.spot(), (), np.ones(1))
    return moves, answers
