"""`card`: a few rules that a person can learn, and what they are worth."""

from numbers import Integral
from statistics import fmean
from typing import Any

import numpy as np

from liarsolve.cards import figures
from liarsolve.cards.cells import Cells, Scope
from liarsolve.cards.fitting import fit
from liarsolve.cards.goals import MatchGoal, RoundGoal
from liarsolve.cards.spots import actions_by_seat
from liarsolve.cards.words import Wording
from liarsolve.errors import InputError, quote
from liarsolve.evaluation.versus import Result
from liarsolve.game.flags import read_flag
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.game.notation import show_dice
from liarsolve.game.rulings import with_rulings
from liarsolve.game.sameness import same_round
from liarsolve.lazy import lazy
from liarsolve.matches.match import Match
from liarsolve.matches.positions import PositionLike, read_position
from liarsolve.policies.policy import PurePolicy
from liarsolve.progress_bar import working
from liarsolve.solutions.defaults import DEFAULT_CELLS
from liarsolve.solutions.solution import Solution


class Card(PurePolicy):
    """A policy of a few cells, each one sentence. `print` gives it in words.

    Get one from `card`. If it is for a match, it plays the first round, and `at` gives the others.
    """

    def __init__(
        self,
        scope: Scope,
        cells: Cells,
        solution: Solution,
        match: Result | None = None,
        fair_share: float | None = None,
        progress: bool = False,
    ) -> None:
        first = ladder(solution.rules, solution.dice)
        super().__init__(first, actions_by_seat(scope, cells, first))
        self._scope, self._cells, self._progress = scope, cells, progress
        self.solution = solution
        """The round that `versus` and `exploitability` are for. In a match it is the first."""
        self.match = match
        """The chance to win the match against its solution, from a seat drawn at random."""
        self.fair_share = fair_share
        """The same chance for the solution itself."""

    @property
    def cells(self) -> int:
        """How many it has, the openings included."""
        return sum(map(len, self._cells.values()))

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

    def at(self, position: PositionLike) -> PurePolicy:
        """The card as a policy for one round of its match: cups, or the referee's `Round`."""
        rules = self._scope.rules
        at = read_position(rules, position)
        return self.policy_for(ladder(at.round(rules).in_force, at.dice))

    def policy_for(self, ladder: Ladder) -> PurePolicy:
        """The same for a round under any rules that play it as the card's do."""
        for own in self._scope.ladders:
            if own.dice == ladder.dice and same_round(own.rules, ladder.rules, own.dice):
                return PurePolicy(ladder, actions_by_seat(self._scope, self._cells, own))
        raise InputError(
            f"The card is for {self._purpose}, which does not come to "
            f"{show_dice(ladder.dice)} of {ladder.rules.title}."
        )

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
            "fair_share": self.fair_share,
            "text": str(self),
            "table": [row._asdict() for part in self._cells for row in self._wording.rows(part)],
        }

    def __str__(self) -> str:
        words = self._wording
        paragraphs = (
            [f"A card of {self.cells} cells for {self._purpose}."],
            words.terms(),
            *([*words.sentences(part)] for part in self._cells),
            words.guards(),
            [words.example_in_words(words.example(self.ladder))],
            self._verdict,
        )
        return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)

    def __repr__(self) -> str:
        return f"<Card for {self._purpose}: {self.cells} cells>"

    def __reduce__(self) -> tuple[Any, ...]:
        measured = {name: value for name, value in vars(self).items() if name == "_figures"}
        parts = self._scope, self._cells, self.solution, self.match, self.fair_share
        return Card, parts, measured

    @property
    def _purpose(self) -> str:
        rules = self._scope.rules
        name = f"{rules.title} {show_dice(self.dice)}"
        if self.match:
            name = f"a match of {name}"
        return with_rulings(name, rules, self.dice, match=bool(self.match))

    @property
    def _verdict(self) -> list[str]:
        if not self.match:
            return [self._figures.in_words("It")]
        return [
            f"It wins {self.match.value:.1%} of matches against the solution (standard error "
            f"{self.match.error:.1%}), where a fair share is {self.fair_share:.1%}.",
            self._figures.in_words("In the first round it"),
        ]

    @lazy
    def _figures(self) -> figures.Figures:
        return figures.measure(self, self.solution, self._progress)

    @lazy
    def _wording(self) -> Wording:
        return Wording(self._scope, self._cells)


def card(
    source: Solution | Match, *, cells: int = DEFAULT_CELLS, seed: int = 0, progress: bool = False
) -> Card:
    """A card of at most so many `cells` that is easy to learn, for a round or a whole match.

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
    progress, rng = read_flag("progress", progress), np.random.default_rng(int(seed))
    goal = MatchGoal(source) if isinstance(source, Match) else RoundGoal(source)
    if cells < len(parts := goal.scope.parts):
        raise InputError(
            f"This card needs {len(parts)} cells or more, one for each of: {', '.join(parts)}."
        )
    with working("Fitting the card", "reading the solution", shown=progress) as report:
        fitted = fit(goal, int(cells), rng, report)
        match = fair_share = None
        if isinstance(source, Match):
            report(0.99, f"playing {figures.TRIALS:,} matches")
            match = figures.sampled(goal.chance(fitted, figures.TRIALS, rng), 0, 1)
            fair_share = round(fmean(source.chances()) * len(source.dice)) / len(source.dice)
        return Card(goal.scope, fitted, goal.first.solution, match, fair_share, progress)
