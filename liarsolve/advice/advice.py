"""What to say with one hand, after any bids."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Integral
from typing import Any, Literal, TypeAlias, overload

import numpy as np

from liarsolve.arrays import Array
from liarsolve.errors import InputError, quote
from liarsolve.game import Rules
from liarsolve.game.bids import Action, Bid
from liarsolve.game.hands import Hand, all_hands
from liarsolve.game.mapping import ActionMap
from liarsolve.game.notation import ActionLike, show_dice, show_hand, show_history
from liarsolve.game.round import RandomSource, as_random
from liarsolve.solutions.wording import show_error

Source: TypeAlias = Literal["solution", "resolve", "people", "against", "fallback"]

SELDOM = 0.005  # a frequency that rounds to 0%
SLACK = 0.05  # play that falls this far short of the best is noise, not a mix
RISK = 0.015  # the exploitability that a re-solve may add, to punish mistakes
_NOTES: dict[Source, str] = {
    "solution": "On the equilibrium path. The round's exploitability is {error}.",
    "resolve": "Off the equilibrium path: {reason}. The frequencies come from a safe re-solve, to "
    "{off}, which adds at most {risk} to the round's exploitability of {error}. Values and beliefs "
    "are those against models of people.",
    "people": "Off the equilibrium path: {reason}. This advice is outside the round's certificate. "
    "It is the best sober play against models of people, with values to about {off}.",
    "against": "This is the best play against the opponents given, with values to about {off}. It "
    "is outside the round's certificate, and others may exploit it.",
    "fallback": "Off the equilibrium path: {reason}. There was no time to look ahead, so this is "
    "the fallback, a rule on plain odds, and each bid is valued as if it were called. Beliefs are "
    "those of the opponents given, or else of models of people.",
}
_PASSED_OVER: dict[Source, str] = {
    "resolve": "only against the models: a player who knew that you play so could punish it",
    "people": "only if the models read the table right: the dice alone are against it",
}
_UNSETTLED = "Fragile: the solution has not settled how this hand plays here. Compare the values."
_FRAGILE = "Fragile: it rests on how the others are read, and another reading may change it."
ROUND_INSTEAD = (
    "This plays for the round: the match's later rounds could not be solved in time. "
    "`liarsolve match` solves them once."
)


class Belief(Mapping[Hand, float]):
    """The chance of each hand in one cup, likeliest first."""

    def __init__(self, rules: Rules, dice: int, weights: Array) -> None:
        self._rules, self._hands = rules, all_hands(rules.sides, dice)
        chances = weights[: len(self._hands)] / weights.sum()
        order = np.argsort(-chances, kind="stable")
        self._chances = {self._hands[index]: float(chances[index]) for index in order}

    def __getitem__(self, hand: Hand) -> float:
        return self._chances[hand]

    def __iter__(self) -> Iterator[Hand]:
        return iter(self._chances)

    def __len__(self) -> int:
        return len(self._chances)

    def __repr__(self) -> str:
        dice = ", ".join(f"{face}: {mean:.2f}" for face, mean in self.expected.items())
        return f"<Belief, expecting of each face {{{dice}}}>"

    @property
    def expected(self) -> dict[int, float]:
        """How many dice of each face the cup should hold. A wild counts only as itself."""
        return {
            face: sum(chance * hand.count(face) for hand, chance in self.items())
            for face in range(1, self._rules.sides + 1)
        }

    def to_dict(self) -> dict[str, Any]:
        """The expected dice and every hand's chance, ready for JSON."""
        return {
            "expected": {str(face): mean for face, mean in self.expected.items()},
            "hands": {show_hand(self._rules, hand): chance for hand, chance in self.items()},
        }


@dataclass(frozen=True)
class Choice:
    """One legal action. A call has the odds of the last bid, and `exact` of just that count."""

    action: Action
    frequency: float
    value: float
    """What it earns against the others' strategies, with best play after it. Losing is -1."""
    odds: Fraction
    """The chance that the bid is true if the unseen dice are as good as freshly rolled."""
    odds_given_bids: float

    def to_dict(self) -> dict[str, Any]:
        """The row, ready for JSON."""
        return vars(self) | {"action": str(self.action), "odds": float(self.odds)}


