"""`card`: a few rules that a person can learn, and what they are worth."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from liarsolve.arrays import Array
from liarsolve.cards.dealing import deal
from liarsolve.cards.figures import Figures, measure
from liarsolve.cards.fitting import fit, needed_parts
from liarsolve.cards.layout import Part, moves_at
from liarsolve.cards.tour import MatchTour, RoundTour, Table
from liarsolve.cards.view import view_of
from liarsolve.cards.words import Wording
from liarsolve.errors import InputError, quote
from liarsolve.evaluation.versus import Result
from liarsolve.game import Rules
from liarsolve.game.bids import Action, Bid, following
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.game.notation import HandLike, HistoryLike, read_hand, read_history, show_dice
from liarsolve.game.rulings import with_rulings
from liarsolve.lazy import lazy
from liarsolve.matches.match import Match
from liarsolve.matches.positions import PositionLike, read_position
from liarsolve.policies.outlook import OPENING
from liarsolve.solutions.defaults import DEFAULT_CELLS
from liarsolve.solutions.solution import Solution

TRIALS = 400_000  # fresh rounds, or matches, that a finished card is measured on


class Follower:
    """A policy: following a card to the letter in one round."""

    last_bid_only = True

    def __init__(self, steps: Ladder, parts: Mapping[str, Part]) -> None:
        self.rules, self.dice, self._steps = steps.rules, steps.dice, steps
        self._views = [view_of(steps, seat) for seat in range(len(steps.dice))]
        self._actions = [
            np.take_along_axis(view.actions, moves_at(parts, view)[..., None], 2)[..., 0]
            for view in self._views
        ]

    def __call__(self, hand: HandLike, history: HistoryLike = ()) -> dict[Action, float]:
        bids = read_history(self.rules, self.dice, history)
        seat, last = len(bids) % len(self.dice), bids[-1] if bids else None
        column = self._views[seat].hands.index(read_hand(self.rules, hand, self.dice[seat]))
        row = self._steps.index[last] if last else OPENING
        action = self._steps.actions[self._actions[seat][row, column]]
        return {following(action, last) if isinstance(action, Bid) else action: 1.0}

    def chances(self, seat: int, last: int) -> Array:
        """By [action, hand]: how the seat answers the bid numbered `last`, which is -1 to open."""
        return np.eye(len(self._steps.actions))[:, self._actions[seat][last]]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Card:
    """A policy of a few cells, each a kind of spot with one move. `print` gives it in words.

    Get one from `card`. If it is for a match, it plays the first round, and `at` gives the others.
    """

    rules: Rules
    dice: tuple[int, ...]
    solution: Solution
    """The round that `versus` and `exploitability` are for. In a match it is the first."""
    match: Result | None
    """The chance to win the match against its solution, from a seat drawn at random."""
    _parts: Mapping[str, Part]
    _tables: tuple[tuple[Rules, tuple[int, ...]], ...]
    _dealt: Result

    last_bid_only = True

    @property
    def cells(self) -> int:
        """How many it has, the openings included."""
        return sum(len(part.cells) for part in self._parts.values())

    @property
    def versus(self) -> float:
        """What it earns a round against `solution`, as the mean over the seats. A loss is -1."""
        return self._figures.versus.value

    @property
    def exploitability(self) -> float:
        """Its own, as `evaluate` finds it: the lower of `exploitability_bounds`."""
        return self.exploitability_bounds[0]

    @property
    def exploitability_bounds(self) -> tuple[float, float]:
        """Around it. They meet if the search finished."""
        return self._figures.exploitability

    @property
    def chance(self) -> float | None:
        """The value of `match`, or None if the card is for one round."""
        return self.match.value if self.match else None

    def __call__(self, hand: HandLike, history: HistoryLike = ()) -> dict[Action, float]:
        return self._first(hand, history)

    def at(self, position: PositionLike) -> Follower:
        """The card as a policy for one round of its match: cups, or the referee's `Round`."""
        at = read_position(self.rules, position)
        table = at.round(self.rules).in_force, at.dice
        if table not in self._tables:
            raise InputError(f"The card is for {self._purpose}, which does not come to {at}.")
        return Follower(ladder(*table), self._parts)

    def to_dict(self) -> dict[str, Any]:
        """The figures, the words and every cell, ready for JSON."""
        return {
            "rules": self.rules.to_dict(),
            "dice": list(self.dice),
            "goal": "match" if self.match else "round",
            "cells": self.cells,
            **self._figures.to_dict(),
            "chance": self.chance,
            "chance_error": self.match.error if self.match else None,
            "text": str(self),
            "table": [row._asdict() for row in self._wording.cells()],
        }

    def __str__(self) -> str:
        words = self._wording
        title = f"A card of {self.cells} cells for {self._purpose}."
        paragraphs = [title], words.terms(), *words.sentences(), words.guards(), self._verdict
        return "\n\n".join("\n".join(lines) for lines in paragraphs)

    def __repr__(self) -> str:
        return f"<Card for {self._purpose}: {self.cells} cells>"

    @property
    def _purpose(self) -> str:
        name = f"{'a match of ' * bool(self.match)}{self.rules.title} {show_dice(self.dice)}"
        return with_rulings(name, self.rules, self.dice, match=bool(self.match))

    @property
    def _verdict(self) -> list[str]:
        if not self.match:
            return [self._figures.in_words("It")]
        return [
            f"It wins {self.match.value:.1%} of matches against the solution "
            f"(standard error {self.match.error:.1%}).",
            self._figures.in_words("In the first round it"),
        ]

    @lazy
    def _first(self) -> Follower:
        return Follower(ladder(self.solution.rules, self.dice), self._parts)

    @lazy
    def _figures(self) -> Figures:
        return measure(self._first, self.solution, self._dealt)

    @lazy
    def _wording(self) -> Wording:
        return Wording(self.rules, self._tables, self._parts)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_first"}


