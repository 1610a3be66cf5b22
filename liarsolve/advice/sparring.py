"""A match against the solver or model players, and what each of the player's moves cost."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from liarsolve.advice.advice import Advice
from liarsolve.advice.adviser import advise_from
from liarsolve.advice.preparation import load_kernels, prepare
from liarsolve.game.bids import Action
from liarsolve.game.hands import Hand
from liarsolve.game.notation import ActionLike, read_action
from liarsolve.game.round import Round, Showdown
from liarsolve.lazy import lazy
from liarsolve.policies.baselines import baseline
from liarsolve.solver.train.search import Limits

PLAYER = 0  # the seat of the person at the keyboard
SOLVER = "solver"


@dataclass(frozen=True)
class Move:
    """One of the player's moves, and the advice that they could have had."""

    round: int
    action: Action
    advice: Advice

    @lazy
    def cost(self) -> float:
        """The value given up, judged by what the player knew and not by how the dice fell."""
        return max(self.advice.best.value - self.advice[self.action].value, 0.0)

    def to_dict(self) -> dict[str, Any]:
        """The move, ready for JSON."""
        advice = self.advice
        return {
            "round": self.round,
            "dice": list(advice.dice),
            "hand": list(advice.hand),
            "history": [str(bid) for bid in advice.history],
            "goal": advice.goal,
            "on_path": advice.on_path,
            "played": advice[self.action].to_dict(),
            "best": advice.best.to_dict(),
            "cost": self.cost,
        }


class Sparring:
    """The table. Each round is `deal`, then `play` or `reply` until a call, then `lift`.

    `rivals` names who sits after the player, in turn order: SOLVER, as by default, or a baseline.
    """

    def __init__(
        self,
        start: Round,
        seed: int,
        limits: Limits,
        rivals: Sequence[str] = (),
        cache: bool = True,
    ) -> None:
        self.seed, self._limits, self._cache = seed, limits, cache
        self.rivals = tuple(rivals) or (SOLVER,) * (len(start.dice) - 1)
        self.round, self.number = start, 0
        self.hands: tuple[Hand, ...] = ()
        self.moves: list[Move] = []
        self.won: bool | None = None
        """Whether the player won the match. None until that is decided."""

    def deal(self, progress: bool = False) -> None:
        """Roll the cups, and solve the round."""
        self.number += 1
        # Streams of their own keep the rolls the same, however long the bidding was.
        self.hands = self.round.roll(random.Random(f"{self.seed} dice {self.number}"))
        self._mixing = random.Random(f"{self.seed} bids {self.number}")
        self._advice: Advice | None = None
        load_kernels(progress)
        self._solution, self._goal_met = prepare(
            self.round, "match", self._limits, progress, self._cache
        )

    def advice(self) -> Advice:
        """For the seat in turn, from its own hand alone."""
        if self._advice is None or self._advice.history != self.round.history:
            hand, history = self.hands[self.round.turn], self.round.history
            advice = advise_from(self._solution, hand, history, threads=self._limits.threads)
            self._advice = advice._asked_for("match", self._goal_met)
        return self._advice

    def play(self, typed: ActionLike) -> Action:
        """Make the player's move. An illegal one raises and changes nothing."""
        action = read_action(self.round.in_force, typed, self.round.last)
        played = self.round.play(action)
        self.moves.append(Move(self.number, action, self.advice()))
        self.round = played
        return action

    def reply(self) -> Action:
        """Make a rival's move."""
        now, rival = self.round, self.rivals[self.round.turn - 1]
        plays = (
            self._solution.strategy if rival == SOLVER else baseline(rival, now.in_force, now.cups)
        )
        mix = plays(self.hands[now.turn], now.history)
        [action] = self._mixing.choices(list(mix), list(mix.values()))
        self.round = self.round.play(action)
        return action

    def lift(self) -> Showdown:
        """Settle the call. The match ends for the player once their cup is empty."""
        showdown = self.round.showdown(self.hands)
        if showdown.next is None:
            self.won = PLAYER in showdown.winners
        elif not showdown.dice[PLAYER]:
            self.won = self.round.rules.drops == "winners"
        else:
            self.round = showdown.next
        return showdown
