"""One position's work. It reads no file and shares no memory, so it can run on any machine."""

import dataclasses
from dataclasses import dataclass

from liarsolve.arrays import Array
from liarsolve.game import Rules
from liarsolve.machine import available_cores
from liarsolve.matches.figures import Figures
from liarsolve.matches.settings import Settings
from liarsolve.matches.stakes import stakes_of
from liarsolve.solutions.progress import Watcher
from liarsolve.solutions.run import solve_round
from liarsolve.solutions.solution import Solution
from liarsolve.solutions.solved import profile_of
from liarsolve.solver.certify.certificate import best_response, certify
from liarsolve.solver.model.game import compile_game

# A round that is solved again aims lower, so that the next small change of payoffs leaves it be.
_ROOM = 0.7


@dataclass(frozen=True, eq=False)
class Job:
    rules: Rules  # those in force
    dice: tuple[int, ...]
    settings: Settings
    chances: Array  # `prospects` when everyone follows the strategies of the later rounds
    ceilings: Array  # and for each seat that plays its best response in them
    before: str | None = None  # in a cycle, the checksum of the last sweep's strategies
    frozen: bool = False  # whether they stay, however large their error
    like: str | None = None  # the checksum of the same round, solved at another position


def work(
    job: Job,
    earlier: Solution | None,
    threads: int = 1,
    rounds: int | None = None,
    watch: Watcher | bool = False,
) -> tuple[Figures, Solution | None]:
    """Solve the round, unless the `earlier` strategies still serve, and measure it in the match.

    It shares this machine's memory among `rounds`: by default, as many as fill its cores.
    """
    rules, dice, settings = job.rules, job.dice, job.settings
    stakes = stakes_of(rules, dice, job.chances)
    limits = settings.limits(threads, rounds or max(available_cores() // threads, 1))
    solution = None
    if earlier:
        certificate = certify(compile_game(rules, dice, stakes.payoffs), profile_of(earlier).plans)
        bearable = settings.target
        if job.before:
            limits = dataclasses.replace(limits, target=_ROOM * settings.target)
            if earlier.exploitability > settings.target:  # it could do no better last time
                bearable = earlier.exploitability / _ROOM
        if job.frozen or certificate.exploitability <= bearable:
            solution = earlier
    if solution is None:
        solution = solve_round(
            rules, dice, limits, payoffs=stakes.payoffs, earlier=earlier, progress=watch
        )
        certificate = solution._certificate

    deviating, plans = compile_game(rules, dice, job.ceilings), profile_of(solution).plans
    chances = tuple(stakes.chance(value, seat) for seat, value in enumerate(certificate.values))
    figures = Figures(
        chances=chances,
        gains=tuple(
            max(best_response(deviating, plans[seat - 1], seat) - chance, 0.0)
            for seat, chance in enumerate(chances)
        ),
        round_values=certificate.values,
        round_gains=certificate.gains,
        stop_reason=(
            "target" if certificate.exploitability <= settings.target else solution.stop_reason
        ),
        seconds=solution.seconds,
        checksum=solution.checksum,
    )
    return figures, None if solution is earlier else solution
