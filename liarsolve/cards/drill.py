"""Spots to practise on, one at a time, as they come up between solvers."""

import random
from dataclasses import dataclass
from typing import Any

from liarsolve.advice.advice import Advice
from liarsolve.cards.card import Card
from liarsolve.game.bids import Action, Bid
from liarsolve.game.notation import ActionLike, read_action
from liarsolve.game.round import Round
from liarsolve.solutions.solution import Solution

SELDOM = 0.05  # a solution's move is known if it makes it this often


@dataclass(frozen=True)
class Answer:
    """A move at a spot, beside what was to be learnt there."""

    advice: Advice
    action: Action
    taught: tuple[Action, ...]
    """The card's move, or the solution's usual ones."""

    @property
    def known(self) -> bool:
        return self.action in self.taught

    def cost(self, action: Action) -> float:
        """What an action gives up beside the advice, as a review counts it."""
        return self.advice.cost(action)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "hand": list(self.advice.hand),
            "history": [str(bid) for bid in self.advice.history],
            "played": str(self.action),
            "taught": [str(action) for action in self.taught],
            "best": str(self.advice.best.action),
            "known": self.known,
            "cost": self.cost(self.action),
        }


class Drill:
    """Teaches a card, or with none the solution. Each spot is `deal`, and then `answer`."""

    def __init__(self, solution: Solution, card: Card | None, seed: int) -> None:
        self.solution, self.card, self._rng = solution, card, random.Random(seed)
        self.answers: list[Answer] = []

    def deal(self) -> Advice:
        """Play a round out, and go back to one of its turns."""
        now, turns = Round(self.solution.rules, self.solution.dice), []
        hands = now.roll(self._rng)
        while not now.call:
            turns.append((hands[now.turn], now.history))
            mix = self.solution.strategy(*turns[-1])
            now = now.play(*self._rng.choices(list(mix), list(mix.values())))
        return self.solution.advise(*self._rng.choice(turns))

    def taught(self, spot: Advice) -> tuple[Action, ...]:
        """The moves to learn at a spot."""
        if self.card:
            return tuple(self.card(spot.hand, spot.history))
        return tuple(c.action for c in spot if c.frequency >= min(SELDOM, spot[0].frequency))

    def answer(self, spot: Advice, typed: ActionLike) -> Answer:
        """Judge a move. An illegal one raises and is not counted."""
        now = Round(spot.rules, spot.dice, history=spot.history)
        action = read_action(spot.rules, typed, now.last)
        played = now.play(action)
        said = played.history[-1] if isinstance(action, Bid) else action
        self.answers.append(Answer(spot, said, self.taught(spot)))
        return self.answers[-1]
