"""A match against the solver or model players, and what each of the player's moves cost."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from liarsolve.advice.advice import Advice
from liarsolve.advice.adviser import advise_from
from liarsolve.advice.preparation import load_kernels, prepare
from liarsolve.errors import InputError
from liarsolve.evaluation.as_policy import PolicyLike, as_policy, look_up
from liarsolve.game.bids import Action
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import ladder
from liarsolve.game.notation import ActionLike, read_action, show_dice
from liarsolve.game.round import Round, Showdown
from liarsolve.policies.given import TablePolicy
from liarsolve.policies.policy import Policy
from liarsolve.solver.limits import Limits

PLAYER = 0  # the seat of the person at the keyboard
SOLVER = "solver"


@dataclass(frozen=True)
class ReviewedMove:
    """One of the player's moves, and the advice that they could have had."""

    round: int
    action: Action
    advice: Advice

    @property
    def cost(self) -> float:
        """The value given up, judged by what the player knew and not by how the dice fell."""
        return self.advice.cost(self.action)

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

    `rivals` sit after the player, in turn order: SOLVER, as by default, or any policy. The solver
    stands in wherever a policy has no play, as a solution or a table has none for other cups.
    """

    def __init__(
        self,
        start: Round,
        seed: int,
        limits: Limits,
        rivals: Sequence[PolicyLike] = (),
        cache: bool = True,
    ) -> None:
        self.seed, self._limits, self._cache = seed, limits, cache
        self._rivals = _seat_rivals(start, rivals)
        self._policies: dict[int, Policy] = {}
        self.stand_ins: dict[int, str] = {}
        """The seats in which the solver plays this round for another rival, each with why."""
        self.round, self.number = start, 0
        self.hands: tuple[Hand, ...] = ()
        self.moves: list[ReviewedMove] = []
        self.won: bool | None = None
        """Whether the player won the match. None until that is decided."""

    def deal(self, progress: bool = False) -> None:
        """Roll the cups, and solve the round."""
        self.number += 1
        # Streams of their own keep the rolls the same, however long the bidding was.
        self.hands = self.round.roll(random.Random(f"{self.seed} dice {self.number}"))
        self._mixing = random.Random(f"{self.seed} bids {self.number}")
        self._advice: Advice | None = None
        round_ladder = ladder(self.round.in_force, self.round.cups)
        self._policies, self.stand_ins = {}, {}
        for seat in self._rivals.keys() & self.round.seats:
            try:
                self._policies[seat] = as_policy(round_ladder, self._rivals[seat])
            except InputError:
                self.stand_ins[seat] = f"It has no play for {show_dice(round_ladder.dice)}."
        load_kernels(progress)
        self._solution, self._goal_met = prepare(
            self.round, "match", self._limits, progress, self._cache
        )

    def advice(self) -> Advice:
        """For the seat in turn, from its own hand alone."""
        if self._advice is None or self._advice.history != self.round.history:
            hand, history = self.hands[self.round.turn], self.round.history
            threads, target = self._limits.threads, self._limits.target
            advice = advise_from(self._solution, hand, history, threads=threads, target=target)
            self._advice = advice._asked_for("match", self._goal_met)
        return self._advice

    def play(self, typed: ActionLike) -> Action:
        """Make the player's move. An illegal one raises and changes nothing."""
        action = read_action(self.round.in_force, typed, self.round.last)
        played = self.round.play(action)
        self.moves.append(ReviewedMove(self.number, action, self.advice()))
        self.round = played
        return action

    def reply(self) -> Action:
        """Make a rival's move."""
        now = self.round
        plays = self._policies.get(now.turn, self._solution.strategy)
        try:
            mix = plays(self.hands[now.turn], now.history)
        except InputError as error:  # a function may have been written for other cups
            del self._policies[now.turn]
            self.stand_ins[now.turn] = str(error)
            return self.reply()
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


def _seat_rivals(start: Round, rivals: Sequence[PolicyLike]) -> dict[int, PolicyLike]:
    """By seat, all but the solver. Files are read once, and must suit the cups as they stand."""
    first, seated = ladder(start.in_force, start.dice), {}
    found: dict[int, PolicyLike] = {}
    for seat, rival in enumerate(rivals, PLAYER + 1):
        if not isinstance(rival, str) or rival != SOLVER:
            if id(rival) not in found:
                found[id(rival)] = look_up(start.rules, rival)
            policy = as_policy(first, found[id(rival)])
            seated[seat] = policy if isinstance(policy, TablePolicy) else found[id(rival)]
    return seated
