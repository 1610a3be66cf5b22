"""A solved round: its strategies, its certificate, and the play that they give."""

import os
import random
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from numpy.typing import ArrayLike

from liarsolve import __version__
from liarsolve.arrays import Array, Float64
from liarsolve.errors import FileError
from liarsolve.game import Rules
from liarsolve.game.bids import Action
from liarsolve.game.ladder import ladder
from liarsolve.game.mapping import ActionMap
from liarsolve.game.notation import HandLike, HistoryLike, show_dice
from liarsolve.game.round import RandomSource, as_random
from liarsolve.lazy import lazy
from liarsolve.policies.losses import DEFAULT_ROUNDS, Losses, losses
from liarsolve.solutions.batch import Batcher
from liarsolve.solutions.decisions import Decisions
from liarsolve.solutions.policy import SolutionPolicy
from liarsolve.solutions.spot import Fallback, Profile
from liarsolve.solutions.storage.writing import checksum, save
from liarsolve.solver.certify.certificate import Certificate, certify
from liarsolve.solver.limits import Progress, StopReason
from liarsolve.solver.model.game import compile_game
from liarsolve.solver.model.snapshot import Snapshot, seat_plans
from liarsolve.solver.model.tree import LOCKED

AGREEMENT = 1e-9  # two float64 certificates of one strategy differ only by the order of their sums
_FRESH = random.SystemRandom()  # which needs no seeding, even after a fork


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SolvedRound:
    """Strategies for every seat, with a certificate of how far they are from an equilibrium.

    Users get a `Solution`, which adds the methods that hand over to advice and reports. Those
    layers need only this.
    """

    rules: Rules
    dice: tuple[int, ...]
    target: float
    stop_reason: StopReason
    iterations: int
    seconds: float
    """The time spent solving, over all resumes."""
    trace: tuple[Progress, ...] = ()
    """How the error fell, oldest first."""
    version: str = __version__
    """The liarsolve that made it."""
    seed: int = 0
    """Where its solve started."""
    earnings: float | None = None
    """For a result of `exploit`, what it was measured to win a round from that policy."""
    _repaired: str | None = None
    """Its checksum as stored, if it had to be repaired when it was loaded."""
    _repeatable: bool = False
    """Whether it came from one run, with this target and all the memory that it wanted."""
    _from_cache: bool = False
    """Whether it was found in the cache, or went on from one that was. No file holds this."""
    _certificate: Certificate
    _snapshots: tuple[Snapshot, ...]
    _fallback: Fallback | None = None
    """Without one, as in the first file format, the plans play at free histories too."""
    _payoffs: Array | None = field(default=None)
    """As `round_payoffs`, where the round is played for more than itself."""

    @property
    def converged(self) -> bool:
        """Whether the exploitability is within the target."""
        return self.exploitability <= self.target

    @property
    def value(self) -> float:
        """What the stored strategies earn the opener."""
        return self.values[0]

    @property
    def values(self) -> tuple[float, ...]:
        """What they earn each seat."""
        return self._certificate.values

    @property
    def gains(self) -> tuple[float, ...]:
        """What each seat could gain by any deviation, in the whole game."""
        return self._certificate.gains

    @property
    def exploitability(self) -> float:
        """The mean of the gains."""
        return self._certificate.exploitability

    @property
    def bounds(self) -> tuple[float, float] | None:
        """With two players, (low, high) around the opener's true value: the figure to quote."""
        return self._certificate.bounds

    @property
    def goal(self) -> Literal["round", "match"]:
        """Whether the strategies play for the "round", or for the "match" around it."""
        return "round" if self._payoffs is None else "match"

    @property
    def locked(self) -> bool:
        """Whether some play was fixed beforehand. Gains then count no deviation from it."""
        return any((snapshot.plan.tree.lock == LOCKED).any() for snapshot in self._snapshots)

    @lazy
    def checksum(self) -> str:
        """The SHA-256 of the rules, payoffs and strategies."""
        return checksum(self)

    def strategy(self, hand: HandLike, history: HistoryLike = ()) -> ActionMap[float]:
        """The certified probability of every legal action, for any hand after any legal history."""
        return ActionMap(self.rules, self._decisions.strategy(hand, history))

    @property
    def actions(self) -> tuple[Action, ...]:
        """Every action of the round in rank order. Its place here is its number."""
        return ladder(self.rules, self.dice).actions

    def sample(
        self,
        hand: HandLike,
        history: HistoryLike = (),
        rng: RandomSource | int | None = None,
    ) -> Action:
        """One action, drawn from `strategy`. `rng` is NumPy's or Python's generator, or a seed."""
        luck = (_FRESH if rng is None else as_random(rng)).random()
        return self._decisions.sample(hand, history, luck)

    def probabilities(self, hands: ArrayLike, histories: ArrayLike) -> Float64:
        """`strategy` for many decisions: a row for each, and a column for each of `actions`.

        `hands` holds faces and `histories` action numbers, a row for each decision, padded with -1.
        """
        return self._batcher(hands, histories)

    def against_panel(self, *, rounds: int = DEFAULT_ROUNDS, seed: int = 0) -> Losses:
        """How often the strategy loses among each kind of model player, moving round the table.

        It samples `rounds` against each. The same seed gives the same figures.
        """
        return losses(self._profile.ladder, SolutionPolicy(self._profile), rounds, seed)

    def verify(self) -> Certificate:
        """Work the certificate out again from the strategies, and raise FileError if it differs."""
        fresh = certify(self._profile.game, self._profile.plans)
        pairs = zip(fresh.values + fresh.gains, self.values + self.gains, strict=True)
        if not all(abs(found - claimed) <= AGREEMENT for found, claimed in pairs):
            raise FileError(
                f"The certificate does not hold: it claims values {self.values} and gains "
                f"{self.gains}, but the strategies have {fresh.values} and {fresh.gains}. "
                "Solve the round again."
            )
        return fresh

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file that `load` reads. If that fails, an older file stays whole."""
        save(self, path)

    def to_dict(self) -> dict[str, Any]:
        """Everything but the strategies, ready for JSON."""
        return {
            "rules": self.rules.to_dict(),
            "dice": list(self.dice),
            "goal": self.goal,
            "locked": self.locked,
            "value": self.value,
            "values": list(self.values),
            "gains": list(self.gains),
            "exploitability": self.exploitability,
            "bounds": self.bounds and list(self.bounds),
            "target": self.target,
            "converged": self.converged,
            "stop_reason": self.stop_reason,
            "iterations": self.iterations,
            "seconds": self.seconds,
            "version": self.version,
            "seed": self.seed,
            "earnings": self.earnings,
        }

    def __repr__(self) -> str:
        return (
            f"<Solution {self.rules.title} {show_dice(self.dice)}: value {self.value:.4f}, "
            f"exploitability {self.exploitability:.2g}>"
        )

    def __getstate__(self) -> dict[str, Any]:
        """Without what is worked out on first use."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @lazy
    def _decisions(self) -> Decisions:
        return Decisions(self._profile.ladder, self._batcher)

    @lazy
    def _batcher(self) -> Batcher:
        return Batcher(self._profile)

    @lazy
    def _profile(self) -> Profile:
        game = compile_game(self.rules, self.dice, self._payoffs)
        plans = seat_plans(self._snapshots, len(self.dice))
        return Profile(ladder(self.rules, self.dice), game, plans, self._fallback)


def profile_of(solution: SolvedRound) -> Profile:
    """How later layers read a solution's strategies."""
    return solution._profile