@dataclass(frozen=True, repr=False, kw_only=True)
class Advice(Sequence[Choice]):
    """Every legal action, most frequent first and then by value. `advice["5x3"]` finds one."""

    rules: Rules
    dice: tuple[int, ...]
    hand: Hand
    history: tuple[Bid, ...]
    goal: str
    """What the advice plays for: the "round" or the "match"."""
    goal_met: bool = True
    """False if the match was asked for, but its later rounds could not be solved in time."""
    choices: tuple[Choice, ...]
    beliefs: dict[int, Belief]
    """What each other seat's cup now looks like. The opener is seat 0."""
    exploitability: float
    """The solved round's, or infinite if none was solved."""
    off_path_reason: str | None
    resolve_error: float | None
    """Off the path, how far the re-solve or the look ahead may still be from its optimum."""
    source: Source = "solution"
    """Where the frequencies come from."""
    fragile: bool = False
    """Whether another likely reading of the opponents, or more time, may change the advice."""

    @property
    def on_path(self) -> bool:
        """Whether this is the certified strategy's play, with nothing worked out afresh."""
        return self.off_path_reason is None

    @property
    def seat(self) -> int:
        return len(self.history) % len(self.dice)

    @property
    def advised(self) -> tuple[Choice, ...]:
        """The actions in use: all but those whose frequency rounds to 0%."""
        return tuple(c for c in self if c.frequency >= min(SELDOM, self[0].frequency))

    @property
    def best(self) -> Choice:
        """The most valuable of the advised actions; of equals, the most frequent."""
        return max(self.advised, key=lambda choice: round(choice.value, 9))

    def cost(self, action: ActionLike) -> float:
        """What an action gives up beside the advice. Following the advice costs nothing."""
        choice = self[action]
        return 0.0 if choice in self.advised else max(self.best.value - choice.value, 0.0)

    @property
    def note(self) -> str:
        """How far the advice can be trusted, in words."""
        note = _NOTES[self.source].format(
            reason=self.off_path_reason,
            error=show_error(min(self.exploitability, 2)),
            off=show_error(self.resolve_error or 0),
            risk=RISK,
        )
        if self.source in _PASSED_OVER:
            richest = max(self, key=lambda choice: choice.value)
            if richest.value > self.best.value + SLACK:
                note += (
                    f"\nThe value of {richest.action} is higher, but {_PASSED_OVER[self.source]}."
                )
        if self.fragile:
            note += f"\n{_UNSETTLED if self.on_path else _FRAGILE}"
        return note if self.goal_met else f"{note}\n{ROUND_INSTEAD}"

    def sample(self, rng: RandomSource | int | None = None) -> Action:
        """An action drawn by frequency, from a seed, a `random.Random` or a NumPy generator."""
        left = as_random(rng).random()
        for choice in self:
            if (left := left - choice.frequency) < 0:
                return choice.action
        return self[0].action

    def shortlist(self, rows: int) -> list[Choice]:
        """The actions in use and the calls, then the best of the rest until there are `rows`."""
        if not isinstance(rows, Integral):
            raise InputError(f"rows must be a whole number, not {quote(rows)}.")
        advised = self.advised
        others = sorted(self[len(advised) :], key=lambda choice: -choice.value)
        bids = [choice for choice in others if isinstance(choice.action, Bid)]
        room = max(rows - (len(self) - len(bids)), 0)
        return [*advised, *(choice for choice in others if choice not in bids[room:])]

    def _asked_for(self, goal: str, met: bool) -> "Advice":
        return replace(self, goal=goal if met else "round", goal_met=met)

    def to_dict(self) -> dict[str, Any]:
        """Everything, ready for JSON."""
        return {
            "rules": self.rules.to_dict(),
            "dice": list(self.dice),
            "hand": list(self.hand),
            "history": [str(bid) for bid in self.history],
            "seat": self.seat,
            "goal": self.goal,
            "goal_met": self.goal_met,
            "on_path": self.on_path,
            "off_path_reason": self.off_path_reason,
            "source": self.source,
            "fragile": self.fragile,
            "exploitability": self.exploitability if self.exploitability < math.inf else None,
            "resolve_error": self.resolve_error,
            "actions": [choice.to_dict() for choice in self],
            "beliefs": {str(seat): belief.to_dict() for seat, belief in self.beliefs.items()},
        }

    @overload
    def __getitem__(self, key: int | ActionLike) -> Choice: ...
    @overload
    def __getitem__(self, key: slice) -> tuple[Choice, ...]: ...
    def __getitem__(self, key: int | slice | ActionLike) -> Choice | tuple[Choice, ...]:
        if isinstance(key, str | Action):
            return ActionMap(self.rules, {choice.action: choice for choice in self})[key]
        if not isinstance(key, Integral | slice):
            raise InputError(f"Ask advice for an action or a row's number, not {quote(key)}.")
        return self.choices[key]

    def __iter__(self) -> Iterator[Choice]:
        return iter(self.choices)

    def __len__(self) -> int:
        return len(self.choices)

    def __repr__(self) -> str:
        mix = ", ".join(f"{c.action} {c.frequency:.0%}" for c in self.advised)
        after = f" after {show_history(self.history)}" if self.history else ""
        return (
            f"<Advice {self.rules.title} {show_dice(self.dice)}, {show_hand(self.rules, self.hand)}"
            f"{after}: {mix}{'' if self.on_path else ' (off the path)'}>"
        )