def card(source: Solution | Match, *, cells: int = DEFAULT_CELLS, seed: int = 0) -> Card:
    """The best card that can be found within a budget of `cells`, for a round or a whole match.

    It is fitted to the solution and to model players who bid low, on rounds that `seed` deals. It
    never mixes, so it is for opponents who do not study you: the cheat sheet is for those who do.
    """
    if not isinstance(source, Solution | Match):
        raise InputError(
            f"A card is made from what solve, load or solve_match returns, not {quote(source)}."
        )
    for name, number in ("cells", cells), ("seed", seed):
        if isinstance(number, bool) or not isinstance(number, Integral) or number < 0:
            raise InputError(f"{name} must be a whole number of 0 or more, not {quote(number)}.")
    tour = MatchTour(source) if isinstance(source, Match) else RoundTour(source)
    if cells < len(needed := needed_parts(tour)):
        raise InputError(
            f"This card needs {len(needed)} cells or more, one for each of: {', '.join(needed)}."
        )
    rng = np.random.default_rng(int(seed))
    parts = fit(tour, int(cells), rng)

    def play(table: Table, seat: int, rounds: int) -> Array:
        moves = moves_at(parts, view_of(table.steps, seat))
        return deal(table.solvers, seat, moves, rounds, rng).endings

    seats, whole = len(source.dice), isinstance(tour, MatchTour)
    return Card(
        rules=source.rules,
        dice=tuple(source.dice),
        solution=tour.first.solution,
        match=_sampled(tour.run(TRIALS, play), 0, 1) if whole else None,
        _parts=parts,
        _tables=tuple((steps.rules, steps.dice) for steps in tour.ladders),
        _dealt=_sampled(tour.first.run(TRIALS, play), -1, 1 / (seats - 1)),
    )


def _sampled(share: float, loss: float, win: float) -> Result:
    error = (win - loss) * (share * (1 - share) / TRIALS) ** 0.5
    return Result(loss + (win - loss) * share, (loss, win), TRIALS, error)
